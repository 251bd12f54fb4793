//! The types of one operation's parts, while they are worked out.

use mlir_dialects::{Definition, Kind, Part, Slot};
use smallvec::SmallVec;
use tree_sitter_mlir::ir::Span;

use crate::data::{AttributeData, Data, OpId, Typed};
use crate::notes::Notes;
use crate::types::Ty;

/// One operand, result or argument.
#[derive(Clone, Default)]
pub struct Item {
    pub typed: Option<Typed>,
    /// Its place among the operation's uses, or among the values that that binds.
    pub place: Option<usize>,
    pub span: Option<Span>,
}

/// The items of one part.
#[derive(Default)]
pub struct List {
    pub items: SmallVec<[Item; 2]>,
    /// It certainly has no more.
    pub is_sized: bool,
}

/// One list for each part. It is used again and again, for its buffers.
#[derive(Default)]
pub struct Lists([Vec<List>; Kind::ALL.len()]);

impl Lists {
    pub fn reset(&mut self, definition: &Definition) {
        for kind in [Kind::Operand, Kind::Result, Kind::Argument] {
            let lists = &mut self.0[kind as usize];
            lists.clear();
            lists.resize_with(definition.signature().parts(kind).len(), List::default);
        }
    }

    pub fn of_kind(&self, kind: Kind) -> &[List] {
        &self.0[kind as usize]
    }

    pub fn of_kind_mut(&mut self, kind: Kind) -> &mut [List] {
        &mut self.0[kind as usize]
    }

    /// `None` for an attribute, a region or a successor.
    pub fn get(&self, slot: Slot) -> Option<&List> {
        self.0[slot.kind as usize].get(slot.index())
    }

    pub fn get_mut(&mut self, slot: Slot) -> Option<&mut List> {
        self.0[slot.kind as usize].get_mut(slot.index())
    }

    pub fn items(&self, slot: Slot) -> &[Item] {
        self.get(slot).map_or(&[], |list| &list.items)
    }

    /// The items of a part, if they are all of them.
    pub fn whole(&self, slot: Slot) -> Option<&[Item]> {
        let list = self.get(slot).filter(|list| list.is_sized)?;
        Some(&list.items)
    }

    /// The items of every part of a kind, if they are all of them.
    pub fn flat(&self, kind: Kind) -> Option<impl Iterator<Item = &Item> + Clone> {
        let lists = self.of_kind(kind);
        (lists.iter().all(|list| list.is_sized)).then(|| lists.iter().flat_map(|list| &list.items))
    }
}

impl Item {
    pub fn ty(&self) -> Option<&Ty> {
        self.typed.as_ref().map(|typed| &typed.ty)
    }

    /// Its type, unless that rests on a guess.
    pub fn trusted_type(&self) -> Option<&Ty> {
        self.typed.as_ref()?.trusted()
    }
}

/// An operation with its definition, and what is known of its parts so far.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub data: &'a Data,
    pub op: OpId,
    pub definition: &'a Definition,
    pub notes: Notes<'a>,
    pub lists: &'a Lists,
}

/// What a message calls a part.
pub fn described(definition: &Definition, slot: Slot) -> String {
    let part: &Part = definition.signature().part(slot);
    match part.name().or(part.details.alias.as_deref()) {
        Some(name) => format!("`{name}`"),
        None => format!("{} {}", slot.kind.noun(), slot.index() + 1),
    }
}

impl<'a> Parts<'a> {
    /// The attribute in this part, if it is written just once.
    pub fn attribute(self, slot: Slot) -> Option<&'a AttributeData> {
        let mut all = (self.data.attributes_of(self.op).iter()).filter(|it| it.part == Some(slot));
        all.next().filter(|_| all.next().is_none())
    }

    /// Its operands, and then its results.
    pub fn operands_and_results(self) -> impl Iterator<Item = &'a Item> {
        let lists = [Kind::Operand, Kind::Result].map(|kind| self.lists.of_kind(kind));
        lists.into_iter().flatten().flat_map(|list| &list.items)
    }

    /// Where to report a fault of the whole operation.
    pub fn name_range(self) -> std::ops::Range<usize> {
        self.data.ops[self.op].name.range()
    }
}
