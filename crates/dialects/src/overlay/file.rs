//! An overlay file, as it is stored.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::format::Directive;

/// What an overlay says of one operation. A list of names is a string with blanks between them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Overlay {
    pub summary: String,
    pub operands: String,
    pub results: String,
    pub attributes: String,
    pub regions: String,
    pub successors: String,
    /// For each region, the values that the format binds for it.
    pub arguments: BTreeMap<String, String>,
    /// Lists of types that belong to no values.
    pub lists: String,
    pub traits: String,
    pub format: Option<String>,
    pub default_dialect: Option<String>,
    pub parents: String,
    pub references: String,
    pub same: Vec<String>,
    pub types: BTreeMap<String, String>,
    pub defaults: BTreeMap<String, String>,
    /// Each a condition and a message.
    pub require: Vec<(String, String)>,
    /// For each region, its terminator and the types of that one's operands.
    pub yields: BTreeMap<String, (String, String)>,
    pub branches: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredDirective {
    #[serde(default)]
    dialects: String,
    format: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    op: BTreeMap<String, Overlay>,
    directive: BTreeMap<String, StoredDirective>,
}

struct NamedDirective {
    name: String,
    parameters: Vec<String>,
    stored: StoredDirective,
}

pub struct OverlayFile {
    overlays: Vec<Overlay>,
    by_name: BTreeMap<String, usize>,
    directives: Vec<NamedDirective>,
}

impl OverlayFile {
    pub fn parse(text: &str) -> Result<Self, String> {
        let stored: Stored = toml::from_str(text).map_err(|error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            format!("line {line}: {}", error.message())
        })?;
        let mut by_name = BTreeMap::new();
        for (index, names) in stored.op.keys().enumerate() {
            // In `a.b c d`, the dialect of the first name is that of the others too.
            let (dialect, names) = (names.trim().split_once('.'))
                .ok_or_else(|| format!("`{names}` does not start with a dialect and a dot"))?;
            by_name.extend(
                names
                    .split_whitespace()
                    .map(|name| (format!("{dialect}.{name}"), index)),
            );
        }
        let directives = stored.directive.into_iter().map(|(header, stored)| {
            let mut words = header
                .split(['(', ')', ',', ' '])
                .filter(|word| !word.is_empty())
                .map(str::to_owned);
            NamedDirective {
                name: words.next().unwrap_or_default(),
                parameters: words.collect(),
                stored,
            }
        });
        Ok(Self {
            overlays: stored.op.into_values().collect(),
            by_name,
            directives: directives.collect(),
        })
    }

    pub fn operations(&self) -> impl Iterator<Item = (&str, &Overlay)> {
        (self.by_name.iter()).map(|(name, &index)| (name.as_str(), &self.overlays[index]))
    }

    pub fn operation(&self, name: &str) -> Option<&Overlay> {
        Some(&self.overlays[*self.by_name.get(name)?])
    }

    pub fn directive(&self, dialect: &str, name: &str, arguments: usize) -> Option<Directive<'_>> {
        let found = self.directives.iter().find(|it| {
            let mut dialects = it.stored.dialects.split_whitespace();
            it.name == name
                && (it.parameters.len() == arguments || it.parameters == ["..."])
                && (it.stored.dialects.is_empty() || dialects.any(|listed| listed == dialect))
        })?;
        Some(Directive {
            parameters: &found.parameters,
            format: &found.stored.format,
        })
    }
}
