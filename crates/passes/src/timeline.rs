//! Which pass made which difference.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use mlir_project::{Dump, DumpHeader, Moment};
use mlir_rewrite::Summary;
use mlir_source::printable_line;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::errors;
use crate::history::{History, Part, Place, Sighting, Step};
use crate::log::{Log, Position, body};
use crate::runs::{Run, Turn, runs};

/// What a pass did. Where its functions differ in this, the last of these wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The log has no dump on the other side of it.
    Unseen,
    /// It changed nothing.
    Same,
    /// The dumps leave out what it may have changed.
    Hidden,
    /// The dumps on its two sides differ, but may be of two operations with one name.
    Doubtful,
    /// It changed something.
    Changed,
}

/// One dump.
pub struct Row {
    /// Its header.
    pub header: Arc<DumpHeader>,
    /// Where it is.
    pub position: Position,
    /// What its pass did.
    pub effect: Effect,
    /// The steps to this dump in which something differs.
    pub(crate) news: Vec<Step>,
    /// Where each function was last seen that this dump no longer has.
    pub(crate) gone: Vec<Place>,
    /// The first error that the log has for its pass.
    pub error: Option<String>,
    pub(crate) summary: Arc<Summary>,
    pub(crate) lacks_regions: bool,
}

/// All the dumps of a log.
pub struct Timeline {
    /// In the log's order.
    pub rows: Vec<Row>,
    /// The first error that belongs to none of their passes, as when the next pass crashes.
    pub other_error: Option<String>,
}

impl Row {
    /// How many operations it has.
    pub fn operations(&self) -> usize {
        self.summary.operations
    }

    /// The symbol of what the pass ran on, with its `@`.
    pub fn symbol(&self) -> Option<&str> {
        // With `--mlir-print-ir-module-scope`, the dump is of more than the pass ran on.
        match &self.header.scope {
            Some(scope) => scope.find('@').map(|at| &scope[at..]),
            None => Some(&*self.summary.symbol).filter(|symbol| !symbol.is_empty()),
        }
    }

    /// The full name of the operation that the pass ran on.
    pub fn operation(&self) -> &str {
        let stated = (self.header.scope.as_ref()).and_then(|scope| scope.split('\'').nth(1));
        stated.unwrap_or(&self.summary.name)
    }

    /// Whether it was printed `before` or `after` its pass.
    pub fn when(&self) -> &'static str {
        match self.header.moment {
            Moment::Before => "before",
            Moment::After => "after",
        }
    }

    /// Whether its pass changed anything, if the log shows that.
    pub fn has_changed(&self) -> Option<bool> {
        match self.effect {
            Effect::Changed => Some(true),
            Effect::Same => Some(false),
            Effect::Unseen | Effect::Hidden | Effect::Doubtful => None,
        }
    }

    /// What a message calls its pass.
    pub fn pass_title(&self) -> String {
        printable_line(&match &self.header.argument {
            Some(argument) => format!("{} ({argument})", self.header.pass),
            None => self.header.pass.clone(),
        })
    }

    /// What a message calls the operation that its pass ran on.
    pub fn subject_title(&self) -> String {
        let operation = self.operation().trim_start_matches("builtin.");
        printable_line(self.symbol().unwrap_or(operation))
    }

    /// Whether it shows the whole module, though the pass ran on a part.
    pub(crate) fn shows_more(&self) -> bool {
        self.operation() != self.summary.name
    }
}

/// Shares what is equal between dumps, since most passes change nothing.
#[derive(Default)]
struct Store {
    headers: FxHashSet<Arc<DumpHeader>>,
    /// By a digest of the dump's text.
    summaries: HashMap<u64, Arc<Summary>>,
}

impl Store {
    fn row(&mut self, log: &Log, position: Position, dump: Dump) -> Result<Row> {
        let digest = self.summaries.hasher().hash_one(body(&dump).trim_ascii());
        let summary = match self.summaries.get(&digest) {
            Some(known) => Arc::clone(known),
            None => Arc::new(Summary::of(&log.list(&dump)?)),
        };
        self.summaries.insert(digest, Arc::clone(&summary));
        let header = dump.header.context("a dump has a header")?;
        let header = (self.headers.get(&header).cloned()).unwrap_or_else(|| Arc::new(header));
        self.headers.insert(Arc::clone(&header));
        Ok(Row {
            header,
            position,
            effect: Effect::Unseen,
            news: Vec::new(),
            gone: Vec::new(),
            error: None,
            summary,
            lacks_regions: dump.lacks_regions,
        })
    }
}

