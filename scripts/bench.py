#!/usr/bin/env python3
"""Benchmark the MLIR grammar beside tree-sitter-mlir 0.2.0 from crates.io, and any mlir-opt.

Prints Markdown tables of CPU time and peak memory. Runs on Linux, and needs cargo.
"""

import argparse
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
OURS, PEER, CLI = (
    TARGET / "release" / name for name in ("mlir-bench", "mlir-bench-peer", "mlir-syntax")
)
MLIR_INCLUDE = Path(os.environ.get("MLIR_INCLUDE", "/usr/lib/llvm-22/include"))
TIME_LIMIT = 300
ROUNDS = 3
# A race with a run of more seconds than this is not repeated.
LONG_RUN = 15
ROW = 1000

Command = Sequence[str | Path]


def arith(count: int, first: str = "", separator: str = "\n") -> Iterator[str]:
    names = ("addi", "muli", "xori", "subi")
    yield f"func.func @f(%v0: i32) {{{separator}{first}"
    for i in range(count):
        yield f"  %v{i + 1} = arith.{names[i % 4]} %v{i}, %v0 : i32{separator}"
    yield f"  return{separator}}}\n"


def kernels(count: int) -> Iterator[str]:
    for i in range(count):
        yield f"""\
func.func @scale{i}(%buffer: memref<?x16xf32>, %rows: index, %by: vector<16xf32>) {{
  %c0 = arith.constant 0 : index
  affine.for %row = 0 to %rows {{
    %old = vector.load %buffer[%row, %c0] {{nontemporal = true}} : memref<?x16xf32>, vector<16xf32>
    %root = math.sqrt %old : vector<16xf32>
    %new = "arith.mulf"(%root, %by) : (vector<16xf32>, vector<16xf32>) -> vector<16xf32>
    vector.store %new, %buffer[%row, %c0] : memref<?x16xf32>, vector<16xf32>
  }}
  return
}}
"""


