//! Giving a definition and its uses another name.

use std::iter;
use std::ops::Range;

use super::{Name, NameId, NameKind, NameTable};
use crate::facts::Facts;
use crate::{Document, Edit, lexer};

/// Why [`Name::rename`] refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenameError {
    /// MLIR does not allow the new name for this kind of thing.
    #[error("`{name}` is not a valid name for a {kind}")]
    InvalidName {
        /// As it was given.
        name: String,
        /// What was to be renamed.
        kind: NameKind,
    },
    /// The new name would be defined twice, or change what some name refers to.
    #[error("the new name would collide with another")]
    Collision {
        /// Where the other name is.
        other: Range<usize>,
    },
    /// The name has no definition in the document.
    #[error("the name is not defined here")]
    Undefined,
    /// The document has a syntax error, which could hide some uses.
    #[error("the source has a syntax error, which could hide some uses")]
    SyntaxError,
    /// Only its dialect knows whether a name of this spelling is being defined or used.
    #[error("only its dialect knows whether a name there defines something or refers to it")]
    Unsure {
        /// Where that name is.
        place: Range<usize>,
    },
}

/// Asks the grammar, by parsing `name` where only a name of this kind may stand.
fn is_valid(kind: NameKind, name: &str) -> bool {
    let (before, after) = match kind {
        NameKind::Value => ("", " = a.b"),
        NameKind::Block => ("module {", " :}"),
        NameKind::Symbol => ("module ", " {}"),
        NameKind::TypeAlias | NameKind::AttributeAlias => ("", " = i1"),
    };
    Document::parse(format!("{before}{name}{after}")).is_ok_and(|probe| {
        !probe.has_syntax_error()
            && probe
                .name_at(before.len())
                .is_some_and(|found| found.text() == name)
    })
}

impl Name<'_> {
    /// The edits that rename its definition and every use, in source order. They change nothing but
    /// those names. `new_name` may leave out the sigil.
    ///
    /// ```
    /// use tree_sitter_mlir::Document;
    ///
    /// let mut document = Document::parse("%r:2 = a.pair\na.print %r#1")?;
    /// let edits = document.name_at(0).unwrap().rename("both")?;
    /// document.edit(&edits)?;
    /// assert_eq!(document.source(), b"%both:2 = a.pair\na.print %both#1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Whenever the result might not be the same program.
    pub fn rename(self, new_name: &str) -> Result<Vec<Edit>, RenameError> {
        let resolve =
            |renamed: &Document| NameTable::of(renamed.ir(), renamed.source(), &Facts::none());
        self.table()
            .rename(self.document, self.id, new_name, resolve)
    }
}

impl NameTable {
    /// As [`Name::rename`]. `resolve` must make a table in the way that this one was made.
    ///
    /// # Errors
    ///
    /// Whenever the result might not be the same program.
    pub fn rename(
        &self,
        document: &Document,
        name: NameId,
        new_name: &str,
        resolve: impl FnOnce(&Document) -> Self,
    ) -> Result<Vec<Edit>, RenameError> {
        let (kind, source) = (self[name].kind, document.source());
        let bare = new_name.strip_prefix(kind.sigil()).unwrap_or(new_name);
        let invalid = || RenameError::InvalidName {
            name: new_name.to_owned(),
            kind,
        };
        if !is_valid(kind, &format!("{}{bare}", kind.sigil())) {
            return Err(invalid());
        }
        if document.has_syntax_error() {
            return Err(RenameError::SyntaxError);
        }
        let definition = self[name].definition.ok_or(RenameError::Undefined)?;
        let places = || iter::once(definition).chain(self.uses_of(definition));
        let is_namesake = |id: &NameId| {
            kind == NameKind::Symbol
                && self[*id].definition == Some(*id)
                && source[self[*id].range()] == source[self[definition].range()]
        };
        let mut all = places().chain(self.ids().filter(is_namesake));
        if let Some(id) = all.find(|&id| self[id].is_doubtful) {
            let place = self[id].range();
            return Err(RenameError::Unsure { place });
        }

        let edits = places().map(|id| respelled(source, self[id].range(), bare));
        let mut edits: Vec<_> = edits.collect();
        edits.retain(|edit| source[edit.range.clone()] != *edit.text.as_bytes());
        edits.sort_unstable_by_key(|edit| edit.range.start);

        let renamed = document.edited(&edits).map_err(|_| invalid())?;
        let after = resolve(&renamed);
        if renamed.has_syntax_error() || after.ids().len() != self.ids().len() {
            return Err(invalid());
        }
        match self.collision_in(&after, definition) {
            Some(other) => Err(RenameError::Collision {
                other: self[other].range(),
            }),
            None => Ok(edits),
        }
    }

    /// Both tables hold the same names in the same order, so they must resolve alike.
    fn collision_in(&self, after: &Self, definition: NameId) -> Option<NameId> {
        let is_other = |id: &NameId| self[*id].definition != Some(definition);
        let pairs = |table: &Self| -> Vec<_> {
            (table
                .clashes
                .iter()
                .map(|clash| (clash.earlier, clash.later)))
            .collect()
        };
        let known: rustc_hash::FxHashSet<_> = pairs(self).into_iter().collect();
        let clashes = pairs(after)
            .into_iter()
            .filter(|pair| !known.contains(pair));
        let moved = (self.ids()).filter(|&id| self[id].definition != after[id].definition);
        let (first, second) = clashes
            .chain(moved.map(|id| (id, after[id].definition.unwrap_or(id))))
            .next()?;
        Some([first, second].into_iter().find(is_other).unwrap_or(first))
    }
}

fn respelled(source: &[u8], range: Range<usize>, bare: &str) -> Edit {
    let sigil = source[range.start];
    if sigil == b'"' {
        let text = match bare.starts_with('"') {
            true => bare.to_owned(),
            false => format!("\"{bare}\""),
        };
        return Edit { range, text };
    }
    // A number ends where a word would go on, as in `%0-1`.
    let probe = [
        &[sigil],
        bare.as_bytes(),
        source.get(range.end..=range.end).unwrap_or(b""),
    ]
    .concat();
    let runs_on = lexer::first_token(&probe).is_some_and(|(_, length)| length > 1 + bare.len());
    Edit {
        range: range.start + 1..range.end,
        text: format!("{bare}{}", if runs_on { " " } else { "" }),
    }
}
