#!/usr/bin/env python3
"""Holds the roles that `mlir-syntax` gives operands against mlir-opt, on folders of .mlir files.

Each `// -----` chunk that mlir-opt accepts is compared three ways: as written; as mlir-opt prints
it in generic form; and with a value of its own for each operand that an operation repeats, so
that swapped roles show. It fails on a wrong role, on any fault that `check` reports, and if too
few operands of declarative operations get a role.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, repeat
from pathlib import Path

from compare_mlir import PLACE, PRINT_PLACES, RESULTS, Chunk, Row, chunks
from role_truth import Definition, Truth, installed_definitions, numbered, truths
from sections import SAMPLE_HELP, sample

DECLARATIVE = "Declarative format"
WITH_CUSTOM = "Format with `custom<…>`"
CPP = "Syntax in C++"
GENERIC = "Generic spelling"
TARGET_PERCENT = 99
BATCH = 50
MAX_ALARMS_SHOWN = 40
SEPARATOR = b"// -----\n"
UNVERIFIED = ["--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=false"]


@dataclass
class Tally:
    operands: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    unverified: int = 0
    wrong: list[str] = field(default_factory=list)

    def percent(self, syntax: str) -> float:
        return 100 * self.right[syntax] / max(self.operands[syntax], 1)


@dataclass
class Case:
    """A chunk, with each of our operations beside MLIR's. Either may be missing."""

    chunk: Chunk
    pairs: list[tuple[int, Row | None, Truth | None]]


def moved_up(generic: bytes, lines: int) -> bytes:
    def move(place: re.Match[bytes]) -> bytes:
        return b' loc("<stdin>":%d:%s)' % (max(int(place[1]) - lines, 0), place[2])

    return PLACE.sub(move, generic)


