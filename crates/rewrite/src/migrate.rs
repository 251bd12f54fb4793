//! Renaming an operation, a dialect, or a dialect's type or attribute, in code and in its tests.

use std::ops::Range;

use memchr::{memchr_iter, memmem};
use mlir_semantic::{Model, Op};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::Edit;
use tree_sitter_mlir::lexer::{TokenKind, is_word_byte};

use crate::check_lines::{Purpose, directives};
use crate::rewrite::Skipped;
use crate::tokens::{self, Token};

/// Why two names make no migration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MigrationError {
    /// One is no name.
    #[error(
        "`{0}` is not a name such as `dialect`, `dialect.op`, `!dialect.type` or `#dialect.attribute`"
    )]
    NoName(String),
    /// They are of two kinds.
    #[error("`{0}` and `{1}` are not the same kind of name")]
    Mismatch(String, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Dialect,
    Operation,
    /// A type or an attribute, with its sigil.
    Sigil(u8),
}

/// From one name to another.
#[derive(Clone, Debug)]
pub struct Migration {
    kind: Kind,
    /// Without a sigil.
    old: String,
    new: String,
}

/// What a [`Migration`] does to one file.
#[derive(Debug, Default)]
pub struct Migrated {
    /// In order, once [`Migration::finish`] has run.
    pub edits: Vec<Edit>,
    /// What may mean the old name, and stays.
    pub unsure: Vec<Skipped>,
    has_operation: bool,
    /// Another operation's name ends as the old one does.
    has_namesake: bool,
    /// The strings that spell the old name, but are no operation's name.
    strings: FxHashSet<Vec<u8>>,
}

fn kind_of(name: &str) -> Result<(Kind, &str), MigrationError> {
    let bare = name.strip_prefix(['!', '#']).unwrap_or(name);
    let is_name = bare.bytes().all(is_word_byte)
        && bare.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !bare.ends_with('.');
    match (bare.contains('.'), bare.len() < name.len()) {
        (true, true) if is_name => Ok((Kind::Sigil(name.as_bytes()[0]), bare)),
        (true, false) if is_name => Ok((Kind::Operation, bare)),
        (false, false) if is_name => Ok((Kind::Dialect, bare)),
        _ => Err(MigrationError::NoName(name.to_owned())),
    }
}

fn dialect(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

fn mnemonic(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, rest)| rest)
}

impl Migrated {
    fn change(&mut self, start: usize, old: &str, new: &str) {
        if old != new {
            self.edits.push(Edit {
                range: start..start + old.len(),
                text: new.to_owned(),
            });
        }
    }

    fn doubt(&mut self, range: Range<usize>, reason: &str) {
        self.unsure.push(Skipped {
            range,
            reason: reason.to_owned(),
        });
    }
}

impl Migration {
    /// # Errors
    ///
    /// See [`MigrationError`].
    pub fn new(old: &str, new: &str) -> Result<Self, MigrationError> {
        let ((kind, bare_old), (new_kind, bare_new)) = (kind_of(old)?, kind_of(new)?);
        if kind != new_kind {
            return Err(MigrationError::Mismatch(old.to_owned(), new.to_owned()));
        }
        Ok(Self {
            kind,
            old: bare_old.to_owned(),
            new: bare_new.to_owned(),
        })
    }

    /// If this is false, `text` needs no change.
    pub fn may_apply(&self, text: &[u8]) -> bool {
        self.old == "builtin" || memmem::find(text, mnemonic(&self.old).as_bytes()).is_some()
    }

    /// Whether `name`, which has no sigil, is the old one or is in the old dialect.
    fn covers(&self, name: &[u8]) -> bool {
        match name.strip_prefix(self.old.as_bytes()) {
            Some([]) => self.kind != Kind::Dialect,
            Some([b'.', ..]) => self.kind == Kind::Dialect,
            _ => false,
        }
    }

    /// As [`covers`](Self::covers), for a type or an attribute with `rest` after it.
    fn covers_sigil(&self, sigil: u8, name: &[u8], rest: &[u8]) -> bool {
        match self.kind {
            Kind::Dialect => {
                self.covers(name) || (name == self.old.as_bytes() && rest.starts_with(b"<"))
            }
            kind => kind == Kind::Sigil(sigil) && self.covers(name),
        }
    }

