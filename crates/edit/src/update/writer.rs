//! The patterns for one unit of the output.

use std::ops::Range;

use mlir_project::CheckKind;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::lexer::{self, Token, TokenKind};

use super::names::{FreshNames, variable_for};
use super::outline::{Outline, UnitKind};

/// A function with a longer first line gets a line for each argument.
const MAX_HEADER_BYTES: usize = 72;
const ANY_NAME: &str = "[-$.0-9A-Z_a-z]+";

/// One line to write, without its prefix.
pub struct Check {
    pub kind: CheckKind,
    /// It starts with the indentation that shows its depth.
    pub pattern: String,
}

/// What the mentions of one value or block have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'t> {
    DefinedAt(usize),
    Spelled(&'t [u8]),
}

pub struct Writer<'w> {
    pub output: &'w Outline<'w>,
    pub unit: usize,
    /// The pattern that stands for each alias, by its unit.
    pub aliases: &'w FxHashMap<usize, String>,
    pub wishes: FxHashMap<usize, String>,
    pub names: FreshNames,
    /// Where the match of a label that stays ends.
    pub label_end: Option<usize>,
    /// Under `--match-full-lines`, a pattern cannot go on in a `-SAME` line.
    pub needs_whole_lines: bool,
}

/// What is known of the unit's values while its lines are written.
#[derive(Default)]
struct Values<'t> {
    mentions: FxHashMap<Identity<'t>, usize>,
    variables: FxHashMap<Identity<'t>, String>,
}

impl<'w> Writer<'w> {
    pub fn write(mut self) -> Vec<Check> {
        let unit = &self.output.units[self.unit];
        let (mut checks, mut values) = (Vec::new(), Values::default());
        let lines = Vec::from_iter(unit.lines.clone().map(|line| self.tokens_of(line)));
        for token in lines.iter().flatten().filter(|it| is_local(it)) {
            *values.mentions.entry(self.identity(token)).or_default() += 1;
        }
        let margin = self.indent_of(unit.lines.start);
        let mut kind = match unit.kind {
            UnitKind::Alias => CheckKind::Dag,
            _ => CheckKind::Plain,
        };
        for (line, tokens) in unit.lines.clone().zip(&lines) {
            if tokens.is_empty() {
                kind = CheckKind::Plain;
                continue;
            }
            if self.needs_whole_lines {
                checks.push(self.whole_line(line, tokens, kind, &mut values));
            } else if line == unit.lines.start && unit.kind == UnitKind::Function {
                checks.extend(self.header(tokens, &mut values));
            } else {
                let indent = " ".repeat(self.indent_of(line).saturating_sub(margin));
                let patterns = self.patterns(tokens, &mut values, Breaks::WhereNeeded);
                checks.extend(continued(kind, &indent, patterns));
            }
            kind = CheckKind::Next;
        }
        checks
    }

    fn indent_of(&self, line: usize) -> usize {
        let line = self.output.line(line);
        line.len() - line.trim_ascii_start().len()
    }

    /// A line's tokens without its comment. A location within it is one token of that kind instead.
    fn tokens_of(&self, line: usize) -> Vec<Token> {
        let (text, range) = (self.output.text, self.output.lines.range(line));
        let mut all = lexer::tokens(&text[..range.end], range.start);
        let mut tokens = Vec::new();
        while let Some(mut token) = all.next().filter(|it| it.kind != TokenKind::Comment) {
            if text[token.range.start..].starts_with(b"loc(") {
                let mut depth = 0;
                for inner in all.by_ref() {
                    depth += i32::from(inner.kind == TokenKind::Open);
                    depth -= i32::from(inner.kind == TokenKind::Close);
                    token.range.end = inner.range.end;
                    if depth == 0 {
                        break;
                    }
                }
                token.kind = TokenKind::Comment;
            }
            tokens.push(token);
        }
        tokens.pop_if(|last| last.kind == TokenKind::Comment);
        tokens
    }

