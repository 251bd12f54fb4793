//! `mlir-syntax ops`

use serde_json::{Value, json};

use crate::{Folder, Run};

fn rows(run: &Run) -> Vec<Value> {
    run.stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn json_ties_operands_to_definitions_and_roles() {
    let run = Run::with_input(
        &["ops", "--json", "-"],
        "%r:2 = t.a %z\n%s = arith.addi %r#0, %r#1 : i8",
    );
    let wanted = [
        json!({"file": "-", "name": "t.a", "start": 0, "end": 13, "line": 1,
            "parent": null, "attributes": {}, "location": null,
            "results": [{"name": "%r", "start": 0, "count": 2, "types": ["i8", "i8"]}],
            "operands": [{"name": "%z", "start": 11, "definition": null, "role": null, "type": null}]}),
        json!({"file": "-", "name": "arith.addi", "start": 14, "end": 45, "line": 2,
            "parent": null, "attributes": {}, "location": null,
            "results": [{"name": "%s", "start": 14, "count": 1, "types": ["i8"]}],
            "operands": [{"name": "%r#0", "start": 30, "definition": 0, "role": "lhs", "type": "i8"},
                         {"name": "%r#1", "start": 36, "definition": 0, "role": "rhs", "type": "i8"}]}),
    ];
    assert_eq!((run.status, rows(&run)), (0, wanted.to_vec()));
}

#[test]
fn the_table_has_the_most_frequent_first() {
    let run = Run::with_input(&["ops", "-"], "a.x\nb.x\nb.y\nb.y\n");
    assert_eq!(
        run.stdout,
        "3  b\n2    b.y\n1    b.x\n1  a\n1    a.x\n4  total\n"
    );
}

#[test]
fn a_name_stays_text() {
    let source = r#""t.\1B[2J\n\""() : () -> ()"#;
    assert!(
        Run::with_input(&["ops", "-"], source)
            .stdout
            .contains("t.␛[2J␊\"\n")
    );
    assert_eq!(
        rows(&Run::with_input(&["ops", "--json", "-"], source))[0]["name"],
        "t.\x1b[2J\n\""
    );
}

#[test]
fn broken_code_gives_its_operations_and_a_warning() {
    let run = Run::with_input(&["ops", "--json", "-"], "t.a (\nt.b %x\n");
    run.assert_fails(1, "has a syntax error");
    assert_eq!(rows(&run).last().unwrap()["name"], "t.b");
}

#[test]
fn each_file_goes_by_its_own_project() {
    let settings = b"overlays = [\"t.toml\"]";
    let overlay = |role| format!("[op.\"t.use\"]\noperands = \"{role}\"\nformat = \"${role}\"");
    let text = b"%a = t.make\nt.use %a";
    let folder = Folder::with(&[
        ("a/mlir-syntax.toml", settings),
        ("a/t.toml", overlay("first").as_bytes()),
        ("a/x.mlir", text),
        ("b/mlir-syntax.toml", settings),
        ("b/t.toml", overlay("second").as_bytes()),
        ("b/x.mlir", text),
    ]);
    let rows = rows(&folder.run(&["ops", "--json", "a", "b"]));
    let roles = [1, 3].map(|row| &rows[row]["operands"][0]["role"]);
    assert_eq!(roles, ["first", "second"]);
}

#[test]
fn json_has_the_parent_the_attributes_and_the_location() {
    let text = format!(
        "module {{\n  t.a {{flag, n = 1 : i8, big = \"{}\"}} loc(#call)\n}}\n{}",
        "x".repeat(5000),
        "#relu = loc(\"relu\"(\"net.py\":3:4))\n#call = loc(callsite(fused<\"m\">[\"cast\"(unknown), #relu] at \"main.py\":9))"
    );
    let row = &rows(&Run::with_input(&["ops", "--json", "-"], &text))[1];
    assert_eq!(row["parent"], 0);
    assert_eq!(
        row["attributes"],
        json!({"flag": "unit", "n": "1 : i8", "big": {"bytes": 5002}})
    );
    let location = json!({"file": "net.py", "line": 3, "column": 4, "name": "relu", "caller": false, "others": [
        {"file": null, "line": null, "column": null, "name": "cast", "caller": false},
        {"file": "main.py", "line": 9, "column": null, "name": null, "caller": true},
    ]});
    assert_eq!(row["location"], location);
}
