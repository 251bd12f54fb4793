//! An operation in the spelling of a pattern, whichever spelling it has itself.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use mlir_dialects::{Arity, Definition, Kind, Piece, Slot, Target, outline};
use mlir_semantic::{AttrKind, Model, Op, Operand, Ty, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::FloatFormat;
use tree_sitter_mlir::ir::predicate_keywords;
use tree_sitter_mlir::lexer::{TokenKind, unquote};

use crate::canonical::{Speller, without_type};
use crate::header::{Header, Item, Tokens, terms};
use crate::numbers::float_in;
use crate::text::lossy;
use crate::tokens::{self, Token, extent};

/// How far a type is read for its element type.
const MAX_TYPE_TOKENS: usize = 32;

/// What a hole can stand for.
#[derive(Clone, Debug, Default)]
pub struct Thing<'m> {
    /// As the source would spell it.
    pub text: String,
    pub canonical: Vec<u8>,
    pub value: Option<Value<'m>>,
    /// The type that its operation gives it, if it is an operand.
    pub ty: Option<&'m Ty>,
    /// The type of its numbers, if that is a float.
    pub float: Option<FloatFormat>,
    /// It is arithmetic on values, such as `%i + 1`.
    pub is_expression: bool,
}

impl Thing<'_> {
    /// A text that has no alias in it.
    fn spelled(text: &[u8]) -> Self {
        let tokens = Vec::from_iter(tokens::compact(text, 0..text.len()));
        Self::of(text, &tokens, &Speller::default())
    }

    fn of(text: &[u8], tokens: Tokens<'_, '_>, speller: &Speller<'_>) -> Self {
        let mut canonical = speller.canonical(tokens);
        let float = float_in(&canonical[without_type(&canonical).len()..]);
        // A number has the type that follows it.
        if float.is_some() && matches!(canonical[..], [b'-' | b'0'..=b'9', ..]) {
            let tokens = Vec::from_iter(tokens::code(&canonical, 0..canonical.len()));
            canonical = Speller::default().canonical_as(&tokens, float);
        }
        Self {
            text: lossy(text),
            float,
            canonical,
            ..Self::default()
        }
    }
}

/// Where an operation has what a piece of a pattern matches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Text(Range<usize>),
    /// It is made from the attribute with this key.
    Entry(Rc<[u8]>),
    /// Only its format spells it.
    Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is the only one that a pattern may not pass over.
    Operand,
    Binding,
    /// An attribute that the operation must have, or a successor.
    Required,
    Other,
    OpenSquare,
    CloseSquare,
}

pub struct Atom<'m> {
    pub role: Role,
    pub thing: Thing<'m>,
    pub origin: Origin,
    /// For an expression, its values, numbers and marks.
    pub terms: Vec<Atom<'m>>,
}

impl<'m> Atom<'m> {
    pub fn new(role: Role, thing: Thing<'m>, origin: Origin) -> Self {
        Self {
            role,
            thing,
            origin,
            terms: Vec::new(),
        }
    }

    fn mark(role: Role, text: &[u8]) -> Self {
        Self::new(role, Thing::spelled(text), Origin::Format)
    }
}

pub struct View<'m> {
    pub atoms: Vec<Atom<'m>>,
    /// Its atoms have the square brackets and the keywords that its custom form would have.
    pub is_spelled_out: bool,
    /// Each attribute, once for each way to spell it.
    pub entries: Vec<(Vec<u8>, Thing<'m>)>,
    /// The types that follow its `:` in the custom form, if that is known.
    pub types: Option<Thing<'m>>,
    /// Where the source has those types, unless they are made from a format.
    pub types_start: Option<usize>,
}

pub struct Viewer<'m> {
    pub model: &'m Model<'m>,
    pub source: &'m [u8],
    pub speller: Speller<'m>,
    /// The format of each operation that has been asked for, by its name.
    outlines: RefCell<FxHashMap<&'m str, Option<Rc<[Piece]>>>>,
}

impl<'m> Viewer<'m> {
    pub fn new(model: &'m Model<'m>) -> Self {
        Self {
            model,
            source: model.document().source(),
            speller: Speller::of(model.document(), model.names()),
            outlines: RefCell::default(),
        }
    }

