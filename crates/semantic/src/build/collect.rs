//! One walk over the tree, for its operations, regions and blocks.

use mlir_dialects::internal::{Form, Reading};
use rustc_hash::FxHashMap;
use tree_sitter::Node;
use tree_sitter_mlir::internal::DefaultDialects;
use tree_sitter_mlir::{Document, Operation, TypedNode};

use crate::data::{BlockData, Data, Id, Owner, RegionData, Span, Typed, ValueData};
use crate::notes::Notes;
use crate::types::Store;

#[derive(Clone, Copy)]
enum Inside {
    Operation(Id),
    Region(Id),
    Block(Id),
}

pub(super) struct Collector<'c, 's> {
    pub document: &'s Document,
    pub store: &'c mut Store<'s>,
    pub data: Data,
    pub notes: Notes<'s>,
    pub reading: Reading<'s>,
    pub kinds: FxHashMap<Box<str>, (Id, Option<&'s mlir_dialects::Definition>)>,
    pub defaults: DefaultDialects,
    /// How many more values the groups such as `%r:9` may stand for.
    pub spare_values: usize,
}

pub fn collect<'s>(document: &'s Document, store: &mut Store<'s>) -> (Data, Notes<'s>) {
    let mut collector = Collector {
        document,
        store,
        data: Data::default(),
        notes: Notes::default(),
        reading: Reading::default(),
        kinds: FxHashMap::default(),
        defaults: DefaultDialects::default(),
        spare_values: document.source().len() + 1024,
    };
    let mut cursor = document.tree().walk();
    let mut around: Vec<Option<Inside>> = Vec::new();
    loop {
        let inside = around.last().copied().flatten();
        if let Some(inner) = collector.enter(cursor.node(), inside)
            && cursor.goto_first_child()
        {
            around.push(inner);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return (collector.data, collector.notes);
            }
            around.pop();
        }
    }
}

impl Collector<'_, '_> {
    /// Gives what the children of `node` are inside, if they are to be visited.
    fn enter(&mut self, node: Node<'_>, inside: Option<Inside>) -> Option<Option<Inside>> {
        if let Some(operation) = Operation::from_raw(node, self.document) {
            let block = self.block_of(inside);
            let op = self.add_operation(operation, block);
            let may_nest = memchr::memchr(b'{', operation.bytes()).is_some();
            return may_nest.then_some(Some(Inside::Operation(op)));
        }
        if node.child_count() == 0 {
            return None;
        }
        match (node.kind(), inside) {
            ("region", Some(Inside::Operation(op))) => Some(Some(Inside::Region(
                self.region(op, node.byte_range().into())?,
            ))),
            ("block", Some(Inside::Region(region))) => {
                Some(Some(Inside::Block(self.add_block(region, node))))
            }
            ("block_argument", Some(Inside::Block(block))) => {
                self.add_argument(block, node);
                None
            }
            ("type_alias_definition" | "attribute_alias_definition", _) => {
                let range = |field| node.child_by_field_name(field).map(|it| it.byte_range());
                self.store.define_alias(range("name")?, range("value")?);
                (self.data.parser_faults).take(!node.has_error(), &mut self.store.faults);
                None
            }
            ("source_file" | "ERROR" | "region" | "block", _) => Some(inside),
            (kind, _) => kind.ends_with("_group").then_some(inside),
        }
    }

    /// In a broken tree, an operation may stand outside any block.
    fn block_of(&self, inside: Option<Inside>) -> Option<Id> {
        match inside? {
            Inside::Block(block) => Some(block),
            Inside::Region(region) => self.data.op(self.data.region(region).op).block,
            Inside::Operation(op) => self.data.op(op).block,
        }
    }

    /// `None` if the operation's format takes these braces for something else.
    fn region(&mut self, op: Id, span: Span) -> Option<Id> {
        let data = &mut self.data;
        let own = &data.op(op).regions;
        let place = own.partition_point(|&id| data.region(id).span.start < span.start);
        if let Some(&known) = own
            .get(place)
            .filter(|&&id| data.region(id).span.start == span.start)
        {
            return Some(known);
        }
        let is_attribute = (data.attributes_of(op).iter()).any(|it| {
            it.span.contains(span.start as usize) || span.contains(it.span.start as usize)
        });
        let has_none = data
            .definition(op)
            .is_some_and(|it| it.regions().is_empty());
        if data.op(op).form == Form::Format && (has_none || is_attribute) {
            return None;
        }
        let id = data.regions.len() as Id;
        data.regions.push(RegionData {
            op,
            span,
            part: None,
            blocks: Vec::new(),
        });
        data.ops[op as usize].regions.insert(place, id);
        Some(id)
    }

    fn add_block(&mut self, region: Id, node: Node<'_>) -> Id {
        let (id, values) = (self.data.blocks.len() as Id, self.data.values.len());
        let label = node.child(0).filter(|first| first.kind() == "block_label");
        self.data.blocks.push(BlockData {
            region,
            span: node.byte_range().into(),
            label: label.map(|label| label.byte_range().into()),
            arguments: (values..values).into(),
            ops: Vec::new(),
        });
        self.data.regions[region as usize].blocks.push(id);
        id
    }

    fn add_argument(&mut self, block: Id, node: Node<'_>) {
        let arguments = &mut self.data.blocks[block as usize].arguments;
        let Some(name) =
            (node.child(0)).filter(|_| arguments.end as usize == self.data.values.len())
        else {
            return;
        };
        let typed = node.child_by_field_name("type").map(|ty| Typed {
            ty: self.store.ty(ty.byte_range()),
            origin: ty.byte_range().into(),
            is_written: true,
            is_trusted: true,
        });
        (self.data.parser_faults).take(!node.has_error(), &mut self.store.faults);
        arguments.end += 1;
        self.data.values.push(ValueData {
            owner: Owner::Argument(block),
            span: name.byte_range().into(),
            index: 0,
            count: 1,
            typed,
        });
    }
}
