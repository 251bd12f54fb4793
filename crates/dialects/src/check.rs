//! The faults in an operation's name and syntax that a definition reveals.

use tree_sitter_mlir::ir::Ids;
use tree_sitter_mlir::lexer::{self, TokenKind};
use tree_sitter_mlir::{Code, Diagnostic, Document};

use crate::definition::{Definition, Traits};
use crate::dialects::Dialects;
use crate::load::{Declared, dialect_of, is_operation};
use crate::matching::{Form, Misfit, Reading, Subject, division};
use crate::overlay::CORE_DIALECTS;
use crate::signature::Kind;
use crate::spelling::closest;

/// What is known of an operation's name that has no definition.
#[derive(Clone, Copy, Debug)]
pub enum UnknownName<'d> {
    /// Its dialect is not known, or may have more operations.
    Possible,
    /// No file in reach defines it, but C++ may.
    Unlisted,
    /// It is close to this name, and no file in reach defines it.
    Misspelt(&'d Definition),
    /// It is close to this name, but its dialect could be loaded only in part.
    LikelyMisspelt(&'d Definition),
}

impl Dialects {
    /// The misspelt operations, and those that do not fit their definitions, in source order.
    /// Operations with a syntax error are left to [`Document::diagnostics`].
    ///
    /// An unknown name is not a fault by itself, since C++ may define operations too. It is one if it
    /// is close to a name that is loaded, and no `.td` file in reach defines it.
    pub fn diagnostics(&self, document: &Document) -> Vec<Diagnostic> {
        let (ir, mut verdicts) = (document.ir(), rustc_hash::FxHashMap::default());
        let mut found = Vec::new();
        for id in Ids::all_of(&ir.ops).iter() {
            if ir.has_error_in(ir.ops[id].span) {
                continue;
            }
            let subject = Subject { document, id };
            let name = subject.name();
            if let Some(definition) = self.definition(&name).filter(|it| !it.details.is_guessed) {
                let reading = Reading::of(subject, Some(definition));
                found.extend(self.misfit(subject, definition, &reading, subject.result_count()));
            } else if self.known(&name).is_none() && has_certain_name(subject) {
                let verdict = *verdicts
                    .entry(name.clone())
                    .or_insert_with(|| self.judge_unknown(&name));
                if let UnknownName::Misspelt(meant) = verdict
                    && !meant.details.is_guessed
                {
                    found.push(misspelt(
                        document.source(),
                        subject.op().name.range(),
                        &name,
                        meant,
                    ));
                }
            }
        }
        found.sort_by_key(|fault| fault.range.start);
        found
    }

    /// Says how sure we are that an operation without a definition does not exist.
    pub fn judge_unknown(&self, name: &str) -> UnknownName<'_> {
        let dialect = dialect_of(name);
        let declared = self
            .declarations(dialect)
            .find(|it| is_operation(it.name()))
            .map(Declared::definition);
        let is_listed = match declared {
            Some(declared) => !declared.has(Traits::EXTENSIBLE),
            None => CORE_DIALECTS.contains(&dialect),
        };
        if !is_listed || self.exists_unloaded(name) {
            return UnknownName::Possible;
        }
        let may_be_lost = self.is_loaded_in_part(dialect);
        match self.suggestion(name) {
            // Its overlay stands in for a declaration that may be of another version.
            Some(meant) if meant.details.is_approximate => UnknownName::Possible,
            Some(meant) if may_be_lost => UnknownName::LikelyMisspelt(meant),
            Some(meant) => UnknownName::Misspelt(meant),
            None if may_be_lost => UnknownName::Possible,
            None if declared.is_some_and(|it| self.is_guessed(it)) => UnknownName::Possible,
            None => UnknownName::Unlisted,
        }
    }

    /// The operation that `name` would be, were its dialect's name mended.
    pub fn with_mended_dialect(&self, name: &str) -> Option<&Definition> {
        let (dialect, mnemonic) = name.split_once('.').filter(|halves| halves.0.len() > 3)?;
        let meant = closest(dialect, 1, self.dialect_names())
            .filter(|_| self.names_in(dialect).is_empty())?;
        self.known(&format!("{meant}.{mnemonic}"))
    }

    /// Why an operation, which was read so and names so many results, does not fit its definition.
    pub fn misfit(
        &self,
        subject: Subject<'_>,
        definition: &Definition,
        reading: &Reading<'_>,
        named_results: usize,
    ) -> Option<Diagnostic> {
        if let Some(misfit) = &reading.misfit {
            let is_in_doubt = self.may_hold_another(subject, misfit) || may_go_on(subject, misfit);
            return (!is_in_doubt).then(|| explain(subject, definition, misfit));
        }
        if definition.details.is_approximate && reading.form != Form::Format {
            return None;
        }
        // Results need not be named.
        let results = match named_results {
            0 => Ok(()),
            count => division::check_count(definition.signature(), Kind::Result, count),
        };
        let problem = results.err().or_else(|| reading.problem.clone())?;
        let message = format!("`{}`: {problem}", definition.name());
        Some(Diagnostic::error(
            Code::Count,
            subject.op().name.range(),
            message,
        ))
    }

    /// Whether what is left over could be the next operation, which the grammar could not tell
    /// from a clause.
    fn may_hold_another(&self, subject: Subject<'_>, misfit: &Misfit) -> bool {
        let source = &subject.source()[..subject.op().span.end as usize];
        let mut tokens = (misfit.leftover.into_iter()).flat_map(|at| lexer::tokens(source, at));
        let (Some(first), second) = (tokens.next(), tokens.next()) else {
            return false;
        };
        let second = second.map(|token| &source[token.range]);
        match first.kind {
            TokenKind::Value => second == Some(b"="),
            TokenKind::String => second == Some(b"("),
            TokenKind::Word => {
                let word = String::from_utf8_lossy(&source[first.range]);
                let is_in = |dialect: &str| self.known(&format!("{dialect}.{word}")).is_some();
                word.contains('.')
                    || ["return", "call", "module"].contains(&&*word)
                    || is_in(dialect_of(&subject.name()))
                    || (subject.parent()).is_some_and(|parent| is_in(dialect_of(&parent.name())))
            }
            _ => false,
        }
    }
}

