//! The spaces between two tokens of one line, as MLIR's own `.td` files have them.

use super::roles::Role;
use super::tokens::Token;

pub fn is_body(role: Role<'_>) -> bool {
    matches!(role.within, "record_body" | "block")
}

/// How many spaces belong between the two, where the author wrote `written`.
pub fn spaces(
    (left, left_role): (&Token<'_>, Role<'_>),
    (right, right_role): (&Token<'_>, Role<'_>),
    written: usize,
) -> usize {
    let as_written = written.min(1);
    let is_dag = |role: Role<'_>| matches!(role.within, "dag" | "dag_argument");
    let is_range = |role: Role<'_>| role.within.ends_with("range") || role.within == "range_list";
    match (left.text, right.text) {
        // Joined, these would be the brackets of a code block.
        (b"[", b"{") | (b"}", b"]") | (b"{", b"}") => as_written,
        (_, b"," | b";" | b")" | b"]" | b">") | (b"(" | b"[" | b"<", _) => 0,
        (b",", _) => 1,
        (b"=", _) if left_role.within == "named_argument" => as_written,
        (_, b"=") if right_role.within == "named_argument" => as_written,
        (b"=", _) | (_, b"=") => 1,
        (_, b"{") if is_body(right_role) => 1,
        (b"#" | b"-" | b"..." | b".", _) | (_, b"#" | b"-" | b"..." | b".") => as_written,
        (_, b":") if is_dag(right_role) => 0,
        (b":", _) if is_dag(left_role) => 0,
        (_, b":") if right_role.within == "cond_clause" => as_written,
        (b"{", _) if !is_body(left_role) => as_written,
        (_, b"}") if !is_body(right_role) => as_written,
        (_, b"<") => 0,
        (_, b"(") if right_role.within.ends_with("operation") => 0,
        (_, b"[") if right_role.within.ends_with("list_slice") => 0,
        (_, b"{") if right_role.within == "range_list" => as_written,
        // `0-7` is two numbers, the second with a sign.
        (_, [b'-', ..]) if is_range(right_role) => as_written,
        _ => 1,
    }
}
