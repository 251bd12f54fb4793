//! Answers as the protocol's JSON.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use mlir_ide::{Completion, Edited, Fold, Kind, Markup, Place, Problem, Signature, Symbol, Token};
use mlir_source::Files;
use serde_json::{Value, json};
use tree_sitter_mlir::{Edit, Severity};

use crate::capabilities::{Abilities, TOKEN_TYPES};
use crate::positions::{Position, Positions, Span};
use crate::uri;

/// Deeper entries are listed at this depth, since JSON is written and read by recursion.
const MAX_NESTING: usize = 40;

/// Knows the file that was asked about, and each other that an answer has named.
pub struct Encoder<'a> {
    pub uri: &'a str,
    pub text: &'a str,
    pub positions: &'a Positions,
    pub abilities: Abilities,
    /// The client's own spelling of each open file, by its identity.
    pub open: &'a HashMap<PathBuf, String>,
    pub others: HashMap<PathBuf, (String, Positions)>,
    /// What to show the user along with the answer.
    pub notice: Option<String>,
}

/// Its `CompletionItemKind`, its `SymbolKind` and its type of token.
fn names_of(kind: Kind) -> (u8, u8, &'static str) {
    match kind {
        Kind::Operation => (2, 6, "method"),
        Kind::Variable => (6, 13, "variable"),
        Kind::Parameter => (6, 13, "parameter"),
        Kind::Label => (18, 20, "label"),
        Kind::Function => (3, 12, "function"),
        Kind::Module => (9, 2, "namespace"),
        Kind::Type => (22, 23, "type"),
        Kind::Constant => (21, 14, "enumMember"),
        Kind::Class => (7, 5, "class"),
        Kind::Field => (5, 8, "property"),
        Kind::Case => (20, 22, "enumMember"),
        Kind::Keyword => (14, 20, "keyword"),
        Kind::File => (17, 1, "namespace"),
    }
}

pub fn markup(markup: &Markup, is_markdown: bool) -> Value {
    match is_markdown {
        true => json!({ "kind": "markdown", "value": markup.to_markdown() }),
        false => json!({ "kind": "plaintext", "value": markup.to_plain_text() }),
    }
}

