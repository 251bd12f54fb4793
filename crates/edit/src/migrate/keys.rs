//! Renaming a key of an operation's attributes, or a parameter of a dialect's type or attribute.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_project::{CheckKind, Directive, Purpose};
use mlir_semantic::{Model, Op};
use tree_sitter_mlir::lexer::{self, Token, TokenKind, unquote};
use tree_sitter_mlir::{Document, DocumentError};

use super::name::{Kind, Migration, mnemonic};
use crate::changes::{Changes, moved};
use crate::test_file::TestFile;

/// A bracket that is open.
#[derive(Clone)]
struct Bracket {
    byte: u8,
    start: usize,
    /// For a `<`, the name that it touches, with the mnemonic of `#dialect<mnemonic …>` after a dot.
    name: Vec<u8>,
}

/// A word that is followed by `=`, or that stands alone in a dictionary.
struct Key {
    /// Without any quotes.
    range: Range<usize>,
    /// The innermost three brackets around it, the outermost first.
    around: Vec<Bracket>,
    depth: usize,
    /// The last word before it and outside all brackets that is spelled as an operation's name is.
    operation: Option<Range<usize>>,
}

/// Whose key it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Ours,
    Another,
    Unknown,
}

/// The keys among `tokens`. Their brackets need not balance, as those of a pattern do not.
fn keys_among(text: &[u8], tokens: &[Token]) -> Vec<Key> {
    let (mut keys, mut open, mut operation) = (Vec::new(), Vec::<Bracket>::new(), None);
    let spelling = |index: usize| {
        tokens
            .get(index)
            .map_or(&b""[..], |it| &text[it.range.clone()])
    };
    for (index, token) in tokens.iter().enumerate() {
        let (previous, next) = (spelling(index.wrapping_sub(1)), spelling(index + 1));
        let is_comparison = next == b"=" && tokens[index + 1].range.start == token.range.end;
        let innermost = open.last().map(|it| it.byte);
        match spelling(index) {
            [b'<' | b'>'] if is_comparison && innermost == Some(b'(') => {}
            &[byte @ (b'(' | b'[' | b'{' | b'<')] => {
                let touches = index > 0 && tokens[index - 1].range.end == token.range.start;
                let has_name = byte == b'<' && touches && previous.len() > 1;
                let mut name = if has_name {
                    previous.to_vec()
                } else {
                    Vec::new()
                };
                if matches!(name[..], [b'#' | b'!', ..]) && !name.contains(&b'.') {
                    name.extend([b".", next].concat());
                } else if let Some(outer) = open
                    .last()
                    .filter(|_| has_name && spelling(index.wrapping_sub(2)) == b"<")
                    && outer.name.ends_with(&[b".", previous].concat())
                {
                    name.clone_from(&outer.name);
                }
                let start = token.range.start;
                open.push(Bracket { byte, start, name });
            }
            [b'>'] => _ = open.pop_if(|it| it.byte == b'<'),
            [b')' | b']' | b'}'] => while open.pop().is_some_and(|it| it.byte == b'<') {},
            word if matches!(token.kind, TokenKind::Word | TokenKind::String) => {
                let stands_alone = innermost == Some(b'{')
                    && matches!(previous, b"{" | b",")
                    && matches!(next, b"}" | b"," | b"");
                if next == b"=" || stands_alone {
                    let quote = usize::from(token.kind == TokenKind::String && word.len() > 1);
                    keys.push(Key {
                        range: token.range.start + quote..token.range.end - quote,
                        around: open[open.len().saturating_sub(3)..].to_vec(),
                        depth: open.len(),
                        operation: operation.clone(),
                    });
                } else if open.is_empty() && word.contains(&b'.') {
                    operation = Some(token.range.clone());
                }
            }
            _ => {}
        }
    }
    keys
}

impl Key {
    /// Whether it is in `{…}` or `<{…}>`, with no other bracket around that.
    fn is_in_outer_dictionary(&self) -> bool {
        match &self.around[..] {
            [braces] => braces.byte == b'{',
            [angles, braces] => {
                angles.byte == b'<' && angles.name.is_empty() && braces.byte == b'{'
            }
            _ => false,
        }
    }

