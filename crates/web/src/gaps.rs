//! What the pasted dialect lacks, so that the page can say how to add it.

use std::collections::BTreeSet;
use std::path::Path;

use mlir_source::Files;
use serde::Serialize;
use tablegen_eval::{Analysis, Diagnostic, Options, Record, Value, analyze};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Gaps {
    /// How many operations could be read, whole or in part.
    operations: usize,
    /// The includes that are not found.
    files: BTreeSet<String>,
    /// The classes, records and fields that are not known.
    names: BTreeSet<String>,
    /// Those that are defined only after their use, as when files are joined in the wrong order.
    late_names: BTreeSet<String>,
    has_other_fault: bool,
    /// Whether MLIR's base files are the page's own short version.
    #[serde(skip)]
    pub uses_stand_in: bool,
}

/// The name that a fault quotes after these words.
fn quoted_after<'a>(fault: &'a Diagnostic, words: &str) -> Option<&'a str> {
    let rest = fault.message.strip_prefix(words)?.strip_prefix(" `")?;
    Some(rest.split_once('`')?.0)
}

impl Gaps {
    pub fn of(path: &Path, text: &str, includes: &Path, files: &Files) -> Self {
        let evaluate = |files: Files| -> Analysis {
            let options = Options::new().files(files).include_dirs([includes]);
            analyze(path, text, &options.forgiving())
        };
        let (mut gaps, mut analysis) = (Self::default(), evaluate(files.clone()));
        let has_dialect =
            |it: &Record<'_>| it.field("opDialect").and_then(Value::as_record).is_some();
        gaps.operations = analysis
            .records
            .derived_from("Op")
            .filter(has_dialect)
            .count();
        let lost = analysis
            .faults
            .iter()
            .filter_map(|it| quoted_after(it, "cannot find"));
        gaps.files = lost.map(str::to_owned).collect();
        // A missing include hides every later fault. With an empty one, the names that it held show.
        if !gaps.files.is_empty() {
            let mut files = files.clone();
            for name in &gaps.files {
                files.set_unsaved(&includes.join(name), &b""[..]);
            }
            analysis = evaluate(files);
        }
        let records = &analysis.records;
        for fault in &analysis.faults {
            let kinds = ["unknown class", "unknown name", "there is no field"];
            let is_defined = |name| match quoted_after(fault, "unknown class") {
                Some(_) => records.class(name).is_some(),
                None => records.get(name).is_some(),
            };
            match kinds.iter().find_map(|words| quoted_after(fault, words)) {
                Some(name) if is_defined(name) => {
                    gaps.late_names.insert(name.to_owned());
                }
                Some(name) => drop(gaps.names.insert(name.to_owned())),
                None => gaps.has_other_fault = true,
            }
        }
        let mut read = analysis.includes.iter().map(|(_, file)| file.path());
        gaps.uses_stand_in = read.any(|file| file.ends_with("StandIn.td"));
        gaps
    }
}
