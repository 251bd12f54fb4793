//! From the IR to the tables: each operation is matched, then names are resolved, then attributes read.

mod attributes;
mod defined_symbol;
mod link;
mod operations;
mod regions;

pub use attributes::read_attributes;
pub use link::{link, list_symbols};
pub use operations::{Matched, match_operations};