/// A number for each row's header. Whether the pass failed makes no difference.
fn header_numbers(rows: &[Row]) -> Vec<usize> {
    let mut numbers = FxHashMap::default();
    let mut number = |row: usize| {
        let header = &*rows[row].header;
        let pass = (&header.pass, &header.argument, &header.options);
        *numbers
            .entry((header.moment, pass, &header.scope))
            .or_insert(row)
    };
    (0..rows.len()).map(&mut number).collect()
}

/// How each row relates to the earlier ones of its name, and the keys of the names that start over.
fn runs_by_order(rows: &[Row], headers: &[usize]) -> (Vec<Run>, FxHashSet<u64>) {
    let mut by_name = FxHashMap::<_, Vec<usize>>::default();
    for (index, row) in rows.iter().enumerate() {
        if let Some(scope) = row.summary.scopes.first() {
            let name = (scope.key, scope.kind, &row.header.scope);
            by_name.entry(name).or_default().push(index);
        }
    }
    let (mut all, mut repeating) = (vec![Run::GoesOn; rows.len()], FxHashSet::default());
    for ((key, ..), indices) in by_name {
        let turn = |&index: &usize| Turn {
            header: headers[index],
            has_failed: rows[index].header.has_failed,
        };
        let turns: Vec<_> = indices.iter().map(turn).collect();
        for (index, run) in indices.into_iter().zip(runs(&turns)) {
            all[index] = run;
            if run == Run::MayFollow && !rows[index].shows_more() {
                repeating.insert(key);
            }
        }
    }
    // A dump of the whole module leaves no doubt about its functions. Only another input can follow,
    // which starts with the log's first pass and repeats any passes on the module too.
    let may_be_split = !repeating.is_empty() || rows.iter().all(Row::shows_more);
    for (row, run) in rows
        .iter()
        .zip(&mut all)
        .filter(|(row, _)| row.shows_more())
    {
        if *run != Run::MayFollow || !may_be_split || row.header.pass != rows[0].header.pass {
            *run = Run::GoesOn;
        }
    }
    (all, repeating)
}

/// Whether the pass ran on one function, and yet the module has other functions than in the dump before.
fn has_other_module(row: &Row, earlier: &Row) -> bool {
    let keys = |row: &Row| -> Vec<_> {
        let outer = row.summary.scopes.iter().filter(|it| it.parent == Some(0));
        outer.map(|scope| scope.key).collect()
    };
    let ran_between = match row.header.moment {
        Moment::After => row,
        Moment::Before => earlier,
    };
    ran_between.shows_more() && keys(row) != keys(earlier)
}

/// Goes through the rows in order, and keeps the last state of each function.
struct Replay<'a> {
    log: &'a Log,
    headers: Vec<usize>,
    runs: Vec<Run>,
    repeating: FxHashSet<u64>,
    last_in_folder: FxHashMap<Option<&'a Path>, usize>,
    history: History,
}

impl<'a> Replay<'a> {
    fn new(log: &'a Log, rows: &[Row]) -> Self {
        let headers = header_numbers(rows);
        let (runs, repeating) = runs_by_order(rows, &headers);
        Self {
            log,
            headers,
            runs,
            repeating,
            last_in_folder: FxHashMap::default(),
            history: History::default(),
        }
    }

