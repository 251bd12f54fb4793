//! One symbol's operation, with all that it needs.

use std::ops::Range;

use mlir_semantic::{Model, Op};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::NameKind;
use tree_sitter_mlir::ir::{NameId, NameTable};
use tree_sitter_mlir::lexer::unquote;

use crate::metadata;
use crate::text::{indent_of, line_ending};

/// Why nothing was extracted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExtractError {
    /// The module does not define the symbol.
    Missing,
    /// It defines several of that name, at these offsets.
    Ambiguous(Vec<usize>),
}

struct Needs<'m> {
    model: &'m Model<'m>,
    names: &'m NameTable,
    source: &'m [u8],
    symbols: FxHashMap<Vec<u8>, Vec<NameId>>,
    whole: FxHashSet<Op<'m>>,
    /// Operations that are needed only for what stands in them.
    shells: FxHashSet<Op<'m>>,
    used_aliases: FxHashSet<Range<usize>>,
    pending: Vec<Range<usize>>,
}

fn bare(symbol: &[u8]) -> Vec<u8> {
    unquote(symbol.strip_prefix(b"@").unwrap_or(symbol)).into_owned()
}

/// The operation that `path`, such as `@f` or `@outer::@f`, names, as a file of its own.
///
/// # Errors
///
/// See [`ExtractError`].
pub fn extract<'m>(model: &'m Model<'m>, path: &str) -> Result<Vec<u8>, ExtractError> {
    let needs = Needs::new(model);
    let op = needs.find(path)?;
    Ok(needs.file_of(op))
}

/// As [`extract`], for an operation that need have no symbol.
pub fn extract_operation<'m>(model: &'m Model<'m>, op: Op<'m>) -> Vec<u8> {
    Needs::new(model).file_of(op)
}

impl<'m> Needs<'m> {
    fn file_of(mut self, op: Op<'m>) -> Vec<u8> {
        self.keep_whole(op);
        while let Some(range) = self.pending.pop() {
            self.follow_names(range);
        }
        self.print()
    }

    fn new(model: &'m Model<'m>) -> Self {
        let (names, source) = (model.names(), model.document().source());
        let mut symbols = FxHashMap::<_, Vec<_>>::default();
        for id in names
            .ids()
            .filter(|&id| names[id].kind == NameKind::Symbol && names.is_definition(id))
        {
            symbols
                .entry(bare(&source[names[id].range()]))
                .or_default()
                .push(id);
        }
        Self {
            model,
            names,
            source,
            symbols,
            whole: FxHashSet::default(),
            shells: FxHashSet::default(),
            used_aliases: FxHashSet::default(),
            pending: Vec::new(),
        }
    }

    fn definers(&self, name: &[u8]) -> Vec<Op<'m>> {
        let ids = self.symbols.get(&bare(name)).into_iter().flatten();
        ids.filter_map(|&id| self.model.operation_at(self.names[id].range().start))
            .collect()
    }

    fn find(&self, path: &str) -> Result<Op<'m>, ExtractError> {
        let mut found: Option<Vec<Op<'m>>> = None;
        for name in path.split("::") {
            let mut inner = self.definers(name.trim().as_bytes());
            inner.retain(|op| {
                found
                    .as_ref()
                    .is_none_or(|outer| op.parent().is_some_and(|it| outer.contains(&it)))
            });
            found = Some(inner);
        }
        let mut found = found.unwrap_or_default();
        let depth = |op: &Op<'_>| std::iter::successors(op.parent(), |op| op.parent()).count();
        let least = found.iter().map(depth).min();
        found.retain(|op| Some(depth(op)) == least);
        match found[..] {
            [] => Err(ExtractError::Missing),
            [only] => Ok(only),
            _ => Err(ExtractError::Ambiguous(
                found.iter().map(|op| op.range().start).collect(),
            )),
        }
    }

    fn keep_whole(&mut self, op: Op<'m>) {
        if self.whole.insert(op) {
            self.pending.push(op.range());
            self.keep_shell(op.parent());
        }
    }

    fn keep_shell(&mut self, mut next: Option<Op<'m>>) {
        while let Some(op) = next.filter(|op| self.shells.insert(*op)) {
            let blocks = Vec::from_iter(op.regions().flat_map(|region| region.blocks()));
            // Only a list of symbols can be thinned out, and not the body of a function.
            let is_module = op.name() == "builtin.module";
            let is_list = is_module
                || matches!(blocks[..], [only] if only.arguments().len() == 0 && op.bindings().len() == 0);
            match (is_list, blocks.first()) {
                (true, Some(block)) => {
                    self.pending.extend([
                        op.range().start..block.range().start,
                        block.range().end..op.range().end,
                    ]);
                    let last = block
                        .operations()
                        .next_back()
                        .filter(|last| !is_module && !self.defines_symbol(*last));
                    self.pending
                        .extend(last.filter(|last| self.whole.insert(*last)).map(Op::range));
                }
                _ => {
                    self.whole.insert(op);
                    self.pending.push(op.range());
                }
            }
            next = op.parent();
        }
    }

    fn names_in(&self, range: Range<usize>) -> impl Iterator<Item = NameId> + use<'m> {
        self.names.starting_in(range).iter()
    }

    fn defines_symbol(&self, op: Op<'_>) -> bool {
        (self.names_in(op.range()))
            .any(|id| self.names[id].kind == NameKind::Symbol && self.names.is_definition(id))
    }

    fn follow_names(&mut self, range: Range<usize>) {
        for id in self.names_in(range.clone()) {
            let name = &self.names[id];
            let definers = match name.definition.map(|id| self.names[id].range().start) {
                Some(at) if range.contains(&at) => continue,
                Some(at) if matches!(name.kind, NameKind::TypeAlias | NameKind::AttributeAlias) => {
                    if let Some(index) = self.names.alias_index(at) {
                        let alias = self.model.document().ir().aliases[index];
                        let statement = at..alias.value.range().end;
                        if self.used_aliases.insert(statement.clone()) {
                            self.pending.push(statement);
                        }
                    }
                    continue;
                }
                Some(at) => Vec::from_iter(self.model.operation_at(at)),
                // Its dialect may look for it in a table of its own choice.
                None if name.kind == NameKind::Symbol => self.definers(&self.source[name.range()]),
                None => continue,
            };
            let leads_on = self.source[name.range().end..]
                .trim_ascii_start()
                .starts_with(b"::");
            for op in definers {
                if leads_on || op.range().contains(&range.start) {
                    self.keep_shell(Some(op));
                } else {
                    self.keep_whole(op);
                }
            }
        }
    }

    fn print(&self) -> Vec<u8> {
        let mut ranges = Vec::from_iter(self.used_aliases.iter().cloned());
        let mut reach = 0;
        for op in self.model.operations() {
            let range = op.range();
            if range.start < reach {
                continue;
            }
            if self.whole.contains(&op) {
                reach = range.end;
                ranges.push(range);
            } else if self.shells.contains(&op) {
                let regions = Vec::from_iter(op.regions().map(|region| region.range()));
                ranges.extend(regions.first().map(|first| range.start..first.start + 1));
                ranges.extend(regions.last().map(|last| last.end - 1..range.end));
            }
        }
        ranges.sort_by_key(|range| range.start);
        let (ending, mut out) = (line_ending(self.source).as_bytes(), Vec::new());
        for range in ranges {
            out.extend(
                [
                    indent_of(self.source, range.start).unwrap_or_default(),
                    &self.source[range],
                    ending,
                ]
                .concat(),
            );
        }
        out.extend(metadata::resources_for(&out, self.model.document()));
        out
    }
}
