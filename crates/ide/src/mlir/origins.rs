//! The source that an operation came from, as its location says.

use std::ops::Range;
use std::path::{Path, PathBuf};

use mlir_semantic::{Origin, trailing_locations};
use mlir_source::{Files, LineIndex};
use tablegen_eval::Location;

use super::sections::{File, Section};
use crate::answers::{Hover, Place};
use crate::markup::Markup;
use crate::text::{on_one_line, touches};

/// The places of one location that a hover lists, and that go-to offers.
const MAX_LISTED: usize = 16;
/// A larger file is no source that a person wrote.
const MAX_SOURCE_BYTES: usize = 16 << 20;

/// Where the files that locations name are looked for.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// That of the MLIR file.
    pub path: &'a Path,
    pub files: &'a Files,
}

/// The places behind an operation's name, a `loc(…)` or an alias of one.
pub struct Origins {
    range: Range<usize>,
    all: Vec<Origin>,
}

/// The alias of a location, or the `loc(…)`, at this offset.
fn location_at(section: Section<'_>, inner: usize) -> Option<Range<usize>> {
    let (model, source) = (section.model(), section.source());
    let is_location = |start: usize| source[start..].starts_with(b"loc");
    if let Some(name) = section.name_at(inner) {
        let value = model.names().alias_value(name.inner.start)?;
        return is_location(value.range().start).then_some(name.inner);
    }
    let Some(op) = model.operation_at(inner) else {
        let mut values = model
            .document()
            .ir()
            .aliases
            .iter()
            .map(|it| it.value.range());
        return values.find(|it| it.contains(&inner) && is_location(it.start));
    };
    // Only the stretch between two of its regions is read, since those may be large.
    let mut stretch = op.range();
    for region in op.regions().map(|it| it.range()) {
        if region.end <= inner {
            stretch.start = region.end;
        } else if inner < region.start {
            stretch.end = stretch.end.min(region.start);
        } else {
            stretch = source[..inner]
                .iter()
                .rposition(|&it| it == b'\n')
                .map_or(0, |at| at + 1)..region.end;
            stretch.end = source[inner..region.end]
                .iter()
                .position(|&it| it == b'\n')
                .map_or(region.end, |at| inner + at);
            break;
        }
    }
    trailing_locations(source, stretch)
        .into_iter()
        .find(|it| touches(it, inner))
}

fn describe(origin: &Origin) -> String {
    let numbers = [origin.line, origin.column].into_iter().flatten();
    let numbers = String::from_iter(numbers.map(|it| format!(":{it}")));
    let place = origin
        .file
        .as_ref()
        .map(|file| format!("`{}{numbers}`", on_one_line(file)));
    let name = origin
        .name
        .as_ref()
        .map(|name| format!("`{}`", on_one_line(name)));
    let opening = if origin.is_caller {
        "Called from"
    } else {
        "From"
    };
    format!(
        "{opening} {}",
        Vec::from_iter(name.into_iter().chain(place)).join(" at ")
    )
}

impl Surroundings<'_> {
    /// A relative name is from some folder above the MLIR file, most likely from the nearest.
    fn find(self, name: &str) -> Option<PathBuf> {
        // Windows would ask another machine about such a path.
        if name
            .bytes()
            .take(2)
            .filter(|it| b"/\\".contains(it))
            .count()
            == 2
        {
            return None;
        }
        let mut paths = self
            .path
            .ancestors()
            .skip(1)
            .map(|folder| folder.join(name));
        paths.find(|path| self.files.is_file(path))
    }

    fn place(self, origin: &Origin) -> Option<Place> {
        let path = self.find(origin.file.as_ref()?)?;
        let bytes = self.files.read(&path, MAX_SOURCE_BYTES).ok()?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let before = |number: Option<u64>| {
            usize::try_from(number.unwrap_or(0).saturating_sub(1)).unwrap_or(usize::MAX)
        };
        let line = LineIndex::new(text.as_bytes()).range(before(origin.line));
        let length = text[line.clone()].trim_end_matches(['\r', '\n']).len();
        let offset = (line.start..=line.start + before(origin.column).min(length))
            .rfind(|&at| text.is_char_boundary(at))?;
        Some(Place::elsewhere(
            &Location::start_of(&path, text).with_span(offset..offset),
        ))
    }
}

impl Origins {
    /// `None` unless there is a location at this offset that names some place.
    pub fn at(file: File<'_>, offset: usize) -> Option<Self> {
        let (section, inner) = file.section_at(offset)?;
        let model = section.model();
        let (range, location) = match model
            .operation_at(inner)
            .filter(|op| touches(&op.name_range(), inner))
        {
            Some(op) => (op.name_range(), model.location_of(op)?),
            None => location_at(section, inner).map(|it| (it.clone(), it))?,
        };
        let (range, all) = (section.outer(range), model.origins(location));
        (!all.is_empty()).then_some(Self { range, all })
    }

    /// Adds them to what else is said of that place.
    pub fn hover(self, other: Option<Hover>) -> Hover {
        let mut markup = Markup::default();
        for origin in self.all.iter().take(MAX_LISTED) {
            markup = markup.text(describe(origin));
        }
        if self.all.len() > MAX_LISTED {
            markup = markup.text("And more.");
        }
        let other = other.filter(|it| it.range == self.range);
        Hover {
            range: self.range,
            // An operation's description may fill the window.
            markup: markup.then(other.map(|it| it.markup).unwrap_or_default()),
        }
    }

    /// The places of the code whose files exist or, if there are none, those of its callers.
    pub fn places(&self, surroundings: Surroundings<'_>) -> Vec<Place> {
        let of = |is_caller: bool| {
            let origins = self
                .all
                .iter()
                .filter(|it| it.is_caller == is_caller)
                .take(MAX_LISTED);
            Vec::from_iter(origins.filter_map(|it| surroundings.place(it)))
        };
        let places = of(false);
        if places.is_empty() { of(true) } else { places }
    }
}
