//! Slices, elided constants, dropped locations and graphs.

use mlir_reducer::{Choice, ExtractError, Extraction, Note, extract, graph};

use crate::project;

fn of_value(name: &str) -> Extraction {
    Extraction {
        choice: Choice::Value(name.to_owned()),
        ..Extraction::default()
    }
}

fn extracted(text: &str, extraction: &Extraction) -> (String, Vec<Note>) {
    let result = extract(text.as_bytes(), extraction, &project()).unwrap();
    (String::from_utf8(result.text).unwrap(), result.notes)
}

const MEMORY: &str = "\
func.func @f(%m: memref<4xi32>, %other: memref<4xi32>, %n: index, %x: i32) {
  %unused = arith.addi %x, %x : i32
  scf.for %i = %n to %n step %n {
    memref.store %x, %m[%i] : memref<4xi32>
  }
  memref.store %unused, %other[%n] : memref<4xi32>
  scf.for %i = %n to %n step %n {
    %read = memref.load %m[%i] : memref<4xi32>
    memref.store %read, %m[%n] : memref<4xi32>
  }
  return
}
";

#[test]
fn a_slice_has_the_earlier_writes_and_leaves_its_loop() {
    let wanted = "\
func.func @slice(%m: memref<4xi32>, %n: index, %x: i32, %arg0: index) -> i32 {
  scf.for %i = %n to %n step %n {
    memref.store %x, %m[%i] : memref<4xi32>
  }
  %read = memref.load %m[%arg0] : memref<4xi32>
  return %read : i32
}
";
    assert_eq!(extracted(MEMORY, &of_value("%read")).0, wanted);
}

#[test]
fn a_line_chooses_among_values_of_one_name() {
    let error = extract(MEMORY.as_bytes(), &of_value("%i"), &project()).unwrap_err();
    assert!(matches!(error, ExtractError::SeveralValues(places) if places.len() == 2));
    let start = MEMORY.find("    %read").unwrap();
    let extraction = Extraction {
        line: Some(start..start + 40),
        ..of_value("%i")
    };
    let wanted = "func.func @slice(%i: index) -> index {\n  return %i : index\n}\n";
    assert_eq!(extracted(MEMORY, &extraction).0, wanted);
}

#[test]
fn a_type_that_is_not_certain_is_said() {
    let text = "%a = t.make : i8\n%b = t.make\n%c:2 = \"t.pair\"() : () -> (i1, f32)\n";
    assert!(
        matches!(&extracted(text, &of_value("%a")).1[..], [Note::GuessedType(name)] if name == "%a")
    );
    let error = extract(text.as_bytes(), &of_value("%b"), &project()).unwrap_err();
    assert!(matches!(error, ExtractError::UnknownType(name) if name == "%b"));
    let (slice, notes) = extracted(text, &of_value("%c#1"));
    assert!(
        slice.contains("return %c#1 : f32") && notes.is_empty(),
        "{slice}"
    );
}

#[test]
fn a_large_constant_becomes_its_first_element() {
    let extraction = Extraction {
        elide_above: Some(12),
        ..Extraction::default()
    };
    for (before, after) in [
        ("dense<[[-1, 2], [3, 4]]> : tensor<2x2xi8>", "dense<-1>"),
        (
            "dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>",
            "dense<(1.0, 2.0)>",
        ),
        (
            r#"dense<"0x0100020003000400"> : tensor<4xi16, #t.enc>"#,
            r#"dense<"0x0100">"#,
        ),
        (
            r#"dense<"0x0000C03F00000000"> : tensor<2xf32>"#,
            "dense<1.5>",
        ),
        (r#"dense<"0x01000100010001"> : tensor<7xi1>"#, "dense<true>"),
        ("sparse<[[0], [1]], [1, 2]> : tensor<4xi8>", "sparse<>"),
        ("dense<[1, 2]> : tensor<2xi8>", "dense<[1, 2]>"),
    ] {
        let ty = before.split_once(" : ").unwrap().1;
        let text = extracted(&format!("t.const {before}\n"), &extraction).0;
        assert_eq!(text, format!("t.const {after} : {ty}\n"));
    }
    // Its verifier may want a permutation.
    let table = "%a = t.in\nt.transpose %a {order = dense<[4, 3, 2, 1, 0]> : tensor<5xi64>}\n";
    let (text, notes) = extracted(table, &extraction);
    assert!(text == table && matches!(notes[..], [Note::KeptConstants(1)]));
}

#[test]
fn locations_go_but_for_those_that_are_values() {
    let text = r#"#a = loc("a")
#kept = loc("kept")
#scope = #t.scope<1>
func.func @f(%x: i1 loc(#a)) {
  t.op {at = loc("value"), other = #t.at<#kept>, text = "loc(1)"} loc(fused<#scope>[#a, "b"])
  return loc(#late)
} loc(unknown)
#late = loc(callsite(#a at #a))
"#;
    let wanted = r#"#kept = loc("kept")
func.func @f(%x: i1) {
  t.op {at = loc("value"), other = #t.at<#kept>, text = "loc(1)"}
  return
}
"#;
    let extraction = Extraction {
        drops_locations: true,
        ..Extraction::default()
    };
    assert_eq!(extracted(text, &extraction).0, wanted);
}

#[test]
fn a_graph_has_clusters_for_regions_and_types_on_edges() {
    let drawn = graph(MEMORY.as_bytes(), project().dialects()).unwrap();
    assert_eq!(drawn.matches("subgraph cluster").count(), 3);
    assert_eq!(drawn.matches("[label=\" memref<4xi32>\"]").count(), 4);
    let odd = graph(br#""t.\"]&"() : () -> ()"#, project().dialects()).unwrap();
    assert!(odd.contains(r#"[label="t.\"]&amp;"]"#), "{odd}");
}
