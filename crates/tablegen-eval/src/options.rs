//! What the caller may choose.

use std::path::PathBuf;

use mlir_source::Files;

use crate::limits;

/// Include folders, macros and the limit on work.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) include_dirs: Vec<PathBuf>,
    pub(crate) defines: Vec<String>,
    pub(crate) work_limit: u64,
    pub(crate) files: Files,
    pub(crate) forgives: bool,
}

impl Options {
    /// No include folders and no macros.
    pub fn new() -> Self {
        Self {
            include_dirs: Vec::new(),
            defines: Vec::new(),
            work_limit: limits::WORK,
            files: Files::default(),
            forgives: false,
        }
    }

    /// Adds folders in which `include` looks, in order, after the working directory (`-I`).
    #[must_use]
    pub fn include_dirs(mut self, dirs: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        self.include_dirs.extend(dirs.into_iter().map(Into::into));
        self
    }

    /// Defines macros for `#ifdef` and `#ifndef` (`-D`).
    #[must_use]
    pub fn defines(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.defines.extend(names.into_iter().map(Into::into));
        self
    }

    /// Reads files through `files`, which may hold an editor's unsaved text.
    #[must_use]
    pub fn files(mut self, files: Files) -> Self {
        self.files = files;
        self
    }

    /// Makes [`analyze`](crate::analyze) keep more of a record that has a fault. An argument too many is
    /// left out, and so is a list's element or a later parent that fails. A dag's argument that fails
    /// becomes a string of its text.
    #[must_use]
    pub fn forgiving(mut self) -> Self {
        self.forgives = true;
        self
    }

    /// Sets the number of steps after which evaluation gives up, which bounds its time and
    /// memory. The default is 50 million.
    #[must_use]
    pub fn work_limit(mut self, steps: u64) -> Self {
        self.work_limit = steps;
        self
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
