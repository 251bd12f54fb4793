//! A structured operation is a nest of loops, with a map from its counters to each operand's indices.

use tree_sitter_mlir::ir::Span;
use tree_sitter_mlir::{Diagnostic, Dimension, counted};

use super::affine_map::{AffineMap, Sum};
use super::sizes::fixed;
use super::subject::{Subject, Value};
use crate::types::{Attr, AttrKind, Container, Store};

/// Each product's operands, with a letter for each loop and `-` for a scalar.
const PRODUCTS: &[(&str, &str)] = &[
    ("batch_matmul", "bmk bkn bmn"),
    ("batch_matvec", "bmk bk bm"),
    ("batch_mmt4d", "bmkxz bnkyz bmnxy"),
    ("batch_reduce_matmul", "bmk bkn mn"),
    ("batch_vecmat", "bk bkn bn"),
    ("dot", "k k -"),
    ("matmul", "mk kn mn"),
    ("matvec", "mk k m"),
    ("mmt4d", "mkxz nkyz mnxy"),
    ("quantized_batch_matmul", "bmk bkn - - bmn"),
    ("quantized_matmul", "mk kn - - mn"),
    ("vecmat", "k kn n"),
];

const ELEMENTWISE: &[&str] = &[
    "abs",
    "add",
    "ceil",
    "copy",
    "div",
    "div_unsigned",
    "elementwise",
    "erf",
    "exp",
    "floor",
    "log",
    "max",
    "min",
    "mul",
    "negf",
    "powf",
    "reciprocal",
    "round",
    "rsqrt",
    "select",
    "sqrt",
    "square",
    "sub",
    "tanh",
];

pub struct Loops {
    pub count: usize,
    pub maps: Vec<AffineMap>,
    /// Where the maps are written, or else the operation's name.
    pub span: Span,
}

impl Loops {
    /// Those that `indexing_maps` and any `iterator_types` state.
    pub fn stated(op: Subject<'_>) -> Option<Self> {
        let maps = op.attribute("indexing_maps")?;
        let iterators = op.attribute("iterator_types").map(|it| &it.value);
        Self::of(&maps.value, iterators, maps.span)
    }

    /// Those of the dictionary that follows the name in the custom form, which has no part of its own.
    pub fn leading(op: Subject<'_>, store: &mut Store<'_>) -> Option<Self> {
        if op.is_generic() {
            return Self::stated(op);
        }
        // What follows from this text holds for no other operation.
        store.has_looked_up = true;
        let (dictionary, span) = store.leading_attribute(op.name_span().end as usize)?;
        let AttrKind::Dictionary(entries) = dictionary.kind() else {
            return None;
        };
        let entry = |key: &str| entries.iter().find(|it| &*it.0 == key).map(|it| &it.1);
        Self::of(
            entry("indexing_maps")?,
            Some(entry("iterator_types")?),
            span.into(),
        )
    }

    fn of(maps: &Attr, iterators: Option<&Attr>, span: Span) -> Option<Self> {
        let maps = AffineMap::all_of(maps)?;
        let count = match iterators.map(Attr::kind) {
            Some(AttrKind::Array(items)) => items.len(),
            Some(_) => return None,
            None => maps.first()?.dimensions,
        };
        Some(Self { count, maps, span })
    }

