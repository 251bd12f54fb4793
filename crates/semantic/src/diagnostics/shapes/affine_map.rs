//! The results of an affine map, as far as they are sums.

use tree_sitter_mlir::lexer;

use crate::types::{Attr, AttrKind};

pub struct AffineMap {
    pub dimensions: usize,
    pub symbols: usize,
    /// `None` for one with a division, a remainder, a symbol or parentheses.
    pub results: Vec<Option<Sum>>,
}

/// `2 * d0 + d1 + 5`
#[derive(Clone, Default)]
pub struct Sum {
    /// Each dimension once, with its factor.
    pub terms: Vec<(usize, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn of(dimension: usize) -> Self {
        Self {
            terms: vec![(dimension, 1)],
            constant: 0,
        }
    }

    /// The dimension that it is, with nothing added.
    pub fn dimension(&self) -> Option<usize> {
        match (&self.terms[..], self.constant) {
            (&[(dimension, 1)], 0) => Some(dimension),
            _ => None,
        }
    }

    /// Its value where each dimension has the value that `at` gives.
    pub fn value(&self, at: impl Fn(usize) -> i64) -> Option<i64> {
        let add = |sum: i64, &(dimension, factor): &(usize, i64)| {
            sum.checked_add(factor.checked_mul(at(dimension))?)
        };
        self.terms.iter().try_fold(self.constant, add)
    }

    fn read(tokens: &[&str], names: &[&str]) -> Option<Self> {
        let (mut sum, mut sign) = (Self::default(), 1);
        for term in tokens.split_inclusive(|it| matches!(*it, "+" | "-")) {
            let (mut factor, mut dimension, mut has_factor) = (sign, None, false);
            for &token in term.iter().filter(|it| !matches!(**it, "+" | "-" | "*")) {
                match names.iter().position(|name| *name == token) {
                    Some(position) if dimension.is_none() => dimension = Some(position),
                    _ => factor = token.parse::<i64>().ok()?.checked_mul(factor)?,
                }
                has_factor = true;
            }
            // A sign in the middle of a product, or a dimension that comes twice, is left to MLIR.
            let is_repeated = sum.terms.iter().any(|it| Some(it.0) == dimension);
            if !has_factor
                || term.iter().rev().nth(1) == Some(&"*") && is_signed(term)
                || is_repeated
            {
                return None;
            }
            match dimension {
                Some(_) if factor == 0 => {}
                Some(dimension) => sum.terms.push((dimension, factor)),
                None => sum.constant = sum.constant.checked_add(factor)?,
            }
            sign = if term.last() == Some(&"-") { -1 } else { 1 };
        }
        Some(sum)
    }
}

fn is_signed(term: &[&str]) -> bool {
    matches!(term.last(), Some(&("+" | "-")))
}

impl AffineMap {
    pub fn of(attribute: &Attr) -> Option<Self> {
        let AttrKind::AffineMap {
            dimensions,
            symbols,
            results: count,
        } = *attribute.kind()
        else {
            return None;
        };
        let text = attribute.short_text()?;
        let tokens: Vec<_> = (lexer::tokens(text.as_bytes(), 0))
            .map(|token| text.get(token.range))
            .collect::<Option<_>>()?;
        let after = |mark| Some(tokens.iter().position(|it| *it == mark)? + 1);
        let names = tokens.get(after("(")?..after(")")? - 1)?;
        let names: Vec<_> = names.iter().copied().filter(|it| *it != ",").collect();
        let listed = tokens.get(after("->")? + 1..tokens.len().checked_sub(2)?)?;
        let results: Vec<_> = (listed.split(|it| *it == ",").filter(|it| !it.is_empty()))
            .map(|tokens| Sum::read(tokens, &names))
            .collect();
        (names.len() == dimensions && results.len() == count).then_some(Self {
            dimensions,
            symbols,
            results,
        })
    }

    /// The maps in an array of them.
    pub fn all_of(attribute: &Attr) -> Option<Vec<Self>> {
        let AttrKind::Array(items) = attribute.kind() else {
            return None;
        };
        items.iter().map(Self::of).collect()
    }

    pub fn with_results(dimensions: usize, results: impl IntoIterator<Item = Sum>) -> Self {
        Self {
            dimensions,
            symbols: 0,
            results: results.into_iter().map(Some).collect(),
        }
    }

    /// The dimension of each result, if each is just one.
    pub fn picked_dimensions(&self) -> Option<Vec<usize>> {
        (self.results.iter().map(|it| it.as_ref()?.dimension())).collect()
    }
}
