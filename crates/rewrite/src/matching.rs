//! Matching a pattern, by search with backtracking.

use mlir_semantic::{Model, Op, Ty, Value};
use rustc_hash::FxHashMap;

use crate::canonical::{self, HOLE, outer_offsets, without_type};
use crate::pattern::{HoleName, Pattern, Piece, Shape, Template};
use crate::text::lossy;
use crate::view::{Atom, Origin, Role, Thing, View, Viewer};

/// A search that takes more steps than this on one operation finds no match there.
const MAX_STEPS: usize = 1 << 20;

/// An operation that a [`Pattern`] matches.
#[derive(Clone, Debug)]
pub struct Match<'m> {
    op: Op<'m>,
    holes: Vec<Hole<'m>>,
    /// What each piece of the pattern matches in the operation, by the index of the piece.
    pub(crate) mentions: Vec<(usize, Origin)>,
    /// The value that each operation in brackets gives, by its text in the pattern.
    pub(crate) nested: Vec<(String, Thing<'m>)>,
    /// The operation writes more types than the pattern does.
    pub(crate) has_more_types: bool,
}

/// What a hole stands for.
#[derive(Clone, Debug)]
pub struct Hole<'m> {
    name: HoleName,
    pub(crate) things: Vec<Thing<'m>>,
}

impl<'m> Match<'m> {
    /// The operation.
    pub fn operation(&self) -> Op<'m> {
        self.op
    }

    /// Every hole that has a name.
    pub fn holes(&self) -> &[Hole<'m>] {
        &self.holes
    }

    /// The hole with this name, which has no `$`.
    pub fn hole(&self, name: &str) -> Option<&Hole<'m>> {
        self.holes.iter().find(|hole| hole.name() == name)
    }
}

impl<'m> Hole<'m> {
    /// Its name, without `$`.
    pub fn name(&self) -> &str {
        &self.name.name
    }

    /// Its text. Several items have `, ` between them.
    pub fn text(&self) -> String {
        Vec::from_iter(self.things.iter().map(|thing| &*thing.text)).join(", ")
    }

    /// The values among its items.
    pub fn values(&self) -> impl Iterator<Item = Value<'m>> {
        self.things.iter().filter_map(|thing| thing.value)
    }
}

impl Pattern {
    /// Every match, in source order.
    pub fn find<'m>(&self, model: &'m Model<'m>) -> Vec<Match<'m>> {
        self.find_with(&Viewer::new(model))
    }

    pub(crate) fn find_with<'m>(&self, viewer: &Viewer<'m>) -> Vec<Match<'m>> {
        let mut outer_ranges: Vec<_> = (self.inside.iter())
            .map(|outer| {
                outer
                    .find_with(viewer)
                    .into_iter()
                    .map(|it| it.op.range())
                    .peekable()
            })
            .map(|ranges| (ranges, 0))
            .collect();
        let mut is_named = FxHashMap::default();
        let mut matches = Vec::new();
        for op in viewer.model.operations() {
            let written = &viewer.source[op.name_range()];
            if !*is_named
                .entry((op.name(), written))
                .or_insert_with(|| has_name(&self.root, op, written))
            {
                continue;
            }
            let start = op.range().start;
            let is_inside = outer_ranges.iter_mut().all(|(ranges, reach)| {
                while let Some(range) = ranges.next_if(|range| range.start < start) {
                    *reach = range.end.max(*reach);
                }
                start < *reach
            });
            if !is_inside || (self.is_unused && !is_unused(viewer.model, op)) {
                continue;
            }
            let mut search = Search {
                viewer,
                root: op,
                holes: Vec::new(),
                mentions: Vec::new(),
                nested: Vec::new(),
                has_more_types: false,
                steps: 0,
            };
            if search.shape(&self.root, op, &|search| {
                self.ty.as_ref().is_none_or(|ty| search.has_type(ty, op))
            }) {
                matches.push(Match {
                    op,
                    holes: search.holes,
                    mentions: search.mentions,
                    nested: search.nested,
                    has_more_types: search.has_more_types,
                });
            }
        }
        matches
    }
}

fn has_name(shape: &Shape, op: Op<'_>, written: &[u8]) -> bool {
    shape.glob.matches(op.name()) || is_named(op, written, &shape.name)
}

