//! What MLIR's parser rejects although the grammar accepts it.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::Diagnostic;
use crate::Document;
use crate::arith::clauses::{Keyword, flags_spelled};
use crate::arith::{self, FastMath, FloatPredicate, IntegerPredicate, Overflow, RoundingMode};
use crate::lexer::{self, TokenKind};
use crate::nodes::{
    AnyNode, Attribute, Dictionary, Field, Flag, FuncOperation, FunctionType, Identifier,
    IntegerType, Kind, Operation, Region, Syntax, Type, TypedNode, ValueUse, Wrapper,
};
use crate::values::{Elements, Unreadable, check_shaped, check_sparse, unquote};

/// A shorter integer fits the `i64` that it has where no type is written.
const LONG_INTEGER: usize = 18;
/// A width with fewer digits is one that an integer type may have.
const LONG_WIDTH: usize = 8;

#[derive(Default)]
struct Checker {
    found: Vec<Diagnostic>,
}

/// The document may have syntax errors, but what is found in the statements that hold them is unsure.
pub fn check(document: &Document, diagnostics: &mut Vec<Diagnostic>) {
    let mut checker = Checker::default();
    document
        .root()
        .0
        .walk(|node| checker.visit(node))
        .for_each(drop);
    diagnostics.append(&mut checker.found);
}

/// Whether `text` holds only values, words and simple types, as most operations do. Reading it costs
/// far less than visiting its nodes.
fn is_plain(text: &[u8]) -> bool {
    let (mut in_angles, mut digits) = (false, 0);
    text.iter().all(|&byte| {
        digits = if byte.is_ascii_digit() { digits + 1 } else { 0 };
        match byte {
            b'{' | b'#' | b'"' => return false,
            b':' | b'(' | b',' if in_angles => return false,
            b'<' | b'>' => in_angles = byte == b'<',
            _ => {}
        }
        digits < LONG_WIDTH
    })
}

/// Whether `text` starts with a name, or with one result and no group.
fn names_one_result_at_most(text: &[u8]) -> bool {
    let mut tokens = lexer::tokens(text, 0);
    tokens
        .next()
        .is_some_and(|first| first.kind != TokenKind::Value)
        || tokens
            .next()
            .is_some_and(|second| &text[second.range] == b"=")
}

