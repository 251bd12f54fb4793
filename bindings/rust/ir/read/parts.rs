//! Shares a long list of units among the cores. The rows are the same however it is cut.

use std::ops::Range;
use std::thread;

use super::Reader;
use super::answers::Answers;
use super::lines::Line;
use super::probe::Surroundings;
use super::statement::Statement;
use crate::ir::draft::Draft;
use crate::ir::shape::Shaped;

/// Cutting a module's body takes a call, so deeper ones are read whole, to spare the stack.
pub const MAX_MODULE_DEPTH: usize = 8;
/// Fewer lines are not worth a thread.
const MIN_LINES: usize = 8192;

/// What another thread has read.
struct Part {
    draft: Draft,
    shapes: Vec<Option<Shaped>>,
    anchors: Vec<u32>,
    has_unusual_unit: bool,
    relies_on_usual_units: bool,
}

impl Reader<'_> {
    /// As [`read_units`](Self::read_units), on several threads if there are many lines.
    pub(super) fn read_in_parts(
        &mut self,
        range: Range<usize>,
        around: Surroundings,
    ) -> Option<()> {
        if range.len() < 2 * MIN_LINES {
            return self.read_units(range, around);
        }
        let (source, lines, was_unusual) = (self.source, self.lines, self.has_unusual_unit);
        let read_apart = |range: Range<usize>| {
            let mut answers = Answers::default();
            let mut reader = Reader::new(source, lines, &mut answers);
            reader.has_unusual_unit = was_unusual;
            reader.read_units(range, around)?;
            Some(Part {
                draft: reader.draft,
                shapes: reader.shapes,
                anchors: reader.anchors,
                has_unusual_unit: reader.has_unusual_unit,
                relies_on_usual_units: reader.relies_on_usual_units,
            })
        };
        let ranges = cut(lines, range, around);
        thread::scope(|scope| {
            let start = |range: &Range<usize>| {
                let range = range.clone();
                thread::Builder::new().spawn_scoped(scope, move || read_apart(range))
            };
            let threads: Vec<_> = ranges[1..].iter().map(start).collect();
            self.read_units(ranges[0].clone(), around)?;
            for (range, thread) in ranges[1..].iter().zip(threads) {
                let has_changed = self.has_unusual_unit != was_unusual;
                match thread.ok().and_then(|it| it.join().ok()).flatten() {
                    Some(part) if !(has_changed && part.relies_on_usual_units) => self.append(part),
                    // It began from a wrong state, gave up, or never ran. Reading it here settles all three.
                    _ => self.read_units(range.clone(), around)?,
                }
            }
            Some(())
        })
    }

    fn append(&mut self, mut part: Part) {
        let anchors_before = self.anchors.len() as u32;
        for shaped in part.shapes.iter_mut().flatten() {
            shaped.first_anchor += anchors_before;
        }
        self.shapes.append(&mut part.shapes);
        self.anchors.append(&mut part.anchors);
        self.draft.append(part.draft);
        self.has_unusual_unit |= part.has_unusual_unit;
        self.relies_on_usual_units |= part.relies_on_usual_units;
    }
}

/// About one range of whole statements for each core.
fn cut(lines: &[Line], range: Range<usize>, around: Surroundings) -> Vec<Range<usize>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let length = (range.len() / cores).max(MIN_LINES);
    let (mut ranges, mut start, mut end) = (Vec::new(), range.start, range.start);
    while range.end - end >= MIN_LINES {
        if end - start >= length {
            ranges.push(start..end);
            start = end;
        }
        let statement = Statement::first_of(lines, end..range.end, around.is_top_level());
        end = statement.lines.end;
    }
    ranges.push(start..range.end);
    ranges
}