/// Whether `name` is that of an operation whose own is `written` so.
pub fn is_named(op: Op<'_>, written: &[u8], name: &str) -> bool {
    let short = ["func.", "builtin."]
        .iter()
        .find_map(|dialect| op.name().strip_prefix(dialect));
    op.name() == name || short == Some(name) || written == name.as_bytes()
}

fn is_unused(model: &Model<'_>, op: Op<'_>) -> bool {
    let names = model.names();
    let has_no_use = |value: Value<'_>| {
        (names.at(value.range().start)).is_some_and(|name| names.uses_of(name).next().is_none())
    };
    op.results().len() > 0 && op.results().all(has_no_use)
}

fn are_same(ours: &Thing<'_>, theirs: &Thing<'_>) -> bool {
    match (ours.value, theirs.value) {
        (Some(ours), Some(theirs)) => ours == theirs,
        _ => ours.canonical == theirs.canonical,
    }
}

struct Search<'v, 'm> {
    viewer: &'v Viewer<'m>,
    root: Op<'m>,
    holes: Vec<Hole<'m>>,
    mentions: Vec<(usize, Origin)>,
    nested: Vec<(String, Thing<'m>)>,
    has_more_types: bool,
    steps: usize,
}

/// What else must match.
type Then<'t, 'v, 'm> = &'t dyn Fn(&mut Search<'v, 'm>) -> bool;

/// What holds while pieces are matched with atoms.
#[derive(Clone, Copy)]
struct Rules {
    may_pass_operands: bool,
    is_spelled_out: bool,
    /// The operation has no operand, so a hole may stand for what it binds.
    takes_bindings: bool,
    /// How many of the pattern's square brackets are open. Within them, nothing is left out.
    squares: usize,
    /// How many pieces there are in all, if what they match is to be noted.
    noted_pieces: Option<usize>,
}

impl<'v, 'm> Search<'v, 'm> {
    fn spend(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.steps < MAX_STEPS
    }

    fn bind(
        &mut self,
        name: &HoleName,
        things: impl FnOnce() -> Vec<Thing<'m>>,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        if name.name.is_empty() {
            return then(self);
        }
        let things = things();
        if let Some(known) = self.holes.iter().find(|hole| hole.name.name == name.name) {
            let mut pairs = known.things.iter().zip(&things);
            return known.things.len() == things.len()
                && pairs.all(|(a, b)| are_same(a, b))
                && then(self);
        }
        let is_affordable = self.spend(things.len());
        self.holes.push(Hole {
            name: name.clone(),
            things,
        });
        (is_affordable && then(self)) || {
            self.holes.pop();
            false
        }
    }

    fn shape(&mut self, shape: &Shape, op: Op<'m>, then: Then<'_, 'v, 'm>) -> bool {
        let is_only_a_name = !shape.has_operands
            && shape.results.is_empty()
            && shape.pieces.is_empty()
            && shape.entries.is_empty()
            && shape.types.is_none();
        if is_only_a_name {
            return then(self);
        }
        let view = self.viewer.view(op, shape.is_generic);
        let rules = Rules {
            may_pass_operands: !shape.has_operands,
            is_spelled_out: view.is_spelled_out && !shape.is_generic,
            takes_bindings: op.operands().len() == 0,
            squares: 0,
            noted_pieces: (op == self.root).then_some(shape.pieces.len()),
        };
        let mut results = Vec::new();
        if !shape.results.is_empty() {
            let atom = |it| Atom::new(Role::Operand, self.viewer.value(it), Origin::Format);
            results.extend(op.results().map(atom));
        }
        let result_rules = Rules {
            may_pass_operands: false,
            noted_pieces: None,
            ..rules
        };
        self.pieces(&shape.results, &results, result_rules, &|search| {
            search.pieces(&shape.pieces, &view.atoms, rules, &|search| {
                search.entries(&shape.entries, &view, &|search| match &shape.types {
                    Some(types) => search.types(types, op, &view, then),
                    None => then(search),
                })
            })
        })
    }

