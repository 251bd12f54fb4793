//! A pass log, read dump by dump.

use std::collections::HashMap;
use std::fs::File;
use std::hash::BuildHasher;
use std::io::{self, BufReader, Seek, SeekFrom};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result};
use mlir_project::{Dump, DumpHeader, Dumps, Language, Moment};
use mlir_rewrite::internal::{History, Listing, Step, Summary};
use tree_sitter_mlir::Document;

use crate::{input, limits, terminal};

const BUFFER_BYTES: usize = 1 << 16;

pub struct Log {
    pub name: String,
    file: File,
}

/// What is kept of each dump.
pub struct Row {
    pub header: Rc<DumpHeader>,
    pub symbol: Rc<str>,
    pub start: u64,
    pub line: u64,
    pub operations: usize,
    /// Whether its pass changed anything, if the log shows that.
    pub changed: Option<bool>,
}

/// Follows the dumps of a log, in order.
#[derive(Default)]
pub struct Tracker {
    pub rows: Vec<Row>,
    /// How many functions and modules the last dump has.
    pub scope_count: usize,
    history: History,
    headers: HashMap<String, Rc<DumpHeader>>,
    /// By a digest of the text of each function's last dump. Most passes change nothing.
    summaries: HashMap<u64, Rc<Summary>>,
    last_digests: HashMap<Rc<str>, u64>,
}

impl Log {
    /// Some dumps are read twice, so a pipe goes through a temporary file.
    pub fn open(path: &Path) -> Result<Self> {
        let name = terminal::printable_path(path);
        let spooled = |reader: &mut dyn io::Read| {
            let mut file = tempfile::tempfile()?;
            io::copy(reader, &mut file).map(|_| file)
        };
        let file = match input::is_stdin(path) {
            true => spooled(&mut io::stdin()),
            false => File::open(path).and_then(|mut file| match file.metadata()?.is_file() {
                true => Ok(file),
                false => spooled(&mut file),
            }),
        };
        Ok(Self {
            file: file.with_context(|| format!("cannot read {name}"))?,
            name,
        })
    }

    /// The dumps that have a header, from this offset on.
    pub fn dumps(&self, start: u64) -> Result<impl Iterator<Item = Result<Dump>>> {
        (&self.file).seek(SeekFrom::Start(start))?;
        let dumps = Dumps::new(BufReader::with_capacity(BUFFER_BYTES, &self.file));
        let dumps = dumps.filter(|dump| !dump.as_ref().is_ok_and(|dump| dump.header.is_none()));
        Ok(dumps.map(|dump| dump.with_context(|| format!("cannot read {}", self.name))))
    }

    pub fn dump_of(&self, row: &Row) -> Result<Dump> {
        self.dumps(row.start)?
            .next()
            .with_context(|| format!("{} has changed", self.name))?
    }
}

pub fn parse(dump: &Dump) -> Result<Document> {
    let admitted = mlir_project::admit(&dump.text, Language::Mlir).map_err(anyhow::Error::from);
    (admitted.and_then(|()| limits::check_memory(&dump.text)))
        .with_context(|| format!("cannot read the dump on line {}", dump.line))?;
    Ok(Document::parse(&*dump.text)?)
}

pub fn list(dump: &Dump) -> Result<Listing> {
    let mut listing = Listing::default();
    listing.add(&parse(dump)?, 0);
    Ok(listing)
}

/// Its text without the header's line.
pub fn body(dump: &Dump) -> &[u8] {
    &dump.text[memchr::memchr(b'\n', &dump.text).map_or(dump.text.len(), |end| end + 1)..]
}

impl Tracker {
    fn summary(&mut self, dump: &Dump) -> Result<(Rc<Summary>, Rc<str>)> {
        let digest = self.summaries.hasher().hash_one(body(dump).trim_ascii());
        let summary = match self.summaries.get(&digest) {
            Some(known) => Rc::clone(known),
            None => Rc::new(Summary::of(&list(dump)?)),
        };
        let known = self.last_digests.get_key_value(summary.symbol());
        let symbol = known.map_or_else(|| summary.symbol().into(), |(symbol, _)| Rc::clone(symbol));
        if let Some(last) = self.last_digests.insert(Rc::clone(&symbol), digest) {
            self.summaries.remove(&last);
        }
        self.summaries.insert(digest, Rc::clone(&summary));
        Ok((summary, symbol))
    }

    /// The rows of the passes that this step shows the work of: the dump before a pass, and the one after.
    pub fn authors(&self, step: &Step) -> impl Iterator<Item = usize> + use<> {
        let is = |dump: &usize, moment| self.rows[*dump].header.moment == moment;
        let before = step
            .old
            .map(|old| old.dump)
            .filter(|dump| is(dump, Moment::Before));
        before
            .into_iter()
            .chain(Some(step.new.dump).filter(|dump| is(dump, Moment::After)))
    }

    /// Takes in the next dump, and gives a step for each function in it.
    pub fn add(&mut self, dump: &Dump) -> Result<Vec<Step>> {
        let (summary, mut symbol) = self.summary(dump)?;
        let mut header = dump.header.clone().context("a dump has a header")?;
        // With `--mlir-print-ir-module-scope`, the dump is of more than the pass ran on.
        if let Some(scope) = header.scope.take() {
            symbol = scope.find('@').map_or("", |at| &scope[at..]).into();
        }
        let header = self
            .headers
            .entry(format!("{header:?}"))
            .or_insert_with(|| Rc::new(header));
        self.rows.push(Row {
            header: Rc::clone(header),
            symbol,
            start: dump.start,
            line: dump.line,
            operations: summary.operations,
            changed: None,
        });
        let mut steps = self.history.add(self.rows.len() - 1, &summary);
        self.scope_count = steps.len();
        // A function is new only in a module that was seen before.
        let is_known = steps
            .first()
            .is_some_and(|outermost| outermost.old.is_some());
        steps.retain(|step| is_known || step.old.is_some());
        for step in steps.iter().filter(|step| is_known || step.differs) {
            for row in self.authors(step) {
                *self.rows[row].changed.get_or_insert(false) |= step.differs;
            }
        }
        Ok(steps)
    }
}
