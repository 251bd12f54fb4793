//! What a check of one file gives.

use std::collections::BTreeMap;

use mlir_semantic::Checked;
use tablegen_eval::Note;
use tree_sitter_mlir::{Diagnostic, Severity};

use crate::config::{Config, Level};
use crate::lit::Excuse;

/// A fault in the file that was checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The fault, with offsets in the whole file.
    pub diagnostic: Diagnostic,
    /// Places in TableGen files that explain it.
    pub notes: Vec<Note>,
}

/// The faults of one file, each list in source order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The faults to report.
    pub findings: Vec<Finding>,
    /// Those that an `expected-error` announces, or that MLIR never reaches because of one.
    pub expected: Vec<Finding>,
    /// Why all or a part of the file is passed over, if it is.
    pub excuse: Option<Excuse>,
    /// The faults in what is passed over.
    pub excused: Vec<Finding>,
    /// Whether a finding only says that evaluation ran into a limit.
    pub is_past_limit: bool,
    /// How many of its operations had a definition.
    pub coverage: Coverage,
}

/// How many operations there are, and how many of them lack a definition.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// All of them.
    pub operations: usize,
    /// By dialect, those without a definition.
    pub undefined: BTreeMap<String, usize>,
}

impl Coverage {
    pub(crate) fn of(checked: &Checked) -> Self {
        let mut coverage = Self::default();
        for (name, count, is_defined) in checked.operation_counts() {
            coverage.operations += count;
            if !is_defined {
                let dialect = name.split('.').next().unwrap_or(name);
                *coverage.undefined.entry(dialect.to_owned()).or_default() += count;
            }
        }
        coverage
    }

    /// Adds the counts of `other`.
    pub fn add(&mut self, other: &Self) {
        self.operations += other.operations;
        for (dialect, count) in &other.undefined {
            *self.undefined.entry(dialect.clone()).or_default() += count;
        }
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        let notes = Vec::new();
        Self { diagnostic, notes }
    }
}

impl Report {
    /// Applies the project's levels and the test's excuse to `findings`.
    pub(crate) fn new(mut findings: Vec<Finding>, excuse: Option<Excuse>, config: &Config) -> Self {
        findings.retain_mut(|Finding { diagnostic, .. }| {
            let level = config.levels.get(&diagnostic.code);
            if level == Some(&Level::Warning) {
                diagnostic.severity = Severity::Warning;
            }
            level != Some(&Level::Off)
        });
        findings.sort_by_key(|finding| finding.diagnostic.range.start);
        let mut report = Self {
            excuse,
            ..Self::default()
        };
        *(if excuse.is_some() {
            &mut report.excused
        } else {
            &mut report.findings
        }) = findings;
        report
    }

    /// Adds the report of a later section.
    pub(crate) fn then(mut self, later: Self) -> Self {
        self.findings.extend(later.findings);
        self.expected.extend(later.expected);
        self.excused.extend(later.excused);
        self.coverage.add(&later.coverage);
        self.excuse = self.excuse.or(later.excuse);
        self
    }
}
