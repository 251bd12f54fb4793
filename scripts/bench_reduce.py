#!/usr/bin/env python3
"""Reduce generated modules that have one culprit, and count the runs of the test.

A candidate is interesting while mlir-opt accepts it and it has the culprit. Exits with 1 if a
reduction takes 200 runs or more.
"""

import argparse
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sections import CLI, MLIR_OPT

CULPRIT = "arith.divsi"
RUN_LIMIT = 200


def module(functions: int, length: int) -> Iterator[str]:
    """Each function calls an earlier one, and each operation uses two earlier values."""
    dice = random.Random(0)
    culprit = dice.randrange(functions), dice.randrange(2, length)
    for function in range(functions):
        visibility = "" if function == functions - 1 or function % 2 else "private "
        yield f"func.func {visibility}@f{function}(%0: i32) -> i32 {{"
        for value in range(1, length):
            operands = f"%{value - 1}, %{dice.randrange(value)}"
            if (function, value) == culprit:
                yield f"  %{value} = {CULPRIT} {operands} : i32"
            elif value == 1 and function > 0:
                yield f"  %1 = func.call @f{function - 1}(%0) : (i32) -> i32"
            else:
                yield f"  %{value} = arith.{dice.choice(['addi', 'muli'])} {operands} : i32"
        yield f"  return %{length - 1} : i32\n}}"


def measure(functions: int, length: int, folder: Path) -> int:
    source, test, runs = folder / "input.mlir", folder / "test", folder / "runs"
    source.write_text("\n".join(module(functions, length)) + "\n")
    runs.write_text("")
    test.write_text(
        f"#!/bin/sh\necho >>{shlex.quote(str(runs))}\n"
        f'grep -qF {CULPRIT} "$1" && {shlex.quote(MLIR_OPT)} "$1" -o /dev/null\n'
    )
    test.chmod(0o755)
    start = time.perf_counter()
    command = [CLI, "reduce", str(source), "--test", str(test)]
    result = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds, count = time.perf_counter() - start, runs.stat().st_size
    if CULPRIT not in result:
        sys.exit(f"the culprit is lost:\n{result}")
    lines = len(result.splitlines())
    print(f"| {functions:,} | {length:,} | {count} | {seconds:.1f} s | {lines} |", flush=True)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--operations", type=int, default=100_000)
    operations = parser.parse_args().operations
    print("| Functions | Operations in each | Runs | Time | Lines left |")
    print("| --: | --: | --: | --: | --: |")
    with tempfile.TemporaryDirectory() as folder:
        lengths = (operations, min(operations, 100), min(operations, 5))
        counts = [measure(operations // length, length, Path(folder)) for length in lengths]
    sys.exit(max(counts) >= RUN_LIMIT)


if __name__ == "__main__":
    main()
