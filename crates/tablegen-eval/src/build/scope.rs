//! What identifiers mean.

use rustc_hash::FxHashMap;

use super::{Builder, Subject};
use crate::fault::{Result, Span, fail};
use crate::store::NameKind;
use crate::syntax::{Node, Role};
use crate::value::{Opcode, Symbol, Value};

#[derive(Default)]
pub struct Scope {
    variables: FxHashMap<Symbol, Value>,
    /// The subject's fields are visible at this level.
    pub has_fields: bool,
    /// Where the variables are defined, if there is a trace.
    pub places: FxHashMap<Symbol, (Span, NameKind)>,
}

impl Builder<'_> {
    pub(super) fn scoped<T>(
        &mut self,
        variables: impl IntoIterator<Item = (Symbol, Value)>,
        run: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.scopes.push(Scope {
            variables: variables.into_iter().collect(),
            ..Scope::default()
        });
        let result = run(self);
        self.scopes.pop();
        result
    }

    pub(super) fn with_fields(&mut self, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.scopes.push(Scope {
            has_fields: true,
            ..Scope::default()
        });
        let result = run(self);
        self.scopes.pop();
        result
    }

    pub(super) fn is_in_innermost_scope(&self, name: Symbol) -> bool {
        let innermost = self.scopes.last();
        innermost.is_some_and(|scope| scope.variables.contains_key(&name))
    }

    pub(super) fn is_field(&self, name: Symbol) -> bool {
        self.subject_body()
            .is_some_and(|body| body.fields.get(name).is_some())
    }

    pub(super) fn defvar(&mut self, node: Node) -> Result<()> {
        let value = self.value(node.required(Role::Value))?;
        self.declare(node.required(Role::Name), value, NameKind::Variable)
    }

    /// Adds a variable to the innermost scope.
    pub(super) fn declare(&mut self, identifier: Node, value: Value, kind: NameKind) -> Result<()> {
        let name = self.symbol(identifier);
        if self.is_field(name) {
            fail!(at identifier.span(), "`{}` is already a field", identifier.text());
        }
        let Some(scope) = self.scopes.last_mut() else {
            return self.declare_global(identifier, value);
        };
        if scope.variables.insert(name, value).is_some() {
            fail!(at identifier.span(), "`{}` is already defined", identifier.text());
        }
        self.trace_local(identifier, kind);
        Ok(())
    }

    pub(super) fn declare_global(&mut self, identifier: Node, value: Value) -> Result<()> {
        let name = self.symbol(identifier);
        if self.store.find_def(name).is_some() || self.globals.insert(name, value).is_some() {
            fail!(at identifier.span(), "`{}` is already defined", identifier.text());
        }
        self.trace_definition(identifier, name, NameKind::Variable);
        Ok(())
    }

    pub(super) fn local(&mut self, name: Symbol) -> Option<Value> {
        for scope in self.scopes.iter().rev() {
            if let Some(&value) = scope.variables.get(&name) {
                return Some(value);
            }
            if scope.has_fields
                && let Some(&field) = self.subject_body()?.fields.get(name)
            {
                return Some(self.store.heap.variable(name, field.ty));
            }
        }
        None
    }

    pub(super) fn global(&mut self, name: Symbol) -> Result<Value> {
        let record = self.store.find_def(name).map(|def| def.value);
        if let Some(value) = record.or_else(|| self.globals.get(&name).copied()) {
            return Ok(value);
        }
        // A record may name itself. The cast finds it when it is finished.
        if let Some(Subject::Def { name: own, body }) = &self.subject
            && self.store.heap.as_symbol(*own) == Some(name)
        {
            let (own, ty) = (*own, self.store.heap.types.record(&body.parents));
            return self.cast(own, ty, None);
        }
        let text = self.text(name);
        if self.store.class_names.contains_key(&name) {
            fail!("`{text}` is a class, not a value: `{text}<>` makes a record of it");
        }
        fail!("unknown name `{text}`")
    }

    /// The variable of a `!foreach`, a `!filter` or a `!foldl`.
    pub(super) fn bound_name(&mut self, identifier: Node, opcode: Opcode) -> Result<Symbol> {
        let name = self.symbol(identifier);
        if self.is_field(name) {
            fail!(at identifier.span(), "`{opcode}` cannot bind `{}`, which is a field", identifier.text());
        }
        Ok(name)
    }
}
