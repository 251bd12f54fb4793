//! The fix for a name that is a slip of the hand away from one in scope.

use mlir_dialects::closest;
use mlir_semantic::Value;
use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::{Code, Edit, Fix, NameKind};

use super::scope::values_at;
use super::sections::File;
use crate::answers::Problem;

/// Each costs a walk through its scope.
const MAX_OFFERS: usize = 20;

fn fix(file: File<'_>, offset: usize) -> Option<Fix> {
    let name = file.name_at(offset)?;
    let (section, model) = (name.section, name.section.model());
    let start = model
        .operation_at(name.inner.start)
        .map_or(name.inner.start, |op| op.range().start);
    let others: Vec<_> = match name.kind {
        NameKind::Value => {
            let wanted = model.operand_at(name.inner.start).and_then(|it| it.ty());
            let may_fit = |value: &Value<'_>| {
                (wanted.zip(value.ty()))
                    .is_none_or(|(wanted, ty)| ty.is_same_as(wanted) != Answer::No)
            };
            let values = values_at(&model, start).into_iter().filter(may_fit);
            values.map(|it| section.slice(it.range())).collect()
        }
        NameKind::Block => section
            .labels_at(start)
            .iter()
            .map(|it| it.text())
            .collect(),
        kind => (section.globals_at(kind, start).iter().map(|it| it.text())).collect(),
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
    let is_unknown =
        |it: &&mut Problem| matches!(it.code, Code::UndefinedName | Code::UndefinedSymbol);
    for (count, problem) in problems.iter_mut().filter(is_unknown).enumerate() {
        // The check's own guess at a value or a block goes by spelling, and knows neither types nor branches.
        if file.slice(problem.range.clone()).starts_with(['%', '^']) {
            problem.fixes.clear();
        }
        if count < MAX_OFFERS && problem.fixes.is_empty() {
            problem.fixes.extend(fix(file, problem.range.end));
        }
    }
}