    fn pieces(
        &mut self,
        pieces: &[Piece],
        atoms: &[Atom<'m>],
        rules: Rules,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        let may_pass = |atom: &Atom<'_>| {
            rules.squares == 0 && (atom.role != Role::Operand || rules.may_pass_operands)
        };
        let Some((piece, later)) = pieces.split_first() else {
            return atoms.iter().all(may_pass) && then(self);
        };
        match piece {
            Piece::Hole(name) if name.is_rest => return self.rest(name, later, atoms, rules, then),
            Piece::OpenSquare | Piece::CloseSquare | Piece::Clause(_) if !rules.is_spelled_out => {
                return self.pieces(later, atoms, rules, then);
            }
            _ => {}
        }
        let squares = match piece {
            Piece::OpenSquare => rules.squares + 1,
            Piece::CloseSquare => rules.squares.saturating_sub(1),
            _ => rules.squares,
        };
        for (at, atom) in atoms.iter().enumerate() {
            let next = |search: &mut Self| {
                let rules = Rules { squares, ..rules };
                search.pieces(later, &atoms[at + 1..], rules, then) && {
                    search.note(rules, later, [atom]);
                    true
                }
            };
            if self.spend(1) && self.piece(piece, atom, rules, &next) {
                return true;
            }
            if !may_pass(atom) {
                break;
            }
        }
        false
    }

