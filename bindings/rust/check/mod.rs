//! The faults that can be known without a dialect's definition.

mod damage;
mod expected;
mod found;
mod names;
mod rules;
mod short_names;
mod syntax;

use std::ops::Range;

use crate::Document;
use crate::facts::is_section_marker;
pub use damage::Damage;

/// A fault in a document. Its message may quote the source, control characters too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where it is, in bytes. It is empty where something is missing.
    pub range: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// Another place that explains it, with what it has to do with it.
    pub note: Option<(Range<usize>, String)>,
    /// The stable name of its kind, such as `undefined-name`.
    pub code: &'static str,
}

impl Diagnostic {
    /// A fault without a note, for checks of your own.
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            range,
            message: message.into(),
            note: None,
            code: "syntax",
        }
    }

    pub(crate) fn with_code(self, code: &'static str) -> Self {
        Self { code, ..self }
    }

    fn with_note(self, range: Range<usize>, message: &str) -> Self {
        Self {
            note: Some((range, message.to_owned())),
            ..self
        }
    }

    fn moved(self, offset: usize) -> Self {
        let moved = |range: Range<usize>| range.start + offset..range.end + offset;
        Self {
            range: moved(self.range),
            note: self.note.map(|(range, message)| (moved(range), message)),
            ..self
        }
    }
}

impl Document {
    /// Every fault that is certain, in source order: syntax errors, names that are undefined or
    /// defined twice, and literals that do not fit their types.
    ///
    /// Each stretch between `// -----` lines is checked on its own. A syntax error hides the
    /// faults of names only in its own function.
    ///
    /// ```
    /// let document = tree_sitter_mlir::Document::parse("%c = arith.addi %a %b : i32")?;
    /// assert_eq!(document.diagnostics()[0].message, "expected `,`, found `%b`");
    /// # Ok::<(), tree_sitter_mlir::DocumentError>(())
    /// ```
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut explainer = expected::Explainer::default();
        let starts = section_starts(self.source());
        // An unclosed bracket would spill into the sections after it.
        if starts.len() == 1 || !self.tree().root_node().has_error() {
            return self.own_diagnostics(&mut explainer);
        }
        let ends = starts.iter().skip(1).copied().chain([self.source().len()]);
        let mut diagnostics = Vec::new();
        for (&start, end) in starts.iter().zip(ends) {
            if let Ok(section) = Self::parse(&self.source()[start..end]) {
                diagnostics.extend(
                    section
                        .own_diagnostics(&mut explainer)
                        .into_iter()
                        .map(|found| found.moved(start)),
                );
            }
        }
        diagnostics
    }

    fn own_diagnostics(&self, explainer: &mut expected::Explainer) -> Vec<Diagnostic> {
        let damage = Damage::of(self, |_| false);
        let mut diagnostics = self.explained_faults(&damage, explainer, true);
        diagnostics.extend(self.name_table().faults(self.source(), &damage));
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
        diagnostics.dedup();
        diagnostics
    }

    /// The faults that need no resolved values, in no order. It is no part of the stable API.
    #[doc(hidden)]
    pub fn syntax_faults(&self, damage: &Damage) -> Vec<Diagnostic> {
        self.explained_faults(damage, &mut expected::Explainer::default(), true)
    }

    /// The same, but quicker, where each operation that is written without its dialect is known.
    #[doc(hidden)]
    pub fn syntax_faults_of_known(&self, damage: &Damage) -> Vec<Diagnostic> {
        self.explained_faults(damage, &mut expected::Explainer::default(), false)
    }

    fn explained_faults(
        &self,
        damage: &Damage,
        explainer: &mut expected::Explainer,
        has_short_names: bool,
    ) -> Vec<Diagnostic> {
        let (mut errors, mut others) = (Vec::new(), Vec::new());
        if !damage.is_none() {
            syntax::check(self, explainer, &mut errors);
            errors.sort_by_key(|error| error.range.start);
            errors.dedup_by_key(|error| error.range.start);
        }
        if has_short_names {
            short_names::check(self, &mut others);
        }
        others.retain(|fault| damage.is_sound(fault.range.start));
        rules::check(self, &mut others);
        others.retain(|fault| damage.is_intact(fault.range.start));
        errors.append(&mut others);
        errors
    }
}

fn section_starts(source: &[u8]) -> Vec<usize> {
    let markers = memchr::memmem::find_iter(source, b"// -----")
        .filter(|&at| at > 0 && source[at - 1] == b'\n' && is_section_marker(&source[at..]));
    [0].into_iter().chain(markers).collect()
}
