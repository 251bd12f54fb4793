//! Which `.td` files could define a dialect's operations, found without evaluating any.
//!
//! Such a file includes, directly or not, one that derives a record from a `Dialect` class and has the
//! dialect's name in quotes. Text that only looks so costs an evaluation, and nothing else.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashMap;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)include\s*"[^"\n]+""#));
static DIALECT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u):\s*\w*Dialect\s*[{<;,]"));
static QUOTED_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)"[\w$]+""#));

pub type FileId = usize;

struct File {
    path: PathBuf,
    includes: Vec<FileId>,
    included_by: Vec<FileId>,
}

pub struct Index {
    /// The listed files, then those that they include.
    files: Vec<File>,
    listed: usize,
    /// For each word that may be a dialect's name, the files that may declare it.
    declarations: FxHashMap<String, Vec<FileId>>,
}

fn between_quotes(text: &[u8]) -> String {
    let inside = text.split(|&byte| byte == b'"').nth(1).unwrap_or_default();
    String::from_utf8_lossy(inside).into_owned()
}

#[derive(Default)]
struct Builder {
    files: Vec<File>,
    ids: FxHashMap<PathBuf, FileId>,
}

impl Builder {
    fn add(&mut self, path: PathBuf) -> Option<FileId> {
        let real = fs::canonicalize(&path).ok()?;
        Some(*self.ids.entry(real).or_insert_with(|| {
            self.files.push(File {
                path,
                includes: Vec::new(),
                included_by: Vec::new(),
            });
            self.files.len() - 1
        }))
    }
}

impl Index {
    /// A file that cannot be read counts as empty.
    pub fn of(paths: Vec<PathBuf>, include_dirs: &[PathBuf]) -> Self {
        let mut builder = Builder::default();
        for path in paths {
            builder.add(path);
        }
        let listed = builder.files.len();
        let mut declarations = FxHashMap::<_, Vec<_>>::default();
        let mut resolved = FxHashMap::default();
        let mut id = 0;
        while let Some(path) = builder.files.get(id).map(|file| file.path.clone()) {
            let text = fs::read(&path).unwrap_or_default();
            for include in INCLUDE.find_iter(&text) {
                let name = between_quotes(include.as_bytes());
                let in_dirs = *resolved.entry(name.clone()).or_insert_with(|| {
                    let dirs = include_dirs.iter().map(PathBuf::as_path);
                    let mut dirs = [Path::new("")].into_iter().chain(dirs);
                    dirs.find_map(|dir| builder.add(dir.join(&name)))
                });
                if let Some(other) = in_dirs.or_else(|| builder.add(path.parent()?.join(&name))) {
                    builder.files[id].includes.push(other);
                    builder.files[other].included_by.push(id);
                }
            }
            if DIALECT.is_match(&text) {
                for name in QUOTED_NAME.find_iter(&text) {
                    let name = between_quotes(name.as_bytes());
                    declarations.entry(name).or_default().push(id);
                }
            }
            id += 1;
        }
        Self {
            files: builder.files,
            listed,
            declarations,
        }
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn path(&self, id: FileId) -> &Path {
        &self.files[id].path
    }

    pub fn dialect_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.keys().map(String::as_str)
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

    /// The listed files that could define operations of `dialect`: those beside its declaration,
    /// where nearly all are, and the others.
    pub fn candidates(&self, dialect: &str) -> [Vec<FileId>; 2] {
        let declaring = self
            .declarations
            .get(dialect)
            .map_or(&[][..], Vec::as_slice);
        let sees_dialect = self.reach(declaring, |file| &file.included_by);
        let is_beside = |&id: &FileId| {
            (declaring.iter()).any(|&other| self.path(other).parent() == self.path(id).parent())
        };
        let candidates = (0..self.listed).filter(|&id| sees_dialect[id]);
        <[_; 2]>::from(candidates.partition(is_beside))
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
