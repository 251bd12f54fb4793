//! `class`, `def`, `multiclass` and `defm`.

use super::arguments::Template;
use super::expand::{Entry, Expansion, for_each_draft};
use super::expression::Place;
use super::finish::{Draft, Origin};
use super::{Builder, Multiclass, Subject};
use crate::fault::{Context, Result, Span, fail};
use crate::store::{Body, Class, NameKind, Parameters};
use crate::syntax::{Kind, Node, Role};
use crate::value::{ClassId, Opcode, Symbol, Type, Value};

impl Builder<'_> {
    pub(super) fn class(&mut self, node: Node) -> Result<()> {
        let identifier = node.required(Role::Name);
        let class = self.declare_class(identifier)?;
        let name = self.symbol(identifier);
        self.trace_definition(identifier, name, NameKind::Class);
        self.store.classes[class.index()].span = identifier.span();
        self.subject = Some(Subject::Class(class));
        let name_parameter = self.store.class(class).name_parameter;
        self.with_parameters(
            Template::Class(class),
            name_parameter,
            node,
            |this, name| this.record_contents(node, name, identifier.span()),
        )?;
        self.subject = None;
        Ok(())
    }

    /// A class that is still empty was only declared, and may be defined now.
    fn declare_class(&mut self, identifier: Node) -> Result<ClassId> {
        let name = self.symbol(identifier);
        let is_empty = |Class {
                            parameters, body, ..
                        }: &Class| {
            parameters.is_empty() && body.fields.is_empty() && body.parents.is_empty()
        };
        match self.store.class_names.get(&name) {
            Some(&class) if is_empty(self.store.class(class)) => return Ok(class),
            None if !self.type_aliases.contains_key(&name) => {}
            _ => fail!(at identifier.span(), "the type `{}` is already defined", identifier.text()),
        }
        let class = self.store.heap.types.add_class(name);
        let name_parameter = self.qualify(Template::Class(class), "NAME");
        let (parameters, body) = (Parameters::default(), Body::default());
        self.store.classes.push(Class {
            span: identifier.span(),
            parameters,
            name_parameter,
            body,
        });
        self.store.class_names.insert(name, class);
        Ok(class)
    }

    /// Declares a template's parameters, then runs `contents` with the variable `NAME`.
    fn with_parameters(
        &mut self,
        template: Template,
        name_parameter: Symbol,
        node: Node,
        contents: impl FnOnce(&mut Self, Value) -> Result<()>,
    ) -> Result<()> {
        let heap = &mut self.store.heap;
        let name = heap.variable(name_parameter, Type::STRING);
        let implicit = (heap.symbols.intern("NAME"), name);
        self.scoped([implicit], |this| {
            for parameter in node.list(Role::Parameters) {
                this.parameter(template, parameter)?;
            }
            contents(this, name)
        })
    }

    fn parameter(&mut self, template: Template, node: Node) -> Result<()> {
        let identifier = node.required(Role::Name);
        let ty = self.ty(node.required(Role::Type))?;
        let name = self.qualify(template, identifier.text());
        let variable = self.store.heap.variable(name, ty);
        let default = node.optional(Role::Default);
        let default = default.map_or(Ok(Value::UNSET), |node| {
            self.parameter_value(name, ty, node)
        })?;
        self.declare(identifier, variable, NameKind::Parameter)?;
        self.trace_definition(identifier, name, NameKind::Parameter);
        let parameters = match template {
            Template::Class(class) => &mut self.store.classes[class.index()].parameters,
            Template::Multiclass(name) => &mut self.multiclass_mut(name).parameters,
        };
        parameters.push(name, (ty, default));
        Ok(())
    }

    /// Gives the subject its parents, the enclosing `let`s and its body.
    fn record_contents(&mut self, node: Node, name: Value, span: Span) -> Result<()> {
        self.with_fields(|this| {
            for (number, reference) in node.list(Role::Parents).enumerate() {
                // The first parent says what a record is, and the others only add to it.
                let parent = match number {
                    0 => Some(this.parent(reference)?),
                    _ => this.forgiving(|this| this.parent(reference))?,
                };
                let Some(parent) = parent else { continue };
                this.edit_subject(|this, body| this.inherit(body, name, &parent))?;
                if let Some(Subject::Class(class)) = this.subject {
                    let types = &mut this.store.heap.types;
                    if types.derives(&[parent.class], class) {
                        fail!(at reference.span(), "a class cannot inherit from itself");
                    }
                    types.add_parent(class, parent.class);
                }
            }
            this.edit_subject(|this, body| this.apply_lets(body, span))?;
            node.optional(Role::Body)
                .map_or(Ok(()), |body| this.statements(body))?;
            this.trace_end_of_body();
            Ok(())
        })
    }

    /// The name of a `def` or a `defm`, unless it is anonymous.
    fn given_name(&mut self, node: Node) -> Result<Option<Value>> {
        let Some(name) = node.optional(Role::Name) else {
            return Ok(None);
        };
        match self.value_in(name, Place::NAME)? {
            Value::UNSET => Ok(None),
            value if self.type_of(value) == Type::STRING => {
                self.prefixed(value, name.span()).map(Some)
            }
            value => {
                fail!(at name.span(), "a record's name must be a string, not {}", self.describe(value))
            }
        }
    }

    /// In a multiclass, a name that does not mention `NAME` starts with it.
    fn prefixed(&mut self, name: Value, span: Span) -> Result<Value> {
        let parameter = self
            .multiclass
            .map(|current| self.multiclasses[&current].name_parameter);
        match parameter.filter(|&parameter| !self.store.heap.mentions(name, parameter)) {
            Some(parameter) => {
                let prefix = self.store.heap.variable(parameter, Type::STRING);
                self.apply(Opcode::StrConcat, Type::STRING, &[prefix, name], span)
            }
            None => Ok(name),
        }
    }

    /// What `NAME` is to the classes from which a record inherits.
    fn name_for_parents(&mut self, draft: &Draft) -> Value {
        match draft.origin {
            Origin::NamedDef => draft.name,
            _ => self.store.heap.variable(self.anonymous_name, Type::STRING),
        }
    }

    pub(super) fn def(&mut self, node: Node) -> Result<()> {
        let mut draft = match self.given_name(node)? {
            Some(name) => Draft::new(name, Origin::NamedDef, node.required(Role::Name).span()),
            None => {
                let Span { start, .. } = node.span();
                let keyword = Span {
                    start,
                    end: start + "def".len() as u32,
                };
                Draft::new(self.next_anonymous_name(), Origin::AnonymousDef, keyword)
            }
        };
        if let Some(identifier) = node.optional(Role::Name)
            && identifier.kind() == Kind::Identifier
            && let Some(name) = self.store.heap.as_symbol(draft.name)
            && self.store.find_def(name).is_none()
        {
            self.trace_definition(identifier, name, NameKind::Record);
        }
        self.subject = Some(Subject::Def {
            name: draft.name,
            body: Body::default(),
        });
        let name = self.name_for_parents(&draft);
        self.record_contents(node, name, draft.spans[0])?;
        draft.body = self.edit_subject(|_, body| std::mem::take(body));
        self.subject = None;
        self.add_entry(Entry::Record(draft))
    }

    pub(super) fn multiclass_mut(&mut self, name: Symbol) -> &mut Multiclass {
        self.multiclasses
            .get_mut(&name)
            .expect("the multiclass was declared")
    }

    pub(super) fn multiclass(&mut self, node: Node) -> Result<()> {
        let identifier = node.required(Role::Name);
        let name = self.symbol(identifier);
        let template = Template::Multiclass(name);
        let name_parameter = self.qualify(template, "NAME");
        let (parameters, entries) = (Parameters::default(), Vec::new());
        if self
            .multiclasses
            .insert(
                name,
                Multiclass {
                    parameters,
                    name_parameter,
                    entries,
                },
            )
            .is_some()
        {
            fail!(at identifier.span(), "the multiclass `{}` is already defined", identifier.text());
        }
        self.trace_definition(identifier, name, NameKind::Multiclass);
        self.multiclass = Some(name);
        self.with_parameters(template, name_parameter, node, |this, own_name| {
            for reference in node.list(Role::Parents) {
                let inherited = this.expand_multiclass(reference, own_name, false)?;
                this.multiclass_mut(name).entries.extend(inherited);
            }
            let body = node.optional(Role::Body);
            body.map_or(Ok(()), |body| this.scoped([], |this| this.statements(body)))
        })?;
        self.multiclass = None;
        Ok(())
    }

    fn expand_multiclass(
        &mut self,
        reference: Node,
        name: Value,
        is_defm: bool,
    ) -> Result<Vec<Entry>> {
        let identifier = reference.required(Role::Name);
        let (multiclass, span) = (self.symbol(identifier), identifier.span());
        self.trace_use(identifier, multiclass, NameKind::Multiclass);
        if !self.multiclasses.contains_key(&multiclass) {
            fail!(at span, "unknown multiclass `{}`", identifier.text());
        }
        let template = Template::Multiclass(multiclass);
        let arguments = self.arguments(template, reference)?;
        let mut expansion = Expansion {
            with: self.bind_arguments(template, &arguments, Some(name)),
            is_last: self.multiclass.is_none() && self.loops.is_empty(),
            defm: is_defm.then_some(span),
            output: Some(Vec::new()),
        };
        let entries = std::mem::take(&mut self.multiclass_mut(multiclass).entries);
        let result = self.expand(&entries, &mut expansion, 0);
        self.multiclass_mut(multiclass).entries = entries;
        result.note(span, || format!("while expanding `{}`", identifier.text()))?;
        Ok(expansion.output.unwrap_or_default())
    }

    pub(super) fn defm(&mut self, node: Node) -> Result<()> {
        let name = match self.given_name(node)? {
            Some(name) => name,
            None => {
                let name = self.next_anonymous_name();
                self.prefixed(name, node.span())?
            }
        };
        // Multiclasses come first. From the first class on, all parents are classes.
        let mut entries = Vec::new();
        let mut has_class = false;
        for (index, reference) in node.list(Role::Parents).enumerate() {
            let symbol = self.symbol(reference.required(Role::Name));
            has_class |= index > 0 && self.store.class_names.contains_key(&symbol);
            if !has_class {
                entries.extend(self.expand_multiclass(reference, name, true)?);
                continue;
            }
            let parent = self.parent(reference)?;
            for_each_draft(&mut entries, &mut |draft| {
                let name = self.name_for_parents(draft);
                self.inherit(&mut draft.body, name, &parent)
            })?;
        }
        for_each_draft(&mut entries, &mut |draft| {
            self.apply_lets(&mut draft.body, draft.spans[0])
        })?;
        entries
            .into_iter()
            .try_for_each(|entry| self.add_entry(entry))
            .note(node.span(), || "in this `defm`".to_owned())
    }
}