    fn written(&self, tokens: Tokens<'_, '_>) -> Thing<'m> {
        Thing::of(&self.source[extent(tokens)], tokens, &self.speller)
    }

    /// A literal of a custom form, whose type may follow it.
    fn literal(&self, tokens: Tokens<'_, '_>) -> Thing<'m> {
        let after = tokens::code(self.source, extent(tokens).end..self.source.len());
        let mut after = after.peekable();
        let mut float = None;
        if after.peek().is_some_and(|next| next.is(":")) {
            float = self
                .speller
                .float_after(&Vec::from_iter(after.take(MAX_TYPE_TOKENS)));
        }
        let mut thing = match float {
            Some(_) if tokens[0].kind != TokenKind::HashName => Thing {
                text: lossy(&self.source[extent(tokens)]),
                canonical: self.speller.canonical_as(tokens, float),
                float,
                ..Thing::default()
            },
            _ => self.written(tokens),
        };
        // An alias brings its type along.
        (thing.canonical).truncate(without_type(&thing.canonical).len());
        thing
    }

    pub fn value(&self, value: Value<'m>) -> Thing<'m> {
        let mut text = lossy(&self.source[value.range()]);
        if value.group().len() > 1 {
            text += &format!("#{}", value.index());
        }
        Thing {
            value: Some(value),
            ..Thing::spelled(text.as_bytes())
        }
    }

    fn operand(&self, operand: Operand<'m>) -> Atom<'m> {
        let thing = Thing {
            value: operand.value(),
            ty: operand.ty(),
            ..Thing::spelled(&self.source[operand.range()])
        };
        Atom::new(Role::Operand, thing, Origin::Text(operand.range()))
    }

    /// What follows its name, without its regions.
    pub fn header_tokens(&self, op: Op<'m>) -> Vec<Token<'m>> {
        let (mut tokens, mut start) = (Vec::new(), op.name_range().end);
        let end = op.range().end;
        for region in op
            .regions()
            .map(|region| region.range())
            .chain(Some(end..end))
        {
            tokens.extend(tokens::compact(self.source, start..region.start));
            start = region.end.max(start);
        }
        tokens
    }

    pub fn view(&self, op: Op<'m>, is_for_generic_pattern: bool) -> View<'m> {
        let tokens = self.header_tokens(op);
        let header = Header::of(&tokens, false);
        let mut view = View {
            atoms: Vec::new(),
            is_spelled_out: !op.is_generic(),
            entries: self.entries(op, &header),
            types_start: None,
            types: (!op.is_generic() && !header.types.is_empty())
                .then(|| self.written(header.types)),
        };
        if view.types.is_some() {
            view.types_start = Some(header.types[0].start);
        }
        let format = op.definition().and_then(|it| Some((it, self.outline(op)?)));
        match format {
            _ if is_for_generic_pattern => view.atoms = self.generic_atoms(op),
            _ if !op.is_generic() => view.atoms = self.written_atoms(op, &header),
            Some((definition, format)) if op.operands().all(|it| it.part().is_some()) => {
                self.follow_format(op, definition, &format, &mut view);
            }
            _ => view.atoms = self.loose_atoms(op, &view.entries),
        }
        view
    }

    /// The format that a generic operation would have.
    fn outline(&self, op: Op<'m>) -> Option<Rc<[Piece]>> {
        if !op.is_generic() {
            return None;
        }
        let mut outlines = self.outlines.borrow_mut();
        let read = || Some(outline(op.definition()?)?.into());
        outlines.entry(op.name()).or_insert_with(read).clone()
    }

    /// The keyword and the number of a comparison's predicate, whichever of them it writes.
    fn predicate(&self, op: Op<'m>) -> Option<(&'static str, usize)> {
        let keywords = predicate_keywords(op.name());
        let number = if op.is_generic() {
            let AttrKind::Integer(number) = op.attribute("predicate")?.value().kind() else {
                return None;
            };
            usize::try_from((*number)?).ok()?
        } else {
            let first = tokens::code(self.source, op.name_range().end..op.range().end).next()?;
            keywords
                .iter()
                .position(|it| it.as_bytes() == &*unquote(first.text))?
        };
        Some((keywords.get(number)?, number))
    }

    fn entries(&self, op: Op<'m>, header: &Header<'_, 'm>) -> Vec<(Vec<u8>, Thing<'m>)> {
        let mut entries = Vec::new();
        if let Some((keyword, number)) = self.predicate(op) {
            for text in [keyword, &format!("{number} : i64")] {
                entries.push((b"predicate".to_vec(), Thing::spelled(text.as_bytes())));
            }
        }
        let listed = header.entries.iter();
        entries.extend(listed.map(|it| (it.key.clone(), self.written(it.value))));
        let keys: FxHashSet<_> = header.entries.iter().map(|it| &*it.key).collect();
        for attribute in op.attributes() {
            let Some(name) = attribute.name().map(str::as_bytes) else {
                continue;
            };
            if !keys.contains(name) {
                let value = Vec::from_iter(tokens::compact(self.source, attribute.range()));
                entries.push((name.to_vec(), self.written(&value)));
            }
        }
        entries
    }

    fn generic_atoms(&self, op: Op<'m>) -> Vec<Atom<'m>> {
        let mut operands: Vec<_> = op.operands().collect();
        if !op.is_generic() && operands.iter().all(|it| it.part_index().is_some()) {
            operands.sort_by_key(|it| it.part_index());
        }
        operands.into_iter().map(|it| self.operand(it)).collect()
    }

    fn written_atoms(&self, op: Op<'m>, header: &Header<'_, 'm>) -> Vec<Atom<'m>> {
        let required: Vec<_> = (op.definition().into_iter().flat_map(Definition::attributes))
            .filter(|part| part.arity() == Arity::Single)
            .filter_map(|part| Some(op.attribute(part.name()?)?.range()))
            .collect();
        let has_only_literals = !op.is_understood() && op.operands().len() == 0;
        let is_required = |first: &Token<'_>| {
            has_only_literals
                || first.kind == TokenKind::Successor
                || required.iter().any(|range| range.contains(&first.start))
        };
        let mut atoms = Vec::with_capacity(header.items.len());
        for (item, range) in header.items.iter().zip(&header.item_ranges) {
            let mut atom = self.written_atom(item);
            atom.origin = Origin::Text(range.clone());
            if matches!(item, Item::Literal([first, ..]) if is_required(first)) {
                atom.role = Role::Required;
            }
            atoms.push(atom);
        }
        atoms
    }

    fn written_atom(&self, item: &Item<'_, 'm>) -> Atom<'m> {
        match *item {
            Item::Value(tokens) => match self.model.operand_at(tokens[0].start) {
                Some(operand) => self.operand(operand),
                None => {
                    let thing = Thing {
                        value: self.model.value_at(tokens[0].start),
                        ..self.written(tokens)
                    };
                    Atom::new(Role::Binding, thing, Origin::Format)
                }
            },
            Item::Expression(tokens) => Atom {
                role: Role::Operand,
                thing: Thing {
                    is_expression: true,
                    ..self.written(tokens)
                },
                origin: Origin::Format,
                terms: Vec::from_iter(terms(tokens).iter().map(|it| self.written_atom(it))),
            },
            Item::Literal(tokens) | Item::Nested(tokens) => {
                Atom::new(Role::Other, self.literal(tokens), Origin::Format)
            }
            Item::Hole(token, _) => Atom::mark(Role::Other, token.text),
            Item::OpenSquare => Atom::mark(Role::OpenSquare, b"["),
            Item::CloseSquare => Atom::mark(Role::CloseSquare, b"]"),
        }
    }

    /// An attribute as a custom form would most likely spell it.
    fn push_attribute(&self, key: &[u8], thing: &Thing<'m>, role: Role, atoms: &mut Vec<Atom<'m>>) {
        let (text, first) = (without_type(&thing.canonical), atoms.len());
        let list = match text {
            [b'[', items @ .., b']'] => Some(items),
            [rest @ .., b'>'] if text.starts_with(b"array<") => {
                Some(memchr::memchr(b':', rest).map_or(&[][..], |colon| &rest[colon + 1..]))
            }
            _ => None,
        };
        if let Some(list) = list {
            let items = Vec::from_iter(tokens::code(list, 0..list.len()));
            let items = tokens::split(&items, ",").into_iter();
            atoms.push(Atom::mark(Role::OpenSquare, b"["));
            atoms.extend(
                items.map(|item| Atom::mark(Role::Other, without_type(&list[extent(item)]))),
            );
            atoms.push(Atom::mark(Role::CloseSquare, b"]"));
        } else if let (b"sym_name", [b'"', name @ .., b'"']) = (key, text) {
            atoms.push(Atom::mark(role, &[b"@", name].concat()));
        } else {
            let mut untyped = thing.clone();
            if text.len() < thing.canonical.len() {
                (untyped.text, untyped.canonical) = (lossy(text), text.to_vec());
            }
            atoms.push(Atom::new(role, untyped, Origin::Format));
        }
        let origin = Origin::Entry(key.into());
        for atom in &mut atoms[first..] {
            atom.origin = origin.clone();
        }
    }

    /// Where the custom form is not known, an attribute may stand before the operands or after them.
    fn loose_atoms(&self, op: Op<'m>, entries: &[(Vec<u8>, Thing<'m>)]) -> Vec<Atom<'m>> {
        let mut atoms = Vec::new();
        let role = if op.operands().len() == 0 {
            Role::Required
        } else {
            Role::Other
        };
        for is_before in [true, false] {
            for (key, thing) in entries {
                self.push_attribute(
                    key,
                    thing,
                    if is_before { role } else { Role::Other },
                    &mut atoms,
                );
            }
            if is_before {
                atoms.extend(self.generic_atoms(op));
            }
        }
        atoms
    }

    /// Spells a generic operation as its format would, with every optional keyword.
    fn follow_format(
        &self,
        op: Op<'m>,
        definition: &Definition,
        format: &[Piece],
        view: &mut View<'m>,
    ) {
        let first_block = op
            .regions()
            .next()
            .and_then(|region| region.blocks().next());
        let mut arguments = first_block.into_iter().flat_map(|block| block.arguments());
        let mut successors =
            (self.header_tokens(op).into_iter()).filter(|it| it.kind == TokenKind::Successor);
        let mut done = Vec::new();
        for piece in format {
            let slot = match piece {
                Piece::Literal(text) => {
                    let role = match &**text {
                        ":" => continue,
                        "[" => Role::OpenSquare,
                        "]" => Role::CloseSquare,
                        _ => Role::Other,
                    };
                    view.atoms.push(Atom::mark(role, text.as_bytes()));
                    continue;
                }
                Piece::All(Kind::Operand) => {
                    view.atoms.extend(op.operands().map(|it| self.operand(it)));
                    continue;
                }
                Piece::Part(slot) if !done.contains(slot) => *slot,
                _ => continue,
            };
            done.push(slot);
            let part = definition.signature().part(slot);
            let is_single = part.arity() == Arity::Single;
            let count = if is_single { 1 } else { usize::MAX };
            match slot.kind {
                Kind::Operand => {
                    let operands = op
                        .operands()
                        .filter(|it| it.part_index() == Some(slot.index()));
                    view.atoms.extend(operands.map(|it| self.operand(it)));
                }
                Kind::Attribute => {
                    let role = if is_single {
                        Role::Required
                    } else {
                        Role::Other
                    };
                    let name = part.name().map(str::as_bytes);
                    if let Some((key, thing)) = view.entries.iter().find(|it| Some(&*it.0) == name)
                    {
                        self.push_attribute(key, thing, role, &mut view.atoms);
                    }
                }
                Kind::Argument => {
                    for value in arguments.by_ref().take(count) {
                        (view.atoms).push(Atom::new(
                            Role::Binding,
                            self.value(value),
                            Origin::Format,
                        ));
                    }
                }
                Kind::Successor => {
                    for label in successors.by_ref().take(count) {
                        let (thing, origin) =
                            (Thing::spelled(label.text), Origin::Text(label.range()));
                        view.atoms.push(Atom::new(Role::Required, thing, origin));
                    }
                }
                Kind::Result | Kind::Region => {}
            }
        }
        // A format may spell these in pieces, as in `overflow<nsw>`.
        for (key, thing) in &view.entries {
            if thing.canonical.starts_with(b"#") {
                self.push_attribute(key, thing, Role::Other, &mut view.atoms);
            }
        }
        let placed = view.atoms.iter().filter(|it| it.role == Role::Operand);
        view.is_spelled_out = !format.iter().any(|it| matches!(it, Piece::Other(_)));
        if placed.count() != op.operands().len() {
            (view.atoms, view.is_spelled_out) = (self.loose_atoms(op, &view.entries), false);
        }
        view.types =
            types_by_format(op, definition, format).map(|it| Thing::spelled(it.as_bytes()));
    }
}

