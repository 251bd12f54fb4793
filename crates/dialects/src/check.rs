//! The faults that a definition reveals.

use tree_sitter_mlir::{Diagnostic, Document, Operation, TypedNode};

use crate::definition::{Definition, Kind};
use crate::load::Dialects;
use crate::matching::{DeadEnd, Reading, TokenKind, Tokens, division, result_count};

/// How much of a token a message quotes.
const MAX_QUOTED: usize = 40;

impl Dialects {
    /// The misspelt operations, and those that do not fit their definitions, in source order.
    /// Operations with a syntax error are left to [`Document::diagnostics`].
    ///
    /// An unknown name is not a fault by itself, since C++ may define operations too. It is one if it
    /// is close to a name that is loaded, and no `.td` file in reach defines it.
    pub fn diagnostics(&self, document: &Document) -> Vec<Diagnostic> {
        let mut verdicts = rustc_hash::FxHashMap::default();
        let mut diagnostics = Vec::new();
        for operation in document.operations() {
            let name = operation.name();
            if operation.raw().has_error() {
                continue;
            } else if let Some(definition) = self.definition(&name) {
                diagnostics.extend(self.misfit(operation, definition));
            } else if has_certain_name(operation) {
                let meant = *(verdicts.entry(name.clone())).or_insert_with(|| self.meant_by(&name));
                diagnostics.extend(meant.map(|meant| {
                    let message = format!("unknown operation `{name}`; did you mean `{meant}`?");
                    at_name(operation, message)
                }));
            }
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
        diagnostics
    }

    fn meant_by(&self, name: &str) -> Option<&str> {
        let meant = self.suggestion(name)?;
        (!meant.has_extensible_dialect && !self.may_exist_unloaded(name)).then(|| meant.name())
    }

    fn misfit(&self, operation: Operation<'_>, definition: &Definition) -> Option<Diagnostic> {
        let reading = Reading::of(operation, definition);
        if let Reading::Misfit(tokens, dead_end) = &reading {
            let is_in_doubt = self.may_hold_another(operation, tokens, dead_end)
                || may_go_on(operation, tokens, dead_end);
            return (!is_in_doubt).then(|| explain(operation, definition, tokens, dead_end));
        }
        // Results need not be named.
        let results = match result_count(operation) {
            0 => Ok(()),
            count => division::check_count(&definition.signature, Kind::Result, count),
        };
        let problem = results.err().or_else(|| {
            let mut kinds = [Kind::Operand, Kind::Region, Kind::Successor].into_iter();
            kinds.find_map(|kind| reading.place(operation, definition, kind).err())
        })?;
        let message = format!("`{}`: {problem}", definition.name());
        Some(at_name(operation, message))
    }

    /// Whether what is left over could be the next operation, which the grammar could not tell
    /// from a clause.
    fn may_hold_another(
        &self,
        operation: Operation<'_>,
        tokens: &Tokens<'_>,
        dead_end: &DeadEnd<'_>,
    ) -> bool {
        let Some(next) = dead_end.longest_match else {
            return false;
        };
        match tokens.kind(next) {
            Some(TokenKind::Value) => tokens.is(next + 1, "="),
            Some(TokenKind::String) => tokens.is(next + 1, "("),
            Some(TokenKind::Word) => {
                let word = String::from_utf8_lossy(tokens.text(next));
                let is_in = |dialect: &str| self.definition(&format!("{dialect}.{word}")).is_some();
                word.contains('.')
                    || ["return", "call", "module"].contains(&&*word)
                    || is_in(&operation.dialect())
                    || (operation.parent()).is_some_and(|parent| is_in(&parent.dialect()))
            }
            _ => false,
        }
    }
}

/// A bare word may be a clause of the operation above, and its dialect is inferred. Directly in a
/// function, neither is in doubt.
fn has_certain_name(operation: Operation<'_>) -> bool {
    let has_dialect = |name: &[u8]| name.contains(&b'.');
    (operation.name_node()).is_some_and(|name| has_dialect(name.bytes()))
        || operation.dialect() == "func"
}

/// Whether the operation stops short before a word that the grammar took for the next one's name.
fn may_go_on(operation: Operation<'_>, tokens: &Tokens<'_>, dead_end: &DeadEnd<'_>) -> bool {
    if dead_end.at < tokens.list.len() {
        return false;
    }
    let mut siblings = std::iter::successors(Some(operation.raw()), |node| node.next_sibling());
    let next = siblings
        .by_ref()
        .skip(1)
        .find(|node| node.kind() != "comment");
    next.is_some_and(
        |next| match Operation::from_raw(next, operation.document()) {
            Some(next) => next.results().next().is_none() && !has_certain_name(next),
            None => next.is_error(),
        },
    )
}

fn at_name(operation: Operation<'_>, message: String) -> Diagnostic {
    let range = (operation.name_node()).map_or(operation.range(), TypedNode::range);
    Diagnostic::new(range, message)
}

fn explain(
    operation: Operation<'_>,
    definition: &Definition,
    tokens: &Tokens<'_>,
    dead_end: &DeadEnd<'_>,
) -> Diagnostic {
    const END: &str = "the end of the operation";
    let mut choices = Vec::new();
    for choice in dead_end
        .expected
        .iter()
        .filter_map(|item| item.description())
    {
        if choice != "`loc`" && !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    choices.extend(dead_end.could_end.then(|| END.to_owned()));
    let expected = match &*choices {
        [] => "something else".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} or {last}", others.join(", ")),
    };
    let (range, found) = match tokens.list.get(dead_end.at) {
        Some(token) if token.kind == TokenKind::Blocks => {
            (token.range.clone(), "a region".to_owned())
        }
        Some(token) => {
            let text = String::from_utf8_lossy(tokens.text(dead_end.at));
            (token.range.clone(), format!("`{text:.MAX_QUOTED$}`"))
        }
        None => (operation.range().end..operation.range().end, END.to_owned()),
    };
    let (name, format) = (definition.name(), definition.assembly_format());
    let mut diagnostic = Diagnostic::new(range, format!("expected {expected}, found {found}"));
    let note = at_name(
        operation,
        format!("the format of `{name}` is: {}", format.unwrap_or("")),
    );
    diagnostic.note = Some((note.range, note.message));
    diagnostic
}
