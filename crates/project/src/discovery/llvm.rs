//! Where MLIR's own `.td` files are.

use std::path::{Path, PathBuf};
use std::{env, fs};

use mlir_source::Files;

use super::survey::{OP_BASE, Survey};

/// An LLVM with MLIR.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Llvm {
    /// Its include folders. The first has `mlir/IR/OpBase.td`.
    pub includes: Vec<PathBuf>,
    /// How the project names it. With `None` it is only installed here, and may be of another version.
    pub named_by: Option<String>,
}

impl Llvm {
    fn among(mut includes: Vec<PathBuf>, named_by: Option<String>) -> Option<Self> {
        includes.retain(|folder| folder.join("mlir").is_dir() || folder.join("llvm").is_dir());
        let first = includes
            .iter()
            .position(|folder| folder.join(OP_BASE).is_file())?;
        includes[..=first].rotate_right(1);
        includes.dedup();
        Some(Self { includes, named_by })
    }
}

/// What follows `key` on the first line that starts with it.
fn setting(file: &Path, key: &str) -> Option<String> {
    let text = fs::read_to_string(file).ok()?;
    text.lines()
        .find_map(|line| Some(line.trim().strip_prefix(key)?.to_owned()))
}

fn folder_list(text: &str) -> Vec<PathBuf> {
    text.split('"')
        .nth(1)
        .unwrap_or_default()
        .split(';')
        .map(PathBuf::from)
        .collect()
}

/// `MLIR_DIR` is `lib/cmake/mlir` in an installation or in LLVM's build folder.
fn includes_of_package(package: &Path) -> Vec<PathBuf> {
    let listed = setting(&package.join("MLIRConfig.cmake"), "set(MLIR_INCLUDE_DIRS");
    let mut includes = folder_list(&listed.unwrap_or_default());
    includes.extend(
        package
            .ancestors()
            .nth(3)
            .map(|prefix| prefix.join("include")),
    );
    includes
}

fn named_by_build(build: &Path) -> Option<Llvm> {
    let cache = setting(&build.join("CMakeCache.txt"), "MLIR_DIR:");
    let package = cache.as_ref().and_then(|rest| rest.split_once('='));
    let includes = package.map(|(_, package)| includes_of_package(&build.join(package)));
    Llvm::among(
        includes.unwrap_or_default(),
        Some("MLIR_DIR in CMakeCache.txt".into()),
    )
    .or_else(|| {
        let name = "tablegen_compile_commands.yml";
        let commands = fs::read_to_string(build.join(name)).ok()?;
        let lists = commands
            .lines()
            .filter_map(|line| line.trim().strip_prefix("includes:"));
        lists
            .map(folder_list)
            .find_map(|includes| Llvm::among(includes, Some(name.into())))
    })
}

/// The LLVM that the project is built with.
pub fn own_llvm(root: &Path, survey: &Survey) -> Option<Llvm> {
    let in_tree = |tree: &Path| {
        let includes = ["mlir/include", "llvm/include", "include"].map(|folder| tree.join(folder));
        let is_checkout = includes[0].is_dir();
        let includes = includes[..if is_checkout { 2 } else { 3 }].to_vec();
        Llvm::among(includes, Some("the project's folders".into()))
    };
    let builds = survey.builds.iter().map(PathBuf::as_path).chain([root]);
    let trees = survey.llvm_trees.iter().map(PathBuf::as_path).chain([root]);
    (builds.filter_map(named_by_build))
        .chain(trees.filter_map(in_tree))
        .next()
}

/// An LLVM that `MLIR_DIR` or the `PATH` leads to, or the newest in a usual place.
pub fn installed_llvm() -> Option<Llvm> {
    let mut prefixes = Vec::new();
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        for name in ["mlir-tblgen", "mlir-opt"] {
            let program = folder.join(name).with_extension(env::consts::EXE_EXTENSION);
            if program.is_file() {
                prefixes.extend(
                    Files::identity(&program)
                        .ancestors()
                        .nth(2)
                        .map(Path::to_owned),
                );
            }
        }
    }
    if let Some(conda) = env::var_os("CONDA_PREFIX").map(PathBuf::from) {
        // On Windows, conda keeps all that is not Python in `Library`.
        prefixes.extend([conda.join("Library"), conda]);
    }
    let parents = [
        "/usr/lib",
        "/usr/lib64",
        "/usr/lib/llvm",
        "/opt",
        "/opt/homebrew/opt",
        "/usr/local/opt",
    ];
    let entries = parents
        .iter()
        .filter_map(|parent| fs::read_dir(parent).ok())
        .flatten()
        .flatten();
    let mut versioned: Vec<_> = entries.map(|entry| entry.path()).collect();
    versioned.retain(|prefix| prefix.to_string_lossy().contains("llvm"));
    versioned.sort_by_cached_key(|prefix| {
        let name = prefix.file_name().unwrap_or_default().to_string_lossy();
        let version = name
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|part| part.parse().ok());
        std::cmp::Reverse((version.unwrap_or(u32::MAX), prefix.clone()))
    });
    prefixes.extend(
        versioned
            .into_iter()
            .chain(["/usr/local", "/usr"].map(PathBuf::from)),
    );
    let from_environment =
        env::var_os("MLIR_DIR").map(|package| includes_of_package(Path::new(&package)));
    let in_prefixes = prefixes.iter().map(|prefix| vec![prefix.join("include")]);
    from_environment
        .into_iter()
        .chain(in_prefixes)
        .find_map(|includes| Llvm::among(includes, None))
}
