//! Dropping locations.

use std::ops::Range;

use mlir_rewrite::own_lines;
use mlir_semantic::trailing_locations;

use crate::aliases;
use crate::module::Module;
use crate::surgery::Surgery;

/// The location of each operation and argument, with the blanks before it, in source order.
pub fn all(module: &Module<'_>) -> Vec<Range<usize>> {
    let with_blanks = |range: Range<usize>| {
        let before = module.source[..range.start].iter().rev();
        let blanks = before.take_while(|it| matches!(it, b' ' | b'\t')).count();
        own_lines(module.source, range.clone()).unwrap_or(range.start - blanks..range.end)
    };
    let outermost = module.ops.iter().filter(|op| op.block().is_none());
    let found = outermost.flat_map(|op| trailing_locations(module.source, op.range()));
    found.map(with_blanks).collect()
}

/// The text without these of [`all`] its locations, and without the aliases that only they needed.
pub fn without(module: &Module<'_>, locations: &[Range<usize>]) -> Vec<u8> {
    let mut surgery = Surgery::new(module);
    for range in locations {
        surgery.replace(range.clone(), "");
    }
    let unneeded = aliases::unneeded(module, locations, |alias| {
        let is_location = module.source[alias.value.range()].starts_with(b"loc");
        !is_location && aliases::uses(module, alias).is_empty()
    });
    for alias in &unneeded {
        surgery.remove(aliases::statement(alias));
    }
    surgery.finish()
}
