//! Seeded properties: spacing does not matter, and neither does the history of edits.

use std::ops::Range;

use fastrand::Rng;
use mlir_grammar_tests::programs::{GAPS, Program};
use mlir_grammar_tests::{error_rows, nodes, operations, parse, reparse};
use tree_sitter::{InputEdit, Point, Tree};

fn assert_keeps_operations(program: &Program) {
    let tree = parse(&program.text);
    if let Some(&row) = error_rows(&tree).first() {
        let around = program.text.lines().skip(row.saturating_sub(5)).take(12);
        panic!("an error amid {:#?}", around.collect::<Vec<_>>());
    }
    let found = operations(&tree);
    for range in program.operations.iter().rev() {
        let onwards = &program.text[range.start..];
        let rivals: Vec<_> = found
            .iter()
            .filter(|it| it.contains(&range.start))
            .collect();
        assert!(
            found.contains(range),
            "{range:?}, not {rivals:?}: {onwards:.200}"
        );
    }
    assert_eq!(found, program.operations);
}

#[test]
fn tidy_programs_keep_their_operations() {
    (0..100).for_each(|seed| assert_keeps_operations(&Program::tidy(seed)));
}

#[test]
fn one_kind_of_gap_everywhere_keeps_the_operations() {
    for gap in GAPS {
        (0..30).for_each(|seed| assert_keeps_operations(&Program::respaced(seed, &[gap])));
    }
}

#[test]
fn any_mix_of_gaps_keeps_the_operations() {
    (0..300).for_each(|seed| assert_keeps_operations(&Program::respaced(seed, GAPS)));
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_tree() {
    for seed in 0..30 {
        let text = Program::tidy(seed).text;
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let [clean, saved] = [&text, &saved].map(|text| parse(text).root_node().to_sexp());
        assert_eq!(saved, clean);
    }
}

fn outline(tree: &Tree) -> Vec<(u16, Option<&str>, Range<usize>)> {
    let all = nodes(tree).into_iter();
    all.map(|(node, field)| (node.kind_id(), field, node.byte_range()))
        .collect()
}

/// Whether both trees have the same whole operations, apart from those on or next to the lines of an error.
fn agree_away_from_errors(left: &Tree, right: &Tree) -> bool {
    let all = || {
        nodes(left)
            .into_iter()
            .chain(nodes(right))
            .map(|(node, _)| node)
    };
    let errors: Vec<_> = (all().filter(|node| node.is_error() || node.is_missing()))
        .map(|node| node.start_position().row.saturating_sub(1)..=node.end_position().row + 1)
        .collect();
    let far_from_errors = |tree: &Tree| -> Vec<Range<usize>> {
        let is_far = |range: &Range<usize>| {
            let node = tree
                .root_node()
                .descendant_for_byte_range(range.start, range.end)
                .unwrap();
            let (first, last) = (node.start_position().row, node.end_position().row);
            errors
                .iter()
                .all(|rows| *rows.end() < first || last < *rows.start())
        };
        operations(tree).into_iter().filter(is_far).collect()
    };
    far_from_errors(left) == far_from_errors(right)
}

fn end_of(text: &str) -> Point {
    let line_start = text.rfind('\n').map_or(0, |at| at + 1);
    Point::new(text.matches('\n').count(), text.len() - line_start)
}

/// A text under edit, whose every reparse is checked against a fresh parse.
struct Buffer {
    text: String,
    tree: Tree,
}

impl Buffer {
    fn new(text: &str) -> Self {
        let (text, tree) = (text.to_owned(), parse(text));
        Self { text, tree }
    }

    /// Returns the edit that undoes this one.
    fn replace(&mut self, range: Range<usize>, new: &str) -> (Range<usize>, String) {
        let old = self.text.clone();
        self.text.replace_range(range.clone(), new);
        let new_end = range.start + new.len();
        self.tree.edit(&InputEdit {
            start_byte: range.start,
            old_end_byte: range.end,
            new_end_byte: new_end,
            start_position: end_of(&old[..range.start]),
            old_end_position: end_of(&old[..range.end]),
            new_end_position: end_of(&self.text[..new_end]),
        });
        self.tree = reparse(&self.text, Some(&self.tree));
        let fresh = parse(&self.text);
        // The runtime may recover differently from an error when it has nodes to reuse.
        let both_broken = self.tree.root_node().has_error() && fresh.root_node().has_error();
        let agree = match both_broken {
            true => agree_away_from_errors(&self.tree, &fresh),
            false => outline(&self.tree) == outline(&fresh),
        };
        assert!(agree, "replacing {range:?} with {new:?} in:\n{old}");
        (range.start..new_end, old[range].to_owned())
    }

    fn random_span(&self, dice: &mut Rng) -> Range<usize> {
        let start = dice.usize(..=self.text.len());
        let length = [0, 0, 1, 1, 4, 40][dice.usize(..6)];
        start..self.text.len().min(start + length)
    }
}

#[test]
fn a_reparse_equals_a_fresh_parse() {
    for seed in 0..100 {
        let mut dice = Rng::with_seed(seed);
        let mut buffer = Buffer::new(&Program::tidy(seed).text);
        let mut undo = Vec::new();
        for _ in 0..12 {
            if let Some((range, old)) = undo.pop_if(|_| dice.bool()) {
                let old: String = old;
                buffer.replace(range, &old);
            } else {
                let new = buffer.text[buffer.random_span(&mut dice)].to_owned();
                undo.push(buffer.replace(buffer.random_span(&mut dice), &new));
            }
        }
    }
}

#[test]
fn typing_an_operation_key_by_key_equals_a_fresh_parse() {
    let above = "func.func @f() {\n  t.first %a : i32\n  ";
    for line in [
        "%0 = arith.addi %a, %b overflow<nsw> : i32",
        "%1, %2 = t.op @f(in %a: !t.box<\"s\">) attributes {k = [1]}",
        "^next(%a: tensor<?xf32>):",
    ] {
        let mut buffer = Buffer::new(&format!("{above}\n  %9 = t.last\n  return\n}}"));
        for key in 0..line.len() {
            let at = above.len() + key;
            buffer.replace(at..at, &line[key..=key]);
        }
        assert!(!buffer.tree.root_node().has_error(), "{line}");
    }
}

#[test]
fn an_edit_is_seen_by_a_token_that_an_earlier_reparse_made() {
    let text = "t.first %a\n%b = t.second\n%c = t.third";
    let mut buffer = Buffer::new(text);
    buffer.replace(text.len()..text.len(), " %d");
    let sign = text.find('=').unwrap();
    buffer.replace(sign..sign, "word ");
}
