//! The settings of a check.

use std::collections::BTreeSet;
use std::sync::Arc;

/// What a check is to report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Also report any unknown operation of a loaded dialect, and near misses of a dialect's name.
    pub strict: bool,
    /// The text is a dump of one operation, so symbols may be defined outside it.
    pub is_excerpt: bool,
    /// The text is only parsed, as under `--verify-each=false` or `--mlir-very-unsafe-disable-verifier-on-parsing`.
    pub skips_verifier: bool,
    /// The operations, types and attributes whose guessed definitions cause no warning.
    pub outdated: Arc<BTreeSet<String>>,
}
