//! From elements to an automaton.
//!
//! MLIR's parser is greedy: it enters an optional group whenever the group's first token comes next.
//! `If` and `Unless` edges say the same, which leaves one path unless C++ is involved.

use super::element::{Element, Node, Sequence};
use super::parse::Language;
use crate::automaton::{Automaton, Edge, Item, Owner, Step, starts_attribute, starts_type};
use crate::signature::{Arity, Kind, Signature, Slot, Spelling, Target};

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
        Kind::Operand | Kind::Argument => Some(Item::Value),
        Kind::Region => Some(Item::Region),
        Kind::Successor => Some(Item::Successor),
        Kind::Result | Kind::Attribute => None,
    }
}

pub(super) fn compile(
    elements: &[Node<'_>],
    signature: &Signature,
    language: Language,
) -> Automaton {
    let mut compiler = Compiler {
        signature,
        automaton: Automaton {
            states: vec![Vec::new()],
            owners: vec![Owner::Nothing],
            accept: Automaton::START,
            depth: 0,
            has_builtin_keyword: false,
        },
        owner: Automaton::NO_OWNER,
    };
    let end = compiler.sequence(Automaton::START, elements);
    compiler.automaton.accept = match language {
        Language::Parameters => end,
        _ => compiler.if_next(end, literal("loc"), |compiler, from| {
            compiler.take_all(from, [literal("loc"), Item::Group(b'(')])
        }),
    };
    compiler.automaton
}

impl Compiler<'_> {
    fn link(&mut self, from: State, step: Step, target: State) {
        if let Step::Take(Item::Literal(word)) = &step {
            self.automaton.has_builtin_keyword |=
                starts_type(word.as_bytes()) || starts_attribute(word.as_bytes());
        }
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
        let owners = &mut self.automaton.owners;
        self.owner = (owners.iter().position(|other| *other == owner)).unwrap_or_else(|| {
            owners.push(owner);
            owners.len() - 1
        });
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
        self.link(inside, Step::TakeLoosely, inside);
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

    fn take_as(&mut self, from: State, owner: Owner, item: Item) -> State {
        self.owned(owner, |this| this.take(from, item))
    }

    fn sequence(&mut self, from: State, nodes: &[Node<'_>]) -> State {
        (nodes.iter()).fold(from, |state, node| {
            self.element(state, &node.element, false)
        })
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
                let end = self.take_as(from, Owner::Dictionary, Item::Dictionary);
                self.join(from, end)
            }
            Element::AttrDictWithKeyword => {
                self.if_next(from, literal("attributes"), |this, from| {
                    let keyword = this.take(from, literal("attributes"));
                    this.take_as(keyword, Owner::Dictionary, Item::Dictionary)
                })
            }
            Element::PropDict => self.owned(Owner::Dictionary, |this| {
                this.items(from, Item::Group(b'<'), Arity::Optional)
            }),
            Element::Type(of) => {
                let owner = of.target().map_or(Owner::Nothing, Owner::Types);
                self.owned(owner, |this| this.types(from, of.slot(), is_qualified))
            }
            Element::FunctionalType(pair) => {
                let targets = pair[0].target().zip(pair[1].target());
                let owner = targets.map_or(Owner::Nothing, |pair| Owner::Function(pair.into()));
                self.take_as(from, owner, Item::FunctionType)
            }
            Element::Qualified(inner) => self.element(from, &inner.element, true),
            Element::Enum(inner) => match inner.slot() {
                Some(slot) => self.owned(Owner::Spelled(slot), |this| this.enumeration(from)),
                None => from,
            },
            Element::Ref(_) | Element::Code => from,
            Element::Custom { name, arguments } => self.custom(from, name, arguments),
            Element::Optional { then, otherwise } => self.optional_group(from, then, otherwise),
            Element::Oilist { separator, clauses } => self.oilist(from, *separator, clauses),
            Element::Parameters | Element::Struct(_) | Element::Rest => {
                self.stretch(from, Item::Plain)
            }
            Element::Choice(branches) => {
                let ends: Vec<_> = (branches.iter().map(|it| self.sequence(from, it))).collect();
                let joined = ends.into_iter().reduce(|one, other| self.join(one, other));
                joined.unwrap_or(from)
            }
            Element::Repeat { body, has_commas } => self.repeat(from, body, *has_commas),
            Element::One(inner) => match (inner.unqualified(), inner.target()) {
                (Element::Type(_), Some(target)) => {
                    self.take_as(from, Owner::Types(target), Item::Type)
                }
                (_, Some(Target::Part(slot))) => {
                    let item = item_of(slot.kind).unwrap_or(Item::Attribute);
                    self.take_as(from, Owner::Spelled(slot), item)
                }
                (element, _) => self.element(from, element, false),
            },
            Element::EachType(targets) => {
                self.take_as(from, Owner::EachType(targets.clone()), Item::Type)
            }
            Element::Piece(item, slot) => self.take_as(
                from,
                slot.map_or(Owner::Nothing, Owner::Spelled),
                item.clone(),
            ),
        }
    }

    fn repeat(&mut self, from: State, body: &[Node<'_>], has_commas: bool) -> State {
        let again = self.step(from, Step::Free);
        let end = self.sequence(again, body);
        let between = if has_commas {
            Step::Take(literal(","))
        } else {
            Step::Free
        };
        self.link(end, between, again);
        self.step(end, Step::Free)
    }

    /// Keywords of any spelling, as `enum(…)` reads them.
    fn enumeration(&mut self, from: State) -> State {
        let quoted = self.take(from, Item::String);
        let words = self.flags(from, |this, from| this.take(from, Item::Word));
        self.join(quoted, words)
    }

    fn flags(&mut self, from: State, flag: impl FnOnce(&mut Self, State) -> State) -> State {
        let again = self.step(from, Step::Free);
        let end = flag(self, again);
        self.link(end, Step::Take(literal(",")), again);
        self.link(end, Step::Take(literal("|")), again);
        self.step(end, Step::Free)
    }

    fn keyword(&mut self, from: State, cases: &[String]) -> State {
        let end = self.take(from, Item::String);
        for case in cases {
            self.link(from, Step::Take(literal(case)), end);
        }
        end
    }

    /// `end`, or the end of a shorter spelling that leaves out the dialect and the mnemonic.
    fn or_stripped(&mut self, from: State, end: State, spelling: &Spelling) -> State {
        let stripped = match spelling {
            Spelling::Unit => {
                let absent = self.take(from, literal("unit_absent"));
                self.join(from, absent)
            }
            Spelling::Angled => self.take(from, Item::Group(b'<')),
            Spelling::Unknown => self.stretch(from, Item::Plain),
            Spelling::Keyword(cases) => self.keyword(from, cases),
            Spelling::Flags(cases) => self.flags(from, |this, from| this.keyword(from, cases)),
            _ => return end,
        };
        self.join(end, stripped)
    }

    fn attribute(&mut self, from: State, slot: Slot, is_qualified: bool) -> State {
        let spelling = &self.signature.part(slot).details.spelling;
        let full = match spelling {
            Spelling::SymbolName => return self.take(from, Item::Symbol),
            Spelling::Integer => return self.take(from, Item::Integer),
            Spelling::Type => return self.take(from, Item::Type),
            Spelling::Untyped | Spelling::DenseArray => return self.take(from, Item::Attribute),
            Spelling::Keyword(_) | Spelling::Flags(_) | Spelling::Angled => Item::HashName,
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

    fn types(&mut self, from: State, of: Option<Slot>, is_qualified: bool) -> State {
        let part = of.map(|slot| self.signature.part(slot));
        match (part, part.map_or(Arity::Variadic, |part| part.arity)) {
            (Some(part), Arity::Single) if !is_qualified => {
                let end = self.take(from, Item::Type);
                self.or_stripped(from, end, &part.details.spelling)
            }
            (_, Arity::Variadic) => self.list(from, |this, from| this.take(from, Item::Type)),
            (_, arity) => self.items(from, Item::Type, arity),
        }
    }

    fn custom(&mut self, from: State, name: &str, arguments: &[Node<'_>]) -> State {
        let (mut slots, mut typed, mut has_ref) = (Vec::new(), Vec::new(), false);
        for argument in arguments {
            match argument.unqualified() {
                Element::Variable(slot) => slots.push(*slot),
                Element::All(kind) => slots.extend(self.signature.slots(*kind)),
                Element::Type(of) => typed.extend(of.target()),
                // With `ref`, an operand may be a copy of another, and not be written.
                Element::Ref(_) => has_ref = true,
                _ => {}
            }
        }
        let arities = |kind| -> Vec<_> {
            let of_kind = slots.iter().filter(|slot| slot.kind == kind);
            of_kind
                .map(|slot| self.signature.part(*slot).arity)
                .collect()
        };
        let (operands, regions) = (arities(Kind::Operand), arities(Kind::Region));
        // MLIR itself provides this directive. Only C++ text can change its brackets.
        let has_code = (arguments.iter()).any(|it| matches!(it.element, Element::Code));
        let is_index_list = name == "DynamicIndexList" && !has_code;

        self.owned(Owner::Custom(slots, typed), |this| {
            match (&*operands, &*regions) {
                _ if is_index_list => this.take(from, Item::Group(b'[')),
                ([], []) => this.cpp_stretch(from, Item::WithValues(0)),
                ([Arity::Single], []) if !has_ref => {
                    let before = this.cpp_stretch(from, Item::WithValues(0));
                    let after = this.take(before, Item::WithValues(1));
                    this.link(before, Step::TakeLoosely, after);
                    this.cpp_stretch(after, Item::WithValues(0))
                }
                _ => this.cpp_stretch(from, Item::Anything),
            }
        })
    }

    /// What MLIR looks for to enter a group that starts with `first`, if that is known.
    fn entry(&self, first: &Node<'_>) -> Option<Item> {
        match &first.element {
            Element::Literal(text) => Some(literal(text)),
            Element::Variable(slot) => match self.signature.part(*slot).arity {
                Arity::VariadicOfVariadic => None,
                _ => item_of(slot.kind),
            },
            _ => None,
        }
    }

    fn as_flag(&self, node: &Node<'_>) -> Option<Slot> {
        (node.slot()).filter(|slot| self.signature.part(*slot).details.spelling == Spelling::Unit)
    }

    /// A sequence whose first keyword belongs to `owner`. That may be all that shows a unit attribute.
    fn keyed(&mut self, from: State, nodes: &[Node<'_>], owner: Owner) -> State {
        let [
            Node {
                element: Element::Literal(keyword),
                ..
            },
            rest @ ..,
        ] = nodes
        else {
            return self.sequence(from, nodes);
        };
        let flag = owner.slots().first().copied();
        let after = self.take_as(from, owner, literal(keyword));
        (rest.iter())
            .filter(|node| flag.is_none() || node.slot() != flag)
            .fold(after, |state, node| {
                self.element(state, &node.element, false)
            })
    }

    fn optional_group(&mut self, from: State, then: &[Node<'_>], otherwise: &[Node<'_>]) -> State {
        let (enter, pass) = match then.first().and_then(|first| self.entry(first)) {
            Some(item) => (Step::If(item.clone()), Step::Unless(item)),
            None => (Step::Free, Step::Free),
        };
        let entered = self.step(from, enter);
        let flag = (then.iter().find(|node| node.is_anchor)).and_then(|node| self.as_flag(node));
        let then = self.keyed(entered, then, flag.map_or(Owner::Nothing, Owner::Variable));
        let passed = self.step(from, pass);
        let otherwise = self.sequence(passed, otherwise);
        self.join(then, otherwise)
    }

    fn oilist(&mut self, from: State, separator: Option<&str>, clauses: &[Sequence<'_>]) -> State {
        let again = self.step(from, Step::Free);
        let mut exit = again;
        for clause in clauses {
            let flag = match &**clause {
                [_, only] => self.as_flag(only),
                _ => None,
            };
            let end = self.keyed(
                again,
                clause,
                Owner::Clause(self.automaton.owners.len(), flag),
            );
            self.link(end, Step::Free, again);
            if let Some(separator) = separator {
                self.link(end, Step::Take(literal(separator)), again);
            }
            if let Some(keyword) = clause.first().and_then(|first| self.entry(first)) {
                exit = self.step(exit, Step::Unless(keyword));
            }
        }
        exit
    }
}
