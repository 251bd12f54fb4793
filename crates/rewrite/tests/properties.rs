//! What holds for any pattern and any text. `CASES=100000` makes a longer run.

use fastrand::Rng;
use mlir_dialects::Dialects;
use mlir_rewrite::{Pattern, Rewrite, extract};
use mlir_semantic::{Model, Options, verify};
use tree_sitter_mlir::Document;

use crate::compare::diff;

const SAMPLES: [&str; 2] = [
    include_str!("../../../examples/kernels.mlir"),
    include_str!("../../../bindings/rust/tests/samples/names.mlir"),
];
const NAMES: [&str; 8] = [
    "*",
    "arith.*",
    "arith.addi",
    "arith.constant",
    "\"t.a\"($x)",
    "memref.load",
    "return",
    "$x",
];
const WORDS: [&str; 28] = [
    "$x",
    "$x,",
    "$y",
    "$_",
    "$$r",
    "(arith.constant)",
    "(* $y)",
    "[$$r]",
    "{k = $y}",
    ": $y",
    ": i32",
    "%a",
    "%t =",
    "0",
    "(",
    ")",
    "<",
    ">",
    "{",
    "}",
    ";",
    "\"",
    "é",
    "->",
    "to",
    "@f",
    "loc(",
    "\n",
];

fn seeds() -> impl Iterator<Item = Rng> {
    (0..std::env::var("CASES").map_or(120, |count| count.parse().unwrap())).map(Rng::with_seed)
}

fn phrase(rng: &mut Rng) -> String {
    let pool = &WORDS[..if rng.bool() { 14 } else { WORDS.len() }];
    let words = Vec::from_iter((0..rng.usize(..4)).map(|_| *rng.choice(pool).unwrap()));
    format!("{} {}", rng.choice(NAMES).unwrap(), words.join(" "))
}

fn damaged(rng: &mut Rng) -> Vec<u8> {
    let mut text = rng.choice(SAMPLES).unwrap().as_bytes().to_vec();
    for _ in 0..rng.usize(..3) {
        let at = rng.usize(..text.len() - 3);
        text.splice(at..at + rng.usize(..3), rng.choice(WORDS).unwrap().bytes());
    }
    text
}

#[test]
fn no_rewrite_adds_a_fault() {
    let (dialects, mut rewritten) = (Dialects::default(), 0);
    let faults = |text: &[u8]| verify(text, &dialects, &Options::default()).len();
    for mut rng in seeds() {
        let mut document = Document::parse(damaged(&mut rng)).unwrap();
        for _ in 0..8 {
            let (pattern, mut replacement) = (phrase(&mut rng), phrase(&mut rng));
            // Few random phrases fit a format, and this operation has none.
            if rng.bool() {
                replacement = format!("t.b {}", replacement.split_once(' ').unwrap().1);
            }
            let rewrite = Pattern::parse(&pattern)
                .inspect_err(|error| assert!(pattern.get(error.range.clone()).is_some()))
                .and_then(|pattern| Rewrite::new(pattern, &replacement));
            if let Ok(mut rewrite) = rewrite {
                if rng.usize(..4) > 0 {
                    rewrite = rewrite.dropping_rest();
                }
                let (before, done) = (
                    faults(document.source()),
                    rewrite.apply(&document, &dialects),
                );
                document.edit(&done.edits).unwrap();
                assert!(
                    faults(document.source()) <= before,
                    "{pattern} => {replacement}"
                );
                rewritten += done.count;
            }
        }
    }
    assert!(rewritten > 20, "{rewritten}");
}

#[test]
fn a_broken_text_equals_itself() {
    for mut rng in seeds() {
        let text = String::from_utf8_lossy(&damaged(&mut rng)).into_owned();
        assert_eq!(diff(&text, &text), [""; 0]);
        let document = Document::parse(text).unwrap();
        _ = extract(&Model::of(&document, &Dialects::default()), "@sum");
    }
}

#[test]
fn a_rewrite_to_itself_changes_nothing() {
    let (dialects, mut matches) = (Dialects::default(), 0);
    for mut rng in seeds() {
        let document = Document::parse(damaged(&mut rng)).unwrap();
        let model = Model::of(&document, &dialects);
        let name = rng.choice(model.operations()).unwrap().name();
        let words = Vec::from_iter((0..rng.usize(..3)).map(|_| *rng.choice(&WORDS[..12]).unwrap()));
        for text in [
            format!("{name} $$r"),
            format!("\"{name}\"($$r)"),
            format!("{name} {}", words.join(" ")),
        ] {
            if let Ok(rewrite) = Pattern::parse(&text).and_then(|it| Rewrite::new(it, &text)) {
                let done = rewrite.apply(&document, &dialects);
                assert_eq!(done.edits, [], "{text}");
                matches += done.unchanged;
            }
        }
    }
    assert!(matches > 100, "{matches}");
}

#[test]
fn one_inserted_operation_is_one_line() {
    for mut rng in seeds() {
        let count = rng.usize(2..40);
        let operations = Vec::from_iter(
            (0..count).map(|at| (rng.usize(..3), rng.usize(..=at), rng.usize(..=at))),
        );
        let print = |extra: usize| {
            let number = |value: usize| value + usize::from(value > extra);
            let lines = operations.iter().enumerate().map(|(at, (kind, a, b))| {
                let inserted = if at == extra {
                    format!("%{} = t.new %0\n", at + 1)
                } else {
                    String::new()
                };
                format!(
                    "{inserted}%{} = t.op{kind} %{}, %{}\n",
                    number(at + 1),
                    number(*a),
                    number(*b)
                )
            });
            "%0 = t.first\n".to_owned() + &String::from_iter(lines)
        };
        let extra = rng.usize(..count);
        assert_eq!(
            diff(&print(usize::MAX), &print(extra)),
            [format!("+%{} = t.new %0", extra + 1)]
        );
    }
}
