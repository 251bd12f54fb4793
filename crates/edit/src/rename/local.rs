//! The lines of a test that may spell a renamed value, block or alias.
//!
//! The printer makes these names up, so a pattern that has the same spelling is not changed. But a
//! message quotes them, and some dialects print a value under the name that it was read with.

use mlir_dialects::Dialects;
use mlir_project::{Directive, Purpose, Word};
use mlir_semantic::Model;
use tree_sitter_mlir::lexer::{TokenKind, body_length, tokens};
use tree_sitter_mlir::{Document, DocumentError, NameKind};

use super::Renamed;
use crate::changes::{Changes, edits_in};
use crate::labels::Labels;
use crate::symbols::Symbols;
use crate::test_file::TestFile;

pub fn follow(
    file: &TestFile<'_>,
    dialects: &Dialects,
    renamed: &Renamed<'_>,
    changes: &mut Changes,
) -> Result<(), DocumentError> {
    let (text, old) = (file.text, file.slice(&renamed.definition));
    let (sigil, bare) = (old[0], &old[1..]);
    let section = file.section_at(renamed.definition.start);
    let mut checks = Vec::new();
    for (index, directive) in file.directives.iter().enumerate() {
        if directive.purpose != Purpose::Run && file.section_at(directive.body.start) != section {
            continue;
        }
        for word in directive.words(text) {
            let has_sigil = word.previous(text) == sigil;
            let is_spelled =
                text[word.range.start..].starts_with(bare) && word.range.len() <= bare.len();
            let is_number = bare[0].is_ascii_digit();
            if !is_spelled || (!has_sigil && (is_number || b"%^#!@".contains(&word.previous(text))))
            {
                continue;
            }
            // `%s` and `%t` are lit's own.
            let is_substitution = sigil == b'%' && bare.len() == 1;
            let range = word.range.start - usize::from(has_sigil)..word.range.start + bare.len();
            match directive.purpose {
                Purpose::Run if has_sigil && !is_substitution => {
                    changes.leave(range, "a RUN line may name it")
                }
                Purpose::Diagnostic if has_sigil || b"'\"".contains(&word.previous(text)) => {
                    changes.leave(range, "a message may quote the name");
                }
                Purpose::Check(_) => checks.push((index, range, has_sigil)),
                _ => {}
            }
        }
    }
    if checks.is_empty() {
        return Ok(());
    }
    let keeps_name = renamed.kind == NameKind::Value && may_keep_name(file, dialects, renamed)?;
    let is_alias = matches!(renamed.kind, NameKind::TypeAlias | NameKind::AttributeAlias);
    if !keeps_name {
        let may_be_printed =
            file.commands.shows_errors || (is_alias && is_in_opaque_body(file, renamed));
        checks.retain(|(_, _, has_sigil)| *has_sigil && may_be_printed);
    }
    if checks.is_empty() {
        return Ok(());
    }
    let symbols = Symbols::of(file, dialects)?;
    let (labels, home) = (
        Labels::of(file, &symbols),
        symbols.holder_of(renamed.definition.start),
    );
    let is_labelled = labels
        .labels
        .iter()
        .flatten()
        .any(|label| Some(label.symbol) == home);
    for (index, range, _) in checks {
        let is_ours = |subject: &Option<usize>| subject.is_none() || *subject == home;
        if !is_labelled || file.commands.transforms || labels.subjects[index].iter().any(is_ours) {
            changes.leave(range, "the output may have the name as the file spells it");
        }
    }
    Ok(())
}

/// Whether the value's operation may remember its name, as a hardware dialect does for a wire or a port.
fn may_keep_name(
    file: &TestFile<'_>,
    dialects: &Dialects,
    renamed: &Renamed<'_>,
) -> Result<bool, DocumentError> {
    let asks_for_names = |line: &Directive| {
        let is_flag = |word: &Word| file.slice(&word.range) == b"nameloc";
        line.words(file.text).iter().any(is_flag)
    };
    let section = &file.sections[file.section_at(renamed.definition.start)];
    let document = Document::read(&*section.text)?;
    let model = Model::of(&document, dialects);
    let Some(value) = model.value_at(renamed.definition.start - section.range.start) else {
        return Ok(true);
    };
    let op = value.owner();
    let format = op
        .definition()
        .and_then(|it| it.format())
        .unwrap_or_default();
    // A directive such as `custom<ImplicitSSAName>` reads the name.
    let is_plain = op.is_generic() || (op.is_understood() && !format.contains("Name>"));
    Ok(!is_plain || file.run_lines().any(asks_for_names))
}

/// MLIR prints the body of a dialect that it does not know as it was written, with any alias in it.
fn is_in_opaque_body(file: &TestFile<'_>, renamed: &Renamed<'_>) -> bool {
    let allows_unknown =
        |line: &Directive| memchr::memmem::find(file.slice(&line.body), b"unregistered").is_some();
    if !file.run_lines().any(allows_unknown) {
        return false;
    }
    let section = &file.sections[file.section_at(renamed.definition.start)];
    let mut all = tokens(&file.text[..section.range.end], section.range.start);
    while let Some(token) = all.next() {
        let rest = &file.text[token.range.end..section.range.end];
        if !matches!(token.kind, TokenKind::BangName | TokenKind::HashName)
            || !rest.starts_with(b"<")
        {
            continue;
        }
        let Some(length) = body_length(rest) else {
            return true;
        };
        if !edits_in(&renamed.edits, token.range.end..token.range.end + length).is_empty() {
            return true;
        }
        all.resume_at(token.range.end + length);
    }
    false
}
