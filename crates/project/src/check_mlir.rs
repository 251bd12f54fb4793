//! The one check of an MLIR file, for the command and the server alike.

use std::ops::Range;
use std::sync::Arc;

use mlir_semantic::{Checked, Options};
use rayon::prelude::*;
use tree_sitter_mlir::{Code, Diagnostic, Document, DocumentError};

use crate::announced::accounted_for;
use crate::dead_checks::dead_checks;
use crate::project::Project;
use crate::report::{Coverage, Finding, Report};
use crate::sections::{Section, sections};

const LARGE_BYTES: usize = 1 << 22;

/// An MLIR file with the meaning of each of its sections, and its faults.
#[derive(Debug, Default)]
pub struct Analysis {
    /// In source order.
    pub modules: Vec<Module>,
    /// The faults of all of them.
    pub report: Report,
    /// The version of the dialects that it was made with.
    dialects: u64,
}

/// One section of a file. The offsets in `checked` count from the start of `range`.
#[derive(Debug)]
pub struct Module {
    /// Its place in the file.
    pub range: Range<usize>,
    /// Its meaning.
    pub checked: Checked,
    /// Whether a `RUN` line reads it with `-verify-diagnostics`.
    pub verifies_diagnostics: bool,
    options: Options,
}

impl Project {
    /// How MLIR reads this section.
    pub fn options_for(&self, section: &Section<'_>) -> Options {
        let mut options = Options::default();
        options.strict = self.config().strict;
        options.outdated = Arc::clone(&self.config().outdated);
        options.is_excerpt = section.dump.is_some();
        options.skips_verifier = section.skips_verifier;
        options
    }

    /// The faults of a file. Unlike an [`Analysis`], it holds no section's meaning for longer than that takes.
    pub fn check_mlir(&self, text: &[u8]) -> Report {
        self.check_shared_mlir(&Arc::new(text.to_vec()))
    }

    /// As [`check_mlir`](Self::check_mlir). A file of one module, as large ones are, is not copied.
    pub fn check_shared_mlir(&self, text: &Arc<Vec<u8>>) -> Report {
        let check = |section: &Section<'_>| {
            let is_whole = std::ptr::eq(&*section.text, &text[..]);
            let document = if is_whole {
                Document::read_shared(Arc::clone(text))
            } else {
                Document::read(&*section.text)
            };
            let options = self.options_for(section);
            let checked = document.map(|it| Checked::of_document(it, self.dialects(), &options));
            let (module, report) = self.reported(section, checked, options);
            // Freeing large tables takes a tenth as long as filling them, and nothing need wait for it.
            if section.text.len() > LARGE_BYTES && rayon::current_num_threads() > 1 {
                rayon::spawn(|| drop(module));
            }
            report
        };
        let reports: Vec<_> = sections(text).par_iter().map(check).collect();
        self.with_dead_checks(text, reports)
    }

    /// Joins the `reports` of a file's sections, and adds the faults of its FileCheck lines.
    fn with_dead_checks(&self, text: &[u8], reports: Vec<Report>) -> Report {
        let mut report = reports.into_iter().fold(Report::default(), Report::then);
        let faults = dead_checks(text, self.dialects());
        if !faults.is_empty() {
            let findings = faults.into_iter().map(Finding::from).collect();
            report = report.then(Report::new(findings, None, self.config()));
            report.findings.sort_by_key(|it| it.diagnostic.range.start);
        }
        report
    }

    /// Adds what `tool` says about the file to its `report`, but for the lines that have a fault there.
    #[cfg(not(target_family = "wasm"))]
    pub fn add_faults_of_tool(&self, tool: &crate::Tool, text: &[u8], report: &mut Report) {
        use crate::lines::{contains, line_at};

        let allows_unregistered = contains(text, "allow-unregistered-dialect");
        let check = |section: &Section<'_>| {
            // The tool would take these for whole, valid modules.
            if section.excuse.is_some() || section.dump.is_some() || section.skips_verifier {
                return Report::default();
            }
            self.report(section, tool.faults(&section.text, allows_unregistered))
        };
        let reports: Vec<_> = sections(text).par_iter().map(check).collect();
        let theirs = reports.into_iter().fold(Report::default(), Report::then);
        let line = |it: &Finding| line_at(text, it.diagnostic.range.start).start;
        for (ours, theirs) in [
            (&mut report.findings, theirs.findings),
            (&mut report.expected, theirs.expected),
        ] {
            for finding in theirs {
                let is_on_line = |it: &Finding| {
                    finding.diagnostic.code == Code::Tool
                        && it.diagnostic.code != Code::Tool
                        && line(it) == line(&finding)
                };
                // What we only suspected, the tool may know.
                ours.retain(|it| {
                    !is_on_line(it) || it.diagnostic.severity >= finding.diagnostic.severity
                });
                if !ours.iter().any(is_on_line) {
                    ours.push(finding);
                }
            }
            ours.sort_by_key(|it| it.diagnostic.range.start);
        }
    }

    /// Analyses a file. The sections that are as they were in `previous` are not analysed again.
    pub fn analyse(&self, text: &[u8], mut previous: Analysis) -> Analysis {
        let (sections, dialects) = (sections(text), self.dialects().version());
        if previous.dialects != dialects {
            previous.modules.clear();
        }
        let mut earlier: Vec<_> = previous.modules.into_iter().map(Some).collect();
        earlier.resize_with(sections.len(), || None);
        let (modules, reports): (Vec<_>, Vec<_>) = (sections.par_iter().zip(earlier))
            .map(|(section, earlier)| self.check_section(section, earlier))
            .unzip();
        Analysis {
            modules: modules.into_iter().flatten().collect(),
            report: self.with_dead_checks(text, reports),
            dialects,
        }
    }

    fn check_section(
        &self,
        section: &Section<'_>,
        earlier: Option<Module>,
    ) -> (Option<Module>, Report) {
        let options = self.options_for(section);
        let is_as_before =
            |it: &Module| it.options == options && it.checked.document().source() == &*section.text;
        let checked = match earlier.filter(is_as_before) {
            Some(earlier) => Ok(earlier.checked),
            None => Checked::of(&*section.text, self.dialects(), &options),
        };
        self.reported(section, checked, options)
    }

    fn reported(
        &self,
        section: &Section<'_>,
        checked: Result<Checked, DocumentError>,
        options: Options,
    ) -> (Option<Module>, Report) {
        let faults = match &checked {
            Ok(checked) => checked.faults().to_vec(),
            Err(error) => vec![Diagnostic::error(Code::Limit, 0..0, error.to_string())],
        };
        let report = Report {
            coverage: checked.as_ref().map(Coverage::of).unwrap_or_default(),
            ..self.report(section, faults)
        };
        let module = checked.ok().map(|checked| Module {
            range: section.range.clone(),
            checked,
            verifies_diagnostics: section.verifies_diagnostics,
            options,
        });
        (module, report)
    }

    fn report(&self, section: &Section<'_>, faults: Vec<Diagnostic>) -> Report {
        let announced = if faults.is_empty() {
            Vec::new()
        } else {
            section.announced_lines()
        };
        let is_expected = accounted_for(&section.text, &announced, &faults);
        let start = section.range.start;
        let (mut findings, mut expected) = (Vec::new(), Vec::new());
        for (fault, is_expected) in faults.into_iter().zip(is_expected) {
            let finding =
                Finding::from(fault.moved(|range| start + range.start..start + range.end));
            (if is_expected {
                &mut expected
            } else {
                &mut findings
            })
            .push(finding);
        }
        Report {
            expected,
            ..Report::new(findings, section.excuse, self.config())
        }
    }
}
