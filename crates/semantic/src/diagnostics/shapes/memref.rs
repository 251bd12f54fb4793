//! The `memref` dialect.

use tree_sitter_mlir::{Diagnostic, Dimension};

use super::sizes::{Entry, differ, fixed};
use super::slice::{self, Slice};
use super::subject::{Subject, Value};
use super::{access, reshape, tensor};

pub fn check(op: Subject<'_>, mnemonic: &str) -> Option<Diagnostic> {
    match mnemonic {
        "atomic_rmw" | "load" | "prefetch" | "store" => access::one_index_each(op, "memref"),
        "cast" => cast(op),
        "collapse_shape" => reshape::check(op, false),
        "expand_shape" => reshape::check(op, true),
        "realloc" => op.expect_element(op.result()?, op.operand("source")?),
        "reinterpret_cast" => reinterpret_cast(op),
        "reshape" => tensor::reshape_by_operand(op),
        "subview" => slice::check(op, op.operand("source")?, op.result()?).or_else(|| subview(op)),
        _ => None,
    }
}

struct Layout {
    offset: Entry,
    strides: Vec<Entry>,
}

fn product(ours: Entry, theirs: Entry) -> Entry {
    ours?.checked_mul(theirs?)
}

impl Layout {
    /// `None` for one that is no `strided<…>` and not the identity, and for a memref with no elements.
    fn of(memref: Value<'_>) -> Option<Self> {
        let shape = memref
            .shape()
            .filter(|it| !it.contains(&Dimension::Fixed(0)))?;
        let Some(text) = &memref.ty.shaped()?.layout else {
            let mut strides = vec![Some(1); shape.len()];
            for position in (1..shape.len()).rev() {
                strides[position - 1] = product(strides[position], fixed(shape[position]));
            }
            let offset = Some(0);
            return Some(Self { offset, strides });
        };
        let (strides, rest) = text.strip_prefix("strided<[")?.split_once(']')?;
        let strides = strides.split_terminator(", ").map(|it| it.parse().ok());
        let strides: Vec<_> = strides.collect();
        let offset = (rest.strip_prefix(", offset: "))
            .map_or(Some(0), |it| it.trim_end_matches('>').parse().ok());
        (strides.len() == shape.len()).then_some(Self { offset, strides })
    }

    /// The strides of the dimensions in which they matter: those whose size is not 1.
    fn telling_strides(&self, sizes: impl Iterator<Item = Entry>) -> Vec<Entry> {
        let pairs = self.strides.iter().zip(sizes);
        pairs.filter(|it| it.1 != Some(1)).map(|it| *it.0).collect()
    }
}

/// `sizes` are those that `expected` is for.
fn expect_layout(op: Subject<'_>, expected: &Layout, sizes: &[Entry]) -> Option<Diagnostic> {
    let result = op.result()?;
    let found = Layout::of(result)?;
    if differ(expected.offset, found.offset) {
        return op.fault(
            result.span,
            format!("the offset {}", expected.offset?),
            found.offset?,
        );
    }
    let ours = expected.telling_strides(sizes.iter().copied());
    let theirs = found.telling_strides(result.shape()?.iter().map(|it| fixed(*it)));
    if ours.len() != theirs.len() {
        return None;
    }
    let (wanted, stride) = ours.into_iter().zip(theirs).find(|(a, b)| differ(*a, *b))?;
    op.fault(result.span, format!("the stride {}", wanted?), stride?)
}

fn subview(op: Subject<'_>) -> Option<Diagnostic> {
    let (slice, mut layout) = (Slice::of(op)?, Layout::of(op.operand("source")?)?);
    for (position, stride) in layout.strides.iter_mut().enumerate() {
        let step = product(*stride, *slice.offsets.items.get(position)?);
        layout.offset = layout.offset.zip(step).and_then(|(a, b)| a.checked_add(b));
        *stride = product(*stride, *slice.strides.items.get(position)?);
    }
    expect_layout(op, &layout, &slice.sizes.items)
}

fn cast(op: Subject<'_>) -> Option<Diagnostic> {
    let source = op.operand("source")?;
    let pairs = source.shape()?.iter().zip(op.result()?.shape()?);
    // Sizes that cannot be equal are a fault of their own.
    if source.rank() != op.result()?.rank()
        || pairs.clone().any(|(a, b)| differ(fixed(*a), fixed(*b)))
    {
        return None;
    }
    let sizes: Vec<_> = pairs.map(|(a, b)| fixed(*a).or(fixed(*b))).collect();
    expect_layout(op, &Layout::of(source)?, &sizes)
}

fn reinterpret_cast(op: Subject<'_>) -> Option<Diagnostic> {
    let (slice, result) = (Slice::of(op)?, op.result()?);
    let mut pairs = slice.sizes.items.iter().zip(result.shape()?);
    if let Some((stated, size)) = pairs.find(|(stated, size)| differ(**stated, fixed(**size))) {
        return op.fault(result.span, format!("the size {}", (*stated)?), size);
    }
    let layout = Layout {
        offset: *slice.offsets.items.first()?,
        strides: slice.strides.items,
    };
    let sizes: Vec<_> = result.shape()?.iter().map(|it| fixed(*it)).collect();
    expect_layout(op, &layout, &sizes)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_subview_has_the_offset_of_its_first_element() {
        assert_faults(
            "
            func.func @f(%m: memref<8x8xf32>) {
              %a = memref.subview %m[1, 2] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32, strided<[8, 1], offset: 10>>
              %b = memref.subview %m[1, 2] [2, 2] [1, 1] : memref<8x8xf32> to memref<2x2xf32, strided<[8, 1]>>
              //                                                              ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[constraint]: the offset 10
              return
            }
            ",
        );
    }
}
