//! Replacing the matches that can be replaced without a loss or a fault.

use std::ops::Range;

use mlir_dialects::Dialects;
use mlir_semantic::Model;
use tree_sitter_mlir::ir::Damage;
use tree_sitter_mlir::{Document, Edit};

use crate::judge::Judge;
use crate::method::{Choice, Chooser, Keep, Method};
use crate::pattern::{Pattern, PatternError};
use crate::plan::Planner;
use crate::replacement::Replacement;
use crate::view::Viewer;

/// A pattern, and what is to stand in place of each match.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pattern: Pattern,
    replacement: Replacement,
    drops_rest: bool,
}

/// What a [`Rewrite`] does to one module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rewritten {
    /// In order, for [`Document::edit`].
    pub edits: Vec<Edit>,
    /// How many operations they replace.
    pub count: usize,
    /// How many matches already are what the replacement would make of them.
    pub unchanged: usize,
    /// The matches that stay, in order.
    pub skipped: Vec<Skipped>,
}

/// A place that stays as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Its bytes.
    pub range: Range<usize>,
    /// Why it stays.
    pub reason: String,
}

impl Rewrite {
    /// `replacement` is operations with `;` or line breaks between them, of which the last takes
    /// over the results; or it ends with values such as `$x`, to which the uses are redirected; or it is
    /// empty, to remove the operation. An operation with no types gets those of the match. What the
    /// pattern does not mention is carried over.
    ///
    /// # Errors
    ///
    /// The error points into `replacement`.
    pub fn new(pattern: Pattern, replacement: &str) -> Result<Self, PatternError> {
        Ok(Self {
            replacement: Replacement::parse(replacement, &pattern)?,
            pattern,
            drops_rest: false,
        })
    }

    /// Drops the attributes, clauses and regions that cannot be carried over, where it would skip the match.
    #[must_use]
    pub fn dropping_rest(mut self) -> Self {
        self.drops_rest = true;
        self
    }

    /// What it looks for.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// Replaces the matches in one module, in one pass. It skips those that would lose something that
    /// the pattern does not mention, or add a fault.
    pub fn apply(&self, document: &Document, dialects: &Dialects) -> Rewritten {
        let model = Model::of(document, dialects);
        let viewer = Viewer::new(&model);
        let matches = self.pattern.find_with(&viewer);
        if matches.is_empty() {
            return Rewritten::default();
        }
        let (shape, replacement) = (&self.pattern.root, &self.replacement);
        let planner = Planner::new(&viewer, shape, replacement, &matches);
        let chooser = Chooser {
            viewer: &viewer,
            dialects,
            shape,
            replacement,
        };
        let damage = Damage::of(document.ir(), document.source(), |_| false);
        let mut keeps = vec![Keep::Everything; matches.len()];
        loop {
            let (choices, mut refusals) = choose_all(&planner, &chooser, &damage, &keeps);
            let mut judge = Judge::new(&planner, document.source(), dialects);
            judge.admit(
                choices
                    .iter()
                    .map(|(index, choice)| (*index, choice))
                    .collect(),
            );
            refusals.append(&mut judge.refusals);
            if self.drops_rest && keep_less(&mut keeps, &refusals) {
                continue;
            }
            refusals.sort();
            let skipped = refusals.into_iter().map(|(index, reason)| Skipped {
                range: matches[index].operation().name_range(),
                reason,
            });
            let plan = planner.plan(&judge.accepted);
            return Rewritten {
                edits: plan.edits,
                count: plan.changed.len(),
                unchanged: judge.accepted.len() - plan.changed.len(),
                skipped: skipped.collect(),
            };
        }
    }
}

/// Lets each refused match drop more of its rest. Says whether any could.
fn keep_less(keeps: &mut [Keep], refusals: &[(usize, String)]) -> bool {
    let mut is_changed = false;
    for &(index, _) in refusals {
        is_changed |= keeps[index] != Keep::Nothing;
        keeps[index] = match keeps[index] {
            Keep::Everything => Keep::Entries,
            Keep::Entries | Keep::Nothing => Keep::Nothing,
        };
    }
    is_changed
}

/// Something for some of the matches, by their indices.
type ByMatch<T> = Vec<(usize, T)>;

/// The way to replace each match, or else the reason why there is none. A match in a region that goes
/// has neither.
fn choose_all<'m>(
    planner: &Planner<'_, 'm>,
    chooser: &Chooser<'_, 'm>,
    damage: &Damage,
    keeps: &[Keep],
) -> (ByMatch<Choice>, ByMatch<String>) {
    let (mut choices, mut refusals, mut reach) = (Vec::new(), Vec::new(), 0);
    let is_utf8 = str::from_utf8(chooser.viewer.source).is_ok();
    for (index, found) in planner.matches.iter().enumerate() {
        let range = found.operation().range();
        if range.start < reach {
            continue;
        }
        let choice = if !damage.is_sound(range.start) {
            Err("there is a syntax error near it".to_owned())
        } else if !is_utf8 && str::from_utf8(&chooser.viewer.source[range.clone()]).is_err() {
            Err("it is not UTF-8".to_owned())
        } else if let Some(reason) = planner.obstacle(index) {
            Err(reason)
        } else {
            chooser.choose(found, keeps[index])
        };
        match choice {
            Ok(choice) => {
                if matches!(choice.method, Method::Remove | Method::Respell(_)) {
                    reach = range.end;
                }
                choices.push((index, choice));
            }
            Err(reason) => refusals.push((index, reason)),
        }
    }
    (choices, refusals)
}
