//! `mlir-syntax.toml`

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use mlir_source::Files;
use serde::Deserialize;
use toml::Spanned;
use tree_sitter_mlir::Code;

use crate::language::Language;

/// The name of a project's settings.
pub const CONFIG_NAME: &str = "mlir-syntax.toml";

const MAX_BYTES: usize = 1 << 24;
const INDENT_WIDTHS: std::ops::RangeInclusive<usize> = 1..=16;

/// The most that the faults of one code may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// They are not reported.
    Off,
    /// They are warnings.
    Warning,
    /// Those that are certain are errors, as by default.
    Error,
}

/// The file as it is written. Every release must read all that an earlier one did.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Stored {
    dialects: Vec<Spanned<PathBuf>>,
    guessed_dialects: Vec<Spanned<PathBuf>>,
    outdated: BTreeSet<String>,
    overlays: Vec<Spanned<PathBuf>>,
    includes: Vec<Spanned<PathBuf>>,
    defines: Vec<String>,
    extensions: Vec<String>,
    excludes: Vec<Spanned<String>>,
    strict: bool,
    levels: BTreeMap<Spanned<String>, Level>,
    format: StoredFormat,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct StoredFormat {
    indent_width: Option<Spanned<usize>>,
    tablegen: Option<bool>,
}

/// A project's settings. The default is that of a file with no project.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// The project's folder.
    pub root: Option<PathBuf>,
    /// `.td` files, and folders of them, that define the project's dialects.
    pub dialects: Vec<PathBuf>,
    /// Likewise, for definitions that may be of another version. They cause only warnings.
    pub guessed_dialects: Vec<PathBuf>,
    /// The operations, types and attributes whose guessed definitions cause no warning.
    pub outdated: Arc<BTreeSet<String>>,
    /// More extensions of files that hold MLIR.
    pub extensions: Vec<String>,
    /// Files that complete definitions whose syntax is C++.
    pub overlays: Vec<PathBuf>,
    /// Where `include` looks.
    pub includes: Vec<PathBuf>,
    /// Macros for the `.td` files that are checked.
    pub defines: Vec<String>,
    /// As `check --strict`.
    pub strict: bool,
    /// The codes that have a level of their own.
    pub levels: BTreeMap<Code, Level>,
    /// The formatter's spaces for each level.
    pub indent_width: Option<usize>,
    /// Whether `fmt` takes the `.td` files of a folder, if the settings say.
    pub formats_tablegen: Option<bool>,
    pub(crate) excludes: Option<Gitignore>,
    /// No file gave these settings, so nothing that depends on them is certain.
    pub(crate) is_guessed: bool,
}

/// What is wrong with a settings file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}:{line}: {message}", path.display())]
#[non_exhaustive]
pub struct ConfigError {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The place, in bytes.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
}

type Fault = (Range<usize>, String);

impl Config {
    /// The settings file in `path`, if that is a folder, or in the nearest folder above it.
    pub fn nearest(path: &Path, files: &Files) -> Option<PathBuf> {
        let path = match path
            .components()
            .any(|part| part == path::Component::ParentDir)
        {
            true => Files::identity(path),
            false => path::absolute(Path::new(".").join(path)).ok()?,
        };
        let mut candidates = path.ancestors().map(|folder| folder.join(CONFIG_NAME));
        candidates.find(|candidate| files.is_file(candidate))
    }

    /// The file of settings that holds for `path`: the nearest to it, or else to the working directory.
    pub fn file_for(path: &Path, files: &Files) -> Option<PathBuf> {
        Self::nearest(path, files).or_else(|| Self::nearest(Path::new("."), files))
    }

    /// Reads the file at `path`. The paths in it are relative to its folder.
    ///
    /// # Errors
    ///
    /// For bad TOML, an unknown key or code, and a path that is not there.
    pub fn read(path: &Path, files: &Files) -> Result<Self, ConfigError> {
        let error = |text: &str, (range, message): Fault| ConfigError {
            path: path.to_owned(),
            line: text.as_bytes()[..range.start]
                .split(|&byte| byte == b'\n')
                .count(),
            range,
            message,
        };
        let bytes = files
            .read(path, MAX_BYTES)
            .map_err(|cause| error("", (0..0, cause.to_string())))?;
        let text = String::from_utf8_lossy(&bytes);
        let root = path.parent().unwrap_or(path);
        Self::parse(&text, root, files).map_err(|fault| error(&text, fault))
    }

