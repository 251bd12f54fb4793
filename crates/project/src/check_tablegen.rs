//! The one check of a TableGen file, for the command and the server alike.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mlir_dialects::check_definitions;
use mlir_source::Files;
use tablegen_eval::{Analysis, Error, Location, Note, Options, analyze, check_syntax};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::project::Project;
use crate::report::{Finding, Report};
use crate::sections::sections;

/// How many of the files that include a fragment are tried.
const MAX_INCLUDERS: usize = 3;
const MAX_FILE_BYTES: usize = 1 << 28;

/// A `.td` file, evaluated alone or through a file that includes it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// The records, faults and names of all the files that were read.
    pub analysis: Analysis,
    /// The file's path, as the analysis spells it.
    pub path: PathBuf,
}

impl Evaluation {
    fn new(analysis: Analysis, path: &Path) -> Self {
        let identity = Files::identity(path);
        let mut included = analysis.includes.iter().map(|(_, file)| file.path());
        let spelling = included.find(|other| {
            other.file_name() == path.file_name() && Files::identity(other) == identity
        });
        Self {
            path: spelling.unwrap_or(path).to_owned(),
            analysis,
        }
    }

    /// Whether `location` is in the file.
    pub fn holds(&self, location: &Location) -> bool {
        location.path() == self.path
    }

    fn own_fault_count(&self) -> usize {
        let is_own = |fault: &&tablegen_eval::Diagnostic| {
            self.holds(&fault.location) || fault.notes.iter().any(|note| self.holds(&note.location))
        };
        self.analysis.faults.iter().filter(is_own).count()
    }
}

impl Project {
    fn tablegen_options(&self, main: &Path, files: &Files) -> Options {
        let options = Options::new()
            .include_dirs(self.include_dirs())
            .defines(&self.config().defines);
        // MLIR's build rules look beside the file too.
        options.include_dirs(main.parent()).files(files.clone())
    }

    /// Evaluates `text` as the file at `path`. If that fails and the project has a file that includes
    /// it, it is a fragment, and that file is evaluated instead.
    pub fn evaluate_tablegen(&self, path: &Path, text: &str, files: &Files) -> Evaluation {
        let analysis = analyze(path, text, &self.tablegen_options(path, files));
        let mut best = Evaluation {
            analysis,
            path: path.to_owned(),
        };
        if best.analysis.faults.is_empty() {
            return best;
        }
        let graph = self.include_graph();
        let Some(id) = graph.find(path) else {
            return best;
        };
        let is_includer = graph.covering(&[id]);
        let includers: Vec<_> = graph
            .listed()
            .filter(|&other| other != id && is_includer[other])
            .collect();
        let mut includers = graph.outermost(&includers);
        includers.sort_by_key(|&other| graph.path(other).parent() != graph.path(id).parent());
        let mut files = files.clone();
        files.set_unsaved(path, text.as_bytes());
        for main in includers
            .into_iter()
            .take(MAX_INCLUDERS)
            .map(|id| graph.path(id))
        {
            let main_text = files.read(main, MAX_FILE_BYTES).unwrap_or_default();
            let analysis = analyze(
                main,
                String::from_utf8_lossy(&main_text),
                &self.tablegen_options(main, &files),
            );
            let mut read = analysis.includes.iter().map(|(_, file)| file.path());
            if !read.any(|other| other.file_name() == path.file_name()) {
                continue;
            }
            let through = Evaluation::new(analysis, path);
            if through.own_fault_count() <= best.own_fault_count() {
                best = through;
            }
            if best.analysis.faults.is_empty() {
                break;
            }
        }
        best
    }

    /// Whether `.td` files are evaluated. With no project and no folder of includes or dialects, only their syntax is
    /// checked.
    pub fn evaluates_tablegen(&self) -> bool {
        self.config().root.is_some() || !self.include_dirs().is_empty()
    }

    /// Checks the syntax of `text`, and all that `evaluation` found in it. A fault in an included file
    /// is shown at the `include`, unless that file `is_checked_itself`.
    pub fn check_tablegen(
        &self,
        path: &Path,
        text: &str,
        evaluation: Option<&Evaluation>,
        is_checked_itself: &dyn Fn(&Path) -> bool,
    ) -> Report {
        let excuse = sections(text.as_bytes())
            .first()
            .and_then(|section| section.excuse);
        let options = Options::new().defines(&self.config().defines);
        let mut is_past_limit = false;
        let findings = match (check_syntax(path, text, &options), evaluation) {
            (Err(Error::Invalid { diagnostic, .. }), _)
                if evaluation.is_none_or(|it| it.own_fault_count() > 0) =>
            {
                is_past_limit = diagnostic.is_limit;
                vec![
                    Diagnostic::error(
                        Code::TableGen,
                        diagnostic.location.span(),
                        diagnostic.message,
                    )
                    .into(),
                ]
            }
            (_, None) => Vec::new(),
            (_, Some(evaluation)) => {
                is_past_limit = evaluation
                    .analysis
                    .faults
                    .iter()
                    .any(|fault| fault.is_limit);
                let mut findings = self.evaluation_findings(evaluation, is_checked_itself);
                findings.extend(self.definition_findings(evaluation));
                findings
            }
        };
        Report {
            is_past_limit,
            ..Report::new(findings, excuse, self.config())
        }
    }

