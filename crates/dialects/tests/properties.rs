//! Seeded properties, on random formats that are printed with known roles.

mod common;

use common::{faults, operation, roles};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use tree_sitter_mlir::Document;

/// The constraint of the operands `$a` and `$b`, a piece of format, and texts that it takes. A value
/// is named after its role, and `@` becomes the piece's number.
type Piece = (&'static str, &'static str, &'static [&'static str]);

const DECLARATIVE: &[Piece] = &[
    ("One", "$a@ `+` $b@", &["%a@ + %b@"]),
    (
        "Many",
        "`[` $b@ `]` `(` $a@ `)`",
        &["[] ()", "[%b@] (%a@, %a@)"],
    ),
    (
        "Maybe",
        "(`x@` $a@^)? (`y@` $b@^ `:` type($b@))?",
        &["", "x@ %a@", "y@ %b@ : i1", "x@ %a@ y@ %b@ : !t"],
    ),
    (
        "Maybe",
        "(`x@` $a@^) : (`y@` `(` $b@ `)`)?",
        &["x@ %a@", "y@()", "y@(%b@)"],
    ),
    (
        "Many",
        "oilist(`x@` `(` $a@ `)` | `y@` `<` $b@ `>`)",
        &["", "y@<%b@, %b@> x@(%a@)", "x@()"],
    ),
];

/// C++ may read anything, even what looks like the pieces around it.
const CUSTOM: &[Piece] = &[
    (
        "Many",
        "custom<Both>($a@, $b@)",
        &["", "%b@ + %a@", "[%b@] (%a@)", "x0 %a@", "y1(%b@)"],
    ),
    (
        "Many",
        "custom<Each>($a@) custom<Each>($b@)",
        &["[%a@] [%b@]", "(%b@)", "%a@ + %a@", "x2 %b@"],
    ),
    (
        "One",
        "custom<One>($a@) custom<One>($b@)",
        &["%a@ + %b@", "at(%a@ : i1) [] %b@"],
    ),
];

#[derive(Debug)]
struct Case {
    arguments: String,
    format: String,
    source: String,
}

fn cases(pieces: Vec<Piece>) -> impl Strategy<Value = Case> {
    vec((select(pieces), any::<Index>()), 1..5).prop_map(|chosen| {
        let (mut arguments, mut format, mut source) = (vec![], String::new(), "t.op".to_owned());
        for (number, ((constraint, piece, texts), choice)) in chosen.into_iter().enumerate() {
            let numbered = |text: &str| format!(" {}", text.replace('@', &number.to_string()));
            arguments.push(numbered(&format!("{constraint}:$a@, {constraint}:$b@")));
            format += &numbered(piece);
            source += &numbered(texts[choice.index(texts.len())]);
        }
        Case {
            arguments: arguments.join(","),
            format: format + " attr-dict",
            source,
        }
    })
}

fn written_roles(source: &str) -> Vec<&str> {
    source.split('%').skip(1).map(|rest| &rest[..2]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_declarative_format_gives_every_role(case in cases(DECLARATIVE.to_vec())) {
        let t = operation(&case.arguments, &case.format);
        prop_assert_eq!(faults(&t, &case.source), [""; 0]);
        prop_assert_eq!(roles(&t, &case.source), written_roles(&case.source).join(" "));
    }

    #[test]
    fn cpp_never_causes_a_wrong_role(case in cases([DECLARATIVE, CUSTOM].concat())) {
        let t = operation(&case.arguments, &case.format);
        for (role, written) in roles(&t, &case.source).split(' ').zip(written_roles(&case.source)) {
            prop_assert!(role == written || role == "?", "{role} for {written}");
        }
    }

    #[test]
    fn faults_in_damaged_text_lie_within_it(
        case in cases([DECLARATIVE, CUSTOM].concat()),
        damage in vec((any::<Index>(), select(b"%^!#@\"\\(){}[]<>-/:,.0x \n\0\xFF".to_vec())), 1..4),
    ) {
        let t = operation(&case.arguments, &case.format);
        let mut source = case.source.into_bytes();
        for (place, byte) in damage {
            source.insert(4 + place.index(source.len() - 3), byte);
        }
        let document = Document::parse(&*source).unwrap();
        for fault in t.diagnostics(&document) {
            prop_assert!(source.get(fault.range).is_some());
        }
    }

    #[test]
    fn any_format_is_used_or_warned_about(
        format in vec(select("( ) ^ ? : | , ` `x` $a $ \" type oilist custom<X> ref operands é".split(' ').collect::<Vec<_>>()), 1..8),
    ) {
        let t = common::dialect(&format!(
            r#"def : Op<T, "op"> {{ let arguments = (ins Many:$a); let assemblyFormat = [{{ {} }}]; }}"#,
            format.join(" "),
        ));
        // None of them has the keyword `y`, but C++ might.
        let is_cpp = t.warnings().next().is_some() || format.contains(&"custom<X>");
        prop_assert!(is_cpp || faults(&t, "t.op y").len() == 1);
    }
}
