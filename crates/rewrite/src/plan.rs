//! The edits that replace some matches.

use std::ops::Range;

use mlir_semantic::{Op, Value};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Edit, NameKind};

use crate::fill::{Filler, Heirs};
use crate::matching::Match;
use crate::method::{Choice, Method};
use crate::pattern::Shape;
use crate::replacement::Replacement;
use crate::text::{covers, edit, indent_of, is_space, line_ending, lossy, own_lines};
use crate::view::{Thing, Viewer};
use crate::write::{Writer, Written, added_statement};

/// A match, by its index, with the way to replace it.
pub type Chosen<'c> = (usize, &'c Choice);

#[derive(Default)]
pub struct Plan {
    /// In order.
    pub edits: Vec<Edit>,
    /// The matches that change, in order.
    pub changed: Vec<usize>,
    /// Those whose types are a guess.
    pub unsure: FxHashSet<usize>,
}

pub struct Planner<'p, 'm> {
    viewer: &'p Viewer<'m>,
    shape: &'p Shape,
    replacement: &'p Replacement,
    pub matches: &'p [Match<'m>],
    taken: FxHashSet<&'m [u8]>,
    ending: &'static str,
}

impl<'p, 'm> Planner<'p, 'm> {
    pub fn new(
        viewer: &'p Viewer<'m>,
        shape: &'p Shape,
        replacement: &'p Replacement,
        matches: &'p [Match<'m>],
    ) -> Self {
        let names = viewer.model.names();
        let values = names
            .ids()
            .filter(|&id| !replacement.locals.is_empty() && names[id].kind == NameKind::Value);
        Self {
            viewer,
            shape,
            replacement,
            matches,
            taken: values.map(|id| &viewer.source[names[id].range()]).collect(),
            ending: line_ending(viewer.source),
        }
    }

    /// Why the uses of a match's results cannot go where the replacement sends them.
    pub fn obstacle(&self, index: usize) -> Option<String> {
        let (found, names) = (&self.matches[index], self.viewer.model.names());
        let op = found.operation();
        if self.replacement.heir().is_some() {
            return None;
        }
        for result in op.results().filter(|result| result.index() == 0) {
            let all = names
                .at(result.range().start)
                .map(|name| names.uses_of(name).count());
            if all != Some(result.group().map(|value| value.uses().count()).sum()) {
                return Some("it is not certain where its result is used".to_owned());
            }
        }
        if self.replacement.values.is_empty() {
            let is_used = op.results().any(|result| result.uses().next().is_some());
            return is_used.then(|| "its result is used".to_owned());
        }
        let heirs = self.heirs(found, &vec!["%".to_owned(); self.replacement.locals.len()]);
        if heirs.len() != op.results().len() {
            return Some(format!(
                "it has {} results, and the replacement {}",
                op.results().len(),
                heirs.len()
            ));
        }
        op.results().zip(&heirs).find_map(|(result, heir)| {
            match (result.ty(), heir.value.and_then(Value::ty)) {
                _ if !heir.text.starts_with('%') || heir.is_expression => {
                    Some(format!("`{}` is not a value", heir.text))
                }
                _ if heir
                    .value
                    .is_some_and(|value| op.range().contains(&value.range().start)) =>
                {
                    Some(format!("`{}` would go with it", heir.text))
                }
                (Some(old), Some(new)) if old != new => Some(format!(
                    "its result is `{old}`, but `{}` is `{new}`",
                    heir.text
                )),
                _ => None,
            }
        })
    }

    fn heirs(&self, found: &Match<'m>, locals: &[String]) -> Vec<Thing<'m>> {
        let filler = Filler {
            found,
            locals,
            heirs: &Heirs::default(),
        };
        let values = self.replacement.values.iter();
        values
            .flat_map(|fragment| filler.things(fragment))
            .collect()
    }

    /// Names for the new values of `count` matches, which nothing else has.
    fn fresh_names(&self, count: usize) -> Vec<Vec<String>> {
        let (mut given, mut counter) = (FxHashSet::default(), 0_usize);
        let mut fresh = |wanted: &String| {
            let is_number = wanted[1..].starts_with(|c: char| c.is_ascii_digit());
            let stem = if is_number { "%new" } else { wanted };
            let mut name = stem.to_owned();
            while self.taken.contains(name.as_bytes()) || !given.insert(name.clone()) {
                name = format!("{stem}_{counter}");
                counter += 1;
            }
            name
        };
        let locals = &self.replacement.locals;
        Vec::from_iter((0..count).map(|_| locals.iter().map(&mut fresh).collect()))
    }

    /// `chosen` are in order, and none is in an operation that goes.
    pub fn plan(&self, chosen: &[Chosen<'_>]) -> Plan {
        let (names, mut heirs) = (self.fresh_names(chosen.len()), Heirs::default());
        let mut removed = Vec::new();
        for (&(index, choice), locals) in chosen.iter().zip(&names) {
            let found = &self.matches[index];
            if matches!(choice.method, Method::Remove) {
                heirs.add(found.operation().results().zip(self.heirs(found, locals)));
                removed.push(found.operation().range());
            }
        }
        let mut plan = Plan::default();
        for (&(index, choice), locals) in chosen.iter().zip(&names) {
            let filler = Filler {
                found: &self.matches[index],
                locals,
                heirs: &heirs,
            };
            let written = self.replace(filler, choice);
            if !written.edits.is_empty() {
                plan.changed.push(index);
            }
            if written.has_unsure_types {
                plan.unsure.insert(index);
            }
            plan.edits.extend(written.edits);
            if !matches!(choice.method, Method::Remove) {
                continue;
            }
            for result in filler.found.operation().results() {
                let heir = heirs.resolved(&self.viewer.value(result)).text;
                let uses = result.uses().map(|it| it.range());
                let uses = uses.filter(|range| !covers(&removed, range.start));
                plan.edits.extend(uses.map(|range| edit(range, &heir)));
            }
        }
        plan.edits
            .sort_by_key(|edit| (edit.range.start, edit.range.end));
        plan
    }

    fn replace(&self, filler: Filler<'_, 'm>, choice: &Choice) -> Written {
        let (source, op) = (self.viewer.source, filler.found.operation());
        let (statements, heir) = (&self.replacement.statements, self.replacement.heir());
        let mut lines = Vec::new();
        for statement in &statements[..statements.len() - usize::from(heir.is_some())] {
            let mut line = added_statement(self.viewer, filler, statement);
            if let Some(location) = choice.rest.location.clone()
                && statement.location.is_empty()
            {
                line += &format!(" {}", lossy(&source[location]));
            }
            lines.push(line);
        }
        let Some(statement) = heir else {
            let mut before = self.lines_before(op, &comments_in(source, op.range()), &lines);
            let edit = if before.is_empty() {
                edit(removal(source, op.range()), "")
            } else {
                // A comment must still end its line if code follows.
                if !lines.is_empty() || own_lines(source, op.range()).is_some() {
                    before.truncate(before.trim_end().len());
                }
                edit(op.range(), before)
            };
            return Written {
                edits: vec![edit],
                has_unsure_types: false,
            };
        };
        let writer = Writer {
            viewer: self.viewer,
            shape: self.shape,
            choice,
            filler,
            statement,
            written: Written::default(),
        };
        let mut written = writer.write();
        let mut comments = Vec::new();
        for edit in &written.edits {
            let overwritten = comments_in(source, edit.range.clone()).into_iter();
            comments.extend(overwritten.filter(|comment| !edit.text.contains(comment)));
        }
        let before = self.lines_before(op, &comments, &lines);
        if !before.is_empty() {
            (written.edits).insert(0, edit(op.range().start..op.range().start, before));
        }
        written
    }

    /// The text to put before `op`, so that `comments` and then `statements` lead up to it.
    fn lines_before(&self, op: Op<'_>, comments: &[String], statements: &[String]) -> String {
        let indent = indent_of(self.viewer.source, op.range().start);
        let new_line = format!("{}{}", self.ending, lossy(indent.unwrap_or_default()));
        let mut text = String::new();
        for comment in comments {
            text += comment;
            text += &new_line;
        }
        for statement in statements {
            text += statement;
            text += if indent.is_some() { &new_line } else { " " };
        }
        text
    }
}

fn comments_in(source: &[u8], range: Range<usize>) -> Vec<String> {
    let tokens = lexer::tokens(&source[..range.end], range.start);
    let comments = tokens.filter(|token| token.kind == TokenKind::Comment);
    comments.map(|token| lossy(&source[token.range])).collect()
}

/// An operation's lines if it has them to itself, or else it and the spaces after it.
fn removal(source: &[u8], range: Range<usize>) -> Range<usize> {
    own_lines(source, range.clone()).unwrap_or_else(|| {
        range.start..range.end + source[range.end..].iter().take_while(is_space).count()
    })
}
