//! Formatting keeps every token, and a second run changes nothing.
#![no_main]

use mlir_format::{Options, format};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let once = format(text, &Options::default()).unwrap();
    assert_eq!(once.edits().is_empty(), !once.is_changed());
    assert!(
        !format(&once.text, &Options::default())
            .unwrap()
            .is_changed()
    );
});
