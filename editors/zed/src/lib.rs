//! Tells Zed how to start the language server.

use zed_extension_api::{Command, Extension, LanguageServerId, Result, Worktree};

struct MlirSyntax;

impl Extension for MlirSyntax {
    fn new() -> Self {
        Self
    }

    fn language_server_command(
        &mut self,
        _: &LanguageServerId,
        worktree: &Worktree,
    ) -> Result<Command> {
        let path = worktree.which("mlir-syntax");
        Ok(Command::new(path.ok_or("mlir-syntax is not on PATH")?).arg("lsp"))
    }
}

zed_extension_api::register_extension!(MlirSyntax);
