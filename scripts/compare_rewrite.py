#!/usr/bin/env python3
"""Hold find, rewrite, extract, migrate and diff against mlir-opt and FileCheck, on some tests.

Prints a line for each measure, with its misses, and exits with 1 if there are any.
"""

import argparse
import json
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sections import CLI, MLIR_OPT, Section, accepted, printed

FILECHECK = "FileCheck-22"
SAMPLE = 300
Checks = Iterator[tuple[bool, str]]

# Each pattern, with a regular expression that counts the same in the generic form.
PATTERNS = {
    "arith.addi $x, $y": r'"arith\.addi"\(',
    "arith.addi $x, $x": r'"arith\.addi"\((%[\w#]+), \1\)',
    "arith.mulf $x, $x": r'"arith\.mulf"\((%[\w#]+), \1\)',
    "arith.constant 0 : index": r'"arith\.constant"\(\) <\{value = 0 : index\}>',
    "arith.constant 1.0 : f32": r'"arith\.constant"\(\) <\{value = 1\.0+e\+00 : f32\}>',
    "arith.cmpi slt, $_, $_": r'"arith\.cmpi"\(.*<\{predicate = 2 : i64\}>',
    "memref.load $m[$i, $j]": r'"memref\.load"\(%[\w#]+, %[\w#]+, %[\w#]+\)',
    "func.call $f($x, $$_)": r'"func\.call"\(%',
    "return $_": r'"func\.return"\(%[\w#]+\)',
    "vector.transfer_*": r'"vector\.transfer_\w+"\(',
    "scf.for": r'"scf\.for"\(',
}
REWRITES = [
    ("arith.addi $x, (arith.constant $_)", "$x"),
    ("arith.addf $x, $y", "%n = arith.negf $y; arith.subf $x, %n"),
    ("arith.muli $x, $y", "arith.addi $x, (arith.muli $y, $x)"),
    ("arith.sub* $x, $y", "arith.subi $y, $x"),
    ("arith.constant", "", "--unused"),
]
MIGRATIONS = [("arith.addi", "arith.plus"), ("vector", "simd"), ("!llvm.ptr", "!llvm.pointer")]


