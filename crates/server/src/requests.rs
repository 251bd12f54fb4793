//! What the client asks.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use lsp_server::ErrorCode;
use mlir_ide::{Features, OpenFile, Symbol};
use mlir_project::Language;
use mlir_source::Files;
use serde_json::{Value, json};

use crate::encode::{Encoder, markup};
use crate::params::{DOCUMENT, Failure, Result, get};
use crate::positions::{Position, Positions, Span};
use crate::projects::Wait;
use crate::uri;
use crate::workspace::Workspace;

const MAX_FOUND_SYMBOLS: usize = 1000;
/// A larger file is searched for symbols only while it is open.
const MAX_SEARCHED_BYTES: usize = 1 << 22;

type Handler = fn(&dyn Features, &mut Encoder<'_>, &Value) -> Result<Value>;

fn handler(method: &str) -> Option<(Handler, Wait)> {
    let handler: Handler = match method.strip_prefix("textDocument/")? {
        "references" => return Some((references, Wait::ToTheEnd)),
        "rename" => return Some((rename, Wait::ToTheEnd)),
        "hover" => hover,
        "definition" => definition,
        "documentHighlight" => highlights,
        "prepareRename" => |file, out, params| {
            Ok(json!(
                file.renamed_range(offset(out, params)?)
                    .map(|it| out.span(&it))
            ))
        },
        "completion" => completion,
        "signatureHelp" => |file, out, params| {
            Ok(file
                .signature(offset(out, params)?)
                .map(|it| out.signature(&it))
                .into())
        },
        "codeAction" => fixes,
        "inlayHint" => hints,
        "semanticTokens/full" | "semanticTokens/range" => {
            |file, out, params| Ok(out.tokens(&file.tokens(range(out, params)?)))
        }
        "documentSymbol" => outline,
        "foldingRange" => |file, out, _| Ok(out.folds(&file.folds())),
        "selectionRange" => selections,
        "documentLink" => links,
        "formatting" | "rangeFormatting" => format,
        "onTypeFormatting" => {
            |file, out, params| Ok(out.edits(&file.format_typed(offset(out, params)?)))
        }
        _ => return None,
    };
    Some((handler, Wait::Briefly))
}

fn offset(out: &Encoder<'_>, params: &Value) -> Result<usize> {
    Ok(out.positions.offset(out.text, get(params, "/position")?))
}

/// The whole file, if the request names no part.
fn range(out: &Encoder<'_>, params: &Value) -> Result<Range<usize>> {
    let span: Option<Span> = get(params, "/range")?;
    Ok(span.map_or(0..out.text.len(), |span| {
        out.positions.range(out.text, span)
    }))
}

fn hover(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let hover = file.hover(offset(out, params)?);
    let is_markdown = out.abilities.hover_markdown;
    Ok(hover.map(|it| json!({ "range": out.span(&it.range), "contents": markup(&it.markup, is_markdown) })).into())
}

fn definition(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    Ok(file
        .definition(offset(out, params)?)
        .iter()
        .map(|place| out.location(place))
        .collect())
}

fn references(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let has_definitions =
        get::<Option<bool>>(params, "/context/includeDeclaration")?.unwrap_or(true);
    let found = file.references(offset(out, params)?);
    Ok((found
        .iter()
        .filter(|it| has_definitions || !it.is_definition))
    .map(|it| out.location(&it.place))
    .collect())
}

fn highlights(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let (read, write) = (2, 3);
    let found = file.highlights(offset(out, params)?).into_iter();
    Ok(found.map(|it| json!({ "range": out.span(&it.place.range), "kind": if it.is_definition { write } else { read } })).collect())
}

fn rename(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let renamed = file.rename(offset(out, params)?, get(params, "/newName")?);
    let renamed = renamed.map_err(|reason| Failure(ErrorCode::RequestFailed, reason))?;
    out.warn_of(&renamed);
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for (place, text) in renamed.edits {
        let (uri, range) = out.place(&place);
        changes
            .entry(uri)
            .or_default()
            .push(json!({ "range": range, "newText": text }));
    }
    Ok(json!({ "changes": changes }))
}

fn format(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let formatted = file.format(range(out, params)?);
    let formatted = formatted.map_err(|reason| Failure(ErrorCode::RequestFailed, reason))?;
    out.warn_of(&formatted);
    Ok(out.edits(&formatted.edits))
}

fn completion(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let found = file.completions(offset(out, params)?);
    let mut list = json!({ "isIncomplete": found.is_partial });
    list["items"] = found
        .items
        .iter()
        .enumerate()
        .map(|(rank, it)| out.completion(rank, it))
        .collect();
    Ok(list)
}

fn fixes(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let kinds: Option<Vec<&str>> = get(params, "/context/only")?;
    let mut actions = Vec::new();
    if kinds.is_none_or(|kinds| kinds.contains(&"quickfix")) {
        // Anywhere on a fault's line will do.
        let asked = out.span(&range(out, params)?);
        for problem in file
            .problems()
            .iter()
            .filter(|problem| !problem.fixes.is_empty())
        {
            let span = out.span(&problem.range);
            if span.start.line <= asked.end.line && asked.start.line <= span.end.line {
                let diagnostic = out.problem(problem);
                actions.extend(problem.fixes.iter().map(|fix| {
                    let edit = json!({ "changes": { out.uri: out.edits(&fix.edits) } });
                    json!({ "title": fix.title, "kind": "quickfix", "diagnostics": [diagnostic], "edit": edit })
                }));
            }
        }
    }
    Ok(actions.into())
}

fn hints(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let found = file.hints(range(out, params)?).into_iter();
    Ok(found
        .map(
            |hint| json!({ "position": out.position(hint.offset), "label": hint.label, "kind": 1 }),
        )
        .collect())
}

fn outline(file: &dyn Features, out: &mut Encoder<'_>, _: &Value) -> Result<Value> {
    let symbols = file.outline();
    Ok(match out.abilities.nested_symbols {
        true => out.nested_symbols(&mut &symbols[..], usize::MAX, 0),
        false => symbols
            .iter()
            .map(|symbol| out.flat_symbol(symbol))
            .collect(),
    })
}

fn selections(file: &dyn Features, out: &mut Encoder<'_>, params: &Value) -> Result<Value> {
    let positions: Vec<Position> = get(params, "/positions")?;
    let offsets = positions
        .into_iter()
        .map(|position| out.positions.offset(out.text, position));
    Ok(offsets
        .map(|offset| out.selection(offset, &file.selections(offset)))
        .collect())
}

fn links(file: &dyn Features, out: &mut Encoder<'_>, _: &Value) -> Result<Value> {
    let found = file.links().into_iter();
    Ok(found
        .map(|(range, file)| json!({ "range": out.span(&range), "target": out.place(&file).0 }))
        .collect())
}

impl Workspace<'_> {
    pub fn answer(&mut self, method: &str, params: &Value) -> Result<Value> {
        if method == "workspace/symbol" {
            return self.search_symbols(&get::<&str>(params, "/query")?.to_lowercase());
        }
        let unknown = || {
            Failure(
                ErrorCode::MethodNotFound,
                format!("there is no method {method}"),
            )
        };
        let (handler, wait) = handler(method).ok_or_else(unknown)?;
        self.ask(get(params, DOCUMENT)?, wait, |file, out| {
            handler(file, out, params)
        })
    }

    /// The symbols whose names hold `query`: in the open files and, unless it is empty, in the projects.
    fn search_symbols(&mut self, query: &str) -> Result<Value> {
        let matching = |symbols: Vec<Symbol>, out: &Encoder<'_>| -> Vec<Value> {
            let fits = |symbol: &&Symbol| {
                symbol.kind.is_global() && symbol.name.to_lowercase().contains(query)
            };
            symbols
                .iter()
                .filter(fits)
                .map(|symbol| out.flat_symbol(symbol))
                .collect()
        };
        let mut found = Vec::new();
        for uri in self.documents.keys().cloned().collect::<Vec<_>>() {
            found.extend(self.ask(&uri, Wait::Briefly, |file, out| {
                Ok(matching(file.outline(), out))
            })?);
        }
        let roots: Vec<_> = self
            .folders
            .iter()
            .map(|folder| self.origin_of(folder))
            .collect();
        let origins = roots
            .into_iter()
            .chain(self.projects.origins())
            .filter(|_| !query.is_empty());
        let mut seen: BTreeSet<_> = self.uris.keys().cloned().collect();
        for origin in origins.collect::<BTreeSet<_>>() {
            self.settle(&origin, Wait::ToTheEnd);
            let (project, abilities) = (self.projects.get(&origin), self.client.abilities);
            for path in [Language::TableGen, Language::Mlir]
                .into_iter()
                .flat_map(|it| project.config().files(it))
            {
                if found.len() >= MAX_FOUND_SYMBOLS || !seen.insert(Files::identity(&path)) {
                    continue;
                }
                let bytes = self
                    .files
                    .read(&path, MAX_SEARCHED_BYTES)
                    .unwrap_or_default();
                let text = &*String::from_utf8_lossy(&bytes);
                if bytes.len() < MAX_SEARCHED_BYTES && text.to_lowercase().contains(query) {
                    let (uri, positions) = (
                        &uri::from_path(&path),
                        &Positions::of_saved(text, abilities.encoding),
                    );
                    let out = Encoder {
                        uri,
                        text,
                        positions,
                        abilities,
                        open: &self.uris,
                        others: HashMap::new(),
                        notice: None,
                    };
                    let language = Language::of(&path);
                    found.extend(matching(
                        OpenFile::new(path, language, text.to_owned()).symbols(project),
                        &out,
                    ));
                }
            }
        }
        found.truncate(MAX_FOUND_SYMBOLS);
        Ok(found.into())
    }
}