def weights(count: int, width: int = ROW) -> Iterator[str]:
    row = "[" + ", ".join(f"{i / 7 - 50:.6e}" for i in range(width)) + "]"
    yield f"%w = arith.constant dense<[{row}"
    yield from (f", {row}" for _ in range(count // width - 1))
    yield f"]> : tensor<{count // width}x{width}xf32>\n"


def hex_digits(count: int) -> Iterator[str]:
    return ("3F" * (ROW // 2) for _ in range(count // ROW))


def hex_string(count: int) -> Iterator[str]:
    yield '%w = arith.constant dense<"0x'
    yield from hex_digits(count)
    yield f'"> : tensor<{count // 2}xi8>\n'


def resource_blob(count: int) -> Iterator[str]:
    yield f"%w = arith.constant dense_resource<w> : tensor<{count // 2}xi8>\n"
    yield '{-# dialect_resources: { builtin: { w: "0x01000000'
    yield from hex_digits(count)
    yield '" } } #-}\n'


@dataclass
class Shape:
    """A kind of input, which is parsed at `size` and at ten times that."""

    unit: str
    size: int
    generate: Callable[[int], Iterator[str]]


SHAPES = {
    "arith": Shape("arith operations", 100_000, arith),
    "kernels": Shape("functions of several dialects", 2_000, kernels),
    "line": Shape("operations on one line", 500, lambda n: arith(n, separator=" ")),
    "unclosed": Shape("operations below an unclosed `(`", 10_000, lambda n: arith(n, "  t.op(\n")),
    "weights": Shape("weights in rows of 1,000", 1_000_000, weights),
    "short": Shape("weights in rows of 4", 100_000, lambda n: weights(n, 4)),
    "hex": Shape("bytes of hex string", 10_000_000, hex_string),
    "blob": Shape("bytes of resource blob", 10_000_000, resource_blob),
}


@dataclass
class Run:
    status: int
    seconds: float
    megabytes: float
    output: str


def run(command: Command, keep_output: bool = True) -> Run:
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
        stderr=subprocess.STDOUT,
    ) as child:
        # A limit on CPU time would make Linux count that time in coarse ticks.
        watchdog = threading.Timer(TIME_LIMIT, child.kill)
        watchdog.daemon = True
        watchdog.start()
        output = child.stdout.read().decode(errors="replace") if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
        watchdog.cancel()
    seconds = usage.ru_utime + usage.ru_stime
    return Run(status, seconds, usage.ru_maxrss * 1024 / 1e6, output)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:,.{0 if seconds >= 0.01 else 2}f} ms"


def cells(result: Run) -> list[str]:
    """Time and memory, or why there are none."""
    if result.status == 0:
        return [milliseconds(result.seconds), f"{result.megabytes:,.0f} MB"]
    return ["killed" if result.status == signal.SIGKILL else "failed", "-"]


def work(program: Path, task: str, files: Sequence[Path]) -> Run:
    """The task's own time, without start-up and reading."""
    result = run([program, task, *files])
    if result.status == 0:
        result.seconds = float(result.output)
    return result


def mlir_opt_parse(files: Sequence[Path]) -> str:
    """The parser's share of the CPU time that mlir-opt takes beyond its start-up."""
    program = shutil.which("mlir-opt") or shutil.which("mlir-opt-22")
    if not program or len(files) != 1:
        return "-"
    options = ["--mlir-timing", "--mlir-disable-threading", "--emit-bytecode"]
    command = [program, *options, "-o", os.devnull]
    result = run([*command, files[0]])
    share = re.search(r"([\d.]+)%\) +Parser", result.output)
    if result.status != 0 or not share:
        return "-"
    seconds = result.seconds - run([*command, os.devnull]).seconds
    return milliseconds(max(seconds, 0) * float(share[1]) / 100)


def print_row(*columns: str) -> None:
    print("|", " | ".join(columns), "|", flush=True)


def print_heading(*columns: str) -> None:
    print()
    print_row(*columns)
    print_row("---", *["--:"] * (len(columns) - 1))


def best(runs: Sequence[Run]) -> Run:
    return min(runs, key=lambda result: (result.status != 0, result.seconds))


def race(task: str, files: Sequence[Path]) -> tuple[Run, list[str]]:
    """The two take turns, and each shows its best run."""
    rounds = []
    for _ in range(ROUNDS):
        rounds.append((work(OURS, task, files), work(PEER, task, files)))
        if any(result.status != 0 or result.seconds > LONG_RUN for result in rounds[-1]):
            break
    ours, peer = map(best, zip(*rounds, strict=True))
    measured = ours.status == peer.status == 0 and ours.seconds > 0
    ratio = f"{peer.seconds / ours.seconds:,.1f}x" if measured else "-"
    (our_time, our_memory), (peer_time, peer_memory) = cells(ours), cells(peer)
    return ours, [our_time, peer_time, ratio, our_memory, peer_memory]


RACE_COLUMNS = ("Ours", "Peer", "Speed-up", "Our memory", "Peer's memory")
Inputs = dict[str, list[Path]]


def report_parses(inputs: Inputs) -> None:
    print_heading("Parse", *RACE_COLUMNS, "Our MB/s", "mlir-opt")
    for label, files in inputs.items():
        ours, columns = race("parse", files)
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        speed = f"{megabytes / ours.seconds:.1f}" if ours.status == 0 else "-"
        print_row(label, *columns, speed, mlir_opt_parse(files))


def report_task(task: str, inputs: Inputs) -> None:
    print_heading(task.capitalize(), *RACE_COLUMNS)
    for label, files in inputs.items():
        print_row(label, *race(task, files)[1])


def report_commands(label: str, files: Sequence[Path]) -> None:
    """The commands take turns, and each shows its best run."""
    commands: dict[str, Command] = {
        "Bare parse": [OURS, "parse"],
        "`ops --json`": [CLI, "ops", "--json"],
        "`check`": [CLI, "check"],
        "`highlight`": [CLI, "highlight", "--color", "always"],
    }
    if MLIR_INCLUDE.is_dir():
        commands["`ops --json --dialect`"] = [CLI, "ops", "--json", "--dialect", MLIR_INCLUDE]
    rounds = [
        [run([*command, *files], keep_output=False) for command in commands.values()]
        for _ in range(ROUNDS)
    ]
    print_heading(f"Whole process, on {label}", "Time", "Memory")
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        print_row(name, *cells(best(runs)))


def pass_log(size: int) -> Iterator[str]:
    """Dumps of 200 functions of 1,000 operations, of which every tenth pass changes each."""
    body, step = "".join(arith(1000)), 0
    while size > 0:
        for function in range(200):
            text = body.replace("@f", f"@f{function}").replace("{", f"{{\n  t.mark {step // 10}", 1)
            size -= len(text)
            yield f"// -----// IR Dump After Pass{step} (pass-{step}) //----- //\n{text}\n"
        step += 1


def report_beside_parse(label: str, files: Sequence[Path], *arguments: str) -> None:
    """A command and the bare parse take turns, and each shows its best run."""
    commands: list[Command] = [[CLI, *arguments, *files], [OURS, "parse", *files]]
    rounds = [[run(command, keep_output=False) for command in commands] for _ in range(ROUNDS)]
    for result, _ in rounds:
        # Status 1 says that a file would change.
        if os.WIFEXITED(result.status) and os.WEXITSTATUS(result.status) == 1:
            result.status = 0
    ours, bare = map(best, zip(*rounds, strict=True))
    ratio = f"{ours.seconds / bare.seconds:.2f}x"
    print_row(f"`{shlex.join(arguments)}`", label, *cells(ours), cells(bare)[0], ratio)


def report_chores(folder: Path, files: Sequence[Path]) -> None:
    def written(pieces: Iterator[str]) -> list[Path]:
        path = folder / "input.mlir"
        with path.open("w") as file:
            file.writelines(pieces)
        return [path]

    print_heading("Command", "Input", "Time", "Memory", "Bare parse", "Ratio")
    if files:
        for pattern in "arith.addi $x, $x", "arith.constant 0", "*":
            report_beside_parse(f"{len(files):,} files", files, "find", pattern)
        return
    label = "1,000,000 arith operations"
    report_beside_parse(label, written(arith(1_000_000)), "fmt")
    untidy = (line.replace(", ", ",").lstrip() for line in arith(1_000_000))
    report_beside_parse(f"{label}, each misspaced", written(untidy), "fmt", "--check")
    for name in "hex", "blob":
        shape = SHAPES[name]
        model = written(shape.generate(10 * shape.size))
        report_beside_parse(f"{10 * shape.size:,} {shape.unit}", model, "check")
    result = run([CLI, "passes", *written(pass_log(10**9))], keep_output=False)
    print_row("`passes`", "A log of 1 GB", *cells(result), "-", "-")


def report_generated(folder: Path) -> None:
    def generated(name: str, factor: int) -> Inputs:
        shape = SHAPES[name]
        path = folder / f"{name}-{factor}.mlir"
        if not path.exists():
            with path.open("w") as file:
                file.writelines(shape.generate(shape.size * factor))
        return {f"{shape.size * factor:,} {shape.unit}": [path]}

    everything: Inputs = {}
    for name in SHAPES:
        everything |= generated(name, 1) | generated(name, 10)
    report_parses(everything)
    report_task(
        "keystroke",
        generated("arith", 1) | generated("kernels", 10) | generated("unclosed", 10),
    )
    report_task("highlight", generated("arith", 1) | generated("kernels", 1))
    report_commands(*generated("arith", 10).popitem())
    report_commands(*generated("kernels", 50).popitem())


def report_folder(files: list[Path]) -> None:
    everything = {f"{len(files):,} files": files}
    largest = max(files, key=lambda file: file.stat().st_size)
    report_parses(everything)
    report_task("keystroke", {"The largest file": [largest]})
    report_task("highlight", everything)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="measure the .mlir files under this folder, instead of generated inputs",
    )
    options.add_argument(
        "--chores", action="store_true", help="measure fmt, find, passes, and check on blobs"
    )
    arguments = options.parse_args()
    folder = arguments.folder
    files = sorted(folder.rglob("*.mlir")) if folder else []
    if folder and not files:
        options.error(f"there are no .mlir files under {folder}")

    build: Command = ["cargo", "build", "--quiet", "--release", "--target-dir", TARGET]
    packages = ["--package", "mlir-bench", "--package", "mlir-syntax"]
    subprocess.run([*build, *packages], cwd=ROOT, check=True)
    if arguments.chores:
        with tempfile.TemporaryDirectory() as scratch:
            report_chores(Path(scratch), files)
        return
    subprocess.run(build, cwd=ROOT / "crates/bench/peer", check=True)

    if files:
        report_folder(files)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            report_generated(Path(scratch))


if __name__ == "__main__":
    main()
