//! What one pass did, as text.

use anyhow::Result;
use mlir_rewrite::{Listing, Side, diff_of_units};

use crate::log::Log;
use crate::timeline::Timeline;

/// A structural diff for each function or module that the pass of this row changed.
pub fn diffs(log: &Log, timeline: &Timeline, row: usize) -> Result<Vec<Vec<u8>>> {
    let (rows, mut diffs) = (&timeline.rows, Vec::new());
    let mut loaded: [(Option<usize>, Vec<u8>, Listing); 2] = Default::default();
    for step in timeline.work_of(row) {
        let places = [step.old, Some(step.new)];
        for (slot, place) in loaded.iter_mut().zip(places) {
            if let Some(place) = place.filter(|place| slot.0 != Some(place.dump)) {
                let dump = log.dump_at(rows[place.dump].position)?;
                let listing = log.list(&dump)?;
                *slot = (Some(place.dump), dump.text, listing);
            }
        }
        let units = [0, 1].map(|side| {
            places[side]
                .map(|it| loaded[side].2.own_units(it.scope))
                .unwrap_or_default()
        });
        let names =
            places.map(|place| place.map_or("nothing".to_owned(), |it| timeline.title(it.dump)));
        let [old, new] = [0, 1].map(|side| Side {
            name: &names[side],
            text: &loaded[side].1,
            listing: &loaded[side].2,
            units: &units[side],
            first_line: places[side].map_or(0, |it| rows[it.dump].position.line as usize),
        });
        let changes = old.listing.changes_to(old.units, new.listing, new.units);
        diffs.push(diff_of_units([&old, &new], &changes));
    }
    Ok(diffs)
}
