//! The record or class around an offset, found by its tokens since its text may be half typed.

use std::ops::Range;

use tablegen_eval::{Member, Record, Value};

use super::View;
use super::syntax::is_word_part;
use crate::answers::Place;
use crate::text::word_before;

const DEFINING_KEYWORDS: [&str; 4] = ["def", "class", "defm", "multiclass"];
/// The fields of an ODS record whose `$names` a format may use.
const PART_FIELDS: [&str; 5] = [
    "arguments",
    "results",
    "regions",
    "successors",
    "parameters",
];

pub struct Owner<'a> {
    /// From its keyword through its `;` or `}`.
    pub tokens: &'a [Range<usize>],
    pub parents: Vec<&'a str>,
    /// Whether the offset stands where the name of a parent may.
    pub expects_parent: bool,
    pub record: Option<Record<'a>>,
}

/// An operand, a result or the like of an ODS record.
pub struct Part<'a> {
    pub name: &'a str,
    /// What stands before its `:`.
    pub constraint: String,
    pub place: Option<Place>,
}

impl<'a> View<'a> {
    pub(super) fn word(&self, token: &Range<usize>) -> &'a str {
        &self.text[token.clone()]
    }

    pub(super) fn owner(&self, offset: usize) -> Option<Owner<'a>> {
        let syntax = &self.state.syntax;
        let is_keyword = |token: &Range<usize>| DEFINING_KEYWORDS.contains(&self.word(token));
        let tokens = &syntax.tokens[syntax.before(offset).iter().rposition(is_keyword)?..];
        let (mut parents, mut expects_parent) = (Vec::new(), false);
        let (mut depth, mut has_colon, mut is_in_body, mut count) = (0, false, false, 1);
        for pair in tokens.windows(2).take_while(|pair| !is_keyword(&pair[1])) {
            let (previous, word) = (self.word(&pair[0]), self.word(&pair[1]));
            let is_in_header = depth == 0 && !is_in_body;
            has_colon |= is_in_header && word == ":";
            if is_in_header && has_colon && matches!(previous, ":" | ",") {
                parents.push(word);
            }
            if pair[1].end <= offset {
                expects_parent = is_in_header && has_colon && matches!(word, ":" | ",");
            }
            is_in_body |= is_in_header && word == "{";
            depth += i32::from(matches!(word, "{" | "<" | "[" | "("))
                - i32::from(matches!(word, "}" | ">" | "]" | ")"));
            count += 1;
            if depth <= 0 && matches!(word, "}" | ";") {
                if pair[1].end <= offset {
                    return None;
                }
                break;
            }
        }
        let name = tokens.get(1).filter(|_| self.word(&tokens[0]) == "def");
        let record = name.and_then(|name| self.records().get(self.word(name)));
        Some(Owner {
            tokens: &tokens[..count],
            parents,
            expects_parent,
            record,
        })
    }

    /// Its fields: as evaluated, or else as its parents declare them.
    pub(super) fn members(&self, owner: &Owner<'a>) -> Vec<Member<'a>> {
        if let Some(record) = owner.record {
            return record.members().collect();
        }
        let own = owner
            .tokens
            .get(1)
            .filter(|_| self.word(&owner.tokens[0]) == "class");
        let names = own
            .map(|name| self.word(name))
            .into_iter()
            .chain(owner.parents.iter().copied());
        names
            .filter_map(|name| self.records().class(name))
            .flat_map(|class| class.members())
            .collect()
    }

    /// Those that are written in it, then those that it inherits.
    pub(super) fn parts(&self, owner: &Owner<'a>) -> Vec<Part<'a>> {
        let mut parts = Vec::new();
        for (index, token) in owner.tokens.iter().enumerate().skip(1) {
            if let (Some(name), ":") = (
                self.word(token).strip_prefix('$'),
                self.word(&owner.tokens[index - 1]),
            ) {
                let constraint = self.constraint_before(&owner.tokens[..index - 1]);
                parts.push(Part {
                    name,
                    constraint,
                    place: Some(Place::here(token.clone())),
                });
            }
        }
        let members = self.members(owner).into_iter();
        for member in members.filter(|member| PART_FIELDS.contains(&member.name)) {
            let Value::Dag(dag) = member.value else {
                continue;
            };
            let location = owner
                .record
                .and_then(|record| record.field_location(member.name));
            for argument in dag.arguments() {
                let Some(name) = argument
                    .name
                    .filter(|name| parts.iter().all(|it| it.name != *name))
                else {
                    continue;
                };
                let summary = argument
                    .value
                    .as_record()
                    .and_then(|it| it.field("summary")?.as_str());
                let constraint = summary.unwrap_or_default().to_owned();
                parts.push(Part {
                    name,
                    constraint,
                    place: location.as_ref().map(|it| self.place(it)),
                });
            }
        }
        parts
    }

    /// The value that `tokens` end with, such as `Variadic<Index>`.
    fn constraint_before(&self, tokens: &[Range<usize>]) -> String {
        let mut depth = 0;
        let first = tokens.iter().rev().find(|token| {
            depth += i32::from(self.word(token) == ">") - i32::from(self.word(token) == "<");
            depth <= 0 && self.word(token) != "<"
        });
        let range = first
            .zip(tokens.last())
            .map(|(first, last)| first.start..last.end);
        crate::text::on_one_line(&self.text[range.unwrap_or_default()])
    }

    /// The `$name` at `offset`, as in a format, and what it names.
    pub(super) fn part_at(&self, offset: usize) -> Option<(Range<usize>, Part<'a>)> {
        let offset = offset + usize::from(self.text[offset..].starts_with('$'));
        let end = self.text.len() - self.text[offset..].trim_start_matches(is_word_part).len();
        let word = word_before(self.text, end, is_word_part);
        let start = self.text[..word.start].strip_suffix('$')?.len();
        let mut parts = self.parts(&self.owner(start)?).into_iter();
        Some((
            start..end,
            parts.find(|part| part.name == self.word(&word))?,
        ))
    }
}
