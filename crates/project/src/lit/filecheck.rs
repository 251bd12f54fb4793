//! How a test's commands call FileCheck.

use super::{Invocation, Script};

/// The flags whose value may stand in the next word.
const FLAGS_WITH_VALUE: [&str; 9] = [
    "D",
    "check-prefix",
    "check-prefixes",
    "comment-prefixes",
    "dump-input",
    "dump-input-context",
    "dump-input-filter",
    "implicit-check-not",
    "input-file",
];

/// The arguments of one call of FileCheck.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileCheckCall {
    /// The prefixes that it reads. There is at least one.
    pub prefixes: Vec<String>,
    /// The file that has the patterns, as the command spells it.
    pub check_file: Option<String>,
    /// Each of its flags without the dashes, and the value if it has one.
    pub(super) flags: Vec<(String, Option<String>)>,
}

impl FileCheckCall {
    /// A call with these arguments.
    pub fn of(arguments: &[String]) -> Self {
        let mut call = Self::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-');
            if matches!(&**word, "<" | ">" | "2>" | "&") {
                words.next();
            } else if flag.len() == word.len() {
                call.check_file.get_or_insert_with(|| word.clone());
            } else if FLAGS_WITH_VALUE.contains(&flag) {
                call.flags.push((flag.to_owned(), words.next().cloned()));
            } else if let Some(definition) = flag.strip_prefix('D') {
                call.flags.push(("D".into(), Some(definition.into())));
            } else if let Some((name, value)) = flag.split_once('=') {
                call.flags.push((name.into(), Some(value.into())));
            } else {
                call.flags.push((flag.to_owned(), None));
            }
        }
        let lists = (call.values("check-prefix")).chain(call.values("check-prefixes"));
        let prefixes = lists.flat_map(|list| list.split(','));
        call.prefixes = Vec::from_iter(prefixes.filter(|it| !it.is_empty()).map(str::to_owned));
        if call.prefixes.is_empty() {
            call.prefixes.push("CHECK".to_owned());
        }
        call
    }

    /// The values that it gives to this flag.
    pub fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        let given = self.flags.iter().filter(move |(name, _)| name == flag);
        given.filter_map(|(_, value)| value.as_deref())
    }

    /// Whether it turns this flag on.
    pub fn has(&self, flag: &str) -> bool {
        let mut flags = self.flags.iter();
        flags.any(|(name, value)| name == flag && !matches!(value.as_deref(), Some("0" | "false")))
    }

    /// The same call, less one flag.
    #[must_use]
    pub fn without(mut self, flag: &str) -> Self {
        self.flags.retain(|(name, _)| name != flag);
        self
    }

    /// The same call, with this flag turned on.
    #[must_use]
    pub fn with(self, flag: &str) -> Self {
        let mut call = self.without(flag);
        call.flags.push((flag.to_owned(), None));
        call
    }

    /// Whether it reads the lines with this prefix.
    pub fn reads(&self, prefix: &[u8]) -> bool {
        self.prefixes.iter().any(|it| it.as_bytes() == prefix)
    }

    /// Whether its patterns are those of the whole test.
    pub fn reads_test(&self) -> bool {
        matches!(self.check_file.as_deref(), Some("%s" | "%/s"))
    }

    /// The variables that `-D` defines. A numeric one may have a format, as in `-D#%x,NAME=1`.
    pub fn defined_variables(&self) -> impl Iterator<Item = &str> {
        let names = self.values("D").filter_map(|it| it.split('=').next());
        names.filter_map(|name| Some(name.rsplit(['#', ',']).next()?.trim()))
    }
}

impl Script {
    /// Its calls of FileCheck, and of any wrapper that is given a prefix.
    pub fn filecheck_calls(&self) -> Vec<FileCheckCall> {
        let commands = self.pipelines.iter().flatten();
        let mut calls = Vec::new();
        for tool in commands.filter_map(|words| Invocation::of(words)) {
            let has_prefix = tool.arguments.iter().any(|it| it.contains("-check-prefix"));
            if has_prefix || tool.program.contains("filecheck") {
                calls.push(FileCheckCall::of(tool.arguments));
            }
        }
        calls
    }
}

/// The calls of FileCheck in the `RUN` lines of a file.
pub fn filecheck_calls(text: &[u8]) -> Vec<FileCheckCall> {
    Script::of(text).filecheck_calls()
}

/// The prefixes under which FileCheck reads the file, each once. With no FileCheck in a `RUN` line,
/// that is `CHECK`.
pub fn check_prefixes(text: &[u8]) -> Vec<String> {
    let calls = filecheck_calls(text).into_iter();
    let mut prefixes = Vec::from_iter(calls.flat_map(|call| call.prefixes));
    if prefixes.is_empty() {
        prefixes.push("CHECK".to_owned());
    }
    prefixes.sort();
    prefixes.dedup();
    prefixes
}

/// Whether a script, or a substitution from lit's configuration, may run FileCheck or give it flags.
pub fn may_hide_filecheck(script: &Script) -> bool {
    let is_path = |word: &str| {
        let name = word.trim_start_matches(['%', '/']);
        name.starts_with(['s', 'S', 'p', 't', 'T'])
            && !name[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    };
    let is_unknown = |word: &str| word.starts_with(['%', '$']) && !is_path(word);
    for pipeline in &script.pipelines {
        for (index, words) in pipeline.iter().enumerate() {
            let Some(tool) = Invocation::of(words) else {
                continue;
            };
            let may_hide = if tool.program.contains("filecheck") {
                let call = FileCheckCall::of(tool.arguments);
                tool.arguments.iter().any(|word| is_unknown(word))
                    || call.prefixes.iter().any(|it| it.contains(['%', '$']))
            } else {
                let is_last = index + 1 == pipeline.len();
                let names_filecheck = |word: &String| word.to_lowercase().contains("filecheck");
                tool.arguments.iter().any(names_filecheck)
                    || (is_last && (tool.is_script() || tool.program.starts_with(['%', '$'])))
            };
            if may_hide {
                return true;
            }
        }
    }
    false
}
