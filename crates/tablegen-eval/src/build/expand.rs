//! Expands loops, conditionals and multiclasses into records.

use super::Builder;
use super::finish::Draft;
use super::resolve::{Binding, Substitution};
use crate::fault::{Context, Result, Span, fail, refuse};
use crate::limits;
use crate::operator::Stage;
use crate::store::Check;
use crate::value::{Symbol, Value, Values};

/// What the memory of one entry costs in steps.
const ENTRY_STEPS: usize = 16;

/// What a statement leaves to be done once the variables around it have values.
#[derive(Clone)]
pub enum Entry {
    Record(Draft),
    Check(Check),
    Loop(Loop),
}

#[derive(Clone)]
pub struct Loop {
    pub control: Control,
    pub value: Value,
    pub span: Span,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
pub enum Control {
    /// The value is the list over which this variable runs.
    Each(Symbol),
    /// The value is a condition, and the entries count once if its truth is this.
    When(bool),
}

pub struct Expansion {
    pub with: Substitution,
    /// Nothing encloses this expansion, so every loop must unroll.
    pub is_last: bool,
    pub defm: Option<Span>,
    /// Without a list to collect them, records are finished one by one.
    pub output: Option<Vec<Entry>>,
}

/// Visits the records among the entries, those in loops too.
pub fn for_each_draft(
    entries: &mut [Entry],
    visit: &mut impl FnMut(&mut Draft) -> Result<()>,
) -> Result<()> {
    entries.iter_mut().try_for_each(|entry| match entry {
        Entry::Record(draft) => visit(draft),
        Entry::Check(_) => Ok(()),
        Entry::Loop(inner) => for_each_draft(&mut inner.entries, visit),
    })
}

impl Builder<'_> {
    /// Hands an entry to the loop or the multiclass around it, or else carries it out.
    pub(super) fn add_entry(&mut self, entry: Entry) -> Result<()> {
        if let Some(entries) = self.loops.last_mut() {
            entries.push(entry);
            return Ok(());
        }
        let mut expansion = Expansion {
            with: Substitution::new(Stage::Draft),
            is_last: self.multiclass.is_none(),
            defm: None,
            output: self.multiclass.map(|_| Vec::new()),
        };
        match entry {
            Entry::Loop(unrolled) => self.expand_loop(&unrolled, &mut expansion, 0)?,
            entry => self.emit(entry, &mut expansion)?,
        }
        if let Some((name, entries)) = self.multiclass.zip(expansion.output) {
            self.multiclass_mut(name).entries.extend(entries);
        }
        Ok(())
    }

    fn emit(&mut self, entry: Entry, expansion: &mut Expansion) -> Result<()> {
        match (&mut expansion.output, entry) {
            (Some(output), entry) => output.push(entry),
            (None, Entry::Record(draft)) => drop(self.finish(draft)?),
            (None, Entry::Check(mut check)) => {
                self.resolve_check(&mut check, &mut Substitution::new(Stage::Final(None)))?;
                self.run_check(check)?;
            }
            (None, Entry::Loop(_)) => unreachable!("the last expansion unrolls every loop"),
        }
        Ok(())
    }

    pub(super) fn expand(
        &mut self,
        entries: &[Entry],
        expansion: &mut Expansion,
        depth: usize,
    ) -> Result<()> {
        self.store.heap.spend(1 + ENTRY_STEPS * entries.len())?;
        for entry in entries {
            match entry {
                Entry::Record(draft) => {
                    let (mut draft, span) = (draft.clone(), draft.spans[0]);
                    // llvm-tblgen leaves the `defm` out of the places of a record in a loop.
                    draft.spans.extend(expansion.defm.filter(|_| depth == 0));
                    draft.name = self.resolve(draft.name, &mut expansion.with).at(span)?;
                    self.resolve_body(&mut draft.body, &mut expansion.with)
                        .note(span, || self.building(draft.name))?;
                    self.emit(Entry::Record(draft), expansion)?;
                }
                &Entry::Check(mut check) => {
                    self.resolve_check(&mut check, &mut expansion.with)?;
                    self.emit(Entry::Check(check), expansion)?;
                }
                Entry::Loop(inner) => self.expand_loop(inner, expansion, depth + 1)?,
            }
        }
        Ok(())
    }

    fn expand_loop(
        &mut self,
        template: &Loop,
        expansion: &mut Expansion,
        depth: usize,
    ) -> Result<()> {
        let Loop {
            control,
            span,
            ref entries,
            ..
        } = *template;
        if depth > limits::SYNTAX_DEPTH {
            refuse!(at span, "loops nest deeper than the limit of {}", limits::SYNTAX_DEPTH);
        }
        let mut value = self.resolve(template.value, &mut expansion.with).at(span)?;
        if expansion.is_last {
            value = self
                .resolve(value, &mut Substitution::new(Stage::Final(None)))
                .at(span)?;
        }
        let heap = &self.store.heap;
        match (control, heap.as_list(value), heap.as_int(value)) {
            (Control::Each(variable), Some(items), _) => {
                let outer = expansion.with.bind(variable, Binding::Kept);
                for item in Values::from_slice(items) {
                    expansion.with.bind(variable, Binding::Known(item));
                    self.expand(entries, expansion, depth).note(span, || {
                        format!(
                            "where `{}` is {}",
                            self.text(variable),
                            self.store.heap.quote(item)
                        )
                    })?;
                }
                expansion.with.bind(variable, outer);
                Ok(())
            }
            (Control::When(truth), _, Some(number)) if truth == (number != 0) => {
                self.expand(entries, expansion, depth).at(span)
            }
            (Control::When(_), _, Some(_)) => Ok(()),
            _ if expansion.is_last => fail!(at span, "cannot resolve {}", heap.quote(value)),
            _ => {
                let outer = expansion.output.replace(Vec::new());
                self.expand(entries, expansion, depth).at(span)?;
                let entries = std::mem::replace(&mut expansion.output, outer).unwrap_or_default();
                self.emit(
                    Entry::Loop(Loop {
                        control,
                        value,
                        span,
                        entries,
                    }),
                    expansion,
                )
            }
        }
    }
}
