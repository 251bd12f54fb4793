//! From the IR to the tables: each operation is matched, then names are resolved, then attributes read.

mod attributes;
mod defined_symbol;
mod link;
mod operations;
mod regions;
mod values;

pub use attributes::read_attributes;
pub use link::{link, list_symbols};
pub use operations::{Matched, match_operations};
pub use values::add_values;
