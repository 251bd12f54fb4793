#!/usr/bin/env python3
"""Benchmark `mlir-syntax check` beside mlir-opt's parser and verifier.

With folders, the input is real IR: the modules in their .mlir files that mlir-opt accepts, as it
prints them, repeated in one file. Without, it is generated. Both sides may use every core.

It prints tables of wall time and peak memory, each the best of three runs. Build the command first:
cargo build --release -p mlir-syntax
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import CLI, ROUNDS, Command, Run, arith, best, print_heading, print_row, run
from sections import MLIR_OPT, accepted, printed

JUDGE = [MLIR_OPT, "--allow-unregistered-dialect"]
# These are numbered or defined for a whole file, so modules that have them cannot be joined.
FILE_WIDE = ("{-#", "distinct[", "loc(", 'struct<"')


def functions(count: int, length: int) -> str:
    body = "".join(arith(length))
    return "".join(body.replace("@f(", f"@f{number}(") for number in range(count))


def joinable_modules(folders: Sequence[Path]) -> list[str]:
    texts = printed([it.text for it in accepted(folders)], "--mlir-print-local-scope")
    modules = [it for it in texts if it.startswith("module {")]
    modules = [it for it in modules if not any(mark in it for mark in FILE_WIDE)]
    return [
        text for text, is_readable in zip(modules, printed(modules), strict=True) if is_readable
    ]


def repeated(modules: Sequence[str], size: int) -> str:
    """Each round has other names, so that no function's text comes twice."""
    text = "".join(modules)
    rounds = range(1 + size // len(text))
    return "".join(text.replace("%arg", f"%r{number}_") for number in rounds)


def reprinted(text: str, flag: str) -> str:
    return subprocess.check_output([*JUDGE, flag], input=text, text=True)


def real_inputs(modules: Sequence[str], size: int) -> Iterator[tuple[str, str]]:
    text = repeated(modules, size)
    yield "As MLIR prints it", text
    yield "With a location on each operation", reprinted(text, "--mlir-print-debuginfo")
    yield "In generic form", reprinted(text, "--mlir-print-op-generic")


def generated_inputs() -> Iterator[tuple[str, str]]:
    yield "10,000 functions of 100 arith operations", functions(10_000, 100)
    yield "One function of 1,000,000 arith operations", functions(1, 1_000_000)


def timed(command: Command, keep_output: bool = True) -> Run:
    """With the wall time in place of the CPU time."""
    start = time.perf_counter()
    result = run(command, keep_output)
    result.seconds = time.perf_counter() - start
    if result.status != 0:
        sys.exit(f"{command[0]} failed: {result.output[:500]}")
    return result


def mlir_opt(path: Path) -> Run:
    """What it calls its parser includes the verifier."""
    result = timed([*JUDGE, "--mlir-timing", "--emit-bytecode", "-o", os.devnull, path])
    parser = re.search(r"([\d.]+) \( *[\d.]+%\) +Parser", result.output)
    if not parser:
        sys.exit(f"mlir-opt gave no time for its parser: {result.output[:500]}")
    result.seconds = float(parser[1])
    return result


def cell(result: Run) -> str:
    return f"{result.seconds:.2f} s, {result.megabytes:,.0f} MB"


def race(label: str, path: Path, dialects: Command) -> None:
    rounds = [(timed([CLI, "check", *dialects, path]), mlir_opt(path)) for _ in range(ROUNDS)]
    ours, theirs = (best(runs) for runs in zip(*rounds, strict=True))
    size = f"{path.stat().st_size / 1e6:.0f} MB"
    print_row(label, size, cell(ours), cell(theirs), f"{theirs.seconds / ours.seconds:.1f}x")


def other_commands(path: Path, dialects: Command) -> None:
    print_heading("Command", "Time and memory")
    commands: dict[str, Command] = {
        "find 'arith.addi $x, $y'": ["find", "arith.addi $x, $y", path, *dialects],
        "ops --json": ["ops", "--json", path, *dialects],
        "diff": ["diff", path, path],
    }
    for label, words in commands.items():
        runs = [timed([CLI, *words], keep_output=False) for _ in range(ROUNDS)]
        print_row(f"`{label}`", cell(best(runs)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--dialect", type=Path, help="a folder of .td files to load")
    parser.add_argument("--megabytes", type=float, default=30, help="of real IR (default: 30)")
    arguments = parser.parse_args()
    dialects = ["--dialect", arguments.dialect] if arguments.dialect else []
    inputs = generated_inputs()
    if arguments.folders:
        modules = joinable_modules(arguments.folders)
        if not modules:
            sys.exit("mlir-opt accepts no module in those folders")
        inputs = real_inputs(modules, int(arguments.megabytes * 1e6))

    print_heading("Input", "Size", "`check`", "`mlir-opt`", "Speed-up")
    with tempfile.TemporaryDirectory() as folder:
        for number, (label, text) in enumerate(inputs):
            path = Path(folder, f"{number}.mlir")
            path.write_text(text)
            race(label, path, dialects)
        other_commands(Path(folder, "0.mlir"), dialects)


if __name__ == "__main__":
    main()
