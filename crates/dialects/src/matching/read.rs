//! Reading an operation by the most exact of its formats that fits.

use std::sync::{Arc, LazyLock};

use super::capture::Fit;
use super::division;
use super::reading::{Form, Misfit, Placed, Reading};
use super::search::{DeadEnd, Leeway, search};
use super::subject::Subject;
use super::tokens::{Detail, TokenKind, Tokens};
use crate::automaton::{Automaton, Item};
use crate::definition::Definition;
use crate::format::{self, Language};
use crate::signature::{Arity, Kind, Signature, Slot, Target};

/// How many brackets C++ may leave open at once.
const MAX_SPLIT_BRACKETS: usize = 4;
/// How much of a token a message quotes.
const MAX_QUOTED: usize = 40;

static NO_PARTS: LazyLock<Signature> = LazyLock::new(Signature::default);

static GENERIC_FORM: LazyLock<Automaton> = LazyLock::new(|| {
    let format = "`(` operands `)` (`[` successors `]`)? prop-dict (`(` regions `)`)? attr-dict
        `:` functional-type(operands, results)";
    format::compile(format, &NO_PARTS, Language::Overlay, &|_, _| None)
        .expect("the format is valid")
});

impl<'d> Reading<'d> {
    /// Reads an operation by its definition, if it has one.
    pub fn of(subject: Subject<'_>, definition: Option<&'d Definition>) -> Self {
        let mut reading = Self::default();
        reading.read(subject, definition);
        reading
    }

    fn read(&mut self, subject: Subject<'_>, definition: Option<&'d Definition>) {
        let signature = definition.map_or(&*NO_PARTS, Definition::signature);
        let syntax = definition.map(|definition| &definition.syntax);
        if subject.op().is_broken {
            self.form = Form::Unreadable;
        } else if subject.is_generic() {
            self.by_format(subject, &GENERIC_FORM, definition, Leeway::None);
            self.form = if self.fits() {
                Form::Generic
            } else {
                Form::Unreadable
            };
        } else if let Some(syntax) = syntax.filter(|syntax| syntax.exact.is_some()) {
            // Allowing for more than is needed would leave many roles in doubt.
            let automata = [&syntax.exact, &syntax.lenient].into_iter().flatten();
            let is_exact = |it| (syntax.exact.as_ref()).is_some_and(|exact| Arc::ptr_eq(exact, it));
            for leeway in [Leeway::None, Leeway::SplitBrackets, Leeway::AnyValues] {
                for automaton in automata.clone() {
                    let may_help = leeway == Leeway::None || automaton.has_custom_directive();
                    if may_help && !self.fits() {
                        self.by_format(subject, automaton, definition, leeway);
                        // A clause of another version may spell any attribute.
                        if self.fits() && syntax.may_be_outdated && !is_exact(automaton) {
                            self.leave_open(signature.slots(Kind::Attribute));
                        }
                    }
                }
            }
            let lacks_comma =
                (self.misfit.as_ref()).is_some_and(|it| it.lacks_comma(subject.source()));
            if self.form == Form::Misfit && syntax.may_be_outdated && !lacks_comma {
                self.form = Form::Opaque;
            }
        } else {
            self.form = Form::Opaque;
        }
        if self.form != Form::Misfit {
            self.misfit = None;
        }
        if !self.fits() {
            self.without_format(subject, signature);
        }
    }

    fn by_format(
        &mut self,
        subject: Subject<'_>,
        automaton: &'d Automaton,
        definition: Option<&Definition>,
        leeway: Leeway,
    ) {
        let is_generic = subject.is_generic();
        let detail = Detail {
            depth: automaton.depth
                + if leeway == Leeway::None {
                    0
                } else {
                    MAX_SPLIT_BRACKETS
                },
            takes_regions: is_generic || definition.is_some_and(|it| !it.regions().is_empty()),
            joins_builtins: !automaton.has_builtin_keyword,
        };
        let has_regions = subject
            .document
            .ir()
            .regions_of(subject.id)
            .next()
            .is_some();
        self.is_particular |=
            automaton.has_builtin_keyword || (has_regions && !detail.takes_regions);
        let tokens = Tokens::of(subject, detail);
        match search(automaton, &tokens, leeway) {
            Some(Ok(claims)) => {
                self.form = Form::Format;
                let fit = Fit {
                    automaton,
                    tokens: &tokens,
                    claims,
                    signature: definition.map_or(&*NO_PARTS, Definition::signature),
                    is_loose: leeway == Leeway::AnyValues,
                };
                let in_order = fit.capture(self);
                for kind in in_order.into_iter().filter(|_| definition.is_some()) {
                    self.place_in_order(subject, fit.signature, kind);
                }
            }
            Some(Err(dead_end)) if self.misfit.is_none() => {
                self.form = Form::Misfit;
                self.misfit = Some(Misfit::at(
                    &tokens,
                    &dead_end,
                    subject.op().span.end as usize,
                ));
            }
            Some(Err(_)) => {}
            None => self.form = Form::Unreadable,
        }
    }

    fn items(&mut self, kind: Kind) -> &mut Vec<Placed> {
        match kind {
            Kind::Region => &mut self.regions,
            Kind::Successor => &mut self.successors,
            _ => &mut self.values,
        }
    }

