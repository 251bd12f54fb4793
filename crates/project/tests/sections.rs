//! Test files and logs, cut as their tools cut them.

use mlir_project::{Dumps, Excuse, Moment, check_prefixes, sections};

/// The lines of each section that are neither comments nor blank.
fn code(text: &str) -> Vec<String> {
    let lines = |text: &[u8]| {
        let text = String::from_utf8_lossy(text);
        let lines = text.lines().map(str::trim);
        let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
        lines.collect::<Vec<_>>().join("|")
    };
    sections(text.as_bytes())
        .iter()
        .map(|section| lines(&section.text))
        .collect()
}

#[test]
fn run_lines_decide_whether_markers_split() {
    for (run, splits) in [
        ("", true),
        ("// RUN: x-opt %s | FileCheck %s", false),
        ("// RUN: x-opt %s -split-input-file", true),
        (
            "// RUN: x-opt \\\r\n// RUN:  --split-input-file %s|FileCheck %s",
            true,
        ),
        ("// RUN: x-opt %s | x-opt --split-input-file", false),
        ("// RUN: cat %s | x-opt --split-input-file", true),
        ("// RUN: x-opt --split-input-file<%s", true),
        ("// RUN: x-run --Xcompiler,--split-input-file %s", true),
        (
            "// DEFINE: %{f} = -split-input-file\n// DEFINE: %{c} = x-opt %s %{f}\n// RUN: %{c}",
            true,
        ),
        (
            "// DEFINE: %{f} = -split-input-file\n// REDEFINE: %{f} =\n// RUN: x-opt %s %{f}",
            false,
        ),
        ("// RUN: %if asserts %{ x-opt %s %}", false),
        ("// RUN: x-opt %s %if a && b %{-split-input-file%}", true),
        (
            "// RUN: %if a %{x-opt %s%} %else %{%if b %{x-opt -split-input-file %s%}%}",
            true,
        ),
        ("// RUN: %opt %s", true),
        ("// RUN: x-opt %s.bc | FileCheck %s", true),
    ] {
        let wanted: &[_] = if splits { &["a", "b"] } else { &["a|b"] };
        assert_eq!(code(&format!("{run}\na\n// -----\nb")), wanted, "{run}");
    }
}

#[test]
fn only_working_markers_split() {
    assert_eq!(
        code("a\n// ------\nb\n// ----- two\nc\n// ---\nd"),
        ["a|b|c|d"]
    );
    assert_eq!(
        code("a // -----\r\nb\n// CHECK: // -----\nc"),
        ["a", "b", "c"]
    );
    let custom = "// RUN: x-opt --split-input-file=\"# \"\"==\" %s\na\n// -----\nb\n# ==\nc";
    assert_eq!(code(custom), ["a|b", "c"]);
}

#[test]
fn parts_stand_alone_and_have_their_own_flags() {
    let text = "// RUN: split-file %s %t\n// RUN: x-opt -split-input-file %t/a.mlir\n// RUN: not x-opt %t/b\n\
        //--- a.mlir\na\n// -----\nb\n//--- x.py\nprint()\n#--- b\nc\n// -----\nd\n//--- notes\ntext";
    assert_eq!(code(text), ["a", "b", "c|d"]);
    let excuses: Vec<_> = sections(text.as_bytes())
        .iter()
        .map(|section| section.excuse)
        .collect();
    assert_eq!(excuses, [None, None, Some(Excuse::RunWithNot)]);
}

#[test]
fn some_tests_are_excused() {
    for (head, excuse) in [
        (
            "// RUN: x-opt %s\n// XFAIL: *",
            Some(Excuse::ExpectedToFail),
        ),
        (
            "// RUN: not --crash x-opt %s 2>&1 | FileCheck %s",
            Some(Excuse::RunWithNot),
        ),
        (
            "// RUN: (x-opt %s || true) 2>&1 | FileCheck %s",
            Some(Excuse::RunWithNot),
        ),
        ("// RUN: x-opt %s | not FileCheck %s", None),
        ("// RUN: x-opt %s\n// RUN: not x-opt %t", None),
        (
            "// RUN: sed 's/T|U/f32/' %s | x-opt",
            Some(Excuse::Template),
        ),
        ("// RUN: sed s/a/b/ %s | x-opt\n// RUN: x-opt %s", None),
        (
            "// RUN: x-opt %s\n// UNSUPPORTED: true",
            Some(Excuse::Disabled),
        ),
        ("// RUN: x-opt %s\n// UNSUPPORTED: system-windows", None),
        ("t.a \"// XFAIL: *\"", None),
    ] {
        assert_eq!(sections(head.as_bytes())[0].excuse, excuse, "{head}");
    }
}

