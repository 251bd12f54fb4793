//! What holds for any input, valid or not.

use fastrand::Rng;
use mlir_format::{Options, format};
use tree_sitter_mlir::lexer::{TokenKind, tokens};

const SAMPLES: [&str; 4] = [
    include_str!("../../../examples/kernels.mlir"),
    include_str!("../../../examples/pond/ripple.mlir"),
    include_str!("../../../bindings/rust/tests/samples/arith.mlir"),
    include_str!("../../../bindings/rust/tests/samples/names.mlir"),
];
const BLANKS: [&str; 9] = [
    " ",
    "  ",
    "   ",
    "\t",
    "\n",
    "\r\n",
    " \n\n\n  ",
    "  // c\n",
    "\n // A-B: c\n",
];
const NOISE: [&str; 24] = [
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "[",
    "]",
    ",",
    ":",
    "=",
    "-",
    "->",
    "\"",
    "%x",
    "^b",
    "!d.t<",
    "#-}",
    "é",
    "\0",
    "\r",
    "\n// -----\n",
    "// @+4\n",
    "\n// mlir-syntax: fmt off\n",
];

/// A sample with other blanks between its tokens, and with this many faults.
fn mangled(rng: &mut Rng, faults: usize) -> Vec<u8> {
    let mut text = rng.choice(SAMPLES).unwrap().as_bytes().to_vec();
    let code = tokens(&text, 0).filter(|token| token.kind != TokenKind::Comment);
    let mut ends: Vec<_> = code.map(|token| token.range.end).collect();
    ends.retain(|&end| text.get(end) == Some(&b' ') && rng.u8(..8) == 0);
    for end in ends.into_iter().rev() {
        text.splice(end..end, rng.choice(BLANKS).unwrap().bytes());
    }
    for _ in 0..faults {
        let at = rng.usize(..text.len());
        let end = (at + rng.usize(..4)).min(text.len());
        text.splice(at..end, rng.choice(NOISE).unwrap().bytes());
    }
    text
}

fn token_texts(text: &[u8]) -> Vec<&[u8]> {
    tokens(text, 0).map(|token| &text[token.range]).collect()
}

#[test]
fn formatting_is_lossless_and_stable_and_its_edits_make_it() {
    let cases = std::env::var("CASES").map_or(400, |count| count.parse().unwrap());
    let mut changed = 0;
    for seed in 0..cases {
        let mut rng = Rng::with_seed(seed);
        let text = mangled(&mut rng, seed as usize % 4);
        let mut options = Options::default();
        options.indent_width = rng.usize(1..=4);
        let once = format(&text, &options)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{}", text.escape_ascii()));
        assert_eq!(token_texts(&once.text), token_texts(&text), "seed {seed}");
        let twice = format(&once.text, &options).unwrap();
        let around = |edit: &tree_sitter_mlir::Edit| {
            let end = once.text.len().min(edit.range.end + 40);
            String::from_utf8_lossy(&once.text[edit.range.start.saturating_sub(120)..end])
        };
        assert_eq!(twice.edits().first().map(around), None, "seed {seed}");

        let mut edited = text.clone();
        for edit in once.edits().into_iter().rev() {
            edited.splice(edit.range, edit.text.bytes());
        }
        assert_eq!(edited, once.text, "seed {seed}");
        changed += u64::from(once.is_changed());
    }
    // Doing nothing would pass all of the above.
    assert!(changed > cases * 8 / 10, "{changed}");
}
