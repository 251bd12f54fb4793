//! From a tree to the IR. This is the only walk over a tree for meaning.

mod errors;
mod literals;
mod rules;

pub use literals::LONG_INTEGER;

use super::draft::{Draft, Label};
use super::{Alias, Argument, Mention, Op, OpSyntax, Role, Span};
use crate::Document;
use crate::nodes::{
    AnyNode, Field, Kind, NamedAttribute, Operation, StringLiteral, Syntax, TypedNode,
};

/// A longer type is not searched for marks before its nodes are, so that deep nesting stays linear.
const MAX_SCANNED: usize = 256;

struct Lowering<'a> {
    source: &'a [u8],
    draft: Draft,
    /// The kinds of the nodes around the present one, from the outside in.
    ancestors: Vec<Kind>,
    /// The operations among those.
    operations: Vec<OpSyntax>,
    open_bodies: usize,
    /// Only words have come since the name of an operation without results.
    may_lead: bool,
}

pub fn lower(document: &Document) -> Draft {
    let root = document.root().0;
    let mut lowering = Lowering {
        source: document.source(),
        draft: Draft::default(),
        ancestors: Vec::new(),
        operations: Vec::new(),
        open_bodies: 0,
        may_lead: false,
    };
    let mut cursor = root.node.walk();
    loop {
        let node = root.at(cursor.node());
        let kind = node.kind();
        let is_entered = !node.node.is_missing()
            && lowering.visit(node, kind, || cursor.field_id().map_or(0, Into::into))
            && cursor.goto_first_child();
        if is_entered {
            lowering.enter(kind);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                let mut draft = lowering.draft;
                errors::collect(root, &mut draft);
                draft.literals.sort_by_key(|literal| literal.span.start);
                draft.faults.sort_by_key(|fault| fault.range.start);
                return draft;
            }
            lowering.leave();
        }
    }
}

fn span_of(node: Syntax<'_>) -> Span {
    node.node.byte_range().into()
}

/// The span of a field, or else the empty one at the node's end.
fn field_span(node: Syntax<'_>, field: Field) -> Span {
    let end = node.node.end_byte();
    let child = node.node.child_by_field_id(field.id());
    child.map_or(end..end, |child| child.byte_range()).into()
}

fn op_syntax(kind: Kind) -> Option<OpSyntax> {
    Some(match kind {
        Kind::GenericOperation => OpSyntax::Generic,
        Kind::ModuleOperation => OpSyntax::Module,
        Kind::FuncOperation => OpSyntax::Function,
        Kind::CustomOperation => OpSyntax::Custom,
        Kind::ArithBinary
        | Kind::ArithCast
        | Kind::ArithCompare
        | Kind::ArithConstant
        | Kind::ArithExtended
        | Kind::ArithSelect
        | Kind::ArithUnary => OpSyntax::Arith,
        _ => return None,
    })
}

impl<'a> Lowering<'a> {
    fn enter(&mut self, kind: Kind) {
        self.ancestors.push(kind);
        self.operations.extend(op_syntax(kind));
        self.open_bodies += usize::from(kind == Kind::DialectBody);
    }

    fn leave(&mut self) {
        let Some(kind) = self.ancestors.pop() else {
            return;
        };
        if op_syntax(kind).is_some() {
            self.operations.pop();
            self.may_lead = false;
        }
        self.open_bodies -= usize::from(kind == Kind::DialectBody);
    }

    /// The parent is one level up.
    fn ancestor(&self, levels: usize) -> Option<Kind> {
        self.ancestors.iter().rev().nth(levels - 1).copied()
    }

    fn mention(&mut self, span: Span, role: Role) {
        self.draft.mentions.push(Mention {
            span,
            role,
            has_number: false,
        });
    }

    /// Adds the rows of one node, and says whether its children have any.
    fn visit(&mut self, node: Syntax<'a>, kind: Kind, field: impl Fn() -> u16) -> bool {
        match kind {
            Kind::Token | Kind::Identifier | Kind::StringLiteral | Kind::Comment => return false,
            Kind::OpName => {
                let starts_operation = |op: &Op| op.span.start == span_of(node).start;
                self.may_lead = self.draft.ops.last().is_some_and(starts_operation);
                return false;
            }
            Kind::SymbolName => {
                self.symbol(node);
                return false;
            }
            _ => self.may_lead = false,
        }
        // What looks builtin in a dialect's body is for that dialect to judge.
        if self.open_bodies == 0
            && let Some(node) = node.present::<AnyNode>()
        {
            rules::check(node, &mut self.draft.faults);
            literals::collect(node, &mut self.draft.literals);
        }
        match kind {
            Kind::ElementList => return false,
            Kind::TensorType | Kind::MemrefType | Kind::VectorType | Kind::FunctionType => {
                return !is_plain_type(&self.source[node.node.byte_range()]);
            }
            Kind::ValueDef | Kind::ValueUse => {
                self.value(node, kind, field);
                return false;
            }
            Kind::TypeAlias | Kind::AttributeAlias => self.alias(node, field),
            Kind::BlockLabel => self.mention(span_of(node), Role::Label),
            Kind::Successor => self.mention(span_of(node), Role::Successor),
            Kind::NamedAttribute => self.symbol_string(NamedAttribute(node)),
            Kind::Region => self.draft.regions.push(span_of(node)),
            Kind::Block => self.label(node),
            Kind::BlockArgument => self.draft.arguments.push(Argument {
                name: field_span(node, Field::Name),
                ty: field_span(node, Field::Type),
            }),
            Kind::TypeAliasDefinition | Kind::AttributeAliasDefinition => {
                self.draft.aliases.push(Alias {
                    name: field_span(node, Field::Name),
                    value: field_span(node, Field::Value),
                });
            }
            _ => self.operation(node, kind),
        }
        true
    }