    fn place_in_order(&mut self, subject: Subject<'_>, signature: &Signature, kind: Kind) {
        let stated = division::stated(subject, &self.dictionaries, signature, kind);
        if let Some(stated) = &stated {
            self.stated_sizes = Some(stated.written.clone());
        }
        let items = self.items(kind);
        match division::sizes(stated, signature, kind, items.len()) {
            Ok(Some(sizes)) => (items.iter_mut().zip(division::spread(&sizes)))
                .for_each(|(item, index)| item.part = Some(Slot::new(kind, index))),
            unknown => {
                self.problem = self.problem.take().or(unknown.err());
                self.leave_open(signature.slots(kind));
            }
        }
    }

    fn without_format(&mut self, subject: Subject<'_>, signature: &Signature) {
        let detail = Detail {
            depth: 0,
            takes_regions: true,
            joins_builtins: true,
        };
        let unplaced = |range| Placed {
            range,
            part: None,
            role: None,
        };
        let tokens = Tokens::of(subject, detail);
        for token in &tokens.list {
            match token.kind {
                TokenKind::Value => self.values.push(unplaced(token.range.clone())),
                TokenKind::Successor => self.successors.push(unplaced(token.range.clone())),
                TokenKind::Symbol => self.symbols.push((token.range.start, &[])),
                _ => {}
            }
        }
        let ir = subject.document.ir();
        let regions = ir.regions_of(subject.id);
        (self.regions).extend(regions.map(|id| unplaced(ir.regions[id].span.range())));
        self.open_types
            .extend([Kind::Operand, Kind::Result, Kind::Argument].map(Target::All));
        for kind in [Kind::Operand, Kind::Region, Kind::Successor] {
            let part = sole_part(signature, kind, self.items(kind).len());
            match part.filter(|_| self.form == Form::Opaque) {
                Some(slot) => (self.items(kind).iter_mut()).for_each(|item| item.part = Some(slot)),
                None => self.open_parts.extend(signature.slots(kind)),
            }
        }
        self.open_parts.extend(
            signature
                .slots(Kind::Attribute)
                .chain(signature.slots(Kind::Argument)),
        );
    }
}

/// C++ may write the items in any order, so they have a part only if just one can have them.
fn sole_part(signature: &Signature, kind: Kind, count: usize) -> Option<Slot> {
    let is_single = |slot: &Slot| signature.part(*slot).arity == Arity::Single;
    let mut singles = signature.slots(kind).filter(is_single);
    match (signature.parts(kind), singles.next(), singles.next()) {
        ([part], ..) if part.arity.allows(count) => Some(Slot::new(kind, 0)),
        (_, single, None) if count == 1 => single,
        _ => None,
    }
}

impl Misfit {
    pub(super) fn at(tokens: &Tokens<'_>, dead_end: &DeadEnd<'_>, end: usize) -> Self {
        const END: &str = "the end of the operation";
        let mut choices = Vec::new();
        for choice in (dead_end.expected.iter()).filter_map(|item| item.description()) {
            if choice != "`loc`" && !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        choices.extend(dead_end.could_end.then(|| END.to_owned()));
        let expected = match &*choices {
            [] => "something else".to_owned(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} or {last}", others.join(", ")),
        };
        let (range, found) = match tokens.list.get(dead_end.at) {
            Some(token) if token.kind == TokenKind::Blocks => {
                (token.range.clone(), "a region".to_owned())
            }
            Some(token) => {
                let text = tokens.text(dead_end.at);
                let text = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED)]);
                (token.range.clone(), format!("`{text}`"))
            }
            None => (end..end, END.to_owned()),
        };
        let keywords = dead_end.expected.iter().filter_map(|item| match item {
            Item::Literal(word) if word.len() > 2 => Some(word.to_string()),
            _ => None,
        });
        let leftover = dead_end.longest_match.and_then(|at| tokens.list.get(at));
        Self {
            range,
            message: format!("expected {expected}, found {found}"),
            keywords: keywords.collect(),
            leftover: leftover.map(|token| token.range.start),
        }
    }
}

fn awaits_colon(dead_end: &DeadEnd<'_>) -> bool {
    let mut expected = dead_end.expected.iter();
    expected.any(|item| matches!(item, Item::Literal(text) if &**text == ":"))
}

impl Definition {
    /// Reads `body`, which follows the name of this type or attribute, and gives each parameter that
    /// it certainly spells. `None` if C++ decides the syntax.
    pub fn read_body(&self, body: &[u8]) -> Option<Result<Reading<'_>, Misfit>> {
        let automaton = self.syntax.exact.as_ref()?;
        let detail = Detail {
            depth: automaton.depth + MAX_SPLIT_BRACKETS,
            takes_regions: false,
            joins_builtins: !automaton.has_builtin_keyword,
        };
        let tokens = Tokens::in_text(body, 0, detail, Vec::new);
        Some(match search(automaton, &tokens, Leeway::AnyValues)? {
            Ok(claims) => {
                let (mut reading, signature) = (Reading::default(), self.signature());
                let fit = Fit {
                    automaton,
                    tokens: &tokens,
                    claims,
                    signature,
                    is_loose: false,
                };
                fit.capture(&mut reading);
                Ok(reading)
            }
            // MLIR does not look at what is left over, unless that starts an optional group.
            Err(dead_end)
                if dead_end
                    .longest_match
                    .is_some_and(|end| end > 0 || dead_end.at == 0) =>
            {
                return None;
            }
            // Nor does it stop the format at the body's end, so that may go on to read `: type`.
            Err(dead_end) if dead_end.at == tokens.list.len() && awaits_colon(&dead_end) => {
                return None;
            }
            Err(dead_end) => Err(Misfit::at(&tokens, &dead_end, body.len())),
        })
    }
}
