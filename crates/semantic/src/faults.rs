//! Faults, apart from those that rest on a guess.

use tree_sitter_mlir::Diagnostic;

#[derive(Debug, Default)]
pub struct Faults {
    pub certain: Vec<Diagnostic>,
    /// They rest on a definition that may be of another version than the text.
    pub guessed: Vec<Diagnostic>,
}

impl Faults {
    pub fn add(&mut self, is_trusted: bool, fault: Diagnostic) {
        match is_trusted {
            true => self.certain.push(fault),
            false => self.guessed.push(fault.certain_if(false)),
        }
    }

    pub fn len(&self) -> usize {
        self.certain.len() + self.guessed.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Takes all of `others`, which are guesses too unless `is_trusted`.
    #[inline]
    pub fn take(&mut self, is_trusted: bool, others: &mut Self) {
        if others.is_empty() {
            return;
        }
        for fault in others.certain.drain(..) {
            self.add(is_trusted, fault);
        }
        self.guessed.append(&mut others.guessed);
    }
}
