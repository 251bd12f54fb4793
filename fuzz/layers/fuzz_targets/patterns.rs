//! A pattern on the first line, a replacement on the second, and then a module.
#![no_main]

use std::sync::LazyLock;

use mlir_dialects::Dialects;
use mlir_rewrite::{Pattern, Rewrite};
use tree_sitter_mlir::Document;

static DIALECTS: LazyLock<Dialects> = LazyLock::new(Dialects::default);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.splitn(3, '\n');
    let [pattern, replacement, module] = [(); 3].map(|()| parts.next().unwrap_or_default());
    let rewrite = Pattern::parse(pattern)
        .inspect_err(|error| assert!(pattern.get(error.range.clone()).is_some()))
        .and_then(|pattern| Rewrite::new(pattern, replacement));
    if let Ok(rewrite) = rewrite {
        let mut document = Document::parse(module).unwrap();
        let done = rewrite.apply(&document, &DIALECTS);
        document.edit(&done.edits).unwrap();
    }
});
