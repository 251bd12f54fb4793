//! Which TableGen files include which, found without evaluating any.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memchr::{memchr2, memmem, memrchr};
use serde::{Deserialize, Serialize};

use crate::Files;

/// More than the evaluator takes.
const MAX_FILE_BYTES: usize = 1 << 28;

/// A file's number in an [`IncludeGraph`].
pub type FileId = usize;

/// The name in each `include "name"` that no `//` or `#` stands before, with its place. Directives are
/// not obeyed.
pub fn included_names(text: &[u8]) -> impl Iterator<Item = (Range<usize>, &str)> {
    memmem::find_iter(text, b"include").filter_map(move |at| {
        let nearby = &text[at.saturating_sub(256)..at];
        let before = &nearby[memrchr(b'\n', nearby).map_or(0, |end| end + 1)..];
        if memmem::find(before, b"//").is_some() || before.trim_ascii_end().ends_with(b"#") {
            return None;
        }
        let rest = text[at + "include".len()..]
            .trim_ascii_start()
            .strip_prefix(b"\"")?;
        let length = memchr2(b'"', b'\n', rest).filter(|&end| end > 0 && rest[end] == b'"')?;
        let start = text.len() - rest.len();
        Some((start..start + length, str::from_utf8(&rest[..length]).ok()?))
    })
}

#[derive(Serialize, Deserialize)]
struct File {
    path: PathBuf,
    includes: Vec<FileId>,
    included_by: Vec<FileId>,
}

/// Some files, then those that they include.
#[derive(Default, Serialize, Deserialize)]
pub struct IncludeGraph {
    files: Vec<File>,
    ids: HashMap<PathBuf, FileId>,
    listed: usize,
}

impl IncludeGraph {
    /// Reads `paths` and all that they include, and shows each text to `visit`. An include is looked
    /// for in the working directory, in `include_dirs`, then beside its file. A file that cannot be read
    /// counts as empty.
    pub fn of(
        paths: Vec<PathBuf>,
        include_dirs: &[PathBuf],
        files: &Files,
        mut visit: impl FnMut(FileId, &[u8]),
    ) -> Self {
        let mut graph = Self::default();
        for path in paths {
            graph.add(path, files);
        }
        graph.listed = graph.files.len();
        let mut resolved = HashMap::new();
        let mut id = 0;
        while let Some(path) = graph.files.get(id).map(|file| file.path.clone()) {
            let text = files.read(&path, MAX_FILE_BYTES).unwrap_or_default();
            for (_, name) in included_names(&text) {
                let in_dirs = *resolved.entry(name.to_owned()).or_insert_with(|| {
                    let dirs = include_dirs.iter().map(PathBuf::as_path);
                    let mut dirs = [Path::new("")].into_iter().chain(dirs);
                    dirs.find_map(|dir| graph.add(dir.join(name), files))
                });
                if let Some(other) = in_dirs.or_else(|| graph.add(path.parent()?.join(name), files))
                {
                    graph.files[id].includes.push(other);
                    graph.files[other].included_by.push(id);
                }
            }
            visit(id, &text);
            id += 1;
        }
        graph
    }

    fn add(&mut self, path: PathBuf, files: &Files) -> Option<FileId> {
        if !files.is_file(&path) {
            return None;
        }
        Some(*self.ids.entry(Files::identity(&path)).or_insert_with(|| {
            self.files.push(File {
                path,
                includes: Vec::new(),
                included_by: Vec::new(),
            });
            self.files.len() - 1
        }))
    }

    /// How many files there are.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// The files that were given, and not only included.
    pub fn listed(&self) -> Range<FileId> {
        0..self.listed
    }

    /// The file at `path`, under any spelling.
    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.ids.get(&Files::identity(path)).copied()
    }

    /// A file's path, as it was given or found.
    pub fn path(&self, id: FileId) -> &Path {
        &self.files[id].path
    }

    /// The files that include this one directly.
    pub fn included_by(&self, id: FileId) -> &[FileId] {
        &self.files[id].included_by
    }

    /// `starts`, and all that can be reached from them.
    fn reach(&self, starts: &[FileId], next: impl Fn(&File) -> &[FileId]) -> Vec<bool> {
        let mut reached = vec![false; self.files.len()];
        let mut pending = starts.to_vec();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reached[id], true) {
                pending.extend(next(&self.files[id]));
            }
        }
        reached
    }

    /// For each file, whether it is one of `files` or is included by one, directly or not.
    pub fn covered_by(&self, files: &[FileId]) -> Vec<bool> {
        self.reach(files, |file| &file.includes)
    }

    /// For each file, whether it is one of `files` or includes one, directly or not.
    pub fn covering(&self, files: &[FileId]) -> Vec<bool> {
        self.reach(files, |file| &file.included_by)
    }

    /// Those of `files` that none of the others includes. Many of the rest cannot stand alone.
    pub fn outermost(&self, files: &[FileId]) -> Vec<FileId> {
        let includes = files.iter().flat_map(|&id| &self.files[id].includes);
        let is_included = self.covered_by(&includes.copied().collect::<Vec<_>>());
        let outermost: Vec<_> = (files.iter().copied().filter(|&id| !is_included[id])).collect();
        // Files with include guards may include one another.
        let is_covered = self.covered_by(&outermost);
        let in_cycles = files.iter().copied().filter(|&id| !is_covered[id]);
        outermost.into_iter().chain(in_cycles).collect()
    }
}
