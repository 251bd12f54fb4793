//! The passes that files such as `Passes.td` declare, by the flags that run them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mlir_dialects::PassFlag;
use mlir_source::Files;
use rayon::prelude::*;
use tablegen_eval::{Options, analyze};

use crate::config::Config;
use crate::language::Language;
use crate::lines::contains;

const MAX_FILE_BYTES: usize = 1 << 22;
const MAX_FOLDER_DEPTH: usize = 12;

/// The passes of a project, then those of its include folders. Of two with one flag, the first stays.
pub fn pass_flags(config: &Config, include_dirs: &[PathBuf], files: &Files) -> Vec<PassFlag> {
    let mut paths = config.files(Language::TableGen);
    // LLVM has hundreds of other `.td` files, some of them large.
    let may_have_passes = |path: &PathBuf| {
        (path.file_name()).is_some_and(|name| contains(name.as_encoded_bytes(), "Pass"))
    };
    for folder in include_dirs {
        let listed = files.list(folder, "td", MAX_FOLDER_DEPTH).into_iter();
        paths.extend(listed.filter(may_have_passes));
    }
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(Files::identity(path)));
    let declared = paths
        .par_iter()
        .map(|path| passes_in(path, include_dirs, files));
    let mut passes: Vec<_> = declared.flatten().collect();
    passes.sort_by(|a, b| a.flag.cmp(&b.flag));
    passes.dedup_by(|later, first| later.flag == first.flag);
    passes
}

fn passes_in(path: &Path, include_dirs: &[PathBuf], files: &Files) -> Vec<PassFlag> {
    let text = files.read(path, MAX_FILE_BYTES).unwrap_or_default();
    if !contains(&text, "Pass<") && !contains(&text, "PassBase") {
        return Vec::new();
    }
    let options = Options::new().include_dirs(include_dirs);
    let options = options.include_dirs(path.parent()).files(files.clone());
    let analysis = analyze(path, String::from_utf8_lossy(&text), &options.forgiving());
    PassFlag::among(&analysis.records)
}
