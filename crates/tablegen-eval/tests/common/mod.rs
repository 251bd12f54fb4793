#![allow(dead_code, reason = "each test file uses only some helpers")]

use tablegen_eval::{Diagnostic, Error, Location, Options, Records, evaluate_text};

pub fn accept(text: &str) -> Records {
    evaluate_text("<stdin>", text, &Options::new())
        .unwrap_or_else(|error| panic!("{text}\n{error}"))
}

pub fn fault(result: Result<Records, Error>) -> Diagnostic {
    match result {
        Err(Error::Invalid { diagnostic, .. }) => *diagnostic,
        other => panic!("expected a fault, got {other:?}"),
    }
}

pub fn reject(text: &str) -> Diagnostic {
    fault(evaluate_text("<stdin>", text, &Options::new()))
}

pub fn json(records: &Records) -> String {
    let mut bytes = Vec::new();
    records.write_json(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn quoted(location: &Location) -> &str {
    &location.source()[location.span()]
}

/// The message and the text of each note.
pub fn notes(diagnostic: &Diagnostic) -> Vec<(&str, &str)> {
    let notes = diagnostic.notes.iter();
    notes
        .map(|note| (&*note.message, quoted(&note.location)))
        .collect()
}
