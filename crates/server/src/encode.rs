//! Answers as the protocol's types.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use lsp_types as lsp;
use lsp_types::{CompletionItemKind as ItemKind, DiagnosticSeverity, SymbolKind};
use mlir_ide::{Completion, Edited, Fold, Kind, Markup, Place, Problem, Signature, Symbol, Token};
use mlir_source::Files;
use tree_sitter_mlir::{Edit, Severity, counted};

use crate::capabilities::{Abilities, KindSet, TOKEN_TYPES};
use crate::positions::Positions;
use crate::uri;

/// Deeper entries are listed at this depth, since JSON is written and read by recursion.
const MAX_NESTING: usize = 40;
/// More would slow an editor down, and tell its user nothing.
const MAX_DIAGNOSTICS: usize = 1000;

/// Knows the file that was asked about, and each other that an answer has named.
pub struct Encoder<'a> {
    pub uri: &'a str,
    pub text: &'a str,
    pub positions: &'a Positions,
    pub abilities: Abilities,
    /// The client's own spelling of each open file, by its identity.
    pub open: &'a HashMap<PathBuf, String>,
    pub others: HashMap<PathBuf, (lsp::Uri, Positions)>,
    /// What to show the user along with the answer.
    pub notice: Option<String>,
}

/// What it is in a menu, in an outline, and as a token.
fn names_of(kind: Kind) -> (ItemKind, SymbolKind, &'static str) {
    match kind {
        Kind::Operation => (ItemKind::Method, SymbolKind::Method, "method"),
        Kind::Variable => (ItemKind::Variable, SymbolKind::Variable, "variable"),
        Kind::Parameter => (ItemKind::Variable, SymbolKind::Variable, "parameter"),
        Kind::Label => (ItemKind::Reference, SymbolKind::Key, "label"),
        Kind::Function => (ItemKind::Function, SymbolKind::Function, "function"),
        Kind::Module => (ItemKind::Module, SymbolKind::Module, "namespace"),
        Kind::Type => (ItemKind::Struct, SymbolKind::Struct, "type"),
        Kind::Constant => (ItemKind::Constant, SymbolKind::Constant, "enumMember"),
        Kind::Class => (ItemKind::Class, SymbolKind::Class, "class"),
        Kind::Field => (ItemKind::Field, SymbolKind::Field, "property"),
        Kind::Case => (ItemKind::EnumMember, SymbolKind::EnumMember, "enumMember"),
        Kind::Keyword => (ItemKind::Keyword, SymbolKind::Key, "keyword"),
        Kind::Regex => (ItemKind::Text, SymbolKind::String, "regexp"),
        Kind::File => (ItemKind::File, SymbolKind::File, "namespace"),
    }
}

/// The nearest that every client knows, for a kind that is newer than some.
fn common_names_of(kind: Kind) -> (ItemKind, SymbolKind) {
    match kind {
        Kind::Type => (ItemKind::Class, SymbolKind::Class),
        _ => (ItemKind::Value, SymbolKind::Constant),
    }
}

fn symbol_kind(kind: Kind, known: KindSet) -> SymbolKind {
    known.choose(names_of(kind).1, common_names_of(kind).1)
}

#[expect(deprecated, reason = "a field must be given even to leave it out")]
pub fn flat_symbol(
    name: &str,
    kind: Kind,
    location: lsp::Location,
    known: KindSet,
) -> lsp::SymbolInformation {
    lsp::SymbolInformation {
        base_symbol_information: lsp::BaseSymbolInformation::new(
            name.into(),
            symbol_kind(kind, known),
            None,
            None,
        ),
        location,
        deprecated: None,
    }
}

pub fn diagnostic(
    range: lsp::Range,
    severity: DiagnosticSeverity,
    message: &str,
) -> lsp::Diagnostic {
    lsp::Diagnostic {
        range,
        severity: Some(severity),
        source: Some("mlir-syntax".into()),
        message: message.to_owned().into(),
        ..Default::default()
    }
}

pub fn markup(markup: &Markup, is_markdown: bool) -> lsp::MarkupContent {
    if is_markdown {
        return lsp::MarkupContent::new(lsp::MarkupKind::Markdown, markup.to_markdown());
    }
    lsp::MarkupContent::new(lsp::MarkupKind::PlainText, markup.to_plain_text())
}

