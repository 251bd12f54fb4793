//! What types and attributes mean: numbers, strings, shapes and elements, seen through aliases.

mod attributes;
mod elements;
mod float_types;
mod floats;
mod scalars;
mod strings;
mod types;

pub use elements::Elements;
pub(crate) use elements::Unreadable;
pub use floats::float_width;
pub use scalars::Scalar;
pub(crate) use strings::{unquote, unquote_text};
pub use types::{Dimension, Signedness};
