//! The tree, and its tokens, which are right even where the tree is not.

use std::ops::Range;

use tree_sitter::Node;
use tree_sitter_tablegen::Document;

use crate::tree::walk;

pub const KEYWORDS: [&str; 25] = [
    "assert",
    "bit",
    "bits",
    "class",
    "code",
    "dag",
    "def",
    "defm",
    "defset",
    "deftype",
    "defvar",
    "dump",
    "else",
    "false",
    "field",
    "foreach",
    "if",
    "in",
    "include",
    "int",
    "let",
    "list",
    "multiclass",
    "string",
    "then",
];

pub struct Syntax {
    document: Document,
    /// Without comments and directives. A string or a code block is one token.
    pub tokens: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

pub fn is_word_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn is_identifier(text: &str) -> bool {
    let is_reserved = KEYWORDS.contains(&text) || text == "true";
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(is_word_part)
        && !is_reserved
}

impl Syntax {
    pub fn of(text: &str) -> Self {
        let document = Document::parse(text)
            .or_else(|| Document::parse(""))
            .expect("no text is too long");
        let (mut tokens, mut comments) = (Vec::new(), Vec::new());
        walk(document.tree().root_node(), |node| {
            let kind = node.kind();
            let is_comment = kind.ends_with("_comment");
            let is_token = node.child_count() == 0 || matches!(kind, "string" | "code_block");
            if is_comment {
                comments.push(node.byte_range());
            } else if kind.ends_with("_directive") {
                return false;
            } else if is_token && text.get(node.byte_range()).is_some_and(|it| !it.is_empty()) {
                tokens.push(node.byte_range());
            }
            !is_token && !is_comment
        });
        Self {
            document,
            tokens,
            comments,
        }
    }

    pub fn root(&self) -> Node<'_> {
        self.document.tree().root_node()
    }

    /// The tokens that end at or before `offset`.
    pub fn before(&self, offset: usize) -> &[Range<usize>] {
        &self.tokens[..self.tokens.partition_point(|token| token.end <= offset)]
    }
}
