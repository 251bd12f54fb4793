//! Reading one input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tree_sitter_mlir::Document;

use crate::{limits, terminal};

const BYTECODE_MAGIC: &[u8] = b"ML\xEFR";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Mlir,
    TableGen,
}

impl Language {
    pub fn named_by(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "mlir" => Some(Self::Mlir),
            "td" => Some(Self::TableGen),
            _ => None,
        }
    }

    pub fn of(path: &Path) -> Self {
        Self::named_by(path).unwrap_or(Self::Mlir)
    }

    pub fn grammar(self) -> tree_sitter::Language {
        match self {
            Self::Mlir => tree_sitter_mlir::language(),
            Self::TableGen => tree_sitter_tablegen::language(),
        }
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The MLIR at `path`, parsed.
pub fn document(path: &Path) -> Result<Document> {
    ensure!(
        Language::of(path) == Language::Mlir,
        "{} is TableGen, and this command takes MLIR",
        terminal::printable_path(path)
    );
    Ok(Document::parse(read(path)?)?)
}

/// The bytes of the file at `path`, or of standard input for `-`, if they are text within the limits.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_checked(path).with_context(|| format!("cannot read {}", terminal::printable_path(path)))
}

fn read_checked(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        limits::check_size(size)?;
        bytes.reserve(usize::try_from(size)?);
        Box::new(file)
    };
    reader.take(limits::MAX_BYTES + 1).read_to_end(&mut bytes)?;
    limits::check_size(bytes.len() as u64)?;

    ensure!(
        !bytes.starts_with(BYTECODE_MAGIC),
        "it is MLIR bytecode, not text; `mlir-opt FILE` prints it as text"
    );
    ensure!(
        !bytes.starts_with(b"\xFF\xFE") && !bytes.starts_with(b"\xFE\xFF"),
        "it is UTF-16; save it as UTF-8"
    );
    // TableGen's code blocks may hold any brackets, and its evaluator has limits of its own.
    if Language::of(path) == Language::Mlir {
        limits::check_nesting(&bytes)?;
    }
    Ok(bytes)
}
