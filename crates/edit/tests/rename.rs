use mlir_dialects::Dialects;
use mlir_edit::{find_definitions, rename};

use crate::assert_edits;

const PRINT: &str = "// RUN: mlir-opt -split-input-file %s | FileCheck %s\n";
const PASS: &str = "// RUN: mlir-opt -some-pass %s | FileCheck %s\n";

/// Renames the first thing that is called `old`.
#[track_caller]
fn renames(old: &str, new: &str, marked: &str) {
    let dialects = Dialects::default();
    assert_edits(marked, |text| {
        let found = find_definitions(text.as_bytes(), &dialects, old, |_| true).unwrap();
        rename(text.as_bytes(), &dialects, found[0].start, new)
            .unwrap()
            .unwrap()
    });
}

#[test]
fn a_label_follows_its_own_symbol() {
    for label in [
        "func @«f|g»",
        "@«f|g»(",
        "«f|g»",
        "func «f|g»",
        "sym_name = \"«f|g»\"",
        "@«f|g»{{.*}}()",
    ] {
        renames(
            "@f",
            "g",
            &format!("{PRINT}// CHECK-LABEL: {label}\nmodule @«f|g» {{}}"),
        );
    }
    let pair = "// CHECK-LABEL: @«foo|bar»\nmodule @«foo|bar» {}\n// CHECK-LABEL: @foo\nmodule @foo_2 {}\n";
    renames("@foo", "bar", pair);
    renames(
        "@foo",
        "bar",
        "// CHECK-LABEL: @foo\nmodule @foo_2 {}\n// CHECK-LABEL: @«foo|bar»\nmodule @«foo|bar» {}",
    );
    renames(
        "@foo_2",
        "bar",
        "// CHECK-LABEL: @foo\nmodule @foo {}\n// CHECK-LABEL: @‹foo›\nmodule @«foo_2|bar» {}",
    );
    renames(
        "@foo",
        "bar",
        "module @«foo|bar» {}\n// CHECK-LABEL: @«foo|bar»\nmodule @foo_2 {}\n// CHECK-LABEL: @foo",
    );
}

#[test]
fn a_use_follows_the_function_that_its_line_is_about() {
    let text = "func.func private @«f|g»()\nfunc.func private @f2()
// CHECK-LABEL: @a\n// CHECK: call @«f|g»\nfunc.func @a() {\n  call @«f|g»() : () -> ()\n  return\n}
// CHECK-LABEL: @b\n// CHECK: call @f\nfunc.func @b() {\n  call @f2() : () -> ()\n  return\n}
// CHECK-LABEL: @c\n// CHECK: call @‹f›\n// CHECK: call @«f|g»()
func.func @c() {\n  call @f2() : () -> ()\n  call @«f|g»() : () -> ()\n  return\n}";
    renames("@f", "g", text);
}

#[test]
fn what_may_be_made_from_the_name_is_listed() {
    let text = "// RUN: x-opt --run=\"entry-point=‹entry›\" %s | FileCheck %s
// CHECK: @‹entry_kernel› @‹_mlir_ciface_entry› \"‹entry›\" {{.*}}‹ntry›( %entry [[entry]] @entry_way @sentry
// expected-error @+1 {{'‹entry›' and @«entry|go» differ}}
module @«entry|go» attributes {t.name = ‹\"entry\"›} {}\nmodule @entry_way {}";
    renames("@entry", "go", text);
    renames(
        "@main",
        "go",
        "// RUN: ‹mlir-runner %s›\nmodule @«main|go» {}",
    );
    renames("@main", "go", &format!("{PRINT}module @«main|go» {{}}"));
    renames(
        "@a",
        "b",
        "// RUN: ‹mlir-opt %s --library=%S/other.mlir›\nmodule @«a|b» {}",
    );
    renames("@a", "bb", "// CHECK-NOT: @‹b›\nmodule @«a|bb» {}");
    renames(
        "@a",
        "b1",
        "module @«a|b1» {}\n// CHECK-LABEL: @‹b›\nmodule @b {}",
    );
}

#[test]
fn an_option_that_picks_names_by_a_part_is_listed() {
    renames(
        "@a_gpu_b",
        "c",
        "// RUN: mlir-opt --pass='module=.*‹gpu.›*' %s\nmodule @«a_gpu_b|c» {}",
    );
    renames(
        "@wide_add",
        "add",
        "// RUN: mlir-opt --pass=prefix=‹wide_› %s\nmodule @«wide_add|add» {}",
    );
}

#[test]
fn a_new_name_stays_text_in_a_pattern() {
    renames(
        "@f",
        "\"a b\"",
        "// CHECK: @«f|\"a b\"»(\nmodule @«f|\"a b\"» {}",
    );
    renames(
        "@f",
        "\"{{a}}\"",
        "// CHECK: @‹f›(\nmodule @«f|\"{{a}}\"» {}",
    );
    renames(
        "@\"a b\"",
        "f",
        "// CHECK: @«\"a b\"|f»(\nmodule @«\"a b\"|f» {}",
    );
}

#[test]
fn a_value_is_listed_only_where_the_output_may_have_its_name() {
    renames(
        "%x",
        "y",
        &format!("{PASS}// CHECK: %x =\n%«x|y» = arith.constant 1 : i32"),
    );
    renames(
        "%wire",
        "y",
        &format!("{PASS}// CHECK: ‹%wire› =\n%«wire|y» = hw.wire : i1"),
    );
    renames(
        "%ab",
        "y",
        "// expected-error @+1 {{use of '‹%ab›'}}\n%«ab|y» = arith.constant 1 : i32",
    );
    renames(
        "#map",
        "m",
        &format!("{PASS}// CHECK: #map =\n#«map|m» = 1"),
    );
    renames(
        "%x",
        "long",
        "// CHECK: ‹:[[@LINE+1]]:6)›\n%«x|long» = arith.constant 1 : i32",
    );
}
