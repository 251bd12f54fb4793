//! `mlir-syntax lsp`, driven over its protocol as an editor would.

mod editor;

mod capabilities;
mod completion;
mod edits;
mod lit;
mod locations;
mod mlir;
mod projects;
mod protocol;
mod tablegen;
mod tool;
mod unloaded;
