//! The IR as it was before one pass, with the command that runs that pass on it.
//!
//! A dump of a function lacks the symbols around it, and the last dump of its module is out of date. So
//! the module is put together from the last dump of each of its parts.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use mlir_dialects::Dialects;
use mlir_project::Moment;
use mlir_rewrite::{extract_operation, indent_of, line_ending};
use mlir_semantic::{Model, Op};
use rustc_hash::FxHashMap;
use tree_sitter_mlir::Document;
use tree_sitter_mlir::lexer::{self, TokenKind};

use crate::history::{Part, Place};
use crate::log::{Log, as_file, body};
use crate::timeline::{Row, Timeline};

const MODULE: &str = "builtin.module";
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

/// What a pass was given, and more.
struct Input {
    /// Its first line is a dump's header, or empty.
    text: Vec<u8>,
    /// Where the dump of the pass's row starts in it.
    offset: usize,
    /// The index of the last dump that went into it.
    source: usize,
    has_module: bool,
}

/// For each function that has dumps of its own, the last before the row `start`, or else the first.
fn lone_dumps(rows: &[Row], start: usize) -> BTreeMap<&str, usize> {
    let mut dumps = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        if let Some(symbol) = row
            .symbol()
            .filter(|_| !row.shows_more() && row.operation() != MODULE)
        {
            let known = dumps.entry(symbol).or_insert(index);
            *known = if index < start { index } else { *known };
        }
    }
    dumps
}

/// Adds the lone dumps of the symbols that `text` refers to, where no dump shows the module that has them.
fn add_callees(
    text: &mut Vec<u8>,
    log: &Log,
    rows: &[Row],
    start: usize,
    own: Option<&str>,
) -> Result<()> {
    let (mut dumps, mut searched) = (lone_dumps(rows, start), 0);
    dumps.remove(own.unwrap_or_default());
    while searched < text.len() {
        let symbols = lexer::tokens(text, searched).filter(|it| it.kind == TokenKind::Symbol);
        let names = symbols.map(|it| String::from_utf8_lossy(&text[it.range]).replace('"', ""));
        let needed = Vec::from_iter(names.filter_map(|name| dumps.remove(&*name)));
        searched = text.len();
        for dump in needed {
            text.extend_from_slice(body(&log.dump_at(rows[dump].position)?));
        }
    }
    Ok(())
}

/// A module of the functions that were dumped before the row `start`, if that is of the first module.
fn module_of_lone_dumps(log: &Log, rows: &[Row], start: usize) -> Result<Option<Input>> {
    let mut dumps = Vec::from_iter(
        lone_dumps(rows, start)
            .into_values()
            .filter(|&it| it < start),
    );
    dumps.sort_unstable();
    let is_first_module = rows.iter().position(|row| row.operation() == MODULE) == Some(start);
    let Some(&source) = dumps.last().filter(|_| is_first_module) else {
        return Ok(None);
    };
    let mut text = b"\nmodule {\n".to_vec();
    for dump in dumps {
        text.extend(as_file(body(&log.dump_at(rows[dump].position)?)));
    }
    text.extend_from_slice(b"}\n");
    Ok(Some(Input {
        text,
        offset: 1,
        source,
        has_module: false,
    }))
}

fn input_of(log: &Log, timeline: &Timeline, index: usize) -> Result<Input> {
    let (rows, start) = (&timeline.rows, start_of(&timeline.rows, index));
    let Some((parts, subject)) = timeline.parts_before(log, start) else {
        return module_of_lone_dumps(log, rows, start)?.with_context(|| {
            let advice =
                "take the tool's own input, or write the log with --mlir-print-ir-before-all";
            format!(
                "the log does not show the IR before dump {}; {advice}",
                index + 1
            )
        });
    };
    let inside = parts[subject + 1..]
        .iter()
        .take_while(|it| it.parent >= Some(subject));
    let has_failed = |dump: &usize| rows[*dump].header.has_failed;
    if let Some(failed) = inside
        .chain([&parts[subject]])
        .map(|it| it.place.dump)
        .find(has_failed)
    {
        let innermost = (0..failed)
            .rev()
            .take_while(has_failed)
            .last()
            .unwrap_or(failed);
        bail!(
            "the pass of dump {} had already failed on this IR, so the log does not show it whole; reproduce that one",
            innermost + 1
        );
    }
    let mut assembly = Assembly {
        log,
        rows,
        loaded: FxHashMap::default(),
    };
    let (mut text, offset) = assembly.assemble(&parts, subject)?;
    let root = &rows[parts[0].place.dump];
    let has_module = root.summary.name == MODULE;
    if !has_module {
        add_callees(&mut text, log, rows, start, root.symbol())?;
    }
    Ok(Input {
        text,
        offset,
        source: parts.iter().map(|it| it.place.dump).max().unwrap_or(start),
        has_module,
    })
}

/// The command that runs the pass of `row` on the operations of this path, which goes outward.
fn command(rows: &[Row], row: &Row, flag: &str, path: &[Op<'_>]) -> String {
    let mut pipeline = match &row.header.options {
        Some(options) if !options.is_empty() => format!("{flag}{{{options}}}"),
        _ => flag.to_owned(),
    };
    // The tool puts a module around a file that has none.
    let implicit = path
        .last()
        .is_none_or(|op| op.name() != MODULE)
        .then_some(MODULE);
    for anchor in path.iter().map(|op| op.name()).chain(implicit) {
        pipeline = format!("{anchor}({pipeline})");
    }
    let has_flag = |part: &str| {
        rows.iter()
            .flat_map(|it| &it.header.argument)
            .any(|it| it.contains(part))
    };
    let tool = TOOLS
        .iter()
        .find(|it| has_flag(it.0))
        .map_or("mlir-opt", |it| it.1);
    let quoted = pipeline
        .replace(char::is_control, " ")
        .replace('\'', r"'\''");
    format!("{tool} --pass-pipeline='{quoted}'")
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
    let (rows, row, number) = (&timeline.rows, &timeline.rows[index], index + 1);
    let Some(flag) = &row.header.argument else {
        bail!("the header of dump {number} has no flag for its pass; see --show");
    };
    ensure!(!row.lacks_regions, "the log leaves out the regions");
    let input = input_of(log, timeline, index)?;
    let document = Document::read(input.text)?;
    let model = Model::of(&document, dialects);
    let subject = if row.shows_more() {
        named_subject(&model, row)
    } else {
        model.operation_at(input.offset)
    };
    let subject = subject
        .with_context(|| format!("the log does not show what the pass of dump {number} ran on"))?;

    let path = Vec::from_iter(std::iter::successors(Some(subject), |op| op.parent()));
    let source = document.source();
    // The pass would also run on the other functions, which the log may show at another stage.
    let file = match path.iter().rfind(|op| op.name() != MODULE) {
        Some(&outermost) => as_file(&extract_operation(&model, outermost)),
        None => as_file(&source[memchr::memchr(b'\n', source).unwrap_or(0)..]),
    };
    let command = command(rows, row, flag, &path);
    let run_line = format!(
        "// RUN: {} %s{}",
        command.replace('%', "%%"),
        line_ending(&file)
    );
    Ok(Reproducer {
        text: [run_line.as_bytes(), &file].concat(),
        command,
        source: input.source,
        has_options: rows.iter().any(|it| it.header.options.is_some()),
        has_module: input.has_module,
    })
}
