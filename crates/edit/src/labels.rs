//! Which symbol each `CHECK-LABEL` stands for, and so which function each FileCheck line is about.

use mlir_project::{CheckKind, Directive, Purpose, Word};
use rustc_hash::FxHashMap;

use crate::symbols::Symbols;
use crate::test_file::TestFile;

/// A label's symbol is looked for among so many on each side of it, so that time stays linear.
const REACH: usize = 128;

/// A label, with the word that names its symbol.
pub struct Label {
    pub word: Word,
    /// By its index.
    pub symbol: usize,
}

/// Each list has an entry for each directive of the file.
pub struct Labels {
    pub labels: Vec<Option<Label>>,
    /// The symbol of the last label of the same prefix, and that of the last label of any, in its section.
    pub subjects: Vec<[Option<usize>; 2]>,
}

impl Labels {
    /// As in FileCheck, each label comes after the last one of its prefix.
    pub fn of(file: &TestFile<'_>, symbols: &Symbols) -> Self {
        let (mut labels, mut subjects) = (Vec::new(), Vec::new());
        let (mut cursors, mut by_prefix) = (FxHashMap::default(), FxHashMap::default());
        let (mut section, mut latest) = (0, None);
        for directive in &file.directives {
            let prefix = file.slice(&directive.prefix);
            if file.section_at(directive.body.start) != section {
                (section, latest) = (file.section_at(directive.body.start), None);
                by_prefix.clear();
            }
            let mut label = None;
            if directive.purpose == Purpose::Check(CheckKind::Label) {
                let cursor = cursors.entry(prefix).or_insert(0);
                label = label_of(file, symbols, directive, *cursor);
                latest = label.as_ref().map(|it| it.symbol);
                *cursor = latest.map_or(*cursor, |symbol| symbol + 1);
                by_prefix.insert(prefix, latest);
            }
            subjects.push([by_prefix.get(prefix).copied().unwrap_or(latest), latest]);
            labels.push(label);
        }
        Self { labels, subjects }
    }
}

/// `cursor` is the index of the first symbol that the label may match.
fn label_of(
    file: &TestFile<'_>,
    symbols: &Symbols,
    directive: &Directive,
    cursor: usize,
) -> Option<Label> {
    let mut words = directive.words(file.text);
    if let Some(first) = words
        .iter()
        .position(|word| word.previous(file.text) == b'@')
    {
        words = vec![words.swap_remove(first)];
    }
    let here = symbols.count_before(directive.body.start);
    let first = cursor.max(here.saturating_sub(REACH));
    let near = first..symbols.defined.len().min(first.max(here) + REACH);
    let section = file.section_at(directive.body.start);
    let mut best: Option<(u8, Label)> = None;
    for word in words {
        let has_sigil = word.previous(file.text) == b'@';
        for index in near.clone() {
            let symbol = &symbols.defined[index];
            if !word.fits(file.text, &symbol.name) {
                continue;
            }
            let is_whole = file.slice(&word.range) == symbol.name;
            let is_next = index == here && symbol.section == section;
            // Lower is likelier. The first of equals wins, as it does in FileCheck.
            let rank = match (symbol.section == section, is_whole) {
                (true, true) if is_next || index < here => 0,
                (true, false) if is_next && has_sigil => 1,
                (true, true) => 2,
                (true, false) if is_next || has_sigil => 3,
                (false, true) if symbol.section > section => 4,
                (true, false) => 5,
                (false, true) => 6,
                (false, false) if has_sigil => 7,
                (false, false) => continue,
            };
            if best.as_ref().is_none_or(|best| rank < best.0) {
                let word = word.clone();
                best = Some((
                    rank,
                    Label {
                        word,
                        symbol: index,
                    },
                ));
            }
        }
    }
    best.map(|(_, label)| label)
}