    /// Each map takes the counters, and gives an index for each dimension of its operand.
    pub fn misfit(
        &self,
        op: Subject<'_>,
        operands: &[(Value<'_>, &[Dimension])],
    ) -> Option<Diagnostic> {
        if self.maps.len() != operands.len() {
            return op.fault(
                self.span,
                counted(operands.len(), "indexing map"),
                self.maps.len(),
            );
        }
        for (number, (map, (operand, shape))) in self.maps.iter().zip(operands).enumerate() {
            if map.dimensions != self.count {
                let expected = format!(
                    "{} in map {number}, one for each loop",
                    counted(self.count, "dimension")
                );
                return op.fault(self.span, expected, map.dimensions);
            }
            if map.results.len() != shape.len() {
                let expected = format!("rank {}, as indexing map {number} has", map.results.len());
                return op.fault(operand.span, expected, format!("`{}`", operand.ty));
            }
        }
        None
    }
}

pub fn check(op: Subject<'_>, mnemonic: &str, store: &mut Store<'_>) -> Option<Diagnostic> {
    let operands = op.all_operands()?.into_iter();
    let operands: Vec<_> = operands
        .map(|it| Some((it, indexed_shape(it)?)))
        .collect::<Option<_>>()?;
    let loops = if mnemonic == "generic" {
        Loops::leading(op, store)?
    } else if !op.lacks("indexing_maps") {
        Loops::stated(op)?
    } else {
        let maps = implied_maps(op, mnemonic, &operands).filter(|it| it.len() == operands.len())?;
        let (count, span) = (maps[0].dimensions, op.name_span());
        Loops { count, maps, span }
    };
    loops
        .misfit(op, &operands)
        .or_else(|| check_sizes(op, &loops, &operands))
}

/// A vector is one element here.
fn indexed_shape(value: Value<'_>) -> Option<&[Dimension]> {
    match value.ty.shaped() {
        Some(shaped) if shaped.container == Container::Vector => Some(&[]),
        _ => value.shape_or_scalar(),
    }
}

fn check_sizes(
    op: Subject<'_>,
    loops: &Loops,
    operands: &[(Value<'_>, &[Dimension])],
) -> Option<Diagnostic> {
    let mut indices = Vec::new();
    for (map, (operand, shape)) in loops.maps.iter().zip(operands) {
        for (position, (index, size)) in map.results.iter().zip(*shape).enumerate() {
            indices.push((index.as_ref()?, *operand, position, *size));
        }
    }
    // A loop runs over the first dimension that its counter alone indexes.
    let mut ranges = vec![None; loops.count];
    for &(index, operand, _, size) in &indices {
        if let Some(counter) = index.dimension() {
            ranges[counter].get_or_insert((size, operand));
        }
    }
    if let Some(counter) = ranges.iter().position(Option::is_none) {
        let expected = format!("a map with dimension {counter} as a result, to bound that loop");
        return op.fault(loops.span, expected, "none");
    }
    // MLIR compares sizes only where it knows the length of every loop.
    let lengths: Vec<_> = ranges
        .iter()
        .map(|it| fixed((*it)?.0).filter(|it| *it > 0))
        .collect::<Option<_>>()?;
    indices
        .into_iter()
        .find_map(|(index, operand, position, size)| {
            let size = fixed(size).filter(|it| *it > 0)?;
            let needed = index
                .value(|it| lengths[it] - 1)?
                .max(index.constant)
                .checked_add(1)?;
            let expected = match index.dimension() {
                Some(counter) if size != needed => {
                    format!(
                        "{needed} in dimension {position}, to match `{}`",
                        ranges[counter]?.1.ty
                    )
                }
                None if size < needed => format!("at least {needed} in dimension {position}"),
                _ => return None,
            };
            op.fault(operand.span, expected, format!("`{}`", operand.ty))
        })
}

fn implied_maps(
    op: Subject<'_>,
    mnemonic: &str,
    operands: &[(Value<'_>, &[Dimension])],
) -> Option<Vec<AffineMap>> {
    if ELEMENTWISE.contains(&mnemonic) {
        let rank = operands.last()?.1.len();
        let map = |shape: &[Dimension]| {
            let results = if shape.is_empty() { 0 } else { rank };
            AffineMap::with_results(rank, (0..results).map(Sum::of))
        };
        return Some(operands.iter().map(|it| map(it.1)).collect());
    }
    match PRODUCTS.iter().find(|it| it.0 == mnemonic) {
        Some((_, layouts)) => Some(lettered_maps(layouts)),
        None => window_maps(op, mnemonic),
    }
}

fn lettered_maps(layouts: &str) -> Vec<AffineMap> {
    let mut letters: Vec<_> = layouts.chars().filter(char::is_ascii_alphabetic).collect();
    letters.sort_unstable();
    letters.dedup();
    let map = |layout: &str| {
        let counters = layout
            .chars()
            .filter_map(|it| letters.binary_search(&it).ok());
        AffineMap::with_results(letters.len(), counters.map(Sum::of))
    };
    layouts.split(' ').map(map).collect()
}

/// A convolution's or a pooling's name spells its layouts, with `d`, `h` and `w` for the sliding window.
fn window_maps(op: Subject<'_>, mnemonic: &str) -> Option<Vec<AffineMap>> {
    let is_spatial = |letter: &char| "dhw".contains(*letter);
    let words: Vec<_> = mnemonic.split('_').collect();
    let (input, window, output): (&str, String, String) = match words[..] {
        ["conv", "1d"] => ("w", "w".into(), "w".into()),
        ["conv", "2d"] => ("hw", "hw".into(), "hw".into()),
        ["conv", "3d"] => ("dhw", "dhw".into(), "dhw".into()),
        ["conv", _, input, filter, ..] => (input, filter.into(), input.replace('c', "f")),
        ["depthwise", "conv", _, input, filter, ..] => {
            let multiplier = if filter.ends_with('m') { "m" } else { "" };
            (input, filter.into(), format!("{input}{multiplier}"))
        }
        ["pooling", input, ..] => (
            input,
            input.chars().filter(is_spatial).collect(),
            input.into(),
        ),
        _ => return None,
    };
    // A capital letter is the loop over the window in that direction.
    let capital = |it: char| {
        if is_spatial(&it) {
            it.to_ascii_uppercase()
        } else {
            it
        }
    };
    let [shifted, window] = [input, &window].map(|it| it.chars().map(capital).collect::<String>());
    let zero_points = if words.last() == Some(&"q") {
        "- - "
    } else {
        ""
    };
    let mut maps = lettered_maps(&format!("{shifted} {input} {window} {zero_points}{output}"));
    let shifted = maps.remove(0).picked_dimensions()?;
    let spatial: Vec<_> = input
        .chars()
        .enumerate()
        .filter(|it| is_spatial(&it.1))
        .collect();
    let (strides, dilations) = (
        steps(op, "strides", spatial.len())?,
        steps(op, "dilations", spatial.len())?,
    );
    for (number, &(position, _)) in spatial.iter().enumerate() {
        let index = maps[0].results.get_mut(position)?.as_mut()?;
        index.terms[0].1 = strides[number];
        index
            .terms
            .push((*shifted.get(position)?, dilations[number]));
    }
    Some(maps)
}

/// The numbers of `dense<2>` or `dense<[2, 1]>`. They are 1 where the attribute is left out.
fn steps(op: Subject<'_>, name: &str, count: usize) -> Option<Vec<i64>> {
    if op.lacks(name) {
        return Some(vec![1; count]);
    }
    let text = op
        .attribute(name)?
        .value
        .short_text()?
        .strip_prefix("dense<")?
        .split('>')
        .next()?;
    let numbers = text
        .trim_matches(['[', ']'])
        .split(',')
        .map(|it| it.trim().parse().ok());
    let numbers: Vec<i64> = numbers.collect::<Option<_>>()?;
    match numbers[..] {
        [all] => Some(vec![all; count]),
        _ => (numbers.len() == count).then_some(numbers),
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_product_needs_equal_inner_sizes() {
        assert_faults(
            "
            func.func @f(%a: memref<4x8xf32>) {
              linalg.matmul ins(%a, %a : memref<4x8xf32>, memref<4x8xf32>) outs(%a : memref<4x8xf32>)
              //                                          ^^^^^^^^^^^^^^^ error[constraint]: expected 8 in dimension 0
              return
            }
            ",
        );
    }

    #[test]
    fn a_window_must_fit_its_input() {
        assert_faults(
            "
            func.func @f(%i: memref<5xf32>, %k: memref<3xf32>, %o: memref<4xf32>) {
              linalg.conv_1d ins(%i, %k : memref<5xf32>, memref<3xf32>) outs(%o : memref<4xf32>)
              //                          ^^^^^^^^^^^^^ error[constraint]: at least 6
              return
            }
            ",
        );
    }

    #[test]
    fn a_map_must_fit_its_operand() {
        assert_faults(
            r#"
            #row = affine_map<(i) -> (i)>
            func.func @f(%a: memref<2x3xf32>) {
              linalg.generic {indexing_maps = [#row], iterator_types = ["parallel"]} outs(%a : memref<2x3xf32>) {
              //                                                                               ^^^^^^^^^^^^^^^ error[constraint]: expected rank 1
              ^bb0(%x: f32):
                linalg.yield %x : f32
              }
              return
            }
            "#,
        );
    }
}
