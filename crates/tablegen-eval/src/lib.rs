//! An evaluator for LLVM's TableGen language that agrees with `llvm-tblgen`.
//!
//! ```
//! use tablegen_eval::{Options, evaluate_text};
//!
//! let text = r#"
//!     class Op<string mnemonic> { string name = "toy." # mnemonic; }
//!     def AddOp : Op<"add">;
//! "#;
//! let records = evaluate_text("toy.td", text, &Options::new())?;
//! let op = records.derived_from("Op").next().unwrap();
//! assert_eq!(op.field("name").and_then(|name| name.as_str()), Some("toy.add"));
//! # Ok::<(), tablegen_eval::Error>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod limits;

mod diagnostic;
mod options;

mod fault;

mod source;

mod syntax;

mod value;

mod store;

mod operator;

mod build;

mod records;

mod analysis;

use std::path::Path;

pub use analysis::{Analysis, Name, analyze};
pub use diagnostic::{Diagnostic, Error, Location, Note};
pub use options::Options;
pub use records::{Class, Dag, DagArgument, List, Member, Record, Records, Unresolved, Value};
pub use store::NameKind;

use source::{Includes, Sources};

/// The bang operators, such as `!add`, in order of name.
pub fn operator_names() -> impl Iterator<Item = String> {
    let names = <value::Opcode as strum::IntoEnumIterator>::iter().map(|it| it.to_string());
    names.filter(|name| name.ends_with(char::is_alphabetic))
}

/// Evaluates the file at `path`, with everything that it includes.
///
/// # Errors
///
/// [`Error::Read`] if the file cannot be read, or [`Error::Invalid`] at the first fault.
pub fn evaluate_file(path: impl AsRef<Path>, options: &Options) -> Result<Records, Error> {
    let path = path.as_ref();
    let text = source::read(&options.files, path).map_err(|source| Error::Read {
        path: path.to_owned(),
        source,
    })?;
    evaluate_text(path, text, options)
}

/// Evaluates `text`, with everything that it includes. Locations in it get the path `name`.
///
/// # Errors
///
/// [`Error::Invalid`] at the first fault.
pub fn evaluate_text(
    name: impl AsRef<Path>,
    text: impl Into<String>,
    options: &Options,
) -> Result<Records, Error> {
    let mut sources = Sources::new(name.as_ref(), text.into());
    let mut dumps = Vec::new();
    let store = stacker::grow(limits::STACK_BYTES, || {
        let text = source::preprocess(&mut sources, options, Includes::Follow, None)?;
        let tree = syntax::parse(&text, &sources)?;
        build::evaluate(&tree, options.work_limit, &mut dumps)
    });
    let dumps = dumps.iter().map(|dump| sources.diagnose(dump)).collect();
    match store {
        Ok(store) => Ok(Records::new(store, sources, dumps)),
        Err(fault) => Err(Error::Invalid {
            diagnostic: Box::new(sources.diagnose(&fault)),
            dumps,
        }),
    }
}

/// Checks only the syntax of `text`, and reads no included file. This suits a file that cannot
/// stand alone.
///
/// # Errors
///
/// [`Error::Invalid`] at the first fault.
pub fn check_syntax(
    name: impl AsRef<Path>,
    text: impl Into<String>,
    options: &Options,
) -> Result<(), Error> {
    let mut sources = Sources::new(name.as_ref(), text.into());
    let checked = stacker::grow(limits::STACK_BYTES, || {
        let text = source::preprocess(&mut sources, options, Includes::Skip, None)?;
        syntax::parse(&text, &sources).map(drop)
    });
    checked.map_err(|fault| Error::Invalid {
        diagnostic: Box::new(sources.diagnose(&fault)),
        dumps: Vec::new(),
    })
}
