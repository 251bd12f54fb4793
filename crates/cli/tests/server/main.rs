//! `mlir-syntax lsp`, driven over its protocol as an editor would.

mod editor;

mod projects;
mod protocol;
mod tablegen;
