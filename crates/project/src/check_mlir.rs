//! The one check of an MLIR file, for the command and the server alike.

use mlir_semantic::{Cache, Options};
use rayon::prelude::*;

use crate::announced::accounted_for;
use crate::project::Project;
use crate::report::{Finding, Report};
use crate::sections::Section;

impl Project {
    /// How MLIR reads this section.
    pub fn options_for(&self, section: &Section<'_>) -> Options {
        let mut options = Options::default();
        options.strict = self.config().strict;
        options.is_excerpt = section.dump.is_some();
        options.skips_verifier = section.skips_verifier;
        options
    }

    /// Checks a file's [`sections`](crate::sections()). `caches` has what the last check of this file
    /// left, one for each section; with `None`, nothing is kept.
    pub fn check_mlir(&self, sections: &[Section<'_>], caches: Option<&mut Vec<Cache>>) -> Report {
        let reports: Vec<_> = match caches {
            Some(caches) => {
                caches.resize_with(sections.len(), Cache::default);
                (sections.par_iter().zip(caches))
                    .map(|(section, cache)| self.check_section(section, Some(cache)))
                    .collect()
            }
            None => sections
                .par_iter()
                .map(|section| self.check_section(section, None))
                .collect(),
        };
        reports.into_iter().fold(Report::default(), Report::then)
    }

    fn check_section(&self, section: &Section<'_>, cache: Option<&mut Cache>) -> Report {
        let (dialects, options) = (self.dialects(), self.options_for(section));
        let faults = match cache {
            Some(cache) => mlir_semantic::check(&section.text, dialects, &options, cache),
            None => mlir_semantic::verify(&section.text, dialects, &options),
        };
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
