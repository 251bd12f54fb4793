//! What the formatter writes, rule by rule.

use mlir_format::{Options, format};

fn formatted(text: &str) -> String {
    String::from_utf8(format(text.as_bytes(), &Options::default()).unwrap().text).unwrap()
}

#[track_caller]
fn becomes(text: &str, wanted: &str) {
    assert_eq!(formatted(text), wanted);
    assert_eq!(formatted(wanted), wanted);
}

#[track_caller]
fn stays(text: &str) {
    becomes(text, text);
}

#[test]
fn builtin_syntax_is_spaced_as_mlir_prints_it() {
    becomes(
        "func.func   @f ( %a : i32,%b :tensor< 4xf32 , #e > )->( i32 )attributes{ k=[1 ,2] }{\n\
         %r : 2=\"t.a\" (%a) [^b]<{p=1:i8}>({\n^b ( %x : i32 ) :\n}){u}:(i32)->(i1,i1)loc(\"f\" : 1 : 2)\n}",
        "func.func @f(%a: i32, %b: tensor<4xf32, #e>) -> (i32) attributes {k = [1, 2]} {\n  \
         %r:2 = \"t.a\"(%a)[^b] <{p = 1 : i8}> ({\n  ^b(%x: i32):\n  }) {u} : (i32) -> (i1, i1) loc(\"f\":1:2)\n}",
    );
    becomes(
        "#m=affine_map<(d0,d1)[s0]->(d0*2+d1-1,-d0 mod 2)>\n#s=affine_set<(d0):(d0>=0,d0==1)>",
        "#m = affine_map<(d0, d1)[s0] -> (d0 * 2 + d1 - 1, -d0 mod 2)>\n#s = affine_set<(d0) : (d0 >= 0, d0 == 1)>",
    );
    becomes(
        "#a = [array<i32 : 1,2>,strided<[1],offset : ?>,dense<[(1, 2),(3,4)]>:tensor<2xcomplex<i8>>,@a::@b]",
        "#a = [array<i32: 1, 2>, strided<[1], offset: ?>, dense<[(1,2), (3,4)]> : tensor<2xcomplex<i8>>, @a::@b]",
    );
}

#[test]
fn a_use_has_a_spaced_colon_and_a_definition_keeps_its_own() {
    becomes(
        "t.f @f(%a: i32, %b : i32) {\nt.op ins(%a: i32) new(%c: i32) key(k: %a: i32)\n}",
        "t.f @f(%a: i32, %b : i32) {\n  t.op ins(%a : i32) new(%c: i32) key(k: %a: i32)\n}",
    );
}

#[test]
fn an_unknown_habit_stays() {
    stays("%a = t.op <a,b ,  c> : !d.t< a,b   c >, !d.t <x>");
    stays("t.op {k = #d.a<  \n\n\n x=1,\n     y>}");
    stays("t.op offset: [0], %a[0:4] kind=#d.k, {dim=%a} %i<=%j name{X} { arith.addf }");
    stays("%x = gpu.thread_id  x\nscf.for %i = %a to %b step %c  : i32 {\n}");
}

#[test]
fn lines_that_go_on_hang_or_keep_their_alignment() {
    becomes(
        "func.func @f(%a : i32,\n             %b : i32,\n%c: i32) {\n%long=t.op ins(%a)\n           outs(%b)\n: i32\n}",
        "func.func @f(%a: i32,\n             %b: i32,\n    %c: i32) {\n  %long = t.op ins(%a)\n               outs(%b)\n      : i32\n}",
    );
    stays("cf.switch %a : i32, [\n  default: ^a,\n  // Last.\n  4: ^b\n]");
    stays("scf.index_switch %a\ncase 2 {\n  scf.yield\n}\ndefault {\n}");
    stays("linalg.reduce ins(%a : i8)\n  (%x: i8) {\n    linalg.yield %x : i8\n  }");
    stays(
        "{-#\n  dialect_resources: {\n    builtin: {\n      w: \"0x01000000\"\n    }\n  }\n#-}\n",
    );
}

