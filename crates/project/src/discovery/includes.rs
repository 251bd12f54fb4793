//! The folders under which `include` lines find their files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use mlir_source::included_names;

#[derive(Default)]
pub struct Roots {
    /// The most used come first.
    pub folders: Vec<PathBuf>,
    /// The names that are nowhere.
    pub missing: BTreeSet<String>,
}

fn shared_length(left: &Path, right: &Path) -> usize {
    left.components()
        .zip(right.components())
        .take_while(|(a, b)| a == b)
        .count()
}

/// `others` are files that may be included, but whose own includes do not count.
pub fn include_roots(texts: &[(PathBuf, Vec<u8>)], others: &[PathBuf], llvm: &[PathBuf]) -> Roots {
    let mut by_name = HashMap::<_, Vec<&Path>>::new();
    for path in texts.iter().map(|(path, _)| path).chain(others) {
        by_name.entry(path.file_name()).or_default().push(path);
    }
    let (mut roots, mut uses) = (Roots::default(), BTreeMap::<&Path, usize>::new());
    let (mut with_siblings, mut included_from_afar) = (BTreeSet::new(), BTreeSet::new());
    for (path, text) in texts {
        for (_, name) in included_names(text) {
            let relative = Path::new(name);
            if path.with_file_name(name).is_file() && relative.components().count() == 1 {
                with_siblings.insert(&**path);
                continue;
            }
            if llvm.iter().any(|folder| folder.join(name).is_file()) {
                continue;
            }
            let candidates = by_name.get(&relative.file_name()).into_iter().flatten();
            let candidates = candidates.filter(|other| other.ends_with(relative));
            // Of two copies the nearer is meant, and a source before what a build made of it.
            match candidates
                .rev()
                .max_by_key(|other| shared_length(other, path))
            {
                Some(&found) => {
                    let root = found.ancestors().nth(relative.components().count());
                    root.into_iter()
                        .for_each(|root| *uses.entry(root).or_default() += 1);
                    if found.parent() != path.parent() {
                        included_from_afar.insert(found);
                    }
                }
                None if path.with_file_name(name).is_file() => drop(with_siblings.insert(path)),
                None => drop(roots.missing.insert(name.to_owned())),
            }
        }
    }
    // Only the folder of the outermost file is searched unasked.
    for folder in with_siblings
        .intersection(&included_from_afar)
        .filter_map(|path| path.parent())
    {
        uses.entry(folder).or_default();
    }
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    roots.folders = uses.into_iter().map(|(root, _)| root.to_owned()).collect();
    roots
}
