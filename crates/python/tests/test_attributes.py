import math
import random
import struct
import subprocess
import sys

import mlir_syntax
import numpy
import pytest


def value_of(text, before="", after=""):
    file = mlir_syntax.parse(f'{before}\n"t.op"() {{v = {text}}} : () -> ()\n{after}')
    return next(file.operations()).attributes["v"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", 7),
        ("255 : i8", -1),
        ("255 : ui8", 255),
        (f"{2**200} : i256", 2**200),
        ("true", True),
        ("unit", True),
        ("1.5", 1.5),
        ("0.1 : f32", struct.unpack("f", struct.pack("f", 0.1))[0]),
        ("0xFC00 : f16", -math.inf),
        ('"caf\\C3\\A9\\n"', "café\n"),
        ("@outer::@inner", "@outer::@inner"),
        ('[1, "a", [false]]', [1, "a", [False]]),
        ("{a = 1, b}", {"a": 1, "b": True}),
        ("array<i32: 1, -2>", [1, -2]),
        ("array<i1: true, false>", [True, False]),
    ],
)
def test_attributes_become_python_values(text, expected):
    value = value_of(text)
    assert value == expected
    assert type(value) is type(expected)


def test_other_attributes_keep_their_text():
    alias = "#map = affine_map<(i) -> (i)>"
    the_map, own, ty = value_of("[#map, #t.mode<fast>, i32]", alias)
    assert (str(the_map), own.text) == ("affine_map<(i) -> (i)>", "#t.mode<fast>")
    assert isinstance(ty, mlir_syntax.Type)
    assert str(value_of("[1, #here]", "#here = loc(unknown)")[1]) == "#here"


def test_a_format_spells_attributes_too():
    text = "%c = arith.constant 2 : i32\n%less = arith.cmpi slt, %c, %c : i32"
    found = [op.attributes for op in mlir_syntax.parse(text).operations()]
    assert found == [{"value": 2}, {"predicate": "slt"}]


def test_an_operation_with_no_definition_has_those_of_its_dictionary():
    text = "#w = dense<[1, 2]> : tensor<2xi8>\n%c = t.constant {value = #w, pure} : tensor<2xi8>"
    [op] = mlir_syntax.parse(text).operations()
    assert (op.attributes["value"].tolist(), op.attributes["pure"]) == ([1, 2], True)


def test_aliases_that_double_stay_small():
    aliases = "#a0 = 1\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(100))
    left, right = value_of("#a100", aliases)
    assert left is right


@pytest.mark.parametrize(
    ("text", "dtype", "expected"),
    [
        ("dense<[[1, 2], [3, -4]]> : tensor<2x2xi32>", "int32", [[1, 2], [3, -4]]),
        ("dense<7> : vector<3xui8>", "uint8", [7, 7, 7]),
        ("dense<2.5> : tensor<f64>", "float64", 2.5),
        ("dense<[true, false]> : tensor<2xi1>", "bool", [True, False]),
        ('dense<"0x05"> : tensor<3xi1>', "bool", [True, False, True]),
        ("dense<[-8, 7]> : tensor<2xi4>", "int8", [-8, 7]),
        ('dense<"0x0F01"> : tensor<2xi4>', "int8", [-1, 1]),
        ("dense<[1.5, -2.0]> : tensor<2xf16>", "float16", [1.5, -2.0]),
        ('dense<"0xC03F00C0"> : tensor<2xbf16>', "float32", [1.5, -2.0]),
        ('dense<"0x0000803F"> : tensor<2xf32>', "float32", [1.0, 1.0]),
        ("dense<[(1.0, 2.0)]> : tensor<1xcomplex<f32>>", "complex64", [1 + 2j]),
        (f"dense<[{2**100}]> : tensor<1xi128>", "object", [2**100]),
        ('dense<["a", "b"]> : tensor<2x!t.text>', "object", ["a", "b"]),
        ("dense<> : tensor<2x0xindex>", "int64", [[], []]),
    ],
)
def test_dense_constants(text, dtype, expected):
    elements = value_of(text)
    array = numpy.asarray(elements)
    assert (array.dtype, array.shape) == (dtype, elements.shape)
    assert array.tolist() == elements.tolist() == expected


def test_random_arrays_come_back_in_each_spelling():
    rng = random.Random(1)
    for name, dtype in {"i8": "i1", "ui16": "u2", "i64": "i8", "f16": "f2", "f32": "f4"}.items():
        shape = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]
        data = rng.randbytes(math.prod(shape) * numpy.dtype(dtype).itemsize)
        ty = f"tensor<{'x'.join(map(str, shape))}x{name}>"
        blob = f'{{-# dialect_resources: {{builtin: {{w: "0x08000000{data.hex()}"}}}} #-}}'
        for text in f'dense<"0x{data.hex()}">', "dense_resource<w>":
            array = numpy.asarray(value_of(f"{text} : {ty}", after=blob))
            assert (array.tobytes(), array.dtype, list(array.shape)) == (data, dtype, shape)


def test_a_huge_splat_takes_no_memory_or_is_refused():
    elements = value_of("dense<1.0> : tensor<1000000x1000000xf32>")
    assert numpy.asarray(elements)[-1, -1] == 1
    with pytest.raises(mlir_syntax.Error, match="limit"):
        elements.tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("dense_resource<__elided__> : tensor<2xf32>", "does not hold"),
        ("dense<[1, 2, 3]> : tensor<2xi32>", "shape"),
        ("sparse<[[0]], [1]> : tensor<2xi32>", "sparse"),
    ],
)
def test_what_cannot_be_read_names_its_place(text, words):
    with pytest.raises(mlir_syntax.Error, match=words) as caught:
        numpy.asarray(value_of(text))
    assert (caught.value.line, caught.value.column) == (2, 15)


def test_numpy_is_optional():
    program = """
import sys
sys.modules["numpy"] = None
import mlir_syntax
[op] = mlir_syntax.parse("arith.constant dense<[1, 2]> : tensor<2xi8>").operations()
print(op.attributes["value"].tolist())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[1, 2]"
