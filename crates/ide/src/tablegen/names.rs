//! Where a name is mentioned, in this file and in the rest of the project.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use mlir_source::Files;
use tablegen_eval::{Analysis, Location, Name, NameKind};

use super::View;
use super::syntax::is_word_part;
use crate::answers::{Kind, Occurrence, Place, Token};
use crate::text::touches;

const MAX_FILE_BYTES: usize = 1 << 28;

/// A file under one spelling, and an offset in it.
pub type Key = (PathBuf, usize);

/// Every identifier with one spelling whose meaning is known.
#[derive(Default)]
pub struct Mentions {
    /// Each with its definitions.
    pub known: BTreeMap<Key, (Location, Vec<Key>)>,
    /// The definitions that are asked about.
    pub wanted: HashSet<Key>,
    /// The files that can see those and that hold the word, with their texts.
    pub searched: Vec<(PathBuf, String)>,
    /// The files that include the definition and lack the word, with their texts.
    pub silent_includers: Vec<(PathBuf, String)>,
    pub this_file: PathBuf,
    identities: HashMap<PathBuf, PathBuf>,
}

pub fn spelling(location: &Location) -> &str {
    location.source().get(location.span()).unwrap_or_default()
}

pub fn kind_of(kind: NameKind) -> Kind {
    match kind {
        NameKind::Class | NameKind::Multiclass => Kind::Class,
        NameKind::Record => Kind::Constant,
        NameKind::Field => Kind::Field,
        NameKind::Parameter => Kind::Parameter,
        NameKind::Type => Kind::Type,
        _ => Kind::Variable,
    }
}

fn has_word(text: &str, word: &str) -> bool {
    (text.match_indices(word)).any(|(at, _)| {
        !text[..at].ends_with(is_word_part) && !text[at + word.len()..].starts_with(is_word_part)
    })
}

impl Mentions {
    fn identity(&mut self, path: &Path) -> PathBuf {
        (self.identities.entry(path.to_owned()))
            .or_insert_with(|| Files::identity(path))
            .clone()
    }

    fn key(&mut self, location: &Location) -> Key {
        (self.identity(location.path()), location.span().start)
    }

    fn add(&mut self, analysis: &Analysis, word: &str) {
        for name in analysis
            .names
            .iter()
            .filter(|name| spelling(&name.location) == word)
        {
            let (key, definition) = (self.key(&name.location), self.key(&name.definition));
            let entry = self
                .known
                .entry(key)
                .or_insert_with(|| (name.location.clone(), Vec::new()));
            entry.1.push(definition);
        }
    }

    /// One mention of two definitions, as in a `let` around two records, makes them one name.
    fn join_definitions(&mut self) {
        loop {
            let count = self.wanted.len();
            for (_, definitions) in self.known.values() {
                if definitions.iter().any(|it| self.wanted.contains(it)) {
                    self.wanted.extend(definitions.iter().cloned());
                }
            }
            if self.wanted.len() == count {
                return;
            }
        }
    }

    /// Those of the name that is asked about, by file and offset.
    pub fn found(&self) -> impl Iterator<Item = (&Key, &Location)> {
        (self.known.iter())
            .filter(|(_, (_, definitions))| definitions.iter().any(|it| self.wanted.contains(it)))
            .map(|(key, (location, _))| (key, location))
    }

    pub fn place(&self, key: &Key, location: &Location) -> Place {
        match key.0 == self.this_file {
            true => Place::here(location.span()),
            false => Place::elsewhere(location),
        }
    }
}

impl<'a> View<'a> {
    /// The identifier at `offset`, once for each of its definitions.
    pub(super) fn names_at(&self, offset: usize) -> impl Iterator<Item = &'a Name> + use<'a> {
        let names = &self.state.names;
        let started = &names[..names.partition_point(|name| name.location.span().start <= offset)];
        let span = started
            .last()
            .map(|name| name.location.span())
            .filter(|span| touches(span, offset));
        (started.iter().rev()).take_while(move |name| Some(name.location.span()) == span)
    }

    pub(super) fn mentions(&self, offset: usize, is_project_wide: bool) -> Mentions {
        let mut mentions = Mentions::default();
        let Some(name) = self.names_at(offset).next() else {
            return mentions;
        };
        let word = spelling(&name.location);
        mentions.this_file = mentions.identity(name.location.path());
        mentions
            .searched
            .push((mentions.this_file.clone(), self.text.to_owned()));
        mentions.add(&self.state.evaluation.analysis, word);
        let definition = mentions.key(&name.definition);
        mentions.wanted.insert(definition.clone());
        if is_project_wide {
            self.search_project(&mut mentions, &definition.0, word);
        } else {
            let this_file = mentions.this_file.clone();
            mentions.known.retain(|key, _| key.0 == this_file);
        }
        mentions.join_definitions();
        mentions
    }

    /// Evaluates each file that holds `word` and is read together with the file `defining`.
    fn search_project(&self, mentions: &mut Mentions, defining: &Path, word: &str) {
        let graph = self.project.include_graph();
        let is_includer = graph.covering(graph.find(defining).as_slice());
        let includers: Vec<_> = (0..graph.file_count())
            .filter(|&id| is_includer[id])
            .collect();
        let is_in_reach = graph.covered_by(&includers);
        for id in graph.listed().filter(|&id| is_in_reach[id]) {
            let (path, identity) = (graph.path(id), mentions.identity(graph.path(id)));
            let bytes = self.files.read(path, MAX_FILE_BYTES).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes).into_owned();
            if identity == mentions.this_file {
                continue;
            }
            if !has_word(&text, word) {
                if is_includer[id] {
                    mentions.silent_includers.push((identity, text));
                }
                continue;
            }
            if !mentions.known.keys().any(|key| key.0 == identity) {
                mentions.add(
                    &self
                        .project
                        .evaluate_tablegen(path, &text, self.files)
                        .analysis,
                    word,
                );
            }
            mentions.searched.push((identity, text));
        }
    }

    pub(super) fn occurrences(&self, mentions: &Mentions) -> Vec<Occurrence> {
        let occurrence = |(key, location)| Occurrence {
            place: mentions.place(key, location),
            is_definition: mentions.wanted.contains(key),
        };
        mentions.found().map(occurrence).collect()
    }

    pub(super) fn name_tokens(&self, range: Range<usize>) -> Vec<Token> {
        let names = self.state.names.iter().filter(|name| {
            range.contains(&name.location.span().start)
                && spelling(&name.location).chars().all(is_word_part)
        });
        let token = |name: &Name| Token {
            range: name.location.span(),
            kind: kind_of(name.kind),
            is_definition: name.location.span() == name.definition.span()
                && self.state.evaluation.holds(&name.definition),
        };
        let mut tokens: Vec<_> = names.map(token).collect();
        tokens.dedup_by_key(|token| token.range.start);
        tokens
    }
}
