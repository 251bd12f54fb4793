//! The rows of an IR before they are nested. Both the lowering and the reader fill one.

use super::rows::{Alias, Argument, BrokenStatement, Literal, Mention, OpSyntax};
use super::{Id, Op, Span};
use crate::Diagnostic;

/// A block's label, through its colon.
#[derive(Clone, Copy)]
pub struct Label {
    pub span: Span,
    pub name: Span,
}

macro_rules! tables {
    ($($table:ident: $row:ty,)*) => {
        /// Each table is in source order.
        #[derive(Clone, Default)]
        pub struct Draft {
            $(pub $table: Vec<$row>,)*
        }

        /// How far each table of a [`Draft`] has been filled, or copied.
        #[derive(Clone, Copy, Default)]
        pub struct Progress {
            $($table: u32,)*
        }

        impl Draft {
            pub fn progress(&self) -> Progress {
                Progress { $($table: self.$table.len() as u32,)* }
            }

            /// Drops the rows that were added since.
            pub fn go_back_to(&mut self, progress: Progress) {
                $(self.$table.truncate(progress.$table as usize);)*
            }

            /// Adds the rows of the text that follows.
            pub fn append(&mut self, mut later: Self) {
                $(self.$table.append(&mut later.$table);)*
            }

            /// Goes on copying the rows of `other`, with their offsets put through `place`, and stops
            /// at those that then start at or after `until`.
            #[inline]
            pub fn copy(
                &mut self,
                other: &Self,
                copied: &mut Progress,
                until: u32,
                place: impl Fn(u32) -> u32 + Copy,
            ) {
                $(copy_rows(&other.$table, &mut self.$table, &mut copied.$table, until, place);)*
            }
        }
    };
}

tables! {
    ops: Op,
    regions: Span,
    labels: Label,
    arguments: Argument,
    mentions: Mention,
    aliases: Alias,
    literals: Literal,
    errors: Span,
    broken: BrokenStatement,
    faults: Diagnostic,
}

impl Draft {
    /// The same rows, with their offsets put through `place`.
    pub fn moved(&self, place: impl Fn(u32) -> u32 + Copy) -> Self {
        let mut moved = Self::default();
        moved.copy(self, &mut Progress::default(), u32::MAX, place);
        moved
    }
}

impl Op {
    /// Its links are left for the nesting to fill in.
    pub(super) fn unlinked(span: Span, name: Span, syntax: OpSyntax, is_broken: bool) -> Self {
        Self {
            span,
            name,
            syntax,
            is_broken,
            block: None,
            first_mention: Id::new(0),
            first_region: None,
        }
    }
}

trait Row: Clone {
    fn start(&self) -> u32;
    fn moved(self, place: impl Fn(u32) -> u32 + Copy) -> Self;
}

/// The first of the spans says where the row starts.
macro_rules! row_with_spans {
    ($row:ty: $first:ident $(, $other:ident)*) => {
        impl Row for $row {
            fn start(&self) -> u32 {
                self.$first.start
            }

            fn moved(mut self, place: impl Fn(u32) -> u32 + Copy) -> Self {
                self.$first = self.$first.moved(place);
                $(self.$other = self.$other.moved(place);)*
                self
            }
        }
    };
}

row_with_spans!(Op: span, name);
row_with_spans!(Label: span, name);
row_with_spans!(Argument: name, ty);
row_with_spans!(Mention: span);
row_with_spans!(Alias: name, value);
row_with_spans!(Literal: span, value, ty);

impl Row for Span {
    fn start(&self) -> u32 {
        self.start
    }

    fn moved(self, place: impl Fn(u32) -> u32 + Copy) -> Self {
        Span::moved(self, place)
    }
}

impl Row for BrokenStatement {
    fn start(&self) -> u32 {
        self.error.start
    }

    fn moved(mut self, place: impl Fn(u32) -> u32 + Copy) -> Self {
        (self.error, self.start) = (self.error.moved(place), place(self.start));
        self
    }
}

impl Row for Diagnostic {
    fn start(&self) -> u32 {
        self.range.start as u32
    }

    fn moved(self, place: impl Fn(u32) -> u32 + Copy) -> Self {
        Diagnostic::moved(self, |range| Span::from(range).moved(place).range())
    }
}

#[inline]
fn copy_rows<R: Row>(
    from: &[R],
    to: &mut Vec<R>,
    copied: &mut u32,
    until: u32,
    place: impl Fn(u32) -> u32 + Copy,
) {
    while let Some(row) = from.get(*copied as usize)
        && place(row.start()) < until
    {
        to.push(row.clone().moved(place));
        *copied += 1;
    }
}

impl Progress {
    pub fn ops(&self) -> usize {
        self.ops as usize
    }
}