    fn identity(&self, token: &Token) -> Identity<'w> {
        match self.output.definitions.get(&token.range.start) {
            Some(&definition) => Identity::DefinedAt(definition),
            None => Identity::Spelled(&self.output.text[token.range.clone()]),
        }
    }

    fn whole_line(
        &mut self,
        line: usize,
        tokens: &[Token],
        kind: CheckKind,
        values: &mut Values<'w>,
    ) -> Check {
        let mut pattern = " ".repeat(self.indent_of(line));
        pattern += &self.patterns(tokens, values, Breaks::Nowhere).concat();
        let end = self.output.lines.range(line).start + self.output.line(line).len();
        if tokens.last().is_some_and(|last| last.range.end < end) {
            pattern += "{{.*}}";
        }
        Check { kind, pattern }
    }

    /// A label can neither define a variable nor use one, so the rest of its line follows with `-SAME`.
    fn header(&mut self, tokens: &[Token], values: &mut Values<'w>) -> Vec<Check> {
        let (text, unit) = (self.output.text, &self.output.units[self.unit]);
        let varies = |token: &Token| {
            is_local(token)
                || token.kind == TokenKind::Comment
                || self.output.is_alias(&text[token.range.clone()])
        };
        let mut checks = Vec::new();
        let mut end = self.label_end.unwrap_or(unit.name_end);
        if self.label_end.is_none() {
            let line = tokens[0].range.start..tokens[tokens.len() - 1].range.end;
            if end > line.end {
                let patterns = self.patterns(tokens, values, Breaks::WhereNeeded);
                return continued(CheckKind::Plain, "", patterns);
            } else if !tokens.iter().any(varies) && line.len() <= MAX_HEADER_BYTES {
                end = line.end;
            } else if text.get(end) == Some(&b'(') {
                end += 1;
            }
            let (mut pattern, mut start) = (String::new(), line.start);
            for token in tokens.iter().filter(|it| it.range.end <= end && varies(it)) {
                pattern += &(escaped(&text[start..token.range.start]) + "{{.+}}");
                start = token.range.end;
            }
            pattern += &escaped(&text[start..end]);
            let kind = CheckKind::Label;
            checks.push(Check { kind, pattern });
        }
        let rest = &tokens[tokens.partition_point(|token| token.range.start < end)..];
        if let [first, .., last] | [first @ last] = rest {
            // What stands for a location would swallow the arguments on the lines after it.
            let has_location = rest.iter().any(|it| it.kind == TokenKind::Comment);
            let breaks = if last.range.end - first.range.start > MAX_HEADER_BYTES && !has_location {
                Breaks::AtArguments
            } else {
                Breaks::WhereNeeded
            };
            let patterns = self.patterns(rest, values, breaks).into_iter();
            checks.extend(patterns.map(|pattern| Check {
                kind: CheckKind::Same,
                pattern: format!("    {pattern}"),
            }));
        }
        checks
    }

    /// The patterns that match these tokens one after another.
    fn patterns(
        &mut self,
        tokens: &[Token],
        values: &mut Values<'w>,
        breaks: Breaks,
    ) -> Vec<String> {
        let text = self.output.text;
        let (mut patterns, mut pattern) = (Vec::new(), String::new());
        let (mut start, mut captured) = (tokens[0].range.start, FxHashSet::default());
        for (index, token) in tokens.iter().enumerate() {
            let (range, before) = (token.range.clone(), &text[start..token.range.start]);
            if token.kind == TokenKind::Comment {
                pattern += &(escaped(before.trim_ascii_end()) + "{{.*}}");
            } else if is_local(token) {
                pattern += &escaped(before);
                let identity = self.identity(token);
                // FileCheck takes only nine variables that one pattern both defines and uses.
                let starts_pattern = match breaks {
                    Breaks::AtArguments if before.ends_with(b", ") => true,
                    Breaks::Nowhere => false,
                    _ => captured.contains(&identity),
                };
                if starts_pattern {
                    patterns.push(pattern.trim_end().to_owned());
                    pattern.clear();
                    captured.clear();
                }
                if !values.variables.contains_key(&identity) {
                    captured.insert(identity);
                }
                let is_again = |other: &Token| is_local(other) && self.identity(other) == identity;
                let starts_line = index == 0 && !tokens[1..].iter().any(is_again);
                let regex = regex_before(&text[range.end..], starts_line);
                pattern += &self.local(token, regex, values);
            } else if self.output.is_alias(&text[range.clone()]) {
                pattern += &(escaped(before) + &self.alias(range.clone()));
            } else {
                continue;
            }
            start = range.end;
        }
        pattern += &escaped(&text[start..tokens[tokens.len() - 1].range.end]);
        patterns.push(pattern);
        patterns
    }

    fn local(&mut self, token: &Token, regex: &str, values: &mut Values<'w>) -> String {
        let (identity, name) = (self.identity(token), &self.output.text[token.range.clone()]);
        let sigil = char::from(name[0]);
        if let Some(variable) = values.variables.get(&identity) {
            return format!("{sigil}[[{variable}]]");
        }
        if values.mentions[&identity] == 1 && name == b"^bb0" {
            return "^bb0".to_owned();
        }
        if values.mentions[&identity] == 1 {
            return format!("{sigil}{{{{{regex}}}}}");
        }
        let wish = match identity {
            Identity::DefinedAt(start) => self.wishes.remove(&start),
            Identity::Spelled(_) => None,
        };
        let wish = wish.or_else(|| variable_for(name));
        let variable = self.names.take(wish.as_deref().unwrap_or("VALUE"));
        let pattern = format!("{sigil}[[{variable}:{regex}]]");
        values.variables.insert(identity, variable);
        pattern
    }

    fn alias(&self, range: Range<usize>) -> String {
        let name = &self.output.text[range.clone()];
        let unit = self.output.alias(name, self.unit);
        match unit.and_then(|unit| self.aliases.get(&unit)) {
            Some(pattern) if range.end == self.output.units[self.unit].name_end => {
                pattern.replace("]]", ":.+]]")
            }
            Some(pattern) => pattern.clone(),
            None => format!("{}{{{{{ANY_NAME}}}}}", char::from(name[0])),
        }
    }
}

