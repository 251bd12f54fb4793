//! Which definitions a file's faults rest on, so that an edit to a dialect can leave other files alone.

use std::collections::{HashMap, HashSet};

use mlir_dialects::{Definition, Dialects, Kind, Rule};
use mlir_project::Module;
use tree_sitter_mlir::lexer::{self, TokenKind};

/// The names of the operations in `module`, and of the types and attributes that may be a dialect's.
fn names_in(module: &Module) -> HashSet<String> {
    let (model, source) = (module.checked.model(), module.checked.document().source());
    let operations: HashSet<_> = model.operations().map(|op| op.name()).collect();
    let mut names: HashSet<_> = operations.into_iter().map(str::to_owned).collect();
    for token in lexer::tokens(source, 0) {
        if !matches!(token.kind, TokenKind::BangName | TokenKind::HashName) {
            continue;
        }
        let name = String::from_utf8_lossy(&source[token.range.clone()]);
        if name.contains('.') {
            names.insert(name.into_owned());
        } else if source.get(token.range.end) == Some(&b'<')
            && let Some(mnemonic) = lexer::tokens(source, token.range.end + 1).next()
        {
            let mnemonic = String::from_utf8_lossy(&source[mnemonic.range]);
            names.insert(format!("{name}.{mnemonic}"));
        }
    }
    names
}

/// All that a definition says, without its place in its file.
fn contents(definition: &Definition) -> Option<Vec<u8>> {
    postcard::to_stdvec(&(definition, definition.format(), expressions(definition))).ok()
}

/// The C++ of its constraints and rules, which is left out where a definition is serialized.
fn expressions(definition: &Definition) -> Vec<String> {
    let (details, mut snippets) = (&definition.details, Vec::new());
    for kind in Kind::ALL {
        for slot in details.signature.slots(kind) {
            let part = &details.signature.part(slot).details;
            snippets.extend(part.predicate.iter().chain(&part.builder));
        }
    }
    for rule in &details.rules {
        if let Rule::Computed { value, .. } = rule {
            snippets.push(value);
        }
    }
    snippets.extend(details.requirements.iter().map(|it| &it.condition));
    snippets.extend(details.yields.iter().map(|it| &it.types));
    snippets
        .into_iter()
        .map(|it| format!("{:?}", it.expression()))
        .collect()
}

/// What differs between two sets of dialects. It is worked out one name at a time, as files ask.
pub struct Difference<'a> {
    old: &'a Dialects,
    new: &'a Dialects,
    has_changed: HashMap<String, bool>,
}

impl<'a> Difference<'a> {
    /// Nothing is compared yet.
    pub fn between(old: &'a Dialects, new: &'a Dialects) -> Self {
        let has_changed = HashMap::new();
        Self {
            old,
            new,
            has_changed,
        }
    }

    pub(crate) fn affects(&mut self, module: &Module) -> bool {
        names_in(module).iter().any(|name| self.has_changed(name))
    }

    fn has_changed(&mut self, name: &str) -> bool {
        if let Some(&answer) = self.has_changed.get(name) {
            return answer;
        }
        // An attribute may hold one of its own kind.
        self.has_changed.insert(name.to_owned(), false);
        let answer = match (self.old.known(name), self.new.known(name)) {
            (Some(old), Some(new)) => {
                let parts = new.attributes().iter();
                let mut held = parts.filter_map(|it| it.details.prefix.as_deref());
                contents(old) != contents(new) || held.any(|it| self.has_changed(it))
            }
            // Whether an unknown name is a fault, and what it may be a slip for, depends on the others.
            (None, None) => {
                let bare = name.trim_start_matches(['!', '#']);
                let dialect = bare.split_once('.').map_or(bare, |it| it.0);
                self.old.names_in(dialect) != self.new.names_in(dialect)
                    || self.old.dialect_names() != self.new.dialect_names()
            }
            _ => true,
        };
        self.has_changed.insert(name.to_owned(), answer);
        answer
    }
}
