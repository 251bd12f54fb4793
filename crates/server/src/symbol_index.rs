//! The symbols in the files that are not open. A file is read again only when it has changed.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use lsp_types::{Location, SymbolInformation};
use mlir_ide::{Kind, OpenFile};
use mlir_project::{Language, Project};
use mlir_source::Files;
use rayon::prelude::*;

use crate::capabilities::Abilities;
use crate::encode::flat_symbol;
use crate::positions::Positions;
use crate::uri;

/// A larger file is searched only while it is open.
const MAX_BYTES: usize = 1 << 22;

/// What a file's symbols were made from.
#[derive(PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The dialects say which operations define a symbol.
    dialects: Option<u64>,
}

struct Entry {
    stamp: Stamp,
    identity: PathBuf,
    symbols: Vec<(String, Kind, lsp_types::Range)>,
}

#[derive(Default)]
pub struct SymbolIndex(HashMap<PathBuf, Entry>);

pub struct Query {
    /// In lower case.
    pub text: String,
    pub projects: Vec<Arc<Project>>,
    /// The identities of the files to leave out.
    pub skipped: HashSet<PathBuf>,
    pub abilities: Abilities,
}

pub fn fits(name: &str, kind: Kind, query: &str) -> bool {
    kind.is_global() && name.to_lowercase().contains(query)
}

impl SymbolIndex {
    pub fn search(&mut self, mut query: Query, limit: usize) -> Vec<SymbolInformation> {
        let mut found = Vec::new();
        for project in &query.projects {
            let paths = [Language::TableGen, Language::Mlir].map(|it| project.config().files(it));
            let paths = paths.concat();
            let read = |path: &PathBuf| {
                Some((
                    path.clone(),
                    self.read_if_changed(path, project, query.abilities)?,
                ))
            };
            let changed: Vec<_> = paths.par_iter().filter_map(read).collect();
            self.0.extend(changed);
            for path in paths {
                let Some(entry) = self.0.get(&path) else {
                    continue;
                };
                if !query.skipped.insert(entry.identity.clone()) {
                    continue;
                }
                for (name, kind, range) in &entry.symbols {
                    if found.len() < limit && fits(name, *kind, &query.text) {
                        let location = Location::new(uri::from_path(&path), *range);
                        found.push(flat_symbol(
                            name,
                            *kind,
                            location,
                            query.abilities.search_kinds,
                        ));
                    }
                }
            }
        }
        found
    }

    fn read_if_changed(
        &self,
        path: &Path,
        project: &Project,
        abilities: Abilities,
    ) -> Option<Entry> {
        let (metadata, language) = (path.metadata().ok()?, Language::of(path));
        let stamp = Stamp {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            dialects: (language == Language::Mlir).then(|| project.dialects().version()),
        };
        if self.0.get(path).is_some_and(|entry| entry.stamp == stamp) {
            return None;
        }
        let mut symbols = Vec::new();
        if stamp.length < MAX_BYTES as u64 {
            let bytes = Files::default().read(path, MAX_BYTES).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let positions = Positions::of_saved(&text, abilities.encoding);
            for symbol in
                OpenFile::new(path.to_owned(), language, text.to_string()).symbols(project)
            {
                symbols.push((
                    symbol.name,
                    symbol.kind,
                    positions.span(&text, &symbol.name_range),
                ));
            }
        }
        let identity = Files::identity(path);
        Some(Entry {
            stamp,
            identity,
            symbols,
        })
    }
}
