//! A pattern and its filters, from the command line.

use std::path::Path;

use annotate_snippets::Level;
use anyhow::{Result, anyhow};
use mlir_rewrite::{Pattern, PatternError};

use crate::report::{self, Source};
use crate::terminal;

#[derive(clap::Args)]
pub struct Filters {
    /// Only within an operation that this pattern matches, such as scf.for
    #[arg(long, value_name = "OP")]
    inside: Vec<String>,
    /// Only with a result of this type, which may have holes; an operand counts if there is no result
    #[arg(long = "type", value_name = "TYPE")]
    ty: Option<String>,
    /// Only with results, none of which is used
    #[arg(long)]
    unused: bool,
}

/// Shows where in `text`, which is the argument called `what`, the error is.
pub fn explained<T>(result: Result<T, PatternError>, what: &str, text: &str) -> Result<T> {
    result.map_err(|error| {
        let name = format!("<{what}>");
        let remark =
            Source::new(Path::new(&name), text.as_bytes()).remark(error.range, &error.message);
        terminal::tell(&report::render(Level::ERROR, &remark, &[]));
        anyhow!("cannot read the {what}")
    })
}

pub fn pattern(text: &str) -> Result<Pattern> {
    explained(Pattern::parse(text), "pattern", text)
}

impl Filters {
    pub fn apply_to(&self, text: &str) -> Result<Pattern> {
        let mut filtered = pattern(text)?;
        for outer in &self.inside {
            filtered = filtered.inside(pattern(outer)?);
        }
        if let Some(ty) = &self.ty {
            filtered = explained(filtered.of_type(ty), "type", ty)?;
        }
        Ok(if self.unused {
            filtered.unused()
        } else {
            filtered
        })
    }
}
