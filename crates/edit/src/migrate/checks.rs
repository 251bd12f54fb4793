//! A migration in the RUN lines, the FileCheck lines and the expected diagnostics of a test.

use std::ops::Range;

use memchr::{memchr_iter, memmem};
use mlir_project::{CheckKind, Directive, Purpose, Word};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::lexer::is_word_byte;

use super::code::Found;
use super::name::{Kind, Migration, dialect, mnemonic};
use crate::changes::Changes;
use crate::test_file::TestFile;

/// A shorter word than this fits too many names to be taken for a part of one.
const MIN_PART_BYTES: usize = 3;

pub struct Checker<'c> {
    migration: &'c Migration,
    file: &'c TestFile<'c>,
    found: Found,
    changes: &'c mut Changes,
    /// The starts of the words that have been changed or listed.
    settled: FxHashSet<usize>,
}

pub fn migrate_checks(
    migration: &Migration,
    file: &TestFile<'_>,
    mut found: Found,
    changes: &mut Changes,
) {
    let ending = format!(".{}", mnemonic(&migration.old));
    for directive in file.directives.iter().filter(|it| it.is_check()) {
        for word in directive.words(file.text) {
            let written = file.slice(&word.range);
            found.has_namesake |=
                written[1..].ends_with(ending.as_bytes()) && written != migration.old.as_bytes();
        }
    }
    let mut checker = Checker {
        migration,
        file,
        found,
        changes,
        settled: FxHashSet::default(),
    };
    for directive in &file.directives {
        checker.migrate_whole_names(directive);
        checker.migrate_long_forms(directive);
        let words = directive.words(file.text);
        for word in &words {
            if !checker.settled.contains(&word.range.start) {
                checker.migrate_part(directive, word);
            }
        }
        if migration.kind == Kind::Dialect && directive.is_check() {
            checker.warn_of_new_order(&words);
        }
    }
}