/// In a dialect's own syntax, braces that give no key a value may be a list of words.
fn may_be_a_list(dictionary: Dictionary<'_>) -> bool {
    let is_free_form =
        |parent: Node<'_>| Kind::of(parent) == Kind::CustomOperation || Kind::of(parent).is_group();
    dictionary.entries().all(|entry| entry.value().is_none())
        && dictionary.raw().parent().is_some_and(is_free_form)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl<'a> Checker {
    /// Returns whether the node's children need a visit too.
    fn visit(&mut self, syntax: Syntax<'a>) -> bool {
        let Some(node) = syntax
            .present::<AnyNode>()
            .filter(|_| syntax.kind() != Kind::Token)
        else {
            return false;
        };
        if let Some(operation) = node.cast::<Operation>() {
            let takes_one = operation.is_arith_syntax() && syntax.kind() != Kind::ArithExtended
                || syntax.kind() == Kind::CustomOperation;
            if !takes_one || !names_one_result_at_most(node.bytes()) {
                self.counts(operation);
            }
            if takes_one && syntax.kind() != Kind::ArithConstant && is_plain(node.bytes()) {
                return false;
            }
        }
        match node {
            // What looks builtin in a dialect body is for that dialect to judge.
            AnyNode::DialectBody(_) | AnyNode::ElementList(_) => return false,
            AnyNode::FunctionType(_) | AnyNode::TensorType(_) | AnyNode::MemrefType(_) => {
                return node.range().len() > 256 || !is_plain(node.bytes());
            }
            AnyNode::IntegerType(ty) if ty.range().len() > LONG_WIDTH && ty.width().is_none() => {
                let message = format!(
                    "an integer type has at most {} bits",
                    IntegerType::MAX_WIDTH
                );
                self.report("literal", ty, message);
            }
            AnyNode::TypedAttribute(typed) => {
                self.value(node, Attribute::TypedAttribute(typed).number().err())
            }
            AnyNode::NamedAttribute(_)
            | AnyNode::Array(_)
            | AnyNode::ArithConstant(_)
            | AnyNode::AttributeAliasDefinition(_)
                if node.range().len() > LONG_INTEGER =>
            {
                self.untyped_integers(node);
            }
            AnyNode::DenseElements(_) | AnyNode::DenseArray(_) => {
                self.value(
                    node,
                    node.cast().and_then(|dense| Elements::of(dense).err()),
                );
            }
            AnyNode::SparseElements(sparse) => self.value(node, check_sparse(sparse).err()),
            AnyNode::DenseResource(resource) => {
                self.value(node, resource.ty().and_then(|ty| check_shaped(ty).err()))
            }
            AnyNode::FuncOperation(function) => self.body(function),
            AnyNode::Dictionary(dictionary) => self.keys(dictionary),
            AnyNode::AffineMap(_) | AnyNode::AffineSet(_) => self.affine_names(node),
            AnyNode::ValueUse(value) if value.index().is_some() => self.result_number(value),
            AnyNode::ArithCompare(compare) => {
                let kind = Operation::ArithCompare(compare)
                    .arith()
                    .map(|compare| compare.kind());
                match (compare.predicate(), kind) {
                    (Some(predicate), Some(arith::Kind::CmpI)) => {
                        self.keyword::<IntegerPredicate>(predicate)
                    }
                    (Some(predicate), _) => self.keyword::<FloatPredicate>(predicate),
                    _ => {}
                }
            }
            AnyNode::RoundingMode(mode) => self.keyword::<RoundingMode>(mode),
            AnyNode::OverflowFlags(_) => self.flags::<Overflow>(node),
            AnyNode::FastmathFlags(_) => self.flags::<FastMath>(node),
            _ => {}
        }
        true
    }

    fn report(&mut self, code: &'static str, node: impl TypedNode<'a>, message: impl Into<String>) {
        self.found
            .push(Diagnostic::new(node.range(), message).with_code(code));
    }

    fn value(&mut self, node: impl TypedNode<'a>, fault: Option<Unreadable>) {
        if let Some(Unreadable::Invalid(reason)) = fault {
            self.report("literal", node, reason);
        }
    }

    fn untyped_integers(&mut self, parent: AnyNode<'a>) {
        for integer in parent.children::<Attribute>() {
            if matches!(integer, Attribute::Integer(_)) && integer.range().len() > LONG_INTEGER {
                self.value(integer, integer.number().err());
            }
        }
    }

    fn body(&mut self, function: FuncOperation<'a>) {
        let is_empty = |region: &Region<'_>| {
            !region.raw().has_error()
                && region.blocks().next().is_none()
                && region.bytes().ends_with(b"}")
        };
        if let Some(region) = function.region().filter(is_empty) {
            self.report(
                "syntax",
                region,
                "a function's body cannot be empty; a declaration has no braces",
            );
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
                        "count",
                        name,
                        format!("the operation has {operands}, but its type has {types}"),
                    );
                }
                if name.bytes() == b"\"\"" {
                    self.report("syntax", name, "an operation's name cannot be empty");
                }
                signature.map(|signature| signature.outputs().count())
            }
            _ => operation.arith().map(|arith| arith.kind().result_count()),
        };
        let mut named = 0usize;
        for group in operation.results() {
            if group.result_count() == 0 {
                self.report("count", group, "a group must name at least one result");
            }
            named = named.saturating_add(group.result_count());
        }
        if let Some(results) = results.filter(|&results| named > 0 && named != results) {
            self.report(
                "count",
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
            self.found.push(
                Diagnostic::new(value.range(), message)
                    .with_code("count")
                    .with_note(definition.range(), "it is defined here"),
            );
        }
    }

    fn keys(&mut self, dictionary: Dictionary<'a>) {
        if !dictionary.bytes().contains(&b',') && !dictionary.bytes().contains(&b'"') {
            return;
        }
        let mut seen = FxHashSet::default();
        for (entry, key) in dictionary
            .entries()
            .filter_map(|entry| Some((entry, entry.key()?.bytes())))
        {
            let message = if key == b"\"\"" {
                "a key cannot be empty".to_owned()
            } else if !seen.insert(unquote(key)) {
                format!("the key `{}` appears twice", entry.name())
            } else {
                continue;
            };
            if !may_be_a_list(dictionary) {
                self.report("literal", entry, message);
            }
            // One is enough, and asking for each would take quadratic time.
            return;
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
                    self.report(
                        "literal",
                        name,
                        format!("`{}` is declared twice", name.text()),
                    );
                } else if !declared.contains(name.bytes()) {
                    self.report(
                        "literal",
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
            self.report(
                "literal",
                node,
                format!("expected one of {}", known.join(", ")),
            );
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
            self.report(
                "literal",
                flag,
                format!("expected one of none, {}", known.join(", ")),
            );
        }
    }
}
