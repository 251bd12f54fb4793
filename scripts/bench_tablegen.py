#!/usr/bin/env python3
"""Times whole `--dump-json` runs of mlir-syntax beside llvm-tblgen, and prints a table.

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/mlir-syntax")
    parser.add_argument("--llvm-tblgen", default="llvm-tblgen-22")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()

    print("| File | Wall time (ms) | CPU time (ms) | Peak memory (MiB) |\n|---|---|---|---|")
    for name in FILES:
        path = options.include / name
        flags = ["--dump-json", "-I", str(options.include), str(path)]
        ours, theirs = [], []
        for _ in range(options.runs):
            ours.append(measure([options.binary, "tablegen", *flags]))
            theirs.append(measure([options.llvm_tblgen, *flags]))
        cells = (
            f"{our:.0f} / {their:.0f} = {our / their:.2f}"
            for our, their in zip(median(ours), median(theirs), strict=True)
        )
        print(f"| `{path.name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
