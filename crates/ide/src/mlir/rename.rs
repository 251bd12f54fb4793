//! Renaming, also beside a syntax error where that is certainly safe.

use std::ops::Range;

use mlir_edit::{Renamed, follow_rename};
use mlir_semantic::Model;
use tree_sitter_mlir::{Document, Edit, RenameError, lexer};

use super::names::{Name, is_local};
use super::pieces::{File, outward};
use super::scope::is_isolated;
use crate::answers::{Edited, Place};
use crate::features::NO_NAME;
use crate::tree::path_to;

impl File<'_> {
    /// The part of the name at `offset` that an editor offers to change: all but a sigil.
    pub fn renamed_range(self, offset: usize) -> Option<Range<usize>> {
        let name = self.name_at(offset)?;
        name.definition()?;
        let range = name.range();
        Some(range.start + usize::from(!name.text().starts_with('"'))..range.end)
    }

    pub fn rename(self, offset: usize, new: &str) -> Result<Edited<(Place, String)>, String> {
        let name = self.name_at(offset).ok_or(NO_NAME)?;
        let (piece, start) = (name.piece, name.range().start);
        let (whole, source) = (piece.section.clone(), piece.source());
        let document = Document::read(source).map_err(|error| error.to_string())?;
        let names = |it: &Document| {
            Model::of(it, self.dialects)
                .into_names()
                .unwrap_or_default()
        };
        let table = names(&document);
        let id = table.at(start - whole.start).ok_or(NO_NAME)?;
        let line = |at: usize| self.text[..whole.start + at].matches('\n').count() + 1;
        let edits = match table.rename(&document, id, new, names) {
            Ok(edits) => edits,
            Err(error @ RenameError::SyntaxError) => {
                by_spelling(&name, new, &document, whole.start).ok_or(error.to_string())?
            }
            Err(error) => {
                return Err(match &error {
                    RenameError::Collision { other: place } | RenameError::Unsure { place } => {
                        format!("line {}: {error}", line(place.start))
                    }
                    _ => error.to_string(),
                });
            }
        };
        let moved = |Edit { range, text }| {
            let range = whole.start + range.start..whole.start + range.end;
            Edit { range, text }
        };
        let renamed = Renamed {
            kind: name.kind,
            definition: name.definition().map_or(name.range(), |it| it.range()),
            new,
            edits: edits.into_iter().map(moved).collect(),
        };
        let changes = follow_rename(self.text.as_bytes(), self.dialects, renamed);
        let changes = changes.map_err(|error| error.to_string())?;
        Ok(Edited {
            warnings: changes.all_warnings(),
            edits: Vec::from_iter(
                changes
                    .edits
                    .into_iter()
                    .map(|it| (Place::here(it.range), it.text)),
            ),
        })
    }
}

/// Giving every token of one spelling in a closed scope a spelling that is new there keeps the meaning,
/// whatever the broken text was meant to be. `document` starts at `start` in the file.
fn by_spelling(name: &Name<'_>, new: &str, document: &Document, start: usize) -> Option<Vec<Edit>> {
    let (piece, source, sigil) = (name.piece, document.source(), name.kind.sigil());
    let bare = new.strip_prefix(sigil).unwrap_or(new);
    let (old, new) = (name.text().as_bytes(), format!("{sigil}{bare}"));
    let model = piece.model();
    let closed = outward(model.operation_at(name.inner.start)).find(|op| {
        is_local(name.kind) && is_isolated(*op) && op.name_range().start < name.inner.start
    });
    let scope = closed.map_or(piece.section.clone(), |op| piece.outer(op.range()));
    let mentions: Vec<_> = name.mentions().iter().map(|it| it.range().start).collect();
    let (mut edits, mut seen) = (Vec::new(), 0);
    for lexer::Token { range, .. } in lexer::tokens(source, 0) {
        let (spelling, at) = (&source[range.clone()], start + range.start);
        let is_inside = scope.contains(&at);
        if spelling == new.as_bytes() && is_inside {
            return None;
        }
        if spelling != old {
            continue;
        }
        let is_ours = mentions.binary_search(&at).is_ok();
        let known = piece.inner(at).and_then(|inner| piece.name_at(inner));
        let is_anothers = !is_ours && known.is_some_and(|it| it.definition().is_some());
        if is_anothers == is_inside {
            return None;
        }
        if is_inside {
            let path = || path_to(document.tree().root_node(), range.start);
            let is_opaque = !is_ours && path().iter().any(|node| node.kind() == "dialect_body");
            // A number ends where a word would go on, as in `%0-1`.
            let runs_on = matches!(source.get(range.end), Some(&next) if next == b'-' || lexer::is_word_byte(next));
            if is_opaque || runs_on {
                return None;
            }
            seen += usize::from(is_ours);
            edits.push(Edit {
                range: range.start + 1..range.end,
                text: bare.to_owned(),
            });
        }
    }
    (seen > 0 && seen == mentions.len()).then_some(edits)
}
