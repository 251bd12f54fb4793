//! What the client asks about a document.

use std::collections::HashMap;
use std::ops::Range;

use lsp_server::ErrorCode;
use lsp_types as lsp;
use mlir_ide::Features;
use serde_json::Value;

use crate::capabilities::APPLY_FIX;
use crate::encode::{Encoder, markup};
use crate::params::{DOCUMENT, Failure, Result, get, reply};
use crate::projects::Wait;
use crate::workspace::Workspace;

type Handler = fn(&dyn Features, &mut Encoder<'_>, &Value) -> Result<Value>;

fn handler(method: &str) -> Option<(Handler, Wait)> {
    let handler: Handler = match method.strip_prefix("textDocument/")? {
        "references" => return Some((references, Wait::ToTheEnd)),
        "rename" => return Some((rename, Wait::ToTheEnd)),
        "hover" => hover,
        "definition" => definition,
        "documentHighlight" => highlights,
        "prepareRename" => renamed_range,
        "completion" => completion,
        "signatureHelp" => signature,
        "codeAction" => fixes,
        "inlayHint" => hints,
        "semanticTokens/full" | "semanticTokens/range" => tokens,
        "documentSymbol" => outline,
        "foldingRange" => |file, out, _| reply(out.folds(&file.folds())),
        "selectionRange" => selections,
        "documentLink" => links,
        "formatting" | "rangeFormatting" => format,
        "onTypeFormatting" => format_typed,
        _ => return None,
    };
    Some((handler, Wait::Briefly))
}

fn offset(out: &Encoder<'_>, params: &Value) -> Result<usize> {
    Ok(out.positions.offset(out.text, get(params, "/position")?))
}

/// The whole file, if the request names no part.
fn range(out: &Encoder<'_>, params: &Value) -> Result<Range<usize>> {
    Ok(out.positions.range(out.text, get(params, "/range")?))
}

fn refusal(reason: String) -> Failure {
    Failure(ErrorCode::RequestFailed, reason)
}

fn hover(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    reply(file.hover(offset(out, params)?).map(|it| lsp::Hover {
        contents: markup(&it.markup, out.abilities.hover_markdown).into(),
        range: Some(out.span(&it.range)),
    }))
}

fn definition(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let places = file.definition(offset(out, params)?);
    reply(Vec::from_iter(places.iter().map(|it| out.location(it))))
}

fn references(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let mut found = file.references(offset(out, params)?);
    if get::<Option<bool>>(params, "/context/includeDeclaration")? == Some(false) {
        found.retain(|it| !it.is_definition);
    }
    reply(Vec::from_iter(
        found.iter().map(|it| out.location(&it.place)),
    ))
}

fn highlights(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    use lsp::DocumentHighlightKind::{Read, Write};
    let found = file.highlights(offset(out, params)?).into_iter();
    reply(Vec::from_iter(found.map(|it| lsp::DocumentHighlight {
        range: out.span(&it.place.range),
        kind: Some(if it.is_definition { Write } else { Read }),
    })))
}

fn renamed_range(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let range = file.renamed_range(offset(out, params)?);
    reply(range.map(|it| out.span(&it)))
}

fn rename(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let renamed = file.rename(offset(out, params)?, get(params, "/newName")?);
    let renamed = renamed.map_err(refusal)?;
    out.warn_of(&renamed);
    let mut changes = HashMap::<_, Vec<_>>::new();
    for (place, text) in renamed.edits {
        let lsp::Location { uri, range } = out.location(&place);
        let edit = lsp::TextEdit::new(range, text);
        changes.entry(uri).or_default().push(edit);
    }
    reply(lsp::WorkspaceEdit::new(Some(changes), None, None))
}

fn format(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let formatted = file.format(range(out, params)?).map_err(refusal)?;
    out.warn_of(&formatted);
    reply(out.edits(&formatted.edits))
}

fn format_typed(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    reply(out.edits(&file.format_typed(offset(out, params)?)))
}

fn completion(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let found = file.completions(offset(out, params)?);
    let ranked = found.items.into_iter().enumerate();
    let items = ranked.map(|(rank, it)| out.completion(rank, it)).collect();
    reply(lsp::CompletionList::new(
        found.is_partial,
        None,
        None,
        items,
    ))
}

fn signature(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let signature = file.signature(offset(out, params)?);
    reply(signature.map(|it| out.signature(it)))
}

fn fixes(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let mut actions = Vec::new();
    let kinds: Option<Vec<&str>> = get(params, "/context/only")?;
    if kinds.is_some_and(|kinds| !kinds.contains(&"quickfix")) {
        return reply(actions);
    }
    let asked = out.span(&range(out, params)?);
    for problem in file.problems().iter().filter(|it| !it.fixes.is_empty()) {
        // Anywhere on a fault's line will do.
        let span = out.span(&problem.range);
        if asked.end.line < span.start.line || span.end.line < asked.start.line {
            continue;
        }
        for fix in &problem.fixes {
            let changes = HashMap::from([(out.uri.into(), out.edits(&fix.edits))]);
            let (title, edit) = (
                fix.title.clone(),
                lsp::WorkspaceEdit::new(Some(changes), None, None),
            );
            if out.abilities.code_actions {
                actions.push(reply(lsp::CodeAction {
                    title,
                    kind: Some(lsp::CodeActionKind::QuickFix),
                    diagnostics: Some(vec![out.problem(problem)]),
                    edit: Some(edit),
                    ..Default::default()
                })?);
            } else if out.abilities.applies_edits {
                let arguments = Some(vec![reply(edit)?]);
                actions.push(reply(lsp::Command::new(
                    title,
                    None,
                    APPLY_FIX.into(),
                    arguments,
                ))?);
            }
        }
    }
    reply(actions)
}

fn hints(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let found = file.hints(range(out, params)?).into_iter();
    reply(Vec::from_iter(found.map(|hint| {
        let (position, kind) = (out.position(hint.offset), Some(lsp::InlayHintKind::Type));
        lsp::InlayHint::new(
            position,
            hint.label.into(),
            kind,
            None,
            None,
            None,
            None,
            None,
        )
    })))
}

fn tokens(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    reply(out.tokens(&file.tokens(range(out, params)?)))
}

fn outline(file: &dyn Features, out: &mut Encoder<'_>, _: &Value) -> Result<Value> {
    let (symbols, known) = (file.outline(), out.abilities.outline_kinds);
    if out.abilities.nested_symbols {
        return reply(out.nested_symbols(&mut &symbols[..], usize::MAX, 0));
    }
    reply(Vec::from_iter(
        symbols.iter().map(|it| out.flat_symbol(it, known)),
    ))
}

fn selections(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let mut selections = Vec::new();
    for position in get::<Vec<_>>(params, "/positions")? {
        let offset = out.positions.offset(out.text, position);
        selections.push(out.selection(offset, &file.selections(offset)));
    }
    reply(selections)
}

fn links(file: &dyn Features, out: &mut Encoder<'_>, _: &Value) -> Result<Value> {
    reply(Vec::from_iter(file.links().iter().map(|(range, file)| {
        lsp::DocumentLink::new(out.span(range), Some(out.location(file).uri), None, None)
    })))
}

impl Workspace<'_> {
    pub fn answer(&mut self, method: &str, params: &Value) -> Result<Value> {
        if method == "workspace/executeCommand" {
            return self.apply_fix(params);
        }
        let Some((handler, wait)) = handler(method) else {
            let message = format!("there is no method {method}");
            return Err(Failure(ErrorCode::MethodNotFound, message));
        };
        let uri = get(params, DOCUMENT)?;
        self.ask(uri, wait, |file, out| handler(file, out, params))
    }

    fn apply_fix(&mut self, params: &Value) -> Result<Value> {
        let command: &str = get(params, "/command")?;
        if command != APPLY_FIX {
            let message = format!("there is no command {command}");
            return Err(Failure(ErrorCode::InvalidParams, message));
        }
        let edit = lsp::ApplyWorkspaceEditParams::new(None, get(params, "/arguments/0")?, None);
        self.client.request::<lsp::ApplyWorkspaceEditRequest>(edit);
        Ok(Value::Null)
    }
}
