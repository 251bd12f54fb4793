#!/usr/bin/env python3
"""Have mlir-opt judge what `extract` cuts from the sections that it accepts in some folders.

Prints a line for each measure, with its misses, and exits with 1 if there are any.
"""

import argparse
import json
import random
import re
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sections import CLI, SAMPLE_HELP, Section, accepted, printed, sample

VALUES_IN_A_SECTION = 2
ELIDE_BYTES = "16"


def ours(text: str, *arguments: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([CLI, *arguments], input=text, capture_output=True, text=True)
    if done.returncode not in (0, 1, 2):
        sys.exit(f"{arguments} crashed: {done.stderr[-500:]}")
    return done


def slices(section: Section, flags: list[str]) -> Iterator[tuple[str, str, str]]:
    """For some values, their place, their slice and what was said with it."""
    rows = map(json.loads, ours(section.text, "ops", "--json", "-").stdout.splitlines())
    values = [(result["name"], row["line"]) for row in rows for result in row["results"]]
    dice = random.Random(section.text)
    for name, line in dice.sample(values, min(len(values), VALUES_IN_A_SECTION)):
        done = ours(section.text, "extract", "-", name, "--line", str(line), *flags)
        yield f"{section.place} {name} on line {line}", done.stdout, done.stderr


def report(measure: str, results: list[tuple[str, str]]) -> bool:
    """Whether mlir-opt accepts each text of the results."""
    verdicts = printed([text for _, text in results])
    judged = zip(results, verdicts, strict=True)
    misses = [place for (place, text), verdict in judged if not (text and verdict)]
    print(f"{measure}: mlir-opt accepts {len(results) - len(misses):,} of {len(results):,}")
    print("".join(f"  {place}\n" for place in misses), end="")
    return bool(results) and not misses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--sample", type=int, help=SAMPLE_HELP)
    parser.add_argument("--dialect", help="the folder of definitions to load")
    arguments = parser.parse_args()
    flags = ["--dialect", arguments.dialect] if arguments.dialect else []
    sections = accepted(arguments.folders)
    chosen = sample([it for it in sections if re.search(r"%\w+ = ", it.text)], arguments.sample)
    literal = re.compile(r'dense<[\["]|dense_resource<|sparse<')
    with_constants = [it for it in sections if literal.search(it.text)]
    with_constants = sample(with_constants, arguments.sample)
    located = printed([it.text for it in chosen], "--mlir-print-debuginfo")

    with ThreadPoolExecutor(2) as pool:
        cut = [it for some in pool.map(lambda it: list(slices(it, flags)), chosen) for it in some]

        def whole(texts: list[str], *flags: str) -> list[str]:
            return list(pool.map(lambda text: ours(text, "extract", "-", *flags).stdout, texts))

        elided = whole([it.text for it in with_constants], "--elide", ELIDE_BYTES)
        # MLIR prints in hexadecimal whatever has more elements than this.
        in_hex = printed(
            [it.text for it in with_constants], "--mlir-print-elementsattrs-with-hex-if-larger=1"
        )
        elided_hex = whole(in_hex, "--elide", ELIDE_BYTES)
        bare = whole(located, "--no-locations")

    def placed(
        sections: list[Section], before: list[str], after: list[str]
    ) -> list[tuple[str, str]]:
        """Some tests are valid as written, and no longer once MLIR has printed them."""
        rows = zip(sections, printed(before), after, strict=True)
        return [(section.place, text) for section, is_valid, text in rows if is_valid]

    silent = [(place, text) for place, text, said in cut if not said]
    guessed = [text for _, text, said in cut if text and said]
    refused = len(cut) - len(silent) - len(guessed)
    passes = [
        report("Slices", silent),
        report("Elided files", placed(with_constants, [it.text for it in with_constants], elided)),
        report("Elided files in hexadecimal", placed(with_constants, in_hex, elided_hex)),
        report("Files without locations", placed(chosen, located, bare)),
    ]
    right = sum(map(bool, printed(guessed)))
    print(f"Slices with a warning: it accepts {right} of {len(guessed)}; {refused} were refused")
    sys.exit(not all(passes))


if __name__ == "__main__":
    main()
