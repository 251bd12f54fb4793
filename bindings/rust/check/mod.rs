//! The faults that can be known without a dialect's definition.

mod code;
mod damage;
mod diagnostic;
mod expected;
mod found;
mod literals;
mod names;
mod short_names;
mod syntax;

use crate::Document;
use crate::facts::is_section_marker;
use crate::ir::Ir;
use crate::names::NameTable;
pub use code::Code;
pub use damage::Damage;
pub use diagnostic::{Diagnostic, Fix, Related, Severity, counted};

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
        if starts.len() == 1 || !self.has_syntax_error() {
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
                        .map(|found| found.moved(|it| start + it.start..start + it.end)),
                );
            }
        }
        diagnostics
    }

    fn own_diagnostics(&self, explainer: &mut expected::Explainer) -> Vec<Diagnostic> {
        let (ir, source) = (self.ir(), self.source());
        let damage = Damage::of(ir, source, |_| false);
        let mut diagnostics = faults(ir, source, self.name_table(), &damage, explainer);
        diagnostics.sort_by_key(|diagnostic| diagnostic.range.start);
        diagnostics.dedup();
        diagnostics
    }

    /// Its syntax errors alone, in source order.
    pub fn syntax_errors(&self) -> Vec<Diagnostic> {
        syntax::check(
            self.ir(),
            self.source(),
            &mut expected::Explainer::default(),
        )
    }
}

impl Ir {
    /// The faults that need no definitions, in no order, given how its names resolve.
    pub fn faults(&self, source: &[u8], names: &NameTable, damage: &Damage) -> Vec<Diagnostic> {
        faults(
            self,
            source,
            names,
            damage,
            &mut expected::Explainer::default(),
        )
    }
}

fn faults(
    ir: &Ir,
    source: &[u8],
    names: &NameTable,
    damage: &Damage,
    explainer: &mut expected::Explainer,
) -> Vec<Diagnostic> {
    let mut faults = short_names::check(ir, source);
    faults.retain(|fault| damage.is_sound(fault.range.start));
    faults.extend(ir.faults.iter().cloned());
    faults.extend(literals::check(ir, source, names));
    faults.retain(|fault| damage.is_intact(fault.range.start));
    [
        syntax::check(ir, source, explainer),
        faults,
        names.faults(source, damage),
    ]
    .concat()
}

fn section_starts(source: &[u8]) -> Vec<usize> {
    let markers = memchr::memmem::find_iter(source, b"// -----")
        .filter(|&at| at > 0 && source[at - 1] == b'\n' && is_section_marker(&source[at..]));
    [0].into_iter().chain(markers).collect()
}
