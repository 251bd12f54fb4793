//! What types and attributes mean: numbers, strings, shapes and elements, seen through aliases.

mod attributes;
mod elements;
mod float_types;
mod floats;
mod nesting;
mod scalars;
mod sparse;
mod strings;
mod types;

pub use elements::Elements;
pub(crate) use elements::{Unreadable, check_shaped};
pub use float_types::FloatFormat;
pub use floats::float_width;
pub use scalars::Scalar;
pub(crate) use sparse::check_sparse;
pub(crate) use strings::{unquote, unquote_text};
pub use types::{Dimension, Signedness};
