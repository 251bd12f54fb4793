use tree_sitter_mlir::nodes::{Attribute, IntegerType, Type};
use tree_sitter_mlir::{BigInt, Dimension, Scalar, Signedness, TypedNode};

use crate::parse;

const ALIASES: &str =
    "!cell = i16\n!same = !cell\n!grid = tensor<2x?x!same>\n#level = 3 : !cell\n#again = #level\n";

pub fn read<T>(attribute: &str, view: impl FnOnce(Attribute<'_>) -> T) -> T {
    let document = parse(&format!(
        "{ALIASES}\"t.a\"() {{k = {attribute}}} : () -> ()"
    ));
    view(
        document
            .operations()
            .next()
            .unwrap()
            .attribute("k")
            .unwrap()
            .value()
            .unwrap(),
    )
}

fn integer(attribute: &str) -> Option<String> {
    read(attribute, |value| {
        value.integer().map(|value| value.to_string())
    })
}

fn float(attribute: &str) -> Option<f64> {
    read(attribute, |value| value.float())
}

pub fn elements(attribute: &str) -> Option<Vec<Scalar>> {
    read(attribute, |value| Some(value.elements()?.iter().collect()))
}

fn integers(values: &[i64]) -> Option<Vec<Scalar>> {
    Some(
        values
            .iter()
            .map(|&value| Scalar::Integer(value.into()))
            .collect(),
    )
}

#[test]
fn integers_take_their_type() {
    for (written, value) in [
        ("-9 : i64", "-9"),
        ("- 4", "-4"),
        ("0xFC00 : i32", "64512"),
        ("255 : i8", "-1"),
        ("255 : ui8", "255"),
        ("-128 : si8", "-128"),
        ("true", "1"),
        ("-1 : i1", "1"),
        ("#again", "3"),
        (
            "340282366920938463463374607431768211455 : ui128",
            "340282366920938463463374607431768211455",
        ),
    ] {
        assert_eq!(integer(written).as_deref(), Some(value), "{written}");
    }
    for written in [
        "256 : i8",
        "128 : si8",
        "-129 : i8",
        "-1 : ui8",
        "1.0",
        "0xFC00 : f16",
        "#unknown",
    ] {
        assert_eq!(integer(written), None, "{written}");
    }
}

#[test]
fn a_very_long_integer_is_exact() {
    let value = BigInt::from(7).pow(9_000);
    assert_eq!(
        integer(&format!("{value} : i32000")),
        Some(value.to_string())
    );
}

#[test]
fn floats_take_their_type() {
    for (written, value) in [
        ("-2.5e-2", -0.025),
        ("0.1 : f32", f64::from(0.1f32)),
        ("0.1 : f16", 0.0999755859375),
        ("0xFC00 : f16", f64::NEG_INFINITY),
        ("0x3FC0 : bf16", 1.5),
        ("0x7E : f8E4M3FN", 448.0),
        ("1.0625000001 : f8E4M3FN", 1.125),
        ("0.0 : f8E8M0FNU", 0.5f64.powi(127)),
        ("0xFE : f8E5M3FNU", 114688.0),
        ("1.0e300 : f4E2M1FN", 6.0),
        ("0x7 : f4E2M1FN", 6.0),
        ("0x3FFF8000000000000000 : f80", 1.0),
    ] {
        assert_eq!(float(written), Some(value), "{written}");
    }
    assert!(float("0x7FC00000 : f32").unwrap().is_nan());
    for written in ["1 : f32", "0x10000 : f16", "-0x1 : f32", "1"] {
        assert_eq!(float(written), None, "{written}");
    }
}

#[test]
fn wide_floats_keep_every_bit() {
    let bits = |written| read(written, |value| value.float_bits());
    let just_over_one = 0x3FFF << 112 | 1;
    assert_eq!(
        bits("0x3FFF0000000000000000000000000001 : f128"),
        Some(just_over_one)
    );
    assert_eq!(bits("-1.5 : f80"), Some(0xBFFF_C000_0000_0000_0000));
    let splat = "dense<0x3FFF0000000000000000000000000001> : tensor<2xf128>";
    let all: Vec<_> = read(splat, |value| {
        value.elements().unwrap().float_bits().collect()
    });
    assert_eq!(all, [just_over_one; 2]);
}

#[test]
fn strings_lose_their_escapes() {
    let bytes = read(r#""é\n\t\"\\\22\FF""#, |value| {
        value.string().unwrap().into_owned()
    });
    assert_eq!(bytes, b"\xC3\xA9\n\t\"\\\"\xFF");
}

