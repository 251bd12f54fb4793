//! Whether a new operation can take what the old one has.

use std::ops::Range;

use mlir_dialects::{Arity, Definition, Dialects, Part, Piece};
use mlir_semantic::Op;
use tree_sitter_mlir::lexer::TokenKind;

use crate::rest::{Clause, OldEntry};
use crate::text::lossy;
use crate::tokens;

/// How much of a text a reason quotes.
const MAX_QUOTED_CHARACTERS: usize = 60;

/// An old operation, and what is known of the one that takes its place.
pub struct Carrier<'c> {
    pub source: &'c [u8],
    pub old: Op<'c>,
    pub dialects: &'c Dialects,
    pub name: &'c str,
    pub has_same_name: bool,
    /// The new operation will be in the generic form.
    pub is_generic: bool,
}

pub fn quoted(source: &[u8], range: Range<usize>) -> String {
    let end = range.end.min(range.start + 4 * MAX_QUOTED_CHARACTERS + 4);
    let text = lossy(&source[range.start..end]);
    let text = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("`{}…`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// Whether an entry says nothing that the operation would not have without it.
pub fn is_implied(source: &[u8], entry: &OldEntry) -> bool {
    let value = &source[entry.value.clone()];
    let has_no_flags = value.starts_with(b"#") && value.ends_with(b"<none>");
    entry.is_property && (has_no_flags || entry.key.ends_with(b"SegmentSizes"))
}

fn declared<'d>(definition: Option<&'d Definition>, key: &[u8]) -> Option<&'d Part> {
    let mut parts = definition?.attributes().iter();
    parts.find(|part| part.name().map(str::as_bytes) == Some(key))
}

fn has_keyword(pieces: &[Piece], word: &[u8]) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Literal(text) => text.as_bytes() == word,
        Piece::Optional(inner) => has_keyword(inner, word),
        _ => false,
    })
}

impl Carrier<'_> {
    fn definition(&self) -> Option<&Definition> {
        if self.has_same_name {
            return self.old.definition();
        }
        let short = || self.dialects.known(&format!("func.{}", self.name));
        self.dialects.known(self.name).or_else(short)
    }

    fn refusal(&self, what: &str) -> String {
        match self.definition() {
            Some(_) => format!("`{}` has no known place for its {what}", self.name),
            None => format!("it is not known whether `{}` takes its {what}", self.name),
        }
    }

    /// Whether the entry is part of the old operation's meaning, and not a note that any operation may have.
    fn is_inherent(&self, entry: &OldEntry) -> bool {
        if entry.is_property || declared(self.old.definition(), &entry.key).is_some() {
            return true;
        }
        let is_in_doubt = self.old.definition().is_none() && !self.old.is_generic();
        is_in_doubt && !entry.key.contains(&b'.')
    }

    /// Whether a generic operation must have this entry in its `<{…}>`.
    pub fn is_property(&self, entry: &OldEntry) -> bool {
        entry.is_property || declared(self.definition(), &entry.key).is_some()
    }

    pub fn check_entry(&self, entry: &OldEntry) -> Result<(), String> {
        let keeps_form = self.is_generic == self.old.is_generic();
        let can_take = if self.has_same_name && (keeps_form || self.is_generic) {
            true
        } else if !self.is_inherent(entry) {
            self.is_generic || self.definition().is_some()
        } else {
            declared(self.definition(), &entry.key).is_some_and(|part| {
                keeps_form || self.is_generic || self.fits_custom_dictionary(entry, part)
            })
        };
        if can_take {
            return Ok(());
        }
        Err(self.refusal(&quoted(self.source, entry.range.clone())))
    }

    /// A custom form spells lists, maps and all that it needs in its own way, which a second copy in its
    /// dictionary would contradict.
    fn fits_custom_dictionary(&self, entry: &OldEntry, part: &Part) -> bool {
        let value = &self.source[entry.value.clone()];
        let is_dialects = value.starts_with(b"#") && value.contains(&b'<');
        let is_scalar = matches!(value, [] | b"true" | b"false" | [b'0'..=b'9', ..]);
        part.arity() == Arity::Optional && !part.details.is_property && (is_dialects || is_scalar)
    }

    /// Whether the text that results fits the new operation's format is for the caller to check.
    pub fn check_clause(&self, clause: &Clause) -> Result<(), String> {
        if self.has_same_name || self.is_generic || clause.is_operands {
            return Ok(());
        }
        let refusal = || self.refusal(&quoted(self.source, clause.range.clone()));
        let definition = self.definition().ok_or_else(refusal)?;
        let format = self.dialects.template(definition).ok_or_else(refusal)?;
        let mut shared = Vec::new();
        for attribute in self.old.attributes() {
            if (attribute.name())
                .is_some_and(|it| declared(Some(definition), it.as_bytes()).is_some())
            {
                shared.push(attribute.range());
            }
        }
        // A custom directive may seem to take any text, so each word needs a place of its own.
        for token in tokens::code(self.source, clause.range.clone()) {
            let has_place = matches!(
                token.kind,
                TokenKind::Value | TokenKind::Open | TokenKind::Close
            ) || matches!(token.text, b"," | b"=" | b":" | [b'#', b'0'..=b'9', ..])
                || has_keyword(&format, token.text)
                || shared.iter().any(|range| range.contains(&token.start));
            if !has_place && !self.has_old_format(definition) {
                return Err(refusal());
            }
        }
        Ok(())
    }

    fn has_old_format(&self, definition: &Definition) -> bool {
        let old_format = self.old.definition().and_then(Definition::format);
        self.old.is_understood() && old_format.is_some() && old_format == definition.format()
    }

    pub fn check_regions(&self) -> Result<(), String> {
        let count = self.old.regions().len();
        let has_room = self
            .definition()
            .is_some_and(|it| it.regions().len() >= count);
        if count == 0 || self.has_same_name || has_room {
            return Ok(());
        }
        Err(LOST_REGIONS.to_owned())
    }
}

pub const LOST_REGIONS: &str = "its regions would be lost";
