//! The passes that a file such as `Passes.td` declares.

use tablegen_eval::{Location, Record, Records};

use super::fields::{links, on_one_line, text};

/// A pass, as its record declares it.
#[derive(Clone, Debug)]
pub struct PassFlag {
    /// Its name on a command line, without the dashes.
    pub flag: String,
    /// What it does, on one line.
    pub summary: String,
    /// What it does, in Markdown.
    pub description: String,
    /// Its options.
    pub options: Vec<PassOption>,
    /// Where its record is named.
    pub location: Location,
}

/// An option of a pass.
#[derive(Clone, Debug)]
pub struct PassOption {
    /// Its name on a command line.
    pub flag: String,
    /// What it is for, and its default if it has one.
    pub about: String,
}

impl PassFlag {
    /// The passes among `records`.
    pub fn among(records: &Records) -> Vec<Self> {
        let passes = records.derived_from("PassBase").map(Self::of);
        passes.filter(|pass| !pass.flag.is_empty()).collect()
    }

    fn of(record: Record<'_>) -> Self {
        Self {
            flag: text(record, "argument").to_owned(),
            summary: on_one_line(text(record, "summary")),
            description: textwrap::dedent(text(record, "description"))
                .trim()
                .to_owned(),
            options: links(record, "options").map(PassOption::of).collect(),
            location: record.location(),
        }
    }
}

impl PassOption {
    fn of(record: Record<'_>) -> Self {
        let mut about = on_one_line(text(record, "description"));
        let default = on_one_line(text(record, "defaultValue"));
        if !default.is_empty() {
            about += &format!(" (default: {default})");
        }
        let flag = text(record, "argument").to_owned();
        Self { flag, about }
    }
}
