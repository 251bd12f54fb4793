//! What a pattern does not mention is carried over, or the match is skipped.

use mlir_dialects::Dialects;
use mlir_rewrite::{Pattern, Rewrite};
use tree_sitter_mlir::Document;

const HEAD: &str = "func.func @f(%a: i32, %b: i32, %x: f32, %i: index, %j: index, %m: memref<8xf32>, %p: !llvm.ptr) {\n";

/// The new body, or else the reason for a skip.
fn outcome(rewrite: &Rewrite, body: &str) -> String {
    let mut document = Document::parse(format!("{HEAD}{body}\nreturn\n}}")).unwrap();
    let done = rewrite.apply(&document, &Dialects::default());
    if let Some(skipped) = done.skipped.first() {
        return format!("skip: {}", skipped.reason);
    }
    if done.count + done.unchanged == 0 {
        return "no match".to_owned();
    }
    document.edit(&done.edits).unwrap();
    let text = str::from_utf8(document.source()).unwrap();
    text[HEAD.len()..text.len() - "return\n}".len()]
        .trim_end()
        .to_owned()
}

/// Each case is a paragraph: a pattern, a replacement, a body and its outcome, with `=>` between them.
#[track_caller]
fn assert_cases(cases: &str, prepare: fn(Rewrite) -> Rewrite) {
    let mut wrong = String::new();
    for case in cases.split("\n\n") {
        let parts = Vec::from_iter(case.split("=>").map(str::trim));
        let rewrite = prepare(Rewrite::new(Pattern::parse(parts[0]).unwrap(), parts[1]).unwrap());
        let found = outcome(&rewrite, parts[2]);
        if found != parts[3] {
            wrong += &format!("{case}\nbut: {found}\n\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_rest_is_carried_over_or_the_match_is_skipped() {
    assert_cases(include_str!("carry.txt"), |rewrite| rewrite);
}

#[test]
fn on_request_only_what_cannot_be_carried_over_is_dropped() {
    let cases = "arith.addi $x, $y => arith.andi $x, $y => %r = arith.addi %a, %b overflow<nsw> {keep} : i32
=> %r = arith.andi %a, %b {keep} : i32

arith.addi $x, $y => arith.subi $x, $y => %r = arith.addi %a, %b overflow<nsw> : i32
=> %r = arith.subi %a, %b overflow<nsw> : i32

t.a $x => t.b $x => t.a %a fast {k} : i32 => t.b %a : i32

t.a $x => $x => %r = t.a %a {k} : i32 =>

t.a => => t.a {\n  t.b\n} => ";
    assert_cases(cases, Rewrite::dropping_rest);
}

#[test]
fn types_that_are_aliases_follow_their_operands() {
    let text = "!small = i8\n%a = \"t.in\"() : () -> i8\n%b = \"t.in\"() : () -> i64\nt.pair %a, %b : !small, i64";
    for name in ["t.pair", "t.other"] {
        let pattern = Pattern::parse("t.pair $x, $y").unwrap();
        let rewrite = Rewrite::new(pattern, &format!("{name} $y, $x")).unwrap();
        let mut document = Document::read(text).unwrap();
        let done = rewrite.apply(&document, &Dialects::default());
        document.edit(&done.edits).unwrap();
        let last = str::from_utf8(document.source()).unwrap().lines().last();
        assert_eq!(last.unwrap(), format!("{name} %b, %a : i64, !small"));
    }
}