    /// Notes what the piece before `later` has matched. It is called only once all else has matched too.
    fn note<'a>(
        &mut self,
        rules: Rules,
        later: &[Piece],
        atoms: impl IntoIterator<Item = &'a Atom<'m>>,
    ) where
        'm: 'a,
    {
        if let Some(count) = rules.noted_pieces {
            let index = count - later.len() - 1;
            (self.mentions).extend(atoms.into_iter().map(|it| (index, it.origin.clone())));
        }
    }

    fn piece(
        &mut self,
        piece: &Piece,
        atom: &Atom<'m>,
        rules: Rules,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        let Atom { role, thing, .. } = atom;
        match (piece, role) {
            (Piece::OpenSquare, Role::OpenSquare) | (Piece::CloseSquare, Role::CloseSquare) => {
                then(self)
            }
            (_, Role::OpenSquare | Role::CloseSquare) => false,
            (Piece::Hole(name), _) => {
                takes(*role, rules, false) && self.bind(name, || vec![thing.clone()], then)
            }
            (Piece::Binding(name), Role::Binding | Role::Operand) => {
                self.bind(name, || vec![thing.clone()], then)
            }
            (Piece::Value(text), Role::Binding | Role::Operand) => {
                *text == thing.canonical && then(self)
            }
            (Piece::Literal(template) | Piece::Clause(template), Role::Required | Role::Other) => {
                self.attribute(template, thing, then)
            }
            (Piece::Expression(terms), Role::Operand) if thing.is_expression => {
                let in_full = Rules {
                    squares: 1,
                    noted_pieces: None,
                    ..rules
                };
                self.pieces(terms, &atom.terms, in_full, then)
            }
            (Piece::Nested(shape), Role::Operand) => {
                let is_found = thing.value.and_then(Value::result_of).is_some_and(|op| {
                    has_name(shape, op, &self.viewer.source[op.name_range()])
                        && self.shape(shape, op, then)
                });
                if is_found {
                    self.nested.push((shape.text.clone(), thing.clone()));
                }
                is_found
            }
            _ => false,
        }
    }

    fn rest(
        &mut self,
        name: &HoleName,
        later: &[Piece],
        atoms: &[Atom<'m>],
        rules: Rules,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        let is_end = |atom: &Atom<'_>| rules.squares > 0 && atom.role == Role::CloseSquare;
        let most = atoms.iter().position(is_end).unwrap_or(atoms.len());
        let is_taken = |atom: &Atom<'_>| takes(atom.role, rules, true);
        let ends = (0..=most)
            .rev()
            .filter(|&end| end == 0 || is_taken(&atoms[end - 1]));
        ends.into_iter().any(|end| {
            let taken = atoms[..end].iter().filter(|atom| is_taken(atom));
            let next = |search: &mut Self| search.pieces(later, &atoms[end..], rules, then);
            let source = self.viewer.source;
            let things = || items_of(taken.clone(), rules, source);
            let is_found = self.spend(1) && self.bind(name, things, &next);
            if is_found {
                self.note(rules, later, taken);
            }
            is_found
        })
    }

    fn entries(
        &mut self,
        wanted: &[(Vec<u8>, Option<Template>)],
        view: &View<'m>,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        let Some(((key, value), later)) = wanted.split_first() else {
            return then(self);
        };
        let next = |search: &mut Self| search.entries(later, view, then);
        (view.entries.iter().filter(|entry| entry.0 == *key)).any(|(_, thing)| match value {
            Some(template) => self.attribute(template, thing, &next),
            None => next(self),
        })
    }

    /// Either side may leave out a type, or the `#dialect.` that a format strips.
    fn attribute(
        &mut self,
        template: &Template,
        thing: &Thing<'m>,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        if template.text == [HOLE] {
            return self.bind(&template.holes[0], || vec![thing.clone()], then);
        }
        let as_float = thing.float.and_then(|float| template.as_float(float));
        let (ours, theirs) = (
            as_float.as_ref().unwrap_or(&template.text),
            &*thing.canonical,
        );
        let ours = &**ours;
        let typed = with_default_type(theirs);
        let untyped = Some(without_type(theirs)).filter(|it| it.len() < theirs.len());
        let short_theirs = short_spellings(theirs)
            .chain(untyped)
            .chain(typed.as_deref())
            .map(|theirs| (ours, theirs));
        let short_ours = short_spellings(ours).map(|ours| (ours, theirs));
        let mut pairs = [(ours, theirs)]
            .into_iter()
            .chain(short_theirs)
            .chain(short_ours);
        pairs.any(|(ours, theirs)| self.text(ours, &template.holes, theirs, then))
    }

    /// Matches canonical texts. A hole takes what has balanced brackets, and one item unless it is `$$`.
    fn text(
        &mut self,
        ours: &[u8],
        holes: &[HoleName],
        theirs: &[u8],
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        let Some((hole, name)) = memchr::memchr(HOLE, ours).zip(holes.first()) else {
            return ours == theirs && then(self);
        };
        let Some(theirs) = theirs.strip_prefix(&ours[..hole]) else {
            return false;
        };
        let later = &ours[hole + 1..];
        for end in outer_offsets(theirs) {
            let is_possible = (end > 0 || name.is_rest)
                && later
                    .first()
                    .is_none_or(|&next| next == HOLE || theirs.get(end) == Some(&next))
                && (!later.is_empty() || end == theirs.len());
            let taken = &theirs[..end];
            let thing = || Thing {
                text: readable(taken),
                canonical: taken.to_vec(),
                ..Thing::default()
            };
            let next = |search: &mut Self| search.text(later, &holes[1..], &theirs[end..], then);
            if is_possible && self.spend(1) && self.bind(name, || vec![thing()], &next) {
                return true;
            }
            if !name.is_rest
                && (matches!(theirs.get(end), Some(b',' | b' '))
                    || theirs[end..].starts_with(b"->"))
            {
                break;
            }
        }
        false
    }

    fn types(
        &mut self,
        template: &Template,
        op: Op<'m>,
        view: &View<'m>,
        then: Then<'_, 'v, 'm>,
    ) -> bool {
        let inputs = canonical_types(op.operands().map(|it| it.ty()));
        let outputs = canonical_types(op.results().map(Value::ty));
        let mut spellings = Vec::new();
        if let Some(written) = view.types.as_ref().map(|it| &it.canonical) {
            let is_separator =
                |&at: &usize| matches!(written.get(at), None | Some(b',' | b' ' | b'-'));
            let ends = outer_offsets(written).filter(is_separator);
            spellings.extend(
                ends.map(|end| written[..end].to_vec())
                    .take(MAX_TYPE_PREFIXES),
            );
            spellings.push(written.clone());
        } else {
            let first = outputs
                .iter()
                .chain(&inputs)
                .find_map(|types| types.first());
            spellings.extend(first.cloned());
            if let Some(([input], [output])) = inputs.as_deref().zip(outputs.as_deref()) {
                spellings.push([input, &b" to "[..], output].concat());
            }
        }
        // All but the last of the written ones stop short.
        let partial = view.types.as_ref().map_or(0, |_| spellings.len() - 1);
        let whole_length = view.types.as_ref().map_or(0, |it| it.canonical.len());
        if let Some(outputs) = outputs.map(|it| it.join(&b',')) {
            let inputs = inputs.map(|it| [b"(", &*it.join(&b','), b")"].concat());
            for inputs in inputs.into_iter().chain([Vec::new()]) {
                spellings.push([&inputs, &b"->"[..], &outputs].concat());
                spellings.push([&inputs, &b"->("[..], &outputs, b")"].concat());
            }
        }
        for (at, theirs) in spellings.iter().enumerate() {
            if self.text(&template.text, &template.holes, theirs, then) {
                self.has_more_types |=
                    op == self.root && at < partial && theirs.len() < whole_length;
                return true;
            }
        }
        false
    }

    fn has_type(&mut self, template: &Template, op: Op<'m>) -> bool {
        let types: Vec<_> = match op.results().len() {
            0 => op.operands().map(|it| it.ty()).collect(),
            _ => op.results().map(Value::ty).collect(),
        };
        let mut texts = Vec::from_iter(types.iter().flatten().map(|ty| canonical::of_type(ty)));
        if types.contains(&None) {
            // Of an unknown operation's types, the last one written is most often its result's.
            let written = self
                .viewer
                .view(op, true)
                .types
                .map(|it| it.canonical)
                .unwrap_or_default();
            let is_start = |&at: &usize| {
                at == 0 || matches!(written[..at], [.., b',' | b' '] | [.., b'-', b'>'])
            };
            texts.extend(
                outer_offsets(&written)
                    .filter(is_start)
                    .last()
                    .map(|at| written[at..].to_vec()),
            );
        }
        texts
            .iter()
            .any(|theirs| self.text(&template.text, &template.holes, theirs, &|_| true))
    }
}

