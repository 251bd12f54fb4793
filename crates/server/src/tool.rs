//! The project's own compiler, which runs in the background when a file is saved.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::time::Duration;

use mlir_ide::Problem;
use mlir_project::{Finding, Language, Project, Tool, admitted_depth};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::inbox::Event;
use crate::task;

/// The program to run on each saved file. Only the user names it, never a file of a project.
#[derive(Clone, Debug)]
pub struct ToolSettings {
    /// An absolute path, or a name on `PATH`.
    pub program: PathBuf,
    /// How long it may take for each module.
    pub time_limit: Duration,
}

/// How the tool changes the faults of one text.
#[derive(Clone, Default)]
pub struct Verdict {
    added: Vec<Problem>,
    /// Our warnings on the lines where the tool is certain.
    replaced: Vec<Problem>,
}

/// What the tool has said of one document, and what it is still to do.
#[derive(Default)]
pub struct ToolRuns {
    /// There is one run at a time, so that many saves cannot start many compilers.
    running: Option<Receiver<Verdict>>,
    is_due: bool,
    /// The version of the dialects that the last run began with. `None` once the text has changed.
    dialects: Option<u64>,
    verdict: Verdict,
}

impl ToolRuns {
    pub fn saved(&mut self) {
        self.is_due = true;
    }

    pub fn text_changed(&mut self) {
        *self = Self {
            running: self.running.take(),
            ..Self::default()
        };
    }

    /// The tool's faults give way to ours, so they must be merged again when ours may have changed.
    pub fn checked_with(&mut self, project: &Project) {
        let version = project.dialects().version();
        self.is_due |= self.dialects.is_some_and(|it| it != version);
    }

    pub fn start_if_due(
        &mut self,
        settings: &ToolSettings,
        project: &Arc<Project>,
        text: &str,
        events: &Sender<Event>,
    ) {
        if !self.is_due || self.running.is_some() {
            return;
        }
        self.is_due = false;
        self.dialects = Some(project.dialects().version());
        let (settings, project, text) = (settings.clone(), Arc::clone(project), text.to_owned());
        self.running = Some(task::spawn(events, move || {
            task::in_own_pool(|| judge(&settings, &project, text.as_bytes()))
        }));
    }

    /// Takes the result of a run that has ended. Says whether it holds for the present text.
    pub fn collect(&mut self) -> bool {
        let verdict = match self.running.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return false,
            Some(Ok(verdict)) => verdict,
            Some(Err(TryRecvError::Disconnected)) => {
                unchecked("a bug in mlir-syntax: the run of the tool failed".to_owned())
            }
        };
        self.running = None;
        if self.dialects.is_none() {
            return false;
        }
        self.verdict = verdict;
        true
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict.clone()
    }
}

impl Verdict {
    /// Our own problems and the tool's, in source order.
    pub fn merged_with<'a>(&self, ours: &'a [Problem]) -> Cow<'a, [Problem]> {
        if self.added.is_empty() {
            return Cow::Borrowed(ours);
        }
        let mut all = without(ours, &self.replaced);
        all.extend_from_slice(&self.added);
        all.sort_by_key(|problem| problem.range.start);
        Cow::Owned(all)
    }
}

fn without(problems: &[Problem], unwanted: &[Problem]) -> Vec<Problem> {
    let key = |it: &Problem| (it.range.clone(), it.code.name(), it.message.clone());
    let unwanted: HashSet<_> = unwanted.iter().map(key).collect();
    let kept = problems.iter().filter(|it| !unwanted.contains(&key(it)));
    kept.cloned().collect()
}

fn unchecked(message: String) -> Verdict {
    let warning = Diagnostic::error(Code::Unchecked, 0..0, message).certain_if(false);
    Verdict {
        added: vec![Finding::from(warning).into()],
        replaced: Vec::new(),
    }
}

fn judge(settings: &ToolSettings, project: &Project, text: &[u8]) -> Verdict {
    let program = &settings.program;
    // An editor starts the server in the open folder, so a relative path would name that folder's code.
    if program.is_relative() && program.components().count() > 1 {
        return unchecked(format!(
            "`{}` is not run: name the tool by an absolute path, or by a name on PATH",
            program.display()
        ));
    }
    // The editor says already that such a file is not checked.
    if admitted_depth(text, Language::Mlir).is_err() {
        return Verdict::default();
    }
    // It is looked for at each save, since it may have been built in the meantime.
    let tool = match Tool::new(program.clone(), settings.time_limit) {
        Ok(tool) => tool,
        Err(error) => return unchecked(format!("cannot run `{}`: {error}", program.display())),
    };
    let problems =
        |findings: &[Finding]| Vec::from_iter(findings.iter().cloned().map(Problem::from));
    let mut report = project.check_mlir(text);
    let ours = problems(&report.findings);
    project.add_faults_of_tool(&tool, text, &mut report);
    let merged = problems(&report.findings);
    Verdict {
        added: without(&merged, &ours),
        replaced: without(&ours, &merged),
    }
}
