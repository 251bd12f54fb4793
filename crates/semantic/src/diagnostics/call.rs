//! A call does not fit the function that it names, or names something else.

use mlir_dialects::Traits;
use tree_sitter_mlir::{Code, Diagnostic};

use super::Demands;
use super::passing::{self, Given};
use crate::data::{Data, OpId};
use crate::symbols::{Lookup, spelled};
use crate::types::{Attr, Ty};

pub fn check(data: &Data, op: OpId, demands: &Demands) -> Option<Diagnostic> {
    let results = demands.call.as_ref()?.as_deref();
    data.references(op).find_map(|symbol| {
        let Lookup::Found(callee) = data.look_up(op, &symbol.value) else {
            return None;
        };
        let fault = check_callee(data, op, callee, &symbol.value, results)?;
        Some(fault.with_related(data.ops[callee].name.range(), "it is defined here"))
    })
}

fn check_callee(
    data: &Data,
    id: OpId,
    callee: OpId,
    symbol: &Attr,
    results: Option<&[Ty]>,
) -> Option<Diagnostic> {
    let op = &data.ops[id];
    let Some([inputs, outputs]) = data.functions.get(&callee).map(|it| &**it) else {
        let other = data.trusted_definition(callee)?;
        if !other.has(Traits::SYMBOL_TABLE) || other.has(Traits::FUNCTION) {
            return None;
        }
        let message = format!(
            "`{}` is a `{}`, not a function",
            spelled(symbol),
            other.name()
        );
        return Some(Diagnostic::error(
            Code::UndefinedSymbol,
            op.name.range(),
            message,
        ));
    };
    let arguments = data.uses_in(id).iter().map(|it| passing::operand(data, it));
    let takes = || format!("`{}` takes", spelled(symbol));
    if let Some(fault) =
        passing::compare(arguments, inputs.iter().map(Option::as_ref), op.name, takes)
    {
        return Some(fault);
    }
    let results = results?.iter().enumerate().map(|(place, ty)| Given {
        ty: Some(ty),
        span: op.results.get(place).map_or(op.name, |it| data.span_of(it)),
    });
    let gives = || format!("`{}` gives", spelled(symbol));
    passing::compare(results, outputs.iter().map(Option::as_ref), op.name, gives)
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn an_argument_of_another_type() {
        assert_faults(
            "
            func.func @f(%x: f32) {
              call @later(%x) : (f32) -> ()
              //          ^^ error[type-mismatch]: `@later` takes `i32` here, found `f32`
              return
            }
            func.func private @later(i32)
            ",
        );
    }

    #[test]
    fn too_few_arguments_or_results() {
        assert_faults(
            "
            func.func private @takes(i32)
            func.func private @gives() -> i32
            func.func @f() {
                call @takes() : () -> ()
             // ^^^^ error[count]: `@takes` takes 1 value, found 0
                call @gives() : () -> ()
             // ^^^^ error[count]: `@gives` gives 1 value, found 0
                return
            }
            ",
        );
    }
}
