//! Operations, values, regions and blocks. They refer to one another, so they share a file.

use std::ops::Range;

use mlir_semantic::{self as semantic, Op, Operand};
use pyo3::exceptions::{PyAttributeError, PyKeyError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::analysed::{Section, brief, text};
use crate::attributes::attributes_of;
use crate::location::Location;
use crate::types::Type;

/// Gives a view the two steps between itself and the model's handle of the same thing.
macro_rules! view_of {
    ($view:ident, $handle:ident) => {
        impl $view {
            pub fn of(section: &Section, handle: semantic::$handle<'_>) -> Self {
                Self {
                    section: section.clone(),
                    number: handle.number(),
                }
            }

            fn with<T>(&self, ask: impl FnOnce(semantic::$handle<'_>) -> T) -> T {
                let model = self.section.model();
                ask(semantic::$handle::numbered(&model, self.number)
                    .expect("it came from this model"))
            }
        }
    };
}

/// An operation. Two views of the same one are equal.
#[pyclass(frozen, eq, hash, module = "mlir_syntax")]
#[derive(Clone, PartialEq, Hash)]
pub struct Operation {
    section: Section,
    number: usize,
}

/// A region of an operation.
#[pyclass(frozen, eq, hash, module = "mlir_syntax")]
#[derive(PartialEq, Hash)]
pub struct Region {
    section: Section,
    number: usize,
}

/// A block of a region.
#[pyclass(frozen, eq, hash, module = "mlir_syntax")]
#[derive(PartialEq, Hash)]
pub struct Block {
    section: Section,
    number: usize,
}

view_of!(Operation, Op);
view_of!(Region, Region);
view_of!(Block, Block);

/// A result, an argument or an operand. An operand equals the value that it refers to.
#[pyclass(frozen, eq, hash, module = "mlir_syntax")]
#[derive(PartialEq, Hash)]
pub struct Value {
    section: Section,
    known_as: KnownAs,
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum KnownAs {
    Value(usize),
    /// It is not defined, or it is not certain where.
    Operand(usize),
}

/// Operations in source order.
#[pyclass(module = "mlir_syntax")]
pub struct Operations {
    /// The numbers that are left in each section, with the next section last.
    left: Vec<(Section, Range<usize>)>,
    name: Option<String>,
}

impl Operations {
    pub fn of(sections: impl Iterator<Item = Section>, name: Option<String>) -> Self {
        let whole = |section: Section| {
            let count = section.model().operations().len();
            (section, 0..count)
        };
        let mut left: Vec<_> = sections.map(whole).collect();
        left.reverse();
        Self { left, name }
    }
}

#[pymethods]
impl Operations {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> Option<Operation> {
        loop {
            let (section, numbers) = self.left.last_mut()?;
            let model = section.model();
            let mut ops = numbers.filter_map(|number| Op::numbered(&model, number));
            if let Some(op) = ops.find(|op| self.name.as_ref().is_none_or(|it| it == op.name())) {
                return Some(Operation::of(section, op));
            }
            drop(model);
            self.left.pop();
        }
    }
}

impl Operation {
    fn range(&self) -> Range<usize> {
        self.with(|op| op.range())
    }

    fn values<'a>(&self, all: impl Iterator<Item = semantic::Value<'a>>) -> Vec<Value> {
        all.map(|value| Value::of(&self.section, value)).collect()
    }

    /// The error says why there is not just one.
    fn only_operand(&self, role: &str) -> Result<Value, String> {
        self.with(|op| {
            let found: Vec<_> = op.operands().filter(|it| it.role() == Some(role)).collect();
            if let [only] = found[..] {
                return Ok(Value::used(&self.section, only));
            }
            let mut roles: Vec<_> = op.operands().filter_map(Operand::role).collect();
            roles.dedup();
            let (name, count) = (op.name(), found.len());
            let problem = format!("`{name}` has {count} operands with the role `{role}`; its known roles are {roles:?}");
            Err(self.section.file.place(self.start()).says(problem))
        })
    }
}

#[pymethods]
impl Operation {
    /// Its full name, also where the text leaves out the dialect.
    #[getter]
    fn name<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        self.with(|op| PyString::new(py, op.name()))
    }

    /// Its text, with its regions.
    #[getter]
    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        text(py, self.section.bytes(self.range()))
    }

    /// Its first byte in `File.source`.
    #[getter]
    fn start(&self) -> usize {
        self.section.in_file(self.range().start)
    }

    /// The byte after its last.
    #[getter]
    fn end(&self) -> usize {
        self.section.in_file(self.range().end)
    }

    /// Its line in this file, from 1.
    #[getter]
    fn line(&self) -> usize {
        self.section.file.line(self.start())
    }

    /// Where it came from: the first place in its `loc(…)`, or else its own place in this file.
    #[getter]
    fn location(&self) -> Location {
        Location::best_of(self.locations())
    }

    /// Every place in its location, through aliases, call sites and fused locations.
    #[getter]
    fn locations(&self) -> Vec<Location> {
        self.with(|op| Location::all_of(&self.section, op))
    }

    /// The operation around it.
    #[getter]
    fn parent(&self) -> Option<Self> {
        self.with(|op| Some(Self::of(&self.section, op.parent()?)))
    }

    /// The block that it stands in, unless it is at the top level.
    #[getter]
    fn block(&self) -> Option<Block> {
        self.with(|op| Some(Block::of(&self.section, op.block()?)))
    }

    #[getter]
    fn regions(&self) -> Vec<Region> {
        self.with(|op| {
            op.regions()
                .map(|it| Region::of(&self.section, it))
                .collect()
        })
    }

    /// The blocks that it may branch to. One that is not defined is `None`.
    #[getter]
    fn successors(&self) -> Vec<Option<Block>> {
        self.with(|op| {
            op.successors()
                .map(|it| Some(Block::of(&self.section, it?)))
                .collect()
        })
    }

    /// The values that it uses, in the order of the text.
    #[getter]
    fn operands(&self) -> Vec<Value> {
        self.with(|op| {
            op.operands()
                .map(|it| Value::used(&self.section, it))
                .collect()
        })
    }

    /// Its operands by the names that its definition gives them. Those with no known role are left out.
    #[getter]
    fn operands_by_role<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.with(|op| {
            let all = PyDict::new(py);
            for operand in op.operands() {
                if let Some(role) = operand.role() {
                    let list = all.call_method1("setdefault", (role, Vec::<Value>::new()))?;
                    list.call_method1("append", (Value::used(&self.section, operand),))?;
                }
            }
            Ok(all)
        })
    }

    /// Its one operand with this role, such as `memref`. Raises `KeyError` if there is not just one.
    fn operand(&self, role: &str) -> PyResult<Value> {
        self.only_operand(role).map_err(PyKeyError::new_err)
    }

    /// The left operand, as of `arith.addi`.
    #[getter]
    fn lhs(&self) -> PyResult<Value> {
        self.only_operand("lhs").map_err(PyAttributeError::new_err)
    }

    /// The right operand.
    #[getter]
    fn rhs(&self) -> PyResult<Value> {
        self.only_operand("rhs").map_err(PyAttributeError::new_err)
    }

    /// The results that the text gives a name.
    #[getter]
    fn results(&self) -> Vec<Value> {
        self.with(|op| self.values(op.results()))
    }

    /// The values that its header defines for its regions, such as a function's arguments or a loop's counter.
    #[getter]
    fn bindings(&self) -> Vec<Value> {
        self.with(|op| self.values(op.bindings()))
    }

    /// Its attributes as Python values. Some may be missing unless `is_understood`.
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.with(|op| attributes_of(py, &self.section, op))
    }

    /// The names of the traits and interfaces in its definition.
    #[getter]
    fn traits(&self) -> Vec<String> {
        self.with(|op| op.traits().map(str::to_owned).collect())
    }

    /// Whether it is in the generic form, or its definition's format accounts for all of its text.
    #[getter]
    fn is_understood(&self) -> bool {
        self.with(|op| op.is_understood())
    }

    /// The operations inside it at any depth, or those of them with this name.
    #[pyo3(signature = (name=None))]
    fn operations(&self, name: Option<String>) -> Operations {
        let (model, end) = (self.section.model(), self.range().end);
        let later = (self.number + 1..).map_while(|number| Op::numbered(&model, number));
        let inside = later.take_while(|op| op.range().start < end).count();
        let numbers = self.number + 1..self.number + 1 + inside;
        Operations {
            left: vec![(self.section.clone(), numbers)],
            name,
        }
    }

    fn __str__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.text(py)
    }

    fn __repr__(&self) -> String {
        let text = brief(self.section.bytes(self.range()));
        format!("<Operation on line {}: {text}>", self.line())
    }
}

