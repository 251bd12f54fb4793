#!/usr/bin/env python3
"""Hold `mlir-syntax fmt` against mlir-opt, on each section of the .mlir files under some folders.

Exits with 1 if formatting changes a program, if a second run changes anything, or if it changes
too many of the lines that mlir-opt prints.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from sections import CLI, accepted, printed

LEAST_FAITHFUL = 99.5


def formatted(texts: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.mlir") for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        subprocess.run([CLI, "fmt", folder], check=True)
        return [path.read_text() for path in paths]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", nargs="+", type=Path)
    sections = accepted(options.parse_args().folders)
    once = formatted([section.text for section in sections])
    twice, generic = formatted(once), printed(once, "--mlir-print-op-generic")
    harmed = [s.place for s, new in zip(sections, generic, strict=True) if s.generic != new]
    unstable = [s.place for s, a, b in zip(sections, once, twice, strict=True) if a != b]

    canonical = printed([section.text for section in sections])
    theirs, ours = ("".join(texts).splitlines() for texts in (canonical, formatted(canonical)))
    kept = sum(a.rstrip() == b for a, b in zip(theirs, ours, strict=True))
    faithful = 100 * kept / len(theirs)

    print(f"{len(sections):,} sections that mlir-opt accepts")
    print(f"{len(harmed)} mean something else afterwards", *harmed)
    print(f"{len(unstable)} change in a second run", *unstable)
    print(f"{faithful:.2f}% of the {len(theirs):,} lines that mlir-opt prints stay")
    sys.exit(bool(harmed or unstable or faithful < LEAST_FAITHFUL))


if __name__ == "__main__":
    main()
