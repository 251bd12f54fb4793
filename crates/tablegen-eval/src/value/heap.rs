//! The store of values, which also keeps evaluation within its limits.

use super::symbol::Index;
use super::{DefId, Mentions, Opcode, Shape, Symbol, Symbols, Type, Types, Value};
use crate::fault::{Result, Span, fail, refuse};
use crate::limits;

struct Node {
    shape: Shape,
    ty: Type,
    first_part: u32,
    part_count: u32,
    size: u32,
    depth: u16,
    is_resolved: bool,
    mentions: Mentions,
    /// Where an operation or an instance is written. Empty if that is not known.
    span: Span,
}

/// What a new value costs in steps, for the memory that it takes.
const NODE_STEPS: usize = 8;
const BYTES_PER_STEP: usize = 8;

pub struct Heap {
    pub symbols: Symbols,
    pub types: Types,
    nodes: Vec<Node>,
    parts: Vec<Value>,
    index: Index,
    steps: u64,
    work_limit: u64,
}

impl Heap {
    pub fn new(work_limit: u64) -> Self {
        let mut heap = Self {
            symbols: Symbols::default(),
            types: Types::new(),
            nodes: Vec::new(),
            parts: Vec::new(),
            index: Index::default(),
            steps: 0,
            work_limit,
        };
        heap.make(Shape::Unset, Type::UNSET, &[]);
        heap.make(Shape::Bit(false), Type::BIT, &[]);
        heap.make(Shape::Bit(true), Type::BIT, &[]);
        heap
    }

    fn node(&self, value: Value) -> &Node {
        &self.nodes[value.0 as usize]
    }

    pub fn make(&mut self, shape: Shape, ty: Type, parts: &[Value]) -> Value {
        self.make_at(shape, ty, parts, None)
    }

    pub fn make_at(
        &mut self,
        shape: Shape,
        ty: Type,
        parts: &[Value],
        span: Option<Span>,
    ) -> Value {
        let span = span.unwrap_or_default();
        self.steps += parts.len() as u64;
        let hash = Index::hash((shape, ty, parts));
        let is_same = |number| {
            let node = self.node(Value(number));
            node.shape == shape && node.ty == ty && self.parts(Value(number)) == parts
        };
        if let Some(number) = self.index.find(hash, is_same) {
            let node = &mut self.nodes[number as usize];
            // Rather no place than the wrong one. An instance keeps its first, as in llvm-tblgen.
            if node.span != span && !matches!(shape, Shape::Instance(_)) {
                node.span = Span::default();
            }
            return Value(number);
        }
        let mut node = self.leaf(shape, ty, span);
        node.part_count = parts.len() as u32;
        for part in parts.iter().map(|&part| self.node(part)) {
            node.size = node.size.saturating_add(part.size);
            node.depth = node.depth.max(part.depth.saturating_add(1));
            node.is_resolved &= part.is_resolved;
            node.mentions.add(part.mentions);
        }
        let number = self.nodes.len() as u32;
        self.steps += NODE_STEPS as u64;
        self.nodes.push(node);
        self.parts.extend_from_slice(parts);
        self.index.insert(hash, number);
        Value(number)
    }

    /// A new node, before its parts are counted.
    fn leaf(&self, shape: Shape, ty: Type, span: Span) -> Node {
        let (is_resolved, mentions) = match shape {
            Shape::Variable(name) => (false, Mentions::variable(name)),
            Shape::Operation(Opcode::Exists | Opcode::Instances, _) => (false, Mentions::RECORDS),
            Shape::Operation(Opcode::Cast, to) if self.types.is_record(to) => {
                (false, Mentions::RECORDS)
            }
            Shape::BitOf(_) | Shape::FieldOf(_) | Shape::Instance(_) | Shape::Operation(..) => {
                (false, Mentions::default())
            }
            _ => (true, Mentions::default()),
        };
        let bytes = match shape {
            Shape::String { text, .. } | Shape::Def { name: text, .. } => self.text(text).len(),
            _ => 0,
        };
        Node {
            shape,
            ty,
            first_part: self.parts.len() as u32,
            part_count: 0,
            size: 1 + bytes as u32,
            depth: 0,
            is_resolved,
            mentions,
            span,
        }
    }

