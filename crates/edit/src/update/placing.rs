//! Which units get new checks, and where in the test those go.

use std::collections::BTreeSet;
use std::ops::Range;

use mlir_project::Purpose;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Insertion;
use super::groups::alias_head;
use super::names::{FreshNames, variable_for, wishes};
use super::outline::{Unit, UnitKind};
use super::repair::Repair;
use super::writer::Writer;

impl Repair<'_> {
    /// The functions that no check is about, although others of their kind have some. So the script
    /// of a transform, which is printed with the code, is not among them.
    pub fn missing_functions(&self, covered: &BTreeSet<usize>) -> Vec<usize> {
        let units = &self.pairing.output.units;
        let tested = covered
            .iter()
            .copied()
            .chain(self.groups.iter().filter_map(|it| it.unit));
        let kinds = FxHashSet::from_iter(tested.map(|unit| &units[unit].operation));
        let is_missing = |index: &usize| {
            let unit = &units[*index];
            let origin = self.pairing.origins[*index].map(|it| &self.pairing.source.units[it]);
            unit.kind == UnitKind::Function
                && unit.has_body
                && kinds.contains(&unit.operation)
                && !covered.contains(index)
                && origin.is_none_or(|it| !self.checked.contains(&(it.section, it.name.clone())))
        };
        (0..units.len()).filter(is_missing).collect()
    }

    pub fn wanted_units(&self) -> BTreeSet<usize> {
        let (output, covered) = (&self.pairing.output, self.covered_units());
        let is_bare =
            |it: &usize| output.units[*it].kind != UnitKind::Alias && !covered.contains(it);
        let mut wanted = self.demanded.clone();
        if self.groups.is_empty() {
            wanted.extend((0..output.units.len()).filter(is_bare));
        }
        for &index in &self.failed {
            match self.groups[index].unit {
                Some(unit) => _ = wanted.insert(unit),
                None if self.groups[index].is_about_alias => {}
                None => wanted.extend(self.units_in_place_of(index).filter(is_bare)),
            }
        }
        let mut pending = Vec::from_iter(wanted.iter().copied());
        while let Some(unit) = pending.pop() {
            let aliases = output.aliases_in(unit).into_iter();
            pending.extend(aliases.filter(|it| !covered.contains(it) && wanted.insert(*it)));
        }
        wanted
    }

    /// The units between those of a group's neighbours, within its section.
    fn units_in_place_of(&self, index: usize) -> impl Iterator<Item = usize> {
        let (pairing, units) = (self.pairing, &self.pairing.output.units);
        let place = |group| self.first_match(group);
        let after = self.groups[..index]
            .iter()
            .rev()
            .find_map(place)
            .unwrap_or(0);
        let before = self.groups[index + 1..]
            .iter()
            .find_map(place)
            .unwrap_or(usize::MAX);
        let first = &pairing.file.directives[self.groups[index].directives[0]];
        let section = pairing.file.section_at(first.comment.start);
        let by_section = pairing.output.section_count == pairing.source.section_count;
        let start = units.partition_point(|unit| unit.lines.start < after);
        let end = units.partition_point(|unit| unit.lines.start < before);
        (start..end).filter(move |&it| !by_section || units[it].section == section)
    }

    /// The checks for the `wanted` units, in order.
    pub fn insertions(&self, wanted: &BTreeSet<usize>) -> Vec<Insertion> {
        let (pairing, output) = (self.pairing, &self.pairing.output);
        let (aliases, names) = (self.alias_patterns(wanted), self.names_in_use());
        let (places, mut insertions) = (self.places_of_groups(), Vec::<Insertion>::new());
        for &index in wanted {
            let (unit, label) = (&output.units[index], self.label_of(index));
            let origin = pairing.origins[index].map(|it| &pairing.source.units[it]);
            let writer = Writer {
                output,
                unit: index,
                aliases: &aliases,
                wishes: wishes(output, unit, &pairing.source, origin),
                names: names.clone(),
                label_end: label
                    .and_then(|it| pairing.end_of_label(&pairing.file.directives[it], index)),
                needs_whole_lines: self.call.has("match-full-lines"),
            };
            // FileCheck wants the checks in the order of the output.
            let (earlier, later) =
                places.split_at(places.partition_point(|it| it.0 < unit.lines.start));
            let lowest = earlier.iter().map(|it| it.1.end).max().unwrap_or(0);
            let highest = later
                .iter()
                .map(|it| it.1.start)
                .min()
                .unwrap_or(usize::MAX);
            let line = match label {
                Some(label) => pairing.line_of(label) + 1,
                None => self
                    .best_line(index, wanted)
                    .max(self.past_function(lowest))
                    .min(highest)
                    .max(lowest),
            };
            insertions.push(Insertion {
                line: line.max(insertions.last().map_or(0, |last| last.line)),
                unit: index,
                checks: writer.write(),
            });
        }
        insertions
    }

    /// For each group that stays, the line of the output at which it starts, and its lines in the test.
    fn places_of_groups(&self) -> Vec<(usize, Range<usize>)> {
        let (pairing, mut places) = (self.pairing, Vec::new());
        for group in &self.groups {
            let start = group
                .unit
                .map(|unit| pairing.output.units[unit].lines.start);
            if let (Some(start), Some(first), Some(last)) = (
                self.first_match(group).or(start),
                self.kept(group).next(),
                self.kept(group).next_back(),
            ) {
                places.push((start, pairing.line_of(first)..pairing.line_of(last) + 1));
            }
        }
        places.sort_by_key(|place| place.0);
        places
    }

    /// The first line from `line` on that is not within a function.
    fn past_function(&self, line: usize) -> usize {
        let source = &self.pairing.source;
        match source.unit_at(line).map(|it| &source.units[it]) {
            Some(unit) if unit.kind == UnitKind::Function && unit.lines.start < line => {
                unit.lines.end
            }
            _ => line,
        }
    }

    /// Where a reader would look for the checks of a unit: beside its function, or else its neighbour's.
    fn best_line(&self, index: usize, wanted: &BTreeSet<usize>) -> usize {
        let (pairing, units) = (self.pairing, &self.pairing.output.units);
        let is_beside = |it: &usize| units[*it].section == units[index].section;
        let has_checks = |it: &usize| {
            wanted.contains(it) || self.groups.iter().any(|group| group.unit == Some(*it))
        };
        let mut from_here = (index..units.len())
            .take_while(is_beside)
            .filter(has_checks);
        if let Some(line) = from_here.find_map(|it| self.own_line(it)) {
            return line;
        }
        let mut earlier = (0..index).rev().take_while(is_beside);
        if let Some(origin) = earlier.find_map(|it| pairing.origins[it]) {
            return pairing.source.units[origin].lines.end;
        }
        let mut code = pairing.source.units.iter();
        match code.find(|it| it.section >= units[index].section) {
            Some(first) => self.above(first.lines.start),
            None => pairing.source.lines.count(),
        }
    }

    /// Where the old checks of a unit stood, unless that is within its function, or else above that.
    fn own_line(&self, unit: usize) -> Option<usize> {
        let pairing = self.pairing;
        let group = self.groups.iter().find(|group| group.unit == Some(unit));
        let old = group.map(|group| pairing.line_of(group.directives[0]));
        let origin = pairing.origins[unit].map(|it| &pairing.source.units[it]);
        let function = origin.or_else(|| self.lookalike(unit)).map(|it| &it.lines);
        match (old, function) {
            (Some(old), Some(function)) if !function.contains(&old) => Some(old),
            (_, Some(function)) => Some(self.above(function.start)),
            (old, None) => old,
        }
    }

    /// The only piece of the code that is like a unit which has no name, such as a module's first line.
    fn lookalike(&self, unit: usize) -> Option<&Unit> {
        let unit = &self.pairing.output.units[unit];
        let mut alike = self.pairing.source.units.iter().filter(|it| {
            [it.kind, unit.kind] == [UnitKind::Other; 2]
                && it.section == unit.section
                && it.operation == unit.operation
        });
        alike.next().filter(|_| alike.next().is_none())
    }

    /// A comment such as `expected-remark @+1` must stay right above its line.
    fn above(&self, mut line: usize) -> usize {
        let (pairing, directives) = (self.pairing, &self.pairing.file.directives);
        let start = pairing.source.lines.range(line).start;
        for index in (0..directives.partition_point(|it| it.comment.start < start)).rev() {
            let is_alone = pairing
                .source
                .line(pairing.line_of(index))
                .trim_ascii()
                .starts_with(b"//");
            if directives[index].purpose != Purpose::Diagnostic
                || pairing.line_of(index) + 1 != line
                || !is_alone
            {
                break;
            }
            line -= 1;
        }
        line
    }

    /// The variables that the checks which stay take from other groups, and that a new one would hide.
    fn names_in_use(&self) -> FreshNames {
        let (file, mut names) = (self.pairing.file, FreshNames::default());
        for group in &self.groups {
            let mut own = FxHashSet::default();
            for variable in self
                .kept(group)
                .flat_map(|it| file.directives[it].variables(file.text))
            {
                let name = file.slice(&variable.range);
                if variable.is_definition {
                    own.insert(name);
                }
                if group.is_about_alias || !own.contains(name) {
                    names.reserve(name);
                }
            }
        }
        names
    }

    /// What stands for each alias: the variable of a check that stays, or else a new one.
    fn alias_patterns(&self, wanted: &BTreeSet<usize>) -> FxHashMap<usize, String> {
        let (file, output) = (self.pairing.file, &self.pairing.output);
        let mut patterns = FxHashMap::default();
        for index in self.groups.iter().flat_map(|group| self.kept(group)) {
            let directive = &file.directives[index];
            let unit = self
                .matches
                .get(&index)
                .and_then(|&line| output.unit_at(line));
            let (Some(unit), Some(head)) = (unit, alias_head(file.text, directive)) else {
                continue;
            };
            let (mut pattern, mut start, end) = (
                Vec::new(),
                directive.body.start,
                directive.body.start + head.len(),
            );
            for hole in directive
                .holes(file.text)
                .iter()
                .filter(|it| it.inside.end < end)
            {
                if let Some(name) = hole.name(file.text) {
                    pattern.extend(&file.text[start..name.end]);
                    start = hole.inside.end;
                }
            }
            pattern.extend(&file.text[start..end]);
            patterns.insert(unit, String::from_utf8_lossy(&pattern).into_owned());
        }
        let (mut names, mut section) = (self.names_in_use(), 0);
        let in_use = names.clone();
        for &index in wanted
            .iter()
            .filter(|&&it| output.units[it].kind == UnitKind::Alias)
        {
            let unit = &output.units[index];
            if unit.section != section {
                (names, section) = (in_use.clone(), unit.section);
            }
            // With a `$`, it outlives a label also under `--enable-var-scope`.
            let wish = format!(
                "${}",
                variable_for(&unit.name).as_deref().unwrap_or("ALIAS")
            );
            patterns.insert(
                index,
                format!("{}[[{}]]", char::from(unit.name[0]), names.take(&wish)),
            );
        }
        patterns
    }
}
