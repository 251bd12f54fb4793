//! Whether the dumps of one name may be of several operations.
//!
//! Two modules may each have a `@kernel`, and each input of `--split-input-file` has its own module.
//! All of those go through the same passes, so the sign of them is a sequence of passes that repeats.

use rustc_hash::FxHashMap;

/// One dump, among those whose outermost operations have one name.
#[derive(Clone, Copy)]
pub struct Turn {
    /// Equal headers have equal numbers.
    pub header: usize,
    pub has_failed: bool,
}

/// How a dump relates to the earlier ones of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Run {
    /// It shows an operation that one of them showed.
    GoesOn,
    /// The passes start over, so it may show another operation, which takes the last one's place.
    MayFollow,
    /// It may show another operation, whose dumps are mixed with those of the first.
    MayJoin,
}

/// The length of the shortest stretch whose repeats make up `turns`. The last repeat may stop short.
fn period(turns: &[Turn]) -> usize {
    // For each turn, the length of the longest start of the list that also ends there.
    let mut borders = vec![0; turns.len()];
    for (at, turn) in turns.iter().enumerate().skip(1) {
        let mut length = borders[at - 1];
        while length > 0 && turns[length].header != turn.header {
            length = borders[length - 1];
        }
        borders[at] = length + usize::from(turns[length].header == turn.header);
    }
    turns.len() - borders.last().unwrap_or(&0)
}

fn greatest_divisor(a: usize, b: usize) -> usize {
    if b == 0 {
        a
    } else {
        greatest_divisor(b, a % b)
    }
}

/// Whether threads could have mixed the turns from several runs of one pipeline.
fn may_be_mixed(turns: &[Turn]) -> bool {
    let mut totals = FxHashMap::<usize, usize>::default();
    for turn in turns {
        *totals.entry(turn.header).or_default() += 1;
    }
    let runs = totals.values().copied().fold(0, greatest_divisor);
    // No pass can have run on more operations than have started.
    let mut counts = FxHashMap::<usize, usize>::default();
    runs > 1
        && turns.iter().all(|turn| {
            *counts.entry(turn.header).or_default() += 1;
            counts[&turn.header] * runs <= counts[&turns[0].header] * totals[&turn.header]
        })
}

/// For each of `turns`, how it relates to those before it.
pub fn runs(turns: &[Turn]) -> Vec<Run> {
    let mut runs = Vec::with_capacity(turns.len());
    // No pass runs on an operation after one has failed on it.
    for stretch in turns.split_inclusive(|turn| turn.has_failed) {
        let period = period(stretch);
        let may_stop_short = stretch.len() > 2 * period || stretch[stretch.len() - 1].has_failed;
        let repeats = period < stretch.len() && (stretch.len() % period == 0 || may_stop_short);
        let is_mixed = !repeats && may_be_mixed(stretch);
        let follows_failure = !runs.is_empty();
        for (at, turn) in stretch.iter().enumerate() {
            let is_first_pass = turn.header == stretch[0].header;
            runs.push(match at {
                0 if follows_failure => Run::MayFollow,
                0 => Run::GoesOn,
                _ if repeats && at % period == 0 => Run::MayFollow,
                _ if is_mixed && is_first_pass => Run::MayJoin,
                _ => Run::GoesOn,
            });
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::{Run, Turn, runs};

    #[test]
    fn a_pipeline_that_repeats_may_be_several_runs() {
        // A letter is a pass, and a capital is one that failed.
        for (passes, wanted) in [
            ("abc", "..."),
            ("abca", "...."),
            ("abba", "...."),
            ("aaa", ".ff"),
            ("abaaba", "...f.."),
            ("ababa", "..f.f"),
            ("abAab", "..ff."),
            ("aabbcc", ".j...."),
            ("abacbc", "..j..."),
        ] {
            let turn = |letter: u8| Turn {
                header: letter.to_ascii_lowercase().into(),
                has_failed: letter.is_ascii_uppercase(),
            };
            let turns: Vec<_> = passes.bytes().map(turn).collect();
            let marks = runs(&turns).into_iter().map(|run| match run {
                Run::GoesOn => '.',
                Run::MayFollow => 'f',
                Run::MayJoin => 'j',
            });
            assert_eq!(marks.collect::<String>(), wanted, "{passes}");
        }
    }
}
