//! Where parsing first went wrong in a statement, and what would have been right there.
//!
//! A tree keeps neither, but each token knows the parser's state in which it was read, and the
//! language's lookahead lists what may come in that state. States are shared between contexts, so the
//! list may be too generous, and what is in doubt is put to the parser.

use std::ops::Range;

use tree_sitter::{Node, Parser, Tree, TreeCursor};

use super::found::{ends_line, found_at, next_token};
use super::{Code, Diagnostic};
use crate::document::parser;
use crate::lexer::{self, TokenKind};

/// How many bytes may be parsed again for one document. After that, messages say less.
const BUDGET: usize = 4 << 20;
/// A longer statement is not parsed again.
const MAX_STATEMENT: usize = 16 << 10;
/// How far past the error node the token that the parser refused may reach.
const LOOKAHEAD: usize = 256;

const BAD_ESCAPE: &str = r#"expected an escape: `\n`, `\t`, `\"`, `\\` or two hexadecimal digits"#;
const OPEN_STRING: &str = "expected `\"`: a string must end on its line";

const REGION_OPENING: &str = "module {\n";
/// It fits only after a whole statement.
const NEXT_STATEMENT: &str = "\n%v = a.b %v";

/// A sample of a sort of token, its description, and the samples that it makes needless to mention.
#[rustfmt::skip]
const SAMPLES: &[(&str, &str, &[&str])] = &[
    ("\"a.b\"()", "an operation", &["%v", "\"s\"", "word", "i1", "unit", "unknown", "eq", "oeq", "nsw", "fast", "to", "at", "x"]),
    ("word", "a name", &["i1", "unit", "unknown", "eq", "oeq", "nsw", "fast", "to", "at", "x"]),
    ("unit", "an attribute", &["i1", "1", "1.5", "\"s\"", "@s", "(", "[", "{", "#-}"]),
    ("i1", "a type", &["("]),
    ("unknown", "a location", &["\"s\"", "#-}"]),
    ("eq", "an integer predicate, such as `eq` or `slt`", &["\"s\""]),
    ("oeq", "a float predicate, such as `oeq` or `olt`", &["\"s\""]),
    ("nsw", "a flag: `nsw`, `nuw` or `none`", &["\"s\""]),
    ("fast", "a fastmath flag, such as `fast` or `nnan`", &["\"s\""]),
    ("%v", "a value", &[]),
    ("@s", "a symbol", &[]),
    ("^b", "a block", &[]),
    ("1.5", "a number", &["1"]),
    ("1", "an integer", &[]),
    ("\"s\"", "a string", &[]),
];

const PUNCTUATION: &[&str] = &[
    "to", "at", "x", ",", ":", "=", "->", ">=", "(", "[", "{", "<", ")", "]", "}", ">", "#-}",
];
const CLOSERS: &[&str] = &[")", "]", "}", ">"];

/// The state in which the runtime reads tokens while it looks for a way past an error.
const RECOVERING: u16 = 0;
/// Put after a text. The comment tells in which state the text leaves the parser, and no recovery can
/// make use of the character after it, so none takes the text apart.
const SENTINEL: &[u8] = b" //\n\x01";

/// What a tree shows of how far the parser got.
struct Trace<'t> {
    /// The tokens before `sound_until`.
    tokens: Vec<Node<'t>>,
    /// The last comment before it.
    comment: Option<Node<'t>>,
    /// No token from here on was read before the first error, though that may have come earlier.
    sound_until: Option<usize>,
}

impl<'t> Trace<'t> {
    fn of(tree: &'t Tree) -> Self {
        let mut trace = Self {
            tokens: Vec::new(),
            comment: None,
            sound_until: None,
        };
        let mut cursor = tree.walk();
        // For each node above the cursor, whether it is an `ERROR`.
        let mut in_error = Vec::new();
        // The last token, if it is in no node but an `ERROR`.
        let mut loose = None;
        loop {
            let node = cursor.node();
            let is_token = node.child_count() == 0 || node.kind() == "string";
            let lacks_hidden_token = || {
                node.children(&mut node.walk())
                    .all(|child| !child.has_error())
            };
            if node.kind() == "comment" {
                trace.comment = Some(node);
            } else if is_token {
                // The runtime gives up a statement for a token that can start the next.
                let restarts = loose
                    .is_some_and(|last| starts_statement(node.parse_state()) && !opens_block(last));
                if node.has_error() || node.is_missing() || restarts || !was_in_lookahead(node) {
                    trace.limit(node.start_byte());
                }
                loose = Some(node).filter(|_| in_error.last() == Some(&true));
                if trace
                    .sound_until
                    .is_none_or(|limit| node.start_byte() < limit)
                {
                    trace.tokens.push(node);
                } else if !node.byte_range().is_empty() {
                    return trace;
                }
            } else if node.is_error() && !goes_on_in_next(&cursor)
                || !node.is_error() && node.has_error() && lacks_hidden_token()
            {
                trace.limit(node.end_byte());
            }
            if !is_token && cursor.goto_first_child() {
                in_error.push(node.is_error());
                continue;
            }
            while !cursor.goto_next_sibling() {
                if in_error.pop().is_none() || !cursor.goto_parent() {
                    return trace;
                }
            }
        }
    }

