//! The fix for a name that is a slip of the hand away from one in scope.

use mlir_dialects::internal::closest;
use mlir_source::{Code, Edit, Fix};
use tree_sitter_mlir::NameKind;

use super::pieces::File;
use super::scope::values_at;
use crate::answers::Problem;

/// Each costs a walk through its scope.
const MAX_OFFERS: usize = 20;

fn fix(file: File<'_>, offset: usize) -> Option<Fix> {
    let name = file.name_at(offset)?;
    let (piece, model) = (name.piece, name.piece.model());
    let start = model
        .operation_at(name.inner.start)
        .map_or(name.inner.start, |op| op.range().start);
    let others: Vec<_> = match name.kind {
        NameKind::Value => (values_at(&model, start)
            .iter()
            .map(|it| piece.slice(it.range())))
        .collect(),
        NameKind::Block => piece.labels_at(start).iter().map(|it| it.text()).collect(),
        kind => (piece.globals_at(kind, start).iter().map(|it| it.text())).collect(),
    };
    let limit = (name.text().len() / 3).clamp(1, 2);
    let text = closest(
        name.text(),
        limit,
        others.into_iter().filter(|it| !it.starts_with('"')),
    )?
    .to_owned();
    Some(Fix {
        title: format!("Change to `{text}`"),
        edits: vec![Edit {
            range: name.range(),
            text,
        }],
    })
}

pub fn offer(problems: &mut [Problem], file: File<'_>) {
    let is_unknown = |it: &&mut Problem| {
        matches!(it.code, Code::UndefinedName | Code::UndefinedSymbol) && it.fixes.is_empty()
    };
    for problem in problems.iter_mut().filter(is_unknown).take(MAX_OFFERS) {
        problem.fixes.extend(fix(file, problem.range.end));
    }
}
