use mlir_dialects::Dialects;
use mlir_rewrite::Pattern;
use mlir_semantic::Model;
use tree_sitter_mlir::Document;

const CUSTOM: &str = "\
!cell = i32
#one = 0x1 : i32
func.func @f(%a: !cell, %m: memref<4x?xf32>, %i: index, %j: index) -> i32 {
  %one = arith.constant #one
  %twice = arith.addi %a, %a overflow<nsw> : !cell
  %same = arith.muli %twice, %one {tag = [1, 2]} : i32
  %less = arith.cmpi slt, %a, %same : i32
  %wide = arith.extsi %a : i32 to i64
  scf.for %k = %i to %j step %i {
    %x = memref.load %m[%k, %j] : memref<4 x ? x f32>
  }
  %r = call @f(%a, %m, %i, %j) : (i32, memref<4x?xf32>, index, index) -> i32
  return %r : i32
}";

const GENERIC: &str = r#""func.func"() <{function_type = (i32, memref<4x?xf32>, index, index) -> i32, sym_name = "f"}> ({
^bb0(%a: i32, %m: memref<4x?xf32>, %i: index, %j: index):
  %one = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %twice = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<nsw>}> : (i32, i32) -> i32
  %same = "arith.muli"(%twice, %one) {tag = [1, 2]} : (i32, i32) -> i32
  %less = "arith.cmpi"(%a, %same) <{predicate = 2 : i64}> : (i32, i32) -> i1
  %wide = "arith.extsi"(%a) : (i32) -> i64
  "scf.for"(%i, %j, %i) ({
  ^bb0(%k: index):
    %x = "memref.load"(%m, %k, %j) : (memref<4x?xf32>, index, index) -> f32
  }) : (index, index, index) -> ()
  %r = "func.call"(%a, %m, %i, %j) <{callee = @f}> : (i32, memref<4x?xf32>, index, index) -> i32
  "func.return"(%r) : (i32) -> ()
}) : () -> ()"#;

/// Each match as its name and its holes.
fn found(pattern: &Pattern, text: &str) -> String {
    let document = Document::parse(text).unwrap();
    let model = Model::of(&document, &Dialects::default());
    let matches = pattern.find(&model);
    assert!(matches.is_empty() || pattern.may_match(text.as_bytes()));
    let shown = matches.iter().map(|it| {
        let holes = it
            .holes()
            .iter()
            .map(|hole| format!(" {}={}", hole.name(), hole.text()));
        it.operation().name().to_owned() + &String::from_iter(holes)
    });
    Vec::from_iter(shown).join("; ")
}

