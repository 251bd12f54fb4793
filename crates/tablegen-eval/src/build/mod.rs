//! Runs statements and builds records.
//!
//! Each piece of syntax is evaluated once, to values that may still mention variables. A
//! `foreach`, an `if` and a multiclass therefore hold drafts of records, and expanding them
//! substitutes into the drafts. A record gets its parents' fields, then the enclosing `let`s, then
//! its body; then references between fields are resolved, and last its assertions are checked.

mod arguments;
mod binder;
mod definition;
mod expand;
mod expression;
mod fields;
mod finish;
mod forgive;
mod inherit;
mod operation;
mod resolve;
mod scope;
mod statement;
mod suffix;
mod trace;
mod type_name;
mod unresolved;

use rustc_hash::FxHashMap;

use crate::fault::{Fault, Result};
use crate::operator::Patterns;
use crate::store::{Body, Parameters, Store};
use crate::syntax::{Node, Tree};
use crate::value::{ClassId, Symbol, Type, Value};
use expand::Entry;
use fields::Override;
use scope::Scope;
pub use trace::Trace;

pub fn evaluate(tree: &Tree, work_limit: u64, dumps: &mut Vec<Fault>) -> Result<Store> {
    let mut builder = Builder::new(work_limit, dumps, None);
    builder.statements(tree.root())?;
    Ok(builder.store)
}

/// Goes on after each fault, unless it is a limit.
pub fn analyze(
    tree: &Tree,
    work_limit: u64,
    dumps: &mut Vec<Fault>,
    trace: Trace,
) -> (Store, Trace) {
    let mut builder = Builder::new(work_limit, dumps, Some(trace));
    let result = builder.statements(tree.root());
    let mut trace = builder.trace.unwrap_or_default();
    trace.faults.extend(result.err().map(|fault| *fault));
    (builder.store, trace)
}

impl<'a> Builder<'a> {
    fn new(work_limit: u64, dumps: &'a mut Vec<Fault>, trace: Option<Trace>) -> Self {
        let mut store = Store::new(work_limit);
        Self {
            // No identifier has a space, so nothing else has this name.
            anonymous_name: store.heap.symbols.intern("anonymous NAME"),
            store,
            dumps,
            patterns: Patterns::default(),
            multiclasses: FxHashMap::default(),
            type_aliases: FxHashMap::default(),
            instances: FxHashMap::default(),
            anonymous_count: 0,
            globals: FxHashMap::default(),
            scopes: Vec::new(),
            lets: Vec::new(),
            defsets: Vec::new(),
            loops: Vec::new(),
            multiclass: None,
            subject: None,
            resolve_depth: 0,
            instance_depth: 0,
            trace,
        }
    }
}

struct Multiclass {
    parameters: Parameters,
    /// The qualified name of the implicit parameter `NAME`.
    name_parameter: Symbol,
    entries: Vec<Entry>,
}

struct Defset {
    element: Type,
    members: Vec<Value>,
}

/// The class or record whose parents and body are being read.
enum Subject {
    /// Built in the store, because its body may use the class itself.
    Class(ClassId),
    Def {
        name: Value,
        body: Body,
    },
}

struct Builder<'a> {
    store: Store,
    dumps: &'a mut Vec<Fault>,
    trace: Option<Trace>,
    patterns: Patterns,
    multiclasses: FxHashMap<Symbol, Multiclass>,
    type_aliases: FxHashMap<Symbol, Type>,
    /// The record that each `Class<arguments>` gave.
    instances: FxHashMap<Value, Value>,
    anonymous_count: usize,
    /// The variable that stands for an anonymous record's name until the record is finished.
    anonymous_name: Symbol,
    globals: FxHashMap<Symbol, Value>,

    // What encloses the current statement, from the outside in.
    scopes: Vec<Scope>,
    lets: Vec<Override>,
    defsets: Vec<Defset>,
    loops: Vec<Vec<Entry>>,
    multiclass: Option<Symbol>,
    subject: Option<Subject>,

    resolve_depth: usize,
    instance_depth: usize,
}

impl Builder<'_> {
    fn symbol(&mut self, identifier: Node) -> Symbol {
        self.store.heap.symbols.intern(identifier.text())
    }

    fn text(&self, symbol: Symbol) -> &str {
        self.store.heap.text(symbol)
    }

    fn type_of(&self, value: Value) -> Type {
        self.store.heap.type_of(value)
    }

    fn describe(&self, value: Value) -> String {
        self.store.heap.describe(value)
    }

    fn subject_body(&self) -> Option<&Body> {
        Some(match self.subject.as_ref()? {
            Subject::Class(class) => &self.store.class(*class).body,
            Subject::Def { body, .. } => body,
        })
    }

    /// Lends out the subject's body for a change that evaluates no syntax.
    fn edit_subject<T>(&mut self, edit: impl FnOnce(&mut Self, &mut Body) -> T) -> T {
        fn slot<'b>(builder: &'b mut Builder) -> &'b mut Body {
            match builder.subject.as_mut().expect("a body is being read") {
                Subject::Class(class) => &mut builder.store.classes[class.index()].body,
                Subject::Def { body, .. } => body,
            }
        }
        let mut body = std::mem::take(slot(self));
        let result = edit(self, &mut body);
        *slot(self) = body;
        result
    }
}