impl Value {
    fn of(section: &Section, value: semantic::Value<'_>) -> Self {
        Self {
            section: section.clone(),
            known_as: KnownAs::Value(value.number()),
        }
    }

    fn used(section: &Section, operand: Operand<'_>) -> Self {
        match operand.value() {
            Some(value) => Self::of(section, value),
            None => Self {
                section: section.clone(),
                known_as: KnownAs::Operand(operand.number()),
            },
        }
    }

    fn with<T>(
        &self,
        if_defined: impl FnOnce(semantic::Value<'_>) -> T,
        otherwise: impl FnOnce(Operand<'_>) -> T,
    ) -> T {
        let model = self.section.model();
        let answer = match self.known_as {
            KnownAs::Value(number) => semantic::Value::numbered(&model, number).map(if_defined),
            KnownAs::Operand(number) => Operand::numbered(&model, number).map(otherwise),
        };
        answer.expect("it came from this model")
    }

    fn operation(&self, op: Op<'_>) -> Operation {
        Operation::of(&self.section, op)
    }
}

#[pymethods]
impl Value {
    /// Its name with the `%`. One result of a group is `%name#1`.
    #[getter]
    fn name(&self) -> String {
        let spelled = |range| String::from_utf8_lossy(self.section.bytes(range)).into_owned();
        self.with(
            |value| match value.group().len() {
                1 => spelled(value.range()),
                _ => format!("{}#{}", spelled(value.range()), value.index()),
            },
            |operand| spelled(operand.range()),
        )
    }

    /// Its type, or `None` if only a dialect's C++ knows that.
    #[getter]
    fn r#type(&self) -> Option<Type> {
        self.with(
            |value| Type::of(value.ty()),
            |operand| Type::of(operand.ty()),
        )
    }

    /// The operation that it is a result of. It is `None` for an argument, and for an undefined name.
    #[getter]
    fn definition(&self) -> Option<Operation> {
        self.with(|value| Some(self.operation(value.result_of()?)), |_| None)
    }

    /// As `definition`, but for an argument it is the operation whose region takes it.
    #[getter]
    fn owner(&self) -> Option<Operation> {
        self.with(|value| Some(self.operation(value.owner())), |_| None)
    }

    /// The operations that use it, each once, in source order.
    #[getter]
    fn users(&self) -> Vec<Operation> {
        let mut users = self.with(
            |value| value.uses().map(|it| self.operation(it.user())).collect(),
            |operand| vec![self.operation(operand.user())],
        );
        users.sort_by_key(|user| user.number);
        users.dedup();
        users
    }

    fn __str__(&self) -> String {
        self.name()
    }

    fn __repr__(&self) -> String {
        match self.r#type() {
            Some(Type(ty)) => format!("<Value {} : {}>", self.name(), brief(ty.text().as_bytes())),
            None => format!("<Value {}>", self.name()),
        }
    }
}