    /// Counts work, and refuses to go past the limit.
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps > self.work_limit {
            refuse!("evaluation exceeds the limit of {} steps", self.work_limit);
        }
        Ok(())
    }

    /// Counts the work of reading or writing a whole value.
    pub fn spend_on(&mut self, value: Value) -> Result<()> {
        self.spend(1 + self.node(value).size as usize / BYTES_PER_STEP)
    }

    /// Every computed value passes here, so none grows more than one step past the limits.
    pub fn admit(&mut self, value: Value) -> Result<Value> {
        let node = self.node(value);
        check_size(node.size as usize)?;
        if node.depth > limits::VALUE_DEPTH {
            refuse!(
                "a value nests deeper than the limit of {}",
                limits::VALUE_DEPTH
            );
        }
        self.spend(1).map(|()| value)
    }

    pub fn int(&mut self, number: impl Into<i64>) -> Value {
        self.make(Shape::Int(number.into()), Type::INT, &[])
    }

    pub fn string(&mut self, text: impl AsRef<[u8]>, is_code: bool) -> Value {
        self.steps += (text.as_ref().len() / BYTES_PER_STEP) as u64;
        let text = self.symbols.intern(text);
        self.make(Shape::String { text, is_code }, Type::STRING, &[])
    }

    pub fn name(&mut self, text: Symbol) -> Value {
        let is_code = false;
        self.make(Shape::String { text, is_code }, Type::STRING, &[])
    }

    pub fn variable(&mut self, name: Symbol, ty: Type) -> Value {
        self.make(Shape::Variable(name), ty, &[])
    }

    pub fn bits(&mut self, bits: &[Value]) -> Value {
        let ty = self.types.bits(bits.len());
        self.make(Shape::Bits, ty, bits)
    }

    pub fn list(&mut self, element: Type, elements: &[Value]) -> Value {
        let ty = self.types.list(element);
        self.make(Shape::List, ty, elements)
    }

    pub fn dag(&mut self, parts: &[Value]) -> Value {
        self.make(Shape::Dag, Type::DAG, parts)
    }

    pub fn shape(&self, value: Value) -> Shape {
        self.node(value).shape
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.node(value).ty
    }

    pub fn parts(&self, value: Value) -> &[Value] {
        let node = self.node(value);
        &self.parts[node.first_part as usize..][..node.part_count as usize]
    }

    pub fn span(&self, value: Value) -> Option<Span> {
        Some(self.node(value).span).filter(|span| span.start < span.end)
    }

    pub fn is_resolved(&self, value: Value) -> bool {
        self.node(value).is_resolved
    }

    pub fn may_mention(&self, value: Value, mentions: Mentions) -> bool {
        self.node(value).mentions.meets(mentions)
    }

    pub fn mentions(&self, value: Value, name: Symbol) -> bool {
        self.may_mention(value, Mentions::variable(name))
            && (self.shape(value) == Shape::Variable(name)
                || self
                    .parts(value)
                    .iter()
                    .any(|&part| self.mentions(part, name)))
    }

    /// Whether neither the value nor any bit or element of it is `?`.
    pub fn is_complete(&self, value: Value) -> bool {
        match self.shape(value) {
            Shape::Bits | Shape::List => {
                self.parts(value).iter().all(|&part| self.is_complete(part))
            }
            shape => shape != Shape::Unset,
        }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol)
    }

    pub fn as_symbol(&self, value: Value) -> Option<Symbol> {
        match self.shape(value) {
            Shape::String { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn as_bytes(&self, value: Value) -> Option<&[u8]> {
        self.as_symbol(value).map(|text| self.symbols.bytes(text))
    }

    pub fn is_code(&self, value: Value) -> bool {
        matches!(self.shape(value), Shape::String { is_code: true, .. })
    }

    pub fn as_def(&self, value: Value) -> Option<DefId> {
        match self.shape(value) {
            Shape::Def { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn as_list(&self, value: Value) -> Option<&[Value]> {
        (self.shape(value) == Shape::List).then(|| self.parts(value))
    }

    pub fn as_dag(&self, value: Value) -> Option<&[Value]> {
        (self.shape(value) == Shape::Dag).then(|| self.parts(value))
    }
}

/// Refuses a value of this size, before it is built if it could be far too large.
pub fn check_size(size: usize) -> Result<()> {
    if size > limits::VALUE_SIZE {
        refuse!(
            "a value exceeds the limit of {} elements and bytes",
            limits::VALUE_SIZE
        );
    }
    Ok(())
}

/// Refuses a length that a number in the input asks for.
pub fn check_length(length: impl Into<i128>) -> Result<usize> {
    let length = length.into();
    match usize::try_from(length) {
        Ok(length) if length <= limits::LENGTH => Ok(length),
        _ if length < 0 => fail!("the length {length} is negative"),
        _ => refuse!(
            "the length {length} exceeds the limit of {}",
            limits::LENGTH
        ),
    }
}
