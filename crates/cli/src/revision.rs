//! Which lines of a file differ from a git revision.
//!
//! A repository's configuration can name programs: diff drivers, filters, a file monitor and a
//! transport. So git is only asked for what it has stored, and the texts are compared here.

use std::collections::{HashMap, HashSet};
use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use mlir_rewrite::differences;
use mlir_source::{Files, LineIndex};

use crate::terminal;

pub const HEAD: &str = "HEAD";

fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command.args(["--no-pager", "-c", "core.fsmonitor=", "-C"]);
    command.arg(folder).args(arguments).stdin(Stdio::null());
    // A partial clone would fetch what it lacks.
    command.env("GIT_NO_LAZY_FETCH", "1");
    command.env("GIT_ALLOW_PROTOCOL", "");
    // In a hook this is set alone, and would make `folder` the top of the working tree.
    if env::var_os("GIT_WORK_TREE").is_none() {
        command.env_remove("GIT_DIR");
    }
    let output = command.output().context("cannot run git")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git: {}", complaint.trim());
    Ok(output.stdout)
}

fn git_line(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(folder, arguments)?;
    Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
}

/// The fields of an output that `-z` parts.
fn git_fields(folder: &Path, arguments: &[&str]) -> Result<Vec<String>> {
    let output = git(folder, arguments)?;
    let output = String::from_utf8_lossy(&output);
    Ok(output.split_terminator('\0').map(str::to_owned).collect())
}

/// The commit that `name` stands for in the repository around `folder`.
pub fn commit(folder: &Path, name: &str) -> Option<String> {
    let name = format!("{name}^{{commit}}");
    git_line(
        folder,
        &["rev-parse", "--verify", "--end-of-options", &name],
    )
    .ok()
}

/// The top of the working tree that holds a file or a folder.
pub fn top_of(path: &Path) -> Result<PathBuf> {
    let real = Files::identity(path);
    let folder = real.ancestors().find(|it| it.is_dir()).unwrap_or(&real);
    let top = git_line(folder, &["rev-parse", "--show-toplevel"])
        .with_context(|| format!("cannot compare {}", terminal::printable_path(path)))?;
    Ok(Files::identity(Path::new(&top)))
}

/// The files of one commit.
pub struct Revision {
    top: PathBuf,
    /// The object of each file, by the path that it has now.
    objects: HashMap<String, String>,
    /// The files that git tracks or would offer to add.
    known: HashSet<String>,
}

impl Revision {
    pub fn read(top: &Path, name: &str) -> Result<Self> {
        let listing = ["ls-files", "-z", "-c", "-o", "--exclude-standard"];
        let mut revision = Self {
            top: top.to_owned(),
            objects: HashMap::new(),
            known: git_fields(top, &listing)?.into_iter().collect(),
        };
        let Some(commit) = commit(top, name) else {
            // Before the first commit, every line is new.
            if name == HEAD {
                return Ok(revision);
            }
            bail!("git knows no revision `{name}` in {}", top.display());
        };
        for entry in git_fields(top, &["ls-tree", "-r", "-z", &commit])? {
            if let Some((about, path)) = entry.split_once('\t')
                && let Some((_, object)) = about.split_once(" blob ")
            {
                revision.objects.insert(path.to_owned(), object.to_owned());
            }
        }
        let renames = [
            "diff-index",
            "--cached",
            "--no-ext-diff",
            "--no-textconv",
            "--ignore-submodules",
            "--find-renames",
            "--diff-filter=R",
            "--name-status",
            "-z",
            &commit,
            "--",
        ];
        for rename in git_fields(top, &renames)?.chunks_exact(3) {
            if let Some(object) = revision.objects.get(&rename[1]).cloned() {
                revision.objects.insert(rename[2].clone(), object);
            }
        }
        Ok(revision)
    }

    fn name_of(&self, path: &Path) -> Option<String> {
        let real = Files::identity(path);
        let parts = real.strip_prefix(&self.top).ok()?.iter();
        Some(Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/"))
    }

    /// Whether the file is part of this repository: not ignored, and not in a submodule.
    pub fn knows(&self, path: &Path) -> bool {
        self.name_of(path)
            .is_some_and(|it| self.known.contains(&it))
    }

    /// The runs of whole lines in `text`, the present text of the file, that are new or changed.
    pub fn changed_lines(&self, path: &Path, text: &[u8]) -> Result<Vec<Range<usize>>> {
        let stored = match self.name_of(path).and_then(|it| self.objects.get(&it)) {
            Some(object) => git(&self.top, &["cat-file", "blob", object])?,
            None => Vec::new(),
        };
        let index = LineIndex::new(text);
        let changes = differences(&lines(&stored), &lines(text)).into_iter();
        Ok(changes
            .map(|(_, new)| index.range(new.start).start..index.range(new.end).start)
            .filter(|run| !run.is_empty())
            .collect())
    }
}

/// Without their endings, which git may convert on the way to the working tree.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    let lines = text.split(|&byte| byte == b'\n');
    Vec::from_iter(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)))
}
