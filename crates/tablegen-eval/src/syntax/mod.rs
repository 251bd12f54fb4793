//! Lowers tree-sitter's tree to a compact one without punctuation. No other layer sees
//! tree-sitter, and a syntax error shows only as a `Broken` statement.

mod error;
mod literal;

use strum::EnumString;
use tree_sitter::{Language, Parser};

pub use literal::Integer;

use crate::fault::{Fault, Result, Span, fail, refuse};
use crate::limits;
use crate::source::Sources;

/// The grammar's named nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    SourceFile,
    Block,
    RecordBody,
    ClassDefinition,
    DefDefinition,
    MulticlassDefinition,
    DefmDefinition,
    DefsetDefinition,
    DeftypeDefinition,
    DefvarDefinition,
    LetStatement,
    ForeachStatement,
    IfStatement,
    AssertStatement,
    DumpStatement,
    FieldDefinition,
    FieldOverride,
    NamedArgument,
    PrimitiveType,
    BitsType,
    ListType,
    Identifier,
    Integer,
    Boolean,
    Unset,
    String,
    ConcatenatedString,
    CodeBlock,
    Bits,
    List,
    Dag,
    ClassInstance,
    Operation,
    CondOperation,
    ForeachOperation,
    FilterOperation,
    FoldlOperation,
    SortOperation,
    SwitchOperation,
    BitSlice,
    ListSlice,
    FieldAccess,
    Paste,
    Range,
    RangeList,
    /// One that the preprocessor left, because it does not start a line.
    #[strum(
        serialize = "define_directive",
        serialize = "ifdef_directive",
        serialize = "ifndef_directive",
        serialize = "else_directive",
        serialize = "endif_directive"
    )]
    Directive,
    /// A statement with a syntax error, which has no children.
    Broken,
    /// A node that its role in its parent identifies.
    Other,
}

/// The grammar's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Accumulator,
    Alternative,
    Argument,
    Arguments,
    Binding,
    Bits,
    Body,
    Clause,
    Condition,
    Consequence,
    Default,
    Element,
    End,
    Field,
    Index,
    Initial,
    Left,
    Message,
    Mode,
    Name,
    Operand,
    Operator,
    Parameters,
    Parents,
    Right,
    Sequence,
    Start,
    Type,
    Value,
    Variable,
    Width,
    /// No field, or the only field of its parent.
    Other,
}

struct Entry {
    kind: Kind,
    role: Role,
    span: Span,
    /// The index after this node's last descendant.
    next: u32,
}

/// Nodes in preorder.
pub struct Tree<'a> {
    sources: &'a Sources,
    text: &'a str,
    entries: Vec<Entry>,
}

pub fn parse<'a>(text: &'a str, sources: &'a Sources) -> Result<Tree<'a>> {
    let (tree, error) = parse_leniently(text, sources)?;
    error.map_or(Ok(tree), Err)
}

/// The statements that have no syntax error, and the first such error.
pub fn parse_leniently<'a>(
    text: &'a str,
    sources: &'a Sources,
) -> Result<(Tree<'a>, Option<Box<Fault>>)> {
    let language = tree_sitter_tablegen::language();
    let mut parser = Parser::new();
    parser
        .set_language(&language)
        .expect("every supported tree-sitter loads ABI 15");
    let tree = parser.parse(text, None).expect("nothing cancels the parse");
    let error =
        (tree.root_node().has_error()).then(|| error::first_error(&mut parser, &tree, text));
    let entries = match lower(&tree, &language) {
        Ok(entries) => entries,
        Err(fault) => return Err(error.unwrap_or(fault)),
    };
    Ok((
        Tree {
            sources,
            text,
            entries,
        },
        error,
    ))
}

