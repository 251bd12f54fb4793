//! Types and classes by their names.

use super::Builder;
use crate::fault::{Context, Result, fail, refuse};
use crate::limits;
use crate::store::NameKind;
use crate::syntax::{Kind, Node, Role};
use crate::value::{ClassId, Type, check_length};

impl Builder<'_> {
    pub(super) fn ty(&mut self, node: Node) -> Result<Type> {
        Ok(match node.kind() {
            Kind::PrimitiveType => match node.text() {
                "bit" => Type::BIT,
                "int" => Type::INT,
                "dag" => Type::DAG,
                _ => Type::STRING,
            },
            Kind::BitsType => {
                let width = node.required(Role::Width);
                let width = check_length(width.integer()?.value).at(width.span())?;
                self.store.heap.types.bits(width)
            }
            Kind::ListType => {
                let element = self.ty(node.required(Role::Element))?;
                self.list_type(element).at(node.span())?
            }
            _ => {
                let name = self.symbol(node);
                self.trace_use(node, name, NameKind::Type);
                if let Some(&ty) = self.type_aliases.get(&name) {
                    return Ok(ty);
                }
                let class = self.class_named(node)?;
                self.store.heap.types.record(&[class])
            }
        })
    }

    /// The type in angle brackets, or `Type::UNSET`.
    pub(super) fn annotation(&mut self, node: Node) -> Result<Type> {
        node.optional(Role::Type)
            .map_or(Ok(Type::UNSET), |ty| self.ty(ty))
    }

    pub(super) fn list_type(&mut self, element: Type) -> Result<Type> {
        let types = &mut self.store.heap.types;
        let mut levels = std::iter::successors(Some(element), |&ty| types.element(ty));
        if levels.nth(limits::SYNTAX_DEPTH).is_some() {
            refuse!(
                "a type nests deeper than the limit of {}",
                limits::SYNTAX_DEPTH
            );
        }
        Ok(types.list(element))
    }

    pub(super) fn class_named(&mut self, identifier: Node) -> Result<ClassId> {
        let (name, text) = (self.symbol(identifier), identifier.text());
        self.trace_use(identifier, name, NameKind::Class);
        match self.store.class_names.get(&name) {
            Some(&class) => Ok(class),
            None if self.multiclasses.contains_key(&name) => {
                fail!(at identifier.span(), "`{text}` is a multiclass, not a class")
            }
            None => fail!(at identifier.span(), "unknown class `{text}`"),
        }
    }

    pub(super) fn deftype(&mut self, node: Node) -> Result<()> {
        let identifier = node.required(Role::Name);
        let name = self.symbol(identifier);
        let ty = self.ty(node.required(Role::Type))?;
        if self.store.heap.types.is_record(ty) {
            fail!(at node.required(Role::Type).span(), "`deftype` cannot rename a class");
        }
        if self.store.class_names.contains_key(&name)
            || self.type_aliases.insert(name, ty).is_some()
        {
            fail!(at identifier.span(), "the type `{}` is already defined", identifier.text());
        }
        self.trace_definition(identifier, name, NameKind::Type);
        Ok(())
    }
}
