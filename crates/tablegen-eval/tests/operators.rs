//! Seeded properties of the operators, against models in Rust.
//!
//! Each expression is evaluated three ways, which must agree: on literals, on template arguments
//! and on fields that are set afterwards.

mod common;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// A variable's type, name and literal.
type Input = (&'static str, &'static str, String);

fn int(name: &'static str, number: i64) -> Input {
    ("int", name, number.to_string())
}

fn string(name: &'static str, text: &str) -> Input {
    ("string", name, format!("{text:?}"))
}

fn ints(name: &'static str, numbers: &[i64]) -> Input {
    ("list<int>", name, format!("{numbers:?}<int>"))
}

/// Checks rows of a type, an expression over the inputs, and its value.
fn check(inputs: &[Input], rows: &[(&str, &str, Value)]) {
    let each = |write: fn(&Input) -> String, separator| {
        inputs.iter().map(write).collect::<Vec<_>>().join(separator)
    };
    let fields = rows.iter().enumerate();
    let fields: String = fields
        .map(|(index, (ty, code, _))| format!("{ty} out{index} = {code};\n"))
        .collect();
    let text = format!(
        "class Base; class Derived : Base; def op : Base; def alt : Derived;
         def Literal {{ {literals} {fields} }}
         class Template<{parameters}> {{ {fields} }}
         def Argument : Template<{arguments}>;
         def Late {{ {declarations} {fields} {lets} }}",
        literals = each(|(_, name, value)| format!("defvar {name} = {value};"), " "),
        parameters = each(|(ty, name, _)| format!("{ty} {name}"), ", "),
        arguments = each(|(_, _, value)| value.clone(), ", "),
        declarations = each(|(ty, name, _)| format!("{ty} {name};"), " "),
        lets = each(|(_, name, value)| format!("let {name} = {value};"), " "),
    );
    let output: Value = serde_json::from_str(&common::json(&common::accept(&text))).unwrap();
    for record in ["Literal", "Argument", "Late"] {
        for (index, (_, code, expected)) in rows.iter().enumerate() {
            assert_eq!(
                &output[record][format!("out{index}")],
                expected,
                "{code} in {record}"
            );
        }
    }
}

fn flag(truth: bool) -> Value {
    json!(u8::from(truth))
}

