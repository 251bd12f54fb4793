//! Working on many files in parallel, with the results in a stable order.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::input::Language;
use crate::{Outcome, report, terminal};

/// Results are held back for no more files than this, so that output flows and memory is bounded.
const FILES_AT_ONCE: usize = 256;

fn is_hidden(entry: &DirEntry) -> bool {
    entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// Links to folders are not followed, so there are no cycles. A pipe would block the reader.
fn is_source(entry: &DirEntry, languages: &[Language]) -> bool {
    let path = entry.path();
    Language::named_by(path).is_some_and(|language| languages.contains(&language))
        && (path.is_file() || !path.exists())
}

fn files_in(folder: &Path, languages: &[Language]) -> Vec<Result<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let files = entries
        .filter_entry(|entry| !is_hidden(entry))
        .filter_map(|entry| match entry {
            Ok(entry) => is_source(&entry, languages).then(|| Ok(entry.into_path())),
            Err(error) => Some(Err(anyhow!("cannot read a folder: {error}"))),
        });
    files.collect()
}

/// Calls `work` on each file, and on each file of one of the `languages` in each folder, and then
/// `collect` on the results in order. A file that fails is reported and does not stop the others.
pub fn run<T: Send>(
    paths: &[PathBuf],
    languages: &[Language],
    work: impl Fn(&Path) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> Result<Outcome>,
) -> Result<Outcome> {
    let expand = |path: &PathBuf| match path.is_dir() {
        true => files_in(path, languages),
        false => vec![Ok(path.clone())],
    };
    let files: Vec<_> = paths.iter().flat_map(expand).collect();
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
