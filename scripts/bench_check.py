#!/usr/bin/env python3
"""Benchmark `mlir-syntax check` beside mlir-opt's parser and verifier, on a million operations.

Both may use every core. Prints a Markdown table of wall time and peak memory, each the best of
three runs. Build the command first: cargo build --release -p mlir-syntax
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench import CLI, ROUNDS, Command, Run, arith, kernels, print_heading, print_row, run


def functions(count: int, length: int) -> Iterator[str]:
    body = "".join(arith(length))
    return (body.replace("@f(", f"@f{number}(") for number in range(count))


def timed(command: Command) -> Run:
    """With the wall time in place of the CPU time."""
    start = time.perf_counter()
    result = run(command)
    result.seconds = time.perf_counter() - start
    if result.status != 0:
        sys.exit(f"{command[0]} failed: {result.output[:500]}")
    return result


def mlir_opt(path: Path) -> Run:
    """What it calls its parser includes the verifier."""
    result = timed(["mlir-opt-22", "--mlir-timing", "--emit-bytecode", "-o", os.devnull, path])
    parser = re.search(r"([\d.]+) \( *[\d.]+%\) +Parser", result.output)
    if not parser:
        sys.exit(f"mlir-opt gave no time for its parser: {result.output[:500]}")
    result.seconds = float(parser[1])
    return result


def main() -> None:
    inputs = {
        "10,000 functions of 100 arith operations": functions(10_000, 100),
        "One function of arith operations": arith(1_000_000),
        "125,000 functions of several dialects": kernels(125_000),
    }
    print_heading("A million operations", "`check`", "`mlir-opt`", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.mlir")
        for label, lines in inputs.items():
            with path.open("w") as file:
                file.writelines(lines)
            rounds = [(timed([CLI, "check", path]), mlir_opt(path)) for _ in range(ROUNDS)]
            best = [min(runs, key=lambda it: it.seconds) for runs in zip(*rounds, strict=True)]
            cells = [f"{it.seconds:.1f} s, {it.megabytes:,.0f} MB" for it in best]
            print_row(label, *cells, f"{best[0].seconds / best[1].seconds:.2f}")


if __name__ == "__main__":
    main()
