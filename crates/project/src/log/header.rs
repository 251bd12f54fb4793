//! The line above each dump.

use super::colours::without_colours;
use crate::lines::{lines_with, trimmed};

pub const HEADER_WORDS: &[u8] = b" IR Dump ";

/// When a dump was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    /// Before its pass ran.
    Before,
    /// After its pass ran.
    After,
}

/// The line `// -----// IR Dump After CSE (cse) //----- //`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DumpHeader {
    /// Before or after.
    pub moment: Moment,
    /// The pass's name, such as `CSE`.
    pub pass: String,
    /// Its flag, such as `cse`, if the header has one.
    pub argument: Option<String>,
    /// What newer versions write in braces after the flag, such as `top-down=true`.
    pub options: Option<String>,
    /// With `--mlir-print-ir-module-scope`, what the pass ran on: `'func.func' operation: @f`.
    pub scope: Option<String>,
    /// Whether the pass failed.
    pub has_failed: bool,
}

/// Takes the `{…}` out of `Pass: flag{…}`. It may hold a whole pipeline, with braces of its own.
fn without_options(title: &str) -> (String, Option<String>) {
    // The name of a C++ class may have braces too, as in `{anonymous}::Pass`.
    let flag = title.find(": ").or(title.find(" (")).unwrap_or(title.len());
    let (name, flag) = title.split_at(flag);
    if let Some((before, rest)) = flag.split_once('{')
        && let Some((options, after)) = rest.rsplit_once('}')
    {
        let options: Vec<_> = options.split_whitespace().collect();
        return ([name, before, after].concat(), Some(options.join(" ")));
    }
    (title.to_owned(), None)
}

impl DumpHeader {
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let line = without_colours(line);
        let line = String::from_utf8_lossy(trimmed(&line));
        let (opening, title) = line.split_once(" IR Dump ")?;
        // A program's other output may lack its line break, but a comment is no header.
        let opening = ["// -----//", "// ***", "***"]
            .iter()
            .find_map(|o| opening.strip_suffix(o))?;
        if opening.contains("//") || opening.contains('"') {
            return None;
        }
        let title = title.trim_end_matches(['/', '-', '*', ' ']);
        let (moment, title) = match title.split_once(' ')? {
            ("Before", title) => (Moment::Before, title),
            ("After", title) => (Moment::After, title),
            _ => return None,
        };
        let (title, scope) = match title.split_once(" ('") {
            Some((title, scope)) => (title, Some(format!("'{}", scope.trim_end_matches(')')))),
            None => (title, None),
        };
        let (title, options) = without_options(title);
        let has_failed = title.contains(" Failed");
        let title = title.replacen(" Failed", "", 1);
        let (pass, argument) = match title.split_once(": ").or(title.rsplit_once(" (")) {
            Some((pass, argument)) => (pass, Some(argument.trim_end_matches(')').to_owned())),
            None => (&*title, None),
        };
        Some(Self {
            moment,
            pass: pass.to_owned(),
            argument,
            options,
            scope,
            has_failed,
        })
    }
}

/// Where each header's line starts.
pub fn header_starts(text: &[u8]) -> Vec<usize> {
    let lines = lines_with(text, HEADER_WORDS).map(|(line, _)| line);
    let headers = lines.filter(|line| DumpHeader::parse(&text[line.clone()]).is_some());
    headers.map(|line| line.start).collect()
}
