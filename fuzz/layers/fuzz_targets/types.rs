//! Reading types and attributes, and verifying what holds them.
#![no_main]

use std::sync::LazyLock;

use mlir_dialects::Dialects;
use mlir_semantic::{Options, verify};

static DIALECTS: LazyLock<Dialects> = LazyLock::new(Dialects::default);

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for fault in verify(text, &DIALECTS, &Options::default()) {
        assert!(text.get(fault.range).is_some());
    }
});
