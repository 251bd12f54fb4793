//! Reducing and extracting, with tests that are functions.

mod extract;
mod properties;
mod reduce;

use std::sync::atomic::AtomicBool;

use mlir_project::{Config, Project};
use mlir_reducer::{Reduced, Reduction};
use tree_sitter_mlir::Severity;

fn project() -> Project {
    Project::load(Config::default(), Default::default()).0
}

fn reduce_with(text: &str, jobs: usize, is_interesting: impl Fn(&str) -> bool + Sync) -> Reduced {
    assert!(is_interesting(text));
    let reduction = Reduction {
        project: &project(),
        test: &|text: &[u8]| is_interesting(str::from_utf8(text).unwrap()),
        jobs,
        stop: &AtomicBool::new(false),
        report: &|_| {},
    };
    mlir_reducer::reduce(text.as_bytes(), &reduction).unwrap()
}

#[track_caller]
fn assert_valid(project: &Project, text: &str) {
    let findings = project.check_mlir(text.as_bytes()).findings;
    let error = findings
        .iter()
        .find(|it| it.diagnostic.severity == Severity::Error);
    assert!(error.is_none(), "{error:?}\n{text}");
}
