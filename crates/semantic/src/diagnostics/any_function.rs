//! A dialect's own return or call does not fit its function. Its interfaces say what it is, but only its
//! C++ says what it checks, so these are warnings.

use mlir_dialects::{Kind, Traits};
use tree_sitter_mlir::{Code, Diagnostic};

use super::passing;
use crate::data::{Data, OpId};
use crate::symbols::{Lookup, spelled};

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
    // A dialect's own type may wrap what is returned, as a future does, or stand for nothing.
    let is_wrapped = |ty: &Option<crate::Ty>| ty.as_ref().is_none_or(|it| !it.is_builtin());
    if !data.definition(function)?.details.yields.is_empty() || outputs.iter().any(is_wrapped) {
        return None;
    }
    let given = data.uses_in(op).iter().map(|it| passing::operand(data, it));
    let wanted = outputs.iter().map(Option::as_ref);
    passing::compare(given, wanted, data.ops[op].name, || {
        "its function returns".to_owned()
    })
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
            let [inputs, _] = &**data.functions.get(&function)?;
            let given = data.uses_in(op).iter().map(|it| passing::operand(data, it));
            let wanted = inputs.iter().map(Option::as_ref);
            passing::compare(given, wanted, data.ops[op].name, || {
                format!("`{name}` takes")
            })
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
}
