//! The edits that turn one operation into the last statement of a replacement.

use std::ops::Range;

use mlir_semantic::{Op, Value};
use tree_sitter_mlir::Edit;

use crate::fill::Filler;
use crate::method::{Choice, Method};
use crate::pattern::Shape;
use crate::replacement::{NewEntry, Statement};
use crate::text::{edit, lossy};
use crate::types::{Inherited, Input, function_type, inherit, inputs_of, own_type, shares_types};
use crate::view::Viewer;

#[derive(Default)]
pub struct Written {
    /// They are apart, but in no order.
    pub edits: Vec<Edit>,
    /// The types are right only if the result fits a known format and `check` finds no fault.
    pub has_unsure_types: bool,
}

pub struct Writer<'w, 'm> {
    pub viewer: &'w Viewer<'m>,
    pub shape: &'w Shape,
    pub choice: &'w Choice,
    pub filler: Filler<'w, 'm>,
    pub statement: &'w Statement,
    pub written: Written,
}

fn with_mark(types: &str) -> String {
    if types.starts_with("->") {
        return types.to_owned();
    }
    format!(": {types}")
}

/// A statement that goes on a line of its own before the match.
pub fn added_statement<'m>(
    viewer: &Viewer<'m>,
    filler: Filler<'_, 'm>,
    statement: &Statement,
) -> String {
    let op = filler.found.operation();
    let mut text = filler.fill(&statement.body);
    if !statement.results.is_empty() {
        text = format!("{} = {text}", filler.fill(&statement.results));
    }
    if statement.has_types {
        return text;
    }
    let types = if statement.is_generic {
        let inputs = filler.inputs(&statement.operands);
        let outputs = statement.results.first().map(|_| own_type(op));
        function_type(inputs.iter().map(|it| it.ty), outputs)
    } else {
        let written = || Some(viewer.view(op, false).types?.text);
        own_type(op).map(|ty| ty.text().to_owned()).or_else(written)
    };
    match types {
        Some(types) => format!("{text} {}", with_mark(&types)),
        None => text,
    }
}

