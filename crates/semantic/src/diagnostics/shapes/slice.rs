//! Slices of tensors and of memrefs, by offsets, sizes and strides.

use tree_sitter_mlir::{Diagnostic, Dimension};

use super::sizes::{Entry, dimension, fixed, shown};
use super::subject::{List, Subject, Value};

pub struct Slice {
    pub offsets: List<Entry>,
    pub sizes: List<Entry>,
    pub strides: List<Entry>,
}

impl Slice {
    pub fn of(op: Subject<'_>) -> Option<Self> {
        Some(Self {
            offsets: op.mixed("static_offsets", "offsets")?,
            sizes: op.mixed("static_sizes", "sizes")?,
            strides: op.mixed("static_strides", "strides")?,
        })
    }
}

pub fn check(op: Subject<'_>, whole: Value<'_>, part: Value<'_>) -> Option<Diagnostic> {
    let (slice, shape) = (Slice::of(op)?, whole.shape()?);
    if [&slice.offsets, &slice.sizes, &slice.strides]
        .iter()
        .any(|it| it.items.len() != shape.len())
    {
        return None;
    }
    let sizes: Vec<_> = slice.sizes.items.iter().map(|it| dimension(*it)).collect();
    if !only_drops_ones(&sizes, part.shape()?) {
        let expected = format!(
            "the sizes {}, perhaps without some that are 1",
            shown(&sizes)
        );
        return op.fault(part.span, expected, format!("`{}`", part.ty));
    }
    let fault = (0..shape.len()).find_map(|position| {
        let (limit, offset) = (fixed(shape[position])?, slice.offsets.items[position]?);
        let (size, stride) = (slice.sizes.items[position], slice.strides.items[position]);
        let reach = size
            .zip(stride)
            .and_then(|(size, stride)| size.checked_sub(1)?.checked_mul(stride));
        let last = offset.max(offset.checked_add(reach.unwrap_or(0))?);
        if last < limit || size == Some(0) {
            return None;
        }
        let expected = format!(
            "positions below {limit} in dimension {position} of `{}`",
            whole.ty
        );
        op.fault(
            slice.offsets.span,
            expected,
            format!("a slice that reaches {last}"),
        )
    });
    op.recent(fault, "tensor.pack")
}

fn only_drops_ones(sizes: &[Dimension], reduced: &[Dimension]) -> bool {
    let mut rest = reduced.iter().peekable();
    let is_kept_or_one =
        |size: &Dimension| rest.next_if(|it| *it == size).is_some() || *size == Dimension::Fixed(1);
    sizes.iter().all(is_kept_or_one) && rest.next().is_none()
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn only_sizes_of_one_may_be_dropped() {
        assert_faults(
            "
            func.func @f(%t: tensor<8x8xf32>, %n: index) {
              %a = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<8x8xf32> to tensor<?xf32>
              %b = tensor.extract_slice %t[0, 0] [2, 4] [1, 1] : tensor<8x8xf32> to tensor<4xf32>
              //                                                                    ^^^^^^^^^^^^^ error[constraint]: the sizes 2x4
              return
            }
            ",
        );
    }

    #[test]
    fn a_rule_of_recent_versions_warns_where_the_version_is_unknown() {
        assert_faults(
            "
            func.func @f(%t: tensor<8xf32>) {
              %a = tensor.extract_slice %t[6] [4] [1] : tensor<8xf32> to tensor<4xf32>
              //                           ^ warning[constraint]: reaches 9
              %b = tensor.extract_slice %t[0] [4] [1] : tensor<8xf32> to tensor<5xf32>
              //                                                         ^^^^^^^^^^^^^ error[constraint]: the sizes 4
              return
            }
            ",
        );
    }
}