#[test]
fn blank_lines_shrink_unless_a_comment_counts_them() {
    becomes("\n\n\nt.a  \n \n\t\n\nt.b\n\n\n", "\nt.a\n\nt.b\n\n");
    stays("// expected-error @+3 {{x}}\n\n\nt.a\n\n\n// CHECK: [[@LINE-3]]\n");
}

#[test]
fn comments_keep_their_bytes_and_their_alignment() {
    becomes(
        "module {\n//  a ,b  \nt.a// c\n      // last\n}",
        "module {\n  //  a ,b  \n  t.a // c\n  // last\n}",
    );
    stays("// CHECK-LABEL: f\nmodule {\n//       CHECK: a\n  t.a\n//  CHECK-NEXT: b\n  t.b\n}");
    stays("module {\n       // CHECK: a\n  // CHECK-NEXT: b\n  t.a\n}");
    becomes(
        "t.a %a,%b,%c  // CHECK: a\nt.b \"é\"       // CHECK: b",
        "t.a %a, %b, %c  // CHECK: a\nt.b \"é\"         // CHECK: b",
    );
}

#[test]
fn endings_and_a_byte_order_mark_stay() {
    becomes(
        "\u{feff} module{ \r\n\tt.a // c\r\n\r\n\r\n t.b\n\0}",
        "\u{feff}module {\r\n  t.a // c\r\n\r\n  t.b\n\0}",
    );
}

#[test]
fn two_slashes_in_a_body_hide_nothing_after_it() {
    let text = "t.op : !t.link<http://a>,i32\n";
    becomes(text, "t.op : !t.link<http://a>, i32\n");
    let edits = format(text.as_bytes(), &Options::default())
        .unwrap()
        .edits();
    assert_eq!((edits.len(), edits[0].range.start), (1, 25));
}

#[test]
fn a_token_that_the_tree_parts_stays_whole() {
    stays("t.op ?xt.next\n");
}

#[test]
fn a_stretch_can_be_switched_off() {
    becomes(
        " t.a  %a\n // mlir-syntax: fmt off\n t.b  %a,%b \n\n\n // mlir-syntax: fmt on\n t.c  %a",
        "t.a %a\n // mlir-syntax: fmt off\n t.b  %a,%b \n\n\n // mlir-syntax: fmt on\nt.c %a",
    );
}

#[test]
fn only_the_broken_operation_stays() {
    for broken in [
        "%b  = arith.addi %a  %a:i32",
        "%b  = \"t.b\"(%a  : i32",
        "%b  = t.b  [%a,",
    ] {
        let text = format!("func.func @f(){{\n%a=t.a\n      {broken}\n%c=t.c\n}}\n");
        let wanted = format!("func.func @f() {{\n  %a = t.a\n      {broken}\n  %c = t.c\n}}\n");
        becomes(&text, &wanted);
        let faults = format(text.as_bytes(), &Options::default()).unwrap().faults;
        assert_eq!(faults.len(), 1, "{broken}");
    }
    becomes(
        "module  {\nt.a  %a\n// -----\n t.b  %b",
        "module  {\nt.a  %a\n// -----\nt.b %b",
    );
}

#[test]
fn edits_are_least_and_can_be_confined() {
    let text = b"t.a  %a \n\n\n   t.b %a,%b\n";
    let formatted = format(text, &Options::default()).unwrap();
    let pairs = |edits: Vec<tree_sitter_mlir::Edit>| {
        Vec::from_iter(edits.into_iter().map(|it| (it.range, it.text)))
    };
    let all = [
        (3..4, ""),
        (7..8, ""),
        (10..11, ""),
        (11..14, ""),
        (21..21, " "),
    ]
    .map(|(range, text)| (range, text.to_owned()));
    assert_eq!(pairs(formatted.edits()), all);
    assert_eq!(pairs(formatted.edits_within(0..9)), all[..2]);
    assert_eq!(pairs(formatted.edits_within(15..15)), all[3..]);
}
