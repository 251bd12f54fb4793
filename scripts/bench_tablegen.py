#!/usr/bin/env python3
"""Times mlir-syntax beside llvm-tblgen: whole `--dump-json` runs, then loading one dialect.

The two take turns. Each figure is a median: wall time, CPU time and peak resident memory.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

FILES = [
    "mlir/Dialect/Arith/IR/ArithOps.td",
    "mlir/Dialect/LLVMIR/LLVMOps.td",
    "llvm/IR/Intrinsics.td",
]
DIALECTS = {
    "arith": "mlir/Dialect/Arith/IR/ArithOps.td",
    "llvm": "mlir/Dialect/LLVMIR/LLVMOps.td",
    "spirv": "mlir/Dialect/SPIRV/IR/SPIRVOps.td",
}


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    memory_mib: float


def measure(command: list[str]) -> Cost:
    # A child's peak memory starts at its parent's, so the small GNU time stands between us.
    start = time.perf_counter()
    with subprocess.Popen(
        ["/usr/bin/time", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        report = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command[0]} failed: {report}")
    return Cost(
        1000 * wall, 1000 * (usage.ru_utime + usage.ru_stime), int(report.split()[-1]) / 1024
    )


def median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def print_heading(title: str) -> None:
    print(f"\n| {title} | Wall time (ms) | CPU time (ms) | Peak memory (MiB) |\n|---|---|---|---|")


def print_row(path: Path, ours: list[str], theirs: list[str], runs: int) -> None:
    costs = [(measure(ours), measure(theirs)) for _ in range(runs)]
    medians = (median([pair[side] for pair in costs]) for side in (0, 1))
    pairs = zip(*medians, strict=True)
    cells = (f"{our:.0f} / {their:.0f} = {our / their:.2f}" for our, their in pairs)
    print(f"| `{path.name}` | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/mlir-syntax")
    parser.add_argument("--llvm-tblgen", default="llvm-tblgen-22")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()

    include = f"-I{options.include}"
    print_heading("`--dump-json`")
    for name in FILES:
        path = options.include / name
        flags = ["--dump-json", include, str(path)]
        ours = [options.binary, "tablegen", *flags]
        print_row(path, ours, [options.llvm_tblgen, *flags], options.runs)
    print_heading("Loading a dialect")
    for dialect, name in DIALECTS.items():
        path = options.include / name
        ours = [options.binary, "explain", dialect, include, f"--dialect={path}"]
        theirs = [options.llvm_tblgen, "--null-backend", include, str(path)]
        print_row(path, ours, theirs, options.runs)


if __name__ == "__main__":
    main()
