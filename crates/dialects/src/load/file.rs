//! The definitions in one `.td` file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlir_source::Files;
use rustc_hash::FxHashMap;
use tablegen_eval::{Options, evaluate_file};

use super::records;
use crate::definition::Definition;

/// What one file gave.
pub struct Loaded {
    pub definitions: Vec<Arc<Definition>>,
    pub warnings: Vec<String>,
}

/// The first definition of each name.
#[derive(Default)]
pub struct Definitions(FxHashMap<String, Arc<Definition>>);

pub fn dialect_of(name: &str) -> &str {
    let name = name.trim_start_matches(['!', '#']);
    name.split_once('.').map_or("", |(dialect, _)| dialect)
}

pub fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

impl Loaded {
    pub fn from_file(
        path: &Path,
        include_dirs: &[PathBuf],
        disk: &Files,
        is_guessed: bool,
    ) -> Result<Self, tablegen_eval::Error> {
        let options = Options::new()
            .files(disk.clone())
            .include_dirs(include_dirs);
        // MLIR's build rules look beside the file too.
        let records = evaluate_file(path, &options.include_dirs([folder_of(path)]))?;
        let mut warnings = Vec::new();
        let mut definitions = records::definitions(&records, &mut warnings);
        definitions
            .iter_mut()
            .for_each(|it| it.details.is_guessed = is_guessed);
        Ok(Self {
            definitions: definitions.into_iter().map(Arc::new).collect(),
            warnings,
        })
    }

    pub fn of_dialect(&self, dialect: &str) -> impl Iterator<Item = &Arc<Definition>> {
        (self.definitions.iter()).filter(move |definition| dialect_of(definition.name()) == dialect)
    }
}

impl Definitions {
    pub fn add<'a>(&mut self, definitions: impl IntoIterator<Item = &'a Arc<Definition>>) {
        for definition in definitions {
            let entry = self.0.entry(definition.name().to_owned());
            entry.or_insert_with(|| Arc::clone(definition));
        }
    }

    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.0.get(name).map(Arc::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Definition> {
        self.0.values().map(Arc::as_ref)
    }
}
