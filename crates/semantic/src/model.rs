//! A module's operations and values, with their types.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use mlir_dialects::{Definition, Dialects, Form, Kind, Part, Slot};
use tree_sitter_mlir::ir::{Id, NameTable};
use tree_sitter_mlir::{Document, Operation, TypedNode};

use crate::analysis::analyse;
use crate::data::{
    AttributeData, BlockData, Data, OpData, Owner, RegionData, Typed, UseData, ValueData,
};
use crate::symbols::Lookup;
use crate::types::{Aliased, Attr, Store, Ty};

/// One module's meaning. What cannot be known for certain is `None`.
#[derive(Clone)]
pub struct Model<'a> {
    pub(crate) document: &'a Document,
    pub(crate) data: Arc<Data>,
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($row:ty) in $table:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            document: &'a Document,
            data: &'a Data,
            id: Id<$row>,
        }

        impl<'a> $name<'a> {
            /// Its place among all of its sort in the model. It can be kept where a borrow cannot.
            pub fn number(self) -> usize {
                self.id.index()
            }

            /// The one with this [`number`](Self::number).
            pub fn numbered(model: &'a Model<'_>, number: usize) -> Option<Self> {
                (number < model.data.$table.len()).then(|| Self {
                    document: model.document,
                    data: &model.data,
                    id: Id::new(number),
                })
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id && std::ptr::eq(self.data, other.data)
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} at {:?}", stringify!($name), self.range())
            }
        }
    };
}

/// The handle of another thing in the same model.
macro_rules! at {
    ($name:ident, $from:expr, $id:expr) => {
        $name {
            document: $from.document,
            data: &$from.data,
            id: $id,
        }
    };
}

handle! {
    /// An operation.
    Op(OpData) in ops
}
handle! {
    /// One result of an operation, or an argument of a block or a region.
    Value(ValueData) in values
}
handle! {
    /// One use of a value.
    Operand(UseData) in uses
}
handle! {
    /// A region.
    Region(RegionData) in regions
}
handle! {
    /// A block.
    Block(BlockData) in blocks
}

/// An attribute of an operation, in a dictionary or in the spelling of its format.
#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    op: Op<'a>,
    data: &'a AttributeData,
}

fn known(typed: Option<&Typed>) -> Option<&Ty> {
    typed.map(|it| &it.ty).filter(|ty| ty.is_known())
}

impl<'d> Model<'d> {
    /// Analyses `document` as one module. A `// -----` line means nothing here.
    pub fn of(document: &'d Document, dialects: &Dialects) -> Self {
        Self {
            document,
            data: Arc::new(analyse(document, dialects).0),
        }
    }

    /// What it was made from.
    pub fn document(&self) -> &'d Document {
        self.document
    }

    /// Every operation in source order, so each before those in its regions.
    pub fn operations(&self) -> impl DoubleEndedIterator<Item = Op<'_>> + ExactSizeIterator {
        self.data.op_ids().map(|id| at!(Op, self, id))
    }

    /// The innermost operation that covers this byte.
    pub fn operation_at(&self, offset: usize) -> Option<Op<'_>> {
        Some(at!(Op, self, self.data.op_at(offset)?))
    }

    /// The value that the name at this byte defines or uses. A group such as `%r:2` gives its first.
    pub fn value_at(&self, offset: usize) -> Option<Value<'_>> {
        let name = self.data.names.at(offset)?;
        match self.data.defined[name] {
            Some(value) => Some(at!(Value, self, value)),
            None => self.operand_at(offset)?.value(),
        }
    }

    /// The use whose name covers this byte.
    pub fn operand_at(&self, offset: usize) -> Option<Operand<'_>> {
        Some(at!(
            Operand,
            self,
            self.data.use_named(self.data.names.at(offset)?)?
        ))
    }

    fn alias(&self, name: &str) -> Option<&Aliased> {
        let (source, mut rows) = (self.document.source(), self.document.ir().aliases.iter());
        self.data
            .aliases
            .get(rows.position(|row| &source[row.name.range()] == name.as_bytes())?)
    }

    /// The type that `!name` stands for.
    pub fn type_alias(&self, name: &str) -> Option<&Ty> {
        match self.alias(name)? {
            Aliased::Type(ty) if ty.is_known() => Some(ty),
            _ => None,
        }
    }

    /// The attribute that `#name` stands for.
    pub fn attribute_alias(&self, name: &str) -> Option<&Attr> {
        match self.alias(name)? {
            Aliased::Attr(attribute) => Some(attribute),
            Aliased::Type(_) => None,
        }
    }

    /// The keys and the values of the `{…}` in this range. It serves an operation that no format explains.
    pub fn dictionary_at(&self, range: Range<usize>, dialects: &Dialects) -> Vec<(Box<str>, Attr)> {
        let (source, rows) = (self.document.source(), &self.document.ir().aliases);
        if source.get(range.clone()).is_none() {
            return Vec::new();
        }
        let mut store = Store::new(source, dialects).with_aliases(&[], &self.data.names);
        store.take_read_aliases(rows, &self.data.aliases);
        let entries = store.entries(range).unwrap_or_default();
        entries.into_iter().map(|it| (it.key, it.value)).collect()
    }

    /// Every name, resolved with what the definitions say.
    pub fn names(&self) -> &NameTable {
        &self.data.names
    }

    /// As [`names`](Self::names).
    pub fn into_names(self) -> Option<NameTable> {
        Arc::into_inner(Arc::into_inner(self.data)?.names)
    }
}

