//! Which dialects a project declares, and the few folders that hold their definitions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use mlir_source::{Files, IncludeGraph};
use regex::bytes::Regex;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static DIALECT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?m-u)^\s*def\s+\w+\s*:\s*\w*Dialect\s*[{<;,]"));
static NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)\A\s*"([\w$]+)"|let\s+name\s*=\s*"([\w$]+)""#));
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m-u)^\s*defm?\s+\w+\s*:\s*\w*(Op|Type|Attr|Def)\w*\s*<\s*(\w+\s*,\s*)?"|assemblyFormat"#,
    )
});

#[derive(Default)]
pub struct Found {
    pub names: BTreeSet<String>,
    /// Those that two files declare, so that a test may mean either.
    pub ambiguous: BTreeSet<String>,
    pub certain: Vec<PathBuf>,
    pub guessed: Vec<PathBuf>,
}

pub fn find(
    root: &Path,
    paths: Vec<PathBuf>,
    includes: &[PathBuf],
    set_aside: &[&Path],
    files: &Files,
) -> Found {
    let mut declarations = BTreeMap::<String, Vec<_>>::new();
    let (mut declaring, mut defining) = (Vec::new(), Vec::new());
    let graph = IncludeGraph::of(paths, includes, files, |id, text| {
        for found in DIALECT.find_iter(text) {
            declaring.push(id);
            let name = NAME
                .captures(&text[found.end()..])
                .and_then(|name| name.get(1).or(name.get(2)));
            if let Some(name) = name {
                declarations
                    .entry(String::from_utf8_lossy(name.as_bytes()).into())
                    .or_default()
                    .push(id);
            }
        }
        if DEFINITION.is_match(text) {
            defining.push(id);
        }
    });
    let is_own = |id: &usize| graph.listed().contains(id);
    let mut found = Found::default();
    let mut doubtful = Vec::new();
    for (name, mut ids) in declarations {
        ids.retain(is_own);
        ids.dedup();
        if ids.len() > 1 {
            found.ambiguous.insert(name.clone());
            doubtful.extend(&ids);
        }
        found.names.extend(ids.first().map(|_| name));
    }
    let (sees_dialect, is_doubtful) = (graph.covering(&declaring), graph.covering(&doubtful));
    let wanted = declaring
        .iter()
        .chain(&defining)
        .filter(|id| is_own(id) && sees_dialect[**id]);
    let (guessed, certain): (Vec<_>, Vec<_>) = wanted.partition(|&&id| is_doubtful[id]);
    let [guessed, certain] = [guessed, certain].map(|ids| {
        ids.into_iter()
            .map(|&id| graph.path(id))
            .collect::<Vec<_>>()
    });
    // A fragment that stands for itself would not evaluate.
    let stands_alone = |path: &Path| {
        graph.find(path).is_some_and(|id| {
            sees_dialect[id]
                && graph.included_by(id).iter().all(|&other| {
                    graph.path(other).parent() != path.parent() || !defining.contains(&other)
                })
        })
    };
    let avoided = [set_aside, &guessed].concat();
    cover(
        root,
        true,
        &certain,
        &avoided,
        &stands_alone,
        &mut found.certain,
    );
    cover(
        root,
        true,
        &guessed,
        set_aside,
        &stands_alone,
        &mut found.guessed,
    );
    found
}

/// Adds the deepest folders that hold `wanted`, one for each of the root's children where none of
/// `avoided` is in the way.
fn cover(
    folder: &Path,
    is_root: bool,
    wanted: &[&Path],
    avoided: &[&Path],
    stands_alone: &dyn Fn(&Path) -> bool,
    places: &mut Vec<PathBuf>,
) {
    let mut children = BTreeMap::<PathBuf, Vec<&Path>>::new();
    for &path in wanted {
        let child = path
            .strip_prefix(folder)
            .ok()
            .and_then(|rest| rest.components().next());
        child
            .into_iter()
            .for_each(|child| children.entry(folder.join(child)).or_default().push(path));
    }
    let has_files = wanted.iter().any(|path| path.parent() == Some(folder));
    let is_clear = !avoided.iter().any(|path| path.starts_with(folder));
    if is_clear && (has_files || (children.len() > 1 && !is_root)) {
        return places.push(folder.to_owned());
    }
    for (child, inside) in children {
        match inside[0] == child {
            true => places.extend(stands_alone(&child).then_some(child)),
            false => cover(&child, false, &inside, avoided, stands_alone, places),
        }
    }
}
