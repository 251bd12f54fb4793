//! The disk, with an editor's unsaved text laid over it.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, path};

use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

/// Where every layer reads files. A clone is cheap, and does not see later changes.
#[derive(Clone, Debug, Default)]
pub struct Files {
    unsaved: Arc<BTreeMap<PathBuf, Arc<[u8]>>>,
    #[cfg(not(target_family = "wasm"))]
    cache: Option<crate::Cache>,
    /// While a result is made for the cache: each path that is looked at, and whether it was of use.
    looked_at: Option<Arc<Mutex<HashMap<PathBuf, bool>>>>,
}

#[cfg(not(target_family = "wasm"))]
impl Files {
    /// Keeps the results of [`cached`](Self::cached) in `cache`, if there is one.
    #[must_use]
    pub fn with_cache(self, cache: Option<crate::Cache>) -> Self {
        Self { cache, ..self }
    }

    /// Runs `work`, and tells which paths it has looked at.
    pub(crate) fn watching<T>(&self, work: impl FnOnce(&Self) -> T) -> (T, HashMap<PathBuf, bool>) {
        let looked_at = Arc::default();
        let result = work(&Self {
            looked_at: Some(Arc::clone(&looked_at)),
            ..self.clone()
        });
        let mut looked_at = looked_at.lock().unwrap_or_else(PoisonError::into_inner);
        (result, std::mem::take(&mut looked_at))
    }

    /// Whether unsaved text stands for this file, or adds one to this folder.
    pub(crate) fn is_hidden(&self, path: &Path) -> bool {
        let is_new_or_same = |rest: &Path| rest == Path::new("") || !path.join(rest).exists();
        self.has_unsaved() && self.unsaved_under(path).any(is_new_or_same)
    }
}