impl Encoder<'_> {
    pub fn position(&self, offset: usize) -> lsp::Position {
        self.positions.position(self.text, offset)
    }

    pub fn span(&self, range: &Range<usize>) -> lsp::Range {
        self.positions.span(self.text, range)
    }

    /// Tells the user of the lines that some edits may break. Neighbours with one message share it.
    pub fn warn_of<E>(&mut self, edited: &Edited<E>) {
        let mut notices = Vec::new();
        for alike in edited.warnings.chunk_by(|a, b| a.message == b.message) {
            let lines = alike
                .iter()
                .map(|it| self.position(it.range.start).line + 1);
            let lines = Vec::from_iter(lines.map(|it| it.to_string())).join(", ");
            let noun = if alike.len() == 1 { "Line" } else { "Lines" };
            notices.push(format!("{noun} {lines}: {}.", alike[0].message));
        }
        self.notice = (!notices.is_empty()).then(|| notices.join("\n"));
    }

    pub fn location(&mut self, place: &Place) -> lsp::Location {
        let Some((path, text)) = place.other_file() else {
            return lsp::Location::new(self.uri.into(), self.span(&place.range));
        };
        let encoding = self.abilities.encoding;
        let index = || match self.open.get(&Files::identity(path)) {
            Some(uri) => (uri.clone().into(), Positions::new(text, encoding)),
            None => (uri::from_path(path), Positions::of_saved(text, encoding)),
        };
        let (uri, positions) = self.others.entry(path.to_owned()).or_insert_with(index);
        lsp::Location::new(uri.clone(), positions.span(text, &place.range))
    }

    pub fn edits(&self, edits: &[Edit]) -> Vec<lsp::TextEdit> {
        let edit = |it: &Edit| lsp::TextEdit::new(self.span(&it.range), it.text.clone());
        edits.iter().map(edit).collect()
    }

    pub fn problem(&mut self, problem: &Problem) -> lsp::Diagnostic {
        let severity = match problem.severity {
            Severity::Error => DiagnosticSeverity::Error,
            _ => DiagnosticSeverity::Warning,
        };
        let mut encoded = diagnostic(self.span(&problem.range), severity, &problem.message);
        encoded.code = Some(problem.code.name().to_owned().into());
        if self.abilities.related_places {
            let related = problem.related.iter().map(|(place, message)| {
                lsp::DiagnosticRelatedInformation::new(self.location(place), message.clone())
            });
            encoded.related_information = Some(related.collect());
        }
        encoded
    }

    pub fn diagnostics(&mut self, problems: &[Problem]) -> Vec<lsp::Diagnostic> {
        let (shown, rest) = problems.split_at(problems.len().min(MAX_DIAGNOSTICS));
        let mut list: Vec<_> = shown.iter().map(|it| self.problem(it)).collect();
        if let Some(next) = rest.first() {
            let count = counted(rest.len(), "more fault");
            let (range, message) = (
                self.span(&next.range),
                format!("not shown, from here on: {count}"),
            );
            list.push(diagnostic(range, DiagnosticSeverity::Information, &message));
        }
        list
    }

    pub fn completion(&self, rank: usize, item: Completion) -> lsp::CompletionItem {
        let (format, text) = match item.snippet {
            Some(snippet) if self.abilities.snippets => (lsp::InsertTextFormat::Snippet, snippet),
            _ => (lsp::InsertTextFormat::PlainText, item.label.clone()),
        };
        let known = self.abilities.completion_kinds;
        lsp::CompletionItem {
            label: item.label,
            kind: Some(known.choose(names_of(item.kind).0, common_names_of(item.kind).0)),
            detail: Some(item.detail),
            sort_text: Some(format!("{rank:06}")),
            insert_text_format: Some(format),
            text_edit: Some(lsp::TextEdit::new(self.span(&item.range), text).into()),
            ..Default::default()
        }
    }

    pub fn signature(&self, signature: Signature) -> lsp::SignatureHelp {
        let Signature {
            label,
            parameters,
            active,
            summary,
        } = signature;
        let active = active.filter(|&index| index < parameters.len());
        // Clients count UTF-16's units in a label, whatever was agreed for files.
        let column = |offset: usize| label[..offset].encode_utf16().count() as u32;
        let parameters = parameters.into_iter().map(|(range, about)| {
            let name = if self.abilities.label_offsets {
                (column(range.start), column(range.end)).into()
            } else {
                label[range].to_owned().into()
            };
            lsp::ParameterInformation::new(name, Some(about.into()))
        });
        let (parameters, active) = match active {
            Some(index) => (
                parameters.collect(),
                Some(lsp::ActiveParameter::Int(index as u32)),
            ),
            None if self.abilities.no_active_parameter => {
                (parameters.collect(), Some(lsp::ActiveParameter::Null))
            }
            // Such a client would mark the first, if it were told of any.
            None => (Vec::new(), None),
        };
        let summary = markup(&summary, self.abilities.signature_markdown).into();
        let only = lsp::SignatureInformation::new(label, Some(summary), Some(parameters), None);
        lsp::SignatureHelp::new(vec![only], Some(0), active)
    }

    pub fn tokens(&self, tokens: &[Token]) -> lsp::SemanticTokens {
        let (mut data, mut last) = (Vec::with_capacity(tokens.len()), lsp::Position::default());
        for token in tokens {
            let lsp::Range { start, end } = self.span(&token.range);
            let name = names_of(token.kind).2;
            let kind = TOKEN_TYPES.iter().position(|it| *it == name);
            let Some(kind) = kind.filter(|_| start.line == end.line) else {
                continue;
            };
            if start.line != last.line {
                last.character = 0;
            }
            data.push(lsp::SemanticToken {
                delta_line: start.line - last.line,
                delta_start: start.character - last.character,
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: token.is_definition.into(),
            });
            last = start;
        }
        lsp::SemanticTokens::new(None, data)
    }

    /// A client shows one fold for each line.
    pub fn folds(&self, folds: &[Fold]) -> Vec<lsp::FoldingRange> {
        let fold = |fold: &Fold| lsp::FoldingRange {
            start_line: self.position(fold.range.start).line,
            end_line: self.position(fold.range.end).line,
            kind: fold.is_comment.then_some(lsp::FoldingRangeKind::Comment),
            ..Default::default()
        };
        let mut folds: Vec<_> = folds.iter().map(fold).collect();
        folds.sort_by_key(|it| (it.start_line, u32::MAX - it.end_line));
        folds.dedup_by_key(|it| it.start_line);
        folds
    }

    /// `ranges` grow around `offset`.
    pub fn selection(&self, offset: usize, ranges: &[Range<usize>]) -> lsp::SelectionRange {
        let mut nested = None;
        for range in ranges.iter().take(MAX_NESTING).rev() {
            nested = Some(lsp::SelectionRange::new(
                self.span(range),
                nested.map(Box::new),
            ));
        }
        nested.unwrap_or_else(|| lsp::SelectionRange::new(self.span(&(offset..offset)), None))
    }

    pub fn flat_symbol(&self, symbol: &Symbol, known: KindSet) -> lsp::SymbolInformation {
        let location = lsp::Location::new(self.uri.into(), self.span(&symbol.name_range));
        flat_symbol(&symbol.name, symbol.kind, location, known)
    }

    /// Takes those of `symbols` that start before `end`.
    #[expect(deprecated, reason = "a field must be given even to leave it out")]
    pub fn nested_symbols(
        &self,
        symbols: &mut &[Symbol],
        end: usize,
        depth: usize,
    ) -> Vec<lsp::DocumentSymbol> {
        let mut list = Vec::new();
        while let [symbol, rest @ ..] = *symbols
            && symbol.range.start < end
        {
            *symbols = rest;
            let children = || self.nested_symbols(symbols, symbol.range.end, depth + 1);
            list.push(lsp::DocumentSymbol {
                name: symbol.name.clone(),
                detail: Some(symbol.detail.clone()),
                kind: symbol_kind(symbol.kind, self.abilities.outline_kinds),
                range: self.span(&symbol.range),
                selection_range: self.span(&symbol.name_range),
                children: (depth < MAX_NESTING).then(children),
                tags: None,
                deprecated: None,
            });
        }
        list
    }
}