    fn operation(&mut self, node: Syntax<'a>, kind: Kind) {
        let Some((syntax, operation)) = op_syntax(kind).zip(node.present::<Operation>()) else {
            return;
        };
        let end = node.node.end_byte();
        let name = operation.name_node().map_or(end..end, TypedNode::range);
        let breaks_header =
            |child: Syntax<'_>| child.node.has_error() && child.kind() != Kind::Region;
        let is_broken = node.node.has_error() && node.children().any(|it| breaks_header(it.0));
        (self.draft.ops).push(Op::unlinked(span_of(node), name.into(), syntax, is_broken));
    }

    fn label(&mut self, block: Syntax<'a>) {
        let mut children = block.children().map(|(child, _)| child);
        let Some(label) = children.next().filter(|it| it.kind() == Kind::BlockLabel) else {
            return;
        };
        let name = span_of(label);
        let header = children.take_while(|child| op_syntax(child.kind()).is_none());
        let last = header.filter(|it| matches!(it.kind(), Kind::Token | Kind::BlockArgument));
        let end = last.last().map_or(name.end, |last| span_of(last).end);
        let span = Span { end, ..name };
        self.draft.labels.push(Label { span, name });
    }

    fn value(&mut self, node: Syntax<'a>, kind: Kind, field: impl Fn() -> u16) {
        let is_defined = kind == Kind::ValueDef;
        let role = match (self.ancestor(1), self.operations.last()) {
            (Some(Kind::BlockArgument), _) => Role::BlockArgument,
            (Some(Kind::FuncArgument), Some(_)) => Role::FunctionArgument,
            (_, Some(_)) if is_defined && field() == Field::Result.id() => Role::Result,
            (Some(Kind::ErrorNode), _) => Role::Operand,
            (Some(Kind::BindingGroup), Some(OpSyntax::Custom)) if is_defined => Role::Listed,
            (_, Some(OpSyntax::Custom)) if is_defined => Role::Assigned,
            (Some(Kind::ParenGroup), Some(OpSyntax::Custom)) => Role::InParentheses,
            (_, Some(OpSyntax::Custom)) => Role::Loose,
            _ => Role::Operand,
        };
        let name = node.node.child_by_field_id(Field::Name.id());
        self.draft.mentions.push(Mention {
            span: name.unwrap_or(node.node).byte_range().into(),
            role,
            has_number: name.is_some(),
        });
    }

    fn alias(&mut self, node: Syntax<'a>, field: impl Fn() -> u16) {
        let is_in_attribute = matches!(
            self.ancestor(2),
            Some(Kind::AttributeAliasDefinition | Kind::NamedAttribute | Kind::Array)
        );
        let role = match self.ancestor(1) {
            Some(Kind::TypeAliasDefinition | Kind::AttributeAliasDefinition)
                if field() == Field::Name.id() =>
            {
                Role::AliasDefinition
            }
            _ if self.open_bodies > 0 => Role::AliasInBody,
            Some(Kind::LocationAttribute) if !is_in_attribute => Role::AliasInLocation,
            _ => Role::Alias,
        };
        self.mention(span_of(node), role);
    }

    fn symbol(&mut self, node: Syntax<'a>) {
        let before = self.source[..node.node.start_byte()].trim_ascii_end();
        let role = match self.ancestor(1) {
            Some(Kind::FuncOperation | Kind::ModuleOperation) => Role::OwnSymbol,
            Some(Kind::CustomOperation) if self.may_lead => Role::LeadingSymbol,
            Some(Kind::SymbolPath) if before.ends_with(b"::") => Role::NestedSymbol,
            _ => Role::Symbol,
        };
        self.may_lead = false;
        self.mention(span_of(node), role);
    }

    /// `sym_name = "…"` among an operation's own attributes.
    fn symbol_string(&mut self, entry: NamedAttribute<'a>) {
        if self.ancestor(2).and_then(op_syntax).is_some()
            && entry.name() == "sym_name"
            && let Some(string) = entry.value().and_then(TypedNode::cast::<StringLiteral>)
        {
            self.mention(span_of(string.0), Role::SymbolString);
        }
    }
}

/// Whether a type can hold no name and no literal. Reading its text costs far less than its nodes.
fn is_plain_type(text: &[u8]) -> bool {
    const LONG_NUMBER: usize = 8;
    let mut digits = 0;
    text.len() <= MAX_SCANNED
        && text.iter().all(|byte| {
            digits = if byte.is_ascii_digit() { digits + 1 } else { 0 };
            digits < LONG_NUMBER && !b"!#@%^,:".contains(byte)
        })
}
