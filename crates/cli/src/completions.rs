//! `mlir-syntax completions`

use anyhow::Result;
use clap_complete::Shell;

use crate::{Outcome, terminal};

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    // The generator panics if a write fails, so it does not get standard output itself.
    let mut script = Vec::new();
    let name = env!("CARGO_PKG_NAME");
    clap_complete::generate(arguments.shell, &mut crate::program(), name, &mut script);
    // For Bash, clap_complete 4.6 spells the hyphen in our name in two ways, and then finds no flags.
    let script = String::from_utf8(script)?.replace("mlir__subcmd__syntax", "mlir__syntax");
    terminal::print(script.as_bytes())?;
    Ok(Outcome::Clean)
}
