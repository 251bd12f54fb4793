//! One file's definitions in a compact form, which can be kept on disk and unpacked one at a time.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use tablegen_eval::Location;

use crate::definition::Definition;
use crate::snippet::{Classes, Snippet};

#[derive(Default, Serialize, Deserialize)]
pub struct Archive {
    pub warnings: Vec<String>,
    /// The file has faults, so definitions may be missing.
    pub is_partial: bool,
    classes: Arc<Classes>,
    snippets: Vec<SharedSnippet>,
    sources: Vec<SharedSource>,
    /// Each definition's name, and its bytes in `packed`.
    entries: Vec<(String, Range<usize>)>,
    #[serde(with = "serde_bytes")]
    packed: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct SharedSnippet {
    text: Arc<str>,
    #[serde(skip)]
    unpacked: OnceLock<Arc<Snippet>>,
}

#[derive(Serialize, Deserialize)]
struct SharedSource {
    path: PathBuf,
    text: String,
    #[serde(skip)]
    unpacked: OnceLock<Location>,
}

/// A definition, with numbers for what it shares with others.
#[derive(Serialize, Deserialize)]
struct Packed {
    definition: Definition,
    snippets: Vec<usize>,
    location: Option<(usize, Range<usize>)>,
}

impl Archive {
    pub fn of(definitions: Vec<Definition>, warnings: Vec<String>) -> Self {
        let mut archive = Self {
            warnings,
            ..Self::default()
        };
        let mut numbers = FxHashMap::default();
        for mut definition in definitions {
            let mut snippets = Vec::new();
            for snippet in definition.snippets_mut() {
                archive.classes = Arc::clone(&snippet.classes);
                snippets.push(*numbers.entry(snippet.text()).or_insert_with(|| {
                    archive.snippets.push(SharedSnippet {
                        text: snippet.text(),
                        unpacked: OnceLock::new(),
                    });
                    archive.snippets.len() - 1
                }));
            }
            let location = definition
                .location()
                .map(|it| (archive.number_of(it), it.span()));
            let (name, start) = (definition.name.clone(), archive.packed.len());
            let packed = Packed {
                definition,
                snippets,
                location,
            };
            (archive.packed)
                .extend(postcard::to_stdvec(&packed).expect("it holds only plain data"));
            archive.entries.push((name, start..archive.packed.len()));
        }
        archive
    }

    fn number_of(&mut self, location: &Location) -> usize {
        let known = self
            .sources
            .iter()
            .rposition(|it| it.path == location.path());
        known.unwrap_or_else(|| {
            self.sources.push(SharedSource {
                path: location.path().to_owned(),
                text: location.source().to_owned(),
                unpacked: OnceLock::new(),
            });
            self.sources.len() - 1
        })
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn name(&self, index: usize) -> &str {
        &self.entries[index].0
    }

    pub fn unpack(&self, index: usize) -> Definition {
        let bytes = &self.packed[self.entries[index].1.clone()];
        let mut packed: Packed = postcard::from_bytes(bytes).expect("this build has packed it");
        for (snippet, &number) in packed.definition.snippets_mut().zip(&packed.snippets) {
            let SharedSnippet { text, unpacked } = &self.snippets[number];
            *snippet =
                Arc::clone(unpacked.get_or_init(|| Snippet::new(Arc::clone(text), &self.classes)));
        }
        packed.definition.location = packed.location.map(|(number, span)| {
            let SharedSource {
                path,
                text,
                unpacked,
            } = &self.sources[number];
            unpacked
                .get_or_init(|| Location::start_of(path, text.clone()))
                .with_span(span)
        });
        packed.definition
    }
}
