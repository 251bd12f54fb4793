//! The names of new variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Definer, Outline, Unit};

/// `SUM` for `%sum`, and `C_1_I32` for `%c-1_i32`. A name that only counts, such as `%7`, gives none.
pub fn variable_for(name: &[u8]) -> Option<String> {
    let words = name.split(|byte| !byte.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(&b'_');
    let variable = String::from_utf8(words).ok()?.to_uppercase();
    variable
        .starts_with(char::is_alphabetic)
        .then_some(variable)
}

/// Hands out each name once.
#[derive(Clone, Default)]
pub struct FreshNames {
    taken: FxHashSet<String>,
    /// The last number that each name was tried with.
    counts: FxHashMap<String, usize>,
}

impl FreshNames {
    pub fn reserve(&mut self, name: &[u8]) {
        self.taken
            .insert(String::from_utf8_lossy(name).into_owned());
    }

    pub fn take(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        while !self.taken.insert(name.clone()) {
            let count = self.counts.entry(wish.to_owned()).or_insert(1);
            *count += 1;
            name = format!("{wish}_{count}");
        }
        name
    }
}

/// A name for each value that `unit` defines, by where that is. It is that of the same value in
/// `origin`, the function in the test's code, or else the printer's, or else that of its operation.
pub fn wishes(
    output: &Outline<'_>,
    unit: &Unit,
    source: &Outline<'_>,
    origin: Option<&Unit>,
) -> FxHashMap<usize, String> {
    let written = by_key(origin.map_or(&[], |origin| source.definers_in(origin)));
    let definers = output.definers_in(unit);
    let mut namesakes = FxHashMap::default();
    for (key, printed) in by_key(definers) {
        // If a pass adds or removes one of a kind, nothing tells which is which.
        if let Some(written) = written.get(key).filter(|it| it.len() == printed.len()) {
            namesakes.extend(
                printed
                    .iter()
                    .map(|it| it.start)
                    .zip(written.iter().copied()),
            );
        }
    }
    // A function stays itself when it is lowered to another dialect.
    if let (Some(printed), Some(origin)) = (definers.first(), origin) {
        namesakes.extend(
            source
                .definers_in(origin)
                .first()
                .map(|it| (printed.start, it)),
        );
    }
    let mut wishes = FxHashMap::default();
    for (index, definer) in definers.iter().enumerate() {
        let namesake = namesakes.get(&definer.start);
        let mnemonic = definer.name.rsplit('.').next().unwrap_or_default();
        let argument = format!("{mnemonic}_arg");
        // `%arg1` says which argument of a function it is, but nothing about one of a loop.
        let is_telling = |name: &&[u8]| index == 0 || !name.starts_with(b"%arg");
        let lists = [
            (&definer.results, namesake.map(|it| &it.results), mnemonic),
            (
                &definer.bindings,
                namesake.map(|it| &it.bindings),
                &argument,
            ),
            (
                &definer.arguments,
                namesake.map(|it| &it.arguments),
                &argument,
            ),
        ];
        for (printed, written, last_resort) in lists {
            let written = written.filter(|it| it.len() == printed.len());
            for (at, value) in printed.iter().enumerate() {
                let names = [
                    written.map(|it| &source.text[it[at].clone()]),
                    Some(&output.text[value.clone()]),
                    Some(last_resort.as_bytes()),
                ];
                let wish = names
                    .into_iter()
                    .flatten()
                    .filter(is_telling)
                    .find_map(variable_for);
                wishes.extend(wish.map(|wish| (value.start, wish)));
            }
        }
    }
    wishes
}

fn by_key(definers: &[Definer]) -> FxHashMap<&[u8], Vec<&Definer>> {
    let mut by_key = FxHashMap::<_, Vec<_>>::default();
    for definer in definers {
        by_key.entry(&definer.key[..]).or_default().push(definer);
    }
    by_key
}
