//! Statements, other than those that define classes and records.

use super::expand::{Control, Entry, Loop};
use super::{Builder, Defset};
use crate::fault::{Context, Result, fail};
use crate::operator::Operand;
use crate::store::{Check, NameKind};
use crate::syntax::{Kind, Node, Role};
use crate::value::{Opcode, Type, Value, Values};

impl Builder<'_> {
    /// Runs the children of a file, a block or a record's body.
    pub(super) fn statements(&mut self, parent: Node) -> Result<()> {
        parent.children().try_for_each(|node| self.statement(node))
    }

    fn statement(&mut self, node: Node) -> Result<()> {
        self.attempt(node, Self::run_statement)
    }

    fn run_statement(&mut self, node: Node) -> Result<()> {
        match node.kind() {
            Kind::Block => self.scoped([], |this| this.statements(node)),
            Kind::ClassDefinition => self
                .at_top_level(node, "class")
                .and_then(|()| self.class(node)),
            Kind::MulticlassDefinition => self
                .at_top_level(node, "multiclass")
                .and_then(|()| self.multiclass(node)),
            Kind::DefDefinition => self.def(node),
            Kind::DefmDefinition => self.defm(node),
            Kind::DefsetDefinition => self.defset(node),
            Kind::DeftypeDefinition => self.deftype(node),
            Kind::DefvarDefinition => self.defvar(node),
            Kind::FieldDefinition if self.subject.is_some() => self.field_definition(node),
            Kind::FieldOverride if self.subject.is_some() => self.field_override(node),
            Kind::LetStatement => self.let_statement(node),
            Kind::ForeachStatement => self.foreach(node),
            Kind::IfStatement => self.if_statement(node),
            Kind::AssertStatement | Kind::DumpStatement => self.check(node),
            _ => fail!(at node.span(), "unexpected statement"),
        }
        .at(node.span())
    }

    fn at_top_level(&self, node: Node, keyword: &str) -> Result<()> {
        if self.multiclass.is_some() || !self.loops.is_empty() {
            let span = node.required(Role::Name).span();
            fail!(at span, "a {keyword} cannot be defined in a multiclass, a `foreach` or an `if`");
        }
        Ok(())
    }

    fn defset(&mut self, node: Node) -> Result<()> {
        let (type_node, name) = (node.required(Role::Type), node.required(Role::Name));
        if self.multiclass.is_some() {
            fail!(at name.span(), "a defset cannot be defined in a multiclass");
        }
        let ty = self.ty(type_node)?;
        let Some(element) = self.store.heap.types.element(ty) else {
            fail!(at type_node.span(), "a defset's type must be a list");
        };
        let members = Vec::new();
        self.defsets.push(Defset { element, members });
        self.statements(node.required(Role::Body))?;
        let members = self
            .defsets
            .pop()
            .map(|defset| defset.members)
            .unwrap_or_default();
        let list = self.store.heap.list(element, &members);
        self.declare_global(name, list)
    }

    fn let_statement(&mut self, node: Node) -> Result<()> {
        let outer = self.lets.len();
        for binding in node.all(Role::Binding) {
            let binding = self.read_override(binding)?;
            self.lets.push(binding);
        }
        self.statement(node.required(Role::Body))?;
        self.lets.truncate(outer);
        Ok(())
    }

    fn foreach(&mut self, node: Node) -> Result<()> {
        let sequence = node.required(Role::Sequence);
        let list = self.loop_list(sequence).at(sequence.span())?;
        let name = self.symbol(node.required(Role::Variable));
        let heap = &mut self.store.heap;
        let element = heap.types.element(heap.type_of(list)).unwrap_or(Type::INT);
        let variable = heap.variable(name, element);
        self.scoped([(name, variable)], |this| {
            this.trace_local(node.required(Role::Variable), NameKind::Variable);
            this.add_loop(
                Control::Each(name),
                list,
                sequence,
                node.required(Role::Body),
            )
        })
    }

    fn loop_list(&mut self, sequence: Node) -> Result<Value> {
        let numbers = match sequence.kind() {
            Kind::RangeList => self.expand_ranges(sequence.children())?,
            Kind::Range => self.expand_ranges([sequence].into_iter())?,
            _ => match self.operand(sequence, Operand::IntOrList, "foreach")? {
                number if self.type_of(number) == Type::INT => vec![self.known_index(number)?],
                list => return Ok(list),
            },
        };
        let heap = &mut self.store.heap;
        let numbers: Values = numbers.into_iter().map(|number| heap.int(number)).collect();
        Ok(heap.list(Type::INT, &numbers))
    }

    fn if_statement(&mut self, node: Node) -> Result<()> {
        let test = node.required(Role::Condition);
        let condition = self.operand(test, Operand::Integer, "if")?;
        for (truth, role) in [(true, Role::Consequence), (false, Role::Alternative)] {
            if let Some(body) = node.optional(role) {
                self.add_loop(Control::When(truth), condition, test, body)?;
            }
        }
        Ok(())
    }

    fn add_loop(&mut self, control: Control, value: Value, header: Node, body: Node) -> Result<()> {
        self.loops.push(Vec::new());
        self.scoped([], |this| this.statement(body))?;
        let (entries, span) = (self.loops.pop().unwrap_or_default(), header.span());
        self.add_entry(Entry::Loop(Loop {
            control,
            value,
            span,
            entries,
        }))
    }

    fn check(&mut self, node: Node) -> Result<()> {
        let test = node.optional(Role::Condition);
        let condition = test
            .map(|test| self.operand(test, Operand::Integer, "assert"))
            .transpose()?;
        let span = test.unwrap_or(node).span();
        let mut message = self.value(node.required(Role::Message))?;
        if condition.is_none() && self.store.heap.types.is_record(self.type_of(message)) {
            message = self.apply(Opcode::Repr, Type::STRING, &[message], span)?;
        }
        let check = Check {
            condition,
            message,
            span,
        };
        if self.subject.is_none() {
            return self.add_entry(Entry::Check(check));
        }
        self.edit_subject(|_, body| body.checks.push(check));
        Ok(())
    }
}