/// A bare word may be a clause of the operation above, and its dialect is inferred. Directly in a
/// function, neither is in doubt.
fn has_certain_name(subject: Subject<'_>) -> bool {
    subject.source()[subject.op().name.range()].contains(&b'.')
        || dialect_of(&subject.name()) == "func"
}

/// Whether the operation stops short before a word that the grammar took for the next one's name.
fn may_go_on(subject: Subject<'_>, misfit: &Misfit) -> bool {
    if !misfit.range.is_empty() {
        return false;
    }
    let (source, errors) = (subject.source(), &subject.document.ir().errors);
    let mut rest = lexer::tokens(source, subject.op().span.end as usize);
    let next = rest.find(|token| token.kind != TokenKind::Comment);
    next.is_some_and(|next| {
        let word = &source[next.range.clone()];
        let started = errors.partition_point(|it| it.start as usize <= next.range.start);
        let is_broken = errors[..started]
            .last()
            .is_some_and(|it| it.contains(next.range.start));
        is_broken
            || (next.kind == TokenKind::Word
                && !word.contains(&b'.')
                && !matches!(word, b"return" | b"call"))
    })
}

/// The fault of an operation whose full name, `name`, is written at `range`, with a fix.
pub fn misspelt(
    source: &[u8],
    range: std::ops::Range<usize>,
    name: &str,
    meant: &Definition,
) -> Diagnostic {
    let meant = meant.name();
    let mended = match &source[range.clone()] {
        [b'"', ..] => format!("\"{meant}\""),
        written if written.contains(&b'.') => meant.to_owned(),
        _ => meant
            .split_once('.')
            .map_or(meant, |halves| halves.1)
            .to_owned(),
    };
    let message = format!("unknown operation `{name}`; did you mean `{meant}`?");
    Diagnostic::error(Code::UnknownOperation, range.clone(), message)
        .with_replacement(range, mended)
}

impl Misfit {
    /// The fault, where `text` is what was read. A misspelt keyword gets a fix.
    pub fn diagnostic(&self, code: Code, text: &[u8]) -> Diagnostic {
        let fault = Diagnostic::error(code, self.range.clone(), &self.message);
        let found = str::from_utf8(&text[self.range.clone()]).unwrap_or("");
        match closest(found, 2, self.keywords.iter().map(String::as_str))
            .filter(|_| found.len() > 2)
        {
            Some(meant) => fault.with_replacement(self.range.clone(), meant),
            None => fault,
        }
    }
}

fn explain(subject: Subject<'_>, definition: &Definition, misfit: &Misfit) -> Diagnostic {
    let fault = misfit.diagnostic(Code::Format, subject.source());
    let note = match definition.assembly_format() {
        Some(format) => format!("the format of `{}` is: {format}", definition.name()),
        None => format!("in this `{}`", definition.name()),
    };
    fault.with_related(subject.op().name.range(), note)
}
