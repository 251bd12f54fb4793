//! What the tree says of each token.

use tree_sitter::Node;

use super::tokens::Token;

/// The part that a token of a sound statement plays.
#[derive(Clone, Copy, Debug)]
pub struct Role<'t> {
    /// The kind of the node that holds the token.
    pub within: &'t str,
    /// The index of the first token of the innermost statement that holds it.
    pub statement: usize,
    /// Likewise, of the statement around that one.
    pub outer: Option<usize>,
}

fn is_statement(kind: &str) -> bool {
    kind.ends_with("_definition") || kind.ends_with("_statement") || kind == "field_override"
}

/// A role for each token. Comments, directives and the tokens of broken statements have none.
pub fn roles<'t>(root: Node<'t>, tokens: &[Token<'_>]) -> Vec<Option<Role<'t>>> {
    let mut roles = vec![None; tokens.len()];
    let mut follows_error = root.is_error();
    for statement in root.children(&mut root.walk()) {
        if statement.has_error() {
            follows_error = true;
        } else if is_statement(statement.kind()) {
            // What the parser picks up after an error may be a piece of the broken statement.
            follows_error &= statement.start_position().column > 0;
            if !follows_error {
                assign(statement, tokens, &mut roles);
            }
        }
    }
    roles
}

fn assign<'t>(top: Node<'t>, tokens: &[Token<'_>], roles: &mut [Option<Role<'t>>]) {
    let token_at = |node: Node<'_>| {
        let found = tokens.binary_search_by_key(&node.start_byte(), |token| token.start);
        found.ok().filter(|&index| tokens[index].is_code())
    };
    let Some(statement) = token_at(top) else {
        return;
    };
    let mut open = vec![Role {
        within: top.kind(),
        statement,
        outer: None,
    }];
    let mut cursor = top.walk();
    cursor.goto_first_child();
    while let Some(&around) = open.last() {
        let (node, mut inner) = (cursor.node(), around);
        let index = token_at(node);
        if node.child_count() > 0 && !matches!(node.kind(), "string" | "code_block") {
            inner.within = node.kind();
            if let Some(index) = index.filter(|_| is_statement(node.kind())) {
                (inner.statement, inner.outer) = (index, Some(around.statement));
            }
            open.push(inner);
            cursor.goto_first_child();
            continue;
        }
        if let Some(index) = index {
            roles[index] = Some(around);
        }
        while !cursor.goto_next_sibling() && open.pop().is_some() {
            cursor.goto_parent();
        }
    }
}