def ours(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([CLI, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode not in (0, 1, 2):
        sys.exit(f"{arguments} crashed: {done.stderr[-500:]}")
    return done


def written(folder: Path, texts: Sequence[str]) -> list[Path]:
    folder.mkdir()
    paths = [folder / f"{number}.mlir" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


def find(sections: list[Section], _: Path, work: Path) -> Checks:
    """counts of a pattern in a section, as written and in generic form, equal to mlir-opt's"""
    # A named linalg operation has a body that only the generic form shows.
    sections = [section for section in sections if "linalg." not in section.text]
    for form, texts in enumerate(([s.text for s in sections], [s.generic for s in sections])):
        paths = written(work / str(form), texts)
        for pattern, expression in PATTERNS.items():
            rows = ours("find", pattern, work / str(form), "--json").stdout.splitlines()
            counts = Counter(json.loads(row)["file"] for row in rows)
            for section, path in zip(sections, paths, strict=True):
                wanted = len(re.findall(expression, section.generic))
                if wanted or counts[str(path)]:
                    yield wanted == counts[str(path)], f"{pattern} in {section.place}"


def rewrite(sections: list[Section], _: Path, work: Path) -> Checks:
    """rewritten sections that mlir-opt accepts"""
    for number, arguments in enumerate(REWRITES):
        paths = written(work / str(number), [section.text for section in sections])
        ours("rewrite", *arguments, work / str(number), "--in-place")
        pairs = zip(sections, map(Path.read_text, paths), strict=True)
        changed = [(section, text) for section, text in pairs if text != section.text]
        for (section, _text), form in zip(changed, printed([t for _, t in changed]), strict=True):
            yield bool(form), f"{arguments} in {section.place}"


def extract(sections: list[Section], _: Path, work: Path) -> Checks:
    """extracted functions that mlir-opt accepts"""
    defined = re.compile(r"^ *(?:\w+\.func|transform\.named_sequence) [\w ]*(@\w+)\(", re.MULTILINE)
    paths = written(work / "in", [section.text for section in sections])
    cases = [
        (section.place, path, symbols[-1])
        for section, path in zip(sections, paths, strict=True)
        if len(symbols := defined.findall(section.text)) > 1 or (symbols and "#" in section.text)
        if symbols.count(symbols[-1]) == 1
    ]
    with ThreadPoolExecutor() as pool:
        texts = list(pool.map(lambda case: ours("extract", *case[1:]).stdout, cases))
    for (place, _path, symbol), form in zip(cases, printed(texts), strict=True):
        yield symbol in form, f"{symbol} of {place}"


def passes_filecheck(test: Path, flags: str, output: str) -> bool:
    command = [FILECHECK, str(test), *shlex.split(flags)]
    return subprocess.run(command, input=output, capture_output=True, text=True).returncode == 0


def migrate(_: list[Section], folder: Path, work: Path) -> Checks:
    """files that come back byte for byte, and tests that pass on output renamed the same way"""
    run_line = re.compile(r"// RUN: mlir-opt ([^|\n\\]*%s[^|\n\\]*)\| FileCheck %s([^|\n\\]*)\n")
    for number, (old, new) in enumerate(MIGRATIONS):
        copy = work / str(number)
        for path in folder.rglob("*.mlir"):
            (copy / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy / path.relative_to(folder))
        warnings = ours("migrate", old, new, copy, "--in-place").stderr
        pairs = [(folder / path.relative_to(copy), path) for path in sorted(copy.rglob("*.mlir"))]
        pairs = [
            (before, after) for before, after in pairs if before.read_bytes() != after.read_bytes()
        ]
        name = re.compile(
            rf"(?<![\w.@%]){re.escape(old)}" + (r"(?![\w.])" if "." in old else r"(?=\.\w)")
        )
        # Where it says that it was unsure, the rest is for the user to do.
        for before, after in [pair for pair in pairs if f"{pair[1]}:" not in warnings][:40]:
            if not (line := run_line.search(before.read_text(errors="replace"))):
                continue
            # A test for a newer LLVM may send this one into a loop.
            command = ["timeout", "5", MLIR_OPT, *shlex.split(line[1].replace("%s", str(before)))]
            output = subprocess.run(command, capture_output=True, text=True).stdout
            if passes_filecheck(before, line[2], output):
                renamed = name.sub(new, output)
                if "." not in old:
                    renamed = re.sub(rf"(?<=[#!]){old}<", f"{new}<", renamed)
                yield (
                    passes_filecheck(after, line[2], renamed),
                    f"FileCheck after {old} in {before}",
                )
        ours("migrate", new, old, copy, "--in-place")
        for before, after in pairs:
            yield before.read_bytes() == after.read_bytes(), f"{old} and back in {before}"


def seeded_change(text: str, dice: random.Random) -> str:
    """The text with a line less, a line twice, another operand, another number or another type."""
    changes: list[tuple[str, Callable[[str], str]]] = [
        (r"^ +[^%^}\s][^{\n]*\n", lambda _: ""),
        (r"^ +[^%^}\s][^{\n]*\n", lambda line: line * 2),
        (r"(?<= )(%\w+), (?!\1\b)%\w+(?= :)", lambda pair: ", ".join(pair.split(", ")[::-1])),
        (r"(?<=constant )\d+(?= :)", lambda number: str(int(number) + 1)),
        (r"(?<=: )[if]32\b", lambda name: name[0] + "64"),
    ]
    places = [(m, new) for old, new in changes for m in re.finditer(old, text, re.MULTILINE)]
    if not places:
        return text
    place, change = dice.choice(places)
    return text[: place.start()] + change(place[0]) + text[place.end() :]


def diff(sections: list[Section], _: Path, work: Path) -> Checks:
    """printed forms that equal a renamed copy with locations, or differ from a seeded change"""
    dice = random.Random(0)
    sections = dice.sample(sections, min(SAMPLE, len(sections)))
    texts = [section.text for section in sections]
    plain = printed(texts)
    others = printed(texts, "--mlir-print-unique-ssa-ids", "--mlir-print-debuginfo")
    others = [re.sub(r"([%^]|#map)(\w+)", r"\1v\2", text) for text in others]
    changed = [seeded_change(text, dice) for text in plain]
    folders = [written(work / str(at), texts) for at, texts in enumerate((plain, others, changed))]
    for section, old, same, different in zip(sections, *folders, strict=True):
        yield ours("diff", old, same).returncode == 0, f"renamed {section.place}"
        if old.read_text() != different.read_text():
            yield ours("diff", old, different).returncode == 1, f"changed {section.place}"


MEASURES: list[Callable[[list[Section], Path, Path], Checks]] = [
    find,
    rewrite,
    extract,
    migrate,
    diff,
]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument(
        "--excuse", metavar="TEXT", help="a miss with this text is shown, but is no failure"
    )
    arguments = options.parse_args()
    folder, excuse = arguments.folder, arguments.excuse
    sections = accepted([folder])
    failed = False
    for measure in MEASURES:
        with tempfile.TemporaryDirectory() as work:
            checks = list(measure(sections, folder, Path(work)))
        misses = [place for passed, place in checks if not passed]
        summary = f"{measure.__name__}: {len(checks) - len(misses):,} of {len(checks):,}"
        print(f"{summary} {measure.__doc__}", *misses, sep="\n  ", flush=True)
        failed |= any(not excuse or excuse not in miss for miss in misses) or not checks
    sys.exit(failed)


if __name__ == "__main__":
    main()
