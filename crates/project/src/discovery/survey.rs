//! One walk over a project's folders.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::language::Language;

/// What every MLIR include folder has.
pub const OP_BASE: &str = "mlir/IR/OpBase.td";

#[derive(Default)]
pub struct Survey {
    pub tablegen_files: Vec<PathBuf>,
    pub mlir_file_count: usize,
    /// Checkouts of llvm-project, and installations of it, below the root.
    pub llvm_trees: Vec<PathBuf>,
    /// CMake's folders.
    pub builds: Vec<PathBuf>,
    /// Other folders that tools fill.
    pub caches: Vec<PathBuf>,
    pub submodules: Vec<PathBuf>,
}

impl Survey {
    pub fn of(root: &Path) -> Self {
        let mut survey = Self::default();
        let modules = fs::read_to_string(root.join(".gitmodules")).unwrap_or_default();
        let settings = modules.lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim() == "path");
        survey.submodules = paths.map(|(_, path)| root.join(path.trim())).collect();

        let mut entries = WalkDir::new(root)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = entries.next() {
            let Ok(entry) = entry else { continue };
            let (path, is_dir) = (entry.path(), entry.file_type().is_dir());
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A link to a folder may be an LLVM or a build too.
            if (is_hidden || (path.is_dir() && survey.sets_aside(path))) && is_dir {
                entries.skip_current_dir();
            } else if !is_hidden && path.is_file() {
                match Language::named_by(path) {
                    Some(Language::TableGen) => survey.tablegen_files.push(path.to_owned()),
                    Some(Language::Mlir) => survey.mlir_file_count += 1,
                    None => {}
                }
            }
        }
        survey
    }

    fn sets_aside(&mut self, folder: &Path) -> bool {
        let has = |name: &str| folder.join(name).exists();
        let list = if has("CMakeCache.txt")
            || has("tablegen_compile_commands.yml") && !has("CMakeLists.txt")
        {
            &mut self.builds
        } else if folder.join("mlir/include").join(OP_BASE).exists() || has("lib/cmake/mlir") {
            &mut self.llvm_trees
        } else if has("CACHEDIR.TAG") || has("pyvenv.cfg") || folder.ends_with("node_modules") {
            &mut self.caches
        } else {
            return false;
        };
        list.push(folder.to_owned());
        true
    }

    /// The folders whose files are not the project's to check or to load.
    pub fn set_aside(&self) -> impl Iterator<Item = &PathBuf> {
        self.builds
            .iter()
            .chain(&self.llvm_trees)
            .chain(&self.caches)
    }
}
