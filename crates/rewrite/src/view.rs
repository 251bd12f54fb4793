//! An operation in the spelling of a pattern, whichever spelling it has itself.

use std::ops::Range;

use mlir_dialects::internal::Kind;
use mlir_dialects::{Arity, Definition};
use mlir_semantic::{Model, Op, Operand, Value};
use tree_sitter_mlir::lexer::TokenKind;

use crate::canonical::{Aliases, without_type};
use crate::header::{Header, Item, Tokens};
use crate::text::lossy;
use crate::tokens::{self, Token, extent};

/// What a hole can stand for.
#[derive(Clone, Debug)]
pub struct Thing<'m> {
    /// As the source would spell it.
    pub text: String,
    pub canonical: Vec<u8>,
    pub value: Option<Value<'m>>,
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
}

pub struct View<'m> {
    pub atoms: Vec<Atom<'m>>,
    /// Its atoms have the square brackets and the keywords that its custom form would have.
    pub is_spelled_out: bool,
    /// Each attribute, once for each way to spell it.
    pub entries: Vec<(Vec<u8>, Thing<'m>)>,
    /// The types that follow its `:` in the custom form, if that is known.
    pub types: Option<Thing<'m>>,
    pub location: Range<usize>,
}

pub struct Viewer<'m> {
    pub model: &'m Model<'m>,
    pub source: &'m [u8],
    pub aliases: Aliases<'m>,
}

impl<'m> Viewer<'m> {
    pub fn new(model: &'m Model<'m>) -> Self {
        Self {
            model,
            source: model.document().source(),
            aliases: Aliases::of(model.document()),
        }
    }

