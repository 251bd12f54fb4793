//! The flags that load dialects' definitions.

use std::path::PathBuf;

use anyhow::{Result, bail};
use mlir_dialects::{Dialects, Error};

use crate::{report, tablegen, terminal};

#[derive(clap::Args)]
#[group(id = "dialects")]
pub struct Arguments {
    /// Load operations' definitions from this .td file, or from every .td file under this folder
    #[arg(long = "dialect", value_name = "FILE|DIR")]
    pub sources: Vec<PathBuf>,
    /// Look for included TableGen files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
}

impl Arguments {
    fn load(&self) -> Result<Dialects> {
        let mut dialects = Dialects::new(&self.include_dirs);
        for source in &self.sources {
            match dialects.load(source) {
                Ok(()) => {}
                Err(Error::TableGen(error)) => {
                    terminal::tell(&tablegen::render_fault(error)?);
                    bail!("cannot load the dialect in {}", source.display());
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(dialects)
    }

    /// Runs `work` with the dialects. Warnings come after it, as a folder's files load on demand.
    pub fn with<T>(&self, work: impl FnOnce(&Dialects) -> Result<T>) -> Result<T> {
        let dialects = self.load()?;
        let result = work(&dialects);
        for warning in dialects.warnings() {
            terminal::tell(&report::warning(warning));
        }
        result
    }
}
