//! What the grammar has said about each shape of statement.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::default_dialect::is_core_name;
use crate::ir::draft::Draft;
use crate::ir::{Op, OpSyntax, Shape};

/// Past this many shapes, a thread forgets them all before it reads the next text.
const MAX_KEPT: usize = 20_000;

/// The rows of a statement outside its bodies, and what they mean for the statements around it.
pub struct Answer {
    pub rows: Draft,
    /// The shape of its first operation. The others follow. With one, the rows' offsets are relative.
    pub first_shape: Option<NonZeroU32>,
    pub is_module: bool,
    pub has_function: bool,
    /// Its first operation is written without its dialect, and is not one that MLIR's core lets be.
    pub starts_with_bare_name: bool,
    /// One of its operations is, or it holds a function and more.
    pub is_unusual: bool,
}

impl Answer {
    pub fn new(rows: Draft, source: &[u8]) -> Self {
        let name = |op: &Op| &source[op.name.range()];
        let is_bare = |op: &Op| {
            op.syntax == OpSyntax::Custom && !name(op).contains(&b'.') && !is_core_name(name(op))
        };
        let is_function = |op: &Op| op.syntax == OpSyntax::Function;
        let has_function = !rows.regions.is_empty() && rows.ops.iter().any(is_function);
        let functions = rows.ops.iter().skip(1).any(is_function);
        Self {
            first_shape: None,
            is_module: matches!(&rows.ops[..], [only]
                if only.syntax == OpSyntax::Module || name(only) == b"\"builtin.module\""),
            has_function,
            starts_with_bare_name: rows.ops.first().is_some_and(is_bare),
            is_unusual: rows.ops.iter().any(is_bare) || (has_function && functions),
            rows,
        }
    }

    pub fn shape_of(&self, operation: usize) -> Option<Shape> {
        Some(Shape(self.first_shape?.saturating_add(operation as u32)))
    }
}

/// The answers by the keys of their shapes. They hold for any text, so each thread keeps its own.
#[derive(Default)]
pub struct Answers {
    by_key: FxHashMap<Box<[u8]>, Rc<Answer>>,
    shapes: u32,
}

thread_local! {
    static KEPT: RefCell<Answers> = RefCell::default();
}

impl Answers {
    pub fn with_kept<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        KEPT.with_borrow_mut(|answers| {
            if answers.by_key.len() > MAX_KEPT {
                *answers = Self::default();
            }
            work(answers)
        })
    }

    #[inline]
    pub fn get(&self, key: &[u8]) -> Option<Rc<Answer>> {
        self.by_key.get(key).cloned()
    }

    /// The offsets in `answer` must be relative.
    pub fn keep(&mut self, key: &[u8], mut answer: Answer) -> Rc<Answer> {
        answer.first_shape = Some(NonZeroU32::MIN.saturating_add(self.shapes));
        self.shapes += answer.rows.ops.len() as u32;
        let answer = Rc::new(answer);
        self.by_key.insert(key.into(), Rc::clone(&answer));
        answer
    }
}
