//! The directives that may stop holding when operations change.
//!
//! What a pass makes of new code cannot be foreseen, so every line about a changed function is listed.
//! Where the commands only print the file again, only the lines that may match a changed line are.

use std::ops::Range;

use memchr::memchr_iter;
use mlir_dialects::Dialects;
use mlir_project::{CheckKind, Commands, Directive, PartKind, Purpose, Word};
use mlir_rewrite::edited;
use mlir_source::LineIndex;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{DocumentError, Edit};

use crate::changes::{Changes, edits_in};
use crate::labels::Labels;
use crate::symbols::Symbols;
use crate::test_file::TestFile;

/// Lists what `edits`, which change operations and are in order, may break.
pub fn warn_of_stale_lines(
    file: &TestFile<'_>,
    dialects: &Dialects,
    edits: &[Edit],
    changes: &mut Changes,
) -> Result<(), DocumentError> {
    if edits.is_empty() || file.directives.is_empty() {
        return Ok(());
    }
    let symbols = Symbols::of(file, dialects)?;
    let labels = Labels::of(file, &symbols);
    let reach = Reach::of(file, &symbols, &labels, edits);
    let changed = ChangedLines::of(file.text, edits);
    let (mut follows_listed_line, mut is_any_listed) = (false, false);
    for (index, directive) in file.directives.iter().enumerate() {
        let is_listed = match directive.purpose {
            Purpose::Run => {
                let line = file.slice(&directive.body);
                let names_it = |word: &Word| changed.operations.contains(file.slice(&word.range));
                Commands::judges_output(line) || directive.words(file.text).iter().any(names_it)
            }
            Purpose::Diagnostic => reach.holds(directive.body.start),
            Purpose::Check(_) if labels.labels[index].is_some() => false,
            Purpose::Check(_) if !reach.covers(index) => false,
            Purpose::Check(_) if file.commands.transforms => true,
            Purpose::Check(CheckKind::Same) if follows_listed_line => true,
            Purpose::Check(kind) => changed.may_break(file.text, directive, kind),
        };
        if is_listed {
            changes.warn(
                directive.body.clone(),
                "this may depend on an operation that changes",
            );
        }
        follows_listed_line = is_listed || changed.is_named_in(file.text, directive);
        is_any_listed |= is_listed;
    }
    if file.commands.transforms
        && !is_any_listed
        && let Some(line) = file.run_lines().next()
    {
        changes.warn(line.body.clone(), "this may not accept the new operations");
    }
    file.warn_of_other_files(changes);
    Ok(())
}

/// Lists the lines about changed functions that spell a name which the printer makes up for a value.
pub fn warn_of_made_up_names(
    file: &TestFile<'_>,
    dialects: &Dialects,
    edits: &[Edit],
    changes: &mut Changes,
) -> Result<(), DocumentError> {
    let symbols = Symbols::of(file, dialects)?;
    let labels = Labels::of(file, &symbols);
    let reach = Reach::of(file, &symbols, &labels, edits);
    for (index, directive) in file.directives.iter().enumerate() {
        let is_named = |word: &Word| {
            is_made_up(file.text, word) && !file.text[word.range.start].is_ascii_digit()
        };
        if directive.is_check()
            && reach.covers(index)
            && directive.words(file.text).iter().any(is_named)
        {
            changes.warn(
                directive.body.clone(),
                "the new operation may name its result otherwise",
            );
        }
    }
    Ok(())
}

/// The printer numbers values anew, and an operation may name its result after what it computes.
fn is_made_up(text: &[u8], word: &Word) -> bool {
    word.previous(text) == b'%' && !text[word.range.clone()].starts_with(b"arg")
}

/// The part of the output that the edits may change.
struct Reach<'r> {
    file: &'r TestFile<'r>,
    symbols: &'r Symbols,
    labels: &'r Labels,
    sections: FxHashSet<usize>,
    /// The sections in which something outside every symbol changes.
    whole_sections: FxHashSet<usize>,
    functions: FxHashSet<usize>,
    /// Those, and the labelled symbols whose lines run on over one that has no label.
    subjects: FxHashSet<usize>,
}

impl<'r> Reach<'r> {
    fn of(
        file: &'r TestFile<'r>,
        symbols: &'r Symbols,
        labels: &'r Labels,
        edits: &[Edit],
    ) -> Self {
        let (mut sections, mut whole_sections) = (FxHashSet::default(), FxHashSet::default());
        let mut functions = FxHashSet::default();
        for edit in edits {
            let section = file.section_at(edit.range.start);
            sections.insert(section);
            match symbols.holder_of(edit.range.start) {
                Some(symbol) => _ = functions.insert(symbol),
                None => _ = whole_sections.insert(section),
            }
        }
        if file.commands.transforms {
            add_callers_and_callees(symbols, &mut functions);
        }
        let mut labelled = Vec::from_iter(labels.labels.iter().flatten().map(|it| it.symbol));
        labelled.sort_unstable();
        let mut subjects = FxHashSet::default();
        for &function in &functions {
            subjects.extend(std::iter::successors(Some(function), |&it| {
                symbols.defined[it].parent
            }));
            let previous = labelled[..labelled.partition_point(|&it| it <= function)].last();
            subjects.extend(previous);
            // A script or a library that no label names may decide what becomes of all the others.
            if file.commands.transforms && previous != Some(&function) {
                whole_sections.insert(symbols.defined[function].section);
            }
        }
        Self {
            file,
            symbols,
            labels,
            sections,
            whole_sections,
            functions,
            subjects,
        }
    }