impl Checker<'_> {
    fn change(&mut self, start: usize, old: &str, new: &str) {
        self.settled.insert(start);
        // In a regular expression, a new word starts after each backslash.
        (self.settled).extend(memchr_iter(b'\\', old.as_bytes()).map(|at| start + at + 1));
        if old != new {
            self.changes.change(start..start + old.len(), new);
        }
    }

    fn leave(&mut self, range: Range<usize>, reason: &str) {
        self.settled.insert(range.start);
        self.changes.leave(range, reason);
    }

    /// The places where a comment spells the whole old name, perhaps with `\.` for a regular expression.
    fn migrate_whole_names(&mut self, directive: &Directive) {
        let (text, line) = (self.file.text, directive.body.clone());
        let Migration { old, new, kind, .. } = self.migration;
        let mut spellings = vec![(old.clone(), new.clone())];
        if *kind != Kind::Dialect {
            spellings.push((old.replace('.', "\\."), new.replace('.', "\\.")));
        }
        for (old, new) in &spellings {
            let (mut quotes, mut counted) = (0, line.start);
            for start in memmem::find_iter(&text[line.clone()], old).map(|at| line.start + at) {
                let (before, rest) = (text[start - 1], &text[start + old.len()..line.end]);
                let tail = rest.iter().take_while(|byte| is_word_byte(**byte)).count();
                let is_whole = match (kind, rest) {
                    (Kind::Dialect, [b'.', next, ..] | [b'\\', b'.', next, ..]) => {
                        is_word_byte(*next) || b"{[(".contains(next)
                    }
                    (Kind::Dialect, [b'.']) => directive.is_check(),
                    (Kind::Dialect, [b'<', ..]) => b"!#".contains(&before),
                    (Kind::Dialect, _) => false,
                    _ => tail == 0,
                };
                let has_right_sigil = match (kind, before) {
                    (Kind::Sigil(sigil), _) => before == *sigil,
                    (Kind::Operation, b'!' | b'#') => false,
                    _ => {
                        !is_word_byte(before)
                            && !b"%@^/".contains(&before)
                            && (before != b'-' || directive.purpose == Purpose::Run)
                    }
                };
                if !is_whole || !has_right_sigil {
                    continue;
                }
                quotes += memchr_iter(b'"', &text[counted..start]).count();
                counted = start;
                let range = start..start + old.len() + tail;
                match self.doubt(directive, range.clone(), quotes) {
                    Some(reason) => self.leave(range, reason),
                    None => self.change(start, old, new),
                }
            }
        }
    }

    /// Why a whole spelling of the name may mean something else. Its line has so many `quotes` before it.
    fn doubt(
        &mut self,
        directive: &Directive,
        name: Range<usize>,
        quotes: usize,
    ) -> Option<&'static str> {
        let text = self.file.text;
        let (starts_string, after) = (
            text[name.start - 1] == b'"',
            &text[name.end..directive.body.end],
        );
        match directive.purpose {
            Purpose::Run => return Some("a RUN line may name it for another tool"),
            Purpose::Diagnostic => return None,
            Purpose::Check(_) => {}
        }
        let is_in_string = starts_string || (quotes % 2 == 1 && after.contains(&b'"'));
        let is_generic_name = starts_string && after.starts_with(b"\"(");
        let is_whole_string = starts_string && after.first().is_none_or(|it| b"\"{".contains(it));
        if is_in_string
            && !is_generic_name
            && (!is_whole_string || self.found.strings.contains(&text[name.clone()]))
        {
            return Some("this string may or may not name it");
        }
        let section = self
            .file
            .sections
            .get(self.file.section_at(name.start))?
            .range
            .start;
        let is_open = after.is_empty() || after.starts_with(b"{{");
        if is_open && self.found.sections_with_longer_name.contains(&section) {
            let message = "this may be the start of a longer name";
            if !self.found.sections_with_name.contains(&section) {
                return Some(message);
            }
            self.changes.warn(name, message);
        }
        None
    }

    /// `#dialect<name …>` is another spelling of `#dialect.name<…>`.
    fn migrate_long_forms(&mut self, directive: &Directive) {
        let Migration {
            old,
            new,
            kind: Kind::Sigil(sigil),
            ..
        } = self.migration
        else {
            return;
        };
        let (text, line) = (self.file.text, directive.body.clone());
        let spelling = format!("{}{}<{}", char::from(*sigil), dialect(old), mnemonic(old));
        for start in memmem::find_iter(&text[line.clone()], &spelling).map(|at| line.start + at) {
            let end = start + spelling.len();
            if text.get(end).is_some_and(|next| is_word_byte(*next)) {
                continue;
            }
            if directive.purpose == Purpose::Run {
                self.leave(start..end, "a RUN line may name it for another tool");
                continue;
            }
            self.change(start + 1, dialect(old), dialect(new));
            self.change(end - mnemonic(old).len(), mnemonic(old), mnemonic(new));
        }
    }

    /// A word that is at most a part of the old name.
    fn migrate_part(&mut self, directive: &Directive, word: &Word) {
        let text = self.file.text;
        let (written, previous) = (self.file.slice(&word.range), word.previous(text));
        if b"%@^".contains(&previous) {
            return;
        }
        let Migration { old, new, kind, .. } = self.migration;
        if directive.purpose == Purpose::Run {
            let is_in_flag = previous == b'-' || text.get(word.range.end) == Some(&b'-');
            if written == mnemonic(old).as_bytes() && !is_in_flag && self.found.has_name {
                self.leave(
                    word.range.clone(),
                    "a RUN line may name it for another tool",
                );
            }
            return;
        }
        let is_negative = directive.purpose == Purpose::Check(CheckKind::Not);
        let tells_apart = |old: &str, new: &str| {
            let (fits_old, fits_new) = (
                word.fits(text, old.as_bytes()),
                word.fits(text, new.as_bytes()),
            );
            written.len() >= MIN_PART_BYTES && fits_old != fits_new && (fits_old || is_negative)
        };
        let may_be_part = match kind {
            Kind::Operation if b"!#".contains(&previous) => false,
            Kind::Operation
                if written == mnemonic(old).as_bytes() && mnemonic(old) != mnemonic(new) =>
            {
                return self.migrate_short_name(directive, word);
            }
            Kind::Operation => {
                let is_specific = written.contains(&b'.') && written.len() > dialect(old).len() + 1;
                let is_relevant =
                    self.found.has_name || (is_specific && word.fits(text, old.as_bytes()));
                (is_relevant && tells_apart(old, new))
                    || (self.found.has_name && self.leads_to_regex(word))
            }
            Kind::Dialect => {
                let is_quoted = b"\"'".contains(&previous);
                // What follows the dot stays as it is.
                let tail = written
                    .iter()
                    .position(|it| *it == b'.')
                    .map_or(&b"."[..], |dot| &written[dot..]);
                let whole = |name: &str| format!("{name}{}", String::from_utf8_lossy(tail));
                let is_named = written == old.as_bytes() && (word.is_open_after || is_quoted);
                is_named || (self.found.has_name && tells_apart(&whole(old), &whole(new)))
            }
            Kind::Sigil(sigil) => {
                let is_full = previous == *sigil || word.is_open_before;
                let is_short = directive.is_check()
                    && !b"!#".contains(&previous)
                    && mnemonic(old) != mnemonic(new);
                let is_dialect = previous == *sigil
                    && written == dialect(old).as_bytes()
                    && dialect(old) != dialect(new);
                let is_specific = previous == *sigil && written.len() > dialect(old).len() + 1;
                let may_be_other = is_dialect
                    || (is_short
                        && (written == mnemonic(old).as_bytes()
                            || tells_apart(mnemonic(old), mnemonic(new))))
                    || (is_full && self.leads_to_regex(word));
                (is_full && (self.found.has_name || is_specific) && tells_apart(old, new))
                    || (self.found.has_name && may_be_other)
            }
        };
        if may_be_part {
            self.leave(word.range.clone(), "this may match a part of the name");
        }
    }

    /// Whether the name starts with this word, and a regular expression that may be choosy follows.
    fn leads_to_regex(&self, word: &Word) -> bool {
        let (written, rest) = (
            self.file.slice(&word.range),
            &self.file.text[word.range.end..],
        );
        let is_any_text = rest.starts_with(b"{{.*}}") || rest.starts_with(b"{{.+}}");
        let is_choosy = (word.is_in_regex && !rest.starts_with(b".*"))
            || (rest.starts_with(b"{{") && !is_any_text);
        is_choosy
            && written.len() >= dialect(&self.migration.old).len()
            && self.migration.old.as_bytes().starts_with(written)
    }

    /// The operation's name without its dialect.
    fn migrate_short_name(&mut self, directive: &Directive, word: &Word) {
        let (text, Migration { old, new, .. }) = (self.file.text, self.migration);
        if b"\"<".contains(&word.previous(text)) {
            return;
        }
        let before = text[directive.body.start..word.range.start].trim_ascii_end();
        let is_name = directive.is_check()
            && (before.is_empty() || before.ends_with(b"=") || before.ends_with(b"}}"));
        if is_name && self.found.has_name && !self.found.has_namesake {
            self.change(word.range.start, mnemonic(old), mnemonic(new));
        } else if is_name || self.found.has_name {
            self.leave(
                word.range.clone(),
                "this may be the name without its dialect",
            );
        }
    }

    /// MLIR prints a dictionary in the order of its keys.
    fn warn_of_new_order(&mut self, words: &[Word]) {
        let (text, Migration { old, new, .. }) = (self.file.text, self.migration);
        let is_key = |word: &&Word| {
            let (before, after) = (
                text[..word.range.start].trim_ascii_end(),
                text[word.range.end..].trim_ascii_start(),
            );
            let starts_entry =
                before.ends_with(b",") || (before.ends_with(b"{") && !word.is_in_regex);
            let ends_key = after.starts_with(b"=") || after.starts_with(b"}");
            (starts_entry && ends_key) || (before.ends_with(b"{") && after.starts_with(b","))
        };
        let keys = Vec::from_iter(words.iter().filter(is_key));
        let renamed = |key: &[u8]| {
            if self.migration.covers(key) {
                return [new.as_bytes(), &key[old.len()..]].concat();
            }
            key.to_vec()
        };
        for pair in keys.windows(2) {
            let (first, second) = (
                self.file.slice(&pair[0].range),
                self.file.slice(&pair[1].range),
            );
            if first < second && renamed(first) > renamed(second) {
                let message = "the new name changes the order in which these keys are printed";
                self.changes
                    .warn(pair[0].range.start..pair[1].range.end, message);
            }
        }
    }
}