    /// It must be asked once about each dump, in order.
    fn sighting<'r>(&mut self, rows: &'r [Row], dump: usize) -> Sighting<'r> {
        let row = &rows[dump];
        let mut sighting = Sighting {
            dump,
            summary: &row.summary,
            header: self.headers[dump],
            run: self.runs[dump],
            previous: None,
        };
        if dump > 0 && has_other_module(row, &rows[dump - 1]) {
            sighting.run = Run::MayFollow;
        } else if self.log.is_folder() && row.header.scope.is_none() && row.symbol().is_some() {
            // Operations without a symbol share a folder.
            let folder = self.log.path(row.position).parent();
            sighting.previous = self.last_in_folder.insert(folder, dump);
            sighting.run = sighting.previous.map_or(Run::MayJoin, |_| Run::GoesOn);
        }
        sighting
    }

    fn add(&mut self, sighting: &Sighting<'_>) -> Vec<Step> {
        (self.history).add(sighting, |key| self.repeating.contains(&key))
    }
}

impl Timeline {
    /// What a message calls the dump of this row.
    pub fn title(&self, index: usize) -> String {
        let (number, row) = (index + 1, &self.rows[index]);
        let (pass, subject) = (row.pass_title(), row.subject_title());
        format!("{number} {} {pass} on {subject}", row.when())
    }

    /// Reads the whole log, since a dump can only be placed once the order of all passes is known.
    pub fn of(log: &Log) -> Result<Self> {
        let (mut store, mut rows, mut errors) = (Store::default(), Vec::new(), Vec::new());
        log.find_map(|position, mut dump| {
            errors.extend(dump.error_above.take().map(|it| (rows.len(), it.text)));
            errors.extend(dump.error_below.take().map(|it| (rows.len() + 1, it.text)));
            rows.push(store.row(log, position, dump)?);
            Ok(None::<()>)
        })?;
        let headers = Vec::from_iter(rows.iter().map(|row| &*row.header));
        let (errors, other_error) = errors::assign(&headers, errors);

        let mut replay = Replay::new(log, &rows);
        let mut timeline = Self { rows, other_error };
        for (dump, error) in errors.into_iter().enumerate() {
            let sighting = replay.sighting(&timeline.rows, dump);
            let steps = replay.add(&sighting);
            timeline.attribute(dump, steps);
            let row = &mut timeline.rows[dump];
            (row.error, row.gone) = (error, std::mem::take(&mut replay.history.gone));
        }
        Ok(timeline)
    }

    /// The module as it was when the pass of this row started, and which part of it the row shows.
    pub(crate) fn parts_before(&self, log: &Log, row: usize) -> Option<(Vec<Part>, usize)> {
        let mut replay = Replay::new(log, &self.rows);
        for dump in 0..row {
            let sighting = replay.sighting(&self.rows, dump);
            replay.add(&sighting);
        }
        let sighting = replay.sighting(&self.rows, row);
        if self.rows[row].header.moment == Moment::Before {
            replay.add(&sighting);
        }
        replay.history.parts_around(&sighting)
    }

    fn attribute(&mut self, dump: usize, mut steps: Vec<Step>) {
        // That a module's functions are as they were says little, unless the module was seen before too.
        let is_known = steps.first().is_some_and(|step| step.old.is_some());
        for step in steps.iter().filter(|step| step.since.is_some()) {
            let effect = match step {
                _ if step.differs && step.is_certain => Effect::Changed,
                _ if step.differs => Effect::Doubtful,
                _ if self.rows[dump].lacks_regions => Effect::Hidden,
                _ if is_known => Effect::Same,
                _ => Effect::Unseen,
            };
            for author in self.authors(step) {
                self.rows[author].effect = self.rows[author].effect.max(effect);
            }
        }
        steps.retain(|step| step.differs);
        steps.shrink_to_fit();
        self.rows[dump].news = steps;
    }

    /// The rows of the passes that this step shows the work of: the dump before a pass, and the one after.
    pub fn authors(&self, step: &Step) -> Vec<usize> {
        let Some(since) = step.since else {
            return Vec::new();
        };
        let sides = [(since, Moment::Before), (step.new.dump, Moment::After)].into_iter();
        let named = sides.filter(|&(dump, moment)| self.rows[dump].header.moment == moment);
        named.map(|(dump, _)| dump).collect()
    }

    /// The differences that the pass of this row made.
    pub fn work_of(&self, row: usize) -> Vec<Step> {
        let later = self.rows.iter().skip(row).flat_map(|row| &row.news);
        let own = later.filter(|step| self.authors(step).contains(&row));
        own.copied().collect()
    }
}
