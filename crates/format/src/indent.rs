//! The blanks with which a line starts.

use tree_sitter_mlir::lexer::TokenKind;

use crate::context::{Bracket, Column, Context};
use crate::outline::{Landmark, Statement};
use crate::spacing::Place;

/// How far to look for the brace that ends a clause such as `case 1 {`.
const CLAUSE_WORDS: usize = 3;

/// The indent of the line that `place` starts. `old` is its present one, unless that has tabs.
/// `above` has the words of the line before, but for the first.
pub fn of_code(
    place: &Place<'_, '_>,
    context: &mut Context<'_>,
    old: Option<usize>,
    above: &[Column],
) -> usize {
    let (frame, scope, width) = (context.frame, context.scope, context.indent_width);
    match place.landmark {
        Some(Landmark::Start(Statement::Label) | Landmark::RegionClose) => {
            return frame.outer_indent;
        }
        Some(Landmark::Start(_) | Landmark::Broken(_)) => return scope.indent,
        Some(Landmark::RegionOpen) => return scope.region_indent,
        _ if context.is_closed_by(place.word, place.previous) => return frame.outer_indent,
        _ if scope.statement == Statement::Metadata && place.word.is("#-") => return scope.indent,
        _ if scope.statement == Statement::Metadata => return frame.outer_indent + width,
        _ => {}
    }
    if context.is_outside_brackets() && context.is_custom() && place.next_region.is_some() {
        let is_clause = place.word.kind == TokenKind::Word
            && (place.previous_landmark == Some(Landmark::RegionClose)
                || (place.following().take(CLAUSE_WORDS))
                    .find(|word| !matches!(word.kind, TokenKind::Word | TokenKind::Number))
                    .is_some_and(|word| Some(word.start) == place.next_region));
        if is_clause {
            return scope.region_indent;
        }
        // A region whose arguments start a line hangs from that line.
        let mut following = place.following();
        if place.word.is("(")
            && following
                .next()
                .is_some_and(|word| word.kind == TokenKind::Value)
            && following.next().is_some_and(|word| word.is(":"))
        {
            context.scope.region_indent = scope.indent + width;
            return context.scope.region_indent;
        }
    }
    let anchors = [frame.last_line, frame.first_item].into_iter().flatten();
    let mut anchors = anchors.chain(above.iter().copied());
    let aligned = anchors.find(|anchor| Some(anchor.old) == old);
    let indent = aligned.map_or_else(|| hanging(context), |anchor| anchor.new);
    context.frame.last_line = old.map(|old| Column { old, new: indent });
    indent
}

/// Two levels, so that it is not taken for a region's body, unless it is a list with a line for each item.
fn hanging(context: &Context<'_>) -> usize {
    let (frame, width) = (context.frame, context.indent_width);
    match (frame.bracket, frame.first_item) {
        (Bracket::Region, _) => context.scope.indent + 2 * width,
        (_, Some(first)) => first.new.min(frame.outer_indent + 2 * width),
        (Bracket::Paren, _) => frame.outer_indent + 2 * width,
        _ => frame.outer_indent + width,
    }
}

/// The indent of a comment above a line that ends or parts a list, if it belongs to what came before.
pub fn inside(place: &Place<'_, '_>, context: &Context<'_>) -> Option<usize> {
    match place.landmark {
        Some(Landmark::RegionClose | Landmark::Start(Statement::Label)) => {
            Some(context.scope.indent)
        }
        _ if context.is_closed_by(place.word, place.previous) => Some(
            context
                .frame
                .last_line
                .map_or_else(|| hanging(context), |line| line.new),
        ),
        _ => None,
    }
}
