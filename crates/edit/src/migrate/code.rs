//! A migration in the code of one module.

use std::ops::Range;

use mlir_semantic::{Model, Op};
use rustc_hash::FxHashSet;
use tree_sitter_mlir::lexer::{self, TokenKind};

use super::name::{Kind, Migration, dialect, mnemonic};
use crate::changes::{Changes, moved};

/// What the code of a file has, which tells what its patterns may mean.
#[derive(Default)]
pub struct Found {
    /// The old name is there.
    pub has_name: bool,
    /// The new operation is there already.
    pub has_new_name: bool,
    /// Another operation's name ends as the old one does.
    pub has_namesake: bool,
    /// The sections, by their starts, that have the old operation.
    pub sections_with_name: FxHashSet<usize>,
    /// Those with an operation whose name only starts with the old one.
    pub sections_with_longer_name: FxHashSet<usize>,
    /// The strings that spell the old name, but are no operation's name.
    pub strings: FxHashSet<Vec<u8>>,
}

pub struct Coder<'c> {
    pub migration: &'c Migration,
    pub source: &'c [u8],
    /// Where the module stands in its file.
    pub offset: usize,
    pub found: &'c mut Found,
    pub changes: &'c mut Changes,
}

impl Coder<'_> {
    fn change(&mut self, start: usize, old: &str, new: &str) {
        if old != new {
            (self.changes).change(moved(start..start + old.len(), self.offset), new);
        }
    }

    fn leave(&mut self, range: Range<usize>, reason: &str) {
        self.changes.leave(moved(range, self.offset), reason);
    }

    pub fn migrate(&mut self, model: &Model<'_>) {
        let (source, migration) = (self.source, self.migration);
        let Migration { old, new, kind, .. } = migration;
        let mut names = FxHashSet::default();
        for op in model.operations() {
            names.insert(op.name_range().start);
            self.migrate_operation(op);
        }
        // The two tokens before this one.
        let mut recent = [0..0, 0..0];
        let (mut body_end, mut is_in_resources) = (0, false);
        for token in lexer::tokens(source, 0).filter(|it| it.kind != TokenKind::Comment) {
            let (start, text, rest) = (
                token.range.start,
                &source[token.range.clone()],
                &source[token.range.end..],
            );
            is_in_resources |= text == b"dialect_resources";
            match (token.kind, *kind) {
                _ if names.contains(&start) => {}
                (TokenKind::BangName | TokenKind::HashName, _) => {
                    if migration.covers_sigil(text[0], &text[1..], rest) {
                        self.found.has_name = true;
                        self.change(start + 1, old, new);
                    }
                    if start >= body_end && text[1..].starts_with(dialect(old).as_bytes()) {
                        body_end = token.range.end + lexer::body_length(rest).unwrap_or(0);
                    }
                }
                (TokenKind::Word, Kind::Dialect)
                    if migration.covers(text) || (is_in_resources && text == old.as_bytes()) =>
                {
                    self.found.has_name = true;
                    self.change(start, old, new);
                }
                (TokenKind::Word, Kind::Operation) if text == old.as_bytes() => {
                    self.leave(
                        token.range.clone(),
                        "it does not stand where an operation's name does",
                    );
                }
                (TokenKind::Word, Kind::Sigil(sigil))
                    if text == mnemonic(old).as_bytes() && start < body_end =>
                {
                    self.found.has_name = true;
                    let is_long_form = source[recent[1].clone()] == *b"<"
                        && source[recent[0].clone()]
                            == [&[sigil], dialect(old).as_bytes()].concat();
                    if is_long_form {
                        self.change(recent[0].start + 1, dialect(old), dialect(new));
                        self.change(start, mnemonic(old), mnemonic(new));
                    } else {
                        self.leave(
                            token.range.clone(),
                            "its dialect may write the name without its prefix",
                        );
                    }
                }
                // A script or an attribute names an operation so. A symbol or a key only looks like one.
                (TokenKind::String, Kind::Operation)
                    if text
                        .strip_prefix(b"\"")
                        .and_then(|it| it.strip_suffix(b"\""))
                        == Some(old.as_bytes())
                        && source[recent[0].clone()] != *b"sym_name"
                        && !rest.trim_ascii_start().starts_with(b"=") =>
                {
                    self.found.has_name = true;
                    self.change(start + 1, old, new);
                }
                (TokenKind::String, _) => {
                    let text = text[1..].strip_suffix(b"\"").unwrap_or_default();
                    let bare = text.strip_prefix(b"!").or(text.strip_prefix(b"#"));
                    let is_in_body = matches!(kind, Kind::Sigil(_))
                        && start < body_end
                        && text.starts_with(mnemonic(old).as_bytes());
                    if is_in_body
                        || migration.covers(bare.unwrap_or(text))
                        || text == old.as_bytes()
                    {
                        self.found.strings.insert(text.to_vec());
                        self.leave(token.range.clone(), "this string may or may not name it");
                    }
                }
                _ => {}
            }
            recent = [recent[1].clone(), token.range];
        }
    }

    fn migrate_operation(&mut self, op: Op<'_>) {
        let (source, migration) = (self.source, self.migration);
        let Migration { old, new, kind, .. } = migration;
        if matches!(kind, Kind::Sigil(_)) {
            return;
        }
        let range = op.name_range();
        let start = range.start + usize::from(op.is_generic());
        let is_prefixless = !op.is_generic() && !source[range.clone()].contains(&b'.');
        let changes_dialect = dialect(old) != dialect(new);
        if !migration.covers(op.name().as_bytes()) {
            let ending = op.name().strip_suffix(mnemonic(old));
            self.found.has_namesake |= ending.is_some_and(|it| it.ends_with('.'));
            self.found.has_new_name |= op.name() == new;
            if *kind == Kind::Operation && op.name().starts_with(old) {
                self.found.sections_with_longer_name.insert(self.offset);
            }
            // It took its dialect from the operation that moves.
            let mut parents = std::iter::successors(op.parent(), |op| op.parent());
            if changes_dialect
                && is_prefixless
                && dialect(op.name()) == dialect(old)
                && (parents.find(|it| dialect(it.name()) == dialect(old)))
                    .is_some_and(|it| it.name() == old)
            {
                self.change(start, "", &format!("{}.", dialect(old)));
            }
            return;
        }
        self.found.has_name = true;
        self.found.sections_with_name.insert(self.offset);
        if !is_prefixless && source[start..].starts_with(old.as_bytes()) {
            self.change(start, old, new);
        } else if !is_prefixless {
            self.leave(range, "its name has escapes");
        } else if *kind == Kind::Operation {
            let stays_short = !changes_dialect && !mnemonic(new).contains('.');
            let written = String::from_utf8_lossy(&source[range]);
            self.change(
                start,
                &written,
                if stays_short { mnemonic(new) } else { new },
            );
        } else if old == "builtin" {
            self.change(start, "", &format!("{new}."));
        }
    }
}
