//! The order in which smaller texts are tried.
//!
//! Each step tries all of its targets at once, then halves, quarters and so on. The first candidate in
//! that order that is still interesting wins, however many run side by side and whichever ends first.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;

use mlir_project::Project;
use mlir_semantic::{Checked, Options};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter_mlir::{Code, Severity};

use crate::module::Module;
use crate::steps::{self, Step, Targets};

/// Judges candidates. It is called from several threads.
pub trait Test: Sync {
    /// Whether `text` still shows the failure. Once `is_cancelled` holds, the answer no longer counts.
    ///
    /// # Errors
    ///
    /// If the test could not be run.
    fn is_interesting(
        &self,
        text: &[u8],
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> io::Result<bool>;
}

impl<F: Fn(&[u8]) -> bool + Sync> Test for F {
    fn is_interesting(&self, text: &[u8], _: &(dyn Fn() -> bool + Sync)) -> io::Result<bool> {
        Ok(self(text))
    }
}

/// How far a reduction has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// What is being removed, such as `attributes`.
    pub step: &'static str,
    /// The operations in the best text so far.
    pub operations: usize,
    /// Its length.
    pub bytes: usize,
    /// How many candidates the test was given.
    pub runs: usize,
}

/// What [`reduce`] works with.
pub struct Reduction<'a> {
    /// It gives the dialects, and the settings for formatting.
    pub project: &'a Project,
    /// It must find the input interesting.
    pub test: &'a dyn Test,
    /// The most tests that run at once. It does not change the result.
    pub jobs: usize,
    /// Setting it ends the work with the best text so far.
    pub stop: &'a AtomicBool,
    /// Called at the start, and after each batch of tests.
    pub report: &'a dyn Fn(Progress),
}

/// The result of [`reduce`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Reduced {
    /// The smallest text that the test found interesting.
    pub text: Vec<u8>,
    /// The figures of the input.
    pub before: Progress,
    /// Those of `text`.
    pub after: Progress,
    /// Why the work ended early, if the test could no longer be run.
    pub error: Option<io::Error>,
}

/// The targets to try next: `size` of them up to `end`. Later ones go first, as they use the earlier.
#[derive(Clone, Copy)]
struct Cursor {
    size: usize,
    end: usize,
}

impl Cursor {
    fn range(self) -> Range<usize> {
        self.end.saturating_sub(self.size)..self.end
    }

    fn halved(self, count: usize) -> Option<Self> {
        let size = self.size.min(count).div_ceil(2);
        (self.size > 1 && count > 0).then_some(Self { size, end: count })
    }

    fn next(self, count: usize) -> Option<Self> {
        match self.range().start.min(count) {
            0 => self.halved(count),
            end => Some(Self { end, ..self }),
        }
    }

    /// Where to go on once its targets are gone, and `count` are left.
    fn after_success(self, count: usize) -> Option<Self> {
        // To take all that is left would come to the same as a larger try that has failed.
        if self.size >= count && self.size > 1 {
            return self.halved(count);
        }
        self.next(count)
    }
}

/// What must shrink with each change, so that the search ends: operations, then names, then bytes.
fn weight(checked: &Checked) -> [usize; 3] {
    let (ir, source) = (checked.document().ir(), checked.document().source());
    [ir.ops.len(), ir.mentions.len(), source.len()]
}

/// The worst kind of fault of which `new` has more than `old`.
fn worst_new_fault(old: &Checked, new: &Checked) -> Option<Severity> {
    let mut balance = FxHashMap::<(Severity, Code), isize>::default();
    for (checked, sign) in [(old, -1), (new, 1)] {
        for fault in checked.faults() {
            *balance.entry((fault.severity, fault.code)).or_default() += sign;
        }
    }
    balance
        .into_iter()
        .filter(|it| it.1 > 0)
        .map(|it| it.0.0)
        .max()
}

struct Search<'a> {
    with: &'a Reduction<'a>,
    /// The file is these three, of which the middle one is being reduced.
    before: Vec<u8>,
    current: Checked,
    after: Vec<u8>,
    /// A digest of each file that was not interesting.
    failed: FxHashSet<u64>,
    hasher: RandomState,
    /// A likely fault discards a candidate too.
    is_wary: bool,
    /// The steps in which it did so, in the last round.
    doubted: Vec<Step>,
    progress: Progress,
    /// Those in `before` and `after`.
    other_operations: usize,
}

