use mlir_dialects::Dialects;
use mlir_rewrite::{Pattern, Rewrite};
use tree_sitter_mlir::Document;

fn function(body: &str) -> String {
    format!(
        "func.func @f(%a: i32, %x: f32) {{\n  %z = arith.constant 0 : i32\n{body}\n  return\n}}\n"
    )
}

/// Gives the reasons for what was skipped.
#[track_caller]
fn rewrites(pattern: &str, replacement: &str, body: &str, wanted: &str) -> Vec<String> {
    let rewrite = Rewrite::new(Pattern::parse(pattern).unwrap(), replacement).unwrap();
    let results = ["\n", "\r\n"].map(|ending| {
        let mut document = Document::parse(function(body).replace('\n', ending)).unwrap();
        let done = rewrite.apply(&document, &Dialects::default());
        document.edit(&done.edits).unwrap();
        assert_eq!(
            str::from_utf8(document.source()).unwrap(),
            function(wanted).replace('\n', ending)
        );
        done.skipped
    });
    results[0].iter().map(|it| it.reason.clone()).collect()
}

#[test]
fn a_value_takes_over_the_uses_through_a_chain() {
    rewrites(
        "arith.addi $x, (arith.constant 0)",
        "$x",
        "  %b = arith.addi %a, %z : i32\n  %c = arith.addi %b, %z : i32 // Stays.\n  t.use %c, %b",
        "  // Stays.\n  t.use %a, %a",
    );
}

#[test]
fn an_operation_keeps_its_results_types_and_location() {
    let body = "  %b = arith.addi %a, %z : i32 loc(\"l\")\n  %c = \"arith.addi\"(%b, %a) : (i32, i32) -> i32";
    let custom = "  %b = arith.subi %z, %a : i32 loc(\"l\")\n  %c = arith.subi %a, %b : i32";
    rewrites("arith.addi $x, $y", "arith.subi $y, $x", body, custom);
    let generic = "  %b = \"t.n\"(%a) : (i32) -> i32 loc(\"l\")\n  %c = \"t.n\"(%b) : (i32) -> i32";
    rewrites("arith.addi $x, $_", "\"t.n\"($x)", body, generic);
    rewrites(
        "t.a $x, $$r",
        "t.b $$r, $x",
        "  t.a %a\n  t.a %a, %z, %x",
        "  t.b %a\n  t.b %z, %x, %a",
    );
}

#[test]
fn only_a_cast_takes_the_types_of_a_cast() {
    let cast = "  %w = t.wide %a\n  %b = arith.trunci %w : i64 to i32";
    rewrites(
        "arith.trunci (t.wide $x)",
        "arith.addi $x, $x",
        cast,
        "  %w = t.wide %a\n  %b = arith.addi %a, %a : i32",
    );
    rewrites(
        "arith.trunci $x",
        "t.cast $x",
        cast,
        &cast.replace("arith.trunci", "t.cast"),
    );
}

#[test]
fn new_names_never_collide() {
    rewrites(
        "arith.addi $x, $x",
        "%z = arith.constant 1 : i32; arith.shli $x, (arith.andi %z, %z)",
        "  %new = arith.addi %a, %a : i32",
        "  %z_0 = arith.constant 1 : i32\n  %new_1 = arith.andi %z_0, %z_0 : i32\n  %new = arith.shli %a, %new_1 : i32",
    );
}

#[test]
fn only_the_rewrite_that_adds_a_fault_is_skipped() {
    let reasons = rewrites(
        "t.add $x, $y",
        "arith.addi $x, $y",
        "  %b = t.add %a, %a : i32\n  %y = t.add %x, %x : f32\n  %c = t.add %b, %a : i32",
        "  %b = arith.addi %a, %a : i32\n  %y = t.add %x, %x : f32\n  %c = arith.addi %b, %a : i32",
    );
    assert!(
        matches!(&reasons[..], [only] if only.starts_with("it would add a fault")),
        "{reasons:?}"
    );

    let reasons = rewrites(
        "arith.addi $x, $y",
        "arith.cmpi eq, $x, $y",
        "  %b = arith.addi %a, %a : i32\n  %c = arith.addi %a, %z : i32\n  %d = arith.muli %b, %b : i32",
        "  %b = arith.addi %a, %a : i32\n  %c = arith.cmpi eq, %a, %z : i32\n  %d = arith.muli %b, %b : i32",
    );
    assert_eq!(reasons.len(), 1);
}

#[test]
fn nothing_is_lost_in_silence() {
    for (pattern, replacement, body, reason) in [
        (
            "arith.extsi $x",
            "$x",
            "  %w = arith.extsi %a : i32 to i64",
            "its result is `i64`, but `%a` is `i32`",
        ),
        ("t.a", "", "  %b = t.a\n  t.use %b", "its result is used"),
        (
            "t.a",
            "t.b",
            "  t.a {\n    t.c\n  }",
            "its regions would be lost",
        ),
        (
            "t.a",
            "t.b",
            "  t.a\n  %b = arith.addi %a",
            "there is a syntax error near it",
        ),
    ] {
        assert_eq!(rewrites(pattern, replacement, body, body), [reason]);
    }
}

#[test]
fn a_replacement_may_use_only_the_patterns_holes() {
    let error = Rewrite::new(Pattern::parse("t.a $x").unwrap(), "t.b $x, $y").unwrap_err();
    assert_eq!(error.range, 8..10);
}
