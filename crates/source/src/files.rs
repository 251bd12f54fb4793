//! The disk, with an editor's unsaved text laid over it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, path};

use walkdir::WalkDir;

/// Where every layer reads files. A clone is cheap, and does not see later changes.
#[derive(Clone, Debug, Default)]
pub struct Files {
    unsaved: Arc<BTreeMap<PathBuf, Arc<[u8]>>>,
}

impl Files {
    /// One spelling for all the paths of a file, which need not exist.
    pub fn identity(path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| {
            let absolute = path::absolute(path).unwrap_or_else(|_| path.to_owned());
            let mut plain = PathBuf::new();
            for part in absolute.components() {
                match part {
                    Component::CurDir => {}
                    Component::ParentDir => drop(plain.pop()),
                    part => plain.push(part),
                }
            }
            plain
        })
    }

    /// Makes `text` the contents of `path`, whatever the disk holds.
    pub fn set_unsaved(&mut self, path: &Path, text: impl Into<Arc<[u8]>>) {
        Arc::make_mut(&mut self.unsaved).insert(Self::identity(path), text.into());
    }

    /// Goes back to what the disk holds.
    pub fn forget_unsaved(&mut self, path: &Path) {
        Arc::make_mut(&mut self.unsaved).remove(&Self::identity(path));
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
        path.is_file() || self.unsaved(path).is_some()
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
        let entries = walk.into_iter().flatten();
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
}