impl fmt::Debug for Model<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("operations", &self.data.ops.len())
            .finish_non_exhaustive()
    }
}

impl<'a> Op<'a> {
    /// Its full name, also where the text leaves out the dialect.
    pub fn name(self) -> &'a str {
        self.data.name(self.id)
    }

    /// Its bytes.
    pub fn range(self) -> Range<usize> {
        self.data.ops[self.id].span.range()
    }

    /// The bytes of its name, with any quotes.
    pub fn name_range(self) -> Range<usize> {
        self.data.ops[self.id].name.range()
    }

    /// Its node in the tree.
    pub fn syntax(self) -> Option<Operation<'a>> {
        let name = self.name_range();
        let node = self
            .document
            .tree()
            .root_node()
            .descendant_for_byte_range(name.start, name.end);
        std::iter::successors(node, tree_sitter::Node::parent)
            .find_map(|node| Operation::from_raw(node, self.document))
    }

    /// What a `.td` file or an overlay says about it.
    pub fn definition(self) -> Option<&'a Definition> {
        self.data.definition(self.id)
    }

    /// The names of its traits and interfaces.
    pub fn traits(self) -> impl Iterator<Item = &'a str> {
        self.definition().into_iter().flat_map(Definition::traits)
    }

    /// Whether it is in the generic form.
    pub fn is_generic(self) -> bool {
        self.data.ops[self.id].is_generic
    }

    /// Whether the generic form, or its format, accounts for all of its text.
    pub fn is_understood(self) -> bool {
        matches!(self.data.ops[self.id].form, Form::Generic | Form::Format)
    }

    /// The results that it names.
    pub fn results(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        self.data.ops[self.id]
            .results
            .iter()
            .map(move |id| at!(Value, self, id))
    }

    /// The values that it binds for its regions, such as a loop's counter.
    pub fn bindings(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        self.data.ops[self.id]
            .bindings
            .iter()
            .map(move |id| at!(Value, self, id))
    }

    /// The values that it uses outside its regions, in source order.
    pub fn operands(self) -> impl ExactSizeIterator<Item = Operand<'a>> {
        self.data.ops[self.id]
            .uses
            .iter()
            .map(move |id| at!(Operand, self, id))
    }

    /// The attributes that could be read.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.data
            .attributes_of(self.id)
            .iter()
            .map(move |data| Attribute { op: self, data })
    }

    /// The attribute with this name.
    pub fn attribute(self, name: &str) -> Option<Attribute<'a>> {
        self.attributes()
            .filter(|it| it.name() == Some(name))
            .last()
    }

    /// Its regions.
    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'a>> {
        self.data.ops[self.id]
            .regions
            .iter()
            .map(move |id| at!(Region, self, id))
    }

    /// The blocks that it may branch to.
    pub fn successors(self) -> impl Iterator<Item = Option<Block<'a>>> {
        let all = self.data.successors[self.data.ops[self.id].successors.range()].iter();
        all.map(move |it| Some(at!(Block, self, it.block?)))
    }

    /// The block that it stands in, unless it is at the top level.
    pub fn block(self) -> Option<Block<'a>> {
        Some(at!(Block, self, self.data.ops[self.id].block?))
    }

    /// The operation around it.
    pub fn parent(self) -> Option<Self> {
        Some(at!(Op, self, self.data.parent(self.id)?))
    }

    /// For a function, the types of its inputs and those of its outputs.
    pub fn signature(self) -> Option<[&'a [Option<Ty>]; 2]> {
        Some(
            self.data
                .functions
                .get(&self.id)?
                .each_ref()
                .map(Vec::as_slice),
        )
    }

    /// The operation that a symbol refers to from here.
    pub fn look_up(self, symbol: &Attr) -> Option<Self> {
        match self.data.look_up(self.id, symbol) {
            Lookup::Found(id) => Some(at!(Op, self, id)),
            _ => None,
        }
    }

    fn part(self, slot: Option<Slot>) -> Option<&'a Part> {
        Some(self.definition()?.signature().part(slot?))
    }
}

impl<'a> Value<'a> {
    /// The bytes of its name, which a group such as `%r:2` shares.
    pub fn range(self) -> Range<usize> {
        self.data.span_of(self.id).range()
    }

    /// Its place in its group.
    pub fn index(self) -> usize {
        self.data.values[self.id].index as usize
    }

    /// The values that share its name.
    pub fn group(self) -> impl ExactSizeIterator<Item = Self> {
        let first = self.id.index() - self.index();
        (first..first + self.data.values[self.id].count as usize)
            .map(move |index| at!(Value, self, Id::new(index)))
    }