    pub fn spelled(&self, text: &[u8]) -> Thing<'m> {
        Thing {
            text: lossy(text),
            canonical: self.aliases.of_text(text),
            value: None,
        }
    }

    fn written(&self, tokens: Tokens<'_, '_>) -> Thing<'m> {
        Thing {
            text: lossy(&self.source[extent(tokens)]),
            canonical: self.aliases.canonical(tokens),
            value: None,
        }
    }

    pub fn value(&self, value: Value<'m>) -> Thing<'m> {
        let mut text = lossy(&self.source[value.range()]);
        if value.group().len() > 1 {
            text += &format!("#{}", value.index());
        }
        Thing {
            value: Some(value),
            ..self.spelled(text.as_bytes())
        }
    }

    fn operand(&self, operand: Operand<'m>) -> Atom<'m> {
        let thing = Thing {
            value: operand.value(),
            ..self.spelled(&self.source[operand.range()])
        };
        Atom {
            role: Role::Operand,
            thing,
        }
    }

    /// What follows its name, without its regions.
    fn header_tokens(&self, op: Op<'m>) -> Vec<Token<'m>> {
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
            types: (!op.is_generic() && !header.types.is_empty())
                .then(|| self.written(header.types)),
            location: extent(header.location),
        };
        let format = op.definition().and_then(|it| Some((it, it.format()?)));
        match format {
            _ if is_for_generic_pattern => view.atoms = self.generic_atoms(op),
            _ if !op.is_generic() => view.atoms = self.written_atoms(op, &header),
            Some((definition, format)) if op.operands().all(|it| it.part().is_some()) => {
                self.follow_format(op, definition, format, &mut view);
            }
            _ => view.atoms = self.loose_atoms(op, &view.entries),
        }
        view
    }

    fn entries(&self, op: Op<'m>, header: &Header<'_, 'm>) -> Vec<(Vec<u8>, Thing<'m>)> {
        let mut entries = Vec::new();
        let arith = op
            .name()
            .starts_with("arith.cmp")
            .then(|| op.syntax()?.arith())
            .flatten();
        let predicate = arith.and_then(|it| {
            let integer = it.integer_predicate().map(|it| (it.keyword(), it as u8));
            integer.or_else(|| it.float_predicate().map(|it| (it.keyword(), it as u8)))
        });
        if let Some((name, number)) = predicate {
            let spellings = [name.to_owned(), format!("{number} : i64")];
            entries
                .extend(spellings.map(|it| (b"predicate".to_vec(), self.spelled(it.as_bytes()))));
        }
        let listed = header.entries.iter();
        entries.extend(listed.map(|(key, value)| (key.clone(), self.written(value))));
        for attribute in op.attributes() {
            let Some(name) = attribute.name().map(str::as_bytes) else {
                continue;
            };
            if header.entries.iter().all(|(key, _)| key != name) {
                entries.push((name.to_vec(), self.spelled(&self.source[attribute.range()])));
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
        let atom = |item: &Item<'_, 'm>| match *item {
            Item::Value(tokens) => match self.model.operand_at(tokens[0].start) {
                Some(operand) => self.operand(operand),
                None => {
                    let value = self.model.value_at(tokens[0].start);
                    let thing = Thing {
                        value,
                        ..self.written(tokens)
                    };
                    Atom {
                        role: Role::Binding,
                        thing,
                    }
                }
            },
            Item::Literal(tokens) | Item::Nested(tokens) => {
                let is_required = has_only_literals
                    || tokens[0].kind == TokenKind::Successor
                    || required
                        .iter()
                        .any(|range| range.contains(&tokens[0].start));
                let mut thing = self.written(tokens);
                // An alias brings its type along.
                thing
                    .canonical
                    .truncate(without_type(&thing.canonical).len());
                Atom {
                    role: if is_required {
                        Role::Required
                    } else {
                        Role::Other
                    },
                    thing,
                }
            }
            Item::Hole(token, _) => self.mark(Role::Other, token.text),
            Item::OpenSquare => self.mark(Role::OpenSquare, b"["),
            Item::CloseSquare => self.mark(Role::CloseSquare, b"]"),
        };
        header.items.iter().map(atom).collect()
    }

    fn mark(&self, role: Role, text: &[u8]) -> Atom<'m> {
        Atom {
            role,
            thing: self.spelled(text),
        }
    }

    /// An attribute as a custom form would most likely spell it.
    fn push_attribute(&self, key: &[u8], thing: &Thing<'m>, role: Role, atoms: &mut Vec<Atom<'m>>) {
        let text = without_type(&thing.canonical);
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
            atoms.push(self.mark(Role::OpenSquare, b"["));
            atoms.extend(
                items.map(|item| self.mark(Role::Other, without_type(&list[extent(item)]))),
            );
            atoms.push(self.mark(Role::CloseSquare, b"]"));
        } else if let (b"sym_name", [b'"', name @ .., b'"']) = (key, text) {
            atoms.push(self.mark(role, &[b"@", name].concat()));
        } else {
            let mut atom = self.mark(role, text);
            if text.len() == thing.canonical.len() {
                atom.thing.text.clone_from(&thing.text);
            }
            atoms.push(atom);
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
        format: &str,
        view: &mut View<'m>,
    ) {
        let first_block = op
            .regions()
            .next()
            .and_then(|region| region.blocks().next());
        let mut arguments = first_block.into_iter().flat_map(|block| block.arguments());
        let mut successors =
            (self.header_tokens(op).into_iter()).filter(|it| it.kind == TokenKind::Successor);
        let (mut done, mut types) = (Vec::new(), None::<String>);
        for element in format_elements(format) {
            match element {
                Element::Literal(":") => types = Some(String::new()),
                Element::Literal("[") => view.atoms.push(self.mark(Role::OpenSquare, b"[")),
                Element::Literal("]") => view.atoms.push(self.mark(Role::CloseSquare, b"]")),
                Element::Literal(text) => {
                    types
                        .iter_mut()
                        .for_each(|types| *types += &format!(" {text} "));
                    view.atoms.push(self.mark(Role::Other, text.as_bytes()));
                }
                Element::TypeOf(name) => {
                    let operands = op
                        .operands()
                        .filter(|it| name == "operands" || it.role() == Some(name));
                    let results = op
                        .results()
                        .filter(|it| name == "results" || it.role() == Some(name));
                    let all = operands.map(Operand::ty).chain(results.map(Value::ty));
                    let all: Option<Vec<_>> = all.map(|ty| Some(ty?.text())).collect();
                    types = types.zip(all).map(|(types, all)| types + &all.join(", "));
                }
                Element::Part(name) if done.contains(&name) => {}
                Element::Part(name) => {
                    done.push(name);
                    let operands = op
                        .operands()
                        .filter(|it| name == "operands" || it.role() == Some(name));
                    view.atoms.extend(operands.map(|it| self.operand(it)));
                    let part = definition
                        .attributes()
                        .iter()
                        .find(|it| it.name() == Some(name));
                    let is_required = part.is_some_and(|part| part.arity() == Arity::Single);
                    let role = if is_required {
                        Role::Required
                    } else {
                        Role::Other
                    };
                    if let Some((key, thing)) =
                        view.entries.iter().find(|(key, _)| key == name.as_bytes())
                    {
                        self.push_attribute(key, thing, role, &mut view.atoms);
                    }
                    let slot = definition.signature().named(name);
                    let count = match slot.map(|slot| definition.signature().part(slot).arity()) {
                        Some(Arity::Single) => 1,
                        _ => usize::MAX,
                    };
                    match slot.map(|slot| slot.kind) {
                        Some(Kind::Argument) => {
                            view.atoms
                                .extend(arguments.by_ref().take(count).map(|value| Atom {
                                    role: Role::Binding,
                                    thing: self.value(value),
                                }))
                        }
                        Some(Kind::Successor) => {
                            let labels = successors.by_ref().take(count);
                            view.atoms
                                .extend(labels.map(|label| self.mark(Role::Required, label.text)));
                        }
                        _ => {}
                    }
                }
            }
        }
        // A format may spell these in pieces, as in `overflow<nsw>`.
        for (key, thing) in view
            .entries
            .iter()
            .filter(|(_, it)| it.canonical.starts_with(b"#"))
        {
            self.push_attribute(key, thing, Role::Other, &mut view.atoms);
        }
        let placed = view
            .atoms
            .iter()
            .filter(|atom| atom.role == Role::Operand)
            .count();
        view.is_spelled_out = !format.contains("custom<");
        if placed != op.operands().len() {
            (view.atoms, view.is_spelled_out) = (self.loose_atoms(op, &view.entries), false);
        }
        let types =
            types.filter(|types| !types.trim().is_empty() && !format.contains("functional-type"));
        view.types = types.map(|types| {
            self.spelled(
                types
                    .trim_matches([' ', ','])
                    .replace(" , ", ", ")
                    .as_bytes(),
            )
        });
    }
}

enum Element<'f> {
    Literal(&'f str),
    Part(&'f str),
    TypeOf(&'f str),
}

/// The literals and the parts of an assembly format, in order.
fn format_elements(format: &str) -> Vec<Element<'_>> {
    let mut elements = Vec::new();
    for (index, stretch) in format.split('`').enumerate() {
        if index % 2 == 1 {
            elements.extend((!stretch.trim().is_empty()).then_some(Element::Literal(stretch)));
            continue;
        }
        let is_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '-');
        let mut directive = "";
        for word in stretch
            .split(|c| !is_name(c))
            .filter(|word| !word.is_empty())
        {
            let name = word
                .strip_prefix('$')
                .or(matches!(word, "operands" | "results").then_some(word));
            match (name, directive) {
                (Some(name), "type") => elements.push(Element::TypeOf(name)),
                (Some(_), "functional-type" | "ref") | (None, _) => {}
                (Some(name), _) => elements.push(Element::Part(name)),
            }
            directive = word;
        }
    }
    elements
}
