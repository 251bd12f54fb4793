//! A dialect's own return or call does not fit its function. Its interfaces say what it is, but only its
//! C++ says what it checks, so these are warnings.

use mlir_dialects::{Kind, Traits};
use tree_sitter_mlir::ir::Span;
use tree_sitter_mlir::{Code, Diagnostic};

use super::passing::{self, Given};
use crate::data::{Data, OpId};
use crate::symbols::{Lookup, spelled};
use crate::types::Ty;

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    for op in data.op_ids() {
        let Some(definition) = data.trusted_definition(op) else {
            continue;
        };
        // With several parts, there is no telling which operands are passed on.
        let is_plain =
            || data.ops[op].fits() && definition.signature().parts(Kind::Operand).len() == 1;
        if definition.has(Traits::RETURN_LIKE) && is_plain() {
            faults.extend(check_return(data, op).map(|it| it.certain_if(false)));
        } else if definition.has(Traits::CALL)
            && definition.details.references.is_empty()
            && is_plain()
        {
            faults.extend(check_call(data, op).map(|it| it.certain_if(false)));
        }
    }
}

fn check_return(data: &Data, op: OpId) -> Option<Diagnostic> {
    let function = data.parent(op)?;
    let [_, outputs] = &**data.functions.get(&function)?;
    if !data.definition(function)?.details.yields.is_empty() {
        return None;
    }
    let given = data.uses_in(op).iter().map(|it| passing::operand(data, it));
    compare_outputs(given, outputs, data.ops[op].name, || {
        "its function returns".to_owned()
    })
}

/// A dialect's own type may stand for nothing, or wrap what is returned, as a future does.
fn compare_outputs<'a>(
    given: impl ExactSizeIterator<Item = Given<'a>>,
    outputs: &'a [Option<Ty>],
    whole: Span,
    wants: impl FnOnce() -> String,
) -> Option<Diagnostic> {
    let is_builtin = |ty: &Option<Ty>| ty.as_ref().is_some_and(Ty::is_builtin);
    if given.len() != outputs.len() && !outputs.iter().all(is_builtin) {
        return None;
    }
    let wraps = |outer: &Ty, inner: &Ty| !outer.is_builtin() && outer.text().contains(inner.text());
    let mut given: Vec<_> = given.collect();
    for (item, output) in given.iter_mut().zip(outputs) {
        if let (Some(found), Some(wanted)) = (item.ty, output)
            && (wraps(wanted, found) || wraps(found, wanted))
        {
            item.ty = None;
        }
    }
    let wanted = outputs.iter().map(Option::as_ref);
    passing::compare(given.into_iter(), wanted, whole, wants)
}

fn check_call(data: &Data, op: OpId) -> Option<Diagnostic> {
    let slot = data
        .definition(op)?
        .signature()
        .find(Kind::Attribute, "callee")?;
    let callee = data
        .attributes_of(op)
        .iter()
        .find(|it| it.part == Some(slot))?;
    let name = spelled(&callee.value);
    match data.look_up(op, &callee.value) {
        Lookup::Missing(_) => {
            let message = format!("the symbol `{name}` is not defined");
            Some(Diagnostic::error(
                Code::UndefinedSymbol,
                callee.span.range(),
                message,
            ))
        }
        Lookup::Found(function) => {
            let [inputs, outputs] = &**data.functions.get(&function)?;
            let (whole, results) = (data.ops[op].name, data.ops[op].results);
            let given = data.uses_in(op).iter().map(|it| passing::operand(data, it));
            let wanted = inputs.iter().map(Option::as_ref);
            let fault = passing::compare(given, wanted, whole, || format!("`{name}` takes"));
            // A call need not name its results, and one that starts a task has results of its own.
            if fault.is_some() || results.len() != outputs.len() {
                return fault;
            }
            let gives = || format!("`{name}` gives");
            compare_outputs(passing::values(data, results), outputs, whole, gives)
        }
        Lookup::Unknown => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_dialects_own_function_return_and_call() {
        assert_faults(
            "
            reef.task @f(%x: i32) -> f32 {
              %y = arith.negf %x : f32
              //              ^^ error[type-mismatch]: has the type `i32`
              reef.start @nope(%x) : i32
              //         ^^^^^ warning[undefined-symbol]: `@nope`
              reef.start @f(%x) : i32
              reef.done %x : i32
              //        ^^ warning[type-mismatch]: returns `f32` here
            }
            ",
        );
    }

    #[test]
    fn a_dialects_type_is_compared_unless_it_may_wrap_the_other() {
        assert_faults(
            "
            reef.task @wraps(%x: i32) -> !reef.box<i32> {
              reef.done %x : i32
            }
            reef.task @f(%x: f32) -> !reef.box<i32> {
                 %r = reef.ask @wraps(%x) : (f32) -> i32
                 //                   ^^ warning[type-mismatch]: takes `i32` here
                 %s = reef.ask @f(%x) : (f32) -> f64
              // ^^ warning[type-mismatch]: `@f` gives `!reef.box<i32>` here, found `f64`
              reef.done %x : f32
              //        ^^ warning[type-mismatch]: returns `!reef.box<i32>` here
            }
            ",
        );
    }
}
