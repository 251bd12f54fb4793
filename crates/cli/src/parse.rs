//! `mlir-syntax parse`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use tree_sitter::{Parser, Tree, TreeCursor};
use tree_sitter_mlir::Document;

use crate::input::{self, Language};
use crate::{Outcome, terminal};

/// Deeper nodes are indented no further, which keeps the output linear in the input.
const MAX_INDENT: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// An MLIR file, a TableGen file (.td), or - for MLIR on standard input
    file: PathBuf,
}

fn is_shown(cursor: &TreeCursor<'_>) -> bool {
    cursor.node().is_named() || cursor.node().is_missing()
}

fn write_opening(out: &mut impl Write, cursor: &TreeCursor<'_>, depth: usize) -> io::Result<()> {
    let node = cursor.node();
    if depth > 0 {
        write!(out, "\n{:1$}", "", 2 * depth.min(MAX_INDENT))?;
    }
    if let Some(field) = cursor.field_name() {
        write!(out, "{field}: ")?;
    }
    match (node.is_missing(), node.is_named()) {
        (true, false) => write!(out, "(MISSING {:?}", node.kind())?,
        (true, true) => write!(out, "(MISSING {}", node.kind())?,
        _ => write!(out, "({}", node.kind())?,
    }
    let (start, end) = (node.start_position(), node.end_position());
    write!(
        out,
        " [{}, {}] - [{}, {}]",
        start.row, start.column, end.row, end.column
    )
}

/// In the format of `tree-sitter parse`.
fn write_tree(out: &mut impl Write, tree: &Tree) -> io::Result<()> {
    let mut cursor = tree.walk();
    let mut depth = 0;
    loop {
        if is_shown(&cursor) {
            write_opening(out, &cursor, depth)?;
        }
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        loop {
            if is_shown(&cursor) {
                write!(out, ")")?;
            }
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return writeln!(out);
            }
            depth -= 1;
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let source = input::read(&arguments.file)?;
    let tree = match Language::of(&arguments.file) {
        // A document's parser skips blobs.
        Language::Mlir => Document::parse(source)?.tree().clone(),
        language => {
            let mut parser = Parser::new();
            parser.set_language(&input::grammar(language))?;
            parser.parse(&source, None).context("the parser gave up")?
        }
    };
    let mut out = terminal::stdout();
    write_tree(&mut out, &tree)?;
    out.flush()?;
    Ok(Outcome::faults_if(tree.root_node().has_error()))
}
