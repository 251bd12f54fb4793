//! RUN lines, CHECK lines, sections and pass logs, with what the commands do to them.
#![no_main]

use std::sync::LazyLock;

use mlir_dialects::Dialects;
use mlir_edit::Migration;
use mlir_passes::{Log, Timeline};
use mlir_project::{Config, Dumps, sections};
use mlir_rewrite::{Listing, changes, extract};
use mlir_semantic::Model;
use tree_sitter_mlir::Document;

static DIALECTS: LazyLock<Dialects> = LazyLock::new(Dialects::default);

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let migration = Migration::new("arith.addi", "t.add").unwrap();
    let mut reached = 0;
    for section in sections(text) {
        assert!(reached <= section.range.start && section.range.len() == section.text.len());
        reached = section.range.end;
        section.announced_lines();
        let document = Document::parse(section.text).unwrap();
        let model = Model::of(&document, &DIALECTS);
        _ = extract(&model, "@f");
    }
    migration.apply(text, &DIALECTS).unwrap().applied_to(text);
    for name in mlir_edit::find_definitions(text, &DIALECTS, "@f", |_| true).unwrap() {
        if let Ok(changes) = mlir_edit::rename(text, &DIALECTS, name.start, "g").unwrap() {
            changes.applied_to(text);
        }
    }
    _ = mlir_edit::format(text, &Config::default());

    _ = Timeline::of(&Log::from_reader("log".as_ref(), text).unwrap());
    let mut last = Listing::default();
    for dump in Dumps::new(text) {
        let mut listing = Listing::default();
        listing.add(&Document::parse(dump.unwrap().text).unwrap(), 0);
        assert!(changes(&listing, &listing).is_empty());
        changes(&last, &listing);
        last = listing;
    }
});
