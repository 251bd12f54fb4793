//! Where the formatter stands: the open brackets, and the statement in each region.

use tree_sitter_mlir::lexer::TokenKind;

use crate::outline::{Landmark, Statement};
use crate::seen::Seen;
use crate::words::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// Or the file itself.
    Region,
    Dictionary,
    /// Braces of a dialect's own.
    Group,
    Paren,
    Square,
    Angle,
}

/// Whose rules hold between two brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// The parentheses after a symbol or a label, without those within them.
    Signature,
    /// Builtin types and attributes.
    Builtin,
    Elements,
    Affine,
    Location,
    /// We do not know the habit.
    AsWritten,
}

/// A word's column before and after formatting.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub old: usize,
    pub new: usize,
}

#[derive(Clone, Copy)]
pub struct Frame {
    pub bracket: Bracket,
    pub style: Style,
    /// The indent of a closing bracket that starts a line.
    pub outer_indent: usize,
    /// Where the first item stands, if it is on the opening bracket's line.
    pub first_item: Option<Column>,
    /// Where the last line that started directly in here stands.
    pub last_line: Option<Column>,
}

/// The current statement of a region.
#[derive(Clone, Copy)]
pub struct Scope {
    /// The index of the region's frame.
    frame: usize,
    /// Of each operation in the region.
    pub indent: usize,
    pub statement: Statement,
    /// Of the braces of the statement's regions.
    pub region_indent: usize,
    pub is_in_results: bool,
    /// How many of the seen values outlive the statement.
    defined: usize,
}

pub struct Context<'a> {
    frames: Vec<Frame>,
    scopes: Vec<Scope>,
    pub frame: Frame,
    pub scope: Scope,
    pub seen: Seen<'a>,
    pub indent_width: usize,
    /// Whether the last word closed a bracket.
    pub has_just_closed: bool,
}

impl Frame {
    fn new(bracket: Bracket, style: Style, outer_indent: usize) -> Self {
        Self {
            bracket,
            style,
            outer_indent,
            first_item: None,
            last_line: None,
        }
    }
}

impl<'a> Context<'a> {
    pub fn new(indent_width: usize) -> Self {
        Self {
            frames: Vec::new(),
            scopes: Vec::new(),
            frame: Frame::new(Bracket::Region, Style::Plain, 0),
            scope: Scope {
                frame: 0,
                indent: 0,
                statement: Statement::Custom,
                region_indent: 0,
                is_in_results: false,
                defined: 0,
            },
            seen: Seen::default(),
            indent_width,
            has_just_closed: false,
        }
    }

    pub fn is_custom(&self) -> bool {
        self.scope.statement == Statement::Custom
    }

    pub fn is_outside_brackets(&self) -> bool {
        self.frame.bracket == Bracket::Region
    }

    fn close(&mut self) {
        self.frame = self.frames.pop().unwrap_or(self.frame);
    }

    /// Whether `word` closes the innermost bracket.
    pub fn is_closed_by(&self, word: Word<'_>, after: Word<'_>) -> bool {
        match self.frame.bracket {
            Bracket::Region => false,
            // `=>` is an arrow.
            Bracket::Angle => word.is(">") && !(after.is("=") && after.end() == word.start),
            _ => word.kind == TokenKind::Close,
        }
    }

    /// Leaves what `word` shows to have ended. A `<` that is still open there was no bracket.
    pub fn arrive(&mut self, word: Word<'_>, landmark: Option<Landmark>) {
        match landmark {
            Some(Landmark::Start(_) | Landmark::Broken(_) | Landmark::RegionClose) => {
                while self.frames.len() > self.scope.frame {
                    self.close();
                }
                if self.scope.statement == Statement::Label {
                    self.scope.defined = self.seen.len();
                }
                self.seen.truncate(self.scope.defined);
            }
            _ if word.kind == TokenKind::Close => {
                while self.frame.bracket == Bracket::Angle {
                    self.close();
                }
            }
            _ => {}
        }
        if let Some(Landmark::Start(statement)) = landmark {
            self.scope.statement = statement;
            self.scope.region_indent = self.scope.indent;
            self.scope.is_in_results = word.kind == TokenKind::Value;
            self.frame.last_line = None;
        }
    }

    /// Takes in `word`, which follows `previous` on a line with this indent.
    pub fn pass(
        &mut self,
        previous: Word<'a>,
        word: Word<'a>,
        landmark: Option<Landmark>,
        indent: usize,
    ) {
        self.has_just_closed = self.is_closed_by(word, previous);
        match (landmark, word.kind) {
            (Some(Landmark::RegionOpen), _) => self.open_region(),
            (Some(Landmark::RegionClose), _) => {
                self.close();
                self.scope = self.scopes.pop().unwrap_or(self.scope);
            }
            (_, TokenKind::Value) => self.seen.push(word.text),
            (_, TokenKind::Open) => self.open(previous, word, landmark, indent),
            (_, TokenKind::Mark) if word.is("<") => self.open(previous, word, landmark, indent),
            (_, TokenKind::Mark) if self.scope.is_in_results && word.is("=") => {
                self.scope.is_in_results = false;
                self.scope.defined = self.seen.len();
            }
            _ if self.has_just_closed => self.close(),
            _ => {}
        }
    }

    fn open_region(&mut self) {
        let outer = self.scope.region_indent;
        self.frames.push(self.frame);
        self.scopes.push(self.scope);
        self.frame = Frame::new(Bracket::Region, Style::Plain, outer);
        self.scope.frame = self.frames.len();
        self.scope.indent = outer + self.indent_width;
        self.scope.statement = Statement::Builtin;
        self.scope.defined = self.seen.len();
    }

    fn open(
        &mut self,
        previous: Word<'_>,
        word: Word<'_>,
        landmark: Option<Landmark>,
        indent: usize,
    ) {
        let inherited = match self.frame.style {
            Style::Signature => Style::Plain,
            style => style,
        };
        let is_outermost = self.is_outside_brackets();
        let statement = self.scope.statement;
        let (bracket, style) = match word.text {
            b"{" if statement == Statement::Metadata => (Bracket::Group, Style::AsWritten),
            b"{" if landmark == Some(Landmark::GroupOpen) => (Bracket::Group, inherited),
            b"{" => (Bracket::Dictionary, inherited),
            b"[" => (Bracket::Square, inherited),
            b"(" if inherited == Style::AsWritten => (Bracket::Paren, inherited),
            b"(" if previous.is("loc") => (Bracket::Paren, Style::Location),
            b"(" if is_outermost
                && (previous.kind == TokenKind::Symbol || statement == Statement::Label) =>
            {
                (Bracket::Paren, Style::Signature)
            }
            b"(" => (Bracket::Paren, inherited),
            // A comparison.
            _ if inherited == Style::Affine => return,
            _ if inherited == Style::AsWritten => (Bracket::Angle, inherited),
            _ => (
                Bracket::Angle,
                match previous.text {
                    b"affine_map" | b"affine_set" => Style::Affine,
                    b"dense" | b"sparse" => Style::Elements,
                    b"array" | b"strided" | b"dense_resource" => Style::Builtin,
                    _ if previous.names_builtin_container() => Style::Builtin,
                    _ if is_outermost && statement == Statement::Generic => Style::Builtin,
                    _ => Style::AsWritten,
                },
            ),
        };
        self.frames.push(self.frame);
        self.frame = Frame::new(bracket, style, indent);
    }
}
