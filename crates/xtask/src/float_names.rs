//! Gives the names of the float types to the grammar and to the scanner.

use std::fs;

use anyhow::Result;

use crate::tools::root;

#[expect(dead_code, reason = "only the names are needed here")]
#[path = "../../../bindings/rust/values/float_types.rs"]
mod table;

const NOTICE: &str =
    "// Generated from bindings/rust/values/float_types.rs by `cargo xtask generate`.\n";

pub fn generate() -> Result<()> {
    let lines = |line: fn(&str) -> String| -> String {
        table::FLOAT_TYPES.iter().map(|row| line(row.0)).collect()
    };
    let script = lines(|name| format!("  '{name}',\n"));
    let header = lines(|name| format!("FLOAT_TYPE(\"{name}\")\n"));
    fs::write(
        root().join("grammar/float-types.js"),
        format!("{NOTICE}export default [\n{script}];\n"),
    )?;
    fs::write(
        root().join("src/scanner/float_types.h"),
        format!("{NOTICE}{header}"),
    )?;
    Ok(())
}