fn check(text: impl Into<Vec<u8>>, project: &Project) -> io::Result<Checked> {
    Checked::of(text, project.dialects(), &Options::default()).map_err(io::Error::other)
}

/// Runs the test on each of `files` at once, and gives the verdicts up to the first that is interesting.
fn run_batch(with: &Reduction<'_>, files: &[Vec<u8>]) -> io::Result<Vec<bool>> {
    let (test, stop, winner) = (with.test, with.stop, AtomicUsize::new(usize::MAX));
    let run = |index: usize| {
        let is_cancelled =
            || stop.load(Ordering::Relaxed) || winner.load(Ordering::Relaxed) < index;
        let is_interesting = test.is_interesting(&files[index], &is_cancelled)?;
        if is_interesting {
            winner.fetch_min(index, Ordering::Relaxed);
        }
        Ok(is_interesting)
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..files.len()).map(|index| scope.spawn(move || run(index))));
        let mut verdicts = Vec::new();
        for thread in threads {
            let verdict: io::Result<bool> = thread
                .join()
                .map_err(|_| io::Error::other("the test panicked"))?;
            verdicts.push(verdict?);
            if verdicts.last() == Some(&true) {
                break;
            }
        }
        Ok(verdicts)
    })
}

impl Search<'_> {
    fn is_stopped(&self) -> bool {
        self.with.stop.load(Ordering::Relaxed)
    }

    fn file_with(&self, middle: &[u8]) -> Vec<u8> {
        [&self.before, middle, &self.after].concat()
    }

    fn file(&self) -> Vec<u8> {
        self.file_with(self.current.document().source())
    }

    fn report(&mut self) {
        let [operations, _, bytes] = weight(&self.current);
        self.progress.operations = self.other_operations + operations;
        self.progress.bytes = self.before.len() + bytes + self.after.len();
        (self.with.report)(self.progress);
    }

    /// The first smaller text from `start` on that is interesting, and where it was found.
    fn first_success(
        &self,
        targets: &Targets<'_>,
        start: Option<Cursor>,
        tally: &mut Tally,
    ) -> io::Result<Option<(Cursor, Checked)>> {
        let cursors = std::iter::successors(start, |it| it.next(targets.count));
        let mut tries = cursors.flat_map(|cursor| (0..targets.ways).map(move |way| (cursor, way)));
        // What runs beside a success is wasted, so batches grow only while candidates fail.
        let mut width = self.with.jobs.clamp(1, 2);
        loop {
            let (mut batch, mut files) = (Vec::new(), Vec::new());
            while batch.len() < width && !self.is_stopped() {
                let Some((cursor, way)) = tries.next() else {
                    break;
                };
                let Some(text) = (targets.propose)(cursor.range(), way) else {
                    continue;
                };
                let file = self.file_with(&text);
                let digest = self.hasher.hash_one(&file);
                let is_known = self.failed.contains(&digest) || tally.failed.contains(&digest);
                // An empty file would reproduce nothing.
                if is_known
                    || file.trim_ascii().is_empty()
                    || batch.iter().any(|it: &(_, _, _)| it.0 == digest)
                {
                    continue;
                }
                let checked = check(text, self.with.project)?;
                match worst_new_fault(&self.current, &checked) {
                    _ if weight(&checked) >= weight(&self.current) => {}
                    Some(Severity::Error) => {}
                    Some(_) if self.is_wary => tally.has_doubted = true,
                    _ => {
                        batch.push((digest, cursor, checked));
                        files.push(file);
                    }
                }
            }
            if batch.is_empty() {
                return Ok(None);
            }
            tally.runs += batch.len();
            for ((digest, cursor, checked), is_interesting) in
                batch.into_iter().zip(run_batch(self.with, &files)?)
            {
                if is_interesting {
                    return Ok(Some((cursor, checked)));
                }
                tally.failed.insert(digest);
            }
            (self.with.report)(Progress {
                runs: self.progress.runs + tally.runs,
                ..self.progress
            });
            width = (width + width.div_ceil(2)).min(self.with.jobs.max(1));
        }
    }

    /// Whether it made the text smaller.
    fn run_step(&mut self, step: Step) -> io::Result<bool> {
        self.progress.step = step.name();
        let mut last_success: Option<Cursor> = None;
        while !self.is_stopped() {
            let mut tally = Tally::default();
            let found = {
                let model = self.current.model();
                let module = Module::of(&model);
                let targets = step.targets(&module, self.with.project.dialects());
                let (count, size) = (
                    targets.count,
                    if targets.go_together {
                        targets.count
                    } else {
                        1
                    },
                );
                let start = match last_success {
                    Some(cursor) => cursor.after_success(count),
                    None => (count > 0).then_some(Cursor { size, end: count }),
                };
                self.first_success(&targets, start, &mut tally)?
            };
            self.progress.runs += tally.runs;
            self.failed.extend(tally.failed);
            if tally.has_doubted && !self.doubted.contains(&step) {
                self.doubted.push(step);
            }
            let Some((cursor, checked)) = found else {
                break;
            };
            (last_success, self.current) = (Some(cursor), checked);
            self.report();
        }
        Ok(last_success.is_some())
    }

    fn run_steps(&mut self, steps: &[Step]) -> io::Result<bool> {
        steps.iter().try_fold(false, |has_shrunk, &step| {
            Ok(self.run_step(step)? || has_shrunk)
        })
    }

    fn run_round(&mut self) -> io::Result<bool> {
        let (mut has_shrunk, mut depth) = (self.run_steps(Step::FIRST)?, 0);
        while !self.is_stopped()
            && depth <= steps::depth_of_deepest(&Module::of(&self.current.model()))
        {
            has_shrunk |= self.run_step(Step::Operations(depth))?;
            depth += 1;
        }
        Ok(self.run_steps(Step::LATER)? || has_shrunk)
    }

    fn reduce_section(&mut self) -> io::Result<()> {
        loop {
            self.is_wary = true;
            self.doubted.clear();
            if self.run_round()? {
                continue;
            }
            // A warning may be wrong, so in the end those candidates get their run.
            self.is_wary = false;
            if !self.run_steps(&self.doubted.clone())? {
                break;
            }
        }
        let tidy = steps::with_tidy_names(&Module::of(&self.current.model()));
        let format = |text: &[u8]| {
            let formatted = mlir_project::format(text, self.with.project.config());
            formatted.map_or(text.to_vec(), |it| it.text)
        };
        for text in [
            format(&without_blank_lines(&tidy)),
            format(self.current.document().source()),
        ] {
            if text == self.current.document().source() || self.is_stopped() {
                break;
            }
            self.progress.runs += 1;
            if run_batch(self.with, &[self.file_with(&text)])? == [true] {
                self.current = check(text, self.with.project)?;
                break;
            }
        }
        Ok(())
    }

    fn reduce_file(&mut self) -> io::Result<()> {
        self.run_step(Step::Sections)?;
        let file = self.file();
        let sections = Vec::from_iter(mlir_project::sections(&file).into_iter().map(|it| it.range));
        if sections.len() < 2 {
            return self.reduce_section();
        }
        // From the last to the first, so that the places of those to come stay as they are.
        for range in sections.into_iter().rev() {
            let (file, operations) = (
                self.file(),
                self.other_operations + weight(&self.current)[0],
            );
            self.current = check(&file[range.clone()], self.with.project)?;
            (self.before, self.after) = (file[..range.start].to_vec(), file[range.end..].to_vec());
            self.other_operations = operations.saturating_sub(weight(&self.current)[0]);
            self.reduce_section()?;
        }
        Ok(())
    }
}

/// What one look for a success has learnt.
#[derive(Default)]
struct Tally {
    runs: usize,
    failed: FxHashSet<u64>,
    has_doubted: bool,
}

fn without_blank_lines(text: &[u8]) -> Vec<u8> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    Vec::from_iter(lines.filter(|line| !line.trim_ascii().is_empty())).concat()
}

/// The smallest text that can be made from `text` and is still interesting.
///
/// # Errors
///
/// If `text` is too large to read.
pub fn reduce(text: &[u8], with: &Reduction<'_>) -> io::Result<Reduced> {
    let mut search = Search {
        with,
        before: Vec::new(),
        current: check(text, with.project)?,
        after: Vec::new(),
        failed: FxHashSet::default(),
        hasher: RandomState::new(),
        is_wary: true,
        doubted: Vec::new(),
        progress: Progress::default(),
        other_operations: 0,
    };
    search.report();
    let before = search.progress;
    let error = search.reduce_file().err();
    search.report();
    Ok(Reduced {
        text: search.file(),
        before,
        after: search.progress,
        error,
    })
}