fn number() -> impl Strategy<Value = i64> {
    prop_oneof![-4..5_i64, any::<i64>(), Just(i64::MIN), Just(i64::MAX)]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn arithmetic(a in number(), b in number(), shift in 0..64_i64, positive in 1..i64::MAX) {
        check(&[int("a", a), int("b", b), int("shift", shift), int("positive", positive)], &[
            ("int", "!add(a, b, 1)", json!(a.wrapping_add(b).wrapping_add(1))),
            ("int", "!sub(a, b)", json!(a.wrapping_sub(b))),
            ("int", "!mul(a, b)", json!(a.wrapping_mul(b))),
            ("int", "!div(a, positive)", json!(a / positive)),
            ("int", "!and(a, b)", json!(a & b)),
            ("int", "!or(a, b)", json!(a | b)),
            ("int", "!xor(a, b)", json!(a ^ b)),
            ("int", "!not(a)", flag(a == 0)),
            ("int", "!shl(a, shift)", json!(a << shift)),
            ("int", "!sra(a, shift)", json!(a >> shift)),
            ("int", "!srl(a, shift)", json!((a as u64 >> shift) as i64)),
            ("int", "!srl(positive, !logtwo(positive))", json!(1)),
        ]);
    }

    #[test]
    fn comparison_and_choice(a in number(), b in number(), s in "[aB1]{0,2}", t in "[aB1]{0,2}") {
        fn all<T: Ord>(a: T, b: T) -> Value {
            [a == b, a != b, a < b, a <= b, a > b, a >= b].map(flag).into()
        }
        check(&[int("a", a), int("b", b), string("s", &s), string("t", &t)], &[
            ("list<bit>", "[!eq(a, b), !ne(a, b), !lt(a, b), !le(a, b), !gt(a, b), !ge(a, b)]", all(a, b)),
            ("list<bit>", "[!eq(s, t), !ne(s, t), !lt(s, t), !le(s, t), !gt(s, t), !ge(s, t)]", all(&s, &t)),
            ("string", "!if(a, s, t)", json!(if a != 0 { &s } else { &t })),
            ("int", "!cond(!lt(a, 0) : -1, a : 1, true : 0)", json!(a.signum())),
        ]);
    }

    #[test]
    fn strings(s in "[abC ]{2,12}", part in "[ab]{1,2}", start in 0..3_usize, length in 0..20_usize) {
        let found = s[start..].find(&part).map_or(-1, |offset| (start + offset) as i64);
        check(&[string("s", &s), string("part", &part), int("start", start as i64), int("length", length as i64)], &[
            ("string", "!strconcat(s, part, s)", json!(format!("{s}{part}{s}"))),
            ("string", "s # start # part", json!(format!("{s}{start}{part}"))),
            ("string", "!toupper(s) # !tolower(s)", json!(s.to_uppercase() + &s.to_lowercase())),
            ("string", "!substr(s, start, length)", json!(s[start..s.len().min(start + length)])),
            ("string", r#"!subst(part, "-", s)"#, json!(s.replace(&part, "-"))),
            ("string", "!interleave([s, s], part)", json!(format!("{s}{part}{s}"))),
            ("string", "!repr(s)", json!(format!("{s:?}"))),
            ("int", "!find(s, part, start)", json!(found)),
            ("int", "!size(s)", json!(s.len())),
            ("bit", r#"!match(s, "^" # part)"#, flag(s.starts_with(&part))),
        ]);
    }

    #[test]
    fn lists(l in vec(-3..4_i64, 1..8), m in vec(-3..4_i64, 0..4), count in 0..4_usize) {
        let kept = |keep: &dyn Fn(&i64) -> bool| json!(l.iter().copied().filter(keep).collect::<Vec<_>>());
        check(&[ints("l", &l), ints("m", &m), int("count", count as i64)], &[
            ("list<int>", "!listconcat(l, m, l)", json!([&l[..], &m, &l].concat())),
            ("list<int>", "!listflatten(!listsplat(m, count))", json!(m.repeat(count))),
            ("list<int>", "[!head(l)] # !tail(l)", json!(l)),
            ("list<int>", "!listremove(l, m)", kept(&|item| !m.contains(item))),
            ("list<int>", "!filter(x, l, !gt(x, 0))", kept(&|&item| item > 0)),
            ("list<int>", "!foreach(i, !range(l), l[i])", json!(l)),
            ("list<int>", "l[!sub(!size(l), 1)...0]", json!(l.iter().rev().collect::<Vec<_>>())),
            ("int", "!foldl(0, l, sum, x, !sub(x, sum))", json!(l.iter().fold(0, |sum, x| x - sum))),
            ("bit", "!empty(m)", flag(m.is_empty())),
        ]);
    }

    #[test]
    fn ranges(start in -9..9_i64, end in -9..9_i64, step in prop_oneof![-4..0_i64, 1..5_i64]) {
        let steps = std::iter::successors(Some(start), |at| Some(at + step));
        let expected: Vec<_> = steps.take_while(|at| (end - at) * step > 0).collect();
        check(&[int("start", start), int("end", end), int("step", step)], &[
            ("list<int>", "!range(start, end, step)", json!(expected)),
            ("list<int>", "!range(end)", json!((0..end).collect::<Vec<_>>())),
        ]);
    }

    #[test]
    fn dags(l in vec(-9..9_i64, 1..6), index in any::<prop::sample::Index>(), new in 10..20_i64) {
        let index = index.index(l.len());
        let dag = r#"!dag(op, l, !foreach(i, !range(l), "n" # i))"#;
        let [by_name, replaced, name, renamed, size, operator, operator_name] = [
            r#"!getdagarg<int>(DAG, "n" # index)"#,
            "!getdagarg<int>(!setdagarg(DAG, index, new), index)",
            "!getdagname(DAG, index)",
            r#"!getdagarg<int>(!setdagname(DAG, index, "z"), "z")"#,
            "!size(!con(DAG, (op 1), DAG))",
            "!cast<string>(!getdagop(!setdagop(DAG, alt)))",
            r#"!getdagopname(!setdagopname(DAG, "n" # new))"#,
        ]
        .map(|code| code.replace("DAG", dag));
        check(&[ints("l", &l), int("index", index as i64), int("new", new)], &[
            ("int", &by_name, json!(l[index])),
            ("int", &replaced, json!(new)),
            ("string", &name, json!(format!("n{index}"))),
            ("int", &renamed, json!(l[index])),
            ("int", &size, json!(2 * l.len() + 1)),
            ("string", &operator, json!("alt")),
            ("string", &operator_name, json!(format!("n{new}"))),
        ]);
    }

    #[test]
    fn casts_and_lookups(byte in 0..256_i64, name in "op|alt") {
        check(&[int("byte", byte), string("name", &name)], &[
            ("int", "!cast<int>(!cast<bits<8>>(byte))", json!(byte)),
            ("int", "!cast<bits<8>>(byte){7...4}", json!(byte >> 4)),
            ("string", "!cast<string>(!cast<Base>(name))", json!(name)),
            ("bit", "!isa<Derived>(!cast<Base>(name))", flag(name == "alt")),
            ("bit", "!exists<Derived>(name)", flag(name == "alt")),
            ("bit", r#"!exists<Base>(name # "_")"#, flag(false)),
            ("int", "!size(!instances<Derived>(name))", flag(name == "alt")),
            ("bit", "!initialized(!if(byte, 1, ?))", flag(byte != 0)),
        ]);
    }
}
