//! Any overlay is refused or can be used.
#![no_main]

use std::path::Path;

use mlir_dialects::Dialects;
use mlir_semantic::{Options, verify};
use mlir_source::Files;

const SAMPLE: &[u8] = include_bytes!("../../../examples/kernels.mlir");

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (path, mut files) = (Path::new("/fuzz/overlay.toml"), Files::default());
    files.set_unsaved(path, text);
    let mut dialects = Dialects::default().with_files(files);
    if dialects.load_overlay(path).is_ok() {
        verify(SAMPLE, &dialects, &Options::default());
    }
});
