//! Against the `.td` files that LLVM installs. `MLIR_INCLUDE` names another include folder.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mlir_dialects::{Definition, Dialects};
use regex::Regex;
use tree_sitter_mlir::arith::Kind;
use tree_sitter_mlir::{Document, Operation, TypedNode};

const ARITH_TABLE: &str = include_str!("../../../grammar/arith-table.js");

fn include() -> PathBuf {
    std::env::var_os("MLIR_INCLUDE").map_or("/usr/lib/llvm-22/include".into(), PathBuf::from)
}

fn load(path: &str) -> Dialects {
    let mut dialects = Dialects::new([include()]);
    dialects.load(include().join(path)).unwrap();
    dialects
}

fn captures<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let pattern = Regex::new(pattern).unwrap();
    let found = pattern.captures_iter(text);
    found.map(|found| found.get(1).unwrap().as_str()).collect()
}

/// The clauses of the family that has this operation.
fn table_clauses(mnemonic: &str) -> Option<Vec<&'static str>> {
    let families = captures(r"family\(('[^)]*)\)", ARITH_TABLE).into_iter();
    let mut families = families.map(|family| captures("'([^']*)'", family));
    let family = families.find(|family| family[0].split(' ').any(|name| name == mnemonic))?;
    Some(family[1..].to_vec())
}

/// Its optional groups, each by its keyword or else by its attribute.
fn declared_clauses(definition: &Definition) -> Vec<&str> {
    let format = definition.assembly_format().unwrap_or("");
    let clauses = captures(r"\(\s*[`$](\w+)[^()]*\^[^()]*\)\?", format).into_iter();
    clauses
        .map(|clause| clause.strip_suffix("mode").unwrap_or(clause))
        .collect()
}

/// The operation with every clause, and with each operand named after its role.
fn sample(definition: &Definition) -> String {
    let select = "$condition, $true_value, $false_value : type($result)";
    let mut text = definition.assembly_format().unwrap_or(select).to_owned();
    for (pattern, replacement) in [
        (r"type\(\$\w+\)", "i1"),
        (r"attr-dict|[`()^?]|\$isExact|\$nonNeg", ""),
        (r"\$(overflowFlags|fastmath)", "<none>"),
        (r"\$roundingmode", "upward"),
        (r"\$predicate", "ugt"),
        (r"\$value", "true"),
        (r"\$", "%"),
    ] {
        text = Regex::new(pattern)
            .unwrap()
            .replace_all(&text, replacement)
            .into_owned();
    }
    format!("{} {text}", definition.name())
}

fn arith_problem(dialects: &Dialects, definition: &Definition) -> Option<String> {
    let name = definition.name();
    let clauses = declared_clauses(definition);
    let Some(listed) = table_clauses(&name["arith.".len()..]) else {
        return Some(format!(
            "add it to grammar/arith-table.js, with the clauses {clauses:?}"
        ));
    };
    // The table also has the clauses of other versions.
    let mut rest = listed.iter();
    if !clauses
        .iter()
        .all(|clause| rest.any(|listed| listed == clause))
    {
        return Some(format!(
            "grammar/arith-table.js has the clauses {listed:?}, not {clauses:?}"
        ));
    }
    let operands: Vec<_> = definition
        .operands()
        .iter()
        .filter_map(|it| it.name())
        .collect();
    let kind = Kind::ALL.iter().find(|kind| kind.name() == name);
    if kind.is_none_or(|kind| kind.operand_names() != operands) {
        return Some(format!(
            "bindings/rust/arith/kind.rs must give it the operands {operands:?}"
        ));
    }
    let source = sample(definition);
    let document = Document::parse(&*source).unwrap();
    let operation = document.operations().next().unwrap();
    if operation.raw().has_error() || matches!(operation, Operation::CustomOperation(_)) {
        return Some(format!("the grammar has no exact rule for `{source}`"));
    }
    assert_eq!(dialects.diagnostics(&document), [], "{source}");
    let field = |name: &str| Some(&source[operation.raw().child_by_field_name(name)?.byte_range()]);
    let is_right = |name: &&str| field(name) == Some(&format!("%{name}"));
    let wrong = operands.iter().find(|name| !is_right(name));
    let wrong = wrong.or_else(|| clauses.iter().find(|clause| field(clause).is_none()))?;
    Some(format!(
        "the grammar does not give `{source}` the field `{wrong}`"
    ))
}

#[test]
#[ignore = "needs LLVM's include folder"]
fn the_arith_table_has_all_of_arith_ops_td() {
    let dialects = load("mlir/Dialect/Arith/IR/ArithOps.td");
    assert!(dialects.definition("arith.addi").is_some());
    let problems: Vec<_> = (dialects.definitions("arith"))
        .filter_map(|it| Some(format!("{}: {}", it.name(), arith_problem(&dialects, it)?)))
        .collect();
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

#[test]
fn the_grammar_and_the_crate_know_the_same_arith_operations() {
    let families = captures(r"family\('([^']*)'", ARITH_TABLE).into_iter();
    let listed: BTreeSet<_> = families.flat_map(|names| names.split(' ')).collect();
    let kinds = Kind::ALL.iter().map(|kind| &kind.name()["arith.".len()..]);
    assert_eq!(listed, kinds.collect());
}

fn installed_files() -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(include().join("mlir")).into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "td"))
}

