//! The two languages.

use std::path::Path;

/// What a file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// `.mlir`, and Triton's `.ttir` and `.ttgir`
    Mlir,
    /// `.td`
    TableGen,
}

impl Language {
    /// By the extension, in any case.
    pub fn named_by(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "mlir" | "ttgir" | "ttir" => Some(Self::Mlir),
            "td" => Some(Self::TableGen),
            _ => None,
        }
    }

    /// MLIR, unless the extension says otherwise.
    pub fn of(path: &Path) -> Self {
        Self::named_by(path).unwrap_or(Self::Mlir)
    }
}
