//! What MLIR's parser rejects although the grammar accepts it, whatever the names and the numbers are.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use crate::arith::clauses::{Keyword, flags_spelled};
use crate::arith::{self, FastMath, FloatPredicate, IntegerPredicate, Overflow, RoundingMode};
use crate::check::counted;
use crate::lexer::unquote;
use crate::nodes::{
    AnyNode, Dictionary, Field, Flag, FuncOperation, FunctionType, Identifier, IntegerType, Kind,
    Operation, Region, Syntax, TypedNode, Wrapper,
};
use crate::{Code, Diagnostic};

/// A width with fewer digits is one that an integer type may have.
const LONG_WIDTH: usize = 8;

struct Checker<'f> {
    found: &'f mut Vec<Diagnostic>,
}

/// Judges one node, and not its children. In a statement with a syntax error, what it finds is unsure.
pub fn check(node: AnyNode<'_>, found: &mut Vec<Diagnostic>) {
    Checker { found }.visit(node);
}

/// In a dialect's own syntax, braces that give no key a value may be a list of words.
fn may_be_a_list(dictionary: Dictionary<'_>) -> bool {
    let is_free_form =
        |parent: Node<'_>| Kind::of(parent) == Kind::CustomOperation || Kind::of(parent).is_group();
    dictionary.entries().all(|entry| entry.value().is_none())
        && dictionary.raw().parent().is_some_and(is_free_form)
}

impl<'a> Checker<'_> {
    fn visit(&mut self, node: AnyNode<'a>) {
        if let Some(operation) = node.cast::<Operation>() {
            self.counts(operation);
        }
        match node {
            AnyNode::IntegerType(ty) if ty.range().len() > LONG_WIDTH && ty.width().is_none() => {
                let message = format!(
                    "an integer type has at most {} bits",
                    IntegerType::MAX_WIDTH
                );
                self.report(Code::Literal, ty, message);
            }
            AnyNode::FuncOperation(function) => self.body(function),
            AnyNode::Dictionary(dictionary) => self.keys(dictionary),
            AnyNode::AffineMap(_) | AnyNode::AffineSet(_) => self.affine_names(node),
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
    }

    fn report(&mut self, code: Code, node: impl TypedNode<'a>, message: impl Into<String>) {
        self.found
            .push(Diagnostic::error(code, node.range(), message));
    }

    fn body(&mut self, function: FuncOperation<'a>) {
        let is_empty = |region: &Region<'_>| {
            !region.raw().has_error()
                && region.blocks().next().is_none()
                && region.bytes().ends_with(b"}")
        };
        if let Some(region) = function.region().filter(is_empty) {
            self.report(
                Code::Syntax,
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
                let signature = generic.ty().and_then(TypedNode::cast::<FunctionType>);
                let operands = generic.operands().count();
                if let Some(signature) =
                    signature.filter(|signature| signature.inputs().count() != operands)
                {
                    let (operands, types) =
                        (counted(operands, "operand"), signature.inputs().count());
                    self.report(
                        Code::Count,
                        name,
                        format!("the operation has {operands}, but its type has {types}"),
                    );
                }
                if name.bytes() == b"\"\"" {
                    self.report(Code::Syntax, name, "an operation's name cannot be empty");
                }
                signature.map(|signature| signature.outputs().count())
            }
            _ => operation.arith().map(|arith| arith.kind().result_count()),
        };
        let mut named = 0usize;
        for group in operation.results() {
            if group.result_count() == 0 {
                self.report(Code::Count, group, "a group must name at least one result");
            }
            named = named.saturating_add(group.result_count());
        }
        if let Some(results) = results.filter(|&results| named > 0 && named != results) {
            self.report(
                Code::Count,
                name,
                format!(
                    "the operation has {}, but names {named}",
                    counted(results, "result")
                ),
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
                self.report(Code::Literal, entry, message);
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
                        Code::Literal,
                        name,
                        format!("`{}` is declared twice", name.text()),
                    );
                } else if !declared.contains(name.bytes()) {
                    self.report(
                        Code::Literal,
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
                Code::Literal,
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
                Code::Literal,
                flag,
                format!("expected one of none, {}", known.join(", ")),
            );
        }
    }
}