impl Files {
    /// One spelling for all the paths of a file, which need not exist.
    pub fn identity(path: &Path) -> PathBuf {
        if let Ok(real) = dunce::canonicalize(path) {
            return real;
        }
        let absolute = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let mut plain = PathBuf::new();
        for part in absolute.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(plain.pop()),
                part => plain.push(part),
            }
        }
        // Its folder may be spelled through a link, as `/tmp` is on macOS, or with `c:` for `C:`.
        let in_real_folder = |folder: &Path| {
            let rest = plain.strip_prefix(folder).ok()?;
            Some(dunce::canonicalize(folder).ok()?.join(rest))
        };
        let real = plain.ancestors().skip(1).find_map(in_real_folder);
        real.unwrap_or(plain)
    }

    /// Makes `text` the contents of `path`, whatever the disk holds.
    pub fn set_unsaved(&mut self, path: &Path, text: impl Into<Arc<[u8]>>) {
        Arc::make_mut(&mut self.unsaved).insert(Self::identity(path), text.into());
    }

    /// Goes back to what the disk holds.
    pub fn forget_unsaved(&mut self, path: &Path) {
        Arc::make_mut(&mut self.unsaved).remove(&Self::identity(path));
    }

    /// What `make` gives. With a cache, that may be from an earlier run, if `key` was the same there and
    /// nothing has changed that it read. So it must read only through the files that it is handed.
    pub fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        make: impl FnOnce(&Self) -> T,
    ) -> T {
        #[cfg(not(target_family = "wasm"))]
        if let Some(cache) = &self.cache {
            return cache.get_or_make(key, self, make);
        }
        #[cfg(target_family = "wasm")]
        let _ = key;
        make(self)
    }

    fn note(&self, path: &Path, is_of_use: bool) -> bool {
        if let Some(looked_at) = &self.looked_at {
            let mut looked_at = looked_at.lock().unwrap_or_else(PoisonError::into_inner);
            *looked_at.entry(path.to_owned()).or_insert(true) &= is_of_use;
        }
        is_of_use
    }

    /// Whether any text hides the disk's.
    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    fn unsaved(&self, path: &Path) -> Option<&Arc<[u8]>> {
        if self.unsaved.is_empty() {
            return None;
        }
        self.unsaved.get(&Self::identity(path))
    }

    fn unsaved_under(&self, folder: &Path) -> impl Iterator<Item = &Path> {
        let folder = Self::identity(folder);
        (self.unsaved.keys()).filter_map(move |path| path.strip_prefix(&folder).ok())
    }

    /// Whether there is something to read at `path`.
    pub fn is_file(&self, path: &Path) -> bool {
        self.note(path, path.is_file() || self.unsaved(path).is_some())
    }

    /// Whether `path` is a folder.
    pub fn is_dir(&self, path: &Path) -> bool {
        path.is_dir() || self.unsaved_under(path).any(|rest| rest != Path::new(""))
    }

    /// A file's contents, but no more than `limit` bytes of them.
    ///
    /// # Errors
    ///
    /// Those of the disk.
    pub fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let text = self.read_unnoted(path, limit);
        self.note(path, text.is_ok());
        text
    }

    fn read_unnoted(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        if let Some(text) = self.unsaved(path) {
            return Ok(text[..text.len().min(limit)].to_vec());
        }
        let file = fs::File::open(path)?;
        let mut text = Vec::new();
        text.try_reserve_exact(file.metadata()?.len().min(limit as u64) as usize)?;
        file.take(limit as u64).read_to_end(&mut text)?;
        Ok(text)
    }

    /// The files with this extension, in any case, at most `depth` levels under `folder`, in order of
    /// name. It follows links, and passes over what cannot be read.
    pub fn list(&self, folder: &Path, extension: &str, depth: usize) -> Vec<PathBuf> {
        let walk = WalkDir::new(folder).max_depth(depth).follow_links(true);
        let entries = walk.into_iter().inspect(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => _ = self.note(entry.path(), true),
            Ok(_) => {}
            Err(error) => _ = self.note(error.path().unwrap_or(folder), false),
        });
        let entries = entries.flatten();
        let saved =
            (entries.filter(|entry| entry.file_type().is_file())).map(walkdir::DirEntry::into_path);
        let unsaved = (self.unsaved_under(folder))
            .filter(|rest| rest.components().count() <= depth)
            .map(|rest| folder.join(rest));
        let fits = |path: &PathBuf| {
            (path.extension()).is_some_and(|found| found.eq_ignore_ascii_case(extension))
        };
        let mut paths: Vec<_> = saved.chain(unsaved).filter(fits).collect();
        paths.sort();
        paths.dedup();
        paths
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::Files;

    #[test]
    fn unsaved_text_hides_the_disk_under_any_spelling() {
        let (saved, mut files) = (Files::default(), Files::default());
        files.set_unsaved(Path::new("src/../Cargo.toml"), *b"new");
        assert_eq!(files.read(Path::new("Cargo.toml"), 9).unwrap(), b"new");
        assert_eq!(
            saved.read(Path::new("Cargo.toml"), 9).unwrap(),
            b"[package]"
        );
        files.forget_unsaved(Path::new("./Cargo.toml"));
        assert_eq!(files.read(Path::new("Cargo.toml"), 4).unwrap(), b"[pac");
    }

    #[test]
    fn a_file_need_not_be_on_the_disk() {
        let mut files = Files::default();
        files.set_unsaved(Path::new("nowhere/deep/A.TD"), *b"");
        assert!(files.is_dir(Path::new("nowhere")));
        assert!(files.list(Path::new("nowhere"), "td", 1).is_empty());
        let listed = files.list(Path::new("nowhere"), "td", 2);
        assert_eq!(listed, [Path::new("nowhere/deep/A.TD")]);
    }

    #[cfg(unix)]
    #[test]
    fn a_file_has_one_identity_before_and_after_it_is_saved() {
        let folder = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink(folder.path(), folder.path().join("link")).unwrap();
        let path = folder.path().join("link/new.td");
        let before = super::Files::identity(&path);
        std::fs::write(&path, "").unwrap();
        assert_eq!(super::Files::identity(&path), before);
    }
}
