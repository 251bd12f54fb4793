#!/usr/bin/env python3
"""Time the Python package beside zirium and beside MLIR's own bindings, from iree-base-compiler.

Each loads 10 MB and asks every operand for the operation that defines it. The input is generated
arith and, with folders, also the real modules in them that all three accept, in generic form.
Each time is the best of three fresh processes, without the import. It needs the packages:
pip install ./crates/python zirium iree-base-compiler
"""

import argparse
import importlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench import ROUNDS, print_heading, print_row
from bench_check import functions, joinable_modules, repeated, reprinted
from sections import printed

SIZE = 10_000_000


def with_ours(mlir_syntax: Any, text: str) -> int:
    operations = mlir_syntax.parse(text).operations()
    return sum(value.definition is not None for op in operations for value in op.operands)


def with_zirium(zirium: Any, text: str) -> int:
    registry = zirium.DialectRegistry.from_config(
        {"presets": ["arith", "func"], "builtins": [], "operation_shapes": []}
    )
    document = zirium.parse_text(text, registry=registry).lower_strict("semantic").document
    table, count = document.operation_table(), 0
    for op in map(table.operation, range(table.count)):
        for value in map(op.operand, range(op.operand_count())):
            count += value.defining_operation is not None
    return count


def with_iree(ir: Any, text: str) -> int:
    context, count = ir.Context(), 0
    context.allow_unregistered_dialects = True

    def visit(op: Any) -> Any:
        nonlocal count
        for value in op.operands:
            count += not isinstance(value.owner, ir.Block)
        return ir.WalkResult.ADVANCE

    ir.Module.parse(text, context).operation.walk(visit)
    return count


PACKAGES: dict[str, Callable[[Any, str], int]] = {
    "mlir_syntax": with_ours,
    "zirium": with_zirium,
    "iree.compiler.ir": with_iree,
}


def is_accepted(text: str) -> bool:
    try:
        for name, visit in PACKAGES.items():
            visit(importlib.import_module(name), text)
    except Exception:
        return False
    return True


def real_input(folders: list[Path]) -> str:
    modules = joinable_modules(folders)
    generic = printed(modules, "--mlir-print-op-generic", "--mlir-print-local-scope")
    kept = [module for module, text in zip(modules, generic, strict=True) if is_accepted(text)]
    growth = sum(map(len, generic)) / sum(map(len, modules))
    return reprinted(repeated(kept, int(SIZE / growth)), "--mlir-print-op-generic")


def race(label: str, text: str) -> None:
    cells, counts = [], set[int]()
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        for name in PACKAGES:
            command = [sys.executable, __file__, "--time", name, file.name]
            runs = [subprocess.check_output(command).split() for _ in range(ROUNDS)]
            cells.append(f"{min(float(seconds) for seconds, _ in runs):.2f} s")
            counts.update(int(count) for _, count in runs)
    if len(counts) != 1:
        sys.exit(f"the packages found different numbers of definitions: {counts}")
    print_row(label, f"{len(text) / 1e6:.0f} MB", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--time", nargs=2, metavar=("PACKAGE", "FILE"), help="time one run")
    arguments = parser.parse_args()
    if arguments.time:
        name, path = arguments.time
        package, start = importlib.import_module(name), time.perf_counter()
        count = PACKAGES[name](package, Path(path).read_text())
        print(time.perf_counter() - start, count)
        return
    print_heading("Input", "Size", *(f"`{name}`" for name in PACKAGES))
    race("Functions of 100 arith operations", functions(SIZE // len(functions(1, 100)), 100))
    if arguments.folders:
        race("Real IR, in generic form", real_input(arguments.folders))


if __name__ == "__main__":
    main()
