//! The chunks of `cases/valid.td` and `cases/invalid.td`.
//!
//! `cases/valid.jsonl` holds llvm-tblgen's output for each valid chunk. To write it again, run
//! `scripts/compare_tablegen.py --record crates/tablegen-eval/tests/cases/valid.td`.

mod common;

use common::{accept, json, reject};

fn chunks(text: &str) -> Vec<&str> {
    text.split("// -----\n").collect()
}

fn valid_cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    let chunks = chunks(include_str!("cases/valid.td"));
    let outputs: Vec<_> = include_str!("cases/valid.jsonl").lines().collect();
    assert_eq!(chunks.len(), outputs.len());
    chunks.into_iter().zip(outputs)
}

#[test]
fn valid_cases_give_the_json_of_llvm_tblgen() {
    for (text, expected) in valid_cases() {
        assert_eq!(json(&accept(text)).trim_end(), expected, "{text}");
    }
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    for (text, expected) in valid_cases() {
        let saved = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
        assert_eq!(json(&accept(&saved)).trim_end(), expected, "{text}");
    }
}

#[test]
fn invalid_cases_are_rejected_with_their_cause() {
    for text in chunks(include_str!("cases/invalid.td")) {
        let expected = text
            .lines()
            .find_map(|line| line.strip_prefix("// error: "));
        assert_eq!(Some(&*reject(text).message), expected, "{text}");
    }
}
