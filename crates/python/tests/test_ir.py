import mlir_syntax
import pytest

TEXT = """!row = tensor<?x4xf32>
func.func @f(%a: i32, %t: !row, %m: memref<8xf32>, %i: index) -> i32 {
  %zero = arith.constant 0 : i32 loc(#call)
  %sum = arith.addi %a, %zero : i32
  %square = arith.muli %sum, %sum : i32 loc(unknown)
  %pair:2 = "t.pair"() : () -> (i1, i8)
  "t.use"(%pair#1) : (i8) -> ()
  %x = memref.load %m[%i] : memref<8xf32>
  cf.br ^end(%square : i32)
^end(%last: i32):
  return %last : i32
}
#inner = loc("relu"("model.py":3:7))
#call = loc(callsite(#inner at "main.py":9:1))
"""


def only(file, name):
    [op] = file.operations(name)
    return op


def test_operations_nest():
    file = mlir_syntax.parse(TEXT)
    function, *inside = file.operations()
    assert function.name == "func.func"
    assert function.parent is None
    assert list(function.operations()) == inside
    assert {op.parent for op in inside} == {function}
    assert inside[-1].name == "func.return"
    entry, end = function.regions[0].blocks
    assert [it.name for it in entry.arguments] == ["%a", "%t", "%m", "%i"]
    assert only(file, "cf.br").successors == [end]
    assert end.operations == [inside[-1]]
    assert end.region.owner == function


def test_an_operand_is_the_value_that_it_names():
    file = mlir_syntax.parse(TEXT)
    add, constant = only(file, "arith.addi"), only(file, "arith.constant")
    assert add.operands == [add.lhs, add.rhs]
    assert add.rhs == constant.results[0]
    assert add.rhs.definition == constant
    assert add.lhs.definition is None
    assert add.lhs.owner == add.parent
    assert add.results[0].users == [only(file, "arith.muli")]
    [member] = only(file, "t.use").operands
    assert (member.name, str(member.type)) == ("%pair#1", "i8")


def test_roles():
    load = only(mlir_syntax.parse(TEXT), "memref.load")
    assert load.operand("memref").name == "%m"
    assert [it.name for it in load.operands_by_role["indices"]] == ["%i"]
    assert not hasattr(load, "lhs")
    with pytest.raises(KeyError, match=r"<text>:8:3: .*memref.*indices"):
        load.operand("base")


def test_types_see_through_aliases():
    ty = next(mlir_syntax.parse(TEXT).operations()).bindings[1].type
    assert ty == "tensor<?x4xf32>"
    assert {ty: 1}["tensor<?x4xf32>"] == 1
    assert (ty.shape, ty.element_type.width) == ((None, 4), 32)


def test_locations():
    file = mlir_syntax.parse(TEXT)
    constant = only(file, "arith.constant")
    place = constant.location
    assert (place.file, place.line, place.column, place.name) == ("model.py", 3, 7, "relu")
    assert [(it.file, it.is_caller) for it in constant.locations[1:]] == [("main.py", True)]
    assert str(only(file, "arith.addi").location) == "<text>:4:10"
    assert only(file, "arith.muli").location.line is None


def test_columns_count_characters_in_any_order():
    text = '\ufeff"t.é"() : () -> () "t.b"() : () -> ()\n "t.c"() : () -> ()'
    first, second, third = mlir_syntax.parse(text).operations()
    order = first, second, third, second, first
    assert [op.location.column for op in order] == [1, 20, 2, 20, 1]


def test_an_undefined_operand_has_a_name_and_no_definition():
    [op] = mlir_syntax.parse("%b = arith.negf %a : f32").operations()
    assert (op.operands[0].name, op.operands[0].definition) == ("%a", None)
    assert op.operands[0].type == "f32"


def test_sections_are_apart_and_count_in_the_whole_file():
    part = "%c = arith.constant 1 : i32\n"
    file = mlir_syntax.parse(f"// RUN: mlir-opt -split-input-file %s\n{part}// -----\n{part}")
    first, second = file.operations()
    assert (first.line, second.line) == (2, 4)
    assert first != second
    assert file.source[second.start : second.end].decode() == second.text == part.strip()


def test_reprs_are_short_and_say_what_it_is():
    file = mlir_syntax.parse(TEXT)
    add = only(file, "arith.addi")
    assert repr(file) == "<File with 9 operations>"
    assert repr(add) == "<Operation on line 4: %sum = arith.addi %a, %zero : i32>"
    assert repr(add.lhs) == "<Value %a : i32>"
    [op] = mlir_syntax.parse(f't.op "\x1b[2J{"x" * 9999}"').operations()
    assert len(repr(op)) < 200
    assert "\x1b" not in repr(op)
