//! From `.td` files to definitions.

mod archive;
mod fields;
mod file;
mod folder;
mod index;
mod lint;
mod parts;
mod passes;
mod predicates;
mod records;
mod traits;

pub use file::{Declared, Definitions, Loaded, dialect_of, folder_of, is_operation};
pub use folder::Folder;
pub use lint::{DefinitionFault, check_definitions};
pub use passes::{PassFlag, PassOption};
