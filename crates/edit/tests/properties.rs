//! What holds for any edit of any test. `CASES=100000` makes a longer run.

use fastrand::Rng;
use mlir_dialects::Dialects;
use mlir_edit::{Changes, Migration, find_definitions, rename};
use mlir_project::Config;
use mlir_rewrite::{Pattern, Rewrite};

const TEST: &str = r#"// RUN: mlir-opt -split-input-file %s --pass=name=f | FileCheck %s
#map = affine_map<(d0) -> (d0)>
// CHECK-LABEL: func @f
// CHECK: %[[A:.*]] = arith.addi {{.*}} {k, t.k = #t<mode a>} :[[@LINE+2]]:3
func.func @f(%a: i32, %m: memref<4xf32>, %i: index) {
  %b = arith.addi %a, // Why.
    %a overflow<nsw> {k, t.k = #t<mode a>} : i32 loc("l")
  %c = affine.load %m[%i + 1] : memref<4xf32>
  // expected-error @+1 {{'t.a' op uses @f}}
  "t.a"(%a, %b) <{p = @f}> ({ t.a %b, %a into [0] : i32, i32 }) : (i32, i32) -> ()
  return
}
// -----
// CHECK: a.mlir:4:3 @f
module @f2 {}
"#;
const SCRAPS: [&str; 16] = [
    "",
    "é",
    "\n",
    "\r\n",
    "{{",
    "}}",
    "[[",
    "]]",
    "\"",
    "@",
    "// CHECK-LABEL: ",
    "{",
    "}",
    ":",
    "%a",
    " -> i32",
];
const WORDINGS: [&str; 10] = [
    "t.a",
    "t.a $x, $y",
    "t.a $y, $x {k}",
    "\"t.a\"($x, $y)",
    "\"t.b\"($y) <{p = 1}>",
    "arith.addi $x, $y {k}",
    "arith.subi $y, (arith.addi $x, $x) : i32",
    "affine.load $x[$y]",
    "* $x, $y",
    "$x",
];

/// The edits fit the text, and each warning has a place in it.
fn assert_sound(text: &[u8], changes: &Changes) {
    changes.applied_to(text);
    for warning in changes.all_warnings() {
        assert!(text.get(warning.range.clone()).is_some(), "{warning:?}");
    }
}

#[test]
fn edits_and_warnings_fit_any_text() {
    let (dialects, mut edits) = (Dialects::default(), 0);
    for seed in 0..std::env::var("CASES").map_or(100, |count| count.parse().unwrap()) {
        let (mut rng, mut text) = (Rng::with_seed(seed), TEST.as_bytes().to_vec());
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..text.len() - 3);
            text.splice(at..at + rng.usize(..3), rng.choice(SCRAPS).unwrap().bytes());
        }
        let mut all = Vec::new();
        let name = rng.choice(["@f", "@f2", "%a", "#map"]).unwrap();
        for place in find_definitions(&text, &dialects, name, |_| true).unwrap() {
            all.extend(rename(&text, &dialects, place.start, "other").unwrap());
        }
        let (old, new) = rng
            .choice([
                ("t", "u"),
                ("t.a", "u.b"),
                ("#t.mode", "#u.kind"),
                ("arith.addi", "arith.muli"),
            ])
            .unwrap();
        all.push(
            Migration::new(old, new)
                .unwrap()
                .apply(&text, &dialects)
                .unwrap(),
        );
        let pattern = Pattern::parse(rng.choice(WORDINGS).unwrap());
        if let Ok(mut rewrite) =
            pattern.and_then(|it| Rewrite::new(it, rng.choice(WORDINGS).unwrap()))
        {
            if rng.bool() {
                rewrite = rewrite.dropping_rest();
            }
            all.push(mlir_edit::rewrite(&text, &rewrite, &dialects).unwrap());
        }
        for changes in all {
            assert_sound(&text, &changes);
            edits += changes.edits.len();
        }
        mlir_edit::format(&text, &Config::default()).unwrap();
    }
    assert!(edits > 200, "{edits}");
}