fn canonical_types<'m>(types: impl Iterator<Item = Option<&'m Ty>>) -> Option<Vec<Vec<u8>>> {
    types.map(|ty| ty.map(canonical::of_type)).collect()
}

/// A pattern may leave out the types after its last. This bounds the work on a long list.
const MAX_TYPE_PREFIXES: usize = 64;

/// Whether a hole may stand for an atom with this role.
fn takes(role: Role, rules: Rules, is_rest: bool) -> bool {
    match role {
        Role::Operand => true,
        Role::OpenSquare | Role::CloseSquare => false,
        _ if rules.squares > 0 => true,
        Role::Binding => rules.takes_bindings,
        Role::Required => !is_rest,
        Role::Other => false,
    }
}

/// What a `$$rest` stands for. Within square brackets, all that lies between two commas is one item.
fn items_of<'a, 'm: 'a>(
    atoms: impl Iterator<Item = &'a Atom<'m>>,
    rules: Rules,
    source: &[u8],
) -> Vec<Thing<'m>> {
    let (mut items, mut previous_end) = (Vec::<Thing<'m>>::new(), None);
    for atom in atoms {
        let mut gap = None;
        if let Origin::Text(range) = &atom.origin {
            gap = previous_end.and_then(|end| source.get(end..range.start));
            previous_end = Some(range.end);
        }
        match (items.last_mut(), gap) {
            (Some(item), Some(gap)) if rules.squares > 0 && gap.trim_ascii() != b"," => {
                item.text += &(lossy(gap) + &atom.thing.text);
                item.canonical.extend_from_slice(gap.trim_ascii());
                item.canonical.extend_from_slice(&atom.thing.canonical);
                item.value = None;
            }
            _ => items.push(atom.thing.clone()),
        }
    }
    items
}

/// `1:i64` for `1`, and `1.0:f64` for `1.0`.
fn with_default_type(text: &[u8]) -> Option<Vec<u8>> {
    let number = str::from_utf8(text).ok()?;
    number.parse::<f64>().ok()?;
    let ty = if number.contains('.') { "f64" } else { "i64" };
    Some(format!("{number}:{ty}").into_bytes())
}

/// `kind<add>` and `<add>` for `#vector.kind<add>`, and `add` for `#d<kind add>`.
fn short_spellings(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut angle = None;
    if text.starts_with(b"#") && text.ends_with(b">") {
        angle = memchr::memchr(b'<', text);
    }
    angle.into_iter().flat_map(move |angle| {
        let dot = memchr::memchr(b'.', &text[..angle]);
        let body = &text[angle + 1..text.len() - 1];
        let last_word = body
            .rsplit(|&byte| byte == b' ')
            .next()
            .filter(|word| !word.contains(&HOLE) && !body.contains(&HOLE));
        dot.map(|dot| &text[dot + 1..])
            .into_iter()
            .chain([&text[angle..]])
            .chain(last_word)
    })
}

/// A canonical text, spaced as MLIR would print it, near enough.
fn readable(canonical: &[u8]) -> String {
    let text = lossy(canonical);
    if text.contains(['"', '!', '#']) {
        return text;
    }
    text.replace(',', ", ").replace("->", " -> ")
}