#[test]
#[ignore = "needs LLVM's include folder"]
fn loading_the_folder_gives_what_each_file_gives() {
    let mut each = Dialects::new([include()]);
    let mut names = BTreeSet::new();
    for path in installed_files() {
        // Some are pieces of others.
        if each.load(&path).is_ok() {
            let text = std::fs::read_to_string(path).unwrap();
            names.extend(
                captures(r#"name\s*=\s*"(\w+)""#, &text)
                    .into_iter()
                    .map(str::to_owned),
            );
        }
    }
    assert_eq!(
        each.warnings().find(|warning| warning.contains("format")),
        None
    );

    let folder = load("");
    let all = |dialects: &Dialects| -> Vec<String> {
        let definitions = names.iter().flat_map(|name| dialects.definitions(name));
        definitions.map(|it| it.name().to_owned()).collect()
    };
    assert!(all(&each).len() > 1000);
    assert_eq!(all(&folder), all(&each));
    assert_eq!(folder.warnings().next(), None);
}

#[test]
#[ignore = "needs LLVM's include folder"]
fn an_operation_from_an_unloaded_file_is_not_misspelt() {
    let dialects = load("mlir/Dialect/SPIRV/IR/SPIRVArithmeticOps.td");
    assert_eq!(
        dialects.suggestion("spirv.UDot").unwrap().name(),
        "spirv.Dot"
    );
    let document = Document::parse("spirv.UDot %a\nspirv.XDot %a").unwrap();
    let faults = dialects.diagnostics(&document);
    assert_eq!(
        faults.iter().map(|it| it.range.start).collect::<Vec<_>>(),
        [14]
    );
}

#[test]
#[ignore = "needs LLVM's include folder"]
fn a_type_that_a_transformer_gives_needs_no_place_in_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (rule, count) in [
        (
            r#"RangedTypesMatchWith<"", "a", "b", "partsOf($_self)">"#,
            0,
        ),
        (r#"TypesMatchWith<"", "a", "b", "$_self", "isCloseTo">"#, 0),
        (r#"TypesMatchWith<"", "b", "a", "$_self", "isCloseTo">"#, 1),
    ] {
        let path = folder.path().join("T.td");
        let text = format!(
            r#"include "mlir/IR/OpBase.td"
               def T : Dialect {{ let name = "t"; }}
               def T_Op : Op<T, "op", [{rule}]> {{
                 let arguments = (ins AnyType:$a, Variadic<AnyType>:$b);
                 let assemblyFormat = "$a `,` $b attr-dict `:` type($a)";
               }}"#
        );
        std::fs::write(&path, text).unwrap();
        let options = tablegen_eval::Options::new().include_dirs([include()]);
        let records = tablegen_eval::evaluate_file(&path, &options).unwrap();
        let faults = mlir_dialects::check_definitions(&records, |_| true);
        assert_eq!(faults.len(), count, "{rule}");
    }
}

/// The generators of `mlir-tblgen` that read the records of a case.
fn generators(case: &str) -> &'static [&'static str] {
    let kinds: [(&[&str], &[&str]); 6] = [
        (&[": Pat"], &["rewriters"]),
        (&[": T<", ": TypeDef<"], &["typedef-defs"]),
        (&[": A<"], &["attrdef-defs"]),
        (&["EnumAttr<"], &["enum-decls", "enum-defs"]),
        (&["Pass<"], &["pass-decls"]),
        (&["X : OpInterface"], &["op-interface-decls"]),
    ];
    let kind = kinds
        .iter()
        .find(|(signs, _)| signs.iter().any(|it| case.contains(it)));
    kind.map_or(&["op-defs"], |kind| kind.1)
}

fn is_refused(judge: &std::ffi::OsStr, prelude: &str, case: &str) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{prelude}{case}")).unwrap();
    generators(case).iter().any(|generator| {
        let mut judge = std::process::Command::new(judge);
        judge
            .arg(format!("-gen-{generator}"))
            .arg("-I")
            .arg(include());
        !judge.arg(file.path()).output().unwrap().status.success()
    })
}

/// With `MLIR_TBLGEN=mlir-tblgen-22` set, it also fails if that tool gives another verdict.
#[test]
#[ignore = "needs LLVM's installed files"]
fn each_fault_in_a_definition_is_found_at_its_place() {
    let file = include_str!("definitions.txt");
    let (prelude, cases) = file.split_once("// -----\n").unwrap();
    let cases = Vec::from_iter(cases.lines().map(|it| it.split_once(" // ").unwrap()));
    // The cases are evaluated together, so each gets names of its own.
    let own_name = Regex::new(r"\b[XYIJ]\b").unwrap();
    let numbered = |index: usize, text| own_name.replace_all(text, format!("${{0}}_{index}"));
    let mut text = prelude.to_owned();
    for (index, (case, _)) in cases.iter().enumerate() {
        text += &format!("{}\n", numbered(index, case));
    }
    let options = tablegen_eval::Options::new().include_dirs([include()]);
    let records = tablegen_eval::evaluate_text("cases.td", text, &options).unwrap();
    let faults = mlir_dialects::check_definitions(&records, |at| at.path().ends_with("cases.td"));
    let mut wrong = Vec::new();
    for (index, (case, expected)) in cases.iter().enumerate() {
        let line = prelude.lines().count() + index + 1;
        let first = faults.iter().find(|fault| fault.record.line() == line);
        let verdict = first.map_or("fine".to_owned(), |fault| {
            let severity = if fault.is_refused { "error" } else { "warning" };
            let place = &fault.location.source()[fault.range.clone()];
            format!("{severity} at '{place}'")
        });
        if verdict != numbered(index, expected) {
            wrong.push(format!("{case} // {verdict}"));
        }
        // What only some versions refuse is a warning.
        if let Some(judge) = std::env::var_os("MLIR_TBLGEN")
            && !verdict.starts_with("warning")
            && is_refused(&judge, prelude, case) != verdict.starts_with("error")
        {
            wrong.push(format!("mlir-tblgen disagrees: {case}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
