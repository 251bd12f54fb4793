//! Where the dumps are: in one file, or in the folder that `--mlir-print-ir-tree-dir` writes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use mlir_project::{Dump, Dumps, Language};
use mlir_rewrite::Listing;
use tree_sitter_mlir::Document;
use walkdir::WalkDir;

const BUFFER_BYTES: usize = 1 << 16;

/// A pass log, which can be read again and again.
pub struct Log {
    /// Its files, in the order in which they were written.
    paths: Vec<PathBuf>,
    /// It stands in for the only path, where that cannot be read twice.
    copy: Option<File>,
    is_folder: bool,
    check_size: fn(&[u8]) -> Result<()>,
}

/// Where a dump starts.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    file: usize,
    offset: u64,
    /// The line of its header, from 1.
    pub line: u64,
}

/// A file is named `1_0_cse.mlir`, with a count of the dumps so far for each operation around it, and
/// lies in a folder for each of those operations.
fn order_in_tree(path: &Path) -> Vec<(Option<i64>, PathBuf)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let counts: Vec<i64> = name.split('_').map_while(|it| it.parse().ok()).collect();
    let folders = path.ancestors().skip(1).map(Path::to_owned);
    // Each count goes with the folder of the next one's operation, which keeps siblings apart.
    let inward = [PathBuf::new()].into_iter().chain(folders);
    let mut order: Vec<_> = counts.into_iter().rev().map(Some).zip(inward).collect();
    order.reverse();
    order.push((None, path.to_owned()));
    order
}

impl Log {
    fn of(paths: Vec<PathBuf>) -> Self {
        Self {
            paths,
            copy: None,
            is_folder: false,
            check_size: |_| Ok(()),
        }
    }

    /// Opens a file, a pipe or a folder.
    pub fn open(path: &Path) -> io::Result<Self> {
        let kind = path.metadata()?;
        if kind.is_file() {
            return Ok(Self::of(vec![path.to_owned()]));
        }
        if !kind.is_dir() {
            return Self::from_reader(path, File::open(path)?);
        }
        let mut paths = Vec::new();
        for entry in WalkDir::new(path) {
            let entry = entry?;
            if entry.file_type().is_file() {
                paths.push(entry.into_path());
            }
        }
        paths.sort_by_cached_key(|path| order_in_tree(path));
        Ok(Self {
            is_folder: true,
            ..Self::of(paths)
        })
    }

    /// Copies what `reader` gives to a temporary file. `name` stands for it in messages.
    pub fn from_reader(name: &Path, mut reader: impl Read) -> io::Result<Self> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut reader, &mut copy)?;
        Ok(Self {
            copy: Some(copy),
            ..Self::of(vec![name.to_owned()])
        })
    }

    /// Asks `check` before it parses a dump, so that one can be refused for its size.
    #[must_use]
    pub fn with_size_check(self, check: fn(&[u8]) -> Result<()>) -> Self {
        Self {
            check_size: check,
            ..self
        }
    }

    /// The file that has this dump.
    pub fn path(&self, position: Position) -> &Path {
        &self.paths[position.file]
    }

    /// Whether each dump has a file of its own.
    pub fn is_folder(&self) -> bool {
        self.is_folder
    }

    /// The dumps that have a header, from this offset of a file on.
    fn dumps(&self, file: usize, offset: u64) -> Result<impl Iterator<Item = Result<Dump>>> {
        let path = &self.paths[file];
        let problem = move || format!("cannot read {}", path.display());
        let opened = (self.copy.as_ref()).map_or_else(|| File::open(path), File::try_clone);
        let mut opened = opened.with_context(problem)?;
        opened.seek(SeekFrom::Start(offset)).with_context(problem)?;
        let dumps = Dumps::new(BufReader::with_capacity(BUFFER_BYTES, opened));
        let dumps = dumps.filter(|dump| !dump.as_ref().is_ok_and(|dump| dump.header.is_none()));
        Ok(dumps.map(move |dump| dump.with_context(problem)))
    }

    /// Hands over each dump in order, until `visit` gives a result. It must not read the log itself.
    pub fn find_map<T>(
        &self,
        mut visit: impl FnMut(Position, Dump) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        for file in 0..self.paths.len() {
            for dump in self.dumps(file, 0)? {
                let dump = dump?;
                let (offset, line) = (dump.start, dump.line);
                if let Some(found) = visit(Position { file, offset, line }, dump)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// Reads one dump again.
    pub fn dump_at(&self, position: Position) -> Result<Dump> {
        let found = self.dumps(position.file, position.offset)?.next();
        let path = self.path(position).display();
        let mut dump = found.with_context(|| format!("{path} has changed"))??;
        (dump.start, dump.line) = (position.offset, position.line);
        Ok(dump)
    }

    pub(crate) fn parse(&self, dump: &Dump) -> Result<Document> {
        let admitted = mlir_project::admit(&dump.text, Language::Mlir).map_err(anyhow::Error::from);
        (admitted.and_then(|()| (self.check_size)(&dump.text)))
            .with_context(|| format!("cannot read the dump on line {}", dump.line))?;
        Ok(Document::read(&*dump.text)?)
    }

    /// The lines of a dump, as a structural diff sees them.
    pub fn list(&self, dump: &Dump) -> Result<Listing> {
        let mut listing = Listing::default();
        listing.add(&self.parse(dump)?, 0);
        Ok(listing)
    }
}

/// A dump's text without the header's line.
pub fn body(dump: &Dump) -> &[u8] {
    &dump.text[memchr::memchr(b'\n', &dump.text).map_or(dump.text.len(), |end| end + 1)..]
}

/// A dump's IR without the lines of blanks that stand where the log had other output.
pub fn as_file(body: &[u8]) -> Vec<u8> {
    let lines = body.trim_ascii().split_inclusive(|&byte| byte == b'\n');
    let lines = lines.filter(|line| !line.starts_with(b" ") || !line.trim_ascii().is_empty());
    [
        &Vec::from_iter(lines).concat(),
        mlir_rewrite::line_ending(body).as_bytes(),
    ]
    .concat()
}
