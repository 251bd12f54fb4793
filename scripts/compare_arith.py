#!/usr/bin/env python3
"""Holds the verdict of `mlir-syntax check`, with no dialect loaded, against that of mlir-opt, for
every arith operation over a grid of types. It fails if they differ once."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import product

from sections import SAMPLE_HELP, sample

SCALARS = ["i1", "i8", "i32", "si32", "ui8", "index", "f8E5M2", "f16", "bf16", "f32", "f64"]
SHAPES = ["vector<4x{}>", "vector<[4]x{}>", "vector<2x4x{}>", "vector<{}>", "tensor<4x{}>"]
SHAPES += ["tensor<8x{}>", "tensor<?x{}>", "tensor<*x{}>", "memref<4x{}>", "memref<?x{}>"]
ELEMENTS = ["i1", "i32", "index", "f16", "f32"]
TYPES = [*SCALARS, "i0", "complex<f32>", *(s.format(e) for s in SHAPES for e in ELEMENTS)]
FEW_TYPES = ["i1", "i32", "f32", "vector<4xi1>", "vector<4xi32>", "vector<4xf32>", "tensor<?xi32>"]

BINARY = """addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui andi ori xori shli
shrsi shrui maxsi maxui minsi minui addf subf mulf divf remf maximumf minimumf maxnumf minnumf"""
CASTS = "extsi extui trunci extf truncf sitofp uitofp fptosi fptoui index_cast index_castui bitcast"
LITERALS = ["0", "-1", "300", "1.5", "0x7F", "true", "dense<1>", "dense<1.5>", "dense<true>"]
LITERALS += ["dense<[1, 2, 3, 4]>", "dense<[1.0, 2.0]>", '"text"']

BATCH = 500

Case = tuple[list[str], str]


def generic(name: str, inputs: list[str], outputs: list[str], properties: str = "") -> Case:
    operands = ", ".join(f"%a{index}" for index in range(len(inputs)))
    signature = f"({', '.join(inputs)}) -> ({', '.join(outputs)})"
    return inputs, f'"arith.{name}"({operands}) {properties} : {signature}'


def cases() -> Iterator[Case]:
    """The types of the operands, and an operation that uses them."""
    for t in TYPES:
        for name in [*BINARY.split(), "mulsi_extended", "mului_extended"]:
            yield [t, t], f"arith.{name} %a0, %a1 : {t}"
        yield [t], f"arith.negf %a0 : {t}"
        yield [t, t], f"arith.cmpi slt, %a0, %a1 : {t}"
        yield [t, t], f"arith.cmpf olt, %a0, %a1 : {t}"
        yield ["i1", t, t], f"arith.select %a0, %a1, %a2 : {t}"
        yield from (([], f"arith.constant {literal} : {t}") for literal in LITERALS)
    # mlir-opt refuses a cast of an unranked tensor, or crashes on it.
    for t, u in product([t for t in TYPES if "*" not in t], repeat=2):
        yield from (([t], f"arith.{name} %a0 : {t} to {u}") for name in CASTS.split())
        yield [t, t], f"arith.addui_extended %a0, %a1 : {t}, {u}"
        yield [u, t, t], f"arith.select %a0, %a1, %a2 : {u}, {t}"
        yield generic("cmpi", [t, t], [u], "<{predicate = 2}>")
        yield generic("cmpf", [t, t], [u], "<{predicate = 2}>")
        for name in ("scaling_extf", "scaling_truncf"):
            yield [t, t], f"arith.{name} %a0, %a1 : {t}, {t} to {u}"
    for t, u, v in product(FEW_TYPES, repeat=3):
        yield from (generic(name, [t, u], [v]) for name in BINARY.split())
    shapes = ["{}", "vector<4x{}>", "vector<2x{}>", "tensor<4x{}>", "tensor<?x{}>"]
    for value, scale in product(shapes, repeat=2):
        narrow, wide, factor = value.format("f16"), value.format("f32"), scale.format("f8E8M0FNU")
        yield [narrow, factor], f"arith.scaling_extf %a0, %a1 : {narrow}, {factor} to {wide}"
        yield [wide, factor], f"arith.scaling_truncf %a0, %a1 : {wide}, {factor} to {narrow}"
    for predicate in ("eq", "uge", "oeq", "une", "true", "less"):
        yield ["i8", "i8"], f"arith.cmpi {predicate}, %a0, %a1 : i8"
        yield ["f32", "f32"], f"arith.cmpf {predicate}, %a0, %a1 : f32"
    for number in (-1, 0, 9, 10, 15, 16):
        yield generic("cmpi", ["i8", "i8"], ["i1"], f"<{{predicate = {number}}}>")
        yield generic("cmpf", ["f32", "f32"], ["i1"], f"<{{predicate = {number}}}>")
    for flags in ("nsw", "nsw, nuw", "none", "fast", "nnan,ninf", "wrap"):
        yield ["i8", "i8"], f"arith.addi %a0, %a1 overflow<{flags}> : i8"
        yield ["f32", "f32"], f"arith.addf %a0, %a1 fastmath<{flags}> : f32"
    for mode in ("to_nearest_even", "upward", "sideways"):
        yield ["f32"], f"arith.truncf %a0 {mode} : f32 to f16"


def run_on(command: list[str], functions: list[str]) -> subprocess.CompletedProcess[str]:
    text = "// -----\n".join(functions)
    # mlir-opt crashes on a few cases, and a symbolized trace takes it seconds.
    quick = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    return subprocess.run(command, input=text, capture_output=True, text=True, env=quick)


def accepted_of(mlir_opt: str, functions: list[str]) -> set[int]:
    """A case on which mlir-opt crashes is not accepted."""
    done = run_on([mlir_opt, "--split-input-file", "--mlir-disable-threading"], functions)
    if done.returncode in (0, 1) or len(functions) == 1:
        return {int(number) for number in re.findall(r"@case(\d+)", done.stdout)}
    half = len(functions) // 2
    return accepted_of(mlir_opt, functions[:half]) | accepted_of(mlir_opt, functions[half:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--mlir-syntax", default="target/release/mlir-syntax")
    parser.add_argument("--misses", type=int, default=20, help="how many to show")
    parser.add_argument("--sample", type=int, metavar="CASES", help=SAMPLE_HELP)
    arguments = parser.parse_args()

    grid = sample(list(cases()), arguments.sample)
    functions = []
    for number, (inputs, operation) in enumerate(grid):
        parameters = ", ".join(f"%a{index}: {name}" for index, name in enumerate(inputs))
        functions.append(f"func.func @case{number}({parameters}) {{\n{operation}\nreturn\n}}\n")
    lines_each = functions[0].count("\n") + 1
    accepted: set[int] = set()
    for start in range(0, len(functions), BATCH):
        accepted |= accepted_of(arguments.mlir_opt, functions[start : start + BATCH])
    report = run_on([arguments.mlir_syntax, "check", "--json", "-"], functions).stdout
    faults = map(json.loads, report.splitlines())
    refused = {(row["line"] - 1) // lines_each for row in faults if row["severity"] == "error"}

    differences = [n for n in range(len(grid)) if (n in accepted) == (n in refused)]
    for number in differences[: arguments.misses]:
        print("false alarm:" if number in accepted else "missed:", grid[number][1])
    print(f"{len(differences)} verdicts differ, of {len(grid)}; mlir-opt accepts {len(accepted)}")
    sys.exit(bool(differences) or not accepted)


if __name__ == "__main__":
    main()