    /// Whether it read a file that may be of another version than the project's.
    fn rests_on_guess(&self, evaluation: &Evaluation) -> bool {
        let config = self.config();
        let root = config.root.as_deref();
        evaluation.analysis.includes.iter().any(|(_, file)| {
            let is_outside = root.is_none_or(|root| !file.path().starts_with(root));
            let is_in = |folder: &PathBuf| file.path().starts_with(folder);
            config.is_guessed || (is_outside && config.guessed_dialects.iter().any(is_in))
        })
    }

    /// What `mlir-tblgen` would refuse or miscompile in what the file defines.
    fn definition_findings(&self, evaluation: &Evaluation) -> Vec<Finding> {
        let faults = check_definitions(&evaluation.analysis.records, |at| evaluation.holds(at));
        let is_certain = faults.is_empty() || !self.rests_on_guess(evaluation);
        let mut seen = HashSet::new();
        let findings = faults.into_iter().map(|fault| {
            let (range, notes) = match evaluation.holds(&fault.location) {
                true => (fault.range, Vec::new()),
                false => (
                    fault.record.span(),
                    vec![Note::new(fault.location, "it arises here")],
                ),
            };
            let diagnostic = Diagnostic::error(Code::Definition, range, fault.message)
                .certain_if(is_certain && fault.is_refused);
            Finding { diagnostic, notes }
        });
        // A class's fault shows in each of its records.
        findings
            .filter(|it| seen.insert((it.diagnostic.range.clone(), it.diagnostic.message.clone())))
            .collect()
    }

    fn evaluation_findings(
        &self,
        evaluation: &Evaluation,
        is_checked_itself: &dyn Fn(&Path) -> bool,
    ) -> Vec<Finding> {
        let Analysis {
            faults, includes, ..
        } = &evaluation.analysis;
        let config = self.config();
        let rests_on_guess = !faults.is_empty() && self.rests_on_guess(evaluation);
        let is_include = |location: &Location| {
            includes
                .iter()
                .any(|(at, _)| at.path() == location.path() && at.span() == location.span())
        };
        let mut findings = Vec::new();
        for fault in faults {
            let mut notes = fault.notes.clone();
            let mut message = fault.message.clone();
            let location = if evaluation.holds(&fault.location) {
                fault.location.clone()
            } else {
                let Some(at) = notes
                    .iter()
                    .position(|note| evaluation.holds(&note.location))
                else {
                    continue;
                };
                let mut note: Note = notes.remove(at);
                if is_include(&note.location) {
                    if is_checked_itself(fault.location.path()) {
                        continue;
                    }
                    message = format!("in an included file: {message}");
                }
                note.message = "it arises here".to_owned();
                let location = std::mem::replace(&mut note.location, fault.location.clone());
                notes.insert(0, note);
                location
            };
            let mut diagnostic = Diagnostic::error(Code::TableGen, location.span(), message);
            let meant = meant_name(fault, evaluation).filter(|_| evaluation.holds(&fault.location));
            if let Some(meant) = meant {
                diagnostic.message += &format!("; did you mean `{meant}`?");
                diagnostic = diagnostic.with_replacement(location.span(), meant);
            }
            // A build may write the missing file, and another LLVM may have what this one lacks.
            let is_missing_file = (config.root.is_some() || config.is_guessed)
                && fault.message.starts_with("cannot find `");
            let is_slip = meant.is_some() || fault.message.ends_with("is already defined");
            let is_certain =
                !is_missing_file && (!rests_on_guess || (is_slip && !config.is_guessed));
            findings.push(Finding {
                diagnostic: diagnostic.certain_if(is_certain),
                notes,
            });
        }
        findings
    }
}

/// The class, record or field that a slip of the hand would turn into the unknown name.
fn meant_name<'a>(
    fault: &tablegen_eval::Diagnostic,
    evaluation: &'a Evaluation,
) -> Option<&'a str> {
    let written = fault.location.source().get(fault.location.span())?;
    let records = &evaluation.analysis.records;
    let candidates: Vec<_> = match fault.message.split_once(" `")?.0 {
        "unknown class" => records.classes().map(|class| class.name()).collect(),
        "unknown name" => records.iter().map(|record| record.name()).collect(),
        "there is no field" => records
            .classes()
            .flat_map(|class| class.members().map(|member| member.name))
            .collect(),
        _ => return None,
    };
    // `I4` is no slip for `I8`, nor `F8E5Type` for `F8E4Type`.
    let digits = |name: &str| name.bytes().filter(u8::is_ascii_digit).collect::<Vec<_>>();
    let is_near = |name: &&str| {
        written.len() > 3
            && name.len().abs_diff(written.len()) <= 1
            && strsim::osa_distance(name, written) == 1
            && digits(name) == digits(written)
    };
    candidates.into_iter().filter(is_near).min()
}
