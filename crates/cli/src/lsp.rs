//! `mlir-syntax lsp`

use std::env;
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use mlir_server::ToolSettings;

use crate::Outcome;

#[derive(clap::Args)]
pub struct Arguments {
    /// Run this program, such as the project's own mlir-opt, on each file that is saved: an absolute path, or a name on PATH. The default is $MLIR_SYNTAX_TOOL
    #[arg(long, value_name = "PROGRAM")]
    tool: Option<PathBuf>,
    /// Stop that program after so many seconds on one module
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    tool_timeout: u64,
    /// Some editors add this flag. There is no other transport
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
    /// Some editors add this one. The server ends with its input, and so with that process
    #[arg(long = "clientProcessId", hide = true)]
    _client_process_id: Option<String>,
}

fn tool(arguments: &Arguments) -> Option<ToolSettings> {
    let of_environment = env::var_os("MLIR_SYNTAX_TOOL").filter(|it| !it.is_empty());
    Some(ToolSettings {
        program: (arguments.tool.clone()).or(of_environment.map(PathBuf::from))?,
        time_limit: Duration::from_secs(arguments.tool_timeout),
    })
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let input = BufReader::new(io::stdin());
    let was_shut_down = mlir_server::serve(input, io::stdout().lock(), tool(arguments))?;
    Ok(Outcome::faults_if(!was_shut_down))
}
