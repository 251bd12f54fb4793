//! What the upstream dialects' own verifiers ask of shapes, ranks, permutations and indexing maps.
//!
//! A rule gives `None` where all is well, and also where it lacks something that it needs to know.

mod affine_map;
mod sizes;
mod subject;

mod access;
mod reshape;
mod slice;

mod linalg;
mod linalg_loops;
mod linalg_pack;
mod llvm;
mod memref;
mod tensor;
mod vector;
mod vector_transfer;

use tree_sitter_mlir::Diagnostic;

use crate::parts::Parts;
use crate::types::{Container, Store};
use subject::Subject;

use super::demands::Types;

pub fn check(parts: Parts<'_>, store: &mut Store<'_>) -> Option<Diagnostic> {
    let (dialect, mnemonic) = parts.definition.name().split_once('.')?;
    let op = Subject::new(parts, store.dialects);
    match dialect {
        "affine" => access::same_elements(op, "memref"),
        "linalg" => linalg::check(op, mnemonic, store),
        "llvm" => llvm::check(op, mnemonic),
        "memref" => memref::check(op, mnemonic),
        "tensor" => tensor::check(op, mnemonic),
        "vector" => vector::check(op, mnemonic, store),
        _ => None,
    }
}

/// The arguments that the block of an operation's one region must have.
pub fn block_arguments(parts: Parts<'_>, store: &mut Store<'_>) -> Option<Types> {
    let op = Subject::new(parts, store.dialects);
    match parts.definition.name() {
        "linalg.generic" => {
            let operands = op
                .all_operands()?
                .into_iter()
                .map(|it| match it.ty.shaped() {
                    Some(shaped) if shaped.container != Container::Vector => {
                        Some(shaped.element.clone())
                    }
                    _ => it.ty.is_builtin().then(|| it.ty.clone()),
                });
            Some(operands.collect())
        }
        "tensor.generate" | "tensor.pad" => Some(vec![store.scalar("index"); op.result()?.rank()?]),
        _ => None,
    }
}
