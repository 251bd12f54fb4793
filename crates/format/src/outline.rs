//! The little that tokens do not tell, taken from the tree: where statements start, what a brace
//! opens, and what is broken.

use std::ops::Range;

use tree_sitter_mlir::Document;
use tree_sitter_mlir::tree_sitter::{Node, TreeCursor};

use crate::ranges::{RangeSet, whole_lines};

/// Whose syntax a statement has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statement {
    Generic,
    Function,
    /// An arith operation, a module or an alias.
    Builtin,
    Metadata,
    Label,
    Custom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    Start(Statement),
    RegionOpen,
    RegionClose,
    /// A brace that opens neither a region nor a dictionary.
    GroupOpen,
    /// Text that is not to be read, up to this offset.
    Broken(usize),
}

pub struct Outline {
    /// By offset, in order.
    pub landmarks: Vec<(usize, Landmark)>,
    /// The whole lines of each broken statement.
    pub broken_lines: RangeSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Statement(Statement),
    Region,
    Block,
    Braces,
    Brackets,
    Other,
}

impl Role {
    fn named(kind: &str) -> Self {
        match kind {
            "generic_operation" => Self::Statement(Statement::Generic),
            "func_operation" => Self::Statement(Statement::Function),
            "custom_operation" => Self::Statement(Statement::Custom),
            "file_metadata" => Self::Statement(Statement::Metadata),
            "block_label" => Self::Statement(Statement::Label),
            "module_operation" | "type_alias_definition" | "attribute_alias_definition" => {
                Self::Statement(Statement::Builtin)
            }
            _ if kind.starts_with("arith_") => Self::Statement(Statement::Builtin),
            "region" => Self::Region,
            "block" => Self::Block,
            "brace_group" => Self::Braces,
            "paren_group" | "square_group" | "angle_group" | "binding_group" => Self::Brackets,
            _ => Self::Other,
        }
    }

    fn of(node: Node<'_>) -> Self {
        static BY_ID: std::sync::LazyLock<Vec<Role>> = std::sync::LazyLock::new(|| {
            let language = tree_sitter_mlir::language();
            let kind = |id| language.node_kind_for_id(id as u16).unwrap_or_default();
            (0..language.node_kind_count())
                .map(|id| Role::named(kind(id)))
                .collect()
        });
        *BY_ID
            .get(usize::from(node.kind_id()))
            .unwrap_or(&Self::Other)
    }
}

impl Outline {
    /// `offset` is where the document stands in its file.
    pub fn of(document: &Document, offset: usize) -> Self {
        let (source, root) = (document.source(), document.tree().root_node());
        let broken = broken_statements(root, source);
        let mut landmarks = Vec::new();
        let mut pending = broken.iter().peekable();
        let mut skipped_to = 0;
        let mut add = |at: usize, landmark: Option<Landmark>| {
            while let Some(range) = pending.next_if(|range| range.start <= at) {
                landmarks.push((offset + range.start, Landmark::Broken(offset + range.end)));
                skipped_to = range.end;
            }
            landmarks.extend(
                landmark
                    .filter(|_| at >= skipped_to)
                    .map(|it| (offset + at, it)),
            );
        };
        find_landmarks(root.walk(), source, |at, landmark| add(at, Some(landmark)));
        add(usize::MAX, None);

        let mut lines: Vec<Range<usize>> = Vec::new();
        for range in broken {
            let reached = lines.last().map_or(0, |last| last.end - offset);
            if range.end > reached {
                let rest = range.start.saturating_sub(reached)..range.end - reached;
                let found = whole_lines(&source[reached..], rest);
                lines.push(offset + reached + found.start..offset + reached + found.end);
            }
        }
        Self {
            landmarks,
            broken_lines: RangeSet::of(lines),
        }
    }
}

fn find_landmarks(mut cursor: TreeCursor<'_>, source: &[u8], mut add: impl FnMut(usize, Landmark)) {
    // For each node that the cursor is inside: where it closes, if it is a region.
    let mut closes = vec![None];
    if !cursor.goto_first_child() {
        return;
    }
    loop {
        let node = cursor.node();
        let (role, start) = (Role::of(node), node.start_byte());
        match role {
            Role::Statement(statement) => add(start, Landmark::Start(statement)),
            Role::Region => add(start, Landmark::RegionOpen),
            Role::Braces => add(start, Landmark::GroupOpen),
            _ => {}
        }
        let is_worth_entering = match role {
            Role::Other => false,
            Role::Block => true,
            _ => memchr::memchr(b'{', &source[node.byte_range()]).is_some(),
        };
        if is_worth_entering && cursor.goto_first_child() {
            closes.push((role == Role::Region).then(|| node.end_byte() - 1));
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            if let Some(at) = closes.pop().flatten() {
                add(at, Landmark::RegionClose);
            }
        }
    }
}

/// The statements that hold an error outside the statements of their regions, in order and apart.
fn broken_statements(root: Node<'_>, source: &[u8]) -> Vec<Range<usize>> {
    if root.is_error() {
        return Vec::from_iter(Some(root.byte_range()));
    }
    let mut broken = Vec::new();
    // Each node with an error, and the statement that it is part of.
    let mut pending = Vec::from_iter(root.has_error().then(|| (root, root.byte_range())));
    while let Some((node, statement)) = pending.pop() {
        let role = Role::of(node);
        let holds_statements = node == root || matches!(role, Role::Region | Role::Block);
        let is_open = role == Role::Region && {
            let last = node.children(&mut node.walk()).last();
            last.is_none_or(|last| last.kind() != "}" || last.is_missing())
        };
        let (mut previous, mut last_with_region) = (None::<Node<'_>>, None);
        let mut is_explained = false;
        for child in node.children(&mut node.walk()) {
            let (range, child_role) = (child.byte_range(), Role::of(child));
            is_explained |= child.has_error();
            if child.is_error() || child.is_missing() {
                let text = &source[range.clone()];
                let count = |byte| memchr::memchr_iter(byte, text).count();
                // A brace too many means that one closed its region early.
                let blamed = last_with_region.filter(|_| count(b'}') > count(b'{'));
                let is_near = |node: &Node<'_>| {
                    node.end_position().row == child.start_position().row
                        || !matches!(text.first(), Some(b'%' | b'"' | b'^'))
                };
                let blamed = blamed.or_else(|| previous.filter(is_near).map(last_statement));
                broken.push(match holds_statements {
                    true => blamed.map_or(range.start, |node| node.start_byte())..range.end,
                    false => statement.clone(),
                });
            } else if child.has_error() {
                let is_statement = matches!(child_role, Role::Statement(_));
                let is_own = is_statement || (holds_statements && child_role != Role::Block);
                pending.push((
                    child,
                    if is_own {
                        range.clone()
                    } else {
                        statement.clone()
                    },
                ));
            }
            if matches!(child_role, Role::Statement(_) | Role::Block) {
                previous = Some(child);
                if node == root && source[range].ends_with(b"}") {
                    last_with_region = previous;
                }
            }
        }
        if is_open || !is_explained {
            broken.push(statement);
        }
    }
    broken.retain(|range| !range.is_empty());
    broken.sort_by_key(|range| range.start);
    broken.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        overlaps
    });
    broken
}

fn last_statement(node: Node<'_>) -> Node<'_> {
    let is_statement = |node: &Node<'_>| matches!(Role::of(*node), Role::Statement(_));
    match is_statement(&node) {
        true => node,
        false => node
            .children(&mut node.walk())
            .filter(is_statement)
            .last()
            .unwrap_or(node),
    }
}
