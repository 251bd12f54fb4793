//! Lines that FileCheck reads, and refuses.

use std::collections::HashSet;

use mlir_dialects::closest;
use tree_sitter_mlir::Diagnostic;

use super::{Test, warning};
use crate::lit::{CheckKind, Directive, FileCheckCall, Mention, Purpose};
use crate::lit::{is_variable_name, mentions};

/// A variable's name is held against so many definitions before it, so that time stays linear.
const MAX_CANDIDATES: usize = 256;

pub fn check(test: &Test<'_>, faults: &mut Vec<Diagnostic>) {
    for directive in &test.checks {
        faults.extend(misplaced_suffix(test, directive));
        faults.extend(malformed_hole(test, directive));
    }
    for (index, call) in test.calls.iter().enumerate() {
        if !test.is_opaque && call.reads_test() && !test.calls[..index].contains(call) {
            faults.extend(follows_nothing(test, call));
            check_variables(test, call, faults);
        }
    }
}

/// `CHECK: NEXT: …` and `CHECK:-NEXT …`
fn misplaced_suffix(test: &Test<'_>, directive: &Directive) -> Option<Diagnostic> {
    if directive.purpose != Purpose::Check(CheckKind::Plain) {
        return None;
    }
    let body = test.slice(&directive.body);
    let word = body.split([' ', ':']).next()?;
    let suffix = format!("-{}", word.trim_start_matches('-'));
    CheckKind::of(suffix.as_bytes())?;
    let has_colon = body[word.len()..].starts_with(':');
    let touches_colon = directive.body.start == directive.prefix.end + 1;
    if !has_colon && !touches_colon && !word.starts_with('-') {
        return None;
    }
    let range = directive.prefix.start..directive.body.start + word.len() + usize::from(has_colon);
    let message = format!("the colon comes too early, so `{word}` is a part of the pattern");
    let meant = format!("{}{suffix}:", test.slice(&directive.prefix));
    Some(warning(range.clone(), message).with_replacement(range, meant))
}

fn malformed_hole(test: &Test<'_>, directive: &Directive) -> Option<Diagnostic> {
    for hole in directive.holes(test.text) {
        let (opening, inside) = (hole.inside.start - 2..hole.inside.start, &hole.inside);
        let name = hole.name(test.text);
        if hole.is_closed {
            if name.is_some_and(|name| !is_variable_name(&test.text[name])) {
                let message =
                    "this `[[` starts a variable, but no name follows; as text it is `{{\\[\\[}}`";
                return Some(warning(opening, message));
            }
            continue;
        }
        let closer = if hole.is_regex { "}" } else { "]" };
        let fault = warning(
            opening.clone(),
            format!("this `{}` is never closed", test.slice(&opening)),
        );
        // With one bracket of the two in sight, the other belongs beside it.
        let written = test.slice(inside);
        let lone = written
            .find(closer)
            .filter(|&at| !written[..at].contains(['[', '{', ' ']));
        return Some(match lone.map(|at| inside.start + at) {
            Some(at) => fault.with_replacement(at..at + 1, closer.repeat(2)),
            None => fault,
        });
    }
    None
}

fn follows_nothing(test: &Test<'_>, call: &FileCheckCall) -> Option<Diagnostic> {
    let first = test.checks.iter().find(|it| {
        call.reads(&test.text[it.prefix.clone()])
            && !matches!(it.purpose, Purpose::Check(CheckKind::Not | CheckKind::Dag))
    })?;
    if !matches!(first.purpose, Purpose::Check(kind) if kind.follows_on()) {
        return None;
    }
    let name = first.name(test.text);
    let message = format!("`{}` has no match before it to follow", test.slice(&name));
    let fault = warning(name.clone(), message);
    if first.body.is_empty() {
        return Some(fault);
    }
    Some(fault.with_replacement(name, test.slice(&first.prefix)))
}

fn check_variables(test: &Test<'_>, call: &FileCheckCall, faults: &mut Vec<Diagnostic>) {
    let mentions = mentions(test.text, &test.checks, call);
    if mentions.iter().all(|it| it.is_defined) {
        return;
    }
    let (mut defined, mut in_order) = (HashSet::new(), Vec::new());
    for Mention {
        range,
        definition,
        is_defined,
    } in &mentions
    {
        let name = test.slice(range);
        if definition.as_ref() == Some(range) {
            defined.insert(name);
            in_order.push(name);
        }
        if *is_defined {
            continue;
        }
        if defined.contains(name) {
            let message = format!(
                "`{name}` is not defined since the last label; under `--enable-var-scope` only a name with a `$` outlives one"
            );
            faults.push(warning(range.clone(), message));
            continue;
        }
        let message = format!("the variable `{name}` is not defined before this use");
        let recent = in_order.iter().rev().take(MAX_CANDIDATES).copied();
        // Any two short names are a slip apart, so for those only the case may differ.
        faults.push(match closest(name, usize::from(name.len() > 2), recent) {
            Some(meant) => warning(range.clone(), format!("{message}; did you mean `{meant}`?"))
                .with_replacement(range.clone(), meant),
            None => warning(range.clone(), message),
        });
    }
}
