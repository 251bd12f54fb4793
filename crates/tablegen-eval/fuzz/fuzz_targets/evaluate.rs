//! Any text gives records that print, or a diagnostic that points into the text.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tablegen_eval::{Error, Options, evaluate_text};

fuzz_target!(|text: &str| {
    // The fuzzer must not read whatever files it can name.
    if text.contains("include") {
        return;
    }
    match evaluate_text("fuzz.td", text, &Options::new().work_limit(100_000)) {
        Ok(records) => records.write_json(std::io::sink()).unwrap(),
        Err(Error::Invalid { diagnostic, .. }) => {
            let notes = diagnostic.notes.iter().map(|note| &note.location);
            for location in notes.chain([&diagnostic.location]) {
                assert!(location.source().get(location.span()).is_some());
            }
        }
        Err(error) => panic!("{error}"),
    }
});