#[test]
fn elements_are_the_same_however_written() {
    assert_eq!(
        elements("dense<[1, 2, 259]> : tensor<3xi16>"),
        integers(&[1, 2, 259])
    );
    assert_eq!(
        elements(r#"dense<"0x010002000301"> : tensor<3x!same>"#),
        integers(&[1, 2, 259])
    );
    assert_eq!(elements("array<i16: 1, 2, 259>"), integers(&[1, 2, 259]));
    assert_eq!(
        elements("dense<[[1, -2], // 9\n [3, 4]]> : vector<2x2xi8>"),
        integers(&[1, -2, 3, 4])
    );
    assert_eq!(elements("dense<7> : tensor<3xi8>"), integers(&[7, 7, 7]));
    assert_eq!(
        elements(r#"dense<"0xFF"> : tensor<2xi8>"#),
        integers(&[-1, -1])
    );
    assert_eq!(
        elements(r#"dense<"0x05"> : tensor<3xi1>"#),
        integers(&[1, 0, 1])
    );
    assert_eq!(elements(r#"dense<"0x02"> : tensor<1xi1>"#), integers(&[1]));
    assert_eq!(elements("array<ui8: -1>"), integers(&[255]));
    assert_eq!(
        elements("dense<tensor<2xi8> : [1 : i8, -2 : i8]>"),
        integers(&[1, -2])
    );
    assert_eq!(
        elements("dense<tensor<2x!t.a> : 9 : i32>"),
        integers(&[9, 9])
    );
    assert_eq!(elements("dense<> : tensor<0xi8>"), integers(&[]));
}

#[test]
fn elements_may_be_complex_or_strings() {
    let pair = Scalar::Complex(Box::new([Scalar::Float(1.0), Scalar::Float(-2.0)]));
    assert_eq!(
        elements("dense<[(1.0, -2.0)]> : tensor<1xcomplex<f32>>"),
        Some(vec![pair])
    );
    assert_eq!(
        elements(r#"dense<["a]"]> : tensor<1x!t.text>"#),
        Some(vec![Scalar::String(b"a]".into())])
    );
}

#[test]
fn a_vast_splat_is_not_expanded() {
    read("dense<0> : tensor<1000000x1000000xi8>", |value| {
        let elements = value.elements().unwrap();
        assert_eq!(elements.len(), 1_000_000_000_000);
        assert_eq!(elements.splat(), Some(Scalar::Integer(0.into())));
    });
}

#[test]
fn elements_that_do_not_fit_their_type_have_no_value() {
    for written in [
        "dense<[1, 2]> : tensor<3xi8>",
        "dense<[[1], [2, 3]]> : tensor<2x2xi8>",
        "dense<[300]> : tensor<1xi8>",
        "dense<1> : tensor<?xi8>",
        r#"dense<"0x010"> : tensor<2xi8>"#,
        r#"dense<"0x010203"> : tensor<2xi8>"#,
    ] {
        assert_eq!(elements(written), None, "{written}");
    }
}

#[test]
fn shapes_and_element_types_are_seen_through_aliases() {
    let shape = |written| read(written, |value| value.cast::<Type>().unwrap().shape());
    assert_eq!(
        shape("!grid").unwrap(),
        [Dimension::Fixed(2), Dimension::Dynamic]
    );
    assert_eq!(
        shape("vector<0x[4]xf32>").unwrap(),
        [Dimension::Fixed(0), Dimension::Scalable(4)]
    );
    assert_eq!(shape("memref<f32>").unwrap(), []);
    assert_eq!(shape("tensor<*xf32>"), None);
    read("!grid", |value| {
        let element = value.cast::<Type>().unwrap().element_type().unwrap();
        let element: IntegerType = element.cast().unwrap();
        assert_eq!(
            (element.width(), element.signedness()),
            (Some(16), Signedness::Signless)
        );
    });
}

#[test]
fn aliases_in_a_cycle_have_no_value() {
    let document = parse("#a = #b\n#b = #a\n\"t.a\"() {k = #b} : () -> ()");
    let value = document
        .operations()
        .next()
        .unwrap()
        .attribute("k")
        .unwrap()
        .value()
        .unwrap();
    assert!(value.resolve().is_none());
}
