//! The lines of a test that may spell a renamed symbol. Those that can mean nothing else are changed.

use std::ops::Range;

use memchr::memmem;
use mlir_dialects::Dialects;
use mlir_project::{CheckKind, Directive, Purpose, Word};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::DocumentError;
use tree_sitter_mlir::lexer::{self, TokenKind, is_word_byte};

use super::Renamed;
use crate::changes::{Changes, edits_in};
use crate::labels::{Label, Labels};
use crate::symbols::{Mention, Symbols, bare_symbol};
use crate::test_file::TestFile;

const MAY_BE_ANOTHER: &str = "this may mean the symbol, or another that is spelled like it";
const MAY_BE_MADE_FROM_IT: &str = "this may be the symbol's name, a part of it, or made from it";

struct Follower<'f> {
    file: &'f TestFile<'f>,
    symbols: &'f Symbols,
    labels: &'f Labels,
    /// The symbol, by its index.
    ours: usize,
    old: &'f [u8],
    new: Vec<u8>,
    /// The mentions of every symbol whose name starts with the old one.
    alike: Vec<&'f Mention>,
    /// The names of all other symbols, in order.
    others: Vec<&'f [u8]>,
    /// The words of the code that are no symbol.
    keywords: FxHashSet<&'f [u8]>,
}

pub fn follow(
    file: &TestFile<'_>,
    dialects: &Dialects,
    renamed: &Renamed<'_>,
    changes: &mut Changes,
) -> Result<(), DocumentError> {
    let symbols = Symbols::of(file, dialects)?;
    let ours = symbols.count_before(renamed.definition.start);
    let Some(symbol) = symbols.defined.get(ours) else {
        return Ok(());
    };
    let old = &*symbol.name;
    let others = symbols.mentions.iter().map(|it| &*it.name);
    let mut others = Vec::from_iter(others.filter(|name| *name != old));
    others.sort_unstable();
    let words = lexer::tokens(file.text, 0).filter(|token| token.kind == TokenKind::Word);
    let follower = Follower {
        file,
        symbols: &symbols,
        labels: &Labels::of(file, &symbols),
        ours,
        old,
        new: bare_symbol(renamed.new.as_bytes()),
        alike: Vec::from_iter(
            symbols
                .mentions
                .iter()
                .filter(|it| it.name.starts_with(old)),
        ),
        others,
        keywords: words.map(|token| file.slice(&token.range)).collect(),
    };
    follower.follow_code(renamed, changes);
    for (index, directive) in file.directives.iter().enumerate() {
        if !is_bare(old) {
            follower.follow_quoted(index, directive, changes);
        } else if directive.purpose == Purpose::Run {
            follower.follow_command(directive, changes);
        } else {
            follower.follow_pattern(index, directive, changes);
        }
    }
    follower.warn_of_conventions(changes);
    file.warn_of_other_files(changes);
    Ok(())
}

/// Whether MLIR prints a symbol of this name without quotes.
fn is_bare(name: &[u8]) -> bool {
    name.first()
        .is_some_and(|it| it.is_ascii_alphabetic() || *it == b'_')
        && name.iter().all(|it| is_word_byte(*it))
}

/// Whether `word` is `name` with more on either side, as `f_kernel` and `_mlir_ciface_f` are for `f`.
fn is_made_from(word: &[u8], name: &[u8]) -> bool {
    memmem::find_iter(word, name).any(|at| {
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|byte| !byte.is_ascii_alphabetic());
        is_edge(word[..at].last()) && is_edge(word.get(at + name.len()))
    })
}

fn is_symbol(text: &[u8], word: &Word) -> bool {
    let before = &text[..word.range.start];
    before.ends_with(b"@") || before.ends_with(b"@\"") || before.ends_with(b"sym_name = \"")
}