#[test]
fn expected_errors_point_at_lines() {
    let body = "a // expected-error {{x}}\n// expected-error-re @+2 {{x}}\nno\nb\nc\n\
        // expected-note@above {{x}}\n// expected-error@above {{x}}\n// expected-error @below {{x}}\r\n\
        // expected-remark@below {{x}}\nd\n// expected-error: no\n// expected-error@unknown {{x}}";
    let announced = |run: &str| {
        let text = format!("// RUN: x-opt %s {run}\n{body}");
        let lines = sections(text.as_bytes())[0].announced_lines();
        lines
            .into_iter()
            .map(|line| text[line].chars().take(1).collect())
            .collect::<Vec<String>>()
    };
    assert_eq!(announced("--verify-diagnostics"), ["a", "b", "c", "d", ""]);
    assert!(announced("").is_empty());
}

#[test]
fn prefixes_come_from_run_lines() {
    let text =
        b"// RUN: x | FileCheck %s -check-prefix A --check-prefixes=B,C\n// RUN: x | FileCheck %s";
    assert_eq!(check_prefixes(text), ["A", "B", "C", "CHECK"]);
    assert_eq!(
        check_prefixes(b"// RUN: x | FileCheck --check-prefix=A %s"),
        ["A"]
    );
    assert_eq!(check_prefixes(b""), ["CHECK"]);
}

