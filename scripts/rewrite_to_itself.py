#!/usr/bin/env python3
"""Rewrite operations to themselves, in some folders. Each must stay as it is, or be skipped.

An operation whose first two operands are swapped twice must come back too. Exits with 1 on a miss.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from sections import CLI

FILES_FOR_EACH = 2
WORDINGS = ["OP", "OP $$r", '"OP"($$r)', "OP $a, $$r : $t"]
SWAP = ("OP $a, $b, $$r", "OP $b, $a, $$r")
NAME = re.compile(r'^\s*(?:%[^=\n]*= *)?"?([a-z]\w*\.[\w.]+)', re.MULTILINE)


def rewrite(name: str, old: str, new: str, paths: list[Path]) -> tuple[int, int]:
    """How many operations were changed, and how many were skipped."""
    words = [wording.replace("OP", name) for wording in (old, new)]
    done = subprocess.run(
        [CLI, "rewrite", "--in-place", *words, *paths],
        capture_output=True,
        text=True,
        errors="replace",
    )
    summary = re.search(r"^Changed (\d+) .*?(?:; left (\d+))?$", done.stderr, re.MULTILINE)
    if done.returncode not in (0, 1) or not summary:
        sys.exit(f"rewrite {words} failed: {done.stderr[-500:]}")
    return int(summary[1]), int(summary[2] or 0)


def code(path: Path) -> bytes:
    """A comment may move, and an operation on several lines may be joined."""
    return re.sub(rb"//.*|\s", b"", path.read_bytes())


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", type=Path, nargs="+")
    options.add_argument("--sample", type=int, metavar="N", help="try only N kinds of operation")
    options.add_argument("--seed", type=int, default=0)
    arguments = options.parse_args()
    dice = random.Random(arguments.seed)
    files = defaultdict(list)
    for path in sorted(path for folder in arguments.folders for path in folder.rglob("*.mlir")):
        for name in set(NAME.findall(path.read_text(errors="replace"))):
            files[name].append(path)
    names = dice.sample(sorted(files), min(arguments.sample or len(files), len(files)))

    counts: Counter[str] = Counter()
    misses = []
    for name in names:
        originals = dice.sample(files[name], min(FILES_FOR_EACH, len(files[name])))
        with tempfile.TemporaryDirectory() as work:
            copies = [Path(work, f"{number}.mlir") for number in range(len(originals))]
            pairs = list(zip(originals, copies, strict=True))
            for original, copy in pairs:
                shutil.copyfile(original, copy)
            for wording in WORDINGS:
                changed, skipped = rewrite(name, wording, wording, copies)
                counts.update(runs=1, skipped=skipped)
                if changed or any(old.read_bytes() != new.read_bytes() for old, new in pairs):
                    misses.append(f"{wording.replace('OP', name)} in {originals}")
            there = rewrite(name, *SWAP, copies)
            # A swap may mend a fault, and then the way back is rightly refused.
            if there[0] and there == rewrite(name, *SWAP, copies):
                counts.update(swapped=there[0])
                lost = [old for old, new in pairs if code(old) != code(new)]
                misses += [f"{name} swapped twice in {path}" for path in lost]
    print(
        f"{len(names):,} kinds of operation, {counts['runs']:,} rewrites to itself",
        f"({counts['skipped']:,} matches skipped), {counts['swapped']:,} operations swapped twice:",
        f"{len(misses)} misses",
    )
    for miss in misses:
        print(f"  {miss}")
    sys.exit(bool(misses) or not names)


if __name__ == "__main__":
    main()
