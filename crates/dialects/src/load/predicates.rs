//! From `Pred` records to the C++ that `mlir-tblgen` would write for them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tablegen_eval::{Record, Records};

use super::fields::{link, links, text};
use crate::snippet::{Class, Classes, Snippet, class_path};

const MAX_NESTING: usize = 64;
/// Predicates that repeat one another can double in size at each level.
const MAX_BYTES: usize = 1 << 20;
const UNKNOWN: &str = "(?)";

/// The predicates of one file.
pub struct Predicates<'a> {
    pub classes: Arc<Classes>,
    texts: FxHashMap<Record<'a>, Arc<str>>,
    snippets: FxHashMap<Arc<str>, Arc<Snippet>>,
}

/// How IR names the type or the attribute that `record` defines, such as `!llvm.ptr`.
pub fn spelled_name(record: Record<'_>) -> Option<String> {
    let sigil = if record.is_a("TypeDef") { '!' } else { '#' };
    let (dialect, mnemonic) = (
        text(link(record, "dialect")?, "name"),
        text(record, "mnemonic"),
    );
    (!mnemonic.is_empty()).then(|| format!("{sigil}{dialect}.{mnemonic}"))
}

impl<'a> Predicates<'a> {
    pub fn of(records: &'a Records) -> Self {
        let mut classes = Classes::default();
        for record in records.derived_from("AttrOrTypeDef") {
            let dialect = link(record, "dialect").filter(|it| text(*it, "name") != "builtin");
            let Some(dialect) = dialect else { continue };
            let path = format!(
                "{}::{}",
                text(dialect, "cppNamespace"),
                text(record, "cppClassName")
            );
            let parameters = record.field("parameters").and_then(|field| field.as_dag());
            classes.add(Class {
                path: class_path(&path).to_owned(),
                spelled: spelled_name(record),
                has_parameters: parameters.is_some_and(|dag| dag.arguments().len() > 0),
            });
        }
        Self {
            classes: Arc::new(classes),
            texts: FxHashMap::default(),
            snippets: FxHashMap::default(),
        }
    }

    /// One snippet for each text, so that what is found out about it can be kept.
    pub fn snippet(&mut self, text: &str) -> Arc<Snippet> {
        if let Some(known) = self.snippets.get(text) {
            return Arc::clone(known);
        }
        let text: Arc<str> = text.into();
        let snippet = Snippet::new(Arc::clone(&text), &self.classes);
        self.snippets.insert(text, Arc::clone(&snippet));
        snippet
    }

    /// The `predicate` of a constraint or a trait.
    pub fn of_constraint(&mut self, constraint: Record<'a>) -> Option<Arc<Snippet>> {
        let text = self.text(link(constraint, "predicate")?, 0);
        Some(self.snippet(&text))
    }

    fn text(&mut self, predicate: Record<'a>, depth: usize) -> Arc<str> {
        if let Some(known) = self.texts.get(&predicate) {
            return Arc::clone(known);
        }
        let made = (depth < MAX_NESTING)
            .then(|| self.combined(predicate, depth + 1))
            .flatten();
        let made: Arc<str> = made
            .filter(|text| text.len() <= MAX_BYTES)
            .as_deref()
            .unwrap_or(UNKNOWN)
            .into();
        self.texts.insert(predicate, Arc::clone(&made));
        made
    }

    fn combined(&mut self, predicate: Record<'a>, depth: usize) -> Option<String> {
        if predicate.is_a("CPred") {
            return Some(format!("({}\n)", text(predicate, "predExpr")));
        }
        let children: Vec<_> =
            (links(predicate, "children").map(|it| self.text(it, depth))).collect();
        if children.iter().map(|child| child.len()).sum::<usize>() > MAX_BYTES {
            return None;
        }
        let field = |name| text(predicate, name);
        Some(match (link(predicate, "kind")?.name(), &*children) {
            ("PredCombinerAnd", []) => "true".to_owned(),
            ("PredCombinerOr", []) => "false".to_owned(),
            ("PredCombinerAnd", _) => format!("({})", children.join("&&")),
            ("PredCombinerOr", _) => format!("({})", children.join("||")),
            ("PredCombinerNot", [only]) => format!("(!{only})"),
            ("PredCombinerConcat", [only]) => {
                format!("({}{only}{})", field("prefix"), field("suffix"))
            }
            ("PredCombinerSubstLeaves", [only]) if !field("pattern").is_empty() => {
                let growth = only.matches(field("pattern")).count() * field("replacement").len();
                (growth <= MAX_BYTES)
                    .then(|| only.replace(field("pattern"), field("replacement")))?
            }
            _ => return None,
        })
    }
}
