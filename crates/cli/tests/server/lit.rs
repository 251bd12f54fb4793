//! RUN lines and FileCheck lines as code.

use crate::editor::{Editor, each};

const TEST: &str = r#"// RUN: opt %s --dry-pond --pass-pipeline='module(dry-pond)' | FileCheck %s
// CHECK: #[[$MAP:.+]] = affine_map
// CHECK-LABEL: @f(
// CHECK: %[[SUM:.+]] = arith.addi %[[X:.+]], {{.*}}
// CHECK-NEXT: return %[[SUM]], %[[X]]
// CHECK-LABEL: @g(
// CHECK: %[[SUM:.+]] = arith.muli
// CHECK: return %[[SUM]] #[[$MAP]]
func.func @f(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
"#;

const PASSES: &str = r#"class Option<string flag, string about> { string argument = flag; string description = about; }
class PassBase<string flag> { string argument = flag; string summary = ""; list<Option> options = []; }
def DryPond : PassBase<"dry-pond"> {
  let summary = "Removes the water";
  let options = [Option<"depth", "How deep">];
}
"#;

#[test]
fn a_variable_leads_to_the_definition_that_holds() {
    let mut editor = Editor::showing("a.mlir", TEST);
    assert_eq!(
        editor.find("definition", "a.mlir", "[[S‸UM]] #"),
        ["a.mlir:7:SUM"]
    );
    assert_eq!(
        editor.find("references", "a.mlir", "[[S‸UM]],"),
        ["a.mlir:4:SUM", "a.mlir:5:SUM"]
    );
    assert!(editor.hover("a.mlir", "[[$M‸AP]]").contains("affine_map"));
}

#[test]
fn a_variable_is_renamed_only_if_each_use_keeps_its_definition() {
    let mut editor = Editor::showing("a.mlir", TEST);
    let renamed = editor.rename("a.mlir", "[[S‸UM]],", "TOTAL");
    assert_eq!(renamed, Ok(vec![TEST.replacen("SUM", "TOTAL", 2)]));
    for (name, reason) in [("X", "another definition"), ("1 A", "not a name")] {
        assert!(
            editor
                .rename("a.mlir", "[[S‸UM]],", name)
                .unwrap_err()
                .contains(reason)
        );
    }
}

#[test]
fn a_dead_line_has_a_quick_fix() {
    let mut editor = Editor::with(&[]);
    let found = editor.open("a.mlir", &TEST.replace("-NEXT:", "-NEXT"));
    assert_eq!(each(&found, "/code"), ["filecheck"]);
    assert_eq!(editor.fixes("a.mlir", "-NE‸XT")[0].1, TEST);
}

#[test]
fn directives_variables_and_operations_are_completed() {
    let mut editor = Editor::showing(
        "a.mlir",
        &format!("{TEST}// CHE\n// CHECK: %[[\n// CHECK: arith.su\n// Some"),
    );
    assert!(
        editor
            .labels("a.mlir", "// CHE‸\n")
            .contains(&"CHECK-NEXT:".into())
    );
    assert_eq!(editor.labels("a.mlir", "%[[‸\n"), ["SUM", "$MAP"]);
    assert!(
        editor
            .labels("a.mlir", "arith.su‸\n")
            .contains(&"arith.subi".into())
    );
    assert!(editor.labels("a.mlir", "Some‸").is_empty());
}

#[test]
fn a_pattern_is_coloured_and_its_operation_explained() {
    let mut editor = Editor::showing(
        "a.mlir",
        "// CHECK-NEXT: %[[A:.+]] = arith.addi {{.*}}, %[[A]]\n",
    );
    let wanted = [
        "CHECK-NEXT keyword",
        "A variable!",
        ".+ regexp",
        ".* regexp",
        "A variable",
    ];
    assert_eq!(editor.tokens("a.mlir"), wanted);
    assert!(editor.hover("a.mlir", "arith.a‸ddi").contains("arith.addi"));
}

#[test]
fn a_flag_names_a_pass() {
    let mut editor = Editor::with(&[("Passes.td", PASSES)]);
    editor.open("a.mlir", TEST);
    let about = editor.hover("a.mlir", "--dry‸-pond");
    assert!(
        about.contains("Removes the water") && about.contains("How deep"),
        "{about}"
    );
    assert_eq!(
        editor.find("definition", "a.mlir", "(dry‸-pond)"),
        ["Passes.td:3:DryPond"]
    );
    assert_eq!(editor.labels("a.mlir", "--d‸ry"), ["dry-pond"]);
}

#[test]
fn an_operation_is_found_across_the_project() {
    let other = "// arith.addi in prose\n%a = \"arith.addi\"() : () -> i32\n";
    let mut editor = Editor::with(&[("a.mlir", ""), ("b.mlir", other)]);
    editor.open("a.mlir", TEST);
    let wanted = [
        "a.mlir:4:arith.addi",
        "a.mlir:10:arith.addi",
        "b.mlir:2:\"arith.addi\"",
    ];
    assert_eq!(
        editor.find("references", "a.mlir", "arith.a‸ddi %x"),
        wanted
    );
    assert_eq!(
        editor.find("references", "a.mlir", "arith.a‸ddi %[["),
        wanted
    );
}
