//! The requests.

use std::path::Path;

use mlir_ide::Features;
use mlir_project::{Config, Language, Project};
use mlir_source::Files;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::answers;
use crate::gaps::Gaps;
use crate::offsets::Offsets;
use crate::tab::Tab;

const DIALECT: &str = "/Dialect.td";
const INCLUDES: &str = "/include";

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TabName {
    Mlir,
    Tablegen,
}

#[derive(Deserialize)]
pub struct Request {
    tab: TabName,
    #[serde(flatten)]
    question: Question,
}

#[derive(Deserialize)]
#[serde(tag = "method", rename_all = "lowercase")]
enum Question {
    Edit {
        changes: Vec<(usize, usize, String)>,
    },
    Include {
        files: Vec<(String, String)>,
    },
    Colours {
        from: usize,
        to: usize,
    },
    Problems,
    Hover {
        offset: usize,
    },
    Definition {
        offset: usize,
    },
    Completions {
        offset: usize,
    },
    Format,
    Rows {
        first: usize,
        count: usize,
    },
    Toggle {
        row: usize,
    },
    Parent {
        row: usize,
    },
    Reveal {
        offset: usize,
    },
    Find {
        query: String,
        after: Option<usize>,
    },
}

pub struct Session {
    tabs: [Tab; 2],
    files: Files,
    /// These two are `None` after a change.
    project: Option<Project>,
    gaps: Option<Gaps>,
}

impl Session {
    pub fn new() -> Self {
        Self {
            tabs: [
                Tab::new("/input.mlir", Language::Mlir),
                Tab::new(DIALECT, Language::TableGen),
            ],
            files: Files::default(),
            project: None,
            gaps: None,
        }
    }

    fn definitions_changed(&mut self) {
        let text = self.tabs[TabName::Tablegen as usize].file.text();
        self.files.set_unsaved(Path::new(DIALECT), text.as_bytes());
        (self.project, self.gaps) = (None, None);
        self.tabs.iter_mut().for_each(|tab| tab.file.invalidate());
    }

    fn ask(
        &mut self,
        tab: TabName,
        answer: impl FnOnce(&dyn Features, &Offsets) -> Value,
    ) -> Value {
        let project = self.project.get_or_insert_with(|| {
            let mut config = Config::default();
            (config.dialects, config.includes) = (vec![DIALECT.into()], vec![INCLUDES.into()]);
            Project::load(config, self.files.clone()).0
        });
        let tab = &mut self.tabs[tab as usize];
        answer(&*tab.file.analyze(project, &self.files), &tab.offsets)
    }

    fn problems(&mut self, tab: TabName) -> Value {
        let gaps = self.gaps.get_or_insert_with(|| {
            let text = self.tabs[TabName::Tablegen as usize].file.text();
            Gaps::of(Path::new(DIALECT), text, Path::new(INCLUDES), &self.files)
        });
        let (uses_stand_in, gaps) = (gaps.uses_stand_in, json!(gaps));
        let mut reply = self.ask(tab, |file, at| {
            answers::problems(file.problems(), uses_stand_in, at)
        });
        reply["gaps"] = gaps;
        reply
    }

    pub fn answer(
        &mut self,
        Request {
            tab: name,
            question,
        }: Request,
    ) -> Value {
        let tab = &mut self.tabs[name as usize];
        match question {
            Question::Edit { changes } => {
                tab.edit(&changes);
                if name == TabName::Tablegen {
                    self.definitions_changed();
                }
                Value::Null
            }
            Question::Include { files } => {
                for (path, text) in files {
                    let path = Path::new(INCLUDES).join(path);
                    self.files.set_unsaved(&path, text.into_bytes());
                }
                self.definitions_changed();
                Value::Null
            }
            Question::Colours { from, to } => tab.colours(from, to),
            Question::Problems => self.problems(name),
            Question::Hover { offset } => {
                let offset = tab.bytes(offset);
                self.ask(name, |file, at| {
                    file.hover(offset).map(|it| answers::hover(&it, at)).into()
                })
            }
            Question::Definition { offset } => {
                let offset = tab.bytes(offset);
                self.ask(name, |file, at| {
                    let places = file.definition(offset);
                    places.first().map(|it| answers::place(it, at)).into()
                })
            }
            Question::Completions { offset } => {
                let offset = tab.bytes(offset);
                self.ask(name, |file, at| {
                    answers::completions(&file.completions(offset), at)
                })
            }
            Question::Format => {
                let whole = 0..tab.file.text().len();
                self.ask(name, |file, at| match file.format(whole) {
                    Ok(done) => json!({ "edits": answers::edits(&done.edits, at) }),
                    Err(reason) => json!({ "edits": [], "refusal": reason }),
                })
            }
            Question::Rows { first, count } => tab.page_of_rows(first, count),
            Question::Toggle { row } => json!(tab.rows().toggle(row)),
            Question::Parent { row } => tab.rows().parent(row).into(),
            Question::Reveal { offset } => {
                let offset = tab.bytes(offset);
                tab.rows().reveal_offset(offset).into()
            }
            Question::Find { query, after } => tab.find_row(&query, after).into(),
        }
    }
}
