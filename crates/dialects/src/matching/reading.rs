//! What one operation's text says, as far as its definition explains it.

use std::ops::Range;

use tree_sitter_mlir::ir::{HeaderRole, Span};

use crate::signature::{Slot, Target};

/// How an operation was read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// In the generic form.
    Generic,
    /// By its format.
    Format,
    /// Not at all, as C++ decides its syntax.
    Opaque,
    /// It does not fit its format.
    Misfit,
    /// It is broken, or too long.
    #[default]
    Unreadable,
}

/// A value, a region or a successor.
#[derive(Clone, Debug)]
pub struct Placed {
    /// Its bytes.
    pub range: Range<usize>,
    /// The part that it certainly is, or is among.
    pub part: Option<Slot>,
    /// For a value, what it certainly does there.
    pub role: Option<HeaderRole>,
}

/// An attribute that a format spells.
#[derive(Clone, Debug)]
pub struct Spelled {
    /// Its part.
    pub slot: Slot,
    /// Its bytes.
    pub range: Range<usize>,
    /// It is in the spelling that its part declares, and not one from an overlay.
    pub is_as_declared: bool,
}

/// Types that a format spells.
#[derive(Clone, Debug)]
pub enum Types<'d> {
    /// The next type in the list of this target.
    Next(Target),
    /// One type, for every value of these.
    Each(&'d [Target]),
    /// A function type, with the targets of its inputs and its outputs.
    Function([Target; 2]),
    /// A function type that is all the text of a custom directive, which gives types to these.
    InDirective(&'d [Target]),
}

/// Why an operation does not fit its format.
#[derive(Clone, Debug)]
pub struct Misfit {
    /// The token at fault. It is empty at the end.
    pub range: Range<usize>,
    /// What was expected, and what was found.
    pub message: String,
    /// The keywords that would have fitted.
    pub keywords: Vec<String>,
    /// Where what is left over starts, if the tokens before it fit.
    pub leftover: Option<usize>,
}

impl Misfit {
    /// Whether it is a value right after another on its line, which no version of a format has.
    pub(super) fn lacks_comma(&self, source: &[u8]) -> bool {
        let (before, rest) = source.split_at(self.range.start);
        let Some(before) = before.strip_suffix(b" ").filter(|_| rest.starts_with(b"%")) else {
            return false;
        };
        before
            .iter()
            .rfind(|&&it| !tree_sitter_mlir::lexer::is_word_byte(it))
            == Some(&b'%')
    }
}

/// An operation's parts, in source order.
#[derive(Debug, Default)]
pub struct Reading<'d> {
    /// How it was read.
    pub form: Form,
    /// The values outside its regions, each with any `#1`.
    pub values: Vec<Placed>,
    /// The braces that its format takes as regions.
    pub regions: Vec<Placed>,
    /// Its successors.
    pub successors: Vec<Placed>,
    /// The attributes outside its dictionaries.
    pub attributes: Vec<Spelled>,
    /// Its `{…}` of attributes and its `<…>` of properties.
    pub dictionaries: Vec<Range<usize>>,
    /// Its symbols outside any brackets, each with the parts that it may belong to.
    pub symbols: Vec<(usize, &'d [Slot])>,
    /// Its types, and their bytes.
    pub types: Vec<(Types<'d>, Range<usize>)>,
    /// The text of each custom directive that is given one part's type and nothing else, if it reads as a type.
    pub likely_types: Vec<(Slot, Range<usize>)>,
    /// One entry for each separate stretch that a part takes.
    pub entries: Vec<Slot>,
    /// The parts that may have more items than are placed.
    pub open_parts: Vec<Slot>,
    /// What may have types that are not read.
    pub open_types: Vec<Target>,
    /// Why it cannot have the items that it has.
    pub problem: Option<String>,
    /// Why it does not fit.
    pub misfit: Option<Misfit>,
    /// The text that says how many operands each part has, if that decided their parts.
    pub stated_sizes: Option<Range<usize>>,
    /// It looked inside a type or a region, where operations of one shape may differ.
    pub(super) is_particular: bool,
}

impl Reading<'_> {
    /// Whether it holds for every operation of the same shape that has the same `stated_sizes`.
    pub fn holds_for_its_shape(&self) -> bool {
        let is_at_fault = self.misfit.is_some() || self.problem.is_some();
        !self.is_particular && !is_at_fault && self.form != Form::Unreadable
    }

    /// Puts every offset through `place`.
    pub fn move_offsets(&mut self, place: impl Fn(u32) -> u32 + Copy) {
        let items = (self.values.iter_mut().chain(&mut self.regions)).chain(&mut self.successors);
        let ranges = (items.map(|it| &mut it.range))
            .chain(self.attributes.iter_mut().map(|it| &mut it.range))
            .chain(&mut self.dictionaries)
            .chain(self.types.iter_mut().map(|it| &mut it.1))
            .chain(self.likely_types.iter_mut().map(|it| &mut it.1))
            .chain(&mut self.stated_sizes);
        for range in ranges {
            *range = Span::from(range.clone()).moved(place).range();
        }
        for (start, _) in &mut self.symbols {
            *start = place(*start as u32) as usize;
        }
    }

    /// Whether its format, or the generic form, accounts for all of its text.
    pub fn fits(&self) -> bool {
        matches!(self.form, Form::Generic | Form::Format)
    }

    /// Whether every item of this part is placed.
    pub fn is_complete(&self, slot: Slot) -> bool {
        !self.open_parts.contains(&slot)
    }

    pub(super) fn leave_open(&mut self, slots: impl IntoIterator<Item = Slot>) {
        for slot in slots {
            if self.is_complete(slot) {
                self.open_parts.push(slot);
            }
        }
    }
}