impl Follower<'_> {
    fn section(&self) -> usize {
        self.symbols.defined[self.ours].section
    }

    /// Lists what the symbol's own section spells like it, and is not known to be another symbol.
    fn follow_code(&self, renamed: &Renamed<'_>, changes: &mut Changes) {
        let section = self.file.sections[self.section()].range.clone();
        for token in lexer::tokens(&self.file.text[..section.end], section.start) {
            let is_spelled = matches!(token.kind, TokenKind::Symbol | TokenKind::String)
                && token.range.len() <= 3 * self.old.len() + 3
                && bare_symbol(self.file.slice(&token.range)) == self.old;
            let mentions = || self.symbols.mentions_in(&token.range);
            if !is_spelled
                || !edits_in(&renamed.edits, token.range.clone()).is_empty()
                || mentions().iter().any(|it| it.symbol.is_some())
            {
                continue;
            }
            if token.kind == TokenKind::Symbol {
                changes.leave(token.range, "it is not known what this refers to");
            } else {
                changes.leave(token.range, "this string may or may not name the symbol");
            }
        }
    }

    fn follow_command(&self, line: &Directive, changes: &mut Changes) {
        let text = self.file.text;
        for word in line.words(text) {
            // The names of tools and flags have dashes, and those of lit's substitutions a `%`.
            let is_other_name =
                b"-%".contains(&word.previous(text)) || text.get(word.range.end) == Some(&b'-');
            let written = self.file.slice(&word.range);
            let is_derived = written.contains(&b'_')
                && is_made_from(written, self.old)
                && !self.starts_other(written);
            // An option may pick functions by a part of their names, perhaps in a regular expression.
            let part = written.strip_suffix(b".").unwrap_or(written);
            let is_in_regex = b"*+|^(".contains(&word.previous(text)) || part.len() < written.len();
            let is_part_of = |name: &[u8]| {
                name.starts_with(part)
                    || name.ends_with(part)
                    || (is_in_regex && memmem::find(name, part).is_some())
            };
            let is_filter = (is_in_regex || b"=,".contains(&word.previous(text)))
                && part.len() > 2
                && is_part_of(self.old) != is_part_of(&self.new);
            if !is_other_name && (written == self.old || is_derived || is_filter) {
                changes.leave(word.range, "a RUN line may name the symbol");
            }
        }
    }

    /// Tools look some symbols up by a name that no line spells.
    fn warn_of_conventions(&self, changes: &mut Changes) {
        let (commands, symbol) = (self.file.commands, &self.symbols.defined[self.ours]);
        let is_reserved =
            |name: &[u8]| (name == b"main" && commands.has_other_tool) || name.starts_with(b"__");
        let is_linked = commands.executes && !symbol.has_body;
        let is_looked_up = commands.transforms && (is_reserved(self.old) || is_reserved(&self.new));
        if (is_linked || is_looked_up)
            && let Some(line) = self.file.run_lines().next()
        {
            changes.warn(
                line.body.clone(),
                "a tool here may look the symbol up by its name",
            );
        }
    }

    fn starts_other(&self, word: &[u8]) -> bool {
        let next = self
            .others
            .get(self.others.partition_point(|name| *name < word));
        next.is_some_and(|name| name.starts_with(word))
    }

    /// A name with quotes is no word, so only its whole spelling is changed.
    fn follow_quoted(&self, index: usize, directive: &Directive, changes: &mut Changes) {
        if self.old.is_empty() {
            return;
        }
        let (text, body) = (self.file.text, directive.body.clone());
        for start in memmem::find_iter(&text[body.clone()], self.old).map(|at| body.start + at) {
            let range = start..start + self.old.len();
            let is_whole = text[..start].ends_with(b"@\"") && text.get(range.end) == Some(&b'"');
            let word = Word {
                range: range.clone(),
                is_open_before: false,
                is_open_after: false,
                is_in_regex: false,
            };
            match self.means_ours(index, &word) {
                Some(true) if is_whole && directive.purpose != Purpose::Run => {
                    self.respell(&word, changes)
                }
                Some(false) => {}
                _ => changes.leave(range, MAY_BE_MADE_FROM_IT),
            }
        }
    }

    fn follow_pattern(&self, index: usize, directive: &Directive, changes: &mut Changes) {
        let text = self.file.text;
        let label = self.labels.labels[index].as_ref();
        for word in directive.words(text) {
            let written = self.file.slice(&word.range);
            if let Some(label) = label.filter(|label| label.word.range == word.range) {
                self.follow_label(label, changes);
                continue;
            }
            if is_symbol(text, &word) && written == self.old {
                match self.means_ours(index, &word) {
                    Some(true) => self.respell(&word, changes),
                    Some(false) => {}
                    None => changes.leave(word.range, MAY_BE_ANOTHER),
                }
            } else if self.is_near(index) && self.may_depend_on_name(directive, &word) {
                changes.leave(word.range, MAY_BE_MADE_FROM_IT);
            }
        }
    }

    /// Whether the directive with this index is in the symbol's section, or in one that has no such symbol.
    fn is_near(&self, index: usize) -> bool {
        let section = self.file.section_at(self.file.directives[index].body.start);
        let mut there = self.alike_in(&self.file.sections[section].range).iter();
        section == self.section()
            || (self.labels.subjects[index][0].is_none() && !there.any(|it| it.name == self.old))
    }

    fn may_depend_on_name(&self, directive: &Directive, word: &Word) -> bool {
        let (text, written) = (self.file.text, self.file.slice(&word.range));
        let (fits_old, fits_new) = (word.fits(text, self.old), word.fits(text, &self.new));
        let is_negative = directive.purpose == Purpose::Check(CheckKind::Not);
        let is_others = self.starts_other(written);
        if is_symbol(text, word) {
            let is_derived = self.file.commands.transforms && is_made_from(written, self.old);
            return (is_negative && fits_new && !fits_old)
                || (!is_others && ((fits_old && !fits_new) || is_derived));
        }
        let previous = word.previous(text);
        if b"%^#!".contains(&previous) {
            return false;
        }
        if written == self.old {
            return b"\"'".contains(&previous)
                || !self.keywords.contains(written)
                || directive.body == word.range;
        }
        let is_keyword =
            self.keywords.contains(written) || (written.contains(&b'.') && previous != b'"');
        if is_keyword || is_others {
            return false;
        }
        let is_part = written.len() > 2 && fits_old != fits_new && (fits_old || is_negative);
        // Only after a regular expression, or alone on its line, is a word likely to be a part of a name.
        let is_cut = word.is_in_regex
            || text[..word.range.start].ends_with(b"}}")
            || directive.body == word.range;
        (is_part && is_cut)
            || (self.file.commands.transforms
                && written.contains(&b'_')
                && is_made_from(written, self.old))
    }

    fn follow_label(&self, label: &Label, changes: &mut Changes) {
        let (text, word) = (self.file.text, &label.word);
        let is_labelled = |symbol: usize| {
            self.labels
                .labels
                .iter()
                .flatten()
                .any(|it| it.symbol == symbol)
        };
        if label.symbol != self.ours {
            let is_caught = self.ours < label.symbol
                && word.fits(text, &self.new)
                && !word.fits(text, self.old);
            if is_caught && !is_labelled(self.ours) {
                changes.warn(
                    word.range.clone(),
                    "this label would match the new name first",
                );
            }
            return;
        }
        if self.file.slice(&word.range) != self.old {
            if !word.fits(text, &self.new) {
                changes.leave(word.range.clone(), MAY_BE_MADE_FROM_IT);
            }
            return;
        }
        self.respell(word, changes);
        let is_earlier_match = |index: &usize| {
            let name = &self.symbols.defined[*index].name;
            (word.is_open_after && name.starts_with(&self.new))
                || (word.is_open_before && memmem::find(name, &self.new).is_some())
        };
        let is_keyword = word.is_open_before
            && self
                .keywords
                .iter()
                .any(|it| memmem::find(it, &self.new).is_some());
        let earlier = (0..self.ours).rev().find(is_earlier_match);
        if is_keyword || earlier.is_some_and(|it| !is_labelled(it) || word.is_open_before) {
            changes.warn(
                word.range.clone(),
                "with the new name, this label may match something else first",
            );
        }
    }

    fn alike_in(&self, range: &Range<usize>) -> &[&Mention] {
        let first = self
            .alike
            .partition_point(|it| it.range.start < range.start);
        &self.alike[first..self.alike.partition_point(|it| it.range.start < range.end)]
    }

    /// Whether a word that spells the old name means the symbol, if the code that its line is about tells.
    fn means_ours(&self, index: usize, word: &Word) -> Option<bool> {
        let section = self.file.section_at(word.range.start);
        let subject = match self.file.directives[index].purpose {
            Purpose::Check(_) => self.labels.subjects[index][0],
            _ => self.symbols.holder_of(word.range.start),
        };
        let subject = subject.map(|it| &self.symbols.defined[it]);
        let sections = &self.file.sections;
        let scopes = [
            Some(0..self.file.text.len()),
            Some(
                sections[subject.map_or(section, |it| it.section)]
                    .range
                    .clone(),
            ),
            subject.map(|it| it.extent.clone()),
        ];
        // Each scope is narrower, and is asked only if the last has both the symbol and a rival.
        for scope in scopes.iter().flatten() {
            let is_fitting = |it: &&&Mention| word.is_open_after || it.name == self.old;
            let mut fitting = self.alike_in(scope).iter().filter(is_fitting);
            let is_ours = fitting.next()?.symbol == Some(self.ours);
            if fitting.all(|it| (it.symbol == Some(self.ours)) == is_ours) {
                return Some(is_ours);
            }
        }
        None
    }

    /// Writes the new name as MLIR prints it, if FileCheck would read that as plain text.
    fn respell(&self, word: &Word, changes: &mut Changes) {
        let (text, mut range) = (self.file.text, word.range.clone());
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let is_inert = |byte: &u8| (b' '..=b'~').contains(byte) && !b"{}[]\\\"".contains(byte);
        if !self.new.iter().all(is_inert) || (word.is_in_regex && !self.new.iter().all(is_plain)) {
            return changes.leave(
                range,
                "the new name cannot be written in a pattern as it is",
            );
        }
        let new = String::from_utf8_lossy(&self.new).into_owned();
        if text[..range.start].ends_with(b"@\"") && text.get(range.end) == Some(&b'"') {
            range = range.start - 1..range.end + 1;
        }
        if text[range.start - 1] == b'@' && !is_bare(&self.new) {
            return changes.change(range, format!("\"{new}\""));
        }
        changes.change(range, new);
    }
}
