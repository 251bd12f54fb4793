//! From elements to an automaton.
//!
//! MLIR's parser is greedy: it enters an optional group whenever the group's first token comes next.
//! `If` and `Unless` edges say the same, which leaves one path unless C++ is involved.

use super::{Automaton, Edge, Element, Item, Owner, Step};
use crate::definition::{Arity, Kind, Signature, Slot, Spelling};

type State = usize;

/// Each method adds a piece after the state `from`, and returns the state after that piece. No piece
/// leads back to its `from`, so several may start there.
struct Compiler<'a> {
    signature: &'a Signature,
    automaton: Automaton,
    owner: usize,
}

fn literal(text: &str) -> Item {
    Item::Literal(text.into())
}

fn item_of(kind: Kind) -> Option<Item> {
    match kind {
        Kind::Operand => Some(Item::Value),
        Kind::Region => Some(Item::Region),
        Kind::Successor => Some(Item::Successor),
        Kind::Result | Kind::Attribute => None,
    }
}

pub(super) fn compile(elements: &[Element<'_>], signature: &Signature) -> Automaton {
    let mut compiler = Compiler {
        signature,
        automaton: Automaton {
            states: vec![Vec::new()],
            owners: vec![Owner::Nothing],
            accept: Automaton::START,
            depth: 0,
        },
        owner: Automaton::NO_OWNER,
    };
    let end = compiler.sequence(Automaton::START, elements);
    compiler.automaton.accept = compiler.if_next(end, literal("loc"), |compiler, from| {
        compiler.take_all(from, [literal("loc"), Item::Group(b'(')])
    });
    compiler.automaton
}

impl Compiler<'_> {
    fn link(&mut self, from: State, step: Step, target: State) {
        let owner = self.owner;
        self.automaton.states[from].push(Edge {
            step,
            target,
            owner,
        });
    }

    fn step(&mut self, from: State, step: Step) -> State {
        let target = self.automaton.states.len();
        self.automaton.states.push(Vec::new());
        self.link(from, step, target);
        target
    }

    fn take(&mut self, from: State, item: Item) -> State {
        if matches!(&item, Item::Literal(text) if matches!(&**text, "(" | "[" | "{")) {
            self.automaton.depth += 1;
        }
        self.step(from, Step::Take(item))
    }

    fn take_all(&mut self, from: State, items: impl IntoIterator<Item = Item>) -> State {
        (items.into_iter()).fold(from, |state, item| self.take(state, item))
    }

    fn join(&mut self, first: State, second: State) -> State {
        let end = self.step(first, Step::Free);
        self.link(second, Step::Free, end);
        end
    }

    fn owned(&mut self, owner: Owner, piece: impl FnOnce(&mut Self) -> State) -> State {
        self.owner = self.automaton.owners.len();
        self.automaton.owners.push(owner);
        let end = piece(self);
        self.owner = Automaton::NO_OWNER;
        end
    }

    /// `piece` if `first`, with which it starts, comes next, and nothing otherwise.
    fn if_next(
        &mut self,
        from: State,
        first: Item,
        piece: impl FnOnce(&mut Self, State) -> State,
    ) -> State {
        let end = piece(self, from);
        let skipped = self.step(from, Step::Unless(first));
        self.join(end, skipped)
    }

    /// One or more of `piece`, with commas between.
    fn list(&mut self, from: State, piece: impl FnOnce(&mut Self, State) -> State) -> State {
        let again = self.step(from, Step::Free);
        let end = piece(self, again);
        self.link(end, Step::Take(literal(",")), again);
        self.step(end, Step::Unless(literal(",")))
    }

    /// Any number of `item`.
    fn stretch(&mut self, from: State, item: Item) -> State {
        let inside = self.step(from, Step::Free);
        self.link(inside, Step::Take(item), inside);
        self.step(inside, Step::Free)
    }

    /// What a custom directive reads: any number of `item`, and perhaps half a pair of brackets.
    fn cpp_stretch(&mut self, from: State, item: Item) -> State {
        let inside = self.step(from, Step::Free);
        self.link(inside, Step::Take(item), inside);
        self.link(inside, Step::TakeBracket, inside);
        self.step(inside, Step::Free)
    }

    fn items(&mut self, from: State, item: Item, arity: Arity) -> State {
        let first = item.clone();
        match arity {
            Arity::Single => self.take(from, item),
            Arity::Optional => self.if_next(from, first, |this, from| this.take(from, item)),
            Arity::Variadic => self.if_next(from, first, |this, from| {
                this.list(from, |this, from| this.take(from, item))
            }),
            Arity::VariadicOfVariadic => {
                let again = self.step(from, Step::Free);
                let open = self.take(again, literal("("));
                let inner = self.items(open, item, Arity::Variadic);
                let close = self.take(inner, literal(")"));
                self.link(close, Step::Take(literal(",")), again);
                let last = self.step(close, Step::Unless(literal(",")));
                let none = self.step(again, Step::Unless(literal("(")));
                self.join(last, none)
            }
        }
    }

    fn sequence(&mut self, from: State, elements: &[Element<'_>]) -> State {
        (elements.iter()).fold(from, |state, element| self.element(state, element, false))
    }

    fn element(&mut self, from: State, element: &Element<'_>, is_qualified: bool) -> State {
        match element {
            Element::Literal(text) => self.take(from, literal(text)),
            Element::Variable(slot) => {
                let arity = self.signature.part(*slot).arity;
                self.owned(Owner::Variable(*slot), |this| match item_of(slot.kind) {
                    Some(item) => this.items(from, item, arity),
                    None => {
                        let end = this.attribute(from, *slot, is_qualified);
                        let last = if arity == Arity::Single { end } else { from };
                        this.join(end, last)
                    }
                })
            }
            Element::All(kind) => item_of(*kind).map_or(from, |item| {
                self.owned(Owner::All(*kind), |this| {
                    this.items(from, item, Arity::Variadic)
                })
            }),
            Element::AttrDict => {
                let end = self.take(from, Item::Dictionary);
                self.join(from, end)
            }
            Element::AttrDictWithKeyword => {
                self.if_next(from, literal("attributes"), |this, from| {
                    this.take_all(from, [literal("attributes"), Item::Dictionary])
                })
            }
            Element::PropDict => self.items(from, Item::Group(b'<'), Arity::Optional),
            Element::Type(of) => self.types(from, of, is_qualified),
            Element::FunctionalType => self.take(from, Item::FunctionType),
            Element::Qualified(inner) => self.element(from, inner, true),
            Element::Ref(_) | Element::Code => from,
            Element::Custom { name, arguments } => self.custom(from, name, arguments),
            Element::Optional {
                then,
                otherwise,
                anchor,
            } => self.optional_group(from, then, otherwise, *anchor),
            Element::Oilist(clauses) => self.oilist(from, clauses),
        }
    }

    /// `end`, or the end of a shorter spelling that leaves out the dialect and the mnemonic.
    fn or_stripped(&mut self, from: State, end: State, spelling: &Spelling) -> State {
        let stripped = match spelling {
            Spelling::Full => return end,
            Spelling::Unit => from,
            Spelling::Angled => self.take(from, Item::Group(b'<')),
            Spelling::Unknown => self.stretch(from, Item::Plain),
            Spelling::Keyword(cases) => {
                let end = self.take(from, Item::String);
                for case in cases {
                    self.link(from, Step::Take(literal(case)), end);
                }
                end
            }
        };
        self.join(end, stripped)
    }

    fn attribute(&mut self, from: State, slot: Slot, is_qualified: bool) -> State {
        let spelling = &self.signature.part(slot).spelling;
        let full = match spelling {
            Spelling::Keyword(_) | Spelling::Angled => Item::HashName,
            Spelling::Unit => literal("unit"),
            Spelling::Full | Spelling::Unknown => Item::Attribute,
        };
        let untyped = self.take(from, full);
        let typed = self.take_all(untyped, [literal(":"), Item::Type]);
        let end = self.join(untyped, typed);
        match spelling {
            Spelling::Angled if is_qualified => end,
            _ => self.or_stripped(from, end, spelling),
        }
    }

    fn types(&mut self, from: State, of: &Element<'_>, is_qualified: bool) -> State {
        let part = match of {
            Element::Variable(slot) => Some(self.signature.part(*slot)),
            _ => None,
        };
        match (part, part.map_or(Arity::Variadic, |part| part.arity)) {
            (Some(part), Arity::Single) if !is_qualified => {
                let end = self.take(from, Item::Type);
                self.or_stripped(from, end, &part.spelling)
            }
            (_, Arity::Variadic) => self.list(from, |this, from| this.take(from, Item::Type)),
            (_, arity) => self.items(from, Item::Type, arity),
        }
    }

    fn custom(&mut self, from: State, name: &str, arguments: &[Element<'_>]) -> State {
        let slots_of = |argument: &Element<'_>| match *argument {
            Element::Variable(slot) => vec![slot],
            Element::All(kind) => (0..self.signature.parts(kind).len())
                .map(|index| Slot { kind, index })
                .collect(),
            _ => Vec::new(),
        };
        let slots: Vec<_> = arguments.iter().flat_map(slots_of).collect();
        let arities = |kind| -> Vec<_> {
            let of_kind = slots.iter().filter(|slot| slot.kind == kind);
            of_kind
                .map(|slot| self.signature.part(*slot).arity)
                .collect()
        };
        let (operands, regions) = (arities(Kind::Operand), arities(Kind::Region));
        // With `ref`, an operand may be a copy of another, and not be written.
        let has_ref = (arguments.iter()).any(|argument| matches!(argument, Element::Ref(_)));
        // MLIR itself provides this directive. Only C++ text can change its brackets.
        let is_index_list = name == "DynamicIndexList" && !arguments.contains(&Element::Code);

        self.owned(Owner::Custom(slots), |this| match (&*operands, &*regions) {
            _ if is_index_list => this.take(from, Item::Group(b'[')),
            ([], []) => this.cpp_stretch(from, Item::WithValues(0)),
            ([Arity::Single], []) if !has_ref => {
                let before = this.cpp_stretch(from, Item::WithValues(0));
                let after = this.take(before, Item::WithValues(1));
                this.cpp_stretch(after, Item::WithValues(0))
            }
            _ => this.cpp_stretch(from, Item::Anything),
        })
    }

    /// What MLIR looks for to enter a group that starts with `first`, if that is known.
    fn entry(&self, first: &Element<'_>) -> Option<Item> {
        match first {
            Element::Literal(text) => Some(literal(text)),
            Element::Variable(slot) => match self.signature.part(*slot).arity {
                Arity::VariadicOfVariadic => None,
                _ => item_of(slot.kind),
            },
            _ => None,
        }
    }

    /// A sequence whose first keyword may be all that shows the unit attribute `flag`.
    fn flagged(&mut self, from: State, elements: &[Element<'_>], flag: Option<Slot>) -> State {
        let flag = flag.filter(|slot| self.signature.part(*slot).spelling == Spelling::Unit);
        let (Some(flag), [Element::Literal(keyword), rest @ ..]) = (flag, elements) else {
            return self.sequence(from, elements);
        };
        let after = self.owned(Owner::Variable(flag), |this| {
            this.take(from, literal(keyword))
        });
        (rest.iter())
            .filter(|element| **element != Element::Variable(flag))
            .fold(after, |state, element| self.element(state, element, false))
    }

    fn optional_group(
        &mut self,
        from: State,
        then: &[Element<'_>],
        otherwise: &[Element<'_>],
        anchor: Option<Slot>,
    ) -> State {
        let (enter, pass) = match then.first().and_then(|first| self.entry(first)) {
            Some(item) => (Step::If(item.clone()), Step::Unless(item)),
            None => (Step::Free, Step::Free),
        };
        let entered = self.step(from, enter);
        let then = self.flagged(entered, then, anchor);
        let passed = self.step(from, pass);
        let otherwise = self.sequence(passed, otherwise);
        self.join(then, otherwise)
    }

    fn oilist(&mut self, from: State, clauses: &[Vec<Element<'_>>]) -> State {
        let again = self.step(from, Step::Free);
        let mut exit = again;
        for clause in clauses {
            let flag = match **clause {
                [_, Element::Variable(slot)] => Some(slot),
                _ => None,
            };
            let end = self.flagged(again, clause, flag);
            self.link(end, Step::Free, again);
            if let Some(keyword) = clause.first().and_then(|first| self.entry(first)) {
                exit = self.step(exit, Step::Unless(keyword));
            }
        }
        exit
    }
}