@dataclass
class Tools:
    mlir_opt: str
    mlir_syntax: str
    include: Path
    definitions: dict[str, Definition]

    def printed(self, batch: list[Chunk], flags: list[str]) -> list[bytes]:
        """What mlir-opt prints for each chunk. Starting it costs far more than a chunk does."""
        split = ["--split-input-file"] if len(batch) > 1 else []
        command = [self.mlir_opt, *PRINT_PLACES, *flags, *split]
        text = (b"\n" + SEPARATOR).join(chunk.text for chunk in batch)
        # A few chunks crash it, and a symbolized trace takes it seconds.
        quick = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        run = subprocess.run(command, input=text, capture_output=True, check=False, env=quick)
        if not split:
            return [run.stdout if run.returncode == 0 else b""]
        outputs = run.stdout.split(SEPARATOR)
        if run.returncode not in (0, 1) or len(outputs) != len(batch):
            return [output for chunk in batch for output in self.printed([chunk], flags)]
        offsets = accumulate((chunk.text.count(b"\n") + 2 for chunk in batch), initial=0)
        return list(map(moved_up, outputs, offsets))

    def accepted(self, candidates: list[Chunk], *flags: str) -> list[Chunk]:
        batches = [candidates[at : at + BATCH] for at in range(0, len(candidates), BATCH)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            outputs = chain.from_iterable(pool.map(self.printed, batches, repeat(list(flags))))
        answered = zip(candidates, outputs, strict=True)
        return [replace(chunk, generic=output) for chunk, output in answered if output.strip()]

    def run(self, command: list[str], inputs: list[Chunk]) -> subprocess.CompletedProcess[bytes]:
        with tempfile.TemporaryDirectory() as folder:
            for number, chunk in enumerate(inputs):
                Path(folder, f"{number}.mlir").write_bytes(chunk.text)
            arguments = [*command, "--color=never", f"--dialect={self.include}", folder]
            run = subprocess.run([self.mlir_syntax, *arguments], capture_output=True, check=False)
        if run.returncode not in (0, 1):
            sys.exit(f"mlir-syntax failed: {run.stderr.decode()}")
        return run

    def alarms(self, inputs: list[Chunk]) -> list[str]:
        run = self.run(["check"], inputs)
        report = run.stderr.decode()
        found = re.findall(r"^error[^:\n]*: (.*)\n.*/(\d+)\.mlir:(\d+)", report, re.MULTILINE)
        alarms = [f"{inputs[int(at)].quote(int(line))}: {message}" for message, at, line in found]
        return alarms or [report] * run.returncode

    def cases(self, inputs: list[Chunk]) -> Iterator[Case]:
        rows = defaultdict(list)
        for row in map(json.loads, self.run(["ops", "--json"], inputs).stdout.splitlines()):
            rows[int(Path(row["file"]).stem)].append(row)
        for number, chunk in enumerate(inputs):
            # One character for each byte, as MLIR's columns count bytes.
            source, generic = chunk.text.decode("latin-1"), chunk.generic.decode("latin-1")
            theirs = truths(source, generic, self.definitions)
            pairs: list[tuple[int, Row | None, Truth | None]] = []
            for row in rows[number]:
                results = RESULTS.match(chunk.text, row["start"])
                row["name_start"] = results.end() if results else row["start"]
                place = chunk.place(row["name_start"])
                pairs.append((place[0], row, theirs.pop((place, row["name"]), None)))
            pairs += [(place[0], None, truth) for (place, _), truth in theirs.items()]
            yield Case(chunk, pairs)


def syntax_of(chunk: Chunk, row: Row | None, definition: Definition) -> str:
    if row and chunk.text.startswith(b'"', row["name_start"]):
        return GENERIC
    if not definition.assembly_format:
        return CPP
    return WITH_CUSTOM if re.search(r"custom\s*<", definition.assembly_format) else DECLARATIVE


def judge(cases: list[Case]) -> Tally:
    tally = Tally()
    for case in cases:
        for line, row, truth in case.pairs:
            named = [operand for operand in (row or {}).get("operands", []) if operand["role"]]
            ours: Counter[tuple[str | None, str | None]]
            ours = Counter((numbered(operand["name"]), operand["role"]) for operand in named)
            # A `loc(…)` in the source hides the place of an operation or of a value.
            if not truth:
                tally.unverified += len(named)
                continue
            theirs = Counter(truth.operands)
            # An affine map lists a value once, however often it is written.
            doubtful = [pair for pair in ours if pair not in theirs]
            wrong = [(name, role) for name, role in doubtful if (None, role) not in theirs]
            tally.unverified += len(doubtful) - len(wrong)
            if wrong:
                tally.wrong.append(f"{case.chunk.quote(line)}: {wrong}, not {truth.operands}")
            syntax, right = syntax_of(case.chunk, row, truth.definition), (theirs & ours).total()
            tally.operands[syntax] += theirs.total()
            tally.right[syntax] += right
            tally.missed[f"{truth.printed.name} ({syntax})"] += theirs.total() - right
    return tally


def without_repeats(case: Case) -> Chunk | None:
    """The chunk with a new value for each repeated operand that has a role, if there is any."""
    edits = []
    for _, row, truth in case.pairs:
        if not (row and truth):
            continue
        values = [name for name, _ in truth.operands]
        types = dict(zip(values, truth.printed.operand_types(), strict=False))
        for operand in row["operands"]:
            name, start = numbered(operand["name"]), operand["start"]
            if operand["role"] and values.count(name) > 1 and name in types:
                definition = f'%use{start} = "new.value"() : () -> ({types[name]})\n'
                edits.append((row["start"], 0, definition))
                edits.append((start, len(operand["name"]), f"%use{start}"))
    text = case.chunk.text
    for start, length, replacement in sorted(edits, reverse=True):
        text = text[:start] + replacement.encode("latin-1") + text[start + length :]
    return replace(case.chunk, text=text) if edits else None


def in_generic_form(chunk: Chunk) -> Chunk:
    return replace(chunk, text=PLACE.sub(b"", chunk.generic).replace(b" loc(unknown)", b""))


def report(title: str, count: int, tally: Tally, misses: int) -> None:
    print(f"\n{title}: {count} chunks, {len(tally.wrong)} operations with a wrong role")
    print("| Syntax | Operands | With a role |\n|---|---|---|")
    for syntax in (DECLARATIVE, WITH_CUSTOM, CPP, GENERIC):
        if total := tally.operands[syntax]:
            print(
                f"| {syntax} | {total:,} | {tally.right[syntax]:,} ({tally.percent(syntax):.2f}%) |"
            )
    print(f"{tally.unverified} more roles could not be traced in mlir-opt's output")
    for name, missed in (+tally.missed).most_common(misses):
        print(f"  no role for {missed} operands of {name}")
    for wrong in tally.wrong:
        print(f"  wrong: {wrong}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--llvm-tblgen", default="llvm-tblgen-22")
    parser.add_argument("--mlir-syntax", default="target/release/mlir-syntax")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--misses", type=int, default=0, help="how many kinds of miss to show")
    parser.add_argument("--sample", type=int, metavar="CHUNKS", help=SAMPLE_HELP)
    options = parser.parse_args()

    definitions = installed_definitions(options.llvm_tblgen, options.include)
    tools = Tools(options.mlir_opt, options.mlir_syntax, options.include, definitions)
    files = sorted(file for folder in options.folders for file in folder.rglob("*.mlir"))
    everything = [chunk for file in files for chunk in chunks(file)]
    written = tools.accepted(sample(everything, options.sample))
    written_cases = list(tools.cases(written))
    generic = tools.accepted([in_generic_form(chunk) for chunk in written])
    repeating = [chunk for chunk in map(without_repeats, written_cases) if chunk]
    distinct = tools.accepted(repeating, *UNVERIFIED)

    print(f"{len(definitions)} operations are defined")
    tallies = []
    for title, cases in [
        ("As written", written_cases),
        ("In generic form", list(tools.cases(generic))),
        (f"Without repeats, of {len(repeating)} that have some", list(tools.cases(distinct))),
    ]:
        tallies.append(judge(cases))
        report(title, len(cases), tallies[-1], options.misses)
    alarms = tools.alarms(written + generic)
    print(f"\n{len(alarms)} false alarms", *alarms[:MAX_ALARMS_SHOWN], sep="\n  ")
    is_covered = tallies[0].percent(DECLARATIVE) >= TARGET_PERCENT
    if not is_covered:
        print(f"Under {TARGET_PERCENT}% of the operands in declarative formats have a role")
    return 0 if is_covered and not alarms and not any(tally.wrong for tally in tallies) else 1


if __name__ == "__main__":
    sys.exit(main())
