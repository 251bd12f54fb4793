//! Which pass each error in a log belongs to.

use mlir_project::{DumpHeader, Moment};

/// The error of each dump's pass, and then the first error that belongs to none. With each of `errors`
/// comes the number of dumps above it.
///
/// A tool prints an error before the dump of the pass that failed or, if it has threads, after it. The
/// passes that ran that one fail in the next dumps, and have no error of their own.
pub fn assign(
    headers: &[&DumpHeader],
    errors: Vec<(usize, String)>,
) -> (Vec<Option<String>>, Option<String>) {
    let has_failed = |index: usize| headers[index].has_failed;
    let is_innermost = |&index: &usize| has_failed(index) && (index == 0 || !has_failed(index - 1));
    let innermost = Vec::from_iter((0..headers.len()).filter(is_innermost));
    let (mut assigned, mut unassigned) = (vec![None; headers.len()], None);
    for (above, error) in errors {
        let next = innermost.partition_point(|&index| index < above);
        let waiting = innermost[..next]
            .last()
            .filter(|&&index| assigned[index].is_none());
        let follows_failure = above > 0 && headers[above - 1].has_failed;
        let precedes_failure = headers.get(above).is_some_and(|it| it.has_failed);
        let owner = match waiting {
            Some(&index) => Some(index),
            None if precedes_failure => Some(above),
            None if follows_failure => continue,
            None if next < innermost.len() => Some(innermost[next]),
            None => above
                .checked_sub(1)
                .filter(|&it| headers[it].moment == Moment::Before),
        };
        match owner {
            Some(index) => assigned[index].get_or_insert(error),
            None => unassigned.get_or_insert(error),
        };
    }
    (assigned, unassigned)
}
