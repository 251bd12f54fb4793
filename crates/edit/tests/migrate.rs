use fastrand::Rng;
use mlir_dialects::Dialects;
use mlir_edit::{Changes, Migration};

use crate::{assert_edits, side};

fn changes(old: &str, new: &str, text: &str) -> Changes {
    let migration = Migration::new(old, new).unwrap();
    migration
        .apply(text.as_bytes(), &Dialects::default())
        .unwrap()
}

fn migrated(old: &str, new: &str, text: &str) -> String {
    String::from_utf8(changes(old, new, text).applied_to(text.as_bytes())).unwrap()
}

/// The way back must restore the text.
#[track_caller]
fn migrates(old: &str, new: &str, marked: &str) {
    assert_edits(marked, |text| changes(old, new, text));
    assert_eq!(migrated(new, old, &side(marked, 1)), side(marked, 0));
}

#[test]
fn an_operation_moves_with_its_checks() {
    let text = r#"// RUN: opt --pass=‹p.add› %s | FileCheck %s --check-prefixes=CHECK,ALT
// Prose about p.add stays.
// CHECK: %[[A:.*]] = «p.add|p.plus» %a, @p.add, !p.add, p.add_more, p.add.x
// ALT-COUNT-2: "«p.add|p.plus»"(%a) {{«p\.add|p\.plus»}} {note = "about ‹p.add›"}
// CHECK-NEXT: = «add|plus» %a
// OTHER: p.add
// expected-error @+1 {{'«p.add|p.plus»' op is wrong}}
%a = «p.add|p.plus» {ops = ["«p.add|p.plus»"], note = ‹"!p.add"›} : !p.add
%b = "«p.add|p.plus»"(%a) : (i1) -> i1
"#;
    migrates("p.add", "p.plus", text);
}

#[test]
fn a_part_of_the_name_is_listed() {
    migrates(
        "p.add",
        "p.plus",
        "// CHECK: xp.add\n// CHECK: ‹add›\n«p.add|p.plus»",
    );
    let checks = "// CHECK: ‹pond.fi›\n// CHECK: ‹ill› %a\n// CHECK: ‹pond.›{{(‹fill›|drain)}}\n// CHECK-NOT: ‹pou›\n// CHECK: pond.{{.*}}\n";
    migrates(
        "pond.fill",
        "pond.pour",
        &format!("{checks}«pond.fill|pond.pour»"),
    );
    migrates("p.add", "p.plus", "// CHECK: ‹p.add›\np.add_more");
    let checks =
        "// CHECK: «pond|lake».\n// CHECK-NOT: ‹pond›\n// CHECK: ‹ond.a›\n// CHECK: pond<4>\n";
    migrates("pond", "lake", &format!("{checks}«pond|lake».a"));
    migrates(
        "pond",
        "lake",
        "// CHECK: {‹mud = 1, «pond|lake».k› = 2}\n«pond|lake».a",
    );
    let checks = "// CHECK: #p<«mode|style» a> #p<‹mod›{{.*}}>\n";
    migrates(
        "#p.mode",
        "#p.style",
        &format!("{checks}t.a #p<«mode|style» a>"),
    );
}

#[test]
fn a_string_that_is_just_the_name_follows_it() {
    let text = r#"// CHECK: match ops{["«p.add|p.plus»", "p.add_more"]}
%a = t.match ops{["«p.add|p.plus»", "p.add_more"]}"#;
    migrates("p.add", "p.plus", text);
    migrates(
        "p.add",
        "p.plus",
        r#""t.f"() {sym_name = ‹"p.add"›, ‹"p.add"› = 1} : () -> ()"#,
    );
}