    fn limit(&mut self, offset: usize) {
        self.sound_until = Some(self.sound_until.map_or(offset, |limit| limit.min(offset)));
    }
}

fn lookahead_names(state: u16) -> Vec<String> {
    let lookahead = crate::language().lookahead_iterator(state);
    lookahead.map_or_else(Vec::new, |mut symbols| {
        symbols.iter_names().map(Into::into).collect()
    })
}

fn starts_statement(state: u16) -> bool {
    let language = crate::language();
    language.next_state(state, language.id_for_node_kind("custom_operation", true)) != RECOVERING
}

fn opens_block(token: Node<'_>) -> bool {
    let after = token.next_parse_state();
    let starts_chunk = || {
        lookahead_names(after)
            .iter()
            .any(|name| name == "_chunk_start")
    };
    token.kind() == "{" || after != RECOVERING && starts_chunk()
}

/// Recovery from deep brackets leaves a row of `ERROR` nodes for one error.
fn goes_on_in_next(error: &TreeCursor<'_>) -> bool {
    let mut next = error.clone();
    next.goto_next_sibling() && next.node().is_error()
}

fn was_in_lookahead(token: Node<'_>) -> bool {
    let lookahead = crate::language().lookahead_iterator(token.parse_state());
    let is_listed =
        lookahead.is_none_or(|mut symbols| symbols.any(|symbol| symbol == token.grammar_id()));
    // A string with escapes is no single token.
    token.child_count() > 0 || token.parse_state() != RECOVERING && is_listed
}

/// Those of `PUNCTUATION` that the language lists for `state`.
fn punctuation_in(state: u16) -> Vec<&'static str> {
    let names = lookahead_names(state);
    // The scanner puts a token of its own before most closing braces, so they are always worth a try.
    let listed = |mark: &&str| *mark == "}" || names.iter().any(|name| name == mark);
    PUNCTUATION.iter().copied().filter(listed).collect()
}

/// The fault in the string with which `text` starts: where it is, and what is expected there.
fn string_fault(text: &[u8]) -> Option<(usize, &'static str)> {
    let mut rest = text.strip_prefix(b"\"")?;
    loop {
        rest = match rest {
            [b'"', ..] => return None,
            [b'\\', b'"' | b'\\' | b'n' | b't', rest @ ..] => rest,
            [b'\\', high, low, rest @ ..]
                if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() =>
            {
                rest
            }
            [b'\\', ..] => return Some((text.len() - rest.len(), BAD_ESCAPE)),
            [] | [b'\n' | b'\x0b' | b'\x0c', ..] | [b'\r', b'\n', ..] => {
                return Some((text.len() - rest.len(), OPEN_STRING));
            }
            [_, rest @ ..] => rest,
        };
    }
}

pub struct Explainer {
    parser: Parser,
    spent: usize,
}

impl Default for Explainer {
    fn default() -> Self {
        Self {
            parser: parser(),
            spent: 0,
        }
    }
}

impl Explainer {
    fn parse(&mut self, text: &[u8]) -> Option<Tree> {
        self.spent += text.len() + LOOKAHEAD;
        self.parser.parse(text, None)
    }

    /// The state in which `text` leaves the parser, if that meets no error in it.
    fn state_after(&mut self, text: &[u8]) -> Option<u16> {
        let tree = self.parse(&[text, SENTINEL].concat())?;
        let trace = Trace::of(&tree);
        let sentinel = trace
            .comment
            .filter(|comment| comment.start_byte() > text.len())?;
        let is_sound = trace.sound_until.is_none_or(|limit| limit > text.len());
        Some(sentinel.parse_state()).filter(|&state| is_sound && state != RECOVERING)
    }