    /// Adds the changes to the code of a module that stands at `offset` in its file.
    pub fn add_module(&self, model: &Model<'_>, offset: usize, migrated: &mut Migrated) {
        let source = model.document().source();
        let mut names = FxHashSet::default();
        for op in model.operations() {
            names.insert(op.name_range().start);
            self.add_operation(op, source, offset, migrated);
        }
        let mut recent = [Token {
            kind: TokenKind::Mark,
            text: b"",
            start: 0,
        }; 2];
        let (mut body_end, mut is_in_resources) = (0, false);
        for token in tokens::code(source, 0..source.len()) {
            let (start, rest) = (offset + token.start, &source[token.end()..]);
            let range = start..start + token.text.len();
            let is_named = |name: &str| token.is(name);
            is_in_resources = (is_in_resources || token.is("dialect_resources")) && !token.is("#-");
            match token.kind {
                _ if names.contains(&token.start) => {}
                TokenKind::BangName | TokenKind::HashName => {
                    if self.covers_sigil(token.text[0], &token.text[1..], rest) {
                        migrated.change(start + 1, &self.old, &self.new);
                    }
                    if token.start >= body_end
                        && token.text[1..].starts_with(dialect(&self.old).as_bytes())
                    {
                        body_end =
                            token.end() + tree_sitter_mlir::lexer::body_length(rest).unwrap_or(0);
                    }
                }
                TokenKind::Word => match self.kind {
                    Kind::Dialect
                        if self.covers(token.text) || (is_in_resources && is_named(&self.old)) =>
                    {
                        migrated.change(start, &self.old, &self.new);
                    }
                    Kind::Operation if is_named(&self.old) => {
                        migrated.doubt(range, "it does not stand where an operation's name does");
                    }
                    Kind::Sigil(sigil)
                        if is_named(mnemonic(&self.old)) && token.start < body_end =>
                    {
                        let is_long_form = recent[1].is("<")
                            && recent[0].text == [&[sigil], dialect(&self.old).as_bytes()].concat();
                        if is_long_form {
                            migrated.change(
                                offset + recent[0].start + 1,
                                dialect(&self.old),
                                dialect(&self.new),
                            );
                            migrated.change(start, mnemonic(&self.old), mnemonic(&self.new));
                        } else {
                            migrated
                                .doubt(range, "its dialect may write the name without its prefix");
                        }
                    }
                    _ => {}
                },
                TokenKind::String => {
                    let text = token.text[1..].strip_suffix(b"\"").unwrap_or_default();
                    if self.covers(
                        text.strip_prefix(b"!")
                            .or(text.strip_prefix(b"#"))
                            .unwrap_or(text),
                    ) {
                        migrated.strings.insert(text.to_vec());
                        migrated.doubt(range, "this string may or may not name it");
                    }
                }
                _ => {}
            }
            recent = [recent[1], token];
        }
    }

    fn add_operation(&self, op: Op<'_>, source: &[u8], offset: usize, migrated: &mut Migrated) {
        if matches!(self.kind, Kind::Sigil(_)) {
            return;
        }
        let range = op.name_range();
        let start = range.start + usize::from(op.is_generic());
        let is_prefixless =
            |op: Op<'_>| !op.is_generic() && !source[op.name_range()].contains(&b'.');
        let parents = || std::iter::successors(op.parent(), |op| op.parent());
        let changes_dialect = dialect(&self.old) != dialect(&self.new);
        if !self.covers(op.name().as_bytes()) {
            migrated.has_namesake |= op
                .name()
                .strip_suffix(mnemonic(&self.old))
                .is_some_and(|it| it.ends_with('.'));
            // It took its dialect from the operation that moves.
            if changes_dialect
                && is_prefixless(op)
                && dialect(op.name()) == dialect(&self.old)
                && parents()
                    .find(|it| dialect(it.name()) == dialect(&self.old))
                    .is_some_and(|it| it.name() == self.old)
            {
                migrated.change(offset + start, "", &format!("{}.", dialect(&self.old)));
            }
            return;
        }
        migrated.has_operation = true;
        let written = String::from_utf8_lossy(&source[range.clone()]);
        if !is_prefixless(op) {
            match source[start..].starts_with(self.old.as_bytes()) {
                true => migrated.change(offset + start, &self.old, &self.new),
                false => migrated.doubt(
                    offset + range.start..offset + range.end,
                    "its name has escapes",
                ),
            }
        } else if self.kind == Kind::Operation {
            let stays_short = !changes_dialect && !mnemonic(&self.new).contains('.');
            migrated.change(
                offset + start,
                &written,
                if stays_short {
                    mnemonic(&self.new)
                } else {
                    &self.new
                },
            );
        } else if self.old == "builtin" {
            migrated.change(offset + start, "", &format!("{}.", self.new));
        }
    }

    /// Adds the changes to the comments of the file, whose FileCheck lines have these prefixes.
    pub fn finish(&self, text: &[u8], prefixes: &[String], migrated: &mut Migrated) {
        let lines = Vec::from_iter(directives(text, prefixes));
        for (purpose, line) in &lines {
            self.add_spellings(text, *purpose, line.clone(), migrated);
        }
        if self.kind == Kind::Operation {
            let checks = lines
                .iter()
                .filter(|(purpose, _)| *purpose == Purpose::Check);
            let words =
                Vec::from_iter(checks.flat_map(|(_, line)| {
                    words(text, line.clone()).map(|word| (line.start, word))
                }));
            let ending = format!(".{}", mnemonic(&self.old));
            migrated.has_namesake |= (words.iter().map(|(_, word)| &text[word.clone()]))
                .any(|word| word[1..].ends_with(ending.as_bytes()) && word != self.old.as_bytes());
            words
                .into_iter()
                .for_each(|(start, word)| self.add_partial(text, start, word, migrated));
        }
        migrated.edits.sort_by_key(|edit| edit.range.start);
        migrated
            .edits
            .dedup_by(|next, kept| next.range.start < kept.range.end);
        migrated.unsure.sort_by_key(|doubt| doubt.range.start);
    }

