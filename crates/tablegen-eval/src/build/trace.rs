//! What an editor needs beyond records: every fault, and what each identifier means.
//!
//! After a fault, evaluation goes on with the next statement. A later fault is reported only if it
//! cannot follow from an earlier one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use crate::fault::{Fault, Result, Span};
use crate::limits;
use crate::store::{Field, NameKind};
use crate::syntax::{Kind, Node, Role};
use crate::value::Symbol;

#[derive(Default)]
pub struct Trace {
    pub faults: Vec<Fault>,
    /// Each identifier, its definition, and what it names.
    pub names: FxHashSet<(Span, Span, NameKind)>,
    /// Definitions are missing whose names are not known, so no later fault is certain.
    pub has_gap: bool,
    /// A fault in a part of a statement costs only that part.
    pub forgives: bool,
    places: FxHashMap<(NameKind, Symbol), Span>,
    /// The names whose definitions had a fault, or used such a name.
    broken: FxHashSet<Symbol>,
    /// The current statement has met something broken.
    pub(super) is_doubtful: bool,
    /// The current body has lost a `let`, which does not bear on the others.
    is_damaged: bool,
}

impl Trace {
    pub fn with_gap(has_gap: bool) -> Self {
        Self {
            has_gap,
            ..Self::default()
        }
    }

    /// Keeps a fault, unless it may follow from an earlier one.
    pub(super) fn add(&mut self, fault: Fault) {
        if !self.is_doubtful && !self.has_gap && self.faults.len() < limits::FAULTS {
            self.faults.push(fault);
        }
    }
}

impl Builder<'_> {
    /// Runs a statement, and goes on from its fault if there is a trace.
    pub(super) fn attempt(
        &mut self,
        node: Node,
        run: fn(&mut Self, Node) -> Result<()>,
    ) -> Result<()> {
        let Some(was_doubtful) = self.trace.as_ref().map(|trace| trace.is_doubtful) else {
            return run(self, node);
        };
        let is_in_body = self.subject.is_some();
        let is_outermost = !is_in_body && self.multiclass.is_none() && self.loops.is_empty();
        let (lets, defsets, loops) = (self.lets.len(), self.defsets.len(), self.loops.len());
        let (multiclass, first_def) = (self.multiclass, self.store.defs.len());
        let result = run(self, node);
        let name = node
            .optional(Role::Name)
            .filter(|name| name.kind() != Kind::Paste);
        let name = name.map(|name| self.symbol(name));
        let trace = self.trace.as_mut().expect("the trace stays");
        match result {
            Ok(()) => {}
            Err(fault) if fault.is_limit => return Err(fault),
            Err(fault) => {
                if node.kind() != Kind::Broken {
                    trace.add(*fault);
                }
                match node.kind() {
                    Kind::FieldOverride => trace.is_damaged = true,
                    Kind::AssertStatement | Kind::DumpStatement => {}
                    _ if is_in_body => trace.is_doubtful = true,
                    Kind::ClassDefinition
                    | Kind::MulticlassDefinition
                    | Kind::DefDefinition
                    | Kind::DefvarDefinition
                    | Kind::DeftypeDefinition
                        if is_outermost
                            && (name.is_some() || node.optional(Role::Name).is_none()) =>
                    {
                        trace.is_doubtful = true;
                    }
                    _ if multiclass.is_some() => trace.is_doubtful = true,
                    _ => (trace.is_doubtful, trace.has_gap) = (true, true),
                }
                self.lets.truncate(lets);
                self.defsets.truncate(defsets);
                self.loops.truncate(loops);
                (self.multiclass, self.instance_depth) = (multiclass, 0);
                self.subject.take_if(|_| !is_in_body);
            }
        }
        if is_outermost && std::mem::replace(&mut trace.is_doubtful, was_doubtful) {
            trace.broken.extend(name);
            trace.has_gap |= node.kind() == Kind::DefmDefinition;
            for def in &mut self.store.defs[first_def..] {
                def.is_sound = false;
                trace.broken.insert(def.name);
            }
        }
        Ok(())
    }

    /// A record that has lost a `let` may fail to resolve for that reason.
    pub(super) fn trace_end_of_body(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.is_doubtful |= std::mem::take(&mut trace.is_damaged);
        }
    }

    pub(super) fn trace_name(&mut self, at: Span, definition: Span, kind: NameKind) {
        if let Some(trace) = &mut self.trace {
            trace.names.insert((at, definition, kind));
        }
    }

    pub(super) fn trace_field(&mut self, at: Span, field: Field) {
        self.trace_name(at, self.store.origin(field).declared, NameKind::Field);
    }

    /// A definition that is found by `name` alone. A second one, as after a class's declaration, is
    /// tied to the first.
    pub(super) fn trace_definition(&mut self, identifier: Node, name: Symbol, kind: NameKind) {
        let span = identifier.span();
        if let Some(trace) = &mut self.trace {
            let earlier = trace.places.insert((kind, name), span);
            let definitions = earlier.into_iter().chain([span]);
            trace
                .names
                .extend(definitions.map(|definition| (span, definition, kind)));
        }
    }

    pub(super) fn trace_use(&mut self, identifier: Node, name: Symbol, kind: NameKind) {
        if let Some(trace) = &mut self.trace {
            trace.is_doubtful |= trace.broken.contains(&name);
            let definition = trace.places.get(&(kind, name));
            trace
                .names
                .extend(definition.map(|&definition| (identifier.span(), definition, kind)));
        }
    }

    /// The definition of a variable in the innermost scope.
    pub(super) fn trace_local(&mut self, identifier: Node, kind: NameKind) {
        if self.trace.is_some() {
            let (name, span) = (self.symbol(identifier), identifier.span());
            self.trace_name(span, span, kind);
            if let Some(scope) = self.scopes.last_mut() {
                scope.places.insert(name, (span, kind));
            }
        }
    }

    /// An identifier that is a value. This looks where `local` and `global` do.
    pub(super) fn trace_value(&mut self, identifier: Node, name: Symbol, may_be_global: bool) {
        if self.trace.is_none() {
            return;
        }
        let at = identifier.span();
        let local = self.scopes.iter().rev().find_map(|scope| {
            let fields = self.subject_body().filter(|_| scope.has_fields);
            let field = || {
                fields?
                    .fields
                    .get(name)
                    .map(|&field| self.store.origin(field).declared)
            };
            (scope.places.get(&name).copied()).or_else(|| Some((field()?, NameKind::Field)))
        });
        if let Some((definition, kind)) = local {
            self.trace_name(at, definition, kind);
        } else if may_be_global {
            self.trace_use(identifier, name, NameKind::Variable);
            match self.store.find_def(name) {
                Some(def) => self.trace_name(at, def.spans[0], NameKind::Record),
                None => self.trace_use(identifier, name, NameKind::Record),
            }
        }
    }
}
