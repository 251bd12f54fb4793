//! Types and attributes, read from text.

mod attr;
mod ty;

mod compare;

mod store;

mod reader;

mod read_attr;
mod read_body;
mod read_type;

pub use attr::{Attr, AttrKind, ElementsForm};
pub use compare::{all, compatible, compatible_shapes};
pub use store::{Aliased, MAX_TYPE_BYTES, MAX_TYPE_DEPTH, Store};
pub use ty::{Container, DialectType, Parameter, Shaped, Ty, TyKind};
