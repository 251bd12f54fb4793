//! Finding `mlir-syntax.toml`.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use anyhow::Result;
use mlir_project::Config;
use mlir_source::Files;

#[derive(Default)]
struct Known {
    by_folder: HashMap<PathBuf, Arc<Config>>,
    by_file: HashMap<Option<PathBuf>, Arc<Config>>,
}

static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);

/// The settings nearest to a file or a folder, or else to the working directory. Each file is read once.
pub fn nearest(path: &Path) -> Result<Arc<Config>> {
    let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(config) = known.by_folder.get(folder) {
        return Ok(Arc::clone(config));
    }
    let files = Files::default();
    let file = Config::file_for(folder, &files);
    let config = match (known.by_file.get(&file), &file) {
        (Some(config), _) => Arc::clone(config),
        (None, Some(file)) => Arc::new(Config::read(&short(file), &files)?),
        (None, None) => Arc::default(),
    };
    known.by_file.insert(file, Arc::clone(&config));
    known
        .by_folder
        .insert(folder.to_owned(), Arc::clone(&config));
    Ok(config)
}

/// Messages spell the project's paths from here, where they can.
fn short(path: &Path) -> PathBuf {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .map_or_else(|_| path.to_owned(), |below| Path::new(".").join(below))
}
