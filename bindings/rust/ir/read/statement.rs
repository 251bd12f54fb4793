//! The lines that belong to one statement.

use std::ops::Range;

use smallvec::SmallVec;

use super::lines::{Line, LineKind};

/// A line that certainly starts a statement, and those under it that do not. Only the grammar can tell
/// how many operations they hold.
#[derive(Clone)]
pub struct Statement {
    pub lines: Range<usize>,
    /// The stretches of lines that its braces hold, if those are plain statements in turn.
    pub bodies: SmallVec<[Range<usize>; 2]>,
    /// It has a line that is neither its first, nor in a body, nor the end of one.
    pub is_continued: bool,
}

impl Statement {
    /// The statement that starts at `rest.start`. `rest` is all that is left of its region, or of the file.
    #[inline]
    pub fn first_of(lines: &[Line], rest: Range<usize>, is_top_level: bool) -> Self {
        let (first, mut last) = (lines[rest.start], rest.start);
        let (mut bodies, mut is_continued) = (SmallVec::new(), false);
        loop {
            if let Some(closer) = lines[last].closer {
                bodies.push(last + 1..closer.get() as usize);
                last = closer.get() as usize;
            } else if last + 1 < rest.end && !ends(first, lines[last + 1], is_top_level) {
                is_continued = true;
                last += 1;
            } else {
                return Self {
                    lines: rest.start..last + 1,
                    bodies,
                    is_continued,
                };
            }
        }
    }

    /// Its own stretches of text: before, between and after its bodies.
    pub fn stretches(&self, lines: &[Line]) -> impl Iterator<Item = Range<usize>> {
        let starts = [self.lines.start]
            .into_iter()
            .chain(self.bodies.iter().map(|it| it.end));
        let ends = (self.bodies.iter().map(|it| it.start)).chain([self.lines.end]);
        (starts.zip(ends))
            .map(|(first, end)| lines[first].start as usize..lines[end - 1].end as usize)
    }
}

/// Whether `next` certainly ends the statement that starts with `first`.
fn ends(first: Line, next: Line, is_top_level: bool) -> bool {
    let follows_label = first.kind == LineKind::Label;
    match next.kind {
        LineKind::Operation => follows_label || next.indent <= first.indent,
        LineKind::Definition => is_top_level && next.indent <= first.indent,
        LineKind::Label => !is_top_level && (follows_label || next.indent < first.indent),
        LineKind::Close | LineKind::Other => false,
    }
}
