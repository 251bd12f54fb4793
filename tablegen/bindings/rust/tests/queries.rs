//! The queries that `tree-sitter test` has no assertions for.

use tree_sitter::{Parser, Query, QueryCursor, StreamingIterator};
use tree_sitter_tablegen::{INJECTIONS_QUERY, LOCALS_QUERY, language};

/// The trimmed text of each capture with this name, and the language that its pattern injects.
fn captures<'a>(query: &str, name: &str, text: &'a str) -> Vec<(&'a str, String)> {
    let mut parser = Parser::new();
    parser.set_language(&language()).unwrap();
    let tree = parser.parse(text, None).unwrap();
    assert!(!tree.root_node().has_error());
    let query = Query::new(&language(), query).unwrap();
    let index = query.capture_index_for_name(name).unwrap();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(&query, tree.root_node(), text.as_bytes());
    let mut found = Vec::new();
    while let Some(found_match) = matches.next() {
        let settings = query.property_settings(found_match.pattern_index).iter();
        let language: String = settings
            .filter_map(|setting| setting.value.as_deref())
            .collect();
        let nodes = found_match.nodes_for_capture_index(index);
        found.extend(nodes.map(|node| (text[node.byte_range()].trim(), language.clone())));
    }
    found.sort();
    found
}

fn texts<'a>(query: &str, name: &str, text: &'a str) -> Vec<&'a str> {
    let found = captures(query, name, text).into_iter();
    found.map(|(text, _)| text).collect()
}

#[test]
fn code_is_cpp_and_prose_is_not() {
    let text = r#"
        class A<code c = [{ a }]>;
        def R : Method<[{ prose }], "bool", [{ b }]>, Pred<[{ c }]> {
          let description = [{ d }];
          let assemblyFormat = [{ format }];
          let verifier = [{ e }];
          code joined = [{ f }] # name # [{ g }];
        }"#;
    let found = captures(INJECTIONS_QUERY, "injection.content", text);
    let found: Vec<_> = found
        .iter()
        .map(|(text, language)| format!("{text}:{language}"))
        .collect();
    assert_eq!(
        found.join(" "),
        "a:cpp b:cpp c:cpp d:markdown_inline e:cpp f:cpp g:cpp"
    );
}

#[test]
fn every_binder_defines_a_local() {
    let text =
        "defvar a = !foldl(0, !filter(b, l, 1), c, d, !foreach(e, l, 1)); foreach f = l in {}";
    assert_eq!(
        texts(LOCALS_QUERY, "local.definition", text),
        ["a", "b", "c", "d", "e", "f"]
    );
}

#[test]
fn editors_find_folds_indents_and_text_objects() {
    let text = "class A<int n> { int v = n; } def R : A<1>;";
    let folds = include_str!("../../../queries/folds.scm");
    assert_eq!(
        texts(folds, "fold", text),
        ["class A<int n> { int v = n; }", "def R : A<1>;"]
    );
    let indents = include_str!("../../../queries/indents.scm");
    assert_eq!(
        texts(indents, "indent.begin", text),
        ["<1>", "<int n>", "{ int v = n; }"]
    );
    let objects = include_str!("../../../queries/textobjects.scm");
    assert_eq!(texts(objects, "class.inner", text), ["int v = n;"]);
    assert_eq!(texts(objects, "parameter.inner", text), ["1", "int n"]);
}
