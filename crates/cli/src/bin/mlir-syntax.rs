//! The `mlir-syntax` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    mlir_syntax::run(std::env::args_os().collect()).into()
}
