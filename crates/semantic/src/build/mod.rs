//! From the IR to the tables: each operation is matched, then names are resolved, then attributes read.

mod attributes;
mod defined_symbol;
mod link;
mod operations;
mod regions;
mod symbols;
mod values;

pub use attributes::read_attributes;
pub use link::{add_bindings, link_successors, link_uses};
pub use operations::{Matched, match_operations};
pub use symbols::{add_symbols_in_attributes, list_symbols};
pub use values::{add_values, room_for_values};
