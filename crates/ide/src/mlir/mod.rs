//! The answers for an MLIR file.

mod expectations;

use mlir_project::{Project, sections};
use mlir_semantic::Cache;

use crate::answers::Problem;
use crate::features::Features;

#[derive(Default)]
pub struct State {
    /// One for each section.
    caches: Vec<Cache>,
    /// `None` if the caches are of an older text.
    problems: Option<Vec<Problem>>,
}

pub struct View<'a> {
    problems: &'a [Problem],
}

impl State {
    pub fn invalidate(&mut self) {
        self.problems = None;
    }

    pub fn view<'a>(&'a mut self, text: &'a str, project: &'a Project) -> View<'a> {
        let problems = self.problems.get_or_insert_with(|| {
            let sections = sections(text.as_bytes());
            let report = project.check_mlir(&sections, Some(&mut self.caches));
            let mut problems: Vec<_> = report.findings.into_iter().map(Problem::from).collect();
            expectations::offer(&mut problems, &sections, text);
            problems
        });
        View { problems }
    }
}

impl Features for View<'_> {
    fn problems(&self) -> &[Problem] {
        self.problems
    }
}
