//! Finding out how a project is laid out.

mod dialects;
mod includes;
mod llvm;
mod survey;

use std::path::{Path, PathBuf};

use mlir_source::Files;

pub use llvm::{Llvm, installed_llvm};

use crate::config::Config;
use crate::project::Project;
use survey::{OP_BASE, Survey};

const MAX_FILE_BYTES: usize = 1 << 28;

/// What [`discover`] found. Paths inside the project are relative to its folder.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Discovery {
    /// The guessed definitions that the tests contradict, once those have been asked.
    pub outdated: std::collections::BTreeSet<String>,
    root: PathBuf,
    /// How many `.mlir` files there are.
    pub mlir_file_count: usize,
    /// How many `.td` files there are.
    pub tablegen_file_count: usize,
    /// The names of the project's dialects.
    pub dialect_names: Vec<String>,
    /// Those that are declared twice, and so are only guessed.
    pub ambiguous_names: Vec<String>,
    /// The LLVM whose `.td` files are used.
    pub llvm: Option<Llvm>,
    /// The included names that no folder has.
    pub missing_includes: Vec<String>,
    /// As in [`Config`].
    pub dialects: Vec<PathBuf>,
    /// As in [`Config`].
    pub guessed_dialects: Vec<PathBuf>,
    /// As in [`Config`].
    pub includes: Vec<PathBuf>,
    /// Builds, submodules and caches.
    pub excludes: Vec<PathBuf>,
}

/// Looks through the folder `root`. `installed` serves if the project has no LLVM of its own.
pub fn discover(root: &Path, installed: Option<Llvm>, files: &Files) -> Discovery {
    let root = Files::identity(root);
    let survey = Survey::of(&root);
    let has_op_base = survey
        .tablegen_files
        .iter()
        .any(|path| path.ends_with(OP_BASE));
    let llvm = llvm::own_llvm(&root, &survey).or(installed.filter(|_| !has_op_base));
    let llvm_includes = llvm.as_ref().map_or(&[][..], |llvm| &llvm.includes);

    let mut own_files = survey.tablegen_files.clone();
    own_files.retain(|path| {
        !llvm_includes
            .iter()
            .any(|folder| path.starts_with(folder.join("mlir")))
    });
    let read = |path: &PathBuf| {
        (
            path.clone(),
            files.read(path, MAX_FILE_BYTES).unwrap_or_default(),
        )
    };
    let texts: Vec<_> = own_files.iter().map(read).collect();
    let mut roots = includes::include_roots(&texts, &[], llvm_includes);
    if !roots.missing.is_empty() {
        // A build writes some `.td` files, and fetches other projects.
        let generated = survey
            .builds
            .iter()
            .flat_map(|build| files.list(build, "td", usize::MAX));
        roots = includes::include_roots(&texts, &generated.collect::<Vec<_>>(), llvm_includes);
    }
    let mut includes = roots.folders;
    includes.retain(|folder| !llvm_includes.contains(folder));
    includes.extend_from_slice(llvm_includes);

    let set_aside: Vec<_> = survey.set_aside().map(PathBuf::as_path).collect();
    let mut found = dialects::find(&root, own_files, &includes, &set_aside, files);
    if let Some(llvm) = llvm
        .as_ref()
        .filter(|llvm| llvm.includes[0].join("mlir/Dialect").is_dir())
    {
        let list = if llvm.named_by.is_some() {
            &mut found.certain
        } else {
            &mut found.guessed
        };
        list.push(llvm.includes[0].join("mlir"));
    }

    let relative = |paths: Vec<PathBuf>| {
        let relative = |path: PathBuf| match (path.strip_prefix(&root), root.strip_prefix(&path)) {
            (Ok(inside), _) if inside == Path::new("") => PathBuf::from("."),
            (Ok(inside), _) => inside.to_owned(),
            (_, Ok(below)) => below.components().map(|_| "..").collect(),
            _ => path,
        };
        paths.into_iter().map(relative).collect()
    };
    let mut excludes: Vec<_> = survey
        .set_aside()
        .chain(&survey.submodules)
        .cloned()
        .collect();
    excludes.sort();
    excludes.dedup_by(|inner, outer| inner.starts_with(outer));
    Discovery {
        outdated: Default::default(),
        mlir_file_count: survey.mlir_file_count,
        tablegen_file_count: survey.tablegen_files.len(),
        dialect_names: found.names.into_iter().collect(),
        ambiguous_names: found.ambiguous.into_iter().collect(),
        missing_includes: roots.missing.into_iter().collect(),
        dialects: relative(found.certain),
        guessed_dialects: relative(found.guessed),
        includes: relative(includes),
        excludes: relative(excludes),
        llvm,
        root,
    }
}

