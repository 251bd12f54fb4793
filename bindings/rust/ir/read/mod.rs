//! Fills the IR from text that is laid out as printers do, with no tree of the whole.
//!
//! It is a shortcut, and no second grammar. The layout proposes where each statement and each region
//! ends. The grammar is then asked about one statement at a time, but only once for each shape, and a
//! real file has few of those. Its one law: without a syntax error, its rows are those of the lowering,
//! and it finds an error exactly where the whole tree has one.
//!
//! Where the answer could depend on other statements, the grammar gets the whole *unit*: the
//! outermost statement around that is no module. If that does not settle it, it gets the whole text.

mod answers;
mod key;
mod lines;
mod parts;
mod probe;
mod statement;

use std::ops::Range;
use std::rc::Rc;

use answers::{Answer, Answers};
use key::Key;
use lines::{Line, LineKind};
use probe::{Surroundings, ask_grammar};
use statement::Statement;

use super::draft::{Draft, Progress};
use super::shape::Shaped;
use super::{Anchors, Ir};

/// A statement whose rows are being copied, with its bodies read in between.
struct Open {
    statement: Statement,
    answer: Rc<Answer>,
    first_anchor: usize,
    copied: Progress,
    /// How many of its bodies have been entered, and the lines that are left of the last.
    bodies_entered: usize,
    rest: Range<usize>,
    inside: Surroundings,
}

/// The outermost statement around the present one that is no module.
struct Unit {
    lines: Range<usize>,
    /// How many statements are open around it.
    depth: usize,
    rows_before: Progress,
    surroundings: Surroundings,
    /// Bare names change how the scanner takes the continued lines of other statements.
    has_unusual: bool,
    has_continued: bool,
}

struct Reader<'a> {
    source: &'a [u8],
    lines: &'a [Line],
    answers: &'a mut Answers,
    key: Key,
    draft: Draft,
    shapes: Vec<Option<Shaped>>,
    anchors: Vec<u32>,
    open: Vec<Open>,
    unit: Option<Unit>,
    /// A unit has left the scanner in a state that the units after it would start from.
    has_unusual_unit: bool,
    /// Something that has been read would have been refused after such a unit.
    relies_on_usual_units: bool,
}

/// `None` if only the tree of the whole text will do.
pub fn read(source: &[u8]) -> Option<Ir> {
    let lines = lines::lines(source)?;
    Answers::with_kept(|answers| {
        let mut reader = Reader::new(source, &lines, answers);
        reader.read_in_parts(0..lines.len(), Surroundings::TopLevel)?;
        Some(Ir {
            shapes: reader.shapes,
            anchors: reader.anchors,
            ..reader.draft.nested()
        })
    })
}

impl<'a> Reader<'a> {
    fn new(source: &'a [u8], lines: &'a [Line], answers: &'a mut Answers) -> Self {
        Self {
            source,
            lines,
            answers,
            key: Key::default(),
            draft: Draft::default(),
            shapes: Vec::new(),
            anchors: Vec::new(),
            open: Vec::new(),
            unit: None,
            has_unusual_unit: false,
            relies_on_usual_units: false,
        }
    }

    /// Reads the statements on these lines, which stand in no unit, with all that they hold.
    fn read_units(&mut self, mut lines: Range<usize>, around: Surroundings) -> Option<()> {
        let depth = self.open.len();
        loop {
            let (rest, surroundings) = match self.open[depth..].last_mut() {
                Some(open) if open.rest.is_empty() => {
                    self.go_on_with_open()?;
                    continue;
                }
                Some(open) => (&mut open.rest, open.inside),
                None if lines.is_empty() => return Some(()),
                None => {
                    let before = &self.source[..self.lines[lines.start].start as usize];
                    if lines.start == 0 && !before.contains(&b'\n') {
                        (&mut lines, Surroundings::FileStart)
                    } else {
                        (&mut lines, around)
                    }
                }
            };
            let statement =
                Statement::first_of(self.lines, rest.clone(), surroundings.is_top_level());
            rest.start = statement.lines.end;
            if self
                .unit
                .as_ref()
                .is_none_or(|it| it.depth >= self.open.len())
            {
                self.start_unit(&statement, surroundings);
            }
            if self.read_statement(statement, surroundings).is_none() {
                self.read_whole_unit()?;
            }
        }
    }

