#!/usr/bin/env python3
"""Hold `mlir-syntax check` against what MLIR itself prints, for the .mlir files under some folders.

Each section is printed anew under each printing flag. Whatever the tool reads back is valid, so it
must have no error: with no settings, and with the installed LLVM's definitions guessed. It must
also have the operations that the plain print has. Exits with 1 if not.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from sections import CLI, MLIR_OPT, SAMPLE_HELP, printed, sample, written

# The plain print comes first, since the others are held against it.
PRINTING_FLAGS = [
    "",
    "--mlir-print-debuginfo",
    "--mlir-print-debuginfo --mlir-print-local-scope",
    "--mlir-print-debuginfo --mlir-print-op-generic",
    "--mlir-print-value-users --mlir-print-unique-ssa-ids",
    "--mlir-use-nameloc-as-prefix --mlir-print-elementsattrs-with-hex-if-larger=0",
    "--mlir-elide-elementsattrs-if-larger=1 --mlir-elide-resource-strings-if-larger=1",
]


def rows(folder: Path, *command: str) -> list[dict[str, Any]]:
    done = subprocess.run(
        [CLI, *command, "--json", "."], cwd=folder, capture_output=True, text=True
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def write_reprints(folder: Path, tool: str, texts: list[str], flags: list[str]) -> int:
    """Writes `SECTION-FLAGS.mlir` for each print that the tool reads back, and counts them."""
    count = 0
    for number, flag in enumerate(flags):
        reprints = printed(texts, *flag.split(), tool=tool)
        for section, read_back in enumerate(printed(reprints, tool=tool)):
            if reprints[section] and read_back:
                (folder / f"{section}-{number}.mlir").write_text(reprints[section])
                count += 1
    return count


def false_errors(folder: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    for fault in rows(folder, "check"):
        if fault["severity"] == "error":
            name = Path(fault["file"]).stem
            line = (folder / fault["file"]).read_text().split("\n")[fault["line"] - 1]
            found.setdefault(name, f"{fault['message']}\n    {line.strip()[:200]}")
    return found


def changed_operations(folder: Path, flags: list[str]) -> dict[str, str]:
    """The generic form may have more operations, since it shows the bodies that others imply."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for operation in rows(folder, "ops"):
        names[Path(operation["file"]).stem][re.sub(r".*\.", "", operation["name"])] += 1
    found = {}
    for name, counts in names.items():
        section, number = name.split("-")
        plain = names.get(f"{section}-0", counts)
        differing = plain - counts
        if "generic" not in flags[int(number)]:
            differing += counts - plain
        if differing:
            found[name] = f"other operations than the plain print: {' '.join(differing)}"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--tool", default=MLIR_OPT, help="the printer, such as iree-opt")
    parser.add_argument("--include", default="/usr/lib/llvm-22/include", help="LLVM's .td files")
    parser.add_argument("--sample", type=int, metavar="SECTIONS", help=SAMPLE_HELP)
    parser.add_argument("--plain", action="store_true", help="try no printing flag")
    parser.add_argument("--keep", type=Path, help="leave the prints in this new folder")
    options = parser.parse_args()

    sections = sample(written(options.folders), options.sample)
    texts = [text for _, text in sections]
    flags = PRINTING_FLAGS[:1] if options.plain else PRINTING_FLAGS

    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch, "prints")
        folder.mkdir()
        count = write_reprints(folder, options.tool, texts, flags)
        misses = changed_operations(folder, flags) | false_errors(folder)
        guessed = json.dumps([options.include + "/mlir"])
        settings = f"guessed-dialects = {guessed}\nincludes = {json.dumps([options.include])}\n"
        (folder / "mlir-syntax.toml").write_text(settings)
        misses |= false_errors(folder)

    for name, problem in sorted(misses.items()):
        section, number = map(int, name.split("-"))
        print(f"{name}.mlir, from {sections[section][0]} {flags[number]}\n  {problem}")
    print(f"{len(misses)} of {count:,} valid prints by {options.tool} are misread")
    sys.exit(bool(misses) or not count)


if __name__ == "__main__":
    main()