    pub(crate) fn parse(text: &str, root: &Path, files: &Files) -> Result<Self, Fault> {
        let stored: Stored = toml::from_str(text).map_err(|error| {
            let message = error.message().replace("unknown field", "unknown key");
            (error.span().unwrap_or_default(), message)
        })?;
        let existing = |paths: Vec<Spanned<PathBuf>>, may_be_file: bool| {
            let resolve = |written: Spanned<PathBuf>| {
                let path: PathBuf = root.join(written.get_ref()).components().collect();
                if files.is_dir(&path) || (may_be_file && files.is_file(&path)) {
                    return Ok(path);
                }
                let what = if may_be_file {
                    "file or folder"
                } else {
                    "folder"
                };
                Err((
                    written.span(),
                    format!("there is no {what} `{}`", written.get_ref().display()),
                ))
            };
            paths
                .into_iter()
                .map(resolve)
                .collect::<Result<Vec<_>, Fault>>()
        };
        let level = |(name, level): (Spanned<String>, Level)| match Code::named(name.get_ref()) {
            Some(code) => Ok((code, level)),
            None => {
                let codes: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
                let message = format!(
                    "unknown code `{}`; there are {}",
                    name.get_ref(),
                    codes.join(", ")
                );
                Err((name.span(), message))
            }
        };
        let indent_width = stored.format.indent_width;
        if let Some(width) = indent_width
            .as_ref()
            .filter(|width| !INDENT_WIDTHS.contains(width.get_ref()))
        {
            let (least, most) = INDENT_WIDTHS.into_inner();
            return Err((
                width.span(),
                format!("the indent width must be from {least} to {most}"),
            ));
        }
        Ok(Self {
            root: Some(root.to_owned()),
            dialects: existing(stored.dialects, true)?,
            guessed_dialects: existing(stored.guessed_dialects, true)?,
            overlays: existing(stored.overlays, true)?,
            includes: existing(stored.includes, false)?,
            outdated: Arc::new(stored.outdated),
            extensions: stored.extensions,
            defines: stored.defines,
            strict: stored.strict,
            levels: stored
                .levels
                .into_iter()
                .map(level)
                .collect::<Result<_, _>>()?,
            indent_width: indent_width.map(Spanned::into_inner),
            formats_tablegen: stored.format.tablegen,
            excludes: Some(patterns(&stored.excludes)?),
            is_guessed: false,
        })
    }

    /// Whether a walk over a folder passes this entry by.
    pub fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        let (Some(root), Some(excludes)) = (&self.root, &self.excludes) else {
            return false;
        };
        let (Some(folder), Some(name), false) =
            (path.parent(), path.file_name(), excludes.is_empty())
        else {
            return false;
        };
        // The entry itself may be a link to somewhere else.
        let path = Files::identity(&Path::new(".").join(folder)).join(name);
        (path.strip_prefix(Files::identity(root)))
            .is_ok_and(|inside| excludes.matched(inside, is_dir).is_ignore())
    }

    /// What a file holds, if its extension says.
    pub fn language_of(&self, path: &Path) -> Option<Language> {
        let extension = path.extension()?;
        let is_added = (self.extensions.iter())
            .any(|it| extension.eq_ignore_ascii_case(it.trim_start_matches('.')));
        Language::named_by(path).or(is_added.then_some(Language::Mlir))
    }

    /// The project's files with this extension, without hidden and excluded ones.
    pub fn files(&self, language: Language) -> Vec<PathBuf> {
        let walks = self.root.iter().flat_map(|root| {
            let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter();
            entries.filter_entry(|entry| {
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                let is_dir = entry.file_type().is_dir();
                let fits = is_dir || self.language_of(entry.path()) == Some(language);
                entry.depth() == 0 || (fits && !is_hidden && !self.excludes(entry.path(), is_dir))
            })
        });
        let paths = walks.flatten().map(walkdir::DirEntry::into_path);
        paths.filter(|path| path.is_file()).collect()
    }
}

fn patterns(lines: &[Spanned<String>]) -> Result<Gitignore, Fault> {
    let mut builder = GitignoreBuilder::new("");
    for line in lines {
        let pattern = line.get_ref();
        let pattern = pattern
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(pattern);
        builder
            .add_line(None, pattern)
            .map_err(|error| (line.span(), error.to_string()))?;
    }
    builder.build().map_err(|error| (0..0, error.to_string()))
}
