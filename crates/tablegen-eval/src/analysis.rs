//! Evaluation that goes on after a fault.

use std::path::Path;

use crate::build::{self, Trace};
use crate::diagnostic::{Diagnostic, Location};
use crate::records::Records;
use crate::source::{self, Includes, Sources};
use crate::store::{NameKind, Store};
use crate::{Options, limits, syntax};

/// What [`analyze`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The records that could be built. See [`Record::is_sound`](crate::Record::is_sound).
    pub records: Records,
    /// The faults that do not follow from earlier ones, up to a hundred. After a syntax error or a
    /// missing include, no other is certain.
    pub faults: Vec<Diagnostic>,
    /// Every identifier whose meaning is known, in the order of reading. One that is tied to two
    /// definitions, as a field in a `let` around two records may be, appears twice.
    pub names: Vec<Name>,
    /// The string of each `include` that was followed, and the start of the file that it names.
    pub includes: Vec<(Location, Location)>,
}

/// One occurrence of a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Name {
    /// Where it is written.
    pub location: Location,
    /// The name in its definition. For a record, that may be an expression.
    pub definition: Location,
    /// What it names.
    pub kind: NameKind,
}

/// Evaluates as much of `text` as it can, with everything that it includes. Locations in it get the
/// path `name`.
///
/// ```
/// use tablegen_eval::{Options, analyze};
///
/// let analysis = analyze("a.td", "def A : Lost; def B { int x = y; } def C;", &Options::new());
/// assert_eq!(analysis.faults.len(), 2);
/// assert!(analysis.records.get("C").is_some());
/// ```
pub fn analyze(name: impl AsRef<Path>, text: impl Into<String>, options: &Options) -> Analysis {
    let mut sources = Sources::new(name.as_ref(), text.into());
    let (mut faults, mut dumps, mut names) = (Vec::new(), Vec::new(), Vec::new());
    let built = stacker::grow(limits::STACK_BYTES, || {
        let text = source::preprocess(&mut sources, options, Includes::Follow, Some(&mut faults))?;
        let (tree, error) = syntax::parse_leniently(&text, &sources)?;
        faults.extend(error.filter(|_| faults.is_empty()).map(|error| *error));
        let mut trace = Trace::with_gap(!faults.is_empty());
        trace.forgives = options.forgives;
        let (store, trace) = build::analyze(&tree, options.work_limit, &mut dumps, trace);
        faults.extend(trace.faults);
        names.extend(trace.names);
        crate::fault::Result::Ok(store)
    });
    let store = built.unwrap_or_else(|fault| {
        faults.push(*fault);
        Store::new(0)
    });
    names.sort_unstable_by_key(|&(at, definition, _)| {
        (at.start, at != definition, definition.start)
    });
    let names = names.into_iter().map(|(at, definition, kind)| Name {
        location: sources.locate(at),
        definition: sources.locate(definition),
        kind,
    });
    let dumps = dumps.iter().map(|dump| sources.diagnose(dump)).collect();
    Analysis {
        faults: faults.iter().map(|fault| sources.diagnose(fault)).collect(),
        names: names.collect(),
        includes: sources.includes().collect(),
        records: Records::new(store, sources, dumps),
    }
}
