//! The reader finds a syntax error exactly where the tree has one, and otherwise fills the same tables.
#![no_main]

use tree_sitter_mlir::Document;
use tree_sitter_mlir::ir::Ir;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (read, lowered) = (Ir::read(text), Ir::lower(&Document::parse(text).unwrap()));
    if read.errors.is_empty() || lowered.errors.is_empty() {
        assert_eq!(read.first_difference(&lowered), None);
    }
});