/// Where a line of the output is cut into several patterns.
#[derive(Clone, Copy)]
enum Breaks {
    Nowhere,
    WhereNeeded,
    AtArguments,
}

fn is_local(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Value | TokenKind::Successor) && token.range.len() > 1
}

/// The shortest way to write "a name" before this text. `.+` is safe only where all the line follows.
fn regex_before(rest: &[u8], starts_line: bool) -> &'static str {
    match rest {
        [b' ', b'=', b' ', ..] if starts_line => ".+",
        [b':', ..] => "[^:]+",
        [b',', ..] => "[^,]+",
        [b' ', ..] => "[^ ]+",
        [b'(', ..] => "[^(]+",
        [b')', ..] => "[^)]+",
        _ => ANY_NAME,
    }
}

fn continued(first: CheckKind, indent: &str, patterns: Vec<String>) -> Vec<Check> {
    let check = |(index, pattern): (usize, String)| match index {
        0 => Check {
            kind: first,
            pattern: format!("{indent}{pattern}"),
        },
        _ => Check {
            kind: CheckKind::Same,
            pattern: format!("{indent}    {pattern}"),
        },
    };
    patterns.into_iter().enumerate().map(check).collect()
}

/// A pattern that matches just this text, and that lit and `mlir-opt` take for no line of theirs.
fn escaped(text: &[u8]) -> String {
    let (text, mut pattern) = (String::from_utf8_lossy(text), String::new());
    let mut rest = &*text;
    while let Some(start) = rest.find(['[', '{']) {
        let (plain, tail) = rest.split_at(start);
        let (brackets, tail) =
            tail.split_at(tail.len() - tail.trim_start_matches(['[', '{']).len());
        pattern += plain;
        if brackets.contains("[[") || brackets.contains("{{") {
            pattern += &format!(
                "{{{{{}}}}}",
                brackets.replace('[', "\\[").replace('{', "\\{")
            );
        } else {
            pattern += brackets;
        }
        rest = tail;
    }
    pattern += rest;
    // A message in a string may quote a place in the test, which moves as its checks change.
    if let Some((before, after)) = pattern.split_once("loc(\\22")
        && let Some((_, after)) = after.rsplit_once(')')
    {
        pattern = format!("{before}loc({{{{.*}}}}){after}");
    }
    let words = [
        "RUN:",
        "DEFINE:",
        "XFAIL:",
        "REQUIRES:",
        "UNSUPPORTED:",
        "expected-",
        "// -",
    ];
    for word in words {
        if pattern.contains(word) {
            let (start, last) = word.split_at(word.len() - 1);
            pattern = pattern.replace(word, &format!("{start}{{{{{last}}}}}"));
        }
    }
    pattern
}