const LOG: &str = "\
Starting up.
\x1b[1m// -----// IR Dump Before CSE (cse) ('func.func' operation: @f) //----- //\x1b[0m
#m = 1
func.func @f() {
  \x1b[0;32mreturn\x1b[0m
}

\x1b[1min.mlir:1:1: \x1b[0;1;31merror: \x1b[0mno good
func.func @f() {
^
in.mlir:1:1: note: see current operation:
\"func.func\"() ({
^bb0:
  \"func.return\"() : () -> ()
}) : () -> ()
// -----// IR Dump After CSE Failed (cse) //----- //
t.a
Stack dump:
0.\tProgram arguments: x-opt
 #0 0x1 main (/x-opt+0x1)
// -----// IR Dump After Inliner: inline{max=4} //----- //
module {
}

#m = 2
module {
}
";

#[test]
fn a_log_is_read_dump_by_dump() {
    let wanted = [
        "#m = 1|func.func @f() {|return|}",
        "t.a",
        "module {|}",
        "#m = 2|module {|}",
    ];
    assert_eq!(code(LOG), wanted);
    assert_eq!(code(&LOG.replace('\n', "\r\n")), wanted);
    let sections = sections(LOG.as_bytes());
    let header = |at: usize| sections[at].dump.clone().unwrap();
    assert_eq!(
        (header(0).moment, &*header(0).pass),
        (Moment::Before, "CSE")
    );
    assert_eq!(header(0).scope.unwrap(), "'func.func' operation: @f");
    assert_eq!(
        (header(1).has_failed, &*header(1).argument.unwrap()),
        (true, "cse")
    );
    assert_eq!(
        (&*header(2).pass, &*header(2).argument.unwrap()),
        ("Inliner", "inline")
    );
    assert_eq!(header(2).options.unwrap(), "max=4");
    assert_eq!(sections[3].dump, None);
}

#[test]
fn streaming_agrees_and_offsets_hold_on_shuffled_logs() {
    let mut random = fastrand::Rng::with_seed(1);
    let lines: Vec<_> = LOG.split_inclusive('\n').collect();
    for _ in 0..2000 {
        let mut text: String = (0..random.usize(..30))
            .map(|_| *random.choice(&lines).unwrap())
            .collect();
        text += lines[1];
        let whole = sections(text.as_bytes());
        let streamed: Vec<_> = Dumps::new(text.as_bytes()).map(Result::unwrap).collect();
        assert_eq!(whole.len(), streamed.len(), "{text}");
        for (section, dump) in whole.iter().zip(streamed) {
            assert_eq!(
                (section.range.start as u64, &*section.text),
                (dump.start, &*dump.text)
            );
            assert_eq!(
                dump.line as usize,
                text[..section.range.start].matches('\n').count() + 1
            );
            let mut pairs = section.text.iter().zip(text[section.range.clone()].bytes());
            assert!(pairs.all(|(&kept, written)| kept == written || kept == b' '));
        }
    }
}

#[test]
fn nothing_is_certain_where_a_run_line_tolerates_or_hides_the_reading() {
    for (run, excuse) in [
        (
            "x-opt %s --verify-diagnostics=only-expected",
            Some(Excuse::OnlyExpected),
        ),
        ("x-opt %s --verify-diagnostics=all", None),
        ("%S/join.sh %s %t", Some(Excuse::Template)),
        ("%python %S/expand %s | x-opt", Some(Excuse::Template)),
        ("bash run %s | FileCheck %s", Some(Excuse::Template)),
        ("%cut %s %t\n//--- one.mlir", Some(Excuse::Template)),
        ("x-opt %s\n//--- one.mlir", None),
        ("x-opt %s | %python check.py", None),
        ("x-opt %s\n// RUN: %python check.py %s", None),
    ] {
        let text = format!("// RUN: {run}\nt.op\n");
        assert_eq!(sections(text.as_bytes())[0].excuse, excuse, "{run}");
    }
}

const HEADER: &str = "// -----// IR Dump After CSE (cse) //----- //\n";

#[test]
fn an_attribute_may_go_on_at_the_margin() {
    for rest in ["  1,\n]>", "1,\nkey = 2\n]>", "  {k = 1\n}]>", "  (1\n)>"] {
        let ir = format!("module {{\n  t.a #t.list<[\n{rest}\n\n  t.b\n}}\n");
        let log = format!("{HEADER}{ir}\n> done\n");
        let wanted = format!("{HEADER}{ir}\n      \n");
        assert_eq!(&*sections(log.as_bytes())[0].text, wanted.as_bytes());
    }
}

#[test]
fn pretty_places_are_no_code() {
    let log = r#"#loc2 = in.mlir:3:17
#map = ["a"]
t.func @f(%a: i32 in.mlir:3:17, %b: tuple<i1, i1> {k = "x"} [unknown]) -> i32 {
  t.a {k = in.mlir:1:1, l = #loc2, m = "x"} "name"
  t.b [0] "f"(a.py:1:2) at /my files/c.py:3:4
  t.c : i32 <"meta">[a:1:1, "n"]
  t.d "x" a.py:1:1
 at b.py:2:2
  t.for %i #loc2 = 0 to 4 {
    t.e dimensions = [0]
      (%x: f32 a:1:1) {
    } #loc16 at #loc4
  } x.mlir:1:2 to 3:4
^bb1(%c: i32 "c"
 at b.py:2:2):  // pred: ^bb0
  t.f [unknown] // users: %1
} in.mlir:3:1
#loc3 = <"meta">[#loc2, #loc4]
"#;
    let wanted = r#"#map = ["a"]|t.func @f(%a: i32 , %b: tuple<i1, i1> {k = "x"} ) -> i32 {|t.a {k , l , m = "x"}|
        t.b [0]|t.c : i32|t.d "x"|t.for %i = 0 to 4 {|t.e dimensions = [0]|(%x: f32 ) {|}|}|
        ^bb1(%c: i32|): // pred: ^bb0|t.f // users: %1|}"#;
    let words = |text: &str| -> Vec<String> {
        let spaced = text.replace('|', " | ");
        spaced.split_whitespace().map(str::to_owned).collect()
    };
    for log in [log.to_owned(), log.replace('\n', "\r\n")] {
        assert_eq!(words(&code(&format!("{HEADER}{log}"))[0]), words(wanted));
    }
}

#[test]
fn a_dump_without_its_regions_is_passed_over() {
    let excuse = |ir: &str| sections(format!("{HEADER}{ir}\n").as_bytes())[0].excuse;
    assert_eq!(excuse("module {...}"), Some(Excuse::SkippedRegions));
    assert_eq!(excuse("t.op \"{...}\""), None);
}
