//! A symbol that must exist is not in its table.

use mlir_dialects::closest;
use tree_sitter_mlir::{Code, Diagnostic};

use super::MAX_FIXES;
use crate::data::{Data, OpId};
use crate::symbols::{Lookup, spelled};

pub fn check(data: &Data, faults: &mut Vec<Diagnostic>) {
    let mut fixes = 0;
    for op in data.op_ids() {
        for symbol in data.references(op) {
            let Lookup::Missing(table) = data.look_up(op, &symbol.value) else {
                continue;
            };
            let (name, range) = (spelled(&symbol.value), symbol.span.range());
            let message = format!("the symbol `{name}` is not defined");
            let mut fault = Diagnostic::error(Code::UndefinedSymbol, range.clone(), message);
            if fixes < MAX_FIXES && !name.contains("::") {
                fixes += 1;
                if let Some(meant) = closest_in(data, table, &name[1..]) {
                    fault = fault.with_replacement(range, format!("@{meant}"));
                }
            }
            faults.push(fault);
        }
    }
}

fn closest_in<'a>(data: &'a Data, table: Option<OpId>, name: &str) -> Option<&'a str> {
    let keys = data.symbols.defined.keys().filter(|key| key.0 == table);
    closest(name, 2, keys.filter_map(|key| str::from_utf8(&key.1).ok()))
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::{assert_faults, assert_fix};

    #[test]
    fn a_slip_gets_a_fix() {
        assert_fix(
            "
            func.func @helper() {
              call @helpr() : () -> ()
              //   ^^^^^^ error[undefined-symbol]: `@helpr`
              return
            }
            ",
            "@helper",
        );
    }

    #[test]
    fn a_symbol_outside_the_module() {
        assert_faults(
            "
            func.func private @outer()
            module {
              func.func @f() {
                call @outer() : () -> ()
                //   ^^^^^^ error[undefined-symbol]: `@outer`
                return
              }
            }
            ",
        );
    }
}
