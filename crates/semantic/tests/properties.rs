//! Seeded properties, and the limits.

use std::fmt::Write;

use mlir_dialects::Dialects;
use mlir_semantic::{MAX_TYPE_DEPTH, Model, Options, Ty, verify};
use tree_sitter_mlir::{Code, Diagnostic, Document};

const CASES: [&str; 2] = [
    include_str!("cases/faults.mlir"),
    include_str!("cases/valid.mlir"),
];

/// With any spacing, and as MLIR prints it.
fn random_type(random: &mut fastrand::Rng, depth: usize) -> (String, String) {
    let gap = random.choice(["", " ", "\n  "]).unwrap();
    let scalar = random
        .choice(["i1", "si8", "index", "bf16", "f32"])
        .unwrap();
    let size = random.u32(1..100);
    match random.u8(..if depth == 0 { 3 } else { 5 }) {
        0 => (scalar.to_owned(), scalar.to_owned()),
        1 => (
            format!("vector<{gap}[{size}]{gap}x{scalar}>"),
            format!("vector<[{size}]x{scalar}>"),
        ),
        2 => (
            format!("memref<?{gap}x{size}x{scalar},{gap}0>"),
            format!("memref<?x{size}x{scalar}>"),
        ),
        choice => {
            let ((a, plain_a), (b, plain_b)) = (
                random_type(random, depth - 1),
                random_type(random, depth - 1),
            );
            match choice {
                3 => (
                    format!("tuple<{a}{gap},{b}>"),
                    format!("tuple<{plain_a}, {plain_b}>"),
                ),
                _ => (
                    format!("({a}){gap}->{gap}({b},i1)"),
                    format!("({plain_a}) -> ({plain_b}, i1)"),
                ),
            }
        }
    }
}

#[test]
fn spacing_aliases_and_defaults_do_not_change_a_type() {
    let (mut random, dialects) = (fastrand::Rng::with_seed(1), Dialects::default());
    for _ in 0..300 {
        let ((spaced, plain), (_, other)) =
            (random_type(&mut random, 3), random_type(&mut random, 1));
        let text = |used: &str| {
            format!("!t = {spaced}\n%v = \"t.a\"() : () -> !t\n\"t.b\"(%v) : ({used}) -> ()")
        };
        let document = Document::parse(text(&plain)).unwrap();
        let model = Model::of(&document, &dialects);
        let value = model.operations().next().unwrap().results().next().unwrap();
        assert_eq!(value.ty().map(Ty::text), Some(&*plain));
        let faults = verify(text(&other).as_bytes(), &dialects, &Options::default());
        assert_eq!(faults.is_empty(), other == plain, "{}", text(&other));
    }
}

#[test]
fn broken_text_gives_faults_inside_it() {
    let (mut random, dialects) = (fastrand::Rng::with_seed(2), Dialects::default());
    let sections: Vec<_> = CASES
        .iter()
        .flat_map(|file| file.split("// -----"))
        .collect();
    for _ in 0..3000 {
        let mut text = random.choice(&sections).unwrap().as_bytes().to_vec();
        for _ in 0..random.u8(1..4) {
            let donor = random.choice(&sections).unwrap().as_bytes();
            let (from, at) = (random.usize(..donor.len()), random.usize(..=text.len()));
            let piece = donor[from..].iter().take(random.usize(..30)).copied();
            text.splice(at..text.len().min(at + random.usize(..10)), piece);
        }
        for fault in verify(&text, &dialects, &Options::default()) {
            assert!(text.get(fault.range.clone()).is_some(), "{fault:?}");
        }
    }
}

