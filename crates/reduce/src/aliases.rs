//! Which aliases a text still needs.

use std::ops::Range;

use mlir_rewrite::covers;
use tree_sitter_mlir::ir::Alias;

use crate::module::Module;

pub fn statement(alias: &Alias) -> Range<usize> {
    alias.name.range().start..alias.value.range().end
}

/// The places where an alias is used.
pub fn uses(module: &Module<'_>, alias: &Alias) -> Vec<Range<usize>> {
    let name = module.names.at(alias.name.range().start);
    let uses = name.into_iter().flat_map(|it| module.names.uses_of(it));
    uses.map(|it| module.names[it].range()).collect()
}

/// The aliases that nothing needs once the `cuts` are made, which are in order and apart. Those for
/// which `stays` holds count as needed.
pub fn unneeded(
    module: &Module<'_>,
    cuts: &[Range<usize>],
    stays: impl Fn(&Alias) -> bool,
) -> Vec<Alias> {
    let aliases = &module.model.document().ir().aliases;
    let statements = Vec::from_iter(aliases.iter().map(statement));
    let is_root = |&index: &usize| {
        let mut starts = uses(module, &aliases[index]).into_iter().map(|it| it.start);
        stays(&aliases[index]) || starts.any(|at| !covers(cuts, at) && !covers(&statements, at))
    };
    let mut pending = Vec::from_iter((0..aliases.len()).filter(is_root));
    let mut is_needed = vec![false; aliases.len()];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_needed[index], true) {
            let names = module
                .names
                .starting_in(aliases[index].value.range())
                .iter();
            let starts = names.map(|name| module.names[name].range().start);
            pending.extend(starts.filter_map(|at| module.names.alias_index(at)));
        }
    }
    let marked = aliases.iter().zip(is_needed);
    marked.filter(|it| !it.1).map(|it| *it.0).collect()
}
