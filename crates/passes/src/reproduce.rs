//! The IR as it was before one pass, with the command that runs that pass on it.
//!
//! A dump of a function lacks the symbols around it, and the last dump of its module is out of date. So
//! the module is put together from the last dump of each of its parts.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use mlir_dialects::Dialects;
use mlir_project::Moment;
use mlir_rewrite::{extract_operation, indent_of, line_ending};
use mlir_semantic::{Model, Op};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;

use crate::history::{Part, Place};
use crate::log::{Log, as_file};
use crate::timeline::{Row, Timeline};

/// The tool that a project's passes need, by a part of their flags. All others get `mlir-opt`.
const TOOLS: &[(&str, &str)] = &[
    ("iree-", "iree-opt"),
    ("triton", "triton-opt"),
    ("firrtl-", "circt-opt"),
    ("torch-", "torch-mlir-opt"),
    ("onnx", "onnx-mlir-opt"),
    ("stablehlo-", "stablehlo-opt"),
];

/// A file that runs one pass again.
pub struct Reproducer {
    /// The IR, under its RUN line.
    pub text: Vec<u8>,
    /// The tool and its flag, for a shell.
    pub command: String,
    /// The index of the last dump that went into it.
    pub source: usize,
    /// Whether the header gives the pass's options. Older versions of MLIR leave them out.
    pub has_options: bool,
    /// Whether the log shows the module around what the pass ran on.
    pub has_module: bool,
}

/// A dump's text, and the bytes of each of its scopes.
type Loaded = (Vec<u8>, Vec<Range<usize>>);

struct Assembly<'a> {
    log: &'a Log,
    rows: &'a [Row],
    loaded: FxHashMap<usize, Loaded>,
}

/// What is still to be copied of one part.
struct Stretch<'a> {
    part: Option<usize>,
    source: &'a [u8],
    rest: Range<usize>,
    /// How much deeper it now stands than in its dump.
    indent: usize,
}

impl Stretch<'_> {
    fn copy_up_to(&mut self, end: usize, out: &mut Vec<u8>) {
        for line in self.source[self.rest.start..end].split_inclusive(|&byte| byte == b'\n') {
            out.extend_from_slice(line);
            if line.ends_with(b"\n") {
                out.resize(out.len() + self.indent, b' ');
            }
        }
        self.rest.start = end;
    }
}

impl Assembly<'_> {
    fn load(&mut self, dump: usize) -> Result<()> {
        if !self.loaded.contains_key(&dump) {
            let read = self.log.dump_at(self.rows[dump].position)?;
            let scopes = self.log.list(&read)?.scope_ranges().collect();
            self.loaded.insert(dump, (read.text, scopes));
        }
        Ok(())
    }

    /// The dump of the first of `parts` with each newer part in its place, and the offset of `subject` in that.
    fn assemble(&mut self, parts: &[Part], subject: usize) -> Result<(Vec<u8>, usize)> {
        for part in parts {
            self.load(part.place.dump)?;
        }
        let range_of = |place: Place| self.loaded[&place.dump].1[place.scope].clone();
        let root = parts[0].place.dump;
        // The stretches that are being copied, from the outermost.
        let mut open = Vec::from([Stretch {
            part: None,
            source: &self.loaded[&root].0,
            rest: 0..self.loaded[&root].0.len(),
            indent: 0,
        }]);
        let (mut text, mut offset) = (Vec::new(), 0);
        for (index, part) in parts.iter().enumerate() {
            while let Some(mut done) = open.pop_if(|it| it.part != part.parent) {
                done.copy_up_to(done.rest.end, &mut text);
            }
            let outer = open.last_mut().context("a part has its parent before it")?;
            let hole = range_of(part.place_in_parent);
            outer.copy_up_to(hole.start, &mut text);
            outer.rest.start = hole.end;
            if index == subject {
                offset = text.len();
            }
            let (source, rest) = (&self.loaded[&part.place.dump].0, range_of(part.place));
            let needs_dialect = outer.source[hole.start..].starts_with(b"builtin.module")
                && source[rest.start..].starts_with(b"module");
            let depth = |text: &[u8], at| indent_of(text, at).map_or(0, <[u8]>::len);
            open.push(Stretch {
                part: Some(index),
                indent: depth(&text, text.len()).saturating_sub(depth(source, rest.start)),
                source,
                rest,
            });
            // A module leaves out its dialect in its own dump, and may not inside another operation.
            if needs_dialect {
                text.extend_from_slice(b"builtin.");
            }
        }
        for mut done in open.into_iter().rev() {
            done.copy_up_to(done.rest.end, &mut text);
        }
        Ok((text, offset))
    }
}

