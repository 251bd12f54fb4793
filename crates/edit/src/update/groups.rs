//! A test's present checks, in runs that stand or fall together.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;
use mlir_project::{CheckKind, Directive, FileCheckCall, PartKind, Purpose};

use super::outline::{Outline, UnitKind};
use crate::labels::Labels;
use crate::symbols::Symbols;
use crate::test_file::TestFile;

/// The checks about one function, or about one alias, or about something else.
pub struct Group {
    /// By their indices in the file. There is at least one.
    pub directives: Vec<usize>,
    /// The function of the test's code that they are about.
    pub source: Option<usize>,
    /// The function of the output that they are about.
    pub unit: Option<usize>,
    pub is_about_alias: bool,
}

/// A test and an output, with what ties them together.
pub struct Pairing<'p> {
    pub file: &'p TestFile<'p>,
    pub source: Outline<'p>,
    pub output: Outline<'p>,
    /// See [`Outline::origins`].
    pub origins: Vec<Option<usize>>,
}

/// Functions of a test's code, by their sections and names, which new checks do not change.
pub type Functions = BTreeSet<(usize, Vec<u8>)>;

pub fn kind_of(directive: &Directive) -> CheckKind {
    match directive.purpose {
        Purpose::Check(kind) => kind,
        _ => CheckKind::Plain,
    }
}

