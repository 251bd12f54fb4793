//! What may follow the start of an operation that is still being written.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::tokens::{Detail, TokenKind, Tokens};
use crate::automaton::{Automaton, Item, Owner, Step};
use crate::definition::Definition;
use crate::signature::{Kind, Slot, Target};

/// Something that a format can take next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted<'d> {
    /// A keyword or a mark, and the part that it spells.
    Literal(&'d str, Option<Slot>),
    /// An item of this part.
    Part(Slot),
    /// An item of any part of this kind.
    Any(Kind),
    /// A type, and whose.
    Type(Option<Target>),
}

/// How far some text gets through a format.
#[derive(Debug, Default)]
pub struct Progress<'d> {
    /// What can follow it. There is nothing if it does not fit.
    pub wanted: Vec<Wanted<'d>>,
    /// The values in it, each with a part that it may be.
    pub values: Vec<(Range<usize>, Slot)>,
}

fn wanted<'d>(item: &'d Item, owner: &Owner) -> Option<Wanted<'d>> {
    let slot = owner.slots().first().copied();
    Some(match (item, owner) {
        (Item::Literal(text), _) => Wanted::Literal(text, slot),
        (Item::Type | Item::FunctionType, _) => Wanted::Type(owner.typed().first().copied()),
        (_, Owner::All(kind)) => Wanted::Any(*kind),
        (_, Owner::Types(target)) => Wanted::Type(Some(*target)),
        _ => Wanted::Part(slot?),
    })
}

impl Definition {
    /// `text` is all that follows the name, up to the cursor.
    pub fn progress(&self, text: &[u8]) -> Progress<'_> {
        let mut progress = Progress::default();
        let Some(automaton) = self.syntax.exact.as_deref() else {
            return progress;
        };
        let detail = Detail {
            depth: usize::MAX,
            takes_regions: false,
            joins_builtins: !automaton.has_builtin_keyword,
        };
        let tokens = Tokens::in_text(text, 0, detail, Vec::new);
        let (mut pending, mut seen) = (vec![(Automaton::START, 0)], FxHashSet::default());
        while let Some((state, at)) = pending.pop() {
            if !seen.insert((state, at)) {
                continue;
            }
            let (is_last, first) = (at == tokens.list.len(), pending.len());
            for edge in &automaton.states[state] {
                let owner = &automaton.owners[edge.owner];
                let end = match &edge.step {
                    Step::Free => Some(at),
                    Step::If(item) => (is_last || tokens.end_of(item, at).is_some()).then_some(at),
                    Step::Unless(item) => tokens.end_of(item, at).is_none().then_some(at),
                    Step::Take(item) => {
                        if is_last || is_unfinished(&tokens, item, at) {
                            progress.wanted.extend(wanted(item, owner));
                        }
                        let end = tokens.end_of(item, at);
                        if let (Item::Value, Some(_), [slot]) = (item, end, owner.slots()) {
                            progress.values.push((tokens.span(at..at + 1), *slot));
                        }
                        end
                    }
                    Step::TakeBracket | Step::TakeLoosely => None,
                };
                pending.extend(end.map(|end| (edge.target, end)));
            }
            // In the order of the format.
            pending[first..].reverse();
        }
        progress
    }
}

/// Whether the text stops inside an `item` that starts at `at`.
fn is_unfinished(tokens: &Tokens<'_>, item: &Item, at: usize) -> bool {
    let is_open = |at: usize, bracket: &[u8]| {
        tokens.text(at) == bracket && tokens.list[at].group_end.is_none()
    };
    match item {
        Item::Group(bracket) => is_open(at, &[*bracket]),
        Item::FunctionType => tokens.is(at, "(") && tokens.end_of(item, at).is_none(),
        Item::Type | Item::Attribute => {
            tokens.kind(at) == Some(TokenKind::Word) && is_open(at + 1, b"<")
        }
        _ => false,
    }
}
