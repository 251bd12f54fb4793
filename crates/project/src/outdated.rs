//! Which guessed definitions are out of date. A project's tests pass, so they say.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::check_mlir::Analysis;
use crate::language::Language;
use crate::limits::admit;
use crate::lines::contains;
use crate::project::Project;

/// A larger file is a model or a dump, and no test.
const MAX_TEST_BYTES: usize = 4 << 20;

impl Project {
    /// The operations, types and attributes whose guessed definitions its tests contradict.
    pub fn outdated_definitions(&self) -> BTreeSet<String> {
        let paths = self.config().files(Language::Mlir);
        let tests = (paths.par_iter())
            .filter_map(|path| self.files().read(path, MAX_TEST_BYTES).ok())
            .filter(|text| text.len() < MAX_TEST_BYTES && contains(text, "RUN:"))
            .filter(|text| admit(text, Language::Mlir).is_ok());
        tests
            .flat_map_iter(|text| self.contradicted_by(&text))
            .collect()
    }

    fn contradicted_by(&self, text: &[u8]) -> Vec<String> {
        let Analysis {
            modules, report, ..
        } = self.analyse(text, Analysis::default());
        let reported: BTreeSet<_> = report
            .findings
            .iter()
            .map(|it| it.diagnostic.range.start)
            .collect();
        let mut names = Vec::new();
        for module in &modules {
            for (offset, name) in module.checked.guessed_definitions() {
                if reported.contains(&(module.range.start + offset)) && !name.is_empty() {
                    names.push(name.to_string());
                }
            }
        }
        names
    }
}
