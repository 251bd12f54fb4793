//! Several changes to one module, which become a new text at once.

use std::collections::BTreeMap;
use std::ops::Range;

use mlir_rewrite::{edited, own_lines};
use mlir_semantic::{Op, Value};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Edit;

use crate::function::{Function, Port, return_text};
use crate::module::{Module, blocks_of};

/// A function whose signature may change.
struct Opened<'m> {
    function: Function<'m>,
    has_callers: bool,
    is_changed: bool,
    /// For each result, the place among the operands of each return that it had, or else its value.
    sources: Vec<Result<usize, Value<'m>>>,
}

pub struct Surgery<'a, 'm> {
    pub module: &'a Module<'m>,
    edits: Vec<Edit>,
    new_names: FxHashMap<Value<'m>, String>,
    /// By the offset of the function.
    functions: BTreeMap<usize, Opened<'m>>,
    /// By the parent of an operation, the offset of the function around that.
    hosts: FxHashMap<Op<'m>, Option<usize>>,
    next_number: usize,
}

/// `source[range]` after `edits`, which lie in that range. An edit inside another one is void.
pub fn apply(source: &[u8], range: Range<usize>, mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|it| {
        (
            it.range.start,
            !it.range.is_empty(),
            usize::MAX - it.range.end,
        )
    });
    let mut reach = range.start;
    edits.retain_mut(|edit| {
        let is_apart = edit.range.start >= reach;
        if is_apart {
            reach = edit.range.end;
            edit.range = edit.range.start - range.start..edit.range.end - range.start;
        }
        is_apart
    });
    edited(&source[range], &edits)
}

