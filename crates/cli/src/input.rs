//! Reading one input.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mlir_project::Section;
use tree_sitter_mlir::Document;

use crate::{limits, terminal};

pub use mlir_project::Language;

pub fn grammar(language: Language) -> tree_sitter::Language {
    match language {
        Language::Mlir => tree_sitter_mlir::language(),
        Language::TableGen => tree_sitter_tablegen::language(),
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// As [`read`], for a command that takes only MLIR.
pub fn read_mlir(path: &Path) -> Result<Vec<u8>> {
    let text = read_mlir_in_sections(path)?;
    limits::check_memory(&text).with_context(|| cannot_read(path))?;
    Ok(text)
}

/// As [`read_text`], for MLIR that goes to [`parse_section`].
pub fn read_mlir_in_sections(path: &Path) -> Result<Vec<u8>> {
    ensure!(
        Language::of(path) == Language::Mlir,
        "{} is TableGen, and this command takes MLIR",
        terminal::printable_path(path)
    );
    read_text(path)
}

/// A section of the file at `path`, if its tree fits in memory.
pub fn parse_section(path: &Path, section: &Section<'_>) -> Result<Document> {
    limits::check_memory(&section.text).with_context(|| cannot_read(path))?;
    Ok(Document::read(&*section.text)?)
}

/// Refuses the file at `path` if one of its sections would not fit in memory.
pub fn admit_sections(
    path: &Path,
    text: &[u8],
    check_memory: fn(&[u8]) -> Result<()>,
) -> Result<()> {
    if check_memory(text).is_ok() {
        return Ok(());
    }
    for section in mlir_project::sections(text) {
        check_memory(&section.text).with_context(|| cannot_read(path))?;
    }
    Ok(())
}

/// The bytes of the file at `path`, or of standard input for `-`, if they are text within the limits.
pub fn read_text(path: &Path) -> Result<Vec<u8>> {
    read_checked(path).with_context(|| cannot_read(path))
}

/// As [`read_text`], for a text that will be parsed whole.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let text = read_text(path)?;
    limits::check_memory(&text).with_context(|| cannot_read(path))?;
    Ok(text)
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", terminal::printable_path(path))
}

fn read_checked(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_stdin(path) {
        mlir_project::read_input(io::stdin(), 0)?
    } else {
        mlir_project::read_file(File::open(path)?)?
    };
    mlir_project::admit(&bytes, Language::of(path))?;
    limits::blame_for_abort(path, bytes.len());
    Ok(bytes)
}
