//! A dialect that is known has no operation of this name.

use mlir_dialects::{Dialects, Form, UnknownName, misspelt};
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::Data;
use crate::options::Options;

pub fn check(
    data: &Data,
    source: &[u8],
    dialects: &Dialects,
    options: &Options,
) -> Vec<Diagnostic> {
    let (mut verdicts, mut faults) = (vec![None; data.kinds.len()], Vec::new());
    for id in data.op_ids() {
        let op = &data.ops[id];
        if data.definition(id).is_some() || !op.has_certain_name || op.form == Form::Unreadable {
            continue;
        }
        let (name, range) = (data.name(id), op.name.range());
        match *verdicts[op.kind].get_or_insert_with(|| judge(name, dialects, options)) {
            UnknownName::Misspelt(meant) if !meant.details.is_guessed => {
                faults.push(misspelt(source, range, name, meant));
            }
            UnknownName::LikelyMisspelt(meant) if !meant.details.is_guessed => {
                faults.push(misspelt(source, range, name, meant).certain_if(false));
            }
            UnknownName::Unlisted if options.strict => {
                let message = format!("unknown operation `{name}`");
                faults.push(Diagnostic::error(Code::UnknownOperation, range, message));
            }
            _ => {}
        }
    }
    faults
}

fn judge<'d>(name: &str, dialects: &'d Dialects, options: &Options) -> UnknownName<'d> {
    match dialects.judge_unknown(name) {
        UnknownName::Possible if options.strict => (dialects.with_mended_dialect(name))
            .map_or(UnknownName::Possible, UnknownName::Misspelt),
        verdict => verdict,
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_fix;

    #[test]
    fn a_slip_gets_a_fix() {
        assert_fix(
            "
            func.func @f(%x: i32) {
              %y = arith.adi %x, %x : i32
              //   ^^^^^^^^^ error[unknown-operation]: did you mean `arith.addi`
              return
            }
            ",
            "arith.addi",
        );
    }
}
