//! What the grammar has said about each shape of statement.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::rc::Rc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use super::key::Key;
use crate::default_dialect::is_core_name;
use crate::ir::draft::Draft;
use crate::ir::{Anchors, Op, OpSyntax, Shape};

/// Past this many shapes, they are all forgotten.
const MAX_KEPT: usize = 20_000;

/// The rows of a statement outside its bodies, and what they mean for the statements around it.
#[derive(Clone)]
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

/// The answers by the keys of their shapes. They hold for any text, so all threads share them.
static SHARED: LazyLock<Mutex<FxHashMap<Box<[u8]>, Answer>>> = LazyLock::new(Mutex::default);
static NEXT_SHAPE: AtomicU32 = AtomicU32::new(1);

/// One thread's copies of the shared answers, which it reads with no lock.
#[derive(Default)]
pub struct Answers(FxHashMap<Box<[u8]>, Rc<Answer>>);

thread_local! {
    static KEPT: RefCell<Answers> = RefCell::default();
}

impl Answers {
    pub fn with_kept<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        KEPT.with_borrow_mut(|answers| {
            if answers.0.len() > MAX_KEPT {
                answers.0.clear();
            }
            work(answers)
        })
    }

    #[inline]
    pub fn get(&mut self, key: &[u8]) -> Option<Rc<Answer>> {
        if let Some(known) = self.0.get(key) {
            return Some(Rc::clone(known));
        }
        let answer = SHARED.lock().ok()?.get(key)?.clone();
        Some(self.keep_copy(key, answer))
    }

    /// Gives `answer` a shape, and makes its offsets relative to the key's anchors.
    pub fn keep(&mut self, key: &Key, mut answer: Answer) -> Rc<Answer> {
        let count = answer.rows.ops.len() as u32;
        let first = NEXT_SHAPE.fetch_update(Relaxed, Relaxed, |next| next.checked_add(count));
        let Ok(first) = first else {
            return Rc::new(answer);
        };
        let anchors = Anchors(&key.anchors);
        answer.rows = answer.rows.moved(|offset| anchors.relative(offset));
        answer.first_shape = NonZeroU32::new(first);
        if let Ok(mut shared) = SHARED.lock() {
            if shared.len() > MAX_KEPT {
                shared.clear();
            }
            // Another thread may have asked the same in the meantime.
            answer = shared.entry(key.bytes[..].into()).or_insert(answer).clone();
        }
        self.keep_copy(&key.bytes, answer)
    }

    fn keep_copy(&mut self, key: &[u8], answer: Answer) -> Rc<Answer> {
        let answer = Rc::new(answer);
        self.0.insert(key.into(), Rc::clone(&answer));
        answer
    }
}
