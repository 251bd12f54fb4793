//! Values that are passed on, against the types that are wanted for them.

use tree_sitter_mlir::ir::{Answer, Ids, Span};
use tree_sitter_mlir::{Code, Diagnostic, counted};

use crate::data::{Data, UseData, ValueData};
use crate::types::Ty;

/// A value that is passed.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub ty: Option<&'a Ty>,
    pub span: Span,
}

pub fn operand<'a>(data: &'a Data, operand: &'a UseData) -> Given<'a> {
    Given {
        ty: data.type_of(operand).and_then(|it| it.trusted()),
        span: operand.span,
    }
}

pub fn values(data: &Data, ids: Ids<ValueData>) -> impl ExactSizeIterator<Item = Given<'_>> {
    ids.iter().map(|id| Given {
        ty: data.values[id].typed.as_ref().and_then(|it| it.trusted()),
        span: data.span_of(id),
    })
}

/// `whole` is where to report a wrong number. `wants` says who wants them, as in "`@f` takes".
pub fn compare<'a>(
    given: impl ExactSizeIterator<Item = Given<'a>>,
    wanted: impl ExactSizeIterator<Item = Option<&'a Ty>>,
    whole: Span,
    wants: impl FnOnce() -> String,
) -> Option<Diagnostic> {
    if given.len() != wanted.len() {
        let message = format!(
            "{} {}, found {}",
            wants(),
            counted(wanted.len(), "value"),
            given.len()
        );
        return Some(Diagnostic::error(Code::Count, whole.range(), message));
    }
    for (given, wanted) in given.zip(wanted) {
        if let (Some(found), Some(wanted)) = (given.ty, wanted)
            && found.is_same_as(wanted) == Answer::No
        {
            let message = format!("{} `{wanted}` here, found `{found}`", wants());
            return Some(Diagnostic::error(
                Code::TypeMismatch,
                given.span.range(),
                message,
            ));
        }
    }
    None
}