impl<'m> Writer<'_, 'm> {
    fn op(&self) -> Op<'m> {
        self.filler.found.operation()
    }

    fn text(&self, range: Range<usize>) -> String {
        lossy(&self.viewer.source[range])
    }

    fn replace(&mut self, range: Range<usize>, text: String) {
        if self.viewer.source[range.clone()] != *text.as_bytes() {
            self.written.edits.push(edit(range, text));
        }
    }

    /// The operation's end, before any location.
    fn end(&self) -> usize {
        let end = self.op().range().end;
        match &self.choice.rest.location {
            Some(location) if location.end == end => self.end_before(location.start),
            _ => end,
        }
    }

    /// The end of the code before `at`, if only blanks are between them on one line.
    fn end_before(&self, at: usize) -> usize {
        let before = self.viewer.source[..at].iter().rev();
        at - before.take_while(|byte| b" \t".contains(byte)).count()
    }

    pub fn write(mut self) -> Written {
        match &self.choice.method {
            Method::Remove => {}
            Method::Respell(entries) => self.respell(entries),
            Method::Substitute(substitutions) => {
                let statement = self.statement;
                let mut parts = Vec::new();
                for (index, range) in substitutions {
                    let item = &statement.items[*index];
                    self.replace(range.clone(), self.filler.fill(item));
                    parts.push((range.clone(), self.filler.inputs(item)));
                }
                if self.shape.wording.entries != statement.wording.entries {
                    self.amend_entries();
                }
                self.amend_around(parts);
            }
            Method::ReplaceSpan => {
                let mut span = self.choice.rest.span.clone();
                let mut head = self.filler.fill(&self.statement.head);
                let name_end = self.op().name_range().end;
                if self.text(name_end..span.start).trim().is_empty() {
                    span.start = name_end;
                } else {
                    head = head.trim_start().to_owned();
                }
                self.replace(span.clone(), head);
                self.amend_entries();
                self.amend_around(vec![(span, self.filler.inputs(&self.statement.operands))]);
            }
        }
        self.written
    }

    /// Changes the name, the types and the location. `parts` has the new operands of each changed range.
    fn amend_around(&mut self, mut parts: Vec<(Range<usize>, Vec<Input<'m>>)>) {
        let (op, statement, rest) = (self.op(), self.statement, &self.choice.rest);
        if !self.choice.has_same_name {
            let quote = usize::from(op.is_generic());
            let name = op.name_range();
            self.replace(name.start + quote..name.end - quote, statement.name.clone());
        }
        let end = self.end();
        let repeats_types = statement.wording.types == self.shape.wording.types;
        let is_substituted = matches!(self.choice.method, Method::Substitute(_));
        if !statement.types.is_empty()
            && !(repeats_types && (is_substituted || rest.types.is_some()))
        {
            let types = self.filler.fill(&statement.types);
            self.written.has_unsure_types |= self.filler.found.has_more_types;
            self.written.has_unsure_types |= rest.types.is_none() && op.regions().len() > 0;
            match rest.types.clone() {
                Some(range) => self.replace(range, types),
                None => self.replace(end..end, format!(" {types}")),
            }
        } else if !parts.is_empty() {
            parts.sort_by_key(|part| part.0.start);
            self.amend_types(&self.spliced(parts));
        }
        if !statement.location.is_empty() {
            let location = self.filler.fill(&statement.location);
            match rest.location.clone() {
                Some(range) => self.replace(range, location),
                None => self.replace(end..end, format!(" {location}")),
            }
        }
    }

    /// The operation's operands, with those of `parts` in place of the ones in their ranges.
    fn spliced(&self, parts: Vec<(Range<usize>, Vec<Input<'m>>)>) -> Vec<Input<'m>> {
        let starts = self.op().operands().map(|it| it.range().start);
        let mut old = starts.zip(inputs_of(self.op())).peekable();
        let mut inputs = Vec::new();
        for (range, new) in parts {
            while let Some((start, input)) = old.next_if(|it| it.0 < range.end) {
                if start < range.start {
                    inputs.push(input);
                }
            }
            inputs.extend(new);
        }
        inputs.extend(old.map(|it| it.1));
        inputs
    }

    fn amend_types(&mut self, inputs: &[Input<'m>]) {
        let (op, rest) = (self.op(), &self.choice.rest);
        if rest.has_inner_types {
            let inherited = inherit(self.viewer, op, "", None, inputs);
            self.written.has_unsure_types |= !matches!(inherited, Inherited::Same);
        }
        let Some(range) = rest.types.clone() else {
            return;
        };
        let written = self.text(range.clone());
        let types = written.strip_prefix(':').unwrap_or(&written).trim_start();
        let start = range.start + written.len() - types.len();
        match inherit(self.viewer, op, types, Some(start), inputs) {
            Inherited::Same => {}
            Inherited::Changed(new) => self.replace(start..range.end, new),
            Inherited::Unsure => self.written.has_unsure_types = true,
        }
    }

    /// Takes out the entries that the pattern mentions, and puts in those of the replacement.
    fn amend_entries(&mut self) {
        let (op, statement, rest) = (self.op(), self.statement, &self.choice.rest);
        let is_new = |entry: &&NewEntry| rest.own_entries().all(|(_, old)| old.key != entry.key);
        let mut added = Vec::from_iter(statement.entries.iter().filter(is_new));
        for dictionary in &rest.dictionaries {
            let (mut texts, mut is_changed) = (Vec::new(), false);
            for old in &rest.entries[dictionary.entries.clone()] {
                let is_in_head = (statement.wording.entries.iter()).any(|it| it.0 == old.key);
                match statement.entries.iter().find(|new| new.key == old.key) {
                    Some(new) => texts.push(self.filler.fill(&new.text)),
                    None if is_in_head || self.shape.entries.iter().any(|it| it.0 == old.key) => {}
                    None => {
                        texts.push(self.text(old.range.clone()));
                        continue;
                    }
                }
                is_changed = true;
            }
            for new in added.extract_if(.., |it| it.is_property == dictionary.holds_properties) {
                texts.push(self.filler.fill(&new.text));
                is_changed = true;
            }
            let range = dictionary.range.clone();
            if is_changed && texts.is_empty() {
                let mut start = self.end_before(range.start);
                if self.viewer.source[..start].ends_with(b" attributes") {
                    start -= " attributes".len();
                }
                self.replace(start..range.end, String::new());
            } else if is_changed && dictionary.holds_properties {
                self.replace(range, format!("<{{{}}}>", texts.join(", ")));
            } else if is_changed {
                self.replace(range, format!("{{{}}}", texts.join(", ")));
            }
        }
        let (properties, attributes) = self.split_entries(added);
        let before_types = match &rest.types {
            Some(types) if op.regions().all(|it| it.range().end <= types.start) => {
                self.end_before(types.start)
            }
            _ => self.end(),
        };
        let mut after_operands = before_types;
        if op.is_generic() && !rest.span.is_empty() {
            after_operands = rest.span.end;
        }
        self.replace(
            after_operands..after_operands,
            dictionaries(&properties, &[]),
        );
        self.replace(before_types..before_types, dictionaries(&[], &attributes));
    }

    /// The texts of the properties among `entries`, and those of the others.
    fn split_entries<'e>(
        &self,
        entries: impl IntoIterator<Item = &'e NewEntry>,
    ) -> (Vec<String>, Vec<String>) {
        let (mut properties, mut attributes) = (Vec::new(), Vec::new());
        for entry in entries {
            let list = if entry.is_property {
                &mut properties
            } else {
                &mut attributes
            };
            list.push(self.filler.fill(&entry.text));
        }
        (properties, attributes)
    }

    fn respell(&mut self, carried: &[(usize, bool)]) {
        let (op, statement, rest) = (self.op(), self.statement, &self.choice.rest);
        let (mut properties, mut attributes) = self.split_entries(&statement.entries);
        for &(index, is_property) in carried {
            let list = if is_property {
                &mut properties
            } else {
                &mut attributes
            };
            list.push(self.text(rest.entries[index].range.clone()));
        }
        let quote = if statement.is_generic { "\"" } else { "" };
        let mut text = format!("{quote}{}{quote}", statement.name)
            + &self.filler.fill(&statement.head)
            + &dictionaries(&properties, &attributes);
        if !statement.types.is_empty() {
            text += &format!(" {}", self.filler.fill(&statement.types));
            self.written.has_unsure_types |=
                self.filler.found.has_more_types && !statement.is_generic;
        } else if !statement.has_types
            && let Some(types) = self.inherited_types()
        {
            text += &format!(" {}", with_mark(&types));
        }
        if !statement.location.is_empty() {
            text += &format!(" {}", self.filler.fill(&statement.location));
        } else if let Some(location) = rest.location.clone() {
            text += &format!(" {}", self.text(location));
        }
        self.replace(op.name_range().start..op.range().end, text);
    }

    fn inherited_types(&mut self) -> Option<String> {
        let (op, inputs) = (self.op(), self.filler.inputs(&self.statement.operands));
        if self.statement.is_generic {
            return function_type(inputs.iter().map(|it| it.ty), op.results().map(Value::ty));
        }
        let own = || own_type(op).map(|ty| ty.text().to_owned());
        let view = self.viewer.view(op, false);
        let Some(written) = view.types.map(|it| it.text) else {
            if !op.is_generic() {
                return None;
            }
            // One type says all only if there is no other.
            let mut all = (inputs.iter().map(|it| it.ty)).chain(op.results().map(Value::ty));
            self.written.has_unsure_types |= all.any(|ty| ty != own_type(op));
            return own();
        };
        if !shares_types(op, inputs.len(), &written) {
            return own().or(Some(written));
        }
        match inherit(self.viewer, op, &written, view.types_start, &inputs) {
            Inherited::Same => {}
            Inherited::Changed(new) => return Some(new),
            Inherited::Unsure => self.written.has_unsure_types = true,
        }
        Some(written)
    }
}

/// Each dictionary that has entries, with a blank before it.
fn dictionaries(properties: &[String], attributes: &[String]) -> String {
    let mut text = String::new();
    if !properties.is_empty() {
        text += &format!(" <{{{}}}>", properties.join(", "));
    }
    if !attributes.is_empty() {
        text += &format!(" {{{}}}", attributes.join(", "));
    }
    text
}