#[pymethods]
impl Region {
    /// The operation that it belongs to.
    #[getter]
    fn owner(&self) -> Operation {
        self.with(|region| Operation::of(&self.section, region.owner()))
    }

    #[getter]
    fn blocks(&self) -> Vec<Block> {
        self.with(|region| {
            region
                .blocks()
                .map(|it| Block::of(&self.section, it))
                .collect()
        })
    }

    fn __repr__(&self) -> String {
        let start = self
            .section
            .in_file(self.with(|region| region.range().start));
        format!("<Region on line {}>", self.section.file.line(start))
    }
}

#[pymethods]
impl Block {
    #[getter]
    fn region(&self) -> Region {
        self.with(|block| Region::of(&self.section, block.region()))
    }

    /// Those in its label. The first block of an operation's only region has that operation's `bindings`.
    #[getter]
    fn arguments(&self) -> Vec<Value> {
        self.with(|block| {
            let (region, value) = (block.region(), |it| Value::of(&self.section, it));
            let is_entry =
                region.blocks().next() == Some(block) && region.owner().regions().len() == 1;
            if is_entry && block.arguments().len() == 0 {
                return region.owner().bindings().map(value).collect();
            }
            block.arguments().map(value).collect()
        })
    }

    /// Its own operations, without those in their regions.
    #[getter]
    fn operations(&self) -> Vec<Operation> {
        self.with(|block| {
            block
                .operations()
                .map(|it| Operation::of(&self.section, it))
                .collect()
        })
    }

    fn __repr__(&self) -> String {
        let start = self.section.in_file(self.with(|block| block.range().start));
        format!("<Block on line {}>", self.section.file.line(start))
    }
}