impl<'a, 'm> Surgery<'a, 'm> {
    pub fn new(module: &'a Module<'m>) -> Self {
        Self {
            module,
            edits: Vec::new(),
            new_names: FxHashMap::default(),
            functions: BTreeMap::new(),
            hosts: FxHashMap::default(),
            next_number: 0,
        }
    }

    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        let text = text.into();
        self.edits.push(Edit { range, text });
    }

    /// Removes the range, and its lines if nothing else is on them.
    pub fn remove(&mut self, range: Range<usize>) {
        let lines = own_lines(self.module.source, range.clone());
        self.replace(lines.unwrap_or(range), "");
    }

    pub fn fresh_name(&mut self, stem: &str) -> String {
        self.module.fresh_name(stem, &mut self.next_number)
    }

    /// Makes each use of `value` a use of `name`.
    pub fn redirect(&mut self, value: Value<'m>, name: String) {
        self.new_names.insert(value, name);
    }

    pub fn is_redirected(&self, value: Value<'m>) -> bool {
        self.new_names.contains_key(&value)
    }

    /// How a use of `value` will be written.
    pub fn spelling(&self, value: Value<'m>) -> String {
        (self.new_names.get(&value).cloned()).unwrap_or_else(|| self.module.spelling(value))
    }

    /// Gives a value, and the others of its group, another name.
    pub fn rename(&mut self, value: Value<'m>, name: &str) {
        self.replace(value.range(), name);
        let is_group = value.group().len() > 1;
        for member in value.group() {
            let number = if is_group {
                format!("#{}", member.index())
            } else {
                String::new()
            };
            self.redirect(member, format!("{name}{number}"));
        }
    }

    /// Writes the dialect of an operation that leaves it out, since it may move where that is needed.
    pub fn qualify(&mut self, op: Op<'m>) {
        let is_bare = !self.module.source[op.name_range()].contains(&b'.');
        if is_bare && !op.is_generic() && !op.name().starts_with("builtin.") {
            self.replace(op.name_range(), op.name());
        }
    }

    fn open(&mut self, function: Function<'m>) -> &mut Opened<'m> {
        let module = self.module;
        let entry = self.functions.entry(function.op.range().start);
        entry.or_insert_with(|| Opened {
            has_callers: !function.callers(module).is_empty(),
            is_changed: false,
            sources: (0..function.results.len()).map(Ok).collect(),
            function,
        })
    }

    /// The function around `op`, unless a change to its signature would break a call.
    fn host(&mut self, op: Op<'m>) -> Option<&mut Opened<'m>> {
        let parent = op.parent()?;
        if !self.hosts.contains_key(&parent) {
            let function = Function::around(self.module, op);
            let start = function.map(|it| self.open(it).function.op.range().start);
            self.hosts.insert(parent, start);
        }
        (self.functions.get_mut(&self.hosts[&parent]?)).filter(|it| !it.has_callers)
    }

    /// Feeds the uses of `value` from a new parameter of the function around `op`, if it can have one.
    pub fn feed_from_parameter(&mut self, op: Op<'m>, value: Value<'m>, ty: &str) -> bool {
        let name = self.fresh_name("arg");
        let Some(host) = self.host(op) else {
            return false;
        };
        let parameter = host.function.new_parameter(&name, ty.to_owned());
        host.function.parameters.push(parameter);
        host.is_changed = true;
        self.redirect(value, name);
        true
    }

    /// Whether the function around `op` can have more parameters.
    pub fn takes_parameters(&mut self, op: Op<'m>) -> bool {
        self.host(op).is_some()
    }

    /// Whether `op` is the only return of a function whose results may change.
    pub fn is_free_return(&mut self, op: Op<'m>) -> bool {
        op.name().ends_with("return")
            && (self.host(op)).is_some_and(|host| host.function.returns.as_deref() == Some(&[op]))
    }

    /// Makes the function return this result of one of its own operations too, if it can.
    pub fn add_result(&mut self, value: Value<'m>) {
        let (op, module) = (value.owner(), self.module);
        let Some(host) = self.host(op) else { return };
        let is_straight = blocks_of(host.function.op).count() == 1;
        if is_straight
            && op.parent() == Some(host.function.op)
            && host.function.returns.is_some()
            && let Some(ty) = module.type_of(value)
        {
            host.function.results.push(Port::result(ty));
            host.sources.push(Err(value));
            host.is_changed = true;
        }
    }

    /// Drops the parameters and the results at these places, which are in order. Calls stay as they are.
    pub fn narrow(&mut self, function: Op<'m>, parameters: &[usize], results: &[usize]) {
        let Some(function) = Function::of(self.module, function) else {
            return;
        };
        let opened = self.open(function);
        remove_places(&mut opened.function.parameters, parameters);
        remove_places(&mut opened.function.results, results);
        remove_places(&mut opened.sources, results);
        opened.is_changed = true;
    }

    fn return_edits(&self, opened: &Opened<'m>) -> Vec<Edit> {
        let mut edits = Vec::new();
        for &op in opened.function.returns.iter().flatten() {
            let operands = Vec::from_iter(op.operands());
            let sources = &opened.sources;
            if sources.len() == operands.len() && sources.iter().all(Result::is_ok) {
                continue;
            }
            let spell = |source: &Result<usize, Value<'m>>| match *source {
                Err(value) => self.spelling(value),
                Ok(place) => match operands[place].value() {
                    Some(value) => self.spelling(value),
                    None => self.module.text(operands[place].range()),
                },
            };
            let types = opened.function.results.iter().map(|it| it.ty.clone());
            let values = Vec::from_iter(sources.iter().map(spell).zip(types));
            edits.push(Edit {
                range: op.range(),
                text: return_text(&self.module.text(op.name_range()), &values),
            });
        }
        edits
    }

    /// The text in this range, with its uses redirected.
    pub fn preview(&self, range: Range<usize>) -> Vec<u8> {
        let edits = self.module.free_uses(range.clone()).map(|used| Edit {
            range: used.range,
            text: self.spelling(used.value),
        });
        apply(self.module.source, range, edits.collect())
    }

    /// Every edit so far, in no order.
    pub fn into_edits(mut self) -> Vec<Edit> {
        let mut edits = std::mem::take(&mut self.edits);
        for opened in self.functions.values().filter(|it| it.is_changed) {
            edits.extend(opened.function.edits());
            edits.extend(self.return_edits(opened));
        }
        for (&value, name) in &self.new_names {
            edits.extend(self.module.uses_of(value).map(|range| Edit {
                range,
                text: name.clone(),
            }));
        }
        edits
    }

    pub fn finish(self) -> Vec<u8> {
        let source = self.module.source;
        apply(source, 0..source.len(), self.into_edits())
    }
}

/// Removes the items at these places, which are in order.
pub fn remove_places<T>(items: &mut Vec<T>, places: &[usize]) {
    let mut next = 0..;
    items.retain(|_| {
        next.next()
            .is_some_and(|place| places.binary_search(&place).is_err())
    });
}