impl Encoder<'_> {
    pub fn position(&self, offset: usize) -> Position {
        self.positions.position(self.text, offset)
    }

    /// Tells the user of the lines that some edits may break. Neighbours with one message share it.
    pub fn warn_of<E>(&mut self, edited: &Edited<E>) {
        let mut notices = Vec::new();
        for alike in edited.warnings.chunk_by(|a, b| a.message == b.message) {
            let lines = alike
                .iter()
                .map(|it| (self.position(it.range.start).line + 1).to_string());
            let noun = if alike.len() == 1 { "Line" } else { "Lines" };
            notices.push(format!(
                "{noun} {}: {}.",
                Vec::from_iter(lines).join(", "),
                alike[0].message
            ));
        }
        self.notice = (!notices.is_empty()).then(|| notices.join("\n"));
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        self.positions.span(self.text, range)
    }

    fn other(&mut self, path: &Path, text: &str) -> &(String, Positions) {
        self.others.entry(path.to_owned()).or_insert_with(|| {
            match self.open.get(&Files::identity(path)) {
                Some(uri) => (uri.clone(), Positions::new(text, self.abilities.encoding)),
                None => (
                    uri::from_path(path),
                    Positions::of_saved(text, self.abilities.encoding),
                ),
            }
        })
    }

    pub fn place(&mut self, place: &Place) -> (String, Span) {
        let Some((path, text)) = place.other_file() else {
            return (self.uri.to_owned(), self.span(&place.range));
        };
        let (uri, positions) = self.other(path, text);
        (uri.clone(), positions.span(text, &place.range))
    }

    pub fn location(&mut self, place: &Place) -> Value {
        let (uri, range) = self.place(place);
        json!({ "uri": uri, "range": range })
    }

    pub fn edits(&self, edits: &[Edit]) -> Value {
        edits
            .iter()
            .map(|edit| json!({ "range": self.span(&edit.range), "newText": edit.text }))
            .collect()
    }

    pub fn problem(&mut self, problem: &Problem) -> Value {
        let related: Vec<_> = (problem.related.iter())
            .map(|(place, message)| json!({ "location": self.location(place), "message": message }))
            .collect();
        json!({
            "range": self.span(&problem.range),
            "severity": if problem.severity == Severity::Error { 1 } else { 2 },
            "code": problem.code.name(),
            "source": "mlir-syntax",
            "message": problem.message,
            "relatedInformation": related,
        })
    }

    pub fn completion(&self, rank: usize, completion: &Completion) -> Value {
        let snippet = completion
            .snippet
            .as_ref()
            .filter(|_| self.abilities.snippets);
        json!({
            "label": completion.label,
            "kind": names_of(completion.kind).0,
            "detail": completion.detail,
            "sortText": format!("{rank:06}"),
            "insertTextFormat": if snippet.is_some() { 2 } else { 1 },
            "textEdit": { "range": self.span(&completion.range), "newText": snippet.unwrap_or(&completion.label) },
        })
    }

    pub fn signature(&self, signature: &Signature) -> Value {
        // Clients count UTF-16's units in a label, whatever was agreed for files.
        let column = |offset: usize| signature.label[..offset].encode_utf16().count();
        let parameters: Vec<_> = (signature.parameters.iter())
            .map(|(range, about)| json!({ "label": [column(range.start), column(range.end)], "documentation": about }))
            .collect();
        let summary = markup(&signature.summary, self.abilities.signature_markdown);
        json!({
            "activeSignature": 0,
            "activeParameter": signature.active.unwrap_or(parameters.len()),
            "signatures": [{ "label": signature.label, "documentation": summary, "parameters": parameters }],
        })
    }

    pub fn tokens(&self, tokens: &[Token]) -> Value {
        let (mut data, mut last) = (Vec::with_capacity(tokens.len() * 5), Position::default());
        for token in tokens {
            let Span { start, end } = self.span(&token.range);
            let kind = TOKEN_TYPES
                .iter()
                .position(|name| *name == names_of(token.kind).2);
            let Some(kind) = kind.filter(|_| start.line == end.line) else {
                continue;
            };
            let column = start.character
                - if start.line == last.line {
                    last.character
                } else {
                    0
                };
            data.extend([
                start.line - last.line,
                column,
                end.character - start.character,
                kind,
                token.is_definition.into(),
            ]);
            last = start;
        }
        Value::Object([("data".to_owned(), data.into())].into_iter().collect())
    }

    /// A client shows one fold for each line.
    pub fn folds(&self, folds: &[Fold]) -> Value {
        let mut lines: Vec<_> = folds
            .iter()
            .map(|fold| (self.span(&fold.range), fold.is_comment))
            .collect();
        lines.sort_by_key(|(span, _)| (span.start.line, usize::MAX - span.end.line));
        lines.dedup_by_key(|(span, _)| span.start.line);
        let fold = |(span, is_comment): (Span, bool)| match is_comment {
            true => {
                json!({ "startLine": span.start.line, "endLine": span.end.line, "kind": "comment" })
            }
            false => json!({ "startLine": span.start.line, "endLine": span.end.line }),
        };
        lines.into_iter().map(fold).collect()
    }

    /// `ranges` grow around `offset`.
    pub fn selection(&self, offset: usize, ranges: &[Range<usize>]) -> Value {
        let nested =
            ranges
                .iter()
                .take(MAX_NESTING)
                .rev()
                .fold(None, |parent: Option<Value>, range| {
                    let mut selection = json!({ "range": self.span(range) });
                    if let Some(parent) = parent {
                        selection["parent"] = parent;
                    }
                    Some(selection)
                });
        nested.unwrap_or_else(|| json!({ "range": self.span(&(offset..offset)) }))
    }

    pub fn flat_symbol(&self, symbol: &Symbol) -> Value {
        let location = json!({ "uri": self.uri, "range": self.span(&symbol.name_range) });
        json!({ "name": symbol.name, "kind": names_of(symbol.kind).1, "location": location })
    }

    /// Takes those of `symbols` that start before `end`.
    pub fn nested_symbols(&self, symbols: &mut &[Symbol], end: usize, depth: usize) -> Value {
        let mut list = Vec::new();
        while let Some((symbol, rest)) = symbols
            .split_first()
            .filter(|(symbol, _)| symbol.range.start < end)
        {
            *symbols = rest;
            let mut entry = json!({
                "name": symbol.name,
                "detail": symbol.detail,
                "kind": names_of(symbol.kind).1,
                "range": self.span(&symbol.range),
                "selectionRange": self.span(&symbol.name_range),
            });
            if depth < MAX_NESTING {
                entry["children"] = self.nested_symbols(symbols, symbol.range.end, depth + 1);
            }
            list.push(entry);
        }
        list.into()
    }
}
