//! The two names of a migration.

use tree_sitter_mlir::lexer::is_word_byte;

/// Why two names make no migration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MigrationError {
    /// One is no name.
    #[error(
        "`{0}` is not a name such as `dialect`, `dialect.op`, `!dialect.type`, `#dialect.attribute`, `dialect.op{{key}}` or `!dialect.type<key>`"
    )]
    NoName(String),
    /// They are of two kinds.
    #[error("`{0}` and `{1}` are not the same kind of name")]
    Mismatch(String, String),
    /// They are keys of two things.
    #[error(
        "`{0}` and `{1}` are keys of different things; migrate the name first, and then the key"
    )]
    TwoOwners(String, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dialect,
    Operation,
    /// A type or an attribute, with its sigil.
    Sigil(u8),
}

/// From one name to another.
#[derive(Clone, Debug)]
pub struct Migration {
    pub(super) kind: Kind,
    /// Without a sigil.
    pub(super) old: String,
    pub(super) new: String,
    /// The old key and the new one, if it is not the name that changes but a key of what it names.
    pub(super) keys: Option<(String, String)>,
}

/// The name and the key in `dialect.op{key}` or `!dialect.type<key>`.
fn split_key(name: &str) -> Result<(&str, Option<&str>), MigrationError> {
    let (open, close) = if name.starts_with(['!', '#']) {
        ('<', '>')
    } else {
        ('{', '}')
    };
    let Some((owner, key)) = name.strip_suffix(close).and_then(|it| it.split_once(open)) else {
        return Ok((name, None));
    };
    if !owner.contains('.') || key.starts_with(['!', '#']) || kind_of(key).is_err() {
        return Err(MigrationError::NoName(name.to_owned()));
    }
    Ok((owner, Some(key)))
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

pub fn dialect(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

pub fn mnemonic(name: &str) -> &str {
    name.split_once('.').map_or(name, |(_, rest)| rest)
}

impl Migration {
    /// Both are a dialect, an operation, a `!type`, an `#attribute`, or a key of one of the last three.
    ///
    /// # Errors
    ///
    /// See [`MigrationError`].
    pub fn new(old: &str, new: &str) -> Result<Self, MigrationError> {
        let ((old_name, old_key), (new_name, new_key)) = (split_key(old)?, split_key(new)?);
        let ((kind, bare_old), (new_kind, bare_new)) = (kind_of(old_name)?, kind_of(new_name)?);
        if kind != new_kind || old_key.is_some() != new_key.is_some() {
            return Err(MigrationError::Mismatch(old.to_owned(), new.to_owned()));
        }
        if old_key.is_some() && old_name != new_name {
            return Err(MigrationError::TwoOwners(old.to_owned(), new.to_owned()));
        }
        Ok(Self {
            kind,
            old: bare_old.to_owned(),
            new: bare_new.to_owned(),
            keys: old_key.map(str::to_owned).zip(new_key.map(str::to_owned)),
        })
    }

    /// Whether `name`, which has no sigil, is the old one or is in the old dialect.
    pub(super) fn covers(&self, name: &[u8]) -> bool {
        match name.strip_prefix(self.old.as_bytes()) {
            Some([]) => self.kind != Kind::Dialect,
            Some([b'.', ..]) => self.kind == Kind::Dialect,
            _ => false,
        }
    }

    /// As [`covers`](Self::covers), for a type or an attribute with `rest` after it.
    pub(super) fn covers_sigil(&self, sigil: u8, name: &[u8], rest: &[u8]) -> bool {
        match self.kind {
            Kind::Dialect => {
                self.covers(name) || (name == self.old.as_bytes() && rest.starts_with(b"<"))
            }
            kind => kind == Kind::Sigil(sigil) && self.covers(name),
        }
    }
}
