//! Renaming a value, a block, a symbol or an alias, in code and in its tests.

mod local;
mod symbol;

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_project::sections;
use mlir_semantic::Model;
use tree_sitter_mlir::ir::NameTable;
use tree_sitter_mlir::{Document, DocumentError, Edit, NameKind, RenameError};

use crate::changes::{Changes, Warning, moved};
use crate::test_file::TestFile;

/// Why a name was not renamed.
#[derive(Debug)]
pub struct Refusal {
    /// The cause. Its ranges count in the name's section.
    pub error: RenameError,
    /// A place in the file that explains it.
    pub note: Option<Warning>,
}

/// A rename that has been worked out for the code of a file.
#[derive(Clone, Debug)]
pub struct Renamed<'a> {
    /// What sort of name it is.
    pub kind: NameKind,
    /// The bytes of its definition.
    pub definition: Range<usize>,
    /// The new name, with or without its sigil.
    pub new: &'a str,
    /// In order.
    pub edits: Vec<Edit>,
}

fn names_of(document: &Document, dialects: &Dialects) -> NameTable {
    Model::of(document, dialects)
        .into_names()
        .unwrap_or_default()
}

/// The definitions of what is called `name`, which has its sigil, at the places that `is_meant` picks.
/// If nothing defines it, this is its first use.
///
/// # Errors
///
/// A section is too large to parse.
pub fn find_definitions(
    text: &[u8],
    dialects: &Dialects,
    name: &str,
    mut is_meant: impl FnMut(Range<usize>) -> bool,
) -> Result<Vec<Range<usize>>, DocumentError> {
    let (mut definitions, mut first_use) = (Vec::new(), None);
    for section in sections(text) {
        let (document, start) = (Document::read(section.text)?, section.range.start);
        let names = names_of(&document, dialects);
        for id in names.ids() {
            // `@f`, `@"f"` and the string in `sym_name = "f"` are one name.
            let written = String::from_utf8_lossy(&document.source()[names[id].range()]);
            let sigil = names[id].kind.sigil();
            let bare = written
                .strip_prefix(sigil)
                .unwrap_or(&written)
                .trim_matches('"');
            let is_named = name
                .strip_prefix(sigil)
                .is_some_and(|it| it.trim_matches('"') == bare);
            if !is_named || !is_meant(moved(names[id].range(), start)) {
                continue;
            }
            match names[id].definition {
                Some(definition) => definitions.push(moved(names[definition].range(), start)),
                None => _ = first_use.get_or_insert(moved(names[id].range(), start)),
            }
        }
    }
    definitions.sort_by_key(|range| range.start);
    definitions.dedup();
    if definitions.is_empty() {
        definitions.extend(first_use);
    }
    Ok(definitions)
}

/// Renames what the name at `offset` of a file stands for.
///
/// # Errors
///
/// The outer one if a section is too large to parse, and the inner one if the meaning might change.
pub fn rename(
    text: &[u8],
    dialects: &Dialects,
    offset: usize,
    new: &str,
) -> Result<Result<Changes, Refusal>, DocumentError> {
    let undefined = Refusal {
        error: RenameError::Undefined,
        note: None,
    };
    let Some(section) = sections(text)
        .into_iter()
        .find(|it| it.range.contains(&offset))
    else {
        return Ok(Err(undefined));
    };
    let (document, start) = (Document::read(section.text)?, section.range.start);
    let names = names_of(&document, dialects);
    let Some(name) = names.at(offset - start) else {
        return Ok(Err(undefined));
    };
    let mut edits = match names.rename(&document, name, new, |it| names_of(it, dialects)) {
        Ok(edits) => edits,
        Err(error) => return Ok(Err(refusal(error, &document, start))),
    };
    for edit in &mut edits {
        edit.range = moved(edit.range.clone(), start);
    }
    let renamed = Renamed {
        kind: names[name].kind,
        definition: moved(names[names[name].definition.unwrap_or(name)].range(), start),
        new,
        edits,
    };
    drop(document);
    follow_rename(text, dialects, renamed).map(Ok)
}

fn refusal(error: RenameError, document: &Document, start: usize) -> Refusal {
    let note = match &error {
        RenameError::Collision { other } => Some((other.clone(), "this is the other".to_owned())),
        RenameError::Unsure { place } => Some((
            place.clone(),
            "load the dialect of this operation to settle it".to_owned(),
        )),
        RenameError::SyntaxError => document
            .diagnostics()
            .into_iter()
            .next()
            .map(|it| (it.range, it.message)),
        _ => None,
    };
    let note = note.map(|(range, message)| Warning::new(moved(range, start), message));
    Refusal { error, note }
}

/// Adds to a rename in code the changes to the lines of its test, and lists those that it may break.
///
/// # Errors
///
/// A section is too large to parse.
pub fn follow_rename(
    text: &[u8],
    dialects: &Dialects,
    renamed: Renamed<'_>,
) -> Result<Changes, DocumentError> {
    let mut changes = Changes::default();
    if renamed.edits.is_empty() {
        return Ok(changes);
    }
    let file = TestFile::of(text);
    changes.edits.clone_from(&renamed.edits);
    if renamed.kind == NameKind::Symbol {
        file.warn_of_added_faults(dialects, &mut changes);
        symbol::follow(&file, dialects, &renamed, &mut changes)?;
    } else {
        local::follow(&file, dialects, &renamed, &mut changes)?;
    }
    changes.sort();
    file.warn_of_moved_places(&mut changes);
    changes.sort();
    changes.count = changes.edits.len();
    Ok(changes)
}
