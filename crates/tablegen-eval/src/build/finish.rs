//! The last steps in the life of a record.

use super::Builder;
use super::resolve::{Binding, Substitution};
use super::unresolved::check_resolved;
use crate::fault::{Context, Fault, Result, Span, fail};
use crate::operator::Stage;
use crate::store::{Body, Check, Def, Field, Spans};
use crate::value::{DefId, Shape, Symbol, Value};

/// What a record costs in steps, for the memory that it takes.
const RECORD_STEPS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    NamedDef,
    AnonymousDef,
    /// `Class<arguments>` as a value. Such a record joins no defset and may stay unresolved.
    Instance,
}

/// A record that may still mention the variables of the loops and multiclasses around it.
#[derive(Clone)]
pub struct Draft {
    pub name: Value,
    pub origin: Origin,
    pub spans: Spans,
    pub body: Body,
}

impl Draft {
    pub fn new(name: Value, origin: Origin, span: Span) -> Self {
        let (spans, body) = (Spans::from_slice(&[span]), Body::default());
        Self {
            name,
            origin,
            spans,
            body,
        }
    }
}

impl Builder<'_> {
    pub(super) fn next_anonymous_name(&mut self) -> Value {
        self.anonymous_count += 1;
        self.store
            .heap
            .string(format!("anonymous_{}", self.anonymous_count - 1), false)
    }

    /// Resolves and checks a record, and makes it known by its name.
    pub(super) fn finish(&mut self, draft: Draft) -> Result<Value> {
        let Draft {
            name,
            origin,
            spans,
            body,
        } = draft;
        let unnamed = &mut Substitution::new(Stage::Final(None));
        let name = self.resolve(name, unnamed).at(spans[0])?;
        if let Some(earlier) = self.earlier_of_anonymous_defm(name, origin, &spans) {
            return Ok(earlier);
        }
        let name = self.free_name(name, origin).at(spans[0])?;
        let id = DefId(self.store.defs.len() as u32);
        let heap = &mut self.store.heap;
        let ty = heap.types.record(&body.parents);
        let value = heap.make(Shape::Def { id, name }, ty, &[]);
        let Body {
            parents,
            fields,
            checks,
        } = body;
        let is_anonymous = origin != Origin::NamedDef;
        self.store.defs.push(Def {
            name,
            value,
            is_anonymous,
            is_sound: true,
            spans,
            parents,
            fields,
        });

        let mut result = self.complete(id, origin, checks);
        if result.is_err() && origin != Origin::Instance {
            let spans = &self.store.def(id).spans;
            result = result.note(spans[0], || self.building(value));
            for &span in &spans[1..] {
                result = result.note(span, || "in this `defm`".to_owned());
            }
        }
        result.map(|()| value)
    }

    /// The note for a fault in a record, from the record or its name.
    pub(super) fn building(&self, name: Value) -> String {
        match self.store.heap.as_symbol(name) {
            Some(name) => format!("while building `{}`", self.text(name)),
            None => format!("while building {}", self.store.heap.quote(name)),
        }
    }

    /// An anonymous `defm` in a loop makes the same names in each turn, and llvm-tblgen keeps the first record.
    fn earlier_of_anonymous_defm(
        &self,
        name: Value,
        origin: Origin,
        spans: &Spans,
    ) -> Option<Value> {
        if origin != Origin::NamedDef || spans.len() < 2 {
            return None;
        }
        let symbol = self.store.heap.as_symbol(name)?;
        let earlier = self.store.find_def(symbol)?;
        let is_made_again = earlier.spans == *spans && self.text(symbol).contains("anonymous_");
        is_made_again.then_some(earlier.value)
    }

    fn free_name(&mut self, mut name: Value, origin: Origin) -> Result<Symbol> {
        loop {
            let Some(symbol) = self.store.heap.as_symbol(name) else {
                fail!(
                    "a record's name must be a known string, not {}",
                    self.describe(name)
                );
            };
            let Some(earlier) = self.store.find_def(symbol) else {
                return Ok(symbol);
            };
            if origin == Origin::NamedDef {
                let mut fault =
                    Fault::new(format!("`{}` is already defined", self.text(symbol)), None);
                fault
                    .notes
                    .push(("first defined here".to_owned(), earlier.spans[0]));
                return Err(fault);
            }
            name = self.next_anonymous_name();
        }
    }

    fn complete(&mut self, id: DefId, origin: Origin, mut checks: Vec<Check>) -> Result<()> {
        self.store.heap.spend(RECORD_STEPS)?;
        let Def {
            name,
            value,
            ref fields,
            ..
        } = *self.store.def(id);
        let is_resolved = |(_, field): &(Symbol, Field)| self.store.heap.is_resolved(field.value);
        if !checks.is_empty() || !fields.entries().iter().all(is_resolved) {
            let mut fields = fields.clone();
            let mut with = Substitution::of_fields(&fields, Stage::Final(Some(id)));
            if origin == Origin::AnonymousDef {
                with.bind(
                    self.anonymous_name,
                    Binding::Known(self.store.heap.name(name)),
                );
            }
            for position in 0..fields.len() {
                let resolved = self.resolve_binding(position, &mut with)?;
                if let Some(resolved) =
                    resolved.filter(|&resolved| resolved != fields[position].value)
                {
                    self.assign(&mut fields, position, resolved)?;
                }
            }
            for check in &mut checks {
                self.resolve_check(check, &mut with)?;
            }
            if origin != Origin::Instance {
                check_resolved(&self.store.heap, &fields, name)?;
            }
            self.store.defs[id.0 as usize].fields = fields;
        }
        // Values are shared here, but whoever prints the records pays for each copy.
        for (_, field) in self.store.defs[id.0 as usize].fields.entries() {
            self.store.heap.spend_on(field.value)?;
        }
        self.store.def_names.insert(name, id);
        checks.iter().try_for_each(|&check| self.run_check(check))?;
        match origin {
            Origin::Instance => Ok(()),
            _ => self.add_to_defsets(value),
        }
    }

    fn add_to_defsets(&mut self, record: Value) -> Result<()> {
        let heap = &mut self.store.heap;
        for defset in &mut self.defsets {
            if !heap.types.is_subtype(heap.type_of(record), defset.element) {
                fail!(
                    "a defset of `{}` cannot hold {}",
                    heap.show(defset.element),
                    heap.describe(record)
                );
            }
            defset.members.push(record);
        }
        heap.spend(self.defsets.len())
    }

    pub(super) fn run_check(&mut self, check: Check) -> Result<()> {
        let heap = &mut self.store.heap;
        let message = heap.as_symbol(check.message);
        let Some(condition) = check.condition else {
            heap.spend_on(check.message).at(check.span)?;
            let Some(message) = message else {
                fail!(at check.span, "`dump` expects a string or a record, not {}", heap.describe(check.message));
            };
            self.dumps
                .push(*Fault::new(heap.text(message).to_owned(), Some(check.span)));
            return Ok(());
        };
        match (heap.as_int(condition), message) {
            (None, _) => {
                fail!(at check.span, "`assert` expects a known integer, not {}", heap.describe(condition))
            }
            (Some(0), Some(message)) => {
                fail!(at check.span, "assertion failed: {}", heap.text(message))
            }
            (Some(0), None) => {
                fail!(at check.span, "assertion failed: {}", heap.quote(check.message))
            }
            _ => Ok(()),
        }
    }
}