    /// Its type.
    pub fn ty(self) -> Option<&'a Ty> {
        known(self.data.values[self.id].typed.as_ref())
    }

    /// Whether the text that defines it spells its type.
    pub fn is_type_written(self) -> bool {
        (self.data.values[self.id].typed.as_ref()).is_some_and(|it| it.is_written)
    }

    /// The operation that it is a result of.
    pub fn result_of(self) -> Option<Op<'a>> {
        match self.data.values[self.id].owner {
            Owner::Result(op) => Some(at!(Op, self, op)),
            _ => None,
        }
    }

    /// The operation that gives it, binds it, or holds the block that takes it.
    pub fn owner(self) -> Op<'a> {
        match self.data.values[self.id].owner {
            Owner::Result(op) | Owner::Binding(op, _) => at!(Op, self, op),
            Owner::Argument(block) => at!(Block, self, block).region().owner(),
        }
    }

    /// Its name in the definition of its operation.
    pub fn role(self) -> Option<&'a str> {
        let owner = self.owner();
        let part = match self.data.values[self.id].owner {
            Owner::Binding(_, slot) => {
                owner.part(slot.filter(|slot| slot.kind == Kind::Argument))?
            }
            Owner::Result(op) => match owner.definition()?.results() {
                [only] => only,
                all if all
                    .iter()
                    .all(|it| it.arity() == mlir_dialects::Arity::Single) =>
                {
                    all.get(self.id.index() - self.data.ops[op].results.range().start)?
                }
                _ => return None,
            },
            Owner::Argument(_) => return None,
        };
        part.name()
    }

    /// Its uses, in source order.
    pub fn uses(self) -> impl Iterator<Item = Operand<'a>> {
        let data = self.data;
        let names = data.names.uses_of(data.values[self.id].name);
        (names.filter_map(|name| data.use_named(name)))
            .filter(move |&id| data.uses[id].value == Some(self.id))
            .map(move |id| at!(Operand, self, id))
    }
}

impl<'a> Operand<'a> {
    fn get(self) -> &'a UseData {
        &self.data.uses[self.id]
    }

    /// Its bytes, with any `#1`.
    pub fn range(self) -> Range<usize> {
        self.get().span.range()
    }

    /// The operation that it belongs to.
    pub fn user(self) -> Op<'a> {
        at!(Op, self, self.get().op)
    }

    /// The value that it refers to.
    pub fn value(self) -> Option<Value<'a>> {
        Some(at!(Value, self, self.get().value?))
    }

    /// The type that its operation gives it, or else that of its value.
    pub fn ty(self) -> Option<&'a Ty> {
        known(self.data.type_of(self.get()))
    }

    /// The declared operand that it is, or is among.
    pub fn part(self) -> Option<&'a Part> {
        self.user()
            .part(self.get().part.filter(|slot| slot.kind == Kind::Operand))
    }

    /// The place of that among the declared operands, which is their order in the generic form.
    pub fn part_index(self) -> Option<usize> {
        Some(
            self.get()
                .part
                .filter(|slot| slot.kind == Kind::Operand)?
                .index(),
        )
    }

    /// The name of that, such as `lhs`.
    pub fn role(self) -> Option<&'a str> {
        self.part()?.name()
    }
}

impl<'a> Region<'a> {
    /// Its bytes, with the braces.
    pub fn range(self) -> Range<usize> {
        self.data.regions[self.id].span.range()
    }

    /// The operation that it belongs to.
    pub fn owner(self) -> Op<'a> {
        at!(Op, self, self.data.regions[self.id].op)
    }

    /// Its blocks.
    pub fn blocks(self) -> impl ExactSizeIterator<Item = Block<'a>> {
        self.data.regions[self.id]
            .blocks
            .iter()
            .map(move |id| at!(Block, self, id))
    }
}

impl<'a> Block<'a> {
    /// Its bytes.
    pub fn range(self) -> Range<usize> {
        self.data.blocks[self.id].span.range()
    }

    /// The region that it belongs to.
    pub fn region(self) -> Region<'a> {
        at!(Region, self, self.data.blocks[self.id].region)
    }

    /// The arguments in its label.
    pub fn arguments(self) -> impl ExactSizeIterator<Item = Value<'a>> {
        self.data.blocks[self.id]
            .arguments
            .iter()
            .map(move |id| at!(Value, self, id))
    }

    /// Its operations.
    pub fn operations(self) -> impl DoubleEndedIterator<Item = Op<'a>> + ExactSizeIterator {
        self.data.blocks[self.id]
            .ops
            .iter()
            .map(move |&id| at!(Op, self, id))
    }
}

impl<'a> Attribute<'a> {
    /// Its key, or the name of the part that its format spells.
    pub fn name(self) -> Option<&'a str> {
        (self.data.key.as_ref().map(|key| &*key.0)).or_else(|| self.op.part(self.data.part)?.name())
    }

    /// The bytes of its value.
    pub fn range(self) -> Range<usize> {
        self.data.span.range()
    }

    /// Its value.
    pub fn value(self) -> &'a Attr {
        &self.data.value
    }
}

impl fmt::Debug for Attribute<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Attribute at {:?}", self.range())
    }
}
