//! Reading records through the library.

mod common;

use common::{accept, quoted};
use tablegen_eval::{Error, Record, Records, Value};

const DIALECT: &str = r#"
def ins;
class Type;
class Variadic<Type element> : Type { Type base = element; }
def I32 : Type;
class Op<string name> { string mnemonic = name; dag arguments = (ins); string summary = ?; }
class PureOp<string name> : Op<name> { list<int> sizes = [1, 2]; bits<3> flags = 6; }
def SubOp : Op<"sub">;
def AddOp : PureOp<"add"> { let arguments = (ins:$all I32:$lhs, Variadic<I32>:$rest, $bare, 5); }
"#;

fn names<'a>(records: impl Iterator<Item = Record<'a>>) -> Vec<&'a str> {
    records.map(Record::name).collect()
}

#[test]
fn results_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<Error>();
    is_shareable::<Records>();
    let records = accept(DIALECT);
    let count = std::thread::scope(|scope| scope.spawn(|| records.iter().len()).join().unwrap());
    assert_eq!(count, 5);
}

#[test]
fn records_are_found_by_name_and_by_class() {
    let records = accept(DIALECT);
    assert_eq!(names(records.derived_from("Op")), ["SubOp", "AddOp"]);
    assert_eq!(names(records.derived_from("PureOp")), ["AddOp"]);
    assert_eq!(records.derived_from("Unknown").count(), 0);
    assert_eq!(records.get("Op"), None);

    let add = records.get("AddOp").unwrap();
    assert!(add.is_a("Op") && !add.is_a("Type") && !add.is_anonymous());
    assert_eq!(add.superclasses().collect::<Vec<_>>(), ["Op", "PureOp"]);
    assert_eq!(
        (add.location().line(), quoted(&add.location())),
        (9, "AddOp")
    );
}

#[test]
fn fields_have_their_values() {
    let records = accept(DIALECT);
    let add = records.get("AddOp").unwrap();
    let field = |name| add.field(name).unwrap();
    let order: Vec<_> = add.fields().map(|(name, _)| name).collect();
    assert_eq!(
        order,
        ["mnemonic", "arguments", "summary", "sizes", "flags"]
    );
    assert_eq!(field("mnemonic").as_str(), Some("add"));
    assert!(matches!(field("summary"), Value::Unset));
    assert!(add.field("missing").is_none());
    assert_eq!(field("flags").as_int(), Some(6));
    let sizes: Vec<_> = field("sizes")
        .as_list()
        .unwrap()
        .iter()
        .map(Value::as_int)
        .collect();
    assert_eq!(sizes, [Some(1), Some(2)]);
}

#[test]
fn a_dag_has_an_operator_and_named_arguments() {
    let records = accept(DIALECT);
    let dag = records
        .get("AddOp")
        .unwrap()
        .field("arguments")
        .unwrap()
        .as_dag()
        .unwrap();
    assert_eq!(
        (dag.operator().as_record(), dag.name()),
        (records.get("ins"), Some("all"))
    );
    let arguments: Vec<_> = dag.arguments().collect();
    let names: Vec<_> = arguments.iter().map(|argument| argument.name).collect();
    assert_eq!(names, [Some("lhs"), Some("rest"), Some("bare"), None]);
    let rest = arguments[1].value.as_record().unwrap();
    assert!(rest.is_anonymous() && rest.is_a("Variadic"));
    assert_eq!(rest.field("base").unwrap().as_record(), records.get("I32"));
}

#[test]
fn a_record_may_have_many_fields() {
    let fields: String = (0..200)
        .map(|index| format!("int f{index} = {index};"))
        .collect();
    let records = accept(&format!(
        "class A {{ {fields} }} def R : A {{ let f7 = !add(f47, f48, f199); }}"
    ));
    assert_eq!(
        records.get("R").unwrap().field("f7").unwrap().as_int(),
        Some(294)
    );
}

#[test]
fn an_anonymous_defm_in_a_loop_keeps_its_first_record() {
    let text = "class C<int i> { int v = i; } multiclass M<int i> { def a : C<i>; }
                foreach i = [1, 2] in defm : M<i>;";
    let records =
        tablegen_eval::evaluate_text("a.td", text, &tablegen_eval::Options::new()).unwrap();
    let values = records
        .derived_from("C")
        .map(|it| it.field("v").unwrap().to_string());
    assert_eq!(values.collect::<Vec<_>>(), ["1"]);
}
