//! `mlir-syntax lsp`

use std::io::{self, BufReader};

use anyhow::Result;

use crate::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors add this flag. There is no other transport
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
    /// Some editors add this one. The server ends with its input, and so with that process
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
}

pub fn run(_: &Arguments) -> Result<Outcome> {
    let was_shut_down = mlir_server::serve(BufReader::new(io::stdin()), io::stdout().lock())?;
    Ok(Outcome::faults_if(!was_shut_down))
}