#[test]
fn a_key_changes_only_on_its_operation() {
    let text = r#"// CHECK: p.fill %[[A:.*]] {«depth|level» = 1, more = {‹depth› = 2}}
// CHECK: p.fill {{.*}} {
// CHECK-SAME: «depth|level» = 1
// CHECK: p.drain {depth = 1}
// CHECK: {‹depth› = 1}
// CHECK: p.fill {‹«depth|level»› = 1, fast}
// expected-error {{needs '‹depth›'}}
p.fill {«depth|level» = 1, more = {depth = 2}, at = #p.spot<depth = 3>}
"p.fill"() <{«depth|level»}> ({
  p.drain {depth = 1}
}) {"«depth|level»" = 2} : () -> ()
p.fill ‹depth› = 4
"#;
    assert_edits(text, |text| changes("p.fill{depth}", "p.fill{level}", text));
    let both = "p.fill {‹depth› = 1, level = 2}";
    assert_edits(both, |text| changes("p.fill{depth}", "p.fill{level}", text));
}

#[test]
fn a_parameter_changes_only_in_its_attribute() {
    let text = "// CHECK: #[[L:.*]] = #p.grid<{«order|ranks» = [{{.*}}], in = #p.row<{order = [0]}>
// CHECK: ‹order› = [1]
#a = #p.grid<{set = affine_set<(d0) : (d0 >= 0)>, «order|ranks» = [0], in = #p.row<{order = [0]}>}>
#b = #p.row<order = 1, in = #p.grid<«order|ranks» = 2>, bare = <‹order› = 3>>
t.a {order = #p<grid<«order|ranks» = 1>>, b = #p<grid «order|ranks» = 1>} : !p.grid<order = 1>
";
    assert_edits(text, |text| {
        changes("#p.grid<order>", "#p.grid<ranks>", text)
    });
    for (old, new) in [
        ("p.a{k}", "p.b{l}"),
        ("p.a{k}", "p.a"),
        ("p{k}", "p{l}"),
        ("p.a{}", "p.a{l}"),
    ] {
        assert!(Migration::new(old, new).is_err(), "{old} {new}");
    }
}

#[test]
fn a_new_fault_is_warned_of() {
    let text = "%a = t.a\n%b = «arith.addi|arith.andi» %a, %a ‹overflow›<nsw> : i32";
    migrates("arith.addi", "arith.andi", text);
}

#[test]
fn a_change_to_another_known_operation_may_change_what_a_pass_does() {
    let text = "// RUN: opt -lower %s | FileCheck %s\n// CHECK: ‹llvm.add›\n%a = t.a\n%b = «arith.addi|arith.subi» %a, %a : i32";
    migrates("arith.addi", "arith.subi", text);
}

#[test]
fn a_broken_text_migrates_back() {
    let scraps = [
        "(",
        "}",
        "\"",
        "é",
        "\n",
        "// CHECK: ",
        "{{",
        "[[",
        "<",
        "@f",
    ];
    for mut rng in (0..60).map(Rng::with_seed) {
        let mut text = include_str!("../../../examples/kernels.mlir")
            .as_bytes()
            .to_vec();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..text.len() - 3);
            text.splice(at..at + rng.usize(..3), rng.choice(scraps).unwrap().bytes());
        }
        let text = String::from_utf8_lossy(&text);
        let there = migrated("arith", "maths", &text);
        assert_ne!(there, text);
        assert_eq!(migrated("maths", "arith", &there), text);
    }
}

#[test]
fn a_name_without_its_dialect_stays_short_if_it_can() {
    let text = "func.func @f() {\n  // CHECK: «return|leave»\n  ‹«return|leave»›\n}\nq.func @g() {\n  return\n}";
    assert_eq!(
        migrated("func.return", "func.leave", "func.func @f() {\n  return\n}"),
        "func.func @f() {\n  leave\n}"
    );
    migrates(
        "func.return",
        "func.leave",
        text.split("\nq.").next().unwrap(),
    );
    let text = "func.func @f() {\n  return\n}\nq.func @g() {\n  return\n}";
    assert_eq!(
        migrated("func.return", "r.exit", text),
        text.replacen("return", "r.exit", 1)
    );
    assert_eq!(
        migrated("func.func", "r.func", "func.func @f() {\n  return\n}"),
        "r.func @f() {\n  func.return\n}"
    );
}

#[test]
fn a_dialect_takes_its_types_and_attributes_along() {
    let text = "// CHECK: «p|q».a {{.*}} !«p|q».t<p> #«p|q»<k> pp.a p. %p.x\n\
                %p.x = «p|q».a {«p|q».flag, k = #«p|q»<k 1>} : !o.t<!«p|q».t>, !pp.t\n\
                {-# dialect_resources: { «p|q»: { b: \"0x01000000\" } } #-}";
    migrates("p", "q", text);
}

#[test]
fn a_type_is_not_an_attribute_of_the_same_name() {
    let text = "// CHECK: !«p.t|p.u»<1> #p.t p.t\n%a = p.t #p.t : !«p.t|p.u»<1>, !p<«t|u»<1>>, !p.tt, !p.box<‹t›>";
    migrates("!p.t", "!p.u", text);
    assert!(Migration::new("!p.t", "p.t").is_err());
    assert!(Migration::new("p.a", "p.b c").is_err());
}
