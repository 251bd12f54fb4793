#!/usr/bin/env python3
"""Seeds ordinary mistakes in .td files, and holds `mlir-syntax check` against mlir-tblgen.

Each mistake is one small edit to one record. mlir-tblgen judges it with the generators for that
kind of record. The status is 1 if fewer than 90% of the refused mistakes get an error, or if a
text that mlir-tblgen accepts gets one. The files are not changed.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TARGET = 0.9
GENERATORS = {
    "Op": ["op-defs"],
    "TypeDef": ["typedef-defs"],
    "AttrDef": ["attrdef-defs"],
    "EnumInfo": ["enum-decls", "enum-defs"],
    "OpInterface": ["op-interface-decls"],
    "TypeInterface": ["type-interface-decls"],
    "AttrInterface": ["attr-interface-decls"],
    "PassBase": ["pass-decls"],
    "Pattern": ["rewriters"],
}
# What marks a file that may define records of each kind.
SIGNS = ["let arguments", "let parameters", "Case<", "InterfaceMethod<", r"Pass<", r"\bPat(tern)?<"]
STATEMENT = re.compile(
    r"^def\b.*?(?=^(?:def|class|multiclass|foreach|let|#\w+)\b|\Z)", re.MULTILINE | re.DOTALL
)
PROSE = re.compile(
    r"//[^\n]*|let (?:description|summary|extra\w+) *= *(?:\[\{.*?\}\]|\"[^\n]*\")", re.DOTALL
)

Edit = Callable[[re.Match[str], str, random.Random], str]


def always(text: str) -> Edit:
    return lambda match, _record, _dice: match.expand(text)


def one_of(*texts: str) -> Edit:
    return lambda _match, _record, dice: dice.choice(texts)


def another_name(_match: re.Match[str], record: str, dice: random.Random) -> str:
    return str(dice.choice(re.findall(r"\$[a-zA-Z]\w*", record)))


NAME = r"\$[a-zA-Z]\w*"
MISTAKES: dict[str, tuple[str, Edit]] = {
    "misspelt $name": (NAME, always(r"\g<0>x")),
    "another $name": (NAME, another_name),
    "reserved $name": (rf"(?<=:){NAME}", one_of("$operands", "$attributes", "$type", "$regions")),
    "lost $name": (rf":? ?{NAME}", always("")),
    "lost argument": (rf"(?:(?:[\w<>]+|\"[^\"\n]*\"):)?{NAME},\s*", always("")),
    "extra argument": (rf"{NAME}(?=\s*\))", always(r"\g<0>, I32:$extra")),
    "wrong constraint": (
        r"(?:\b\w+|\"[^\"\n]*\")(?=:\$)",
        one_of("I32", "I32Attr", '"int"', "Variadic<I32>"),
    ),
    "lost wrapper": (
        r"\b(?:Optional|Variadic|OptionalAttr|OptionalParameter)<([^<>,]*)>",
        always(r"\1"),
    ),
    "wrong list": (r"(?<=\()(?:ins|outs|region)\b", one_of("ins", "outs")),
    "lost field": (r"let \w+ *= *(?:\[\{.*?\}\]|\"[^\n]*\"|[^;\"{]*);", always("")),
    "extra field": (
        r"(?=let (?:assemblyFormat|parameters))",
        one_of("let hasCustomAssemblyFormat = 1; ", "let skipDefaultBuilders = 1; "),
    ),
    "lost mark": (r"\^|(?<=\))\?|`|attr-dict", always("")),
    "joined literal": (r"`([^\w` ])`", always(r"`\1\1`")),
    "lost trait": (r"(?<=[\[ ])[A-Z]\w+,\s*(?=[A-Z])", always("")),
    "misspelt name": (r"\b[A-Z]\w{4,}(?=[<,\] ])", always(r"\g<0>x")),
    "lost string": (r"\"[^\"\n]*\",\s*", always("")),
}


@dataclass
class Seed:
    path: Path
    kind: str
    mistake: str
    line: int
    text: str
    flags: list[str]


class Tools:
    def __init__(self, options: argparse.Namespace) -> None:
        self.command, self.tblgen = options.command, options.tblgen
        self.includes = [f"-I{folder}" for folder in [*options.include, options.llvm]]

    def run(self, words: list[str], path: Path, text: str) -> subprocess.CompletedProcess[str]:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, path.name)
            copy.write_text(text)
            return subprocess.run(
                [*words, *self.includes, f"-I{path.parent}", copy],
                capture_output=True,
                text=True,
                errors="replace",
                env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"},
                check=False,
            )

    def refusal(self, seed: Seed) -> str | None:
        for generator in GENERATORS[seed.kind]:
            done = self.run([self.tblgen, f"-gen-{generator}", *seed.flags], seed.path, seed.text)
            if done.returncode:
                said = re.search(r"error: (.*)", done.stderr)
                return said[1] if said else "it crashes"
            # For some mistakes it crashes on one run, and prints stray memory on the next.
            if "\ufffd" in done.stdout and "\ufffd" not in seed.text:
                return "it writes bytes that are not text"
        return None

    def errors(self, path: Path, text: str) -> list[str]:
        done = self.run([self.command, "check", "--json"], path, text)
        faults = map(json.loads, done.stdout.splitlines())
        return [f"{it['line']}: {it['message']}" for it in faults if it["severity"] == "error"]

    def seeds(self, path: Path, count: int) -> list[Seed]:
        """None, if mlir-tblgen does not take the file by itself."""
        text, dice = path.read_text(errors="replace"), random.Random(path.name)
        dump = self.run([self.command, "tablegen", "--dump-json"], path, text)
        if dump.returncode:
            return []
        by_mistake: dict[str, list[Seed]] = {}
        for seed in mistakes(path, text, json.loads(dump.stdout), dice):
            by_mistake.setdefault(seed.mistake, []).append(seed)
        chosen = (
            [dice.choice(alike) for alike in dice.choices(list(by_mistake.values()), k=count)]
            if by_mistake
            else []
        )
        clean = {(it.kind, *it.flags): Seed(path, it.kind, "", 0, text, it.flags) for it in chosen}
        judged = {key for key, seed in clean.items() if self.refusal(seed) is None}
        return [seed for seed in chosen if (seed.kind, *seed.flags) in judged]


def mistakes(
    path: Path, text: str, records: dict[str, dict[str, object]], dice: random.Random
) -> Iterator[Seed]:
    """One of each mistake in a few of the file's records."""
    statements = list(STATEMENT.finditer(text))
    for statement in dice.sample(statements, min(len(statements), 20)):
        name = re.match(r"def\s*(\w*)", statement[0])
        record = records.get(name[1] if name else "", {})
        classes = record.get(
            "!superclasses", ["Pattern"] if re.search(SIGNS[-1], statement[0]) else []
        )
        kind = next((it for it in GENERATORS if isinstance(classes, list) and it in classes), None)
        if kind is None:
            continue
        flags, dialect = [], record.get("opDialect") or record.get("dialect")
        if kind in ("TypeDef", "AttrDef") and isinstance(dialect, dict):
            flags = [f"-{kind.lower()}s-dialect={records[dialect['def']]['name']}"]
        code = PROSE.sub(lambda it: " " * len(it[0]), statement[0])
        for mistake, (pattern, edit) in MISTAKES.items():
            if places := list(re.finditer(pattern, code, re.DOTALL)):
                place = dice.choice(places)
                start, end = statement.start() + place.start(), statement.start() + place.end()
                changed = text[:start] + edit(place, code, dice) + text[end:]
                yield Seed(path, kind, mistake, text.count("\n", 0, start) + 1, changed, flags)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="+", type=Path, help="of .td files; each is also an include folder"
    )
    parser.add_argument(
        "-I", "--include", action="append", default=[], help="another include folder"
    )
    parser.add_argument(
        "--files", type=int, default=20, help="how many files to take for each kind of record"
    )
    parser.add_argument("--each", type=int, default=6, help="how many mistakes to seed in a file")
    parser.add_argument("--llvm", default="/usr/lib/llvm-22/include")
    parser.add_argument("--tblgen", default="/usr/lib/llvm-22/bin/mlir-tblgen")
    parser.add_argument("--command", default="target/release/mlir-syntax")
    options = parser.parse_args()
    options.include += options.folders
    tools, dice = Tools(options), random.Random(0)
    texts = {
        path: path.read_text(errors="replace")
        for it in options.folders
        for path in sorted(it.rglob("*.td"))
    }
    paths: set[Path] = set()
    for sign in SIGNS:
        fitting = [path for path, text in texts.items() if re.search(sign, text)]
        paths.update(dice.sample(fitting, min(len(fitting), options.files)))

    def judge(path: Path) -> list[tuple[Seed, str | None, list[str]]]:
        return [
            (it, tools.refusal(it), tools.errors(path, it.text))
            for it in tools.seeds(path, options.each)
        ]

    refused, caught = Counter[str](), Counter[str]()
    accepted = false_errors = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for seed, refusal, errors in (
            it for verdicts in pool.map(judge, sorted(paths)) for it in verdicts
        ):
            place = f"{seed.path}:{seed.line}: {seed.mistake}"
            if refusal is None:
                accepted += 1
                false_errors += bool(errors)
                if errors:
                    print(f"false error  {place}: {errors[0]}")
                continue
            refused[seed.kind] += 1
            caught[seed.kind] += bool(errors)
            if not errors:
                print(f"missed       {place}: {refusal[:150]}")
    for kind, count in refused.items():
        print(f"{kind:14}{caught[kind]:5} of {count}")
    print(f"caught {caught.total()} of {refused.total()} refused mistakes")
    print(f"{false_errors} errors on {accepted} accepted ones")
    sys.exit(false_errors > 0 or not refused or caught.total() < TARGET * refused.total())


if __name__ == "__main__":
    main()
