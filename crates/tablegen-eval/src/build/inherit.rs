//! Inheritance and class instances.

use super::Builder;
use super::arguments::Template;
use super::finish::{Draft, Origin};
use super::resolve::Substitution;
use crate::fault::{Context, Result, Span, fail, refuse};
use crate::limits;
use crate::store::{Body, Check};
use crate::syntax::{Node, Role};
use crate::value::{ClassId, Shape, Value, Values};

/// A class, and its arguments as in `Shape::Instance`.
pub struct Parent {
    pub class: ClassId,
    arguments: Values,
    span: Span,
}

impl Builder<'_> {
    pub(super) fn parent(&mut self, reference: Node) -> Result<Parent> {
        let name = reference.required(Role::Name);
        let class = self.class_named(name)?;
        let arguments = self.arguments(Template::Class(class), reference)?;
        Ok(Parent {
            class,
            arguments,
            span: name.span(),
        })
    }

    /// Adds a parent's fields and checks to the body of the record called `name`.
    pub(super) fn inherit(&mut self, body: &mut Body, name: Value, parent: &Parent) -> Result<()> {
        let Parent { class, span, .. } = *parent;
        if self.store.heap.types.derives(&body.parents, class) {
            fail!(at span, "`{}` is inherited twice", self.store.class_name(class));
        }
        let types = &self.store.heap.types;
        let classes = body
            .parents
            .iter()
            .chain([&class])
            .map(|&class| 1 + types.ancestors(class).len());
        if classes.sum::<usize>() > limits::SUPERCLASSES {
            refuse!(at span, "there are more superclasses than the limit of {}", limits::SUPERCLASSES);
        }
        let with = self.bind_arguments(Template::Class(class), &parent.arguments, Some(name));
        self.merge_class(body, class, with).note(span, || {
            format!("while inheriting from `{}`", self.store.class_name(class))
        })
    }

    fn merge_class(
        &mut self,
        body: &mut Body,
        class: ClassId,
        mut with: Substitution,
    ) -> Result<()> {
        let inherited = &self.store.class(class).body;
        let (fields, checks) = (inherited.fields.clone(), inherited.checks.clone());
        let ancestors = self.store.heap.types.ancestors(class).len();
        self.store
            .heap
            .spend(1 + ancestors + self.store.class(class).parameters.len())?;
        if body.fields.is_empty() {
            body.fields = fields;
        } else {
            for &(name, field) in fields.entries() {
                self.merge_field(body, name, field)?;
            }
        }
        body.checks.extend(checks);
        body.parents.push(class);
        self.resolve_body(body, &mut with)
    }

    pub(super) fn resolve_body(&mut self, body: &mut Body, with: &mut Substitution) -> Result<()> {
        self.store
            .heap
            .spend(2 * (body.fields.len() + body.checks.len()))?;
        for position in 0..body.fields.len() {
            let value = self.resolve(body.fields[position].value, with)?;
            if value != body.fields[position].value {
                self.assign(&mut body.fields, position, value)?;
            }
        }
        body.checks
            .iter_mut()
            .try_for_each(|check| self.resolve_check(check, with))
    }

    pub(super) fn resolve_check(
        &mut self,
        check: &mut Check,
        with: &mut Substitution,
    ) -> Result<()> {
        for value in check.condition.iter_mut().chain([&mut check.message]) {
            *value = self.resolve(*value, with).at(check.span)?;
        }
        Ok(())
    }

    pub(super) fn class_instance(&mut self, node: Node) -> Result<Value> {
        let Parent {
            class,
            arguments,
            span,
        } = self.parent(node)?;
        let ty = self.store.heap.types.record(&[class]);
        self.rebuild(
            Shape::Instance(class),
            ty,
            &arguments,
            Some(span),
            self.stage(),
        )
    }

    /// The anonymous record for `Class<arguments>`. Equal arguments give the same record.
    pub(super) fn instantiate(
        &mut self,
        class: ClassId,
        instance: Value,
        span: Option<Span>,
    ) -> Result<Value> {
        if let Some(&record) = self.instances.get(&instance) {
            return Ok(record);
        }
        let span = span.unwrap_or_default();
        if self.instance_depth == limits::INSTANCE_DEPTH {
            let (class, limit) = (self.store.class_name(class), limits::INSTANCE_DEPTH);
            refuse!(at span, "the recursion of `{class}` goes deeper than the limit of {limit} instances");
        }
        let mut draft = Draft::new(self.next_anonymous_name(), Origin::Instance, span);
        let with = self.bind_arguments(
            Template::Class(class),
            self.store.heap.parts(instance),
            None,
        );
        self.instance_depth += 1;
        let record = self
            .merge_class(&mut draft.body, class, with)
            .and_then(|()| self.finish(draft))
            .note(span, || {
                format!("while instantiating `{}`", self.store.class_name(class))
            })?;
        self.instance_depth -= 1;
        self.instances.insert(instance, record);
        Ok(record)
    }
}
