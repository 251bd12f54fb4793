#!/usr/bin/env python3
"""Make each kind of edit to the lit tests in some folders. A test must still pass, or be warned of.

Only tests that pass, and whose RUN lines are pipelines of mlir-opt and FileCheck, are taken. No
other program is run. Exits with 1 if a test breaks in silence.
"""

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from sections import CLI, MLIR_OPT

TOOLS = {"mlir-opt": MLIR_OPT, "FileCheck": "FileCheck-22"}
# Those are flags with which mlir-opt loads a library or writes a file.
UNSAFE = re.compile(r"plugin|^-+o$|^-+o=|reproducer|-dir\b|-to=|file-?name")
# A test for a newer LLVM may send this one into a loop.
SECONDS = 5
KINDRED = [("addi", "subi"), ("muli", "addi"), ("addf", "mulf"), ("mulf", "subf")]

Pipeline = list[list[str]]
# The arguments of an edit to a text, if it has something to edit.
Edit = Callable[[str, random.Random], list[str] | None]


def pipelines(text: str) -> list[Pipeline]:
    """The test's commands, or none if one of them is not of the simple kind."""
    joined = re.sub(r"\\\n\s*//\s*RUN:", " ", text)
    found = []
    for line in re.findall(r"//\s*RUN:(.*)", joined):
        try:
            words = shlex.split(line)
        except ValueError:
            return []
        pipeline: Pipeline = [[]]
        for word in words:
            if word == "|":
                pipeline.append([])
            else:
                pipeline[-1].append(word)
        is_simple = all(command and command[0] in TOOLS for command in pipeline)
        if not is_simple or any(UNSAFE.search(word) for word in words):
            return []
        found.append(pipeline)
    return found


def passes(test: Path) -> bool:
    commands = pipelines(test.read_text())
    for pipeline in commands:
        output = b""
        for tool, *words in pipeline:
            flags = [word.replace("%s", str(test)) for word in words if word != "2>&1"]
            try:
                done = subprocess.run(
                    [TOOLS[tool], *flags],
                    input=output,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT if "2>&1" in words else subprocess.DEVNULL,
                    timeout=SECONDS,
                    cwd=test.parent,
                    env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"},
                )
            except subprocess.TimeoutExpired:
                return False
            if done.returncode:
                return False
            output = done.stdout
    return bool(commands)


def code_of(text: str) -> str:
    return re.sub(r"//.*", "", text)


def renaming(definition: str) -> Edit:
    def edit(text: str, dice: random.Random) -> list[str] | None:
        code = code_of(text)
        names = list(re.finditer(definition, code))
        if not names:
            return None
        name = dice.choice(names)
        line = code.count("\n", 0, name.start(1)) + 1
        return ["rename", "FILE", name[1], "quokka", "--line", str(line), "--in-place"]

    return edit


def kindred(text: str, dice: random.Random) -> tuple[str, str] | None:
    pairs = [(f"arith.{old}", f"arith.{new}") for old, new in KINDRED]
    pairs = [pair for pair in pairs if pair[0] in code_of(text)]
    return dice.choice(pairs) if pairs else None


def migrate(text: str, dice: random.Random) -> list[str] | None:
    pair = kindred(text, dice)
    return ["migrate", *pair, "FILE", "--in-place"] if pair else None


def replace(text: str, dice: random.Random) -> list[str] | None:
    pair = kindred(text, dice)
    if not pair:
        return None
    replacement = dice.choice([f"{pair[1]} $x, $y", "$x", f"{pair[0]} ({pair[1]} $x, $y), $y"])
    return ["rewrite", f"{pair[0]} $x, $y", replacement, "FILE", "--in-place"]


def change_one_function(text: str, dice: random.Random) -> list[str] | None:
    """Swaps two operands, or removes what is unused."""
    parts = re.split(r"func\.func (@\w+)", code_of(text))
    if len(parts) < 3:
        return None
    name, body = dice.choice(list(zip(parts[1::2], parts[2::2], strict=True)))
    inside = ["--inside", f"func.func {name}", "FILE", "--in-place"]
    binary = re.findall(r"= (\w+\.[\w.]+) %\w+, %\w+ :", body)
    if not binary:
        return ["rewrite", "*", "", "--unused", *inside]
    operation = dice.choice(binary)
    return ["rewrite", f"{operation} $x, $y", f"{operation} $y, $x", *inside]


EDITS: dict[str, Edit] = {
    "rename a symbol": renaming(r"(?:func|global|module|sequence)[\w\" ]* (@[\w.$]+)"),
    "rename a value": renaming(r"(%\w+) = "),
    "rename an alias": renaming(r"(?m)^([#!]\w+) = "),
    "migrate": migrate,
    "rewrite a file": replace,
    "rewrite a function": change_one_function,
    "fmt": lambda _text, _dice: ["fmt", "FILE"],
}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", type=Path, nargs="+")
    options.add_argument("--sample", type=int, metavar="N", help="take only N passing tests")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--only", metavar="TEXT", default="", help="only the edits named so")
    options.add_argument("--needless", action="store_true", help="list the needless warnings")
    arguments = options.parse_args()
    paths = sorted(path for folder in arguments.folders for path in folder.rglob("*.mlir"))
    dice = random.Random(arguments.seed)
    dice.shuffle(paths)

    counts: dict[str, Counter[str]] = {kind: Counter() for kind in EDITS if arguments.only in kind}
    misses, taken = [], 0
    for path in paths:
        if taken == arguments.sample:
            break
        text = path.read_text(errors="replace")
        with tempfile.TemporaryDirectory() as work:
            test = Path(work, path.name)
            test.write_text(text)
            if not passes(test):
                continue
            taken += 1
            for kind, count in counts.items():
                words = EDITS[kind](text, dice)
                if not words:
                    continue
                test.write_text(text)
                command = [CLI, *(str(test) if word == "FILE" else word for word in words)]
                done = subprocess.run(command, capture_output=True, text=True, errors="replace")
                if done.returncode not in (0, 1, 2):
                    sys.exit(f"{words} crashed on {path}: {done.stderr[-500:]}")
                if test.read_text() == text:
                    continue
                # A match that is skipped says nothing about the ones that are not.
                skip = r"(?!left as it is)" if words[0] == "rewrite" else ""
                is_warned = bool(re.search(rf"(?m)^warning: {skip}", done.stderr))
                is_broken = not passes(test)
                count.update(edits=1, warned=is_warned, broken=is_broken)
                if is_broken and not is_warned:
                    count.update(silent=1)
                    misses.append(f"{shlex.join(words)} in {path}")
                if is_warned and not is_broken and arguments.needless:
                    print(f"needless: {shlex.join(words)} in {path}")
    print(f"{taken} passing tests")
    for kind, count in counts.items():
        print(
            f"{kind}: {count['edits']} edited, {count['warned']} warned of,",
            f"{count['broken']} broken, {count['silent']} of them in silence",
        )
    for miss in misses:
        print(f"  {miss}")
    sys.exit(bool(misses) or not taken)


if __name__ == "__main__":
    main()
