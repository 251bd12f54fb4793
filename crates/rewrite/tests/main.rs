//! The library, as its users call it.

mod align;
mod compare;
mod find;
mod migrate;
mod properties;
mod rewrite;
