use mlir_edit::Changes;
use mlir_project::Config;
use tree_sitter_mlir::Edit;

use crate::assert_edits;

#[track_caller]
fn formats(marked: &str) {
    assert_edits(marked, |text| {
        let (formatted, warnings) = mlir_edit::format(text.as_bytes(), &Config::default()).unwrap();
        let edits = formatted.edits().into_iter();
        Changes {
            edits: Vec::from_iter(edits.map(|it| Edit {
                range: it.range,
                text: it.text,
            })),
            warnings,
            ..Changes::default()
        }
    });
}

#[test]
fn a_place_that_a_test_spells_does_not_move() {
    formats("// CHECK: :[[@LINE+1]]:5)\n    t.a\n«  |»t.b\n");
    formats("// CHECK: :[[# @LINE + 1]]:{{.*}})\n«    |»t.a\n");
    formats("// CHECK: a.mlir\":4:3\n\n\n  t.a\n\n«\n  |»t.b\n");
    formats("// CHECK: a.mlir:4\n\n\n«  |»t.a\n");
    formats("// CHECK: !DILocation(line: 2, column: 3)\n  t.a\n");
    formats("// CHECK: :{{[0-9]+}}:3\n  t.a\n// -----\n«  |»t.a\n");
}

#[test]
fn a_place_that_the_code_spells_is_not_the_files_own() {
    formats("// CHECK: loc(\"a.cc\":2:3) %{{.*}}:2 =\n«  |»t.a loc(\"a.cc\":2:3)\n");
}

#[test]
fn a_line_that_reads_the_spacing_is_listed() {
    formats("// RUN: ‹sed 's/a,%b/a/' %s | mlir-opt›\nt.a %a,«| »%b\n");
    formats("// RUN: ‹mlir-opt %s | diff %s -›\n«  |»t.a\n");
    formats("// RUN: mlir-opt %s | grep t.a\n«  |»t.a\n");
    formats(
        "// RUN: not mlir-opt %s 2>&1 | FileCheck %s\n// CHECK: ‹%a,%b›\n// CHECK: t.a\nt.a %a,«| »%b\n",
    );
}

#[test]
fn a_clause_without_blanks_stays() {
    formats("t.route in=[1] out=(2) of={a} n=3 to=@f as=\"s\" by=fast\n");
}
