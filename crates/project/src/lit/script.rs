//! A test's `RUN` lines as pipelines of words.

use super::Excuse;
use crate::lines::{contains, lines_with, trimmed};

/// Substitutions that mention one another can double a command again and again.
const MAX_COMMAND_BYTES: usize = 1 << 16;
const MAX_SUBSTITUTIONS: usize = 256;

/// The words of each program, in the order of the pipes.
pub type Pipeline = Vec<Vec<String>>;

#[derive(Default)]
pub struct Script {
    pub pipelines: Vec<Pipeline>,
    /// Where each command's `RUN` is, and its text with the test's own definitions filled in.
    pub commands: Vec<(usize, String)>,
    pub excuse: Option<Excuse>,
}

/// Where each comment with this keyword is, and what follows the keyword.
fn directives<'a>(text: &'a [u8], keyword: &'a str) -> impl Iterator<Item = (usize, String)> + 'a {
    lines_with(text, keyword.as_bytes()).filter_map(move |(line, at)| {
        let before = trimmed(&text[line.start..at]);
        let is_comment = before.starts_with(b"//")
            || matches!(before, b"#" | b";")
            || (before.ends_with(b"//") && !contains(before, "\""));
        let rest = text[at + keyword.len()..line.end].trim_ascii();
        is_comment.then(|| (at, String::from_utf8_lossy(rest).into_owned()))
    })
}

/// [`directives`], with those that end in a backslash joined to the next.
fn continued(text: &[u8], keyword: &str) -> Vec<(usize, String)> {
    let mut joined: Vec<(usize, String)> = Vec::new();
    for (at, line) in directives(text, keyword) {
        match joined.last_mut().filter(|(_, last)| last.ends_with('\\')) {
            Some((_, last)) => {
                last.pop();
                *last += " ";
                *last += &line;
            }
            None => joined.push((at, line)),
        }
    }
    joined
}

impl Script {
    pub fn of(text: &[u8]) -> Self {
        let commands = continued(text, "RUN:");
        let mut script = Self::default();
        // With any other condition, the test passes somewhere.
        if directives(text, "XFAIL:").any(|(_, when)| matches!(&*when, "" | "*" | "true")) {
            script.excuse = Some(Excuse::ExpectedToFail);
        }
        if commands.is_empty() {
            return script;
        }
        if directives(text, "UNSUPPORTED:").any(|(_, when)| when == "true" || when == "*")
            || directives(text, "REQUIRES:").any(|(_, when)| when == "false")
        {
            script.excuse.get_or_insert(Excuse::Disabled);
        }
        // This finds `REDEFINE:` too.
        let mut definitions = continued(text, "DEFINE:").into_iter().peekable();
        let mut substitutions: Vec<(String, String)> = Vec::new();
        for (at, mut command) in commands {
            while let Some((_, definition)) = definitions.next_if(|(defined, _)| *defined < at) {
                let (name, value) = definition.split_once('=').unwrap_or_default();
                let (name, value) = (name.trim().to_owned(), value.trim().to_owned());
                match substitutions.iter().position(|(known, _)| *known == name) {
                    Some(known) => substitutions[known].1 = value,
                    None if name.is_empty() || substitutions.len() == MAX_SUBSTITUTIONS => {}
                    None => substitutions.push((name, value)),
                }
            }
            // As in lit, the latest definition is expanded first.
            for (name, value) in substitutions.iter().rev() {
                if command.len() + command.matches(name).count() * value.len() < MAX_COMMAND_BYTES {
                    command = command.replace(name, value);
                }
            }
            script.add(&command);
            script.commands.push((at, command));
        }
        script
    }

    pub fn add(&mut self, command: &str) {
        let mut pipeline: Pipeline = vec![Vec::new()];
        for word in shlex::Shlex::new(&with_spaced_operators(&with_every_branch(command))) {
            match &*word {
                "|" => pipeline.push(Vec::new()),
                "||" | "&&" | ";" => {
                    // A failure that is caught is a failure that is allowed.
                    if word == "||" {
                        pipeline[0].insert(0, "not".to_owned());
                    }
                    (self.pipelines).push(std::mem::replace(&mut pipeline, vec![Vec::new()]));
                }
                _ => pipeline
                    .last_mut()
                    .into_iter()
                    .for_each(|words| words.push(word.clone())),
            }
        }
        self.pipelines.push(pipeline);
    }
}

/// Only lit knows which branch of `%if feature %{a%} %else %{b%}` runs, so this keeps them all.
fn with_every_branch(command: &str) -> String {
    let (mut kept, mut rest) = (String::new(), command);
    while let Some((before, after)) = rest.split_once('%') {
        kept += before;
        let is_keyword = after.starts_with("if ") || after.starts_with("else");
        if let Some(after) = after.strip_prefix('}') {
            kept.push(' ');
            rest = after;
        } else if !is_keyword {
            kept.push('%');
            rest = after;
        } else {
            rest = after.split_once("%{").map_or("", |(_, branch)| branch);
        }
    }
    kept + rest
}

/// `a<%s|b` has five words, which the splitter only sees with spaces between them.
fn with_spaced_operators(command: &str) -> String {
    let (mut spaced, mut quote) = (String::new(), None);
    let mut characters = command.chars().peekable();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (None, '|' | ';' | '<' | '(' | ')') | (None, '&') => {
                spaced.extend([' ', character]);
                spaced.extend(characters.next_if_eq(&character));
                spaced.push(' ');
                continue;
            }
            (None | Some('"'), '\\') => {
                spaced.push(character);
                spaced.extend(characters.next());
                continue;
            }
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
        spaced.push(character);
    }
    spaced.replace(" ( ", " ").replace(" ) ", " ")
}
