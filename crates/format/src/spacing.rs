//! The blanks between two words of one line.

use tree_sitter_mlir::lexer::TokenKind::{
    self, Close, Mark, Number, Open, Successor, Symbol, Value,
};

use crate::context::{Bracket, Context, Style};
use crate::outline::{Landmark, Statement};
use crate::words::{Word, Words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    None,
    One,
    /// One space if there was any blank.
    AtMostOne,
    /// Likewise, but two spaces stay: a printer leaves them where an optional part is absent.
    AtMostTwo,
    AsWritten,
}

/// A word with its neighbours. Comments are not among them.
pub struct Place<'a, 'b> {
    pub second_previous: Word<'a>,
    pub previous: Word<'a>,
    pub previous_landmark: Option<Landmark>,
    pub word: Word<'a>,
    pub landmark: Option<Landmark>,
    /// Where a region opens, if one does before the statement ends.
    pub next_region: Option<usize>,
    pub rest: &'b Words<'a>,
}

impl<'a> Place<'a, '_> {
    pub fn following(&self) -> impl Iterator<Item = Word<'a>> + use<'a> {
        (self.rest.clone()).filter(|word| word.kind != TokenKind::Comment)
    }

    fn next(&self) -> Word<'a> {
        self.following().next().unwrap_or(Word::NONE)
    }

    fn touches_previous(&self) -> bool {
        self.previous.end() == self.word.start
    }
}

/// The gaps before and after a mark that decides both, or `None` for any other word.
pub fn around(place: &Place<'_, '_>, context: &mut Context<'_>) -> Option<(Gap, Gap)> {
    if place.word.kind != Mark || context.frame.style == Style::AsWritten {
        return None;
    }
    let is_affine = context.frame.style == Style::Affine;
    Some(match place.word.text {
        b"," => match (context.frame.style, context.frame.bracket) {
            (Style::Elements, Bracket::Paren) => (Gap::None, Gap::None),
            _ => (Gap::None, Gap::One),
        },
        b":" => colon(place, context),
        b"=" => equals(place, context),
        b"->" => (Gap::One, Gap::One),
        b"+" | b"*" if is_affine => (Gap::One, Gap::One),
        b"-" if is_affine && ends_operand(place.previous) => (Gap::One, Gap::One),
        b">" | b"<" if is_affine && context.frame.bracket == Bracket::Paren => {
            (Gap::One, Gap::AtMostOne)
        }
        _ => return None,
    })
}

fn ends_operand(word: Word<'_>) -> bool {
    matches!(word.kind, TokenKind::Word | Number | Close)
        && !matches!(word.text, b"floordiv" | b"ceildiv" | b"mod")
}

const SPACED: (Gap, Gap) = (Gap::One, Gap::One);
const LABELLED: (Gap, Gap) = (Gap::None, Gap::One);
const UNKNOWN: (Gap, Gap) = (Gap::AtMostOne, Gap::AtMostOne);

fn colon(place: &Place<'_, '_>, context: &mut Context<'_>) -> (Gap, Gap) {
    let (previous, next) = (place.previous, place.next());
    let (style, statement) = (context.frame.style, context.scope.statement);
    if context.scope.is_in_results {
        return (Gap::None, Gap::None);
    }
    if previous.is(":") || next.is(":") {
        return UNKNOWN;
    }
    if statement == Statement::Label && context.is_outside_brackets() {
        return LABELLED;
    }
    match style {
        Style::Location if previous.is("to") => return (Gap::One, Gap::None),
        Style::Location => return (Gap::None, Gap::None),
        Style::Signature if !context.is_custom() => return LABELLED,
        Style::Affine => return SPACED,
        Style::Builtin if context.frame.bracket == Bracket::Angle => {
            return match next.starts_type() {
                true => SPACED,
                false if previous.kind == TokenKind::Word => LABELLED,
                false => UNKNOWN,
            };
        }
        _ => {}
    }
    if !context.is_custom() || context.frame.bracket == Bracket::Dictionary {
        return SPACED;
    }
    let is_key = matches!(previous.kind, TokenKind::Word | TokenKind::String | Number);
    if context.is_outside_brackets() {
        let is_name = previous.kind == TokenKind::Word && previous.text.contains(&b'.');
        let is_before_type = next.starts_type() || next.is("(") || is_name;
        let is_label = (is_key && !is_before_type) || matches!(next.kind, Successor | Value);
        // As in a loop that names its index type.
        let may_follow_absent_part = place.next_region.is_some()
            && (
                place.word.start - previous.end(),
                next.start - place.word.end(),
            ) == (2, 1);
        return match (is_label, may_follow_absent_part) {
            (true, _) => UNKNOWN,
            (_, true) => (Gap::AtMostTwo, Gap::One),
            _ => SPACED,
        };
    }
    let is_typed = match previous.kind {
        _ if !next.starts_type() => return UNKNOWN,
        // Dialects differ on a name that is being defined, and on `key: %value: type`.
        Value => {
            !place.touches_previous()
                || (!place.second_previous.is(":") && context.seen.last_is_repeated())
        }
        TokenKind::Word | TokenKind::String | Symbol => false,
        _ => true,
    };
    (if is_typed { Gap::One } else { Gap::AtMostOne }, Gap::One)
}

