//! From a tree to the tables, with every name resolved.

mod attributes;
mod collect;
mod header;
mod link;

pub use collect::collect;
pub use link::link;
