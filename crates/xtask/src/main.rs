//! `cargo xtask`: the project's own chores.

mod float_names;
mod node_types;
mod tools;
mod typed_nodes;

use std::fs;
use std::process::Command;

use anyhow::Result;
use clap::Parser;

use tools::{GRAMMARS, root, run, tree_sitter};

#[derive(Parser)]
enum Task {
    /// Generate both parsers and their typed nodes
    Generate,
    /// Generate only the typed nodes, from the present node-types.json
    Nodes,
    /// Run `tree-sitter test` on both grammars, then every Rust test
    Test,
    /// Print the path of the pinned tree-sitter CLI, installing it if it is missing
    TreeSitter,
}

fn generate_nodes() -> Result<()> {
    for grammar in GRAMMARS {
        let folder = root().join(grammar);
        fs::write(
            folder.join(typed_nodes::PATH),
            typed_nodes::generate(&folder)?,
        )?;
    }
    Ok(())
}

fn for_each_grammar(arguments: &[&str]) -> Result<()> {
    let cli = tree_sitter()?;
    GRAMMARS.iter().try_for_each(|grammar| {
        // The CLI's cache of compiled parsers does not notice a change to the scanner's headers.
        let cache = tempfile::tempdir()?;
        run(Command::new(&cli)
            .args(arguments)
            .env("TREE_SITTER_LIBDIR", cache.path())
            .current_dir(root().join(grammar)))
    })
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Generate => {
            float_names::generate()?;
            for_each_grammar(&["generate", "--abi", "15", "--js-runtime", "native"])?;
            generate_nodes()
        }
        Task::Nodes => generate_nodes(),
        Task::Test => {
            for_each_grammar(&["test", "--overview-only"])?;
            run(tools::cargo().args(["test", "--workspace"]))
        }
        Task::TreeSitter => {
            println!("{}", tree_sitter()?.display());
            Ok(())
        }
    }
}
