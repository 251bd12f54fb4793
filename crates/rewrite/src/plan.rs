//! The edits that replace some matches.

use std::cell::RefCell;
use std::ops::Range;

use mlir_semantic::{Op, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::{Edit, NameKind};

use crate::matching::Match;
use crate::replacement::{Fragment, Replacement, Statement};
use crate::text::{indent_of, is_space, line_ending, lossy, own_lines};
use crate::view::{Thing, Viewer};

/// Each edit, with the index of the match that it comes from.
pub type Plan = Vec<(Edit, usize)>;

pub struct Planner<'p, 'm> {
    viewer: &'p Viewer<'m>,
    replacement: &'p Replacement,
    matches: &'p [Match<'m>],
    taken: FxHashSet<&'m [u8]>,
    ending: &'static str,
}

/// What is known while one plan is made.
#[derive(Default)]
struct Draft<'m> {
    /// For each match, the names of its new values.
    locals: FxHashMap<usize, Vec<String>>,
    /// What takes the place of each value that goes.
    heirs: RefCell<FxHashMap<Value<'m>, Thing<'m>>>,
}

impl<'m> Draft<'m> {
    /// A value's heir may itself have one. Each step is remembered, so that a long chain stays linear.
    fn resolved(&self, thing: &Thing<'m>) -> Thing<'m> {
        let mut heirs = self.heirs.borrow_mut();
        let (mut last, mut passed) = (thing.clone(), Vec::new());
        while let Some((value, heir)) = last.value.and_then(|value| heirs.remove_entry(&value)) {
            passed.push(value);
            last = heir;
        }
        heirs.extend(passed.into_iter().map(|value| (value, last.clone())));
        last
    }
}

impl<'p, 'm> Planner<'p, 'm> {
    pub fn new(
        viewer: &'p Viewer<'m>,
        replacement: &'p Replacement,
        matches: &'p [Match<'m>],
    ) -> Self {
        let names = viewer.model.names();
        let values = names
            .ids()
            .filter(|&id| !replacement.locals.is_empty() && names[id].kind == NameKind::Value);
        Self {
            viewer,
            replacement,
            matches,
            taken: values.map(|id| &viewer.source[names[id].range()]).collect(),
            ending: line_ending(viewer.source),
        }
    }

    /// Whether the results get other names, and their uses with them.
    fn redirects(&self) -> bool {
        !self.replacement.values.is_empty() || self.replacement.statements.is_empty()
    }

