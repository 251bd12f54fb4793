//! What may be written at the cursor.

use std::ops::Range;
use std::path::PathBuf;

use tablegen_eval::{Member, NameKind, operator_names};

use super::View;
use super::hover::class_header;
use super::names::{kind_of, spelling};
use super::owner::Owner;
use super::syntax::{KEYWORDS, is_word_part};
use crate::answers::{Completion, Kind};
use crate::text::{line_at, word_before};

fn fields<'a>(
    members: impl IntoIterator<Item = Member<'a>>,
    range: &Range<usize>,
) -> Vec<Completion> {
    let field =
        |it: Member<'_>| Completion::new(it.name, Kind::Field, range).with_detail(it.type_name);
    members.into_iter().map(field).collect()
}

impl<'a> View<'a> {
    pub(super) fn candidates(&self, offset: usize) -> Vec<Completion> {
        let syntax = &self.state.syntax;
        if syntax
            .comments
            .iter()
            .any(|it| it.start < offset && offset <= it.end)
        {
            return Vec::new();
        }
        let line = &self.text[line_at(self.text, offset).start..offset];
        if let Some((before, typed)) = line
            .split_once('"')
            .filter(|(_, typed)| !typed.contains('"'))
            && before.trim() == "include"
        {
            return self.included_files(&(offset - typed.len()..offset));
        }
        let range = word_before(self.text, offset, is_word_part);
        let with_sigil = range.start.saturating_sub(1)..offset;
        let owner = self.owner(range.start);
        let before = syntax.before(range.start);
        let is_in_token = syntax
            .tokens
            .get(before.len())
            .is_some_and(|token| token.start < range.start);
        let word_back = |count: usize| {
            before
                .len()
                .checked_sub(count)
                .map_or("", |at| self.word(&before[at]))
        };
        let in_pattern =
            (self.pattern_completions(&with_sigil)).filter(|_| !self.is_in_text(range.start));
        match self.text[..range.start].chars().next_back() {
            Some('$') if in_pattern.is_some() => return in_pattern.unwrap_or_default(),
            Some('$') if word_back(1) == ":" => return Vec::new(),
            Some('$') => {
                let parts = owner.iter().flat_map(|owner| self.parts(owner));
                return (parts.filter(|part| !part.name.is_empty()))
                    .map(|it| {
                        Completion::new(format!("${}", it.name), Kind::Variable, &with_sigil)
                            .with_detail(it.constraint)
                    })
                    .collect();
            }
            Some('!') if !self.is_in_text(range.start) => {
                return operator_names()
                    .map(|name| Completion::new(name, Kind::Operation, &with_sigil))
                    .collect();
            }
            _ if is_in_token || line.matches('"').count() % 2 == 1 => return Vec::new(),
            _ => {}
        }
        match (word_back(1), &owner) {
            ("def" | "class" | "defm" | "multiclass" | "defvar" | "deftype", _) => Vec::new(),
            ("let", Some(owner)) => fields(self.members(owner), &range),
            ("let", None) => {
                let mut all = fields(
                    self.records().classes().flat_map(|class| class.members()),
                    &range,
                );
                all.sort_by(|a, b| (&a.label, &a.detail).cmp(&(&b.label, &b.detail)));
                all
            }
            (".", _) => fields(self.members_of(word_back(2), owner.as_ref()), &range),
            (_, Some(owner)) if owner.expects_parent && self.word(&owner.tokens[0]) == "defm" => {
                self.defined(&range, |kind, _| kind == NameKind::Multiclass)
            }
            (_, Some(owner)) if owner.expects_parent => self.classes(&range),
            _ => self.values(owner.as_ref(), &range),
        }
    }

    fn is_in_text(&self, offset: usize) -> bool {
        let syntax = &self.state.syntax;
        let token = syntax.tokens.get(syntax.before(offset).len());
        token.is_some_and(|token| token.start < offset && self.word(token).starts_with(['"', '[']))
    }

    /// The fields of a record, or of a parameter or a field whose type is a class.
    fn members_of(&self, name: &str, owner: Option<&Owner<'a>>) -> Vec<Member<'a>> {
        let declared = owner.and_then(|owner| {
            let mut pairs = owner
                .tokens
                .windows(2)
                .filter(|pair| self.word(&pair[1]) == name);
            let inherited = || {
                self.members(owner)
                    .into_iter()
                    .find(|member| member.name == name)
            };
            (pairs.find_map(|pair| self.records().class(self.word(&pair[0]))))
                .or_else(|| self.records().class(&inherited()?.type_name))
        });
        match (declared, self.records().get(name)) {
            (Some(class), _) => class.members().collect(),
            (None, record) => record
                .into_iter()
                .flat_map(|record| record.members())
                .collect(),
        }
    }

    fn classes(&self, range: &Range<usize>) -> Vec<Completion> {
        let mut classes: Vec<_> = self.records().classes().collect();
        classes.sort_by_key(|class| class.name());
        (classes.into_iter())
            .map(|class| {
                Completion::new(class.name(), Kind::Class, range).with_detail(class_header(class))
            })
            .collect()
    }

    /// The definitions that `is_wanted` accepts by their kind and, in this file, their offset.
    fn defined(
        &self,
        range: &Range<usize>,
        is_wanted: impl Fn(NameKind, Option<usize>) -> bool,
    ) -> Vec<Completion> {
        let evaluation = &self.state.evaluation;
        let definitions = evaluation
            .analysis
            .names
            .iter()
            .filter(|name| name.location.span() == name.definition.span());
        definitions
            .filter(|name| {
                is_wanted(
                    name.kind,
                    evaluation
                        .holds(&name.location)
                        .then(|| name.location.span().start),
                )
            })
            .map(|name| Completion::new(spelling(&name.location), kind_of(name.kind), range))
            .collect()
    }

    fn values(&self, owner: Option<&Owner<'a>>, range: &Range<usize>) -> Vec<Completion> {
        let start = owner.map_or(range.start, |owner| owner.tokens[0].start);
        let mut found = self.defined(range, |kind, at| match (kind, at) {
            (NameKind::Parameter, Some(at)) => (start..range.start).contains(&at),
            (NameKind::Variable, Some(at)) => at < range.start,
            (kind, _) => kind == NameKind::Type,
        });
        found.extend(fields(
            owner.into_iter().flat_map(|owner| self.members(owner)),
            range,
        ));
        found.extend(
            self.records()
                .iter()
                .filter(|record| !record.is_anonymous())
                .map(|record| {
                    let parent = record.superclasses().last().unwrap_or_default();
                    Completion::new(record.name(), Kind::Constant, range).with_detail(parent)
                }),
        );
        found.extend(self.classes(range));
        found.extend(
            KEYWORDS
                .iter()
                .map(|&word| Completion::new(word, Kind::Keyword, range)),
        );
        found
    }

    fn included_files(&self, range: &Range<usize>) -> Vec<Completion> {
        let beside = self.state.evaluation.path.parent().map(PathBuf::from);
        let folders = beside.iter().map(|folder| (folder, 1));
        let folders = folders.chain(self.project.include_dirs().iter().map(|folder| (folder, 8)));
        let mut found = Vec::new();
        for (folder, depth) in folders {
            for path in self.files.list(folder, "td", depth) {
                let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
                found.push(Completion::new(name.replace('\\', "/"), Kind::File, range));
            }
        }
        found
    }
}