/// Large enough to be analysed function by function, unless `head` hides them from the layout.
fn large_module(random: &mut fastrand::Rng, mistakes: &[usize], head: &str) -> String {
    let mut text = "!row = vector<4xf32>\nmodule {\n".to_owned();
    for number in 0..60 {
        let mut parts = [
            "!row",
            "%x",
            "return %c : !row",
            &format!("@f{}", random.usize(..60)),
            &format!("@f{number}"),
        ]
        .map(str::to_owned);
        if mistakes.contains(&number) {
            let choice = random.usize(..parts.len());
            parts[choice] = ["vector<8xf32>", "%lost", "", "@lost", "@f0"][choice].to_owned();
        }
        let [ty, value, end, callee, name] = parts;
        let padding = "-".repeat(1200);
        write!(text, "  func.func {name}(%x: !row) -> !row {{{head}\n    // {padding}\n    %n = arith.negf {value} : {ty}\n").unwrap();
        write!(
            text,
            "    %c = call {callee}(%n) : (!row) -> !row\n    {end}\n  }}\n"
        )
        .unwrap();
    }
    text + "}\n"
}

fn gist(faults: &[Diagnostic]) -> Vec<(Code, usize, &str)> {
    faults
        .iter()
        .map(|it| (it.code, it.range.start, &*it.message))
        .collect()
}

/// A comment after a function's brace keeps the reader from cutting out its body, so no operation in it
/// has a shape, and nothing that is worked out for one serves another.
#[test]
fn shared_work_gives_the_faults_of_work_done_afresh() {
    let (dialects, options) = (Dialects::default(), Options::default());
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..20 {
        let mistakes = [random.usize(1..60), random.usize(1..60)];
        let module = |head| large_module(&mut fastrand::Rng::with_seed(round / 4), &mistakes, head);
        let shared = verify(module("      ").as_bytes(), &dialects, &options);
        let afresh = verify(module(" //>é").as_bytes(), &dialects, &options);
        assert!(!afresh.is_empty());
        assert_eq!(gist(&shared), gist(&afresh));
    }
}

#[test]
fn a_misleading_layout_hides_no_definition() {
    let padding = "-".repeat(70_000);
    let text = format!(
        "// {padding}\nfunc.func @f() {{\n  return\n }}\n#a = {{\n  b = 1\n}}\nfunc.func @g() {{\n  t.use #a\n}}\n"
    );
    assert_eq!(
        verify(text.as_bytes(), &Dialects::default(), &Options::default()),
        []
    );
}

#[test]
fn a_deep_or_huge_type_is_refused() {
    let nested = |depth| format!("!t = {}i1{}", "tuple<".repeat(depth), ">".repeat(depth));
    let doubling = (0..100).fold("!t0 = i1\n".to_owned(), |text, n| {
        text + &format!("!t{} = tuple<!t{n}, !t{n}>\n", n + 1)
    });
    let codes = |text: &str| -> Vec<_> {
        verify(text.as_bytes(), &Dialects::default(), &Options::default())
            .iter()
            .map(|it| it.code)
            .collect()
    };
    assert_eq!(codes(&nested(MAX_TYPE_DEPTH - 2)), []);
    assert_eq!(codes(&nested(5000)), [Code::Limit]);
    assert_eq!(codes(&doubling)[0], Code::Limit);
}

#[test]
fn a_change_outside_a_function_reaches_it() {
    let (dialects, options) = (Dialects::default(), Options::default());
    let module = large_module(&mut fastrand::Rng::with_seed(4), &[], "");
    for (old, new) in [
        ("", ""),
        ("@f7(%x: !row) -> !row {", "@f7(%x: !row, %y: i1) -> !row {"),
        ("@f7(%x: !row) -> !row {", "@f7(%x: !row -> !row {"),
        ("func.func @f7(", "func.func @g7("),
        ("module {\n", "module {\n  func.func private @new()\n"),
        ("vector<4xf32>", "vector<4xi32>"),
        ("!row =", "!rows ="),
        ("", ""),
    ] {
        let text = module
            .replacen(old, new, 1)
            .replace("call @f8(", "call @f7(")
            .replace("call @f9(", "call @f7(");
        let faults = verify(text.as_bytes(), &dialects, &options);
        assert_eq!(
            faults.is_empty(),
            new.is_empty() || new.contains("@new"),
            "{new}"
        );
    }
}
