//! A value is used as another type than it has.

use tree_sitter_mlir::ir::Answer;
use tree_sitter_mlir::{Code, Diagnostic};

use crate::data::Data;

pub fn check(data: &Data, source: &[u8], faults: &mut Vec<Diagnostic>) {
    for operand in &data.uses {
        let (Some(value), Some(stated)) = (operand.value, &operand.typed) else {
            continue;
        };
        let Some(actual) = data.values[value]
            .typed
            .as_ref()
            .filter(|it| it.is_trusted && stated.is_trusted)
        else {
            continue;
        };
        if stated.ty.is_same_as(&actual.ty) != Answer::No
            || !data.damage.is_sound(operand.span.start as usize)
        {
            continue;
        }
        let name = String::from_utf8_lossy(&source[operand.span.range()]);
        let message = format!(
            "`{name}` has the type `{}`, but is used as `{}`",
            actual.ty, stated.ty
        );
        let mut fault = Diagnostic::error(Code::TypeMismatch, operand.span.range(), message)
            .with_related(data.span_of(value).range(), "it is defined here");
        if !data
            .op_at(data.span_of(value).start as usize)
            .is_some_and(|op| data.ops[op].span.contains(actual.origin.start as usize))
        {
            fault = fault.with_related(actual.origin.range(), "its type follows from this");
        }
        faults.push(fault);
    }
}

#[cfg(test)]
mod tests {
    use crate::diagnostics::marked::assert_faults;

    #[test]
    fn a_use_at_another_type() {
        assert_faults(
            "
            func.func @f(%x: i64) {
              %y = arith.extsi %x : i32 to i64
              //               ^^ error[type-mismatch]: has the type `i64`, but is used as `i32`
              return
            }
            ",
        );
    }

    #[test]
    fn an_alias_stands_for_its_type() {
        assert_faults(
            "
            !row = vector<4 x f32>
            func.func @f(%x: !row) {
              %y = arith.negf %x : vector<4xf32>
              %z = arith.negf %x : vector<8xf32>
              //              ^^ error[type-mismatch]: `vector<4xf32>`
              return
            }
            ",
        );
    }

    #[test]
    fn the_header_of_an_unknown_function_gives_its_arguments_their_types() {
        assert_faults(
            "
            my.func @f(%n: i32) {
              %0 = arith.negf %n : f32
              //              ^^ error[type-mismatch]: has the type `i32`
            }
            ",
        );
    }

    #[test]
    fn a_dialects_types_differ_by_their_parameters_and_encodings() {
        assert_faults(
            r#"
            %box, %rows = "t.make"() : () -> (!reef.box<i32>, tensor<4xf32, #reef.rows<1>>)
            "t.use"(%box) : (!reef.box<vector<4xi32>>) -> ()
            //      ^^^^ error[type-mismatch]: has the type `!reef.box<i32>`
            "t.use"(%rows) : (tensor<4xf32, #reef.tiles<[1, 1]>>) -> ()
            //      ^^^^^ error[type-mismatch]: `tensor<4xf32, #reef.rows<1>>`
            "t.use"(%rows) : (tensor<4xf32, #reef.unknown<[1, 1]>>) -> ()
            "#,
        );
    }

    #[test]
    fn one_result_of_a_group() {
        assert_faults(
            r#"
            %pair:2 = "t.pair"() : () -> (i1, i8)
            "t.use"(%pair#1) : (i1) -> ()
            //      ^^^^^^^ error[type-mismatch]: `%pair#1` has the type `i8`
            "#,
        );
    }
}
