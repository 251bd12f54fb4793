//! The flags that load dialects' definitions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use mlir_dialects::{Dialects, Error};
use mlir_project::{Config, LoadFailure, Project};
use mlir_source::{Cache, Files};

use crate::{report, settings, tablegen, terminal};

#[derive(clap::Args)]
#[group(id = "dialects")]
pub struct Arguments {
    /// Load operations' definitions from this .td file, or from every .td file under this folder
    #[arg(long = "dialect", value_name = "FILE|DIR")]
    pub sources: Vec<PathBuf>,
    /// Look for included TableGen files in this folder
    #[arg(short = 'I', value_name = "DIR")]
    pub include_dirs: Vec<PathBuf>,
}

/// Warnings come after the work, as a folder's files load on demand.
pub fn tell_warnings(project: &Project) {
    for warning in project.dialects().warnings() {
        terminal::tell(&report::unchecked(warning));
    }
}

/// The project of each of some files.
pub struct Projects(BTreeMap<Option<PathBuf>, Project>);

impl Projects {
    /// Calls `load` once for each `mlir-syntax.toml` that is nearest to one of `paths`.
    pub fn of<'a>(
        paths: impl Iterator<Item = &'a PathBuf>,
        load: impl Fn(Config) -> Result<Project>,
    ) -> Result<Self> {
        let mut projects = BTreeMap::new();
        for path in paths {
            let config = settings::nearest(path)?;
            if !projects.contains_key(&config.root) {
                projects.insert(config.root.clone(), load(Config::clone(&config))?);
            }
        }
        Ok(Self(projects))
    }

    /// `path` must be one of those that they were loaded for.
    pub fn near(&self, path: &Path) -> Result<&Project> {
        Ok(&self.0[&settings::nearest(path)?.root])
    }

    pub fn tell_warnings(&self) {
        self.0.values().for_each(tell_warnings);
    }
}

impl Arguments {
    /// Loads what the flags name, then what the settings do: the first definition of a name wins.
    pub fn load(&self, mut config: Config) -> Result<Project> {
        config.dialects.splice(..0, self.sources.iter().cloned());
        config
            .includes
            .splice(..0, self.include_dirs.iter().cloned());
        let (project, failures) =
            Project::load(config, Files::default().with_cache(Cache::of_user()));
        match failures.into_iter().next() {
            None => Ok(project),
            Some(LoadFailure {
                path,
                error: Error::TableGen(error),
            }) => {
                terminal::tell(&tablegen::render_fault(error)?);
                bail!("cannot load the dialect in {}", path.display());
            }
            Some(failure) => Err(failure.error.into()),
        }
    }

    /// Runs `work` on `files`, which were found at `paths`, with the project of each.
    pub fn with_projects<T>(
        &self,
        paths: &[PathBuf],
        files: Vec<Result<PathBuf>>,
        work: impl FnOnce(Vec<Result<PathBuf>>, &Projects) -> Result<T>,
    ) -> Result<T> {
        // A fault in the flags is told even where a folder has no file.
        let all = files.iter().flatten().chain(paths);
        let projects = Projects::of(all, |config| self.load(config))?;
        let result = work(files, &projects);
        projects.tell_warnings();
        result
    }

    /// Runs `work` with the dialects of the flags and of the project that `path` is in.
    pub fn with_near<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&Dialects) -> Result<T>,
    ) -> Result<T> {
        self.with_project_near(path, |project| work(project.dialects()))
    }

    /// As [`with_near`](Self::with_near), for work that needs the settings too.
    pub fn with_project_near<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&Project) -> Result<T>,
    ) -> Result<T> {
        let project = self.load(Config::clone(&*settings::nearest(path)?))?;
        let result = work(&project);
        tell_warnings(&project);
        result
    }
}