    /// Why a match cannot be replaced, whatever the result would be.
    pub fn obstacle(&self, index: usize) -> Option<String> {
        let (found, names) = (&self.matches[index], self.viewer.model.names());
        let op = found.operation();
        if !self.redirects() {
            return (op.regions().len() > 0).then(|| "its regions would be lost".to_owned());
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
                _ if !heir.text.starts_with('%') => Some(format!("`{}` is not a value", heir.text)),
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

    fn things(&self, fragment: &Fragment, found: &Match<'m>, locals: &[String]) -> Vec<Thing<'m>> {
        match fragment {
            Fragment::Hole(name) => found
                .hole(name)
                .map(|hole| hole.things.clone())
                .unwrap_or_default(),
            Fragment::Local(index) => vec![self.viewer.spelled(locals[*index].as_bytes())],
            Fragment::Text(text) => vec![Thing {
                text: text.clone(),
                canonical: Vec::new(),
                value: None,
            }],
        }
    }

    fn heirs(&self, found: &Match<'m>, locals: &[String]) -> Vec<Thing<'m>> {
        let values = self.replacement.values.iter();
        values
            .flat_map(|fragment| self.things(fragment, found, locals))
            .collect()
    }

    /// `chosen` are indices of matches, in order, of which none holds another.
    pub fn plan(&self, chosen: &[usize]) -> Plan {
        let (mut draft, mut counter) = (Draft::default(), 0_usize);
        let mut given = FxHashSet::default();
        for &index in chosen {
            let fresh = |wanted: &String| {
                let stem = match wanted[1..].starts_with(|c: char| c.is_ascii_digit()) {
                    true => "%new",
                    false => wanted,
                };
                let mut name = stem.to_owned();
                while self.taken.contains(name.as_bytes()) || !given.insert(name.clone()) {
                    name = format!("{stem}_{counter}");
                    counter += 1;
                }
                name
            };
            let locals: Vec<_> = self.replacement.locals.iter().map(fresh).collect();
            let found = &self.matches[index];
            draft
                .heirs
                .get_mut()
                .extend(found.operation().results().zip(self.heirs(found, &locals)));
            draft.locals.insert(index, locals);
        }
        let ranges: Vec<_> = chosen
            .iter()
            .map(|&index| self.matches[index].operation().range())
            .collect();
        let is_replaced = |at: usize| {
            (ranges.get(ranges.partition_point(|range| range.end <= at)))
                .is_some_and(|range| range.start <= at)
        };
        let mut plan = Plan::new();
        for &index in chosen {
            let op = self.matches[index].operation();
            plan.push((self.replace(index, &draft), index));
            for result in op.results().filter(|_| self.redirects()) {
                let text = draft.resolved(&self.viewer.value(result)).text;
                let uses = result
                    .uses()
                    .map(|it| it.range())
                    .filter(|range| !is_replaced(range.start));
                plan.extend(uses.map(|range| {
                    (
                        Edit {
                            range,
                            text: text.clone(),
                        },
                        index,
                    )
                }));
            }
        }
        plan.sort_by_key(|(edit, _)| edit.range.start);
        plan
    }

    fn replace(&self, index: usize, draft: &Draft<'m>) -> Edit {
        let (source, op) = (self.viewer.source, self.matches[index].operation());
        let statements = &self.replacement.statements;
        if statements.is_empty() {
            return Edit {
                range: removal(source, op.range()),
                text: String::new(),
            };
        }
        let separator = match indent_of(source, op.range().start) {
            Some(indent) => format!("{}{}", self.ending, lossy(indent)),
            None => " ".to_owned(),
        };
        let lines = statements.iter().enumerate().map(|(at, statement)| {
            self.spell(
                statement,
                index,
                at + 1 == statements.len() && !self.redirects(),
                draft,
            )
        });
        Edit {
            range: op.range(),
            text: Vec::from_iter(lines).join(&separator),
        }
    }

    fn spell(
        &self,
        statement: &Statement,
        index: usize,
        gives_results: bool,
        draft: &Draft<'m>,
    ) -> String {
        let (found, source) = (&self.matches[index], self.viewer.source);
        let (op, locals) = (found.operation(), &draft.locals[&index]);
        let mut text = match (gives_results, &*statement.results) {
            (true, _) => lossy(&source[op.range().start..op.name_range().start]),
            (false, []) => String::new(),
            (false, results) => self.fill(results, index, draft) + " = ",
        };
        text += &self.fill(&statement.body, index, draft);
        let view = self.viewer.view(op, false);
        if !statement.has_types {
            let own_type = || {
                op.results()
                    .next()
                    .map_or_else(|| op.operands().next()?.ty(), Value::ty)
            };
            let things = statement
                .operands
                .iter()
                .flat_map(|it| self.things(it, found, locals));
            let count = things.filter(|thing| thing.text.starts_with('%')).count();
            let types = match (statement.is_generic, view.types) {
                (true, _) => {
                    let operands = statement
                        .operands
                        .iter()
                        .flat_map(|it| self.things(it, found, locals));
                    let inputs = operands.map(|thing| thing.value.map_or_else(own_type, Value::ty));
                    match gives_results {
                        true => function_type(inputs, op.results().map(Value::ty)),
                        false => {
                            function_type(inputs, statement.results.first().map(|_| own_type()))
                        }
                    }
                }
                (false, Some(written))
                    if gives_results && shares_types(op, count, &written.text) =>
                {
                    Some(written.text)
                }
                (false, written) => (own_type()
                    .filter(|_| !gives_results || op.is_generic() || written.is_some()))
                .map(|ty| ty.text().to_owned())
                .or(written.map(|it| it.text)),
            };
            text.extend(types.map(|types| {
                format!(
                    " {}{types}",
                    if types.starts_with("->") { "" } else { ": " }
                )
            }));
        }
        if !statement.has_location && !view.location.is_empty() {
            text += &format!(" {}", lossy(&source[view.location]));
        }
        text
    }

    fn fill(&self, fragments: &[Fragment], index: usize, draft: &Draft<'m>) -> String {
        let (mut text, mut lacks_item) = (String::new(), false);
        for fragment in fragments {
            let things = self.things(fragment, &self.matches[index], &draft.locals[&index]);
            let filling =
                Vec::from_iter(things.iter().map(|thing| draft.resolved(thing).text)).join(", ");
            // A `$$rest` that stands for nothing takes one comma with it.
            if filling.is_empty() && matches!(fragment, Fragment::Hole(_)) {
                match text.trim_end().strip_suffix(',') {
                    Some(kept) => text.truncate(kept.len()),
                    None => lacks_item = true,
                }
            } else if !(lacks_item && matches!(filling.trim(), "" | ",")) {
                lacks_item = false;
                text += &filling;
            }
        }
        text.trim_end().to_owned()
    }
}

/// Whether a replacement with this many operands can take the `types` that `op` writes. A constant has
/// one type whatever it replaces, and only a cast has two.
fn shares_types(op: Op<'_>, operands: usize, types: &str) -> bool {
    operands == op.operands().len() || (operands > 0 && !types.contains(" to "))
}

fn function_type<'t>(
    inputs: impl IntoIterator<Item = Option<&'t Ty>>,
    outputs: impl IntoIterator<Item = Option<&'t Ty>>,
) -> Option<String> {
    let inputs: Vec<_> = inputs
        .into_iter()
        .map(|ty| Some(ty?.text()))
        .collect::<Option<_>>()?;
    let outputs: Vec<_> = outputs
        .into_iter()
        .map(|ty| Some(ty?.text()))
        .collect::<Option<_>>()?;
    Some(match outputs[..] {
        [only] if !only.starts_with('(') => format!("({}) -> {only}", inputs.join(", ")),
        _ => format!("({}) -> ({})", inputs.join(", "), outputs.join(", ")),
    })
}

/// An operation's lines if it has them to itself, or else it and the spaces after it.
fn removal(source: &[u8], range: Range<usize>) -> Range<usize> {
    own_lines(source, range.clone()).unwrap_or_else(|| {
        range.start..range.end + source[range.end..].iter().take_while(is_space).count()
    })
}
