//! What MLIR's parser rejects although the grammar accepts it.

use rustc_hash::FxHashSet;

use super::Diagnostic;
use crate::Document;
use crate::arith::clauses::{Keyword, flags_spelled};
use crate::arith::{self, FastMath, FloatPredicate, IntegerPredicate, Overflow, RoundingMode};
use crate::nodes::{
    AnyNode, Attribute, Dictionary, Field, Flag, FunctionType, Identifier, IntegerType, Kind,
    Operation, Syntax, Type, TypedNode, ValueUse, Wrapper,
};
use crate::values::{Elements, Unreadable};

struct Checker<'d>(&'d mut Vec<Diagnostic>);

pub fn check(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    let mut checker = Checker(diagnostics);
    // What looks builtin in a dialect body is for that dialect to judge.
    let nodes = document
        .root()
        .0
        .walk(|node| !matches!(node.kind(), Kind::DialectBody | Kind::ElementList));
    for node in nodes.filter_map(Syntax::present::<AnyNode>) {
        if let Some(operation) = node.cast() {
            checker.counts(operation);
        }
        match node {
            AnyNode::IntegerType(ty) if ty.width().is_none() => {
                checker.report(
                    ty,
                    format!(
                        "an integer type has at most {} bits",
                        IntegerType::MAX_WIDTH
                    ),
                );
            }
            AnyNode::TypedAttribute(typed) => {
                checker.value(node, Attribute::TypedAttribute(typed).number().err())
            }
            AnyNode::DenseElements(_) | AnyNode::DenseArray(_) => checker.value(
                node,
                node.cast().and_then(|dense| Elements::of(dense).err()),
            ),
            AnyNode::Dictionary(dictionary) => checker.keys(dictionary),
            AnyNode::AffineMap(_) | AnyNode::AffineSet(_) => checker.affine_names(node),
            AnyNode::ValueUse(value) if value.index().is_some() => checker.result_number(value),
            AnyNode::ArithCompare(compare) => match (
                compare.predicate(),
                Operation::ArithCompare(compare)
                    .arith()
                    .map(|compare| compare.kind()),
            ) {
                (Some(predicate), Some(arith::Kind::CmpI)) => {
                    checker.keyword::<IntegerPredicate>(predicate)
                }
                (Some(predicate), _) => checker.keyword::<FloatPredicate>(predicate),
                _ => {}
            },
            AnyNode::RoundingMode(mode) => checker.keyword::<RoundingMode>(mode),
            AnyNode::OverflowFlags(_) => checker.flags::<Overflow>(node),
            AnyNode::FastmathFlags(_) => checker.flags::<FastMath>(node),
            _ => {}
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl<'a> Checker<'_> {
    fn report(&mut self, node: impl TypedNode<'a>, message: impl Into<String>) {
        self.0.push(Diagnostic::new(node.range(), message));
    }

    fn value(&mut self, node: AnyNode<'a>, fault: Option<Unreadable>) {
        if let Some(Unreadable::Invalid(reason)) = fault {
            self.report(node, reason);
        }
    }

    fn counts(&mut self, operation: Operation<'a>) {
        let Some(name) = operation.name_node() else {
            return;
        };
        let results = match operation {
            Operation::CustomOperation(_) => None,
            Operation::FuncOperation(_) | Operation::ModuleOperation(_) => Some(0),
            Operation::GenericOperation(generic) => {
                let signature = generic
                    .ty()
                    .and_then(Type::resolve)
                    .and_then(TypedNode::cast::<FunctionType>);
                let operands = generic.operands().count();
                if let Some(signature) =
                    signature.filter(|signature| signature.inputs().count() != operands)
                {
                    let (operands, types) =
                        (counted(operands, "operand"), signature.inputs().count());
                    self.report(
                        name,
                        format!("the operation has {operands}, but its type has {types}"),
                    );
                }
                if name.bytes() == b"\"\"" {
                    self.report(name, "an operation's name cannot be empty");
                }
                signature.map(|signature| signature.outputs().count())
            }
            _ => operation.arith().map(|arith| arith.kind().result_count()),
        };
        let mut named = 0usize;
        for group in operation.results() {
            if group.result_count() == 0 {
                self.report(group, "a group must name at least one result");
            }
            named = named.saturating_add(group.result_count());
        }
        if let Some(results) = results.filter(|&results| named > 0 && named != results) {
            self.report(
                name,
                format!(
                    "the operation has {}, but names {named}",
                    counted(results, "result")
                ),
            );
        }
    }

    fn result_number(&mut self, value: ValueUse<'a>) {
        let Some(definition) = value
            .definition()
            .filter(|definition| definition.index().is_none())
        else {
            return;
        };
        if value.result_number() >= definition.result_count() {
            let message = format!(
                "`%{}` has only {}",
                value.identifier(),
                counted(definition.result_count(), "result")
            );
            self.0.push(
                Diagnostic::new(value.range(), message)
                    .with_note(definition.range(), "it is defined here"),
            );
        }
    }

    fn keys(&mut self, dictionary: Dictionary<'a>) {
        let mut seen = FxHashSet::default();
        for entry in dictionary.entries() {
            if !seen.insert(entry.name()) {
                self.report(entry, format!("the key `{}` appears twice", entry.name()));
            }
        }
    }

    fn affine_names(&mut self, map: AnyNode<'a>) {
        let mut declared = FxHashSet::default();
        for (child, field) in map.syntax().children() {
            let declares = field == Field::Dimension.id() || field == Field::Symbol.id();
            for name in child
                .walk(|_| true)
                .filter_map(Syntax::present::<Identifier>)
            {
                if declares && !declared.insert(name.bytes()) {
                    self.report(name, format!("`{}` is declared twice", name.text()));
                } else if !declared.contains(name.bytes()) {
                    self.report(
                        name,
                        format!("`{}` is neither a dimension nor a symbol", name.text()),
                    );
                }
            }
        }
    }

    fn keyword<K: Keyword>(&mut self, node: impl TypedNode<'a>) {
        if K::spelled(node.bytes()).is_none() {
            let known: Vec<_> = K::ALL.iter().map(|&(_, keyword)| keyword).collect();
            self.report(node, format!("expected one of {}", known.join(", ")));
        }
    }

    fn flags<F: bitflags::Flags>(&mut self, clause: AnyNode<'a>) {
        for flag in clause
            .children::<Flag>()
            .filter(|flag| flags_spelled::<F>(&flag.text()).is_none())
        {
            let known: Vec<_> = F::FLAGS
                .iter()
                .map(|flag| flag.name().to_lowercase())
                .collect();
            self.report(flag, format!("expected one of none, {}", known.join(", ")));
        }
    }
}
