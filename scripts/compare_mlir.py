#!/usr/bin/env python3
"""Holds `mlir-syntax` against `mlir-opt` on any folders of .mlir files.

mlir-opt prints each `// -----` chunk that it accepts in generic form, with the place of every
operation and block argument. Those are the right answers. Places are compared only in chunks
that do not give locations of their own.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sections import SAMPLE_HELP, sample

SEPARATOR = re.compile(rb"^// -----", re.MULTILINE)
PLACE = re.compile(rb' loc\("<stdin>":(\d+):(\d+)\)')
RESULTS = re.compile(rb"(?:%(?://.*|[^=])*=(?:\s|//.*)*)?")
PRINT_PLACES = [
    "--allow-unregistered-dialect",
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
]
MEASURES = {
    "clean": "chunks in which `check` finds no fault",
    "operations": "operations with the right place, name and number of results",
    "operands": "operations whose operands have the right definitions",
}

Place = tuple[int, int]
Row = dict[str, Any]


@dataclass
class Chunk:
    file: Path
    first_line: int
    text: bytes
    generic: bytes = b""

    def place(self, offset: int) -> Place:
        return self.text.count(b"\n", 0, offset) + 1, offset - self.text.rfind(b"\n", 0, offset)

    def quote(self, line: int) -> str:
        source = self.text.split(b"\n")[line - 1].strip()[:120]
        return f"{self.file}:{self.first_line + line - 1}: {source!r}"


@dataclass
class Operation:
    name: str
    results: int
    definitions: set[Place | None] = field(default_factory=set)


def chunks(file: Path) -> Iterator[Chunk]:
    line = 1
    for number, text in enumerate(SEPARATOR.split(file.read_bytes())):
        yield Chunk(file, line, b"//" + text if number else text)
        line += text.count(b"\n")


def ask_mlir_opt(program: str, chunk: Chunk) -> Chunk:
    run = subprocess.run([program, *PRINT_PLACES], input=chunk.text, capture_output=True)
    chunk.generic = run.stdout if run.returncode == 0 else b""
    return chunk


def list_operations(program: str, folder: Path) -> dict[int, list[Row]]:
    output = subprocess.run([program, "ops", "--json", folder], capture_output=True).stdout
    rows = defaultdict(list)
    for row in map(json.loads, output.splitlines()):
        rows[int(Path(row["file"]).stem)].append(row)
    return rows


def by_place(
    rows: list[Row], names: list[Place], arguments: dict[int, Place]
) -> dict[Place, Operation]:
    """MLIR gives what an operation implies, such as a terminator, the place of that operation."""
    defined_at = arguments | {
        result["start"]: place
        for row, place in zip(rows, names, strict=True)
        for result in row["results"]
    }
    operations: dict[Place, Operation] = {}
    for row, place in zip(rows, names, strict=True):
        results = sum(result["count"] for result in row["results"])
        definitions = {defined_at.get(operand["definition"]) for operand in row["operands"]}
        operations.setdefault(place, Operation(row["name"], results, definitions))
    return operations


def definitions_in(rows: list[Row]) -> set[int]:
    return {operand["definition"] for row in rows for operand in row["operands"]} - {None}


def ours(chunk: Chunk, rows: list[Row]) -> dict[Place, Operation]:
    before_names = (RESULTS.match(chunk.text, row["start"]) for row in rows)
    names = [chunk.place(match.end()) for match in before_names if match]
    return by_place(rows, names, {start: chunk.place(start) for start in definitions_in(rows)})


def theirs(chunk: Chunk, rows: list[Row]) -> dict[Place, Operation]:
    def place_after(offset: int) -> Place:
        match = PLACE.search(chunk.generic, offset)
        return (int(match[1]), int(match[2])) if match else (0, 0)

    names = [place_after(chunk.generic.rfind(b" loc(", 0, row["end"])) for row in rows]
    operations = by_place(
        rows, names, {start: place_after(start) for start in definitions_in(rows)}
    )
    # The module that MLIR puts around a file is at line 0.
    return {place: operation for place, operation in operations.items() if place[0] > 0}


def compare(
    found: dict[Place, Operation], wanted: dict[Place, Operation]
) -> Iterator[tuple[str, int, bool]]:
    """The measure, the line and the verdict of each comparison."""
    for place in sorted(found.keys() | wanted.keys()):
        our, their = found.get(place), wanted.get(place)
        # An operation need not name its results.
        is_right = bool(
            our and their and our.name == their.name and our.results in (0, their.results)
        )
        yield "operations", place[0], is_right
        if our and their and (our.definitions or their.definitions):
            yield "operands", place[0], our.definitions == their.definitions


def verdicts(program: str, accepted: list[Chunk]) -> Iterator[tuple[str, Chunk, int, bool]]:
    with tempfile.TemporaryDirectory() as written, tempfile.TemporaryDirectory() as generic:
        for number, chunk in enumerate(accepted):
            Path(written, f"{number}.mlir").write_bytes(chunk.text)
            Path(generic, f"{number}.mlir").write_bytes(chunk.generic)
        our_rows, their_rows = (
            list_operations(program, Path(folder)) for folder in (written, generic)
        )
        # mlir-opt does not read FileCheck lines, so it is no judge of their faults.
        Path(written, "mlir-syntax.toml").write_text('[levels]\nfilecheck = "off"\n')
        report = subprocess.run(
            [program, "--color=never", "check", written], capture_output=True
        ).stderr
    faults = {
        int(number): int(line or 1) for number, line in re.findall(rb"/(\d+)\.mlir:(\d*)", report)
    }
    for number, chunk in enumerate(accepted):
        yield "clean", chunk, faults.get(number, 1), number not in faults
        if not re.search(rb"\bloc\s*\(", chunk.text):
            found, wanted = ours(chunk, our_rows[number]), theirs(chunk, their_rows[number])
            for measure, line, is_right in compare(found, wanted):
                yield measure, chunk, line, is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--mlir-syntax", default="target/release/mlir-syntax")
    parser.add_argument("--misses", type=int, default=10, help="how many to show for each measure")
    parser.add_argument("--at-least", type=float, default=0, help="fail below this percentage")
    parser.add_argument("--no-false-alarms", action="store_true", help="fail if `check` has one")
    parser.add_argument("--sample", type=int, metavar="CHUNKS", help=SAMPLE_HELP)
    arguments = parser.parse_args()

    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.mlir"))
    everything = sample([chunk for file in files for chunk in chunks(file)], arguments.sample)
    with ThreadPoolExecutor() as pool:
        answered = pool.map(lambda chunk: ask_mlir_opt(arguments.mlir_opt, chunk), everything)
        accepted = [chunk for chunk in answered if chunk.generic]
    print(f"mlir-opt accepts {len(accepted)} of {len(everything)} chunks in {len(files)} files")

    totals, misses = dict.fromkeys(MEASURES, 0), defaultdict(list)
    for measure, chunk, line, is_right in verdicts(arguments.mlir_syntax, accepted):
        totals[measure] += 1
        if not is_right:
            misses[measure].append(chunk.quote(line))
    percentages = []
    for measure, total in totals.items():
        right = total - len(misses[measure])
        percentages.append(100 * right / max(total, 1))
        print(f"{percentages[-1]:7.2f}%  {right} of {total} {MEASURES[measure]}")
        for miss in misses[measure][: arguments.misses]:
            print(f"          {miss}")
    has_false_alarms = arguments.no_false_alarms and bool(misses["clean"])
    sys.exit(has_false_alarms or min(percentages) < arguments.at_least)


if __name__ == "__main__":
    main()
