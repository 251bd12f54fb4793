//! What needs only a syntax tree, of either language.

use std::ops::Range;

use tree_sitter::Node;

use crate::answers::Fold;

/// Shows `visit` each node, parents first, and goes into those for which it returns true.
pub fn walk<'a>(root: Node<'a>, mut visit: impl FnMut(Node<'a>) -> bool) {
    let mut cursor = root.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// The nodes around the character at `offset`, from the root down.
pub fn path_to(root: Node<'_>, offset: usize) -> Vec<Node<'_>> {
    let (mut cursor, mut path) = (root.walk(), vec![root]);
    while cursor.goto_first_child_for_byte(offset).is_some()
        && cursor.node().byte_range().contains(&offset)
    {
        path.push(cursor.node());
    }
    path
}

/// Each of `ranges`, from the innermost out, that is larger than the one before.
pub fn growing(ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut kept: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        let holds = |inner: &Range<usize>| {
            range.start <= inner.start && inner.end <= range.end && range != *inner
        };
        if kept.last().is_none_or(holds) {
            kept.push(range);
        }
    }
    kept
}

/// The fold of `range`, if it has several lines. A last line that starts with a closing bracket stays
/// in sight.
pub fn fold(text: &str, range: Range<usize>) -> Option<Fold> {
    let (before, last) = text.get(range.clone())?.trim_end().rsplit_once('\n')?;
    let end = match last.trim_start().starts_with(['}', ']', ')', '>']) {
        true => before
            .contains('\n')
            .then_some(range.start + before.trim_end_matches('\r').len())?,
        false => range.start + before.len() + 1 + last.len(),
    };
    Some(Fold {
        range: range.start..end,
        is_comment: false,
    })
}

/// Runs of whole-line comments. A test's markers are no part of one.
pub fn comment_folds(text: &str) -> Vec<Fold> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let comment = line.trim_start().strip_prefix("//");
        if comment.is_some_and(|words| !words.starts_with(" -----") && !words.starts_with("--- ")) {
            match runs.last_mut().filter(|run| run.end == start) {
                Some(run) => run.end += line.len(),
                None => runs.push(start..start + line.len()),
            }
        }
        start += line.len();
    }
    let folds = runs.into_iter().filter_map(|run| fold(text, run));
    folds
        .map(|fold| Fold {
            is_comment: true,
            ..fold
        })
        .collect()
}