fn equals(place: &Place<'_, '_>, context: &Context<'_>) -> (Gap, Gap) {
    if context.scope.is_in_results {
        return SPACED;
    }
    let (previous, next) = (place.previous, place.next());
    let touches_next = next.start == place.word.end();
    if context.frame.style == Style::Affine {
        return match (previous.kind == Mark, next.is("=")) {
            (true, _) => (Gap::AtMostOne, Gap::One),
            (_, true) => (Gap::One, Gap::AtMostOne),
            _ => SPACED,
        };
    }
    if !context.is_custom() || context.frame.bracket == Bracket::Dictionary {
        return SPACED;
    }
    let is_part_of_operator = (place.touches_previous()
        && !context.has_just_closed
        && (previous.kind == Mark || previous.is("!")))
        || (touches_next && (next.is("=") || next.is(">")));
    // A declarative format spaces every `=`. A printer in C++ may write `key=value`.
    let is_tight_key = previous.kind == TokenKind::Word && place.touches_previous() && touches_next;
    if is_part_of_operator || is_tight_key {
        UNKNOWN
    } else {
        SPACED
    }
}

/// The gap between two words of which neither decides it alone.
pub fn between(place: &Place<'_, '_>, context: &Context<'_>) -> Gap {
    let (previous, word) = (place.previous, place.word);
    match (place.previous_landmark, place.landmark) {
        (Some(Landmark::RegionOpen), Some(Landmark::RegionClose)) => return Gap::AtMostOne,
        (_, Some(Landmark::Start(_) | Landmark::RegionClose)) => return Gap::One,
        (Some(Landmark::RegionClose), _) if word.kind == TokenKind::Word => return Gap::One,
        _ if context.frame.style == Style::AsWritten => return Gap::AsWritten,
        _ => {}
    }
    let is_first =
        previous.kind == Open || (previous.is("<") && context.frame.bracket == Bracket::Angle);
    if is_first || context.is_closed_by(word, previous) {
        return padding(place, context, is_first);
    }
    let is_outermost = context.is_outside_brackets();
    let statement = context.scope.statement;
    let gap = match word.text {
        b"{" if place.landmark == Some(Landmark::GroupOpen) => Gap::AtMostOne,
        b"{" if place.landmark.is_none() && context.is_custom() && is_clause_name(previous) => {
            Gap::AtMostOne
        }
        b"{" => Gap::One,
        b"(" if is_outermost && previous.kind == Successor => Gap::None,
        b"(" if statement == Statement::Function && previous.kind == Symbol => Gap::None,
        b"(" | b"[" | b"<" if statement == Statement::Generic && is_outermost => {
            let is_attached = previous.kind == TokenKind::String || word.is("[");
            match previous.kind {
                _ if is_attached => Gap::None,
                Close | Mark => Gap::One,
                _ => Gap::AtMostOne,
            }
        }
        b"<" if previous.names_builtin_container() && !context.is_custom() => Gap::None,
        b"loc" | b"attributes" | b"to" if previous.kind == Close || previous.is(">") => Gap::One,
        _ if word.kind == Value && previous.kind == TokenKind::Word && is_outermost => Gap::One,
        _ => Gap::AtMostOne,
    };
    let may_follow_absent_part = word.kind == TokenKind::Word || word.is("{");
    match context.is_custom() && is_outermost && may_follow_absent_part && !place.touches_previous()
    {
        true => Gap::AtMostTwo,
        false => gap,
    }
}

fn is_clause_name(word: Word<'_>) -> bool {
    word.kind == TokenKind::Word && !word.is("attributes") && !word.text.contains(&b'.')
}

/// The gap just inside a bracket.
fn padding(place: &Place<'_, '_>, context: &Context<'_>, is_first: bool) -> Gap {
    // `{ arith.addf }` may be an operation's name as well as a dictionary.
    let is_lone_name = || match is_first {
        true => place.next().is("}"),
        false => place.second_previous.is("{"),
    };
    match context.frame.bracket {
        Bracket::Group => Gap::AtMostOne,
        Bracket::Dictionary if context.is_custom() && is_lone_name() => Gap::AtMostOne,
        Bracket::Angle if place.previous.is("-") => Gap::AtMostOne,
        _ => Gap::None,
    }
}
