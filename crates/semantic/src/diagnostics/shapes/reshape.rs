//! `collapse_shape` and `expand_shape`, of tensors and of memrefs.

use tree_sitter_mlir::{Diagnostic, Dimension, counted};

use super::sizes::{differ, dimension, fixed};
use super::subject::{Subject, integers};
use crate::types::{AttrKind, Container};

pub fn check(op: Subject<'_>, is_expansion: bool) -> Option<Diagnostic> {
    let (source, result) = (op.nth_operand(0)?, op.result()?);
    let (narrow, wide) = if is_expansion {
        (source, result)
    } else {
        (result, source)
    };
    let (attribute, sizes) = (op.attribute("reassociation")?, wide.shape()?);
    let AttrKind::Array(groups) = attribute.value.kind() else {
        return None;
    };
    let groups: Vec<_> = groups.iter().map(integers).collect::<Option<_>>()?;
    if groups.len() != narrow.rank()? {
        let expected = format!("{} for `{}`", counted(narrow.rank()?, "group"), narrow.ty);
        return op.fault(attribute.span, expected, groups.len());
    }
    // MLIR lets two more faults pass in a tensor.
    let is_memref = wide.ty.shaped()?.container == Container::MemRef;
    if groups.is_empty() {
        let ones = vec![Dimension::Fixed(1); sizes.len()];
        let is_static = sizes.iter().all(|it| fixed(*it).is_some());
        let fault = op.expect_shape(wide, &ones, "as the other side has one element")?;
        return is_static.then(|| fault.certain_if(is_memref));
    }
    if !groups.iter().flatten().copied().eq(0..sizes.len() as i64) {
        let expected = format!("each dimension of `{}` once, in order", wide.ty);
        return op.fault(attribute.span, expected, format!("{groups:?}"));
    }
    for (position, group) in groups.iter().enumerate() {
        let mut group_sizes = group.iter().map(|&it| fixed(sizes[it as usize]));
        let product = group_sizes.try_fold(1_i64, |product, size| product.checked_mul(size?));
        let found = narrow.shape()?[position];
        if differ(product, fixed(found)) || (product.is_none() && fixed(found).is_some()) {
            let expected = format!(
                "{} in dimension {position}, the product of {group:?} in `{}`",
                dimension(product),
                wide.ty
            );
            let fault = op.fault(narrow.span, expected, found);
            return if product.is_some() {
                fault
            } else {
                op.recent(fault, "tensor.pack")
            };
        }
    }
    let stated = op.mixed("static_output_shape", "output_shape")?;
    let mut pairs = stated.items.iter().zip(sizes);
    let (number, size) = pairs.find(|(number, size)| differ(**number, fixed(**size)))?;
    let fault = op.fault(
        stated.span,
        format!("{size}, as in `{}`", wide.ty),
        (*number)?,
    );
    Some(fault?.certain_if(is_memref && !op.parts.definition.details.is_approximate))
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn groups_and_their_products() {
        assert_faults(
            "
            func.func @f(%t: tensor<2x3x4xf32>) {
              %a = tensor.collapse_shape %t [[0, 1], [2]] : tensor<2x3x4xf32> into tensor<6x4xf32>
              %b = tensor.collapse_shape %t [[0], [1, 2]] : tensor<2x3x4xf32> into tensor<2x7xf32>
              //                                                                   ^^^^^^^^^^^^^^^ error[constraint]: 12 in dimension 1
              %c = tensor.collapse_shape %t [[0, 2], [1]] : tensor<2x3x4xf32> into tensor<8x3xf32>
              //                            ^^^^^^^^^^^^^ error[constraint]: once, in order
              return
            }
            ",
        );
    }
}
