//! Working on many files in parallel, with the results in a stable order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use mlir_project::Config;
use mlir_source::Files;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::input::Language;
use crate::{Outcome, report, settings, terminal};

/// Results are held back for no more files than this, so that output flows and memory is bounded.
const FILES_AT_ONCE: usize = 256;

#[derive(clap::Args)]
pub struct Excludes {
    /// Apply the project's excludes to the paths that are named, too, as a git hook needs
    #[arg(long)]
    force_exclude: bool,
}

impl Excludes {
    /// Those of `paths` that are to be read.
    pub fn apply(&self, paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut kept = Vec::new();
        for path in paths {
            let is_excluded = self.force_exclude && {
                let config = settings::nearest(path)?;
                (std::path::absolute(path)?.ancestors()).any(|it| config.excludes(it, it.is_dir()))
            };
            if !is_excluded {
                kept.push(path.clone());
            }
        }
        Ok(kept)
    }
}

/// Whether a walk takes the files of a language, under the settings of their folder.
pub type Takes<'a> = &'a dyn Fn(Language, &Config) -> bool;

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// Links to folders are not followed, so there are no cycles. A pipe would block the reader.
fn is_source(entry: &DirEntry, takes: Takes<'_>, config: &Config) -> bool {
    let path = entry.path();
    config
        .language_of(path)
        .is_some_and(|language| takes(language, config))
        && (path.is_file() || !path.exists())
}

fn files_in(folder: &Path, takes: Takes<'_>) -> Result<Vec<Result<PathBuf>>> {
    let mut files = Vec::new();
    let mut entries = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                files.push(Err(anyhow!("cannot read a folder: {error}")));
                continue;
            }
        };
        let is_dir = entry.file_type().is_dir();
        let config = settings::nearest(entry.path().parent().unwrap_or(folder))?;
        let is_wanted = !is_hidden(&entry)
            && (is_dir || is_source(&entry, takes, &config))
            && !config.excludes(entry.path(), is_dir);
        match (is_wanted, is_dir) {
            (true, false) => files.push(Ok(entry.into_path())),
            (false, true) => entries.skip_current_dir(),
            _ => {}
        }
    }
    if files.is_empty() {
        terminal::tell(&report::warning(&format!(
            "found no file to read in {}",
            folder.display()
        )));
    }
    Ok(files)
}

/// Each file of `paths`, and each file of one of the `languages` in each folder.
pub fn list(paths: &[PathBuf], languages: &[Language]) -> Result<Vec<Result<PathBuf>>> {
    list_taken(paths, &|language, _| languages.contains(&language))
}

/// Each file of `paths`, and each file in each folder that it `takes`.
pub fn list_taken(paths: &[PathBuf], takes: Takes<'_>) -> Result<Vec<Result<PathBuf>>> {
    let mut files = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => files.extend(files_in(path, takes)?),
            false => files.push(Ok(path.clone())),
        }
    }
    Ok(files)
}

/// The [`list`] of MLIR files, with each once, however many links or arguments lead to it.
pub fn list_to_edit(paths: &[PathBuf]) -> Result<Vec<Result<PathBuf>>> {
    Ok(each_once(list(paths, &[Language::Mlir])?))
}

/// Without the further paths that lead to a file.
pub fn each_once(mut files: Vec<Result<PathBuf>>) -> Vec<Result<PathBuf>> {
    let mut seen = HashSet::new();
    files.retain(|file| {
        file.as_ref()
            .map_or(true, |path| seen.insert(Files::identity(path)))
    });
    files
}

/// Calls `work` on each file, and then `collect` on the results in order. A file that fails is
/// reported and does not stop the others.
pub fn run_on<T: Send>(
    files: Vec<Result<PathBuf>>,
    work: impl Fn(&Path) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> Result<Outcome>,
) -> Result<Outcome> {
    let progress = match files.len() {
        0 | 1 => ProgressBar::hidden(),
        count => ProgressBar::new(count as u64),
    };
    progress.set_style(ProgressStyle::with_template(
        "{wide_bar} {pos}/{len} files",
    )?);

    let mut outcome = Outcome::Clean;
    let mut files = files.into_iter();
    while files.len() > 0 {
        let chunk: Vec<_> = files.by_ref().take(FILES_AT_ONCE).collect();
        let results: Vec<_> = (chunk.into_par_iter().with_max_len(1))
            .map(|file| work(&file?))
            .inspect(|_| progress.inc(1))
            .collect();
        progress.suspend(|| -> Result<()> {
            for result in results {
                outcome = outcome.max(match result {
                    Ok(result) => collect(result)?,
                    Err(error) => {
                        terminal::tell(&report::failure(&error));
                        Outcome::CouldNotRun
                    }
                });
            }
            Ok(())
        })?;
    }
    progress.finish_and_clear();
    Ok(outcome)
}