    /// Whether the code around this byte may change.
    fn holds(&self, offset: usize) -> bool {
        let section = self.file.section_at(offset);
        let holder = self.symbols.holder_of(offset);
        let is_function = |it: usize| self.functions.contains(&it) || self.subjects.contains(&it);
        self.whole_sections.contains(&section)
            || (self.sections.contains(&section) && holder.is_none_or(is_function))
    }

    /// Whether the FileCheck line with this index may be about output that changes.
    fn covers(&self, index: usize) -> bool {
        let section = self.file.section_at(self.file.directives[index].body.start);
        let is_subject = |it: &Option<usize>| match it {
            Some(symbol) => self.subjects.contains(symbol),
            None => self.sections.contains(&section),
        };
        self.whole_sections.contains(&section) || self.labels.subjects[index].iter().any(is_subject)
    }
}

/// A pass may inline a function into all that lead to it, or change one by what it is called with.
fn add_callers_and_callees(symbols: &Symbols, functions: &mut FxHashSet<usize>) {
    let (mut callers, mut callees) = (FxHashMap::<usize, Vec<usize>>::default(), Vec::new());
    for mention in &symbols.mentions {
        if let (Some(callee), Some(caller)) =
            (mention.symbol, symbols.holder_of(mention.range.start))
        {
            callers.entry(callee).or_default().push(caller);
            if functions.contains(&caller) && symbols.defined[callee].has_body {
                callees.push(callee);
            }
        }
    }
    let mut pending = Vec::from_iter(functions.iter().copied());
    while let Some(function) = pending.pop() {
        let new = callers.remove(&function).unwrap_or_default().into_iter();
        pending.extend(new.filter(|&caller| functions.insert(caller)));
    }
    functions.extend(callees);
}

/// The words on the lines that change, before and after.
#[derive(Default)]
struct ChangedLines {
    /// How many more times each is there afterwards.
    words: FxHashMap<Vec<u8>, isize>,
    /// The words among those that have a dot.
    operations: FxHashSet<Vec<u8>>,
    adds_or_removes_lines: bool,
}

impl ChangedLines {
    fn of(text: &[u8], edits: &[Edit]) -> Self {
        let (mut changed, lines) = (Self::default(), LineIndex::new(text));
        let mut stretches = Vec::<Range<usize>>::new();
        for edit in edits {
            let last = edit.range.end.saturating_sub(1).max(edit.range.start);
            let mut start = lines.range(lines.line_of(edit.range.start)).start;
            if let Some(previous) = stretches.pop_if(|it| it.end > start) {
                start = previous.start;
            }
            stretches.push(start..lines.range(lines.line_of(last)).end);
        }
        for stretch in stretches {
            let local = |edit: &Edit| Edit {
                range: edit.range.start - stretch.start..edit.range.end - stretch.start,
                text: edit.text.clone(),
            };
            let old = &text[stretch.clone()];
            let new = edited(
                old,
                &Vec::from_iter(edits_in(edits, stretch.clone()).iter().map(local)),
            );
            changed.adds_or_removes_lines |=
                memchr_iter(b'\n', old).count() != memchr_iter(b'\n', &new).count();
            changed.add(old, -1);
            changed.add(&new, 1);
        }
        changed
    }

    fn add(&mut self, lines: &[u8], step: isize) {
        for token in lexer::tokens(lines, 0).filter(|it| it.kind != TokenKind::Comment) {
            for word in lines[token.range].split(|byte| !lexer::is_word_byte(*byte)) {
                if word.is_empty() {
                    continue;
                }
                *self.words.entry(word.to_vec()).or_default() += step;
                if is_operation(word) && matches!(token.kind, TokenKind::Word | TokenKind::String) {
                    self.operations.insert(word.to_vec());
                }
            }
        }
    }

    /// Whether the operation that a pattern names, or else its first word, is on a changed line.
    fn is_named_in(&self, text: &[u8], directive: &Directive) -> bool {
        let mut words = directive.words(text);
        words.retain(|word| !word.is_in_regex || word.range.len() > 2);
        words.retain(|word| word.previous(text) != b'%');
        let is_name = |word: &Word| {
            is_operation(&text[word.range.clone()]) && !b"!#".contains(&word.previous(text))
        };
        if words.iter().any(is_name) {
            words.retain(is_name);
        } else if directive.purpose != Purpose::Check(CheckKind::Same) {
            words.truncate(1);
        }
        words.iter().any(|word| {
            let written = &text[word.range.clone()];
            let short = written.strip_prefix(b"func.").unwrap_or(written);
            let fits = |name: &Vec<u8>| {
                word.fits(text, name) || name.strip_prefix(b"func.") == Some(written)
            };
            self.words.contains_key(short) || self.operations.iter().any(fits)
        })
    }

    fn may_break(&self, text: &[u8], directive: &Directive, kind: CheckKind) -> bool {
        if self.adds_or_removes_lines && matches!(kind, CheckKind::Next | CheckKind::Empty) {
            return true;
        }
        let (body, words) = (&text[directive.body.clone()], directive.words(text));
        if words.iter().any(|word| is_made_up(text, word)) {
            return true;
        }
        let has_variable = directive
            .parts(text)
            .iter()
            .any(|it| it.0 == PartKind::Variable);
        let is_steady = self.words.get(body) == Some(&0) && self.operations.contains(body);
        let has_no_name = words
            .iter()
            .all(|word| word.is_in_regex || word.previous(text) == b'%');
        (self.is_named_in(text, directive) && !is_steady)
            || (has_no_name && (has_variable || body.contains(&b'%')))
    }
}

fn is_operation(word: &[u8]) -> bool {
    word[0].is_ascii_alphabetic() && word.contains(&b'.')
}
