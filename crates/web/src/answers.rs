//! Answers as the page's JSON.

use mlir_ide::{Completions, Hover, Kind, Place, Problem};
use serde_json::{Value, json};
use tree_sitter_mlir::{Code, Edit, Severity};

use crate::offsets::Offsets;

/// More would slow the page down, and tell its reader nothing.
const MAX_PROBLEMS: usize = 200;

pub fn edits(edits: &[Edit], offsets: &Offsets) -> Value {
    let edit = |edit: &Edit| {
        let [from, to] = offsets.span(&edit.range);
        json!({ "from": from, "to": to, "insert": edit.text })
    };
    edits.iter().map(edit).collect()
}

/// If a dialect `uses_stand_in`, what is wrong with its records may be a gap in that.
pub fn problems(problems: &[Problem], uses_stand_in: bool, offsets: &Offsets) -> Value {
    let problem = |problem: &Problem| {
        let fixes = (problem.fixes.iter())
            .map(|fix| json!({ "title": fix.title, "edits": edits(&fix.edits, offsets) }));
        let is_doubtful = uses_stand_in
            && matches!(problem.code, Code::TableGen | Code::Definition)
            && !problem.message.starts_with("syntax error");
        json!({
            "span": offsets.span(&problem.range),
            "severity": if problem.severity == Severity::Error && !is_doubtful { "error" } else { "warning" },
            "code": problem.code.name(),
            "message": problem.message,
            "fixes": fixes.collect::<Value>(),
        })
    };
    let listed: Value = problems.iter().take(MAX_PROBLEMS).map(problem).collect();
    json!({ "total": problems.len(), "listed": listed })
}

pub fn hover(hover: &Hover, offsets: &Offsets) -> Value {
    let blocks =
        (hover.markup.blocks()).map(|(text, is_code)| json!({ "text": text, "isCode": is_code }));
    json!({ "span": offsets.span(&hover.range), "blocks": blocks.collect::<Value>() })
}

pub fn place(place: &Place, offsets: &Offsets) -> Value {
    match place.other_file() {
        Some((path, text)) => json!({ "path": path, "span": Offsets::of(text).span(&place.range) }),
        None => json!({ "span": offsets.span(&place.range) }),
    }
}

/// CodeMirror's name for its icon.
fn icon(kind: Kind) -> &'static str {
    match kind {
        Kind::Operation | Kind::Function => "function",
        Kind::Variable | Kind::Parameter => "variable",
        Kind::Module | Kind::File => "namespace",
        Kind::Type | Kind::Class => "type",
        Kind::Constant | Kind::Label | Kind::Regex => "constant",
        Kind::Field => "property",
        Kind::Case => "enum",
        Kind::Keyword => "keyword",
    }
}

pub fn completions(found: &Completions, offsets: &Offsets) -> Value {
    let items = found.items.iter().map(|item| {
        json!({
            "from": offsets.units(item.range.start),
            "label": item.label,
            "detail": item.detail,
            "type": icon(item.kind),
            "snippet": item.snippet,
        })
    });
    items.collect()
}
