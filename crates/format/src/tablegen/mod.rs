//! Spacing TableGen as MLIR's own `.td` files do. Every line break stays.

mod tokens;

mod alignment;
mod roles;

mod spacing;
mod width;

mod layout;

use tree_sitter_mlir::{DocumentError, Edit};
use tree_sitter_tablegen::Document;

use crate::comments::Comments;
use crate::{Error, Formatted, Pins, gaps};
use layout::Layout;
use tokens::{is_line_break, tokens};
use width::Widths;

/// Formats a TableGen file. A statement with a syntax error stays as it is, and is not among the
/// result's faults. With no `indent_width`, the file's code blocks choose between two spaces and four.
///
/// ```
/// let formatted = mlir_format::format_tablegen(b"def A:B<1,2>;", None, Default::default())?;
/// assert_eq!(formatted.text, b"def A : B<1, 2>;");
/// # Ok::<(), mlir_format::Error>(())
/// ```
///
/// # Errors
///
/// See [`Error`].
pub fn format_tablegen(
    original: &[u8],
    indent_width: Option<usize>,
    pins: Pins,
) -> Result<Formatted<'_>, Error> {
    let document = Document::parse(original).ok_or(DocumentError::TooLarge)?;
    let old = tokens(original);
    let roles = roles::roles(document.tree().root_node(), &old);
    let switched_off = Comments::of(original, pins).switched_off;
    let widths = indent_width.map_or_else(|| Widths::of_code_blocks(&old, &roles), Widths::all);
    let spaces = Layout::new(original, &old, &roles, &switched_off, widths).spaces();

    let mut text = original[..old[0].gap.start].to_vec();
    let mut is_sound = true;
    for (index, token) in old.iter().enumerate() {
        let gap = &original[token.gap.clone()];
        let indent = gap.iter().rposition(is_line_break).map_or(0, |at| at + 1);
        for (at, byte) in (token.gap.start..).zip(&gap[..indent]) {
            if is_line_break(byte) || !is_sound || switched_off.contains(at) {
                text.push(*byte);
            }
        }
        match spaces[index] {
            Some(count) => text.resize(text.len() + count, b' '),
            None => text.extend_from_slice(&gap[indent..]),
        }
        text.extend_from_slice(token.text);
        if token.is_code() {
            is_sound = roles[index].is_some();
        }
    }

    let mut pairs = old.iter().zip(tokens(&text));
    if let Some((token, _)) = pairs.find(|(old, new)| old.text != new.text) {
        let line = memchr::memchr_iter(b'\n', &original[..token.start]).count() + 1;
        return Err(Error::TokensDiffer(line));
    }
    Ok(Formatted {
        original,
        text,
        faults: Vec::new(),
        find_edits: edits,
    })
}

/// The edits from `old` to `new`, which have the same tokens.
fn edits(old: &[u8], new: &[u8]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (was, is) in tokens(old).into_iter().zip(tokens(new)) {
        gaps::edit_gap(was.gap.start, &old[was.gap], &new[is.gap], &mut edits);
    }
    edits
}
