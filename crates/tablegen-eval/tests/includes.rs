//! Includes and the preprocessor.

mod common;

use std::fs;

use common::{fault, notes, quoted};
use tablegen_eval::{Error, Options, Records, evaluate_file};

/// Evaluates `main.td` among these files, with the folders `.`, `first` and `second` to search.
fn evaluate(files: &[(&str, &str)], defines: &[&str]) -> Result<Records, Error> {
    let root = tempfile::tempdir().unwrap();
    let dirs = ["", "first", "second"].map(|dir| root.path().join(dir));
    dirs.iter().for_each(|dir| fs::create_dir_all(dir).unwrap());
    for (name, text) in files {
        fs::write(root.path().join(name), text).unwrap();
    }
    let options = Options::new()
        .include_dirs(dirs)
        .defines(defines.iter().copied());
    evaluate_file(root.path().join("main.td"), &options)
}

fn names(records: Result<Records, Error>) -> Vec<String> {
    records
        .unwrap()
        .iter()
        .map(|record| record.name().to_owned())
        .collect()
}

#[test]
fn the_first_folder_wins() {
    let files = [
        ("main.td", "include \"a.td\" include /* gap */\n\"b.td\""),
        ("first/a.td", "def First;"),
        ("second/a.td", "def Second;"),
        ("second/b.td", "def B; // no final newline"),
    ];
    assert_eq!(names(evaluate(&files, &[])), ["First", "B"]);
}

#[test]
fn an_include_may_stand_between_any_tokens() {
    let files = [
        ("main.td", "def R { int a = include \"a.td\"; }"),
        ("a.td", "7"),
    ];
    let records = evaluate(&files, &[]).unwrap();
    assert_eq!(
        records.get("R").unwrap().field("a").unwrap().as_int(),
        Some(7)
    );
}

#[test]
fn macros_cross_files_and_come_from_options() {
    let main = "include \"a.td\"\n#ifdef A\ndef A;\n#endif\n#ifdef B\ndef B;\n#else\ninclude \"c.td\"\n#endif";
    let files = [("main.td", main), ("a.td", "#define A"), ("c.td", "def C;")];
    assert_eq!(names(evaluate(&files, &[])), ["A", "C"]);
    assert_eq!(names(evaluate(&files[..2], &["B"])), ["A", "B"]);
}

#[test]
fn a_guard_ends_a_cycle() {
    let main = "#ifndef MAIN\n#define MAIN\ninclude \"main.td\"\ndef Once;\n#endif\n";
    assert_eq!(names(evaluate(&[("main.td", main)], &[])), ["Once"]);
}

#[test]
fn a_cycle_is_refused() {
    let files = [
        ("main.td", "include \"a.td\""),
        ("a.td", "include \"main.td\""),
    ];
    let diagnostic = fault(evaluate(&files, &[]));
    assert_eq!(
        diagnostic.message,
        "include cycle: `main.td` includes itself"
    );
    assert_eq!(notes(&diagnostic), [("included from here", "\"a.td\"")]);
}

#[test]
fn a_long_chain_is_refused() {
    let file = |number| {
        (
            format!("{number}.td"),
            format!("include \"{}.td\"", number + 1),
        )
    };
    let mut chain: Vec<_> = (0..250).map(file).collect();
    chain[0].0 = "main.td".to_owned();
    let files: Vec<_> = chain
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect();
    assert_eq!(
        fault(evaluate(&files, &[])).message,
        "includes nest deeper than the limit of 200"
    );
}

#[test]
fn a_fault_lists_the_includes() {
    let files = [
        ("main.td", "// one\ninclude \"a.td\""),
        ("a.td", "def A;\ninclude \"b.td\""),
        ("b.td", "\n\ndef B : Missing;"),
    ];
    let diagnostic = fault(evaluate(&files, &[]));
    let location = &diagnostic.location;
    assert!(location.path().ends_with("b.td"));
    assert_eq!((location.line(), quoted(location)), (3, "Missing"));
    assert_eq!(
        notes(&diagnostic),
        [
            ("included from here", "\"b.td\""),
            ("included from here", "\"a.td\"")
        ]
    );
}

#[test]
fn an_unreadable_root_is_no_fault_in_the_input() {
    assert!(matches!(evaluate(&[], &[]), Err(Error::Read { .. })));
}
