//! Choosing among the rows of a long log.

use rustc_hash::FxHashSet;

use crate::timeline::{Effect, Row, Timeline};

/// Which rows to list. All of its conditions must hold.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// The pass changed something, may have, or failed.
    pub is_changed: bool,
    /// The pass ran on the function of this name, or ran on its module and changed it. The `@` may be left out.
    pub function: Option<String>,
    /// This is a part of the pass's name or of its flag, in any case.
    pub pass: Option<String>,
}

/// The rows of the passes that changed something of this name, or something in it.
fn changers(timeline: &Timeline, symbol: &str) -> FxHashSet<usize> {
    let mut authors = FxHashSet::default();
    for row in timeline.rows.iter().filter(|row| !row.news.is_empty()) {
        let mut is_inside = Vec::new();
        for scope in &row.summary.scopes {
            is_inside
                .push(scope.has_symbol(symbol) || scope.parent.is_some_and(|it| is_inside[it]));
        }
        let steps = row.news.iter().filter(|step| is_inside[step.new.scope]);
        authors.extend(steps.flat_map(|step| timeline.authors(step)));
    }
    authors
}

impl Filter {
    /// The indices of the rows that it lets through.
    pub fn apply(&self, timeline: &Timeline) -> Vec<usize> {
        let symbol = (self.function.as_ref())
            .map(|it| format!("@{}", it.trim_start_matches('@').trim_matches('"')));
        let changers = symbol
            .as_ref()
            .map(|it| changers(timeline, it))
            .unwrap_or_default();
        let part = self.pass.as_deref().unwrap_or_default().to_lowercase();
        let fits = |index: usize, row: &Row| {
            let is_news =
                row.effect >= Effect::Doubtful || row.header.has_failed || row.error.is_some();
            let mut names = [Some(&row.header.pass), row.header.argument.as_ref()]
                .into_iter()
                .flatten();
            (is_news || !self.is_changed)
                && (symbol.is_none()
                    || row.symbol() == symbol.as_deref()
                    || changers.contains(&index))
                && names.any(|name| name.to_lowercase().contains(&part))
        };
        (0..timeline.rows.len())
            .filter(|&index| fits(index, &timeline.rows[index]))
            .collect()
    }
}
