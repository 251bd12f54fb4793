//! Giving a definition and its uses another name.

use std::iter;
use std::ops::Range;

use super::{Name, NameKind};
use crate::{Document, Edit};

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
        !probe.tree().root_node().has_error()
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
        let kind = self.kind();
        let bare = new_name.strip_prefix(kind.sigil()).unwrap_or(new_name);
        let invalid = || RenameError::InvalidName {
            name: new_name.to_owned(),
            kind,
        };
        if !is_valid(kind, &format!("{}{bare}", kind.sigil())) {
            return Err(invalid());
        }
        if self.document.tree().root_node().has_error() {
            return Err(RenameError::SyntaxError);
        }
        let definition = self.definition().ok_or(RenameError::Undefined)?;

        let mut edits: Vec<_> = iter::once(definition)
            .chain(definition.uses())
            .map(|name| name.respelled(bare))
            .collect();
        edits.retain(|edit| self.document.source()[edit.range.clone()] != *edit.text.as_bytes());
        edits.sort_unstable_by_key(|edit| edit.range.start);

        let renamed = self.document.edited(&edits).map_err(|_| invalid())?;
        // A name can run into the token after it, as in `%0overflow<nsw>`.
        if renamed.tree().root_node().has_error()
            || renamed.name_table().ids() != self.table().ids()
        {
            return Err(invalid());
        }
        match definition.collision_in(&renamed) {
            Some(other) => Err(RenameError::Collision {
                other: other.range(),
            }),
            None => Ok(edits),
        }
    }

    fn respelled(self, bare: &str) -> Edit {
        let range = self.range();
        if self.text().starts_with('"') {
            let text = if bare.starts_with('"') {
                bare.to_owned()
            } else {
                format!("\"{bare}\"")
            };
            return Edit { range, text };
        }
        Edit {
            range: range.start + 1..range.end,
            text: bare.to_owned(),
        }
    }

    /// Both documents hold the same names in the same order, so they must resolve alike.
    fn collision_in(self, renamed: &Document) -> Option<Self> {
        let (before, after) = (self.table(), renamed.name_table());
        let is_other = |id: &u32| before[*id].definition != Some(self.id);
        let known: rustc_hash::FxHashSet<_> = before
            .clashes
            .iter()
            .map(|clash| (clash.earlier, clash.later))
            .collect();

        let clashes = after
            .clashes
            .iter()
            .map(|clash| (clash.earlier, clash.later))
            .filter(|pair| !known.contains(pair));
        let moved = before
            .ids()
            .filter(|&id| before[id].definition != after[id].definition);
        let (first, second) = clashes
            .chain(moved.map(|id| (id, after[id].definition.unwrap_or(id))))
            .next()?;
        Some(
            self.document
                .name([first, second].into_iter().find(is_other).unwrap_or(first)),
        )
    }
}
