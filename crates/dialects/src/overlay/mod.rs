//! Overlays: data that completes a definition where C++ has the last word.

mod apply;
mod file;

use std::sync::OnceLock;

pub use file::OverlayFile;

use crate::definition::{Definition, Traits};
use crate::format::Directive;
use apply::Standing;

macro_rules! shipped {
    ($($dialect:literal)*) => {
        [$(($dialect, include_str!(concat!("../../overlays/", $dialect, ".toml")))),*]
    };
}

/// The file of directives for all dialects, then one for each dialect.
const SHIPPED: [(&str, &str); 17] = shipped!(
    "directives" "builtin" "func" "arith" "affine" "bufferization" "cf" "gpu" "linalg" "llvm" "math"
    "memref" "scf" "stablehlo" "tensor" "transform" "vector"
);

/// Their overlays are complete, for LLVM 16 to 24.
pub const CORE_DIALECTS: [&str; 3] = ["builtin", "func", "arith"];

fn shipped(dialect: &str) -> Option<&'static OverlayFile> {
    static PARSED: [OnceLock<OverlayFile>; SHIPPED.len()] =
        [const { OnceLock::new() }; SHIPPED.len()];
    let index = SHIPPED.iter().position(|file| file.0 == dialect)?;
    Some(
        PARSED[index]
            .get_or_init(|| OverlayFile::parse(SHIPPED[index].1).expect("a test parses it")),
    )
}

/// A project's own overlays, over the shipped ones.
#[derive(Default)]
pub struct Overlays(Vec<OverlayFile>);

impl Overlays {
    /// The error says what is wrong with the file.
    pub fn add(&mut self, text: &str) -> Result<(), String> {
        self.0.push(OverlayFile::parse(text)?);
        let checked = self.0.last().map_or(Ok(()), |file| self.validate(file));
        checked.inspect_err(|_| drop(self.0.pop()))
    }

    fn validate(&self, file: &OverlayFile) -> Result<(), String> {
        for (name, overlay) in file.operations() {
            let dialect = name.split('.').next().unwrap_or("");
            let directives = |name: &str, count| self.directive(dialect, name, count);
            apply::validate(name, overlay, &directives)
                .map_err(|problem| format!("`{name}`: {problem}"))?;
        }
        Ok(())
    }

    fn files(&self, dialect: &str) -> impl Iterator<Item = &OverlayFile> {
        self.0.iter().chain(shipped(dialect))
    }

    pub fn directive(&self, dialect: &str, name: &str, arguments: usize) -> Option<Directive<'_>> {
        let mut files = self.files(dialect).chain(shipped("directives"));
        files.find_map(|file| file.directive(dialect, name, arguments))
    }

    /// The operations of `dialect` that an overlay defines in full.
    pub fn names(&self, dialect: &str) -> impl Iterator<Item = &str> {
        let all = self.files(dialect).flat_map(OverlayFile::operations);
        let whole = all
            .filter(|(_, overlay)| overlay.format.is_some())
            .map(|(name, _)| name);
        whole.filter(move |name| name.split('.').next() == Some(dialect))
    }

    /// Every dialect that has an overlay.
    pub fn dialects(&self) -> impl Iterator<Item = &str> {
        let own = self.0.iter().flat_map(OverlayFile::operations);
        (own.filter_map(|(name, _)| name.split('.').next()))
            .chain(SHIPPED[1..].iter().map(|file| file.0))
    }

    /// What `declared`, which is from a `.td` file, and the overlays say together.
    pub fn complete(
        &self,
        name: &str,
        dialect: &str,
        declared: Option<Definition>,
    ) -> Option<Definition> {
        let own =
            (self.0.iter().find_map(|file| file.operation(name))).map(|it| (it, Standing::Own));
        let standing = if CORE_DIALECTS.contains(&dialect) {
            Standing::Core
        } else {
            Standing::Shipped
        };
        let overlay = own.or_else(|| Some((shipped(dialect)?.operation(name)?, standing)));
        let overlay = overlay.or_else(|| {
            declared.as_ref().filter(|it| is_plain_function(it))?;
            Some((
                shipped("directives")?.operation("any.func")?,
                Standing::Shipped,
            ))
        });
        apply::complete(name, declared, overlay, &|name, count| {
            self.directive(dialect, name, count)
        })
    }
}

/// MLIR has one parser for functions, which a dialect's own C++ nearly always calls.
fn is_plain_function(declared: &Definition) -> bool {
    declared.has(Traits::FUNCTION)
        && !declared.has(Traits::GENERIC_ONLY)
        && declared.raw_format.is_none()
        && declared.operands().is_empty()
        && declared.results().is_empty()
}

#[cfg(test)]
mod tests {
    use super::{OverlayFile, Overlays, SHIPPED};

    #[test]
    fn every_shipped_overlay_is_valid() {
        for (dialect, text) in SHIPPED {
            let checked =
                OverlayFile::parse(text).and_then(|file| Overlays::default().validate(&file));
            assert_eq!(checked, Ok(()), "{dialect}");
        }
    }
}
