//! Which `.td` files could define a dialect's operations, found without evaluating any.
//!
//! Such a file includes, directly or not, one that derives a record from a `Dialect` class and has the
//! dialect's name in quotes. Text that only looks so costs an evaluation, and nothing else.

use std::ops::Deref;
use std::path::{self, PathBuf};
use std::sync::LazyLock;

pub use mlir_source::FileId;
use mlir_source::{Files, IncludeGraph};
use regex::bytes::Regex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static DIALECT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u):\s*\w*Dialect\s*[{<;,]"));
static QUOTED_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)"[\w$]+""#));
static STATED_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)(?:\blet\s+name\s*=|:\s*\w*Dialect\s*<)\s*"([\w$]+)""#));

#[derive(Serialize, Deserialize)]
pub struct Index {
    graph: IncludeGraph,
    /// For each word that may be a dialect's name, the files that may declare it.
    declarations: FxHashMap<String, Vec<FileId>>,
    /// Those of the words that stand where a dialect's name usually does.
    pub likely_names: Vec<String>,
}

impl Deref for Index {
    type Target = IncludeGraph;

    fn deref(&self) -> &IncludeGraph {
        &self.graph
    }
}

impl Index {
    /// Of the `.td` files under each folder, to the depth that is given with it.
    pub fn of(folders: &[(PathBuf, usize)], include_dirs: &[PathBuf], files: &Files) -> Self {
        let absolute: Vec<_> = folders
            .iter()
            .map(|it| path::absolute(&it.0).ok())
            .collect();
        files.cached(&("index", folders, absolute, include_dirs), |files| {
            let paths = folders
                .iter()
                .flat_map(|(folder, depth)| files.list(folder, "td", *depth));
            Self::of_files(paths.collect(), include_dirs, files)
        })
    }

    /// A file that cannot be read counts as empty.
    fn of_files(paths: Vec<PathBuf>, include_dirs: &[PathBuf], files: &Files) -> Self {
        let mut declarations = FxHashMap::<_, Vec<_>>::default();
        let mut likely_names = Vec::new();
        let graph = IncludeGraph::of(paths, include_dirs, files, |id, text| {
            if DIALECT.is_match(text) {
                let stated = STATED_NAME.captures_iter(text);
                likely_names.extend(stated.map(|it| String::from_utf8_lossy(&it[1]).into_owned()));
                for name in QUOTED_NAME.find_iter(text) {
                    let name = String::from_utf8_lossy(&text[name.start() + 1..name.end() - 1]);
                    declarations.entry(name.into_owned()).or_default().push(id);
                }
            }
        });
        Self {
            graph,
            declarations,
            likely_names,
        }
    }

    pub fn dialect_names(&self) -> impl Iterator<Item = &str> {
        self.declarations.keys().map(String::as_str)
    }

    /// The listed files that could define operations of `dialect`: those beside its declaration,
    /// where nearly all are, and the others.
    pub fn candidates(&self, dialect: &str) -> [Vec<FileId>; 2] {
        let declaring = self
            .declarations
            .get(dialect)
            .map_or(&[][..], Vec::as_slice);
        let sees_dialect = self.covering(declaring);
        let is_beside = |&id: &FileId| {
            (declaring.iter()).any(|&other| self.path(other).parent() == self.path(id).parent())
        };
        let candidates = self.listed().filter(|&id| sees_dialect[id]);
        <[_; 2]>::from(candidates.partition(is_beside))
    }
}
