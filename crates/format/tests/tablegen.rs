//! The style of TableGen.

use mlir_format::{Pins, format_tablegen};

fn once(text: &str) -> String {
    let formatted = format_tablegen(text.as_bytes(), None, Pins::default()).unwrap();
    let mut edited = text.to_owned();
    for edit in formatted.edits().into_iter().rev() {
        edited.replace_range(edit.range, &edit.text);
    }
    assert_eq!(edited.as_bytes(), formatted.text);
    edited
}

#[track_caller]
fn becomes(text: &str, expected: &str) {
    assert_eq!(once(text), expected);
    assert_eq!(once(expected), expected);
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(once(&saved(text)), saved(expected));
}

#[track_caller]
fn stays(text: &str) {
    becomes(text, text);
}

#[test]
fn marks_are_spaced() {
    becomes(
        "class  A < int x=1,list <int> y=[ 1,2 ] >:B<x>,C{let d=( ins I : $a,$b ) ;}  \n",
        "class A<int x = 1, list<int> y = [1, 2]> : B<x>, C { let d = (ins I:$a, $b); }\n",
    );
    becomes("defvar a=!add (b [0],-1);", "defvar a = !add(b[0], -1);");
    stays("defvar a = b#\"c\" # d{0-3} # e[1...2] # F<g=1, h = 2>.i;");
    stays("defvar a = [ {0, 1} ];");
}

#[test]
fn bodies_are_indented_and_blocks_may_be_flat() {
    becomes(
        " def A {\nlet a = 1;\n\n\n     // b\n\tlet b = 2;\n  }\n",
        "def A {\n  let a = 1;\n\n\n  // b\n  let b = 2;\n}\n",
    );
    stays("let a = 1 in {\ndef A {\n  let b = 2;\n}\n}\n");
    becomes(
        "if a then {\n     def A;\n} else if b then\n def B;\n",
        "if a then {\n  def A;\n} else if b then\n  def B;\n",
    );
    stays("def A {\n    let a = c # [{\n        x\n    }];\n    let b = 1;\n}\n");
}

#[test]
fn a_line_that_goes_on_follows_what_it_is_lined_up_with() {
    becomes(
        "def A {\nlet a=(ins I:$a,\n           I:$b);\nlet b = [\n  1\n];\n}\n",
        "def A {\n  let a = (ins I:$a,\n               I:$b);\n  let b = [\n    1\n  ];\n}\n",
    );
}

#[test]
fn only_deliberate_padding_stays() {
    stays("def A   : B<\"a\",     1>; // one\ndef Ccc : B<\"ccc\", 100>; // two\n");
    becomes(
        "def A {\n  let a   = 1;\nlet  bcd=2;\n  let e  =  3;\n}\n",
        "def A {\n  let a   = 1;\n  let bcd = 2;\n  let e = 3;\n}\n",
    );
}

#[test]
fn text_keeps_every_byte() {
    stays("  #ifdef  A  \ndefvar a = \"x ,  y\\\"=\" # [{ a=b  \n   ,c }];  // d=e  \n #endif\n");
    stays("/* a=b /* c */ d=e */\n// mlir-syntax: fmt off\ndef  A;  \n// mlir-syntax: fmt on\n");
}

#[test]
fn a_broken_statement_is_left_alone() {
    becomes(
        "def  A;\ndef  B {\n let x=;  \n}\ndef  C;\n",
        "def A;\ndef  B {\n let x=;  \n}\ndef C;\n",
    );
    stays("def A { let a = [{\nclass  B;\ndef  C;\n");
}

#[test]
fn any_text_keeps_its_tokens_and_settles() {
    let sample = include_str!("../../../examples/pond/Pond.td");
    let pieces = [
        " ", "   ", "\n", "\t", "", "/*a*/", "// b\n", "[{", "\"", "}", "é",
    ];
    let mut dice = fastrand::Rng::with_seed(1);
    for round in 0..200 {
        let mut text = sample.to_owned();
        // Most rounds change only blanks and comments, so that the statements stay sound.
        let pieces = &pieces[..if round % 8 == 0 { pieces.len() } else { 7 }];
        for _ in 0..30 {
            let blanks = Vec::from_iter(text.match_indices(' ').map(|it| it.0));
            let at = blanks[dice.usize(..blanks.len())];
            text.insert_str(at, pieces[dice.usize(..pieces.len())]);
        }
        let formatted = once(&text);
        let squeezed = |text: &str| text.replace([' ', '\t'], "");
        assert_eq!(squeezed(&formatted), squeezed(&text));
        assert_eq!(once(&formatted), formatted);
    }
}