    fn accepts(&mut self, prefix: &[u8], sample: &str) -> bool {
        self.state_after(&[prefix, b" ", sample.as_bytes()].concat())
            .is_some()
    }

    /// The length of what the parser accepts of `text`, or `None` if it finds no error.
    fn accepted_length(&mut self, text: &[u8]) -> Option<usize> {
        let tree = self.parse(text)?;
        let trace = Trace::of(&tree);
        let limit = trace.sound_until?;
        let is_broken_string =
            |token: &lexer::Token| string_fault(&text[token.range.start..]).is_some();
        let broken_string = lexer::tokens(text, 0).find(is_broken_string);
        let limit = broken_string.map_or(limit, |string| limit.min(string.range.start));
        // A hidden token, such as a number in a location, is not among the tree's.
        let lexed = lexer::tokens(text, 0)
            .filter(|token| token.kind != TokenKind::Comment)
            .map(|token| token.range.end);
        let mut ends: Vec<_> = trace
            .tokens
            .iter()
            .map(Node::end_byte)
            .chain(lexed)
            .collect();
        ends.retain(|&end| end <= limit);
        ends.sort_unstable();
        ends.dedup();
        let mut gets_through = |&end: &usize| self.state_after(&text[..end]).is_some();
        let accepted = match ends.last() {
            Some(last) if gets_through(last) => ends.len(),
            _ => ends.partition_point(gets_through),
        };
        Some(ends[..accepted].last().copied().unwrap_or(0))
    }

    /// `None` if it would cost too much, or the error does not recur out of its context.
    pub fn explain(
        &mut self,
        source: &[u8],
        statement: Range<usize>,
        in_region: bool,
    ) -> Option<Diagnostic> {
        if self.spent > BUDGET {
            return None;
        }
        let opening = if in_region { REGION_OPENING } else { "" };
        let end = source
            .len()
            .min(statement.end.min(statement.start + MAX_STATEMENT) + LOOKAHEAD);
        let text = [opening.as_bytes(), &source[statement.start..end]].concat();
        let accepted = self.accepted_length(&text)?.max(opening.len());
        let offset = statement.start + accepted - opening.len();
        if offset > statement.end || offset > statement.start + MAX_STATEMENT {
            return None;
        }

        let prefix = &text[..accepted];
        let next = next_token(source, offset);
        if let Some((at, message)) = string_fault(&source[next..])
            && (self.accepts(prefix, "\"s\"") || self.accepts(prefix, "\"a.b\"()"))
        {
            return Some(Diagnostic::error(
                Code::Syntax,
                found_at(source, next + at).0,
                message,
            ));
        }
        if next < source.len() && ends_line(source, offset) && self.accepts(prefix, NEXT_STATEMENT)
        {
            let (range, found) = found_at(source, next);
            return Some(Diagnostic::error(
                Code::Syntax,
                range,
                format!("expected an operation, found {found}"),
            ));
        }
        let samples = SAMPLES
            .iter()
            .map(|&(sample, ..)| sample)
            .chain(punctuation_in(self.state_after(prefix)?));
        let fitting: Vec<_> = samples
            .filter(|sample| self.accepts(prefix, sample))
            .collect();
        let (range, found) = found_at(source, offset);
        let message = format!("expected {}, found {found}", describe(fitting)?);
        Some(Diagnostic::error(Code::Syntax, range, message))
    }
}

fn describe(mut fitting: Vec<&str>) -> Option<String> {
    let is_free_form = ["word", "@s", "=", "->"]
        .iter()
        .all(|sample| fitting.contains(sample));
    if is_free_form {
        let closer = CLOSERS
            .iter()
            .find(|closer| fitting.contains(closer) && **closer != "}");
        let closer = closer.or(fitting.iter().find(|sample| **sample == "}"));
        return Some(
            closer.map_or("the rest of the operation".to_owned(), |closer| {
                format!("`{closer}`")
            }),
        );
    }
    let mut words = Vec::new();
    for (sample, description, covered) in SAMPLES {
        if fitting.contains(sample) {
            words.push((*description).to_owned());
            fitting.retain(|other| !covered.contains(other));
        }
    }
    words.extend(
        PUNCTUATION
            .iter()
            .filter(|mark| fitting.contains(mark))
            .map(|mark| format!("`{mark}`")),
    );
    let last = words.pop()?;
    Some(if words.is_empty() {
        last
    } else {
        format!("{} or {last}", words.join(", "))
    })
}