/// What the format would write after its last `:`, if all of that is known.
fn types_by_format(op: Op<'_>, definition: &Definition, format: &[Piece]) -> Option<String> {
    let is_colon = |piece: &Piece| matches!(piece, Piece::Literal(text) if text == ":");
    let mut text = String::new();
    for piece in &format[format.iter().rposition(is_colon)? + 1..] {
        match piece {
            Piece::Literal(word) if word != "[" && word != "]" => text += &format!(" {word} "),
            Piece::Type(target) => text += &types_of(op, definition, (*target)?)?.join(", "),
            _ => {}
        }
    }
    let text = text.trim_matches([' ', ',']).replace(" , ", ", ");
    (!text.is_empty()).then_some(text)
}

fn types_of<'m>(op: Op<'m>, definition: &Definition, target: Target) -> Option<Vec<&'m str>> {
    let name_of = |slot: Slot| definition.signature().part(slot).name();
    let is_meant = |kind: Kind, role: Option<&str>| match target {
        Target::All(all) => all == kind,
        Target::Part(slot) => slot.kind == kind && name_of(slot) == role,
    };
    let operands = op
        .operands()
        .filter(|it| is_meant(Kind::Operand, it.role()));
    let results = op.results().filter(|it| is_meant(Kind::Result, it.role()));
    let all = operands.map(Operand::ty).chain(results.map(Value::ty));
    all.map(|ty| Some(ty?.text())).collect()
}