fn list(key: &str, items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items
        .map(|item| toml::Value::from(item).to_string())
        .collect();
    match items.join(", ") {
        line if line.len() < 80 => format!("{key} = [{line}]\n"),
        _ => format!("{key} = [\n  {},\n]\n", items.join(",\n  ")),
    }
}

fn spelled(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

impl Discovery {
    /// The text of an `mlir-syntax.toml`.
    pub fn to_toml(&self) -> String {
        let paths = |key, paths: &[PathBuf]| list(key, paths.iter().map(|path| spelled(path)));
        let pattern = |path: &PathBuf| {
            let escape = |c| {
                ["\\", ""][usize::from(!"*?[]{}\\".contains(c))]
                    .chars()
                    .chain([c])
            };
            format!(
                "/{}",
                spelled(path).chars().flat_map(escape).collect::<String>()
            )
        };
        let parts = [
            "# Paths are relative to this file.\n\n# The .td files, or folders of them, that define the dialects.\n",
            &paths("dialects", &self.dialects),
            "# These may be of another version. They cause only warnings.\n",
            &paths("guessed-dialects", &self.guessed_dialects),
            "# The tests contradict the guessed definitions of these, so they cause no warning.\n",
            &list("outdated", self.outdated.iter().cloned()),
            "# Where `include` looks.\n",
            &paths("includes", &self.includes),
            "# What a walk over a folder leaves out, written as in .gitignore.\n",
            &list("excludes", self.excludes.iter().map(pattern)),
            "\n# \"error\", \"warning\" or \"off\" for any code that `mlir-syntax explain` lists.\n[levels]\n",
        ];
        parts.concat()
    }

    /// The programs such as `my-opt` in its build folders. None of them is run.
    pub fn built_tools(&self) -> Vec<PathBuf> {
        let folders = self
            .excludes
            .iter()
            .map(|it| self.root.join(it).join("bin"));
        let entries = folders
            .filter_map(|it| it.read_dir().ok())
            .flatten()
            .flatten();
        let is_opt = |path: &PathBuf| {
            let ending = format!("-opt{}", std::env::consts::EXE_SUFFIX);
            path.to_string_lossy().ends_with(&ending)
        };
        let mut tools: Vec<_> = entries.map(|it| it.path()).filter(is_opt).collect();
        tools.sort();
        tools
    }

    /// Loads the dialects, and learns from the tests which guessed definitions are out of date. Gives the
    /// causes for which something could not be loaded.
    pub fn learn_from_tests(&mut self, files: &Files) -> Vec<String> {
        let config = Config::parse(&self.to_toml(), &self.root, files).unwrap_or_default();
        let (project, failures) = Project::load(config, files.clone());
        self.outdated = project.outdated_definitions();
        let dialects = project.dialects();
        for name in &self.dialect_names {
            dialects.declares_dialect_of(&format!("{name}."));
        }
        let failures = failures
            .iter()
            .map(|it| format!("{} is not loaded: {}", it.path.display(), it.error));
        failures
            .chain(dialects.warnings().map(str::to_owned))
            .collect()
    }

    /// The settings that [`to_toml`](Self::to_toml) gives, with every dialect only guessed, since
    /// nobody has looked them over.
    pub fn to_guessed_config(&self, files: &Files) -> Config {
        let mut config = Config::parse(&self.to_toml(), &self.root, files).unwrap_or_default();
        config
            .guessed_dialects
            .splice(..0, std::mem::take(&mut config.dialects));
        config.is_guessed = true;
        config
    }
}

impl Llvm {
    /// The settings for a file that is in no project: this LLVM's dialects, only guessed.
    pub fn to_guessed_config(&self) -> Config {
        Config {
            guessed_dialects: vec![self.includes[0].join("mlir")],
            includes: self.includes.clone(),
            is_guessed: true,
            ..Config::default()
        }
    }
}