    fn start_unit(&mut self, statement: &Statement, surroundings: Surroundings) {
        self.unit = Some(Unit {
            lines: statement.lines.clone(),
            depth: self.open.len(),
            rows_before: self.draft.progress(),
            surroundings,
            has_unusual: false,
            has_continued: false,
        });
    }

    /// `None` if the statement cannot be read apart from the rest of its unit.
    fn read_statement(&mut self, statement: Statement, surroundings: Surroundings) -> Option<()> {
        if statement.is_continued && !self.may_be_read_alone(&statement, surroundings) {
            return None;
        }
        let answer = self.answer(&statement, surroundings)?;
        let is_label = self.lines[statement.lines.start].kind == LineKind::Label;
        if is_label && !answer.rows.errors.is_empty() {
            return None;
        }
        let is_inner_function = answer.has_function && surroundings == Surroundings::Function;
        let is_unusual =
            answer.is_unusual || is_inner_function || self.has_odd_end(&statement, &answer);
        let unit = self.unit.as_mut()?;
        let is_affected =
            statement.is_continued && (unit.has_unusual || answer.starts_with_bare_name);
        if is_affected || (is_unusual && unit.has_continued) {
            return None;
        }
        unit.has_unusual |= is_unusual;
        unit.has_continued |= statement.is_continued;
        if unit.depth == self.open.len() {
            self.has_unusual_unit |= is_unusual;
            if answer.is_module && !statement.is_continued {
                self.unit = None;
            }
        }
        self.add(statement, answer, surroundings);
        Some(())
    }

    /// A word or a value alone on its line is taken by what follows it, and a probe has no alias there.
    fn may_be_read_alone(&mut self, statement: &Statement, surroundings: Surroundings) -> bool {
        let [first, last] =
            [statement.lines.start, statement.lines.end - 1].map(|it| self.lines[it]);
        let next = self.lines.get(statement.lines.end);
        let is_before_definition = surroundings.is_top_level()
            && last.kind == LineKind::Other
            && first.kind != LineKind::Definition
            && next.is_some_and(|it| it.kind == LineKind::Definition);
        self.relies_on_usual_units |= first.kind != LineKind::Definition;
        let follows_unusual = self.has_unusual_unit && first.kind != LineKind::Definition;
        !is_before_definition && !follows_unusual
    }

    /// The scanner stays in a function until it meets a `}` no further right than the function's start.
    fn has_odd_end(&self, statement: &Statement, answer: &Answer) -> bool {
        let [first, last] =
            [statement.lines.start, statement.lines.end - 1].map(|it| self.lines[it]);
        let is_aligned = last.kind == LineKind::Close && last.indent == first.indent;
        answer.has_function && statement.lines.len() > 1 && !is_aligned
    }

    fn read_whole_unit(&mut self) -> Option<()> {
        let unit = self.unit.take()?;
        let statement = Statement {
            lines: unit.lines,
            bodies: Default::default(),
            is_continued: true,
        };
        if !self.may_be_read_alone(&statement, unit.surroundings) {
            return None;
        }
        self.open.truncate(unit.depth);
        self.draft.go_back_to(unit.rows_before);
        self.shapes.truncate(self.draft.ops.len());
        let rows = ask_grammar(self.source, self.lines, &statement, unit.surroundings)?;
        let is_label = self.lines[statement.lines.start].kind == LineKind::Label;
        if is_label && !rows.errors.is_empty() {
            return None;
        }
        // What an operation's regions hold is forgotten where they end.
        let is_one = rows.ops.first().zip(rows.ops.last());
        let is_one = is_one.is_some_and(|(first, last)| last.span.end <= first.span.end);
        let answer = Answer::new(rows, self.source);
        self.has_unusual_unit |= answer.starts_with_bare_name
            || (answer.is_unusual && !is_one)
            || self.has_odd_end(&statement, &answer);
        self.add(statement, Rc::new(answer), unit.surroundings);
        Some(())
    }