/// Whether a node that holds a syntax error can be run all the same, since it is a list of statements
/// or has its errors in such lists.
fn is_usable(node: tree_sitter::Node) -> bool {
    let is_list =
        |node: &tree_sitter::Node| matches!(node.kind(), "source_file" | "block" | "record_body");
    let mut cursor = node.walk();
    let mut faulty = node
        .children(&mut cursor)
        .filter(tree_sitter::Node::has_error);
    is_list(&node)
        || (!node.is_error() && !node.is_missing() && faulty.all(|child| is_list(&child)))
}

fn lower(tree: &tree_sitter::Tree, language: &Language) -> Result<Vec<Entry>> {
    let kinds: Vec<Option<Kind>> = (0..language.node_kind_count() as u16)
        .map(|id| {
            let name = language.node_kind_for_id(id)?;
            let kind = name.parse().unwrap_or(Kind::Other);
            language.node_kind_is_named(id).then_some(kind)
        })
        .collect();
    let roles: Vec<Role> = (0..=language.field_count() as u16)
        .map(|id| language.field_name_for_id(id)?.parse().ok())
        .map(|role| role.unwrap_or(Role::Other))
        .collect();

    let mut entries: Vec<Entry> = Vec::new();
    let mut parents = Vec::new();
    // Counting the named siblings spares the cursor the punctuation after the last.
    let mut unvisited = 1;
    let has_error = tree.root_node().has_error();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        let kind = kinds
            .get(usize::from(node.kind_id()))
            .copied()
            .unwrap_or(Some(Kind::Broken));
        if let Some(mut kind) = kind {
            if entries.is_empty() {
                kind = Kind::SourceFile;
            } else if has_error && node.has_error() && !is_usable(node) {
                kind = Kind::Broken;
            }
            let span = Span::new(node.byte_range());
            if kind == Kind::Directive {
                fail!(at span, "a preprocessor directive must start its line");
            }
            if parents.len() > limits::SYNTAX_DEPTH {
                refuse!(at span, "syntax nests deeper than the limit of {}", limits::SYNTAX_DEPTH);
            }
            let index = entries.len();
            entries.push(Entry {
                kind,
                role: roles[cursor.field_id().map_or(0, |id| usize::from(id.get()))],
                span,
                next: index as u32 + 1,
            });
            unvisited -= 1;
            let is_token = matches!(
                kind,
                Kind::String | Kind::CodeBlock | Kind::PrimitiveType | Kind::Broken
            );
            let children = node.named_child_count();
            if !is_token && children > 0 && cursor.goto_first_child() {
                parents.push((index, std::mem::replace(&mut unvisited, children)));
                continue;
            }
        }
        while unvisited == 0 || !cursor.goto_next_sibling() {
            let Some((parent, siblings)) = parents.pop() else {
                return Ok(entries);
            };
            entries[parent].next = entries.len() as u32;
            unvisited = siblings;
            cursor.goto_parent();
        }
    }
}

impl Tree<'_> {
    pub fn root(&self) -> Node<'_> {
        Node {
            tree: self,
            index: 0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    pub fn kind(self) -> Kind {
        self.entry().kind
    }

    pub fn span(self) -> Span {
        self.entry().span
    }

    pub fn text(self) -> &'a str {
        let Span { start, end } = self.span();
        &self.tree.text[start as usize..end as usize]
    }

    /// The punctuation that follows the node.
    pub fn next_character(self) -> Option<char> {
        let rest = &self.tree.text[self.span().end as usize..];
        rest.trim_start().chars().next()
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.entry().next;
        let at = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.entry().next))
    }

    pub fn all(self, role: Role) -> impl Iterator<Item = Self> + Clone {
        self.children()
            .filter(move |child| child.entry().role == role)
    }

    pub fn optional(self, role: Role) -> Option<Self> {
        self.all(role).next()
    }

    pub fn required(self, role: Role) -> Self {
        self.optional(role).expect("the grammar requires the field")
    }

    /// The children of the child with this role, if there is one.
    pub fn list(self, role: Role) -> impl Iterator<Item = Self> {
        self.optional(role).into_iter().flat_map(Self::children)
    }
}
