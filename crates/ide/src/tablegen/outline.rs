//! The outline and the folds, from the tree alone.

use tree_sitter::Node;

use super::syntax::Syntax;
use crate::answers::{Fold, Kind, Symbol};
use crate::text::on_one_line;
use crate::tree::{comment_folds, fold, walk};

pub fn outline_of(text: &str) -> Vec<Symbol> {
    outline(Syntax::of(text).root(), text)
}

pub fn outline(root: Node<'_>, text: &str) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    let written = |node: Node<'_>| on_one_line(text.get(node.byte_range()).unwrap_or_default());
    walk(root, |node| {
        let kind = match node.kind() {
            "class_definition" | "multiclass_definition" => Kind::Class,
            "def_definition" | "defm_definition" => Kind::Constant,
            "defset_definition" | "defvar_definition" => Kind::Variable,
            "deftype_definition" => Kind::Type,
            "field_definition" | "field_override" => Kind::Field,
            _ => return true,
        };
        let parent = || {
            (node
                .child_by_field_name("parents")?
                .child_by_field_name("parent")?)
            .child_by_field_name("name")
        };
        if let Some(name) = node
            .child_by_field_name("name")
            .filter(|&name| !written(name).is_empty())
        {
            symbols.push(Symbol {
                name: written(name),
                detail: parent()
                    .or_else(|| node.child_by_field_name("type"))
                    .map(written)
                    .unwrap_or_default(),
                kind,
                range: node.byte_range(),
                name_range: name.byte_range(),
            });
        }
        kind != Kind::Field
    });
    symbols
}

pub fn folds(root: Node<'_>, text: &str) -> Vec<Fold> {
    let mut folds = comment_folds(text);
    walk(root, |node| {
        let kind = node.kind();
        let is_long = node.start_position().row < node.end_position().row;
        if matches!(
            kind,
            "record_body" | "block" | "code_block" | "list" | "dag" | "block_comment"
        ) {
            let is_comment = kind == "block_comment";
            folds.extend(fold(text, node.byte_range()).map(|fold| Fold { is_comment, ..fold }));
        }
        is_long
    });
    folds.sort_by_key(|fold| fold.range.start);
    folds
}
