//! What every operation has, whatever its syntax.

use std::borrow::Cow;
use std::iter;

use rustc_hash::FxHashMap;

use crate::Document;
use crate::default_dialect::DefaultDialects;
use crate::ir::{Id, Ids, Op, OpSyntax};
use crate::nodes::{
    Attribute, Dictionary, Field, Kind, Location, LocationAttribute, NamedAttribute, OpName,
    Operation, Region, Successor, Syntax, TypedNode, ValueDef, ValueUse, Wrapper,
};
use crate::values::unquote_text;

impl Kind {
    pub(crate) fn is_group(self) -> bool {
        matches!(
            self,
            Self::ParenGroup
                | Self::BraceGroup
                | Self::SquareGroup
                | Self::AngleGroup
                | Self::BindingGroup
        )
    }
}

impl<'a> Operation<'a> {
    /// The full name, without quotes: `func.return`, also where it is written `return`.
    pub fn name(self) -> Cow<'a, str> {
        let written = self.written_name();
        self.document().completed_name(written, self.range().start)
    }

    /// The part of the [`name`](Self::name) before its first dot. It is empty if there is no dot.
    pub fn dialect(self) -> Cow<'a, str> {
        let name = self.name();
        let end = name.find('.').unwrap_or(0);
        match name {
            Cow::Borrowed(name) => name[..end].into(),
            Cow::Owned(name) => name[..end].to_owned().into(),
        }
    }

    /// The name as it is written.
    pub fn name_node(self) -> Option<OpName<'a>> {
        self.syntax().field(Field::Name)
    }

    /// The names before the `=`. A group such as `%r:2` is one item.
    pub fn results(self) -> impl Iterator<Item = ValueDef<'a>> {
        let name = Field::Name.id();
        let before_name = self
            .syntax()
            .children()
            .take_while(move |(_, field)| *field != name);
        before_name.filter_map(|(child, _)| child.present())
    }

    /// Every value that it uses outside its regions, in source order.
    ///
    /// In a custom operation the grammar can only guess which values are being defined, so this goes
    /// by how the names resolve, and the raw node of an item may be a `value_def`.
    pub fn operands(self) -> impl Iterator<Item = ValueUse<'a>> {
        self.header_values(false).map(ValueUse)
    }

    /// The values that it defines for its regions, such as a function's arguments or a loop's counter.
    /// As with [`operands`](Self::operands), the raw node of an item may be of the other kind.
    pub fn bindings(self) -> impl Iterator<Item = ValueDef<'a>> {
        self.header_values(true).map(ValueDef)
    }

    /// Its own regions.
    pub fn regions(self) -> impl Iterator<Item = Region<'a>> {
        self.header().filter_map(Syntax::present)
    }

    /// The blocks that it may branch to.
    pub fn successors(self) -> impl Iterator<Item = Successor<'a>> {
        self.header().filter_map(Syntax::present)
    }

    /// The entries of its attribute dictionaries and of its properties.
    pub fn attributes(self) -> impl Iterator<Item = NamedAttribute<'a>> {
        let dictionary = |(child, field): (Syntax<'a>, u16)| -> Option<Dictionary<'a>> {
            match child.kind() {
                Kind::AngleGroup => child.children().find_map(|(inner, _)| inner.present()),
                Kind::AttributeAlias if field == Field::Properties.id() => {
                    child.present::<Attribute>()?.resolve()?.cast()
                }
                _ if field == Field::Value.id() => None,
                _ => child.present(),
            }
        };
        self.syntax()
            .children()
            .filter_map(dictionary)
            .flat_map(Dictionary::entries)
    }

    /// The entry of [`attributes`](Self::attributes) with this key.
    pub fn attribute(self, key: &str) -> Option<NamedAttribute<'a>> {
        self.attributes().find(|entry| entry.name() == key)
    }

    /// What its trailing `loc(…)` holds.
    pub fn location(self) -> Option<Location<'a>> {
        self.syntax()
            .field::<LocationAttribute>(Field::Location)?
            .value()
    }

    /// The operation in whose region it stands.
    pub fn parent(self) -> Option<Self> {
        enclosing_operation(self.syntax())
    }

    pub(crate) fn written_name(self) -> Cow<'a, str> {
        self.name_node()
            .map(|name| unquote_text(name.bytes()))
            .unwrap_or_default()
    }

    pub(crate) fn is_arith_syntax(self) -> bool {
        !matches!(
            self,
            Self::GenericOperation(_)
                | Self::CustomOperation(_)
                | Self::FuncOperation(_)
                | Self::ModuleOperation(_)
        )
    }

    /// Its children, and those of its groups and arguments.
    fn header(self) -> impl Iterator<Item = Syntax<'a>> {
        let own = self.syntax();
        own.walk(move |node| {
            node == own || node.kind().is_group() || node.kind() == Kind::FuncArgument
        })
    }

    fn header_values(self, defined: bool) -> impl Iterator<Item = Syntax<'a>> {
        let is_custom = matches!(self, Self::CustomOperation(_));
        let is_defined = move |value: Syntax<'a>| {
            if is_custom {
                value
                    .document
                    .name_at(value.node.start_byte())
                    .is_some_and(|name| name.is_definition())
            } else {
                value.kind() == Kind::ValueDef
            }
        };
        self.header()
            .skip_while(|node| node.kind() != Kind::OpName)
            .filter(|node| {
                matches!(node.kind(), Kind::ValueUse | Kind::ValueDef) && !node.node.is_missing()
            })
            .filter(move |value| is_defined(*value) == defined)
    }
}

impl Document {
    /// The full name of an operation of its [`ir`](Self::ir), as [`Operation::name`] gives it.
    pub fn operation_name(&self, op: Id<Op>) -> Cow<'_, str> {
        let op = &self.ir().ops[op];
        let written = unquote_text(&self.source()[op.name.range()]);
        self.completed_name(written, op.span.start as usize)
    }

    fn completed_name<'a>(&'a self, written: Cow<'a, str>, start: usize) -> Cow<'a, str> {
        if written.contains('.') {
            return written;
        }
        let names = self.full_names(|| full_names(self));
        names
            .get(&start)
            .map_or(written, |name| Cow::Borrowed(name))
    }
}

fn full_names(document: &Document) -> FxHashMap<usize, Box<str>> {
    let (mut names, mut defaults) = (FxHashMap::default(), DefaultDialects::default());
    let ir = document.ir();
    for id in Ids::all_of(&ir.ops).iter() {
        let op = &ir.ops[id];
        let mut name = unquote_text(&document.source()[op.name.range()]);
        if !name.contains('.') && op.syntax != OpSyntax::Generic {
            name = defaults.complete(op.span.start as usize, &name);
            names.insert(op.span.start as usize, name.as_ref().into());
        }
        if ir.regions_of(id).next().is_some() {
            defaults.enter(op.span.range(), &name, None);
        }
    }
    names
}

/// Searches from the root down, as each call of `Node::parent` would.
pub(crate) fn enclosing_operation(inner: Syntax<'_>) -> Option<Operation<'_>> {
    let root = inner.document.tree().root_node();
    iter::successors(Some(root), |node| node.child_with_descendant(inner.node))
        .take_while(|node| *node != inner.node)
        .filter_map(|node| inner.at(node).present())
        .last()
}

impl<'a> NamedAttribute<'a> {
    /// Its key, without quotes.
    pub fn name(self) -> Cow<'a, str> {
        self.key()
            .map(|key| unquote_text(key.bytes()))
            .unwrap_or_default()
    }
}