    /// The name before the `<…>` or `<{…}>` that it is in. It is empty where a dialect leaves it out.
    fn holder(&self) -> Option<&[u8]> {
        match &self.around[..] {
            [.., angles] if angles.byte == b'<' => Some(&angles.name),
            [.., angles, braces]
                if angles.byte == b'<'
                    && braces.byte == b'{'
                    && braces.start <= angles.start + 2 =>
            {
                Some(&angles.name)
            }
            _ => None,
        }
    }

    fn is_beside(&self, other: &Self) -> bool {
        self.around.last().map(|it| it.start) == other.around.last().map(|it| it.start)
    }
}

fn code_tokens(text: &[u8], range: Range<usize>) -> impl Iterator<Item = Token> {
    lexer::tokens(&text[..range.end], range.start).filter(|it| it.kind != TokenKind::Comment)
}

/// The migration of one key. `owner` names what has it.
pub struct KeyMigration<'k> {
    pub owner: &'k Migration,
    pub old: &'k str,
    pub new: &'k str,
}

impl KeyMigration<'_> {
    pub fn apply(&self, text: &[u8], dialects: &Dialects) -> Result<Changes, DocumentError> {
        let mut changes = Changes::default();
        let has = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
        if !has(self.old) || !has(mnemonic(&self.owner.old)) {
            return Ok(changes);
        }
        let file = TestFile::of(text);
        for section in &file.sections {
            let (source, offset) = (&*section.text, section.range.start);
            if self.owner.kind == Kind::Operation {
                let document = Document::read(source)?;
                let model = Model::of(&document, dialects);
                for op in model.operations().filter(|op| op.name() == self.owner.old) {
                    self.migrate_operation(source, op, offset, &mut changes);
                }
            } else {
                let keys = keys_among(
                    source,
                    &Vec::from_iter(code_tokens(source, 0..source.len())),
                );
                self.migrate_keys(
                    source,
                    &keys,
                    |key| self.owner_of_parameter(key),
                    offset,
                    &mut changes,
                );
            }
        }
        changes.sort();
        file.warn_of_added_faults(dialects, &mut changes);
        let goes_on =
            |_: &Directive, next: &Directive| next.purpose == Purpose::Check(CheckKind::Same);
        for statement in file.directives.chunk_by(goes_on) {
            self.migrate_statement(text, statement, &mut changes);
        }
        Ok(file.finished(changes))
    }

    fn owner_of_parameter(&self, key: &Key) -> Owner {
        let (name, Kind::Sigil(sigil)) = (&self.owner.old, self.owner.kind) else {
            return Owner::Another;
        };
        match key.holder() {
            Some([first, rest @ ..]) if *first == sigil && rest == name.as_bytes() => Owner::Ours,
            Some(holder) if holder.is_empty() || holder == mnemonic(name).as_bytes() => {
                Owner::Unknown
            }
            _ => Owner::Another,
        }
    }

    fn migrate_operation(&self, source: &[u8], op: Op<'_>, offset: usize, changes: &mut Changes) {
        let (mut tokens, mut start) = (Vec::new(), op.name_range().end);
        for region in op.regions() {
            tokens.extend(code_tokens(source, start..region.range().start));
            start = region.range().end;
        }
        tokens.extend(code_tokens(source, start..op.range().end));
        let keys = keys_among(source, &tokens);
        let owner = |key: &Key| {
            if key.is_in_outer_dictionary() {
                Owner::Ours
            } else {
                Owner::Another
            }
        };
        self.migrate_keys(source, &keys, owner, offset, changes);
        // Outside any dictionary, it is a word of the operation's own syntax.
        let is_in_brackets = |token: &Token| {
            keys.iter()
                .any(|key| key.range == token.range && key.depth > 0)
        };
        for token in tokens
            .iter()
            .filter(|it| source[it.range.clone()] == *self.old.as_bytes())
        {
            if !is_in_brackets(token) {
                let reason =
                    "the operation's syntax has this word, which may or may not follow the key";
                changes.leave(moved(token.range.clone(), offset), reason);
            }
        }
    }

    fn migrate_keys(
        &self,
        text: &[u8],
        keys: &[Key],
        owner: impl Fn(&Key) -> Owner,
        offset: usize,
        changes: &mut Changes,
    ) {
        let spelled = |name: &str| {
            Vec::from_iter(
                keys.iter()
                    .filter(|key| text[key.range.clone()] == *name.as_bytes()),
            )
        };
        let taken = spelled(self.new);
        for key in spelled(self.old) {
            let range = moved(key.range.clone(), offset);
            match owner(key) {
                Owner::Ours if taken.iter().any(|it| it.is_beside(key)) => {
                    changes.leave(range, format!("`{}` is there already", self.new));
                }
                Owner::Ours => changes.change(range, self.new),
                Owner::Unknown => changes.leave(range, "nothing here says whose key this is"),
                Owner::Another => {}
            }
        }
    }

    /// One directive, with the `-SAME` lines that go on from it.
    fn migrate_statement(&self, text: &[u8], statement: &[Directive], changes: &mut Changes) {
        let mut tokens = Vec::new();
        for directive in statement.iter().filter(|it| it.purpose != Purpose::Run) {
            let mut start = directive.body.start;
            for hole in directive.holes(text).iter().filter(|it| it.is_closed) {
                tokens.extend(code_tokens(text, start..hole.inside.start - 2));
                start = hole.inside.end + 2;
            }
            tokens.extend(code_tokens(text, start..directive.body.end));
        }
        let keys = keys_among(text, &tokens);
        let owner = |key: &Key| self.owner_in_pattern(text, key);
        self.migrate_keys(text, &keys, owner, 0, changes);
        let is_old = |range: &Range<usize>| text[range.clone()] == *self.old.as_bytes();
        for directive in statement {
            for word in directive
                .words(text)
                .into_iter()
                .filter(|it| is_old(&it.range))
            {
                let is_key = keys.iter().any(|key| key.range == word.range);
                if !is_key && !b"%@^#!-".contains(&word.previous(text)) {
                    changes.leave(word.range, "this may or may not be the key");
                }
            }
        }
        if self.owner.kind != Kind::Operation {
            return;
        }
        // MLIR prints an operation's attributes in the order of their keys.
        for key in keys
            .iter()
            .filter(|key| is_old(&key.range) && owner(key) == Owner::Ours)
        {
            let mut beside = keys
                .iter()
                .filter(|it| it.is_beside(key))
                .map(|it| &text[it.range.clone()]);
            let is_passed = |other: &[u8]| {
                (other < self.old.as_bytes()) != (other < self.new.as_bytes())
                    && other != self.old.as_bytes()
            };
            if beside.any(is_passed) {
                changes.warn(
                    key.range.clone(),
                    "the new name changes the order in which these keys are printed",
                );
            }
        }
    }

    /// A pattern may leave out any part of a line, brackets too.
    fn owner_in_pattern(&self, text: &[u8], key: &Key) -> Owner {
        let name = self.owner.old.as_bytes();
        if self.owner.kind != Kind::Operation {
            let may_lack_brackets =
                key.depth == 0 || (key.is_in_outer_dictionary() && key.operation.is_none());
            return if may_lack_brackets {
                Owner::Unknown
            } else {
                self.owner_of_parameter(key)
            };
        }
        let operation = key.operation.clone().map(|it| unquote(&text[it]));
        match operation {
            _ if key.holder().is_some_and(|holder| !holder.is_empty()) => Owner::Another,
            Some(written) if *written != *name && !name.ends_with(&written) => Owner::Another,
            Some(written) if *written == *name && key.is_in_outer_dictionary() => Owner::Ours,
            _ => Owner::Unknown,
        }
    }
}
