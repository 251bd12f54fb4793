//! Which definition each use of a FileCheck variable refers to.

use std::collections::HashMap;
use std::ops::Range;

use super::directives::{CheckKind, Directive, Purpose};
use super::filecheck::FileCheckCall;

/// One place where a variable is defined or used.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The bytes of its name.
    pub range: Range<usize>,
    /// The name in the definition that holds here, which may be this one. With `-D` there is none.
    pub definition: Option<Range<usize>>,
    /// Whether the variable has a value here.
    pub is_defined: bool,
}

/// The latest definition of each name.
type Scope<'a> = HashMap<&'a [u8], Option<Range<usize>>>;

/// The mentions in those of `directives` that `call` reads, in order.
pub fn mentions(text: &[u8], directives: &[Directive], call: &FileCheckCall) -> Vec<Mention> {
    let mut scope = Scope::new();
    scope.extend(call.defined_variables().map(|name| (name.as_bytes(), None)));
    let mut mentions = Vec::<Mention>::new();
    // FileCheck looks for a `-NOT` only after it has found the next match, whose variables it then has.
    let mut waiting = Vec::<usize>::new();
    let is_scoped = call.has("enable-var-scope");
    let mut is_first = true;
    for directive in directives {
        let Purpose::Check(kind) = directive.purpose else {
            continue;
        };
        if !call.reads(&text[directive.prefix.clone()]) {
            continue;
        }
        if kind == CheckKind::Label && is_scoped && !is_first {
            scope.retain(|name, _| name.starts_with(b"$"));
        }
        is_first = false;
        for variable in directive.variables(text) {
            let name = &text[variable.range.clone()];
            if variable.is_definition {
                scope.insert(name, Some(variable.range.clone()));
            } else if kind == CheckKind::Not && !scope.contains_key(name) {
                waiting.push(mentions.len());
            }
            mentions.push(Mention {
                range: variable.range,
                definition: scope.get(name).cloned().flatten(),
                is_defined: scope.contains_key(name),
            });
        }
        if !matches!(kind, CheckKind::Not | CheckKind::Dag) {
            resolve_waiting(text, &scope, &mut waiting, &mut mentions);
        }
    }
    resolve_waiting(text, &scope, &mut waiting, &mut mentions);
    mentions
}

fn resolve_waiting(
    text: &[u8],
    scope: &Scope<'_>,
    waiting: &mut Vec<usize>,
    mentions: &mut [Mention],
) {
    for index in waiting.drain(..) {
        let mention = &mut mentions[index];
        if let Some(definition) = scope.get(&text[mention.range.clone()]) {
            (mention.definition, mention.is_defined) = (definition.clone(), true);
        }
    }
}
