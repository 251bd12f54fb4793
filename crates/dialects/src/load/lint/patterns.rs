//! A rewrite pattern. Its source binds `$names`; its constraints and its results use them.

use rustc_hash::FxHashMap;
use tablegen_eval::{Record, Value};
use tree_sitter_mlir::counted;

use super::pattern_tree::{Argument, Reader, Tree, Word};
use super::report::{At, Report};
use crate::load::fields::{arguments, constraint_of, link, text};
use crate::spelling::closest;

/// What a name stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Operand,
    Attribute,
    Results,
    /// A property, or whatever C++ gives.
    Other,
}

struct Lint<'r, 'a> {
    report: &'r mut Report<'a>,
    names: FxHashMap<String, Bound>,
}

pub fn check(report: &mut Report<'_>) {
    let mut reader = Reader::default();
    if read_and_check(report, &mut reader).is_none() && reader.is_past_limit {
        report.warning(At::Record, "the pattern is too large to be checked");
    }
}

fn read_and_check(report: &mut Report<'_>, reader: &mut Reader) -> Option<()> {
    let record = report.record;
    let source = reader.tree(record.field("sourcePattern")?.as_dag()?, 0)?;
    let results = reader.trees(record, "resultPatterns")?;
    let constraints = reader.trees(record, "constraints")?;
    let supplements = reader.trees(record, "supplementalPatterns")?;
    let benefit = Vec::from_iter(arguments(record, "benefitDelta").map(|it| it.value));
    if !matches!(benefit[..], [Value::Int(_)]) {
        report.error(
            At::Word("", "addBenefit", 0),
            "`addBenefit` takes one integer",
        );
    }
    if !source.is_operation() {
        report.error(source.word.at(), "a pattern must match an operation");
        return None;
    }
    let mut lint = Lint {
        report,
        names: FxHashMap::default(),
    };
    lint.source(&source);
    constraints.iter().for_each(|it| lint.constraint(it));
    results.iter().for_each(|it| lint.bind_results(it));
    supplements.iter().for_each(|it| lint.allow_names(it));
    results
        .iter()
        .chain(&supplements)
        .for_each(|it| lint.result(it));
    if !lint.report.has_error() {
        lint.replacement(&source, &results);
    }
    Some(())
}

/// What each argument of an operation is, with its constraint.
fn declared(operation: Record<'_>) -> Vec<(Bound, Record<'_>)> {
    let constraints = arguments(operation, "arguments").filter_map(|it| constraint_of(it.value));
    let kind = |constraint: Record<'_>| {
        if constraint.is_a("TypeConstraint") {
            Bound::Operand
        } else if constraint.is_a("Attr") {
            Bound::Attribute
        } else {
            Bound::Other
        }
    };
    constraints.map(|it| (kind(it), it)).collect()
}

fn is_a(value: Value<'_>, class: &str) -> bool {
    value.as_record().is_some_and(|record| record.is_a(class))
}

fn is_directive(argument: &Argument<'_>, name: &str) -> bool {
    matches!(argument, Argument::Tree(tree) if tree.is(name))
}

/// The arguments, and the `location` and `returnType` directives that end them.
fn split_directives<'t, 'a>(tree: &'t Tree<'a>) -> (&'t [Argument<'a>], &'t [Argument<'a>]) {
    let is_trailing =
        |it: &&Argument<'_>| is_directive(it, "location") || is_directive(it, "returnType");
    let count = tree.arguments.iter().rev().take_while(is_trailing).count();
    tree.arguments.split_at(tree.arguments.len() - count)
}

/// How many values a result pattern gives.
fn value_count(tree: &Tree<'_>) -> usize {
    let takes_one = tree
        .name
        .as_ref()
        .is_some_and(|it| it.without_index() != it.text);
    if tree.is_operation() && !takes_one {
        return arguments(tree.operator, "results").count();
    }
    let returns = tree.operator.field("numReturns").and_then(Value::as_int);
    returns.and_then(|it| it.try_into().ok()).unwrap_or(1)
}

impl Lint<'_, '_> {
    fn error(&mut self, word: &Word, message: impl Into<String>) {
        self.report.error(word.at(), message);
    }

