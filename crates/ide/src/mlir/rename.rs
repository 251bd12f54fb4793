//! Renaming, also beside a syntax error where that is certainly safe.

use std::ops::Range;

use mlir_edit::{Refusal, Renamed, follow_rename};
use tree_sitter_mlir::{Edit, RenameError, lexer};

use super::excerpt::Excerpt;
use super::names::{Name, is_local};
use super::scope::is_isolated;
use super::sections::{File, Section, outward};
use crate::answers::{Edited, Place};
use crate::features::NO_NAME;
use crate::text::line_number;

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
        let text = self.text.as_bytes();
        let renamed = mlir_edit::rename(text, self.dialects, name.range().start, new);
        let changes = match renamed.map_err(|error| error.to_string())? {
            Ok(changes) => changes,
            Err(Refusal {
                error: error @ RenameError::SyntaxError,
                ..
            }) => {
                let renamed = Renamed {
                    kind: name.kind,
                    definition: name.definition().map_or(name.range(), |it| it.range()),
                    new,
                    edits: by_spelling(&name, new).ok_or(error.to_string())?,
                };
                follow_rename(text, self.dialects, renamed).map_err(|error| error.to_string())?
            }
            Err(Refusal { error, note: None }) => return Err(error.to_string()),
            Err(Refusal {
                error,
                note: Some(note),
            }) => {
                let line = line_number(self.text, note.range.start);
                return Err(format!("line {line}: {error}"));
            }
        };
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

fn is_in_dialect_body(section: Section<'_>, inner: usize) -> bool {
    Excerpt::at(section, inner).is_none_or(|excerpt| {
        let path = excerpt.path_to(inner);
        path.iter().any(|node| node.kind() == "dialect_body")
    })
}

/// Giving every token of one spelling in a closed scope a spelling that is new there keeps the meaning,
/// whatever the broken text was meant to be.
fn by_spelling(name: &Name<'_>, new: &str) -> Option<Vec<Edit>> {
    let (section, source, sigil) = (name.section, name.section.source(), name.kind.sigil());
    let bare = new.strip_prefix(sigil).unwrap_or(new);
    let (old, new) = (name.text().as_bytes(), format!("{sigil}{bare}"));
    let model = section.model();
    let closed = outward(model.operation_at(name.inner.start)).find(|op| {
        is_local(name.kind) && is_isolated(*op) && op.name_range().start < name.inner.start
    });
    let scope = closed.map_or(section.range.clone(), |op| section.outer(op.range()));
    let mentions: Vec<_> = name.mentions().iter().map(|it| it.range().start).collect();
    let (mut edits, mut seen) = (Vec::new(), 0);
    for lexer::Token { range, .. } in lexer::tokens(source, 0) {
        let (spelling, at) = (&source[range.clone()], section.range.start + range.start);
        let is_inside = scope.contains(&at);
        if spelling == new.as_bytes() && is_inside {
            return None;
        }
        if spelling != old {
            continue;
        }
        let is_ours = mentions.binary_search(&at).is_ok();
        let known = section.inner(at).and_then(|inner| section.name_at(inner));
        let is_anothers = !is_ours && known.is_some_and(|it| it.definition().is_some());
        if is_anothers == is_inside {
            return None;
        }
        if is_inside {
            let is_opaque = !is_ours && is_in_dialect_body(section, range.start);
            // A number ends where a word would go on, as in `%0-1`.
            let runs_on = matches!(source.get(range.end), Some(&next) if next == b'-' || lexer::is_word_byte(next));
            if is_opaque || runs_on {
                return None;
            }
            seen += usize::from(is_ours);
            edits.push(Edit {
                range: section.outer(range.start + 1..range.end),
                text: bare.to_owned(),
            });
        }
    }
    (seen > 0 && seen == mentions.len()).then_some(edits)
}
