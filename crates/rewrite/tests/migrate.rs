use mlir_dialects::Dialects;
use mlir_rewrite::internal::{Migrated, Migration, edited};
use mlir_semantic::Model;
use tree_sitter_mlir::Document;

/// The new text, and what was left.
fn migrated<'t>(old: &str, new: &str, text: &'t str) -> (String, Vec<&'t str>) {
    let (migration, mut done) = (Migration::new(old, new).unwrap(), Migrated::default());
    let document = Document::parse(text).unwrap();
    migration.add_module(&Model::of(&document, &Dialects::default()), 0, &mut done);
    migration.finish(
        text.as_bytes(),
        &["CHECK".to_owned(), "ALT".to_owned()],
        &mut done,
    );
    let text_after = String::from_utf8(edited(text.as_bytes(), &done.edits)).unwrap();
    (
        text_after,
        done.unsure.into_iter().map(|it| &text[it.range]).collect(),
    )
}

/// `«old|new»` marks each change. The way back must restore the text.
#[track_caller]
fn migrates(old: &str, new: &str, marked: &str, unsure: &[&str]) {
    let side = |side: usize| -> String {
        let parts = marked.split(['«', '»']).enumerate();
        parts
            .map(|(at, part)| {
                if at % 2 == 0 {
                    part
                } else {
                    part.split('|').nth(side).unwrap()
                }
            })
            .collect()
    };
    assert_eq!(migrated(old, new, &side(0)), (side(1), unsure.to_vec()));
    assert_eq!(migrated(new, old, &side(1)).0, side(0));
}

#[test]
fn an_operation_moves_with_its_checks() {
    let text = r#"// RUN: opt --pass=p.add %s | FileCheck %s --check-prefixes=CHECK,ALT
// Prose about p.add stays.
// CHECK: %[[A:.*]] = «p.add|p.plus» %a, @p.add, !p.add, p.add_more, p.add.x
// ALT-COUNT-2: "«p.add|p.plus»"(%a) {{«p\.add|p\.plus»}} {note = "about p.add"}
// CHECK-NEXT: = «add|plus» %a
// OTHER: p.add
// expected-error @+1 {{'«p.add|p.plus»' op is wrong}}
%a = «p.add|p.plus» {name = "p.add"} : !p.add
%b = "«p.add|p.plus»"(%a) : (i1) -> i1
%c = p.add_more %a
"#;
    migrates("p.add", "p.plus", text, &["p.add", "p.add", "\"p.add\""]);
}

#[test]
fn a_bare_word_in_a_check_stays_if_it_may_be_another_operation() {
    migrates(
        "p.add",
        "p.plus",
        "// CHECK: xp.add\n// CHECK: add\n«p.add|p.plus»",
        &["add"],
    );
}

#[test]
fn a_name_without_its_dialect_stays_short_if_it_can() {
    let text = "func.func @f() {\n  // CHECK: «return|leave»\n  «return|leave»\n}\nq.func @g() {\n  return\n}";
    assert_eq!(
        migrated("func.return", "func.leave", "func.func @f() {\n  return\n}").0,
        "func.func @f() {\n  leave\n}"
    );
    migrates(
        "func.return",
        "func.leave",
        text.split("\nq.").next().unwrap(),
        &[],
    );
    let text = "func.func @f() {\n  return\n}\nq.func @g() {\n  return\n}";
    assert_eq!(
        migrated("func.return", "r.exit", text).0,
        text.replacen("return", "r.exit", 1)
    );
    assert_eq!(
        migrated("func.func", "r.func", "func.func @f() {\n  return\n}").0,
        "r.func @f() {\n  func.return\n}"
    );
}

#[test]
fn a_dialect_takes_its_types_and_attributes_along() {
    let text = "// CHECK: «p|q».a {{.*}} !«p|q».t<p> #«p|q»<k> pp.a p. %p.x\n\
                %p.x = «p|q».a {«p|q».flag, k = #«p|q»<k 1>} : !o.t<!«p|q».t>, !pp.t\n\
                {-# dialect_resources: { «p|q»: { b: \"0x01000000\" } } #-}";
    migrates("p", "q", text, &[]);
}

#[test]
fn a_type_is_not_an_attribute_of_the_same_name() {
    let text = "// CHECK: !«p.t|p.u»<1> #p.t p.t\n%a = p.t #p.t : !«p.t|p.u»<1>, !p<«t|u»<1>>, !p.tt, !p.box<t>";
    migrates("!p.t", "!p.u", text, &["t"]);
    assert!(Migration::new("!p.t", "p.t").is_err());
    assert!(Migration::new("p.a", "p.b c").is_err());
}