    fn bind(&mut self, name: Option<&Word>, bound: Bound) {
        let Some(name) = name.filter(|name| name.text != "$_") else {
            return;
        };
        let earlier = self.names.insert(name.without_index().to_owned(), bound);
        // Two operands of one name must be equal for the pattern to match.
        if earlier.is_some_and(|earlier| earlier != Bound::Operand || bound != Bound::Operand) {
            self.error(name, format!("`{}` is bound twice", name.without_index()));
        }
    }

    fn look_up(&mut self, name: &Word) -> Option<Bound> {
        let bound = self.names.get(name.without_index()).copied();
        if bound.is_none() {
            let mut message = format!("`{}` is not bound here", name.text);
            let mut known = Vec::from_iter(self.names.keys().map(String::as_str));
            known.sort_unstable();
            if let Some(meant) = closest(&name.text, 1, known).filter(|_| name.text.len() > 3) {
                message += &format!("; did you mean `{meant}`?");
            }
            self.error(name, message);
        }
        bound
    }

    fn has_count(&mut self, tree: &Tree<'_>, written: usize, wanted: usize) -> bool {
        if written != wanted {
            let message = format!(
                "`{}` takes {}, and the pattern gives {written}",
                tree.word.text,
                counted(wanted, "argument")
            );
            self.error(&tree.word, message);
        }
        written == wanted
    }

    fn source(&mut self, tree: &Tree<'_>) {
        if tree.is_native() {
            return self.native_source(tree);
        }
        if !tree.is_operation() {
            let message = format!(
                "`{}` is neither an operation nor a `NativeCodeCall`",
                tree.word.text
            );
            return self.error(&tree.word, message);
        }
        self.bind(tree.name.as_ref(), Bound::Results);
        let mut written = Vec::new();
        for argument in &tree.arguments {
            match argument {
                Argument::Tree(either) if either.is("either") => {
                    self.has_count(either, either.arguments.len(), 2);
                    written.extend(&either.arguments);
                }
                _ => written.push(argument),
            }
        }
        let declared = declared(tree.operator);
        if self.has_count(tree, written.len(), declared.len()) {
            for (argument, (bound, constraint)) in written.into_iter().zip(declared) {
                self.source_argument(tree, argument, bound, constraint.is_a("Variadic"));
            }
        } else {
            written.into_iter().for_each(|it| self.bind_blindly(it));
        }
    }

    /// After a fault, the names that are written must not count as unbound too.
    fn bind_blindly(&mut self, argument: &Argument<'_>) {
        let name = match argument {
            Argument::Leaf(_, name) => name,
            Argument::Tree(tree) => {
                tree.arguments.iter().for_each(|it| self.bind_blindly(it));
                &tree.name
            }
        };
        if let Some(name) = name {
            self.names
                .insert(name.without_index().to_owned(), Bound::Other);
        }
    }

    fn source_argument(
        &mut self,
        owner: &Tree<'_>,
        argument: &Argument<'_>,
        bound: Bound,
        is_variadic: bool,
    ) {
        match argument {
            Argument::Tree(list) if list.is("variadic") => {
                if !is_variadic {
                    self.error(
                        &list.word,
                        "`variadic` matches only an operand that is `Variadic`",
                    );
                }
                self.bind(list.name.as_ref(), Bound::Operand);
                for element in &list.arguments {
                    self.source_argument(owner, element, Bound::Operand, false);
                }
            }
            Argument::Tree(tree) => {
                if is_variadic {
                    self.error(
                        &tree.word,
                        "the operand is `Variadic`, so its parts are matched in `(variadic …)`",
                    );
                }
                self.source(tree);
            }
            Argument::Leaf(value, name) => {
                let word = name.as_ref().unwrap_or(&owner.word);
                let (is_type, operation) = (is_a(*value, "TypeConstraint"), &owner.word.text);
                if matches!(value, Value::Unset) {
                } else if bound == Bound::Operand && !is_type {
                    self.error(word, format!("this argument of `{operation}` is an operand, so it takes a type constraint"));
                } else if bound != Bound::Operand && is_type {
                    self.error(word, format!("this argument of `{operation}` is no operand, so it takes no type constraint"));
                }
                self.bind(name.as_ref(), bound);
            }
        }
    }

