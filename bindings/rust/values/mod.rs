//! What types and attributes mean: numbers, strings, shapes and elements, seen through aliases.

mod attributes;
mod elements;
mod float_types;
mod floats;
mod literal;
mod nesting;
pub(crate) mod scalars;
mod sparse;
mod strings;
mod types;
mod written_type;

pub use elements::Elements;
pub(crate) use elements::Unreadable;
pub use float_types::FloatFormat;
pub use floats::float_width;
pub(crate) use literal::WrittenLiteral;
pub use scalars::Scalar;
pub(crate) use scalars::ScalarType;
pub(crate) use strings::unquote_text;
pub use types::{Dimension, Signedness};
