//! Matches template arguments with parameters.

use smallvec::{SmallVec, smallvec};

use super::Builder;
use super::expression::Place;
use super::resolve::{Binding, Substitution};
use crate::fault::{Fault, Result, fail};
use crate::store::{NameKind, Parameters};
use crate::syntax::{Kind, Node, Role};
use crate::value::{ClassId, Heap, Shape, Symbol, Type, Value, Values};

/// What has parameters.
#[derive(Clone, Copy)]
pub enum Template {
    Class(ClassId),
    Multiclass(Symbol),
}

/// The parameter that an argument is for, from its position or its qualified name.
fn parameter_index(heap: &Heap, parameters: &Parameters, key: Value) -> Option<usize> {
    match heap.shape(key) {
        Shape::Int(index) => Some(index as usize).filter(|&index| index < parameters.len()),
        _ => parameters.position(heap.as_symbol(key)?),
    }
}

impl Builder<'_> {
    pub(super) fn parameters(&self, template: Template) -> &Parameters {
        match template {
            Template::Class(class) => &self.store.class(class).parameters,
            Template::Multiclass(name) => &self.multiclasses[&name].parameters,
        }
    }

    /// A parameter's name is qualified, so that no field and no other template has it.
    pub(super) fn qualify(&mut self, template: Template, parameter: &str) -> Symbol {
        let name = match template {
            Template::Class(class) => [self.store.class_name(class), ":", parameter],
            Template::Multiclass(name) => [self.text(name), "::", parameter],
        };
        let name = name.concat();
        self.store.heap.symbols.intern(name)
    }

    /// The arguments of `reference`, each followed by its key.
    pub(super) fn arguments(&mut self, template: Template, reference: Node) -> Result<Values> {
        let owner = reference.required(Role::Name);
        let mut is_given: SmallVec<[bool; 16]> = smallvec![false; self.parameters(template).len()];
        let mut arguments = Values::new();
        let mut has_named = false;
        for (position, argument) in reference.list(Role::Arguments).enumerate() {
            let is_named = argument.kind() == Kind::NamedArgument;
            if has_named && !is_named {
                fail!(at argument.span(), "a positional argument cannot follow a named one");
            }
            has_named = is_named;
            let (key, node) = if is_named {
                (
                    self.argument_name(template, argument.required(Role::Name))?,
                    argument.required(Role::Value),
                )
            } else {
                (self.store.heap.int(position as i64), argument)
            };
            let parameters = self.parameters(template);
            let Some(index) = parameter_index(&self.store.heap, parameters, key) else {
                let message = match self.store.heap.as_symbol(key).filter(|_| is_named) {
                    Some(name) => format!("unknown parameter `{}`", self.text(name)),
                    None => format!(
                        "too many arguments: `{}` takes {}",
                        owner.text(),
                        parameters.len()
                    ),
                };
                self.forgive(Fault::new(message, Some(argument.span())))?;
                continue;
            };
            let (name, (ty, _)) = parameters.entries()[index];
            if std::mem::replace(&mut is_given[index], true) {
                fail!(at argument.span(), "`{}` is given twice", self.text(name));
            }
            let value = self.parameter_value(name, ty, node)?;
            if is_named && value == Value::UNSET {
                fail!(at node.span(), "a named argument cannot be `?`");
            }
            arguments.extend([value, key]);
        }
        for (&(name, (_, default)), is_given) in
            self.parameters(template).entries().iter().zip(is_given)
        {
            if !is_given && !self.store.heap.is_complete(default) {
                fail!(at owner.span(), "missing argument for `{}`", self.text(name));
            }
        }
        Ok(arguments)
    }

    fn argument_name(&mut self, template: Template, node: Node) -> Result<Value> {
        let name = if node.kind() == Kind::Identifier {
            node.text().to_owned()
        } else {
            let value = self.value(node)?;
            match self.store.heap.as_symbol(value) {
                Some(name) => self.text(name).to_owned(),
                None => {
                    fail!(at node.span(), "expected a parameter's name, not {}", self.describe(value))
                }
            }
        };
        let name = self.qualify(template, &name);
        self.trace_use(node, name, NameKind::Parameter);
        Ok(self.store.heap.name(name))
    }

    /// An argument or a default.
    pub(super) fn parameter_value(&mut self, name: Symbol, ty: Type, node: Node) -> Result<Value> {
        let value = self.value_in(node, Place::wanting(ty))?;
        let Some(value) = self.store.heap.coerce(value, ty) else {
            let (name, ty, value) = (
                self.text(name),
                self.store.heap.show(ty),
                self.describe(value),
            );
            fail!(at node.span(), "the parameter `{name}` of type `{ty}` cannot take {value}");
        };
        Ok(value)
    }

    /// Binds a template's parameters, and its `NAME` if there is one.
    pub(super) fn bind_arguments(
        &self,
        template: Template,
        arguments: &[Value],
        name: Option<Value>,
    ) -> Substitution {
        let parameters = self.parameters(template);
        let mut with = Substitution::of_defaults(parameters);
        for pair in arguments.chunks(2) {
            if let Some(index) = parameter_index(&self.store.heap, parameters, pair[1]) {
                with.bind(parameters.entries()[index].0, Binding::Known(pair[0]));
            }
        }
        if let Some(name) = name {
            let parameter = match template {
                Template::Class(class) => self.store.class(class).name_parameter,
                Template::Multiclass(name) => self.multiclasses[&name].name_parameter,
            };
            with.bind(parameter, Binding::Known(name));
        }
        with
    }
}