    fn native_source(&mut self, call: &Tree<'_>) {
        if let Some(name) = &call.name {
            self.error(name, "a `NativeCodeCall` that matches cannot have a name");
            self.bind(Some(name), Bound::Other);
        } else if !text(call.operator, "expression").contains("$_self") {
            self.error(
                &call.word,
                "a `NativeCodeCall` that matches must use `$_self`",
            );
        }
        for argument in &call.arguments {
            match argument {
                Argument::Leaf(_, name) => self.bind(name.as_ref(), Bound::Other),
                Argument::Tree(inner) => {
                    self.error(
                        &inner.word,
                        "a `NativeCodeCall` that matches takes no nested pattern",
                    );
                    self.bind_blindly(argument);
                }
            }
        }
    }

    fn constraint(&mut self, tree: &Tree<'_>) {
        if !tree.operator.is_a("Constraint") {
            return self.error(&tree.word, format!("`{}` is no constraint", tree.word.text));
        }
        if tree.operator.is_a("AttrConstraint") {
            return self.error(
                &tree.word,
                "an attribute's constraint belongs on its argument in the source pattern",
            );
        }
        if tree.operator.is_a("TypeConstraint") {
            self.has_count(tree, tree.arguments.len(), 1);
        }
        if let Some(name) = &tree.name {
            self.look_up(name);
        }
        for argument in &tree.arguments {
            match argument {
                Argument::Leaf(_, Some(name)) => drop(self.look_up(name)),
                _ => self.error(
                    &tree.word,
                    "each argument of a constraint must be a `$name`",
                ),
            }
        }
    }

    fn bind_results(&mut self, tree: &Tree<'_>) {
        let bound = if tree.is_operation() {
            Bound::Results
        } else {
            Bound::Other
        };
        self.bind(tree.name.as_ref(), bound);
        for argument in &tree.arguments {
            if let Argument::Tree(inner) = argument {
                self.bind_results(inner);
            }
        }
    }

    /// A supplemental pattern may name its values again.
    fn allow_names(&mut self, tree: &Tree<'_>) {
        if let Some(name) = &tree.name {
            self.names
                .insert(name.without_index().to_owned(), Bound::Other);
        }
        for argument in &tree.arguments {
            if let Argument::Tree(inner) = argument {
                self.allow_names(inner);
            }
        }
    }

    fn result(&mut self, tree: &Tree<'_>) {
        let (written, directives) = split_directives(tree);
        for directive in directives {
            self.value(tree, directive);
        }
        if directives
            .iter()
            .filter(|it| is_directive(it, "location"))
            .count()
            > 1
        {
            self.error(&tree.word, "it has two `location` directives");
        }
        if tree.is_operation() {
            let declared = declared(tree.operator);
            if self.has_count(tree, written.len(), declared.len()) {
                for (argument, (bound, _)) in written.iter().zip(declared) {
                    self.built_argument(tree, argument, bound);
                }
            }
        } else if tree.is("location") || tree.is("returnType") {
            self.directive(tree);
        } else if tree.is("replaceWithValue") {
            match (&tree.name, written) {
                (Some(name), _) => self.error(name, "`replaceWithValue` cannot have a name"),
                (_, [Argument::Leaf(_, Some(name))]) => drop(self.look_up(name)),
                _ => self.error(&tree.word, "`replaceWithValue` takes one `$name`"),
            }
        } else if tree.is_native() || tree.is("variadic") {
            for argument in written {
                self.value(tree, argument);
            }
            self.placeholders(tree, written.len());
        } else {
            let message = format!(
                "`{}` is neither an operation nor a `NativeCodeCall`",
                tree.word.text
            );
            self.error(&tree.word, message);
        }
    }

    fn directive(&mut self, tree: &Tree<'_>) {
        let mut strings = 0;
        for argument in &tree.arguments {
            match argument {
                Argument::Leaf(Value::String(_), _) => strings += 1,
                _ => drop(self.value(tree, argument)),
            }
        }
        if tree.is("location") && (tree.arguments.is_empty() || strings > 1) {
            self.error(
                &tree.word,
                "`location` takes `$names`, and at most one string",
            );
        }
    }