    /// The places where a comment spells the whole old name, perhaps with `\.` for a regular expression.
    fn add_spellings(
        &self,
        text: &[u8],
        purpose: Purpose,
        line: Range<usize>,
        migrated: &mut Migrated,
    ) {
        let mut spellings = vec![(self.old.clone(), self.new.clone())];
        spellings.extend(
            (self.kind != Kind::Dialect)
                .then(|| (self.old.replace('.', "\\."), self.new.replace('.', "\\."))),
        );
        for (old, new) in &spellings {
            let (mut quotes, mut counted) = (0, line.start);
            for start in memmem::find_iter(&text[line.clone()], old).map(|at| line.start + at) {
                let (before, rest) = (text[start - 1], &text[start + old.len()..line.end]);
                let tail = rest.iter().take_while(|byte| is_word_byte(**byte)).count();
                let is_whole = match (self.kind, rest) {
                    (Kind::Dialect, [b'.', next, ..] | [b'\\', b'.', next, ..]) => {
                        is_word_byte(*next) || b"{[(".contains(next)
                    }
                    (Kind::Dialect, [b'<', ..]) => b"!#".contains(&before),
                    (Kind::Dialect, _) => false,
                    _ => tail == 0,
                };
                let has_right_sigil = match (self.kind, before) {
                    (Kind::Sigil(sigil), _) => before == sigil,
                    (Kind::Operation, b'!' | b'#') => false,
                    _ => {
                        !is_word_byte(before)
                            && !b"%@^/".contains(&before)
                            && (before != b'-' || purpose == Purpose::Run)
                    }
                };
                if !is_whole || !has_right_sigil {
                    continue;
                }
                quotes += memchr_iter(b'"', &text[counted..start]).count();
                counted = start;
                let (name, after) = (&text[start..start + old.len() + tail], &rest[tail..]);
                let is_in_string = before == b'"' || (quotes % 2 == 1 && after.contains(&b'"'));
                let doubt = match purpose {
                    Purpose::Run => Some("a RUN line may name it for another tool"),
                    Purpose::Diagnostic => None,
                    Purpose::Check
                        if !is_in_string || (before == b'"' && after.starts_with(b"\"(")) =>
                    {
                        None
                    }
                    Purpose::Check
                        if before == b'"'
                            && after.first().is_none_or(|it| b"\"{".contains(it))
                            && !migrated.strings.contains(name) =>
                    {
                        None
                    }
                    Purpose::Check => Some("this string may or may not name it"),
                };
                match doubt {
                    Some(reason) => migrated.doubt(start..start + name.len(), reason),
                    None => migrated.change(start, old, new),
                }
            }
        }
    }

    /// A word of a FileCheck line that is only a part of the old operation's name.
    fn add_partial(
        &self,
        text: &[u8],
        line_start: usize,
        word: Range<usize>,
        migrated: &mut Migrated,
    ) {
        let (written, before) = (
            &text[word.clone()],
            text[line_start..word.start].trim_ascii_end(),
        );
        let (old, new) = (mnemonic(&self.old), mnemonic(&self.new));
        let starts_name = written.len() > dialect(&self.old).len()
            && written.len() < self.old.len()
            && self.old.as_bytes().starts_with(written);
        if written == old.as_bytes() && old != new && !b"%@^!#\"<".contains(&text[word.start - 1]) {
            let is_name = before.is_empty() || before.ends_with(b"=") || before.ends_with(b"}}");
            match is_name && migrated.has_operation && !migrated.has_namesake {
                true => migrated.change(word.start, old, new),
                false if is_name || migrated.has_operation => {
                    migrated.doubt(word, "this may be the name without its dialect")
                }
                false => {}
            }
        } else if starts_name && (migrated.has_operation || text[word.end..].starts_with(b"{{")) {
            let is_cut_short = text[word.end..].starts_with(b"{{")
                || text[word.end..]
                    .first()
                    .is_none_or(|it| b"\r\n".contains(it));
            if is_cut_short {
                migrated.doubt(word, "this may be the start of the name");
            }
        }
    }
}

fn words(text: &[u8], line: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = line.start;
    text[line]
        .chunk_by(|a, b| is_word_byte(*a) == is_word_byte(*b))
        .filter_map(move |run| {
            start += run.len();
            is_word_byte(run[0]).then_some(start - run.len()..start)
        })
}
