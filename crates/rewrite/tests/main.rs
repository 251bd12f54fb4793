//! The library, as its users call it.

mod align;
mod carry;
mod compare;
mod find;
mod properties;
mod rewrite;
