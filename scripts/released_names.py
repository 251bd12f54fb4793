#!/usr/bin/env python3
"""Fail if a node kind, field, capture, flag or JSON key of the release is gone.

It also fails if a command that the released docs show no longer runs.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAMES = ROOT / "test/released-names.txt"
SESSIONS = ROOT / "test/released-sessions.txt"
JSON_LINES = {
    "check": ["docs/typo.mlir"],
    "find": ["arith.constant", "examples/kernels.mlir"],
    "ops": ["examples/kernels.mlir"],
    "passes": ["examples/chores/passes.log"],
}
TABLEGEN = ["--dump-json", "examples/pond/Pond.td", "-Iexamples/pond/include"]


def grammar_names(root: Path) -> Iterator[str]:
    for grammar, folder in ("mlir", root), ("tablegen", root / "tablegen"):
        for node in json.loads((folder / "src/node-types.json").read_text()):
            if node["named"]:
                yield f"{grammar} node {node['type']}"
                yield from (f"{grammar} field {node['type']}.{f}" for f in node.get("fields", ()))
        for query in (folder / "queries").glob("*.scm"):
            code = re.sub(r'"(?:[^"\\]|\\.)*"|;.*', "", query.read_text())
            captures = re.findall(r"@([a-z][\w.]*)", code)
            yield from (f"{grammar} capture {query.stem} {name}" for name in captures)


def keys(value: object, path: str) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from keys(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from keys(item, f"{path}.{key}")


def command_names(root: Path, program: Path) -> Iterator[str]:
    def run(*words: str) -> str:
        done = subprocess.run([program.resolve(), *words], cwd=root, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(f"mlir-syntax {shlex.join(words)} no longer runs:\n{done.stderr}")
        return done.stdout

    for session in SESSIONS.read_text().splitlines():
        run(*shlex.split(session))
    yield from (
        f"code {code}" for code in re.findall(r"^  ([a-z-]+)  ", run("explain"), re.MULTILINE)
    )
    for command in set(re.findall(r"^  ([a-z]+)  ", run("--help"), re.MULTILINE)) - {"help"}:
        yield f"command {command}"
        for line in re.findall(r"^ {2,6}(-\S+(?: -\S+)?)", run(command, "-h"), re.MULTILINE):
            yield from (f"flag {command} {flag}" for flag in re.findall(r"-[\w-]+", line))
    for command, arguments in JSON_LINES.items():
        for row in run(command, "--json", *arguments).splitlines():
            yield from keys(json.loads(row), f"key {command} ")
    records = json.loads(run("tablegen", *TABLEGEN))
    for name, record in records.items():
        own = [name] if name.startswith("!") else [key for key in record if key.startswith("!")]
        yield from (f"key tablegen {key}" for key in own)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=ROOT, help="a checkout")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/mlir-syntax")
    parser.add_argument("--release", action="store_true", help=f"write {NAMES.name} instead")
    options = parser.parse_args()
    names = {*grammar_names(options.root), *command_names(options.root, options.program)}
    if options.release:
        NAMES.write_text("".join(f"{name}\n" for name in sorted(names)))
    released = NAMES.read_text().splitlines()
    gone = [name for name in released if name not in names]
    print(*(f"gone: {name}\n" for name in gone), end="", sep="")
    print(f"{len(released) - len(gone)} of {len(released)} released names are there")
    return 1 if gone else 0


if __name__ == "__main__":
    sys.exit(main())