    /// Leaves the statement's anchors in the key, if the answer has a shape.
    fn answer(&mut self, statement: &Statement, surroundings: Surroundings) -> Option<Rc<Answer>> {
        let has_key = self.make_key(statement, surroundings).is_some();
        if has_key && let Some(known) = self.answers.get(&self.key.bytes) {
            return Some(known);
        }
        let rows = ask_grammar(self.source, self.lines, statement, surroundings)?;
        let answer = Answer::new(rows, self.source);
        if !has_key || !answer.rows.errors.is_empty() || !answer.rows.faults.is_empty() {
            return Some(Rc::new(answer));
        }
        Some(self.answers.keep(&self.key, answer))
    }

    fn make_key(&mut self, statement: &Statement, surroundings: Surroundings) -> Option<()> {
        let first = self.lines[statement.lines.start];
        // With no line to compare it with, all that matters is whether there is any indentation.
        let indent = if statement.is_continued {
            first.indent
        } else {
            first.indent.min(1)
        };
        let [high, low] = indent.to_be_bytes();
        self.key
            .start(first.start, &[surroundings as u8, high, low]);
        let mut start = first.start;
        for body in &statement.bodies {
            let (opener, closer) = (self.lines[body.start - 1], self.lines[body.end]);
            self.key
                .add(self.source, start as usize..opener.end as usize)?;
            self.key.add_body(closer.start);
            if statement.is_continued {
                self.key.bytes.extend(closer.indent.to_be_bytes());
            }
            start = closer.start;
        }
        let end = self.lines[statement.lines.end - 1].end;
        self.key.add(self.source, start as usize..end as usize)
    }

    fn add(&mut self, statement: Statement, answer: Rc<Answer>, surroundings: Surroundings) {
        let first_anchor = self.anchors.len();
        if answer.first_shape.is_some() {
            self.anchors.extend_from_slice(&self.key.anchors);
            self.anchors.push(Anchors::END);
        }
        let mut copied = Progress::default();
        if statement.bodies.is_empty() {
            self.copy_rows(&answer, first_anchor, &mut copied, u32::MAX);
            return;
        }
        let inside = if answer.has_function || surroundings == Surroundings::Function {
            Surroundings::Function
        } else {
            Surroundings::Region
        };
        self.open.push(Open {
            statement,
            answer,
            first_anchor,
            copied,
            bodies_entered: 0,
            rest: 0..0,
            inside,
        });
    }

    /// Copies the innermost open statement's rows up to its next body, or to its end.
    fn go_on_with_open(&mut self) -> Option<()> {
        let mut open = self.open.pop()?;
        let body = open.statement.bodies.get(open.bodies_entered).cloned();
        let until = (body.as_ref()).map_or(u32::MAX, |body| self.lines[body.start].start);
        self.copy_rows(&open.answer, open.first_anchor, &mut open.copied, until);
        let Some(body) = body else {
            return Some(());
        };
        open.bodies_entered += 1;
        if self.unit.is_none() && self.open.len() < parts::MAX_MODULE_DEPTH {
            let inside = open.inside;
            self.open.push(open);
            return self.read_in_parts(body, inside);
        }
        open.rest = body;
        self.open.push(open);
        Some(())
    }

    #[inline]
    fn copy_rows(
        &mut self,
        answer: &Answer,
        first_anchor: usize,
        copied: &mut Progress,
        until: u32,
    ) {
        let first_op = copied.ops();
        if answer.first_shape.is_some() {
            let anchors = Anchors(&self.anchors[first_anchor..]);
            (self.draft).copy(&answer.rows, copied, until, |it| anchors.absolute(it));
        } else {
            self.draft
                .copy(&answer.rows, copied, until, |offset| offset);
        }
        for operation in first_op..copied.ops() {
            self.shapes
                .push(answer.shape_of(operation).map(|shape| Shaped {
                    shape,
                    first_anchor: first_anchor as u32,
                }));
        }
    }
}
