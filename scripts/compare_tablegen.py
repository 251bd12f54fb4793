#!/usr/bin/env python3
"""Holds `mlir-syntax tablegen --dump-json` against llvm-tblgen.

Both must accept or both reject each input, and their JSON must be equal but for the numbers
of anonymous records. The inputs are the installed MLIR .td files and Intrinsics.td, and each
`// -----` chunk of the files named on the command line.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sections import SAMPLE_HELP, sample

ANONYMOUS = re.compile(r"anonymous_\d+")
SEPARATOR = re.compile(r"^// -----\n", re.MULTILINE)
CASE_NAME = re.compile(r"// case: (\S+)")


@dataclass
class Input:
    label: str
    argument: str
    text: str = ""


def installed_files(include: Path) -> Iterator[Input]:
    for path in [*sorted(include.glob("mlir/**/*.td")), include / "llvm/IR/Intrinsics.td"]:
        yield Input(str(path.relative_to(include)), str(path))


def chunks(path: Path) -> Iterator[Input]:
    for number, text in enumerate(SEPARATOR.split(path.read_text(encoding="utf-8")), 1):
        name = CASE_NAME.search(text)
        yield Input(f"{path.name}: {name[1] if name else number}", "-", text)


def without_numbering(output: bytes) -> Counter[str]:
    """One line for each record and class, naming anonymous records after their contents."""
    document: dict[str, Any] = json.loads(output)
    labels: dict[str, str] = {}

    def label(match: re.Match[str]) -> str:
        name = match[0]
        if name not in labels:
            labels[name] = "anonymous"  # What the record calls itself.
            labels[name] = hashlib.sha256(relabel(document.get(name)).encode()).hexdigest()[:16]
        return labels[name]

    def relabel(value: object) -> str:
        return ANONYMOUS.sub(label, json.dumps(value, sort_keys=True))

    lines = Counter(
        f"{name}: {sorted(map(relabel, members))}"
        for name, members in document.pop("!instanceof").items()
    )
    lines.update(relabel([name, record]) for name, record in document.items())
    return lines


def compare(ours: list[str], theirs: list[str], source: Input) -> tuple[str, str]:
    """The verdict, and the details of a difference."""
    our_run, their_run = (
        subprocess.run(
            [*command, source.argument],
            input=source.text.encode(),
            capture_output=True,
            check=False,
        )
        for command in (ours, theirs)
    )
    if our_run.returncode == 1 and their_run.returncode != 0:
        return "rejected by both", ""
    if our_run.returncode != 0:
        return "different", f"we exit {our_run.returncode}: {our_run.stderr.decode()}"
    if their_run.returncode != 0:
        return "different", f"only llvm-tblgen rejects it: {their_run.stderr.decode()}"
    if our_run.stdout == their_run.stdout:
        return "identical", ""
    our_lines, their_lines = without_numbering(our_run.stdout), without_numbering(their_run.stdout)
    if our_lines == their_lines:
        return "equal", ""
    our_extra, their_extra = (
        min(extra, key=len, default="")
        for extra in (our_lines - their_lines, their_lines - our_lines)
    )
    return "different", f"\n  ours:   {our_extra[:1500]}\n  theirs: {their_extra[:1500]}"


def record(command: list[str], path: Path) -> None:
    """Writes one line of JSON for each chunk, to the .jsonl file beside the chunks."""
    lines = (subprocess.check_output(command, input=chunk.text.encode()) for chunk in chunks(path))
    path.with_suffix(".jsonl").write_bytes(b"".join(lines))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", type=Path, help="files of chunks")
    parser.add_argument("--binary", default="target/release/mlir-syntax")
    parser.add_argument("--llvm-tblgen", default="llvm-tblgen-22")
    parser.add_argument("--include", type=Path, default=Path("/usr/lib/llvm-22/include"))
    parser.add_argument("--cases-only", action="store_true", help="skip the installed files")
    parser.add_argument("--record", type=Path, help="only write llvm-tblgen's JSON for this file")
    parser.add_argument("--sample", type=int, metavar="INSTALLED_FILES", help=SAMPLE_HELP)
    options = parser.parse_args()

    flags = ["--dump-json", "-I", str(options.include)]
    if options.record:
        record([options.llvm_tblgen, *flags], options.record)
        return 0
    groups = {str(path): list(chunks(path)) for path in options.cases}
    if not options.cases_only:
        groups[str(options.include)] = sample(
            list(installed_files(options.include)), options.sample
        )
        if not any(options.include.glob("mlir/**/*.td")):
            parser.error(f"there are no MLIR .td files in {options.include}")

    differences = 0
    for group, sources in groups.items():
        verdicts: Counter[str] = Counter()
        for source in sources:
            verdict, details = compare(
                [options.binary, "tablegen", *flags], [options.llvm_tblgen, *flags], source
            )
            verdicts[verdict] += 1
            if details:
                print(f"{source.label}: {details}", flush=True)
        print(f"{group}:", ", ".join(f"{count} {name}" for name, count in sorted(verdicts.items())))
        differences += verdicts["different"]
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