impl Pairing<'_> {
    pub fn line_of(&self, directive: usize) -> usize {
        (self.source.lines).line_of(self.file.directives[directive].comment.start)
    }

    /// The groups of the lines that `call` reads, in order.
    pub fn groups(&self, symbols: &Symbols, call: &FileCheckCall) -> Vec<Group> {
        let (file, labels) = (self.file, Labels::of(self.file, symbols));
        let mut groups = Vec::<Group>::new();
        for (index, directive) in file.directives.iter().enumerate() {
            if !directive.is_check() || !call.reads(file.slice(&directive.prefix)) {
                continue;
            }
            let labelled = labels.labels[index].as_ref().and_then(|label| {
                self.function_at(
                    self.source
                        .lines
                        .line_of(symbols.defined[label.symbol].start),
                )
            });
            let mut group = Group {
                directives: vec![index],
                source: None,
                unit: None,
                is_about_alias: false,
            };
            if self.is_heading(directive) {
                (group.source, group.unit) = self.subject_of(index, labelled);
            } else if alias_head(file.text, directive).is_some() {
                group.is_about_alias = true;
            } else if let Some(last) = groups.last_mut().filter(|last| self.goes_on(last, index)) {
                last.directives.push(index);
                continue;
            } else {
                group.source = self.function_near(index);
                group.unit = self.made_from(group.source);
            }
            groups.push(group);
        }
        // Lines above a function that has a heading of its own are about something before it.
        for index in 1..groups.len() {
            let (first, next) = (groups[index - 1].directives[0], &groups[index]);
            if !self.is_heading(&file.directives[first])
                && self.is_heading(&file.directives[next.directives[0]])
                && groups[index - 1].source == next.source
            {
                (groups[index - 1].source, groups[index - 1].unit) = (None, None);
            }
        }
        groups
    }

    /// The functions that have checks for any of `calls`.
    pub fn checked_functions<'c>(
        &self,
        symbols: &Symbols,
        calls: impl Iterator<Item = &'c FileCheckCall>,
    ) -> Functions {
        let groups = calls.flat_map(|call| self.groups(symbols, call));
        let functions = groups.filter_map(|group| Some(&self.source.units[group.source?]));
        functions.map(|it| (it.section, it.name.clone())).collect()
    }

    fn function_at(&self, line: usize) -> Option<usize> {
        let unit = self.source.unit_at(line)?;
        (self.source.units[unit].kind == UnitKind::Function).then_some(unit)
    }

    /// The function that holds a directive, or else the next one, if no other code comes first.
    fn function_near(&self, directive: usize) -> Option<usize> {
        let (line, units) = (self.line_of(directive), &self.source.units);
        let section = self
            .file
            .section_at(self.file.directives[directive].comment.start);
        let first = units.partition_point(|unit| unit.lines.end <= line);
        let next = (first..units.len()).find(|&it| units[it].kind != UnitKind::Alias);
        let next = next.filter(|&it| units[it].section == section);
        let near = next.or(first.checked_sub(1))?;
        (units[near].kind == UnitKind::Function && units[near].section == section).then_some(near)
    }

    fn made_from(&self, source: Option<usize>) -> Option<usize> {
        let function = &self.source.units[source?];
        let in_order = self.origins.iter().position(|origin| *origin == source);
        in_order.or_else(|| self.printed_as(&function.name, function.section))
    }

    /// The function of the output with this name, for a check in this section of the test.
    fn printed_as(&self, name: &[u8], section: usize) -> Option<usize> {
        let by_section = self.output.section_count == self.source.section_count;
        self.output.units.iter().position(|unit| {
            unit.kind == UnitKind::Function
                && unit.name == name
                && (unit.section == section || !by_section)
        })
    }

    /// The first `@name` of a pattern, without its sigil.
    fn symbol_in(&self, directive: &Directive) -> Option<Range<usize>> {
        let mut words = directive.words(self.file.text).into_iter();
        Some(
            words
                .find(|word| word.previous(self.file.text) == b'@')?
                .range,
        )
    }

    fn is_heading(&self, directive: &Directive) -> bool {
        kind_of(directive) == CheckKind::Label || self.names_function(directive)
    }

    /// Whether a line that is no label spells the start of a function, as `func @f` does.
    fn names_function(&self, directive: &Directive) -> bool {
        let text = self.file.text;
        let (CheckKind::Plain | CheckKind::Next | CheckKind::Dag) = kind_of(directive) else {
            return false;
        };
        let Some(name) = self.symbol_in(directive) else {
            return false;
        };
        let before = text[directive.body.start..name.start - 1].trim_ascii();
        let first = before
            .split(|byte| *byte == b' ')
            .next()
            .unwrap_or_default();
        let section = self.file.section_at(name.start);
        let unit = self.printed_as(&text[name], section);
        first.ends_with(b"func")
            || unit.is_some_and(|it| self.output.units[it].operation.as_bytes().ends_with(first))
    }

    /// The function in the code, and that in the output, which a heading names.
    fn subject_of(&self, index: usize, labelled: Option<usize>) -> (Option<usize>, Option<usize>) {
        let directive = &self.file.directives[index];
        if let Some(range) = self.symbol_in(directive) {
            let name = self.file.slice(&range);
            let has_name = |source: &usize| self.source.units[*source].name == name;
            let source = labelled
                .filter(has_name)
                .or(self.function_near(index).filter(has_name));
            if source.is_some() {
                return (source, self.made_from(source));
            }
            if let Some(unit) = self.printed_as(name, self.file.section_at(range.start)) {
                return (self.origins[unit], Some(unit));
            }
        }
        (labelled, self.made_from(labelled))
    }

    /// Whether a line that is no heading belongs to the group before it.
    fn goes_on(&self, group: &Group, index: usize) -> bool {
        let kind = kind_of(&self.file.directives[index]);
        if group.is_about_alias {
            return kind == CheckKind::Same;
        }
        let previous = group.directives[group.directives.len() - 1];
        let (line, previous_line) = (self.line_of(index), self.line_of(previous));
        let mut between = (previous_line + 1..line).map(|it| self.source.line(it).trim_ascii());
        let is_comment =
            |it: &[u8]| it.is_empty() || (it.starts_with(b"//") && !it.starts_with(b"// -----"));
        if kind.follows_on() || between.all(is_comment) {
            return true;
        }
        let Some(source) = group.source else {
            return self
                .function_at(line)
                .is_none_or(|it| self.function_at(previous_line) == Some(it));
        };
        // Checks may also stand right below their function.
        let end = self.source.units[source].lines.end;
        line < end
            || (end..line).all(|it| self.source.line(it).trim_ascii().starts_with(b"//"))
            || self.function_near(index) == Some(source)
    }

    /// Where the match of a label ends, if new lines about `unit` can go on from there.
    pub fn end_of_label(&self, label: &Directive, unit: usize) -> Option<usize> {
        let (unit, text) = (&self.output.units[unit], self.file.text);
        let [(PartKind::Literal, pattern)] = &label.parts(text)[..] else {
            return None;
        };
        let (start, header) = (
            self.output.bytes_of(unit).start,
            self.output.line(unit.lines.start),
        );
        let length = memmem::find(header, &text[pattern.clone()])? + pattern.len();
        let ends_at_name = (unit.name_end..=unit.name_end + 1).contains(&(start + length));
        let is_whole = length == header.len();
        ((ends_at_name || is_whole) && !header[..length].contains(&b'%')).then_some(start + length)
    }
}

/// What stands for the name in a pattern such as `#[[MAP:.+]] = affine_map<…>`.
pub fn alias_head<'t>(text: &'t [u8], directive: &Directive) -> Option<&'t [u8]> {
    let (CheckKind::Plain | CheckKind::Next | CheckKind::Dag) = kind_of(directive) else {
        return None;
    };
    let body = &text[directive.body.clone()];
    let (head, value) = body.split_at(memmem::find(body, b" = ")?);
    let (head, value) = (head.trim_ascii_end(), value[3..].trim_ascii_start());
    let has_sigil = matches!(head, [b'#' | b'!', ..]);
    let captures_sigil = head.starts_with(b"[[")
        && !head.contains(&b'%')
        && (head.contains(&b'#') || value.starts_with(b"affine_") || value.starts_with(b"#"));
    (has_sigil || captures_sigil).then_some(head)
}