/// The row that is the start of this row's pass, or else the row itself.
fn start_of(rows: &[Row], index: usize) -> usize {
    let row = &rows[index];
    let is_same_run = |it: &Row| {
        it.header.pass == row.header.pass
            && it.operation() == row.operation()
            && it.symbol() == row.symbol()
    };
    let earlier = rows[..index].iter().rposition(is_same_run);
    let is_start = |&it: &usize| {
        row.header.moment == Moment::After && rows[it].header.moment == Moment::Before
    };
    earlier.filter(is_start).unwrap_or(index)
}

/// With `--mlir-print-ir-module-scope`, what the header says that the pass ran on.
fn named_subject<'m>(model: &'m Model<'_>, row: &Row) -> Option<Op<'m>> {
    let (names, source) = (model.names(), model.document().source());
    let defines = |op: &Op<'_>, symbol: &str| {
        let mut own = names
            .starting_in(op.range())
            .iter()
            .filter(|&it| names.is_definition(it));
        let bare =
            |text: &[u8]| Vec::from_iter(text.iter().copied().filter(|it| !b"@\"".contains(it)));
        own.next()
            .is_some_and(|it| bare(&source[names[it].range()]) == bare(symbol.as_bytes()))
    };
    let mut ops = model.operations().filter(|op| op.name() == row.operation());
    ops.find(|op| row.symbol().is_none_or(|symbol| defines(op, symbol)))
}

/// A file that runs the pass of the row at `index` on what that pass was given.
///
/// # Errors
///
/// If the log does not show that.
pub fn reproduce(
    log: &Log,
    timeline: &Timeline,
    index: usize,
    dialects: &Dialects,
) -> Result<Reproducer> {
    let (rows, number) = (&timeline.rows, index + 1);
    let row = &rows[index];
    let Some(flag) = &row.header.argument else {
        bail!("the header of dump {number} has no flag for its pass; see --show");
    };
    let Some((parts, subject)) = timeline.parts_before(log, start_of(rows, index)) else {
        bail!(
            "the log does not show the IR before dump {number}; take the tool's own input, or write the log with --mlir-print-ir-before-all"
        );
    };
    let mut inner = parts[subject..].iter().take(1).chain(
        parts[subject + 1..]
            .iter()
            .take_while(|it| it.parent >= Some(subject)),
    );
    if let Some(failed) = inner.find(|it| rows[it.place.dump].header.has_failed) {
        let first = (0..=failed.place.dump)
            .rev()
            .take_while(|&it| rows[it].header.has_failed)
            .last();
        bail!(
            "the pass of dump {} had already failed on this IR, so the log does not show it whole; reproduce that one",
            first.unwrap_or(failed.place.dump) + 1
        );
    }
    if parts.iter().any(|it| rows[it.place.dump].lacks_regions) {
        bail!("the log leaves out the regions");
    }
    let mut assembly = Assembly {
        log,
        rows,
        loaded: FxHashMap::default(),
    };
    let (text, offset) = assembly.assemble(&parts, subject)?;
    let document = Document::read(text)?;
    let model = Model::of(&document, dialects);
    let subject = if row.shows_more() {
        named_subject(&model, row)
    } else {
        model.operation_at(offset)
    };
    let subject = subject
        .with_context(|| format!("the log does not show what the pass of dump {number} ran on"))?;

    let path = Vec::from_iter(std::iter::successors(Some(subject), |op| op.parent()));
    let is_module = |op: &Op<'_>| op.name() == "builtin.module";
    // The pass would also run on the other functions, which the log may show at another stage.
    let file = match path.iter().rfind(|op| !is_module(op)) {
        Some(&outermost) => extract_operation(&model, outermost),
        None => {
            as_file(&document.source()[memchr::memchr(b'\n', document.source()).unwrap_or(0)..])
        }
    };
    let has_module = path.last().is_some_and(is_module);
    let mut pipeline = match &row.header.options {
        Some(options) if !options.is_empty() => format!("{flag}{{{options}}}"),
        _ => flag.clone(),
    };
    for anchor in path
        .iter()
        .map(|op| op.name())
        .chain((!has_module).then_some("builtin.module"))
    {
        pipeline = format!("{anchor}({pipeline})");
    }
    let has_flag = |part: &str| {
        rows.iter().any(|it| {
            it.header
                .argument
                .as_ref()
                .is_some_and(|it| it.contains(part))
        })
    };
    let tool = TOOLS
        .iter()
        .find(|it| has_flag(it.0))
        .map_or("mlir-opt", |it| it.1);
    let pipeline = pipeline
        .replace(char::is_control, " ")
        .replace('\'', r"'\''");
    let command = format!("{tool} --pass-pipeline='{pipeline}'");
    let run_line = format!(
        "// RUN: {} %s{}",
        command.replace('%', "%%"),
        line_ending(&file)
    );
    Ok(Reproducer {
        text: [run_line.as_bytes(), &as_file(&file)].concat(),
        command,
        source: parts.iter().map(|it| it.place.dump).max().unwrap_or(index),
        has_options: rows.iter().any(|it| it.header.options.is_some()),
        has_module,
    })
}
