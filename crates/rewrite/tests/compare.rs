use mlir_rewrite::{Listing, changes};
use tree_sitter_mlir::Document;

/// The lines that go and come.
pub fn diff(old: &str, new: &str) -> Vec<String> {
    let texts = [old, new];
    let listings = texts.map(|text| {
        let mut listing = Listing::default();
        listing.add(&Document::parse(text).unwrap(), 0);
        listing
    });
    let mut lines = Vec::new();
    for (gone, come) in changes(&listings[0], &listings[1]) {
        for (side, sign, units) in [(0, '-', gone), (1, '+', come)] {
            let line = |unit| listings[side].line(unit, texts[side].as_bytes());
            lines
                .extend(units.map(|unit| {
                    format!("{sign}{}", String::from_utf8(line(unit)).unwrap().trim())
                }));
        }
    }
    lines
}

#[test]
fn names_aliases_locations_and_spacing_are_no_change() {
    let old = "#m = affine_map<(d0) -> (d0)>\n!t = i32\nfunc.func @f(%a: !t loc(#l)) {\n  %r:2 = t.a %a {m = #m} loc(#l)\n\
               t.br ^x(%r#1)\n^x(%b: i32):\n  return\n} loc(#l)\n#l = loc(unknown)";
    let new = "\u{feff}func.func @f( %0 : i32 ) { // Comment.\r\n %1, %2 = t.a %0\r\n {m=affine_map<(d0)->(d0)>}\r\n\
               t.br ^bb1(%2)\r\n^bb1(%3: i32): func.return }";
    assert_eq!(diff(old, new), [""; 0]);
    assert_eq!(
        diff(old, &new.replace("^bb1(%2)", "^bb1(%1)")),
        ["-t.br ^x(%r#1)", "+t.br ^bb1(%1)"]
    );
    assert_eq!(diff(old, &old.replace("!t = i32", "!t = i64")).len(), 2);
}

#[test]
fn a_change_does_not_spread_to_its_users() {
    let old = "%0 = t.c 1\n%1 = t.n %0\n%2 = t.n %1\nt.use %2";
    let inserted = "%0 = t.c 1\n%1 = t.n %0\n%2 = t.c 1\n%3 = t.n %1\nt.use %3";
    assert_eq!(diff(old, inserted), ["+%2 = t.c 1"]);
    assert_eq!(
        diff(old, &old.replace("c 1", "c 2")),
        ["-%0 = t.c 1", "+%0 = t.c 2"]
    );
    assert_eq!(
        diff(old, &old.replace("use %2", "use %1")),
        ["-t.use %2", "+t.use %1"]
    );
}

#[test]
fn an_operation_that_becomes_like_its_neighbour_is_the_only_change() {
    let chain = |names: [&str; 3]| {
        let [a, b, c] = names;
        format!("%0 = t.c\n%1 = t.{a} %0\n%2 = t.{b} %1\n%3 = t.{c} %2\nt.use %3, %2, %1")
    };
    let (old, new) = (chain(["x", "x", "z"]), chain(["y", "x", "z"]));
    assert_eq!(diff(&old, &new), ["-%1 = t.x %0", "+%1 = t.y %0"]);
    assert_eq!(diff(&new, &old), ["-%1 = t.y %0", "+%1 = t.x %0"]);
}

#[test]
fn two_slashes_in_a_body_hide_no_change() {
    let old = "%0 = t.c\n%1 = t.c\nt.op !t.link<http://a>, %0 : i32";
    for (from, to) in [("a>", "b>"), (", %0", ", %1"), ("i32", "i64")] {
        assert_eq!(diff(old, &old.replace(from, to)).len(), 2, "{to}");
    }
}

#[test]
fn long_literals_are_compared_by_their_elements() {
    let constant = |separator: &str, last: &str| {
        format!(
            "t.c dense<[{}{last}]>",
            ["1.0", separator].concat().repeat(1000)
        )
    };
    assert_eq!(
        diff(&constant(",", "2.0"), &constant(",\n  ", "2.00e+00")),
        [""; 0]
    );
    assert_eq!(
        diff(&constant(", ", "2.0"), &constant(", ", "2.5")).len(),
        2
    );
}

#[test]
fn what_mlir_prints_alike_is_no_change() {
    let generic = |entries: &str| format!("\"t.a\"() {{{entries}}} : () -> ()");
    for (old, new, is_same) in [
        (
            "x = 1, y = {b, a = 2.0}",
            "y = {a = 2.0 : f64, b = unit}, \"x\" = 0x1 : i64",
            true,
        ),
        (
            "m = affine_map<(i, j)[n] -> (j + n)>",
            "m = affine_map<(d0, d1)[s0] -> (d1 + s0)>",
            true,
        ),
        (
            "m = affine_map<(i, j) -> (j)>",
            "m = affine_map<(j, i) -> (j)>",
            false,
        ),
        (
            "t = memref<4xf32, 0>, s = \"\\41\", b = 1 : i1",
            "t = memref<4xf32>, s = \"A\", b = true",
            true,
        ),
        ("t = memref<4xf32, 1>", "t = memref<4xf32>", false),
        ("f = 0x3F800000 : f32", "f = 1.0 : f32", true),
        (
            "f = dense<0x3C00> : vector<2xf16>",
            "f = dense<1.0> : vector<2xf16>",
            true,
        ),
        ("f = 0x7FC00000 : f32", "f = 0x7FC00001 : f32", false),
        ("x = 1", "x = 1 : i32", false),
        ("v = #t.v<1.10>", "v = #t.v<1.1>", false),
        (
            "v = #t.v<{a = 1, b = 2}>",
            "v = #t.v<{b = 2, a = 1}>",
            false,
        ),
    ] {
        assert_eq!(
            diff(&generic(old), &generic(new)).is_empty(),
            is_same,
            "{old}"
        );
    }
    assert!(!diff("t.a <1.10>", "t.a <1.1>").is_empty());
    assert!(!diff("t.a order {x, y}", "t.a order {y, x}").is_empty());
}

#[test]
fn a_move_does_not_spread_to_its_users() {
    let (old, new) = (
        "%0 = t.c 1\n%1 = t.c 2\nt.use %0, %1",
        "%0 = t.c 2\n%1 = t.c 1\nt.use %1, %0",
    );
    let lines = diff(old, new);
    assert!(
        lines.len() == 2 && lines.iter().all(|line| line.contains("t.c")),
        "{lines:?}"
    );
    assert!(diff(old, &new.replace("%1, %0", "%1, %1")).contains(&"+t.use %1, %1".to_owned()));
}

#[test]
fn a_list_of_equal_elements_is_a_splat() {
    let constant = |elements: &str| format!("t.c dense<{elements}> : tensor<2x1xi8>");
    assert_eq!(diff(&constant("[[1], [1]]"), &constant("1")), [""; 0]);
    assert_eq!(diff(&constant("[[1], [2]]"), &constant("1")).len(), 2);
}

#[test]
fn resources_are_a_line_of_their_own() {
    let old = "t.a \"{-#\" // {-#\n{-# dialect_resources: {t: {one: \"0x01\"}} #-}\nt.b";
    let changed = diff(old, &old.replace("0x01", "0x02"));
    assert_eq!(
        changed[0],
        "-{-# dialect_resources: {t: {one: \"0x01\"}} #-}"
    );
    assert_eq!(changed.len(), 2);
}