#[test]
fn both_spellings_match_alike() {
    let mut wrong = Vec::new();
    for (pattern, wanted) in [
        ("arith.addi $x, $x", "arith.addi x=%a"),
        ("arith.muli $x, $x", ""),
        ("arith.addi $x", ""),
        ("arith.addi $x, $y, $z", ""),
        ("arith.*i $x, (arith.constant 1)", "arith.muli x=%twice"),
        ("arith.muli $x, (arith.constant 2)", ""),
        ("arith.muli (arith.addi $x, $x), $_", "arith.muli x=%a"),
        (
            "\"arith.muli\"($x, ($c = \"arith.constant\"() <{value = 1}>))",
            "arith.muli x=%twice c=%one",
        ),
        (
            "$r = arith.addi %a, $$rest : $t",
            "arith.addi r=%twice rest=%a t=i32",
        ),
        ("arith.addi $$_ overflow<nsw>", "arith.addi"),
        ("arith.addi $$_ overflow<nuw>", ""),
        ("arith.constant 1 : i32", "arith.constant"),
        ("arith.constant 1 : i64", ""),
        ("arith.constant 1.0", ""),
        ("* {tag = [1, $n]}", "arith.muli n=2"),
        ("* {tag = [2, 1]}", ""),
        ("arith.cmpi slt, $a, $b : i32", "arith.cmpi a=%a b=%same"),
        ("arith.cmpi $p, $_, $_", "arith.cmpi p=slt"),
        ("arith.cmpi $a, $_", "arith.cmpi a=%a"),
        ("arith.cmpi sgt", ""),
        ("arith.cmpi {predicate = 2}", "arith.cmpi"),
        ("arith.cmpi : (i32, i32) -> i1", "arith.cmpi"),
        (
            "arith.extsi $_ : $from to $to",
            "arith.extsi from=i32 to=i64",
        ),
        ("arith.extsi $_ : $t to $t", ""),
        (
            "memref.load $m[$$at] : memref<4x$_xf32>",
            "memref.load m=%m at=%k, %j",
        ),
        ("memref.load $m[$i]", ""),
        ("memref.load $m, $_, $last", "memref.load m=%m last=%j"),
        (
            "scf.for $k = $from to $_ step $from",
            "scf.for k=%k from=%i",
        ),
        ("func.call @f($first, $$_)", "func.call first=%a"),
        ("call $f($$_)", "func.call f=@f"),
        ("call @g", ""),
        ("call @f()", ""),
        ("func.func @f", "func.func"),
        ("func.func $_($_, $$rest)", "func.func rest=%m, %i, %j"),
        ("return (func.call)", "func.return"),
        ("memref.*", "memref.load"),
    ] {
        for text in [CUSTOM, GENERIC] {
            let found = found(&Pattern::parse(pattern).unwrap(), text);
            if found != wanted {
                wrong.push((pattern, text == GENERIC, found));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn filters_narrow_the_matches() {
    let any = || Pattern::parse("*").unwrap();
    for text in [CUSTOM, GENERIC] {
        assert_eq!(
            found(&any().inside(Pattern::parse("scf.*").unwrap()), text),
            "memref.load"
        );
        assert_eq!(found(&any().of_type("i1").unwrap(), text), "arith.cmpi");
        assert_eq!(
            found(&any().unused(), text),
            "arith.cmpi; arith.extsi; memref.load"
        );
    }
}

#[test]
fn an_unknown_dialect_needs_no_definition() {
    let text = "%a = p.const 3 : !p.t<4>\n%b = p.pour %a into %a[0, 1] {k = @s} : !p.t<4>";
    for (pattern, wanted) in [
        ("p.pour (p.const $n) into $_[0, $i]", "p.pour n=3 i=1"),
        ("p.pour $x, $x {k = @s} : !p.t<$n>", "p.pour x=%a n=4"),
        ("p.pour $_ into $_[1, 0]", ""),
        ("p.pour $_ into $_[0]", ""),
    ] {
        assert_eq!(
            found(&Pattern::parse(pattern).unwrap(), text),
            wanted,
            "{pattern}"
        );
    }
}

#[test]
fn a_generic_operation_has_successors_but_no_clauses() {
    let text = "\"t.a\"(%a, %b) : (i1, i1) -> ()\n\"cf.br\"(%a)[^x] : (i1) -> ()";
    assert_eq!(
        found(&Pattern::parse("t.a ins($x) outs($_)").unwrap(), text),
        "t.a x=%a"
    );
    assert_eq!(
        found(&Pattern::parse("cf.br $to($x)").unwrap(), text),
        "cf.br to=^x x=%a"
    );
}

#[test]
fn an_error_points_into_the_pattern() {
    for (pattern, place) in [
        ("", 0..0),
        ("$x, $y", 0..2),
        ("a.b $x, (a.c 1", 8..9),
        ("a.b $x]", 6..7),
        ("a.b $, $y", 4..5),
        ("a.b $x,", 6..7),
        ("a.b \"open", 4..9),
        ("a.b $x, $$x", 8..11),
        ("a.b; a.c", 3..4),
    ] {
        assert_eq!(
            Pattern::parse(pattern).unwrap_err().range,
            place,
            "{pattern}"
        );
    }
}

#[test]
fn two_slashes_in_a_body_are_part_of_the_type() {
    let document = Document::parse("t.a : !t.l<http://a>, i32\nt.b : !t.l<http://b>, i32").unwrap();
    let model = Model::of(&document, &Dialects::default());
    let pattern = Pattern::parse("* : !t.l<http://b>, $t").unwrap();
    let matches = pattern.find(&model);
    let holes = Vec::from_iter(matches.iter().map(|it| it.hole("t").unwrap().text()));
    assert_eq!(holes, ["i32"]);
}

#[test]
fn numbers_and_types_are_compared_by_what_they_mean() {
    let bits = "%a = arith.constant 0x3F800000 : f32";
    for (pattern, text, is_found) in [
        ("arith.constant 1.0", bits, true),
        ("arith.constant 0x3f800000", bits, true),
        ("arith.constant 1065353216", bits, false),
        (
            "arith.constant 0x3F800000 : f32",
            "%a = arith.constant 1.0 : f32",
            true,
        ),
        ("arith.constant 1", "%a = arith.constant 0x1 : f32", false),
        (
            "arith.constant 1.0",
            "%a = \"arith.constant\"() <{value = 0x3C00 : f16}> : () -> f16",
            true,
        ),
        (
            "arith.constant dense<1.0>",
            "%a = arith.constant dense<0x3F80> : vector<2xbf16>",
            true,
        ),
        ("* {k = 1 : i64}", "t.a {k = 1}", true),
        ("* {k = 0.5}", "t.a {k = 0x3F000000 : f32}", true),
        ("* {k = {a = $x, b = 2}}", "t.a {k = {b = 2, a = 1}}", true),
        ("* {k = #t.v<1.1>}", "t.a {k = #t.v<1.10>}", false),
        ("* : memref<4xf32, 0>", "t.a : memref<4xf32>", true),
        ("* : memref<$_xf32, 0>", "t.a : memref<4xf32>", true),
        (
            "* : memref<4xf32, 1>",
            "t.a : memref<4xf32, affine_map<(i) -> (i)>, 1>",
            true,
        ),
        ("* : memref<4xf32>", "t.a : memref<4xf32, 1>", false),
    ] {
        assert_eq!(
            !found(&Pattern::parse(pattern).unwrap(), text).is_empty(),
            is_found,
            "{pattern} in {text}"
        );
    }
}

#[test]
fn a_hole_takes_a_whole_expression() {
    let text = "%i = t.a\nt.load %i[(%i + 1) floordiv 2, symbol(%i), -%i]";
    let holes = found(&Pattern::parse("t.load $_[$a, $b, $c]").unwrap(), text);
    assert_eq!(holes, "t.load a=(%i + 1) floordiv 2 b=symbol(%i) c=-%i");
}
