//! A replacement's text, with its holes filled from one match.

use std::cell::RefCell;

use mlir_semantic::Value;
use rustc_hash::FxHashMap;

use crate::matching::Match;
use crate::replacement::Fragment;
use crate::types::{Input, own_type};
use crate::view::Thing;

/// What takes the place of each value that goes.
#[derive(Default)]
pub struct Heirs<'m>(RefCell<FxHashMap<Value<'m>, Thing<'m>>>);

impl<'m> Heirs<'m> {
    pub fn add(&mut self, heirs: impl IntoIterator<Item = (Value<'m>, Thing<'m>)>) {
        self.0.get_mut().extend(heirs);
    }

    /// A value's heir may itself have one. Each step is remembered, so that a long chain stays linear.
    pub fn resolved(&self, thing: &Thing<'m>) -> Thing<'m> {
        let mut heirs = self.0.borrow_mut();
        let (mut last, mut passed) = (thing.clone(), Vec::new());
        while let Some((value, heir)) = last.value.and_then(|value| heirs.remove_entry(&value)) {
            passed.push(value);
            last = heir;
        }
        heirs.extend(passed.into_iter().map(|value| (value, last.clone())));
        last
    }
}

#[derive(Clone, Copy)]
pub struct Filler<'f, 'm> {
    pub found: &'f Match<'m>,
    /// The names of the new values.
    pub locals: &'f [String],
    pub heirs: &'f Heirs<'m>,
}

impl<'m> Filler<'_, 'm> {
    pub fn things(self, fragment: &Fragment) -> Vec<Thing<'m>> {
        let plain = |text: &str| Thing {
            text: text.to_owned(),
            ..Thing::default()
        };
        let of_hole = |name: &str| self.found.hole(name).map(|hole| hole.things.clone());
        match fragment {
            Fragment::Hole(name) => of_hole(name).unwrap_or_default(),
            Fragment::Term(name) => {
                let mut things = of_hole(name).unwrap_or_default();
                for thing in things.iter_mut().filter(|it| it.is_expression) {
                    thing.text = format!("({})", thing.text);
                }
                things
            }
            Fragment::Local(index) => vec![plain(&self.locals[*index])],
            Fragment::Matched(text) => {
                let matched = self.found.nested.iter().find(|it| it.0 == *text);
                Vec::from_iter(matched.map(|it| it.1.clone()))
            }
            Fragment::Text(text) => vec![plain(text)],
        }
    }

    /// The operands among `fragments`. A new value with no type of its own has that of the match.
    pub fn inputs(self, fragments: &[Fragment]) -> Vec<Input<'m>> {
        let (op, mut inputs) = (self.found.operation(), Vec::new());
        for fragment in fragments {
            for thing in self.things(fragment) {
                let is_bound_here = thing
                    .value
                    .is_some_and(|it| op.range().contains(&it.range().start));
                if is_bound_here || !(thing.text.starts_with('%') || thing.is_expression) {
                    continue;
                }
                let ty = match fragment {
                    Fragment::Local(_) => own_type(op),
                    _ => thing.value.and_then(Value::ty).or(thing.ty),
                };
                let value = thing.value;
                inputs.push(Input { value, ty });
            }
        }
        inputs
    }

    pub fn fill(self, fragments: &[Fragment]) -> String {
        let (mut text, mut lacks_item) = (String::new(), false);
        for fragment in fragments {
            let things = self.things(fragment);
            let texts = things.iter().map(|thing| self.heirs.resolved(thing).text);
            let filling = Vec::from_iter(texts).join(", ");
            // A `$$rest` that stands for nothing takes one comma with it.
            if things.is_empty() {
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
