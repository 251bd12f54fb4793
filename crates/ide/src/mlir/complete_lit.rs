//! What may be written in a RUN line or a FileCheck line.

use std::collections::BTreeSet;
use std::ops::Range;

use mlir_project::{CheckKind, Directive, Project, Purpose, check_prefixes, directives};
use mlir_project::{is_name_byte, is_variable_byte};
use tree_sitter_mlir::lexer::is_word_byte;

use super::sections::File;
use crate::answers::{Completion, Completions, Kind};
use crate::text::{line_at, on_one_line, word_before};

/// How many operations are looked at for the names that a section uses.
const MAX_SAMPLED_OPS: usize = 5000;

fn purpose_of(kind: CheckKind) -> &'static str {
    match kind {
        CheckKind::Plain => "Comes later than the last match",
        CheckKind::Next => "Is on the next line",
        CheckKind::Same => "Is on the same line",
        CheckKind::Not => "Is not between the matches around it",
        CheckKind::Dag => "Comes in any order with its neighbours",
        CheckKind::Label => "Starts a part that is checked by itself",
        CheckKind::Empty => "The next line is empty",
        CheckKind::Count => "Comes so many times",
    }
}

impl File<'_> {
    /// `None` if `offset` is not in such a line, nor at the start of one.
    pub fn lit_completions(self, offset: usize, project: &Project) -> Option<Completions> {
        let items = match self.directive_at(offset) {
            Some(directive) if directive.purpose == Purpose::Run => self.passes(offset, project),
            Some(directive)
                if directive.is_check() && offset > directive.name(self.text.as_bytes()).end =>
            {
                (self.variables(offset, &directive)).unwrap_or_else(|| self.operations(offset))
            }
            _ => self.directive_names(offset)?,
        };
        Some(Completions::of(items, self.text))
    }

    fn run_before(self, offset: usize, is_part: fn(u8) -> bool) -> Range<usize> {
        word_before(self.text, offset, |c| u8::try_from(c).is_ok_and(is_part))
    }

    /// Only what starts as a prefix does is completed, so that no menu opens in prose.
    fn directive_names(self, offset: usize) -> Option<Vec<Completion>> {
        let typed = self.run_before(offset, is_name_byte);
        let before = self.text[line_at(self.text, offset).start..typed.start].trim_end();
        if !before.ends_with("//") || typed.is_empty() {
            return None;
        }
        let (mut items, word) = (Vec::new(), self.slice(typed.clone()));
        let colon = if self.text[offset..].starts_with(':') {
            ""
        } else {
            ":"
        };
        let prefixes = check_prefixes(self.text.as_bytes());
        for prefix in prefixes
            .iter()
            .filter(|it| it.starts_with(word) || word.starts_with(*it))
        {
            for (kind, suffix) in CheckKind::SUFFIXES {
                let count = if kind == CheckKind::Count { "2" } else { "" };
                let label = format!("{prefix}{suffix}{count}{colon}");
                items.push(
                    Completion::new(label, Kind::Keyword, &typed).with_detail(purpose_of(kind)),
                );
            }
        }
        Some(items)
    }

    fn passes(self, offset: usize, project: &Project) -> Vec<Completion> {
        let Some(flag) = self.flag_at(offset) else {
            return Vec::new();
        };
        let typed = flag.start.min(offset)..offset;
        let passes = project.pass_flags().iter();
        Vec::from_iter(
            passes.map(|it| {
                Completion::new(&it.flag, Kind::Function, &typed).with_detail(&it.summary)
            }),
        )
    }

    /// After `[[`, the variables that are defined above, the nearest first.
    fn variables(self, offset: usize, directive: &Directive) -> Option<Vec<Completion>> {
        let (text, typed) = (
            self.text.as_bytes(),
            self.run_before(offset, is_variable_byte),
        );
        let before = &self.text[..typed.start];
        if !before.ends_with("[[") && !before.ends_with("[[#") {
            return None;
        }
        let (mut items, mut is_past_label) = (Vec::new(), false);
        let all = directives(text);
        for earlier in all
            .iter()
            .rev()
            .skip_while(|it| it.comment.start > directive.comment.start)
        {
            for variable in earlier.variables(text).into_iter().rev() {
                let name = self.slice(variable.range.clone());
                // What another function captures is of no use here, unless it names an alias.
                let is_in_reach = !is_past_label || text[variable.range.start - 3] != b'%';
                if variable.is_definition && variable.range.end < typed.start && is_in_reach {
                    let detail = on_one_line(self.slice(earlier.body.clone()));
                    items.push(Completion::new(name, Kind::Variable, &typed).with_detail(detail));
                }
            }
            is_past_label |= earlier.purpose == Purpose::Check(CheckKind::Label);
        }
        Some(items)
    }

    /// The operations that the code nearby has, then those of the dialect that is typed, or the dialects.
    fn operations(self, offset: usize) -> Vec<Completion> {
        let typed = self.run_before(offset, is_word_byte);
        let word = self.slice(typed.clone());
        if !word.starts_with(char::is_alphabetic)
            || self.text[..typed.start].ends_with(['%', '@', '^', '#', '!'])
        {
            return Vec::new();
        }
        let mut nearby = BTreeSet::new();
        if let Some((section, _)) = self.section_at(offset) {
            let model = section.model();
            nearby.extend(
                model
                    .operations()
                    .take(MAX_SAMPLED_OPS)
                    .map(|op| op.name().to_owned()),
            );
        }
        let dialect = word.split_once('.').map(|it| it.0);
        let declared = dialect
            .into_iter()
            .flat_map(|it| self.dialects.names_in(it));
        let names = nearby.iter().map(String::as_str).chain(declared);
        let item = |name: &str| {
            let summary = self.dialects.known(name).map_or("", |it| it.summary());
            Completion::new(name, Kind::Operation, &typed).with_detail(summary)
        };
        let mut items = Vec::from_iter(names.filter(|it| !it.starts_with(['!', '#'])).map(item));
        if dialect.is_none() {
            let dialects = self.dialects.dialect_names().into_iter();
            items
                .extend(dialects.map(|it| Completion::new(format!("{it}."), Kind::Module, &typed)));
        }
        items
    }
}
