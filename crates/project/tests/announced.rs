//! Which faults an `expected-error` accounts for.

use mlir_project::{Config, Project};
use mlir_source::Files;

/// The text of each fault that is still reported.
fn reported(body: &str) -> Vec<String> {
    let text = format!(
        "// RUN: x-opt -split-input-file -verify-diagnostics %s\n{}",
        body.replace("ERROR", "// expected-error@+1 {{x}}\n")
    );
    let (project, _) = Project::load(Config::default(), Files::default());
    let findings = project.check_mlir(text.as_bytes()).findings;
    findings
        .into_iter()
        .map(|finding| text[finding.diagnostic.range].to_owned())
        .collect()
}

#[test]
fn an_announcement_covers_its_operation_and_what_mlir_never_reaches() {
    for body in [
        "ERROR \"t.a\"(\n%x) : (i32) -> ()",
        "func.func @f() {\nERROR t.a stuff\nt.b %later\n}",
        "ERROR %a = arith.constant 1 :\n\n// more\n}",
        "// expected-error@unknown {{x}}\nt.a %x",
    ] {
        assert_eq!(reported(body), [""; 0], "{body}");
    }
}

#[test]
fn other_faults_are_reported() {
    for body in [
        "ERROR t.a %x\n// -----\nt.a %y",
        "ERROR \"t.a\"(%x) : (i32) -> ()\n\"t.b\"(%y) : (i32) -> ()",
        "ERROR \"t.a\"() : () -> ()\n\"t.b\"(%y) : (i32) -> ()",
        "t.f {\nERROR t.a\n}\nt.g {\nt.b %y\n}",
        "// expected-warning@+1 {{x}}\nt.a %y",
    ] {
        assert_eq!(reported(body), ["%y"], "{body}");
    }
}