    fn placeholders(&mut self, call: &Tree<'_>, count: usize) {
        for after in text(call.operator, "expression").split('$').skip(1) {
            let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
            let index = after[..after.len() - rest.len()].parse::<usize>();
            if let Some(index) = index
                .ok()
                .filter(|it| *it >= count && !rest.starts_with("..."))
            {
                let message =
                    format!("its C++ uses `${index}`, and the pattern gives no such argument");
                return self.report.warning(call.word.at(), message);
            }
        }
    }

    /// Checks an argument in a result pattern. If it is a plain name, this says what that stands for.
    fn value(&mut self, owner: &Tree<'_>, argument: &Argument<'_>) -> Option<Bound> {
        match argument {
            Argument::Tree(tree) => self.result(tree),
            Argument::Leaf(Value::Unset, Some(name)) => return self.look_up(name),
            Argument::Leaf(Value::String(_), None) => self.error(
                &owner.word,
                "a string is no argument here; write `ConstantStrAttr` or a `NativeCodeCall`",
            ),
            Argument::Leaf(value, _) if is_a(*value, "ConstantAttr") => {
                let attribute = link(value.as_record()?, "attr")?;
                if text(attribute, "constBuilderCall").is_empty() {
                    let message = format!(
                        "`{}` has no `constBuilderCall` to build a constant",
                        attribute.name()
                    );
                    self.error(&owner.word, message);
                }
            }
            Argument::Leaf(value, Some(name))
                if is_a(*value, "TypeConstraint") || is_a(*value, "NativeCodeCall") =>
            {
                self.look_up(name);
            }
            Argument::Leaf(value, Some(name))
                if is_a(*value, "Attr")
                    && !is_a(*value, "EnumCase")
                    && !is_a(*value, "EnumAttrCaseInfo") =>
            {
                self.error(
                    name,
                    "a result pattern takes the name alone, with no constraint",
                );
            }
            Argument::Leaf(..) => {}
        }
        None
    }

    fn built_argument(&mut self, owner: &Tree<'_>, argument: &Argument<'_>, wanted: Bound) {
        let (given, operation) = (self.value(owner, argument), &owner.word.text);
        match (argument, wanted, given) {
            (Argument::Tree(tree), Bound::Attribute, _) if !tree.is_native() => {
                let message = format!(
                    "this argument of `{operation}` is an attribute, which only a `NativeCodeCall` can make"
                );
                self.error(&tree.word, message);
            }
            (Argument::Leaf(value, None), Bound::Operand, _) if is_a(*value, "ConstantAttr") => {
                let message = format!(
                    "`{operation}` is given an attribute for an operand; build a constant from it"
                );
                self.error(&owner.word, message);
            }
            (Argument::Leaf(_, Some(name)), Bound::Operand, Some(Bound::Attribute)) => {
                let message = format!(
                    "`{}` is an attribute, and `{operation}` takes an operand here",
                    name.text
                );
                self.report.warning(name.at(), message);
            }
            (
                Argument::Leaf(_, Some(name)),
                Bound::Attribute,
                Some(Bound::Operand | Bound::Results),
            ) => {
                let message = format!(
                    "`{}` is a value, and `{operation}` takes an attribute here",
                    name.text
                );
                self.report.warning(name.at(), message);
            }
            _ => {}
        }
    }

    /// The last values that the results give replace those of the matched operation.
    fn replacement(&mut self, source: &Tree<'_>, results: &[Tree<'_>]) {
        let wanted = arguments(source.operator, "results").count();
        let mut lacking = wanted;
        for tree in results.iter().rev() {
            if lacking == 0 {
                return;
            }
            let Some(rest) = lacking.checked_sub(value_count(tree)) else {
                let message = format!(
                    "only some results of `{}` would replace those of `{}`; pick them with `__0`, `__1`…",
                    tree.word.text, source.word.text
                );
                return self.error(&tree.word, message);
            };
            if tree.is_operation()
                && tree
                    .arguments
                    .iter()
                    .any(|it| is_directive(it, "returnType"))
            {
                self.error(&tree.word, "it replaces the matched operation and takes its types, so it cannot have `returnType`");
            }
            lacking = rest;
        }
        if lacking > 0 {
            let message = format!(
                "the pattern replaces {} of the {wanted} results of `{}`",
                wanted - lacking,
                source.word.text
            );
            self.error(&source.word, message);
        }
    }
}
