#!/usr/bin/env python3
"""Holds the types and the verdicts of `mlir-syntax` against mlir-opt, on folders of .mlir files.

Each `// -----` chunk that mlir-opt accepts gives the right types. Then ordinary mistakes are made
in it, one at a time, and mlir-opt says which of them are faults. It fails on a wrong type and on
a false alarm.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from compare_mlir import PLACE, RESULTS, Chunk, Place, Row, ask_mlir_opt, chunks

MEASURES = {
    "typed": "named results that get the right type",
    "truthful": "types of results and operands that are right",
    "quiet": "valid chunks, and harmless changes to them, with no error",
    "caught": "mistakes that mlir-opt rejects and `check` reports",
}
COMMENT = re.compile(rb"//.*")

Change = Callable[[re.Match[bytes], random.Random], bytes]
Verdict = tuple[str, bool, str]


def another_value(match: re.Match[bytes], chance: random.Random) -> bytes:
    nearby = match.string[max(match.start() - 600, 0) : match.end() + 200]
    return bytes(chance.choice(re.findall(rb"%\w+", nearby)))


def misspelt(match: re.Match[bytes], chance: random.Random) -> bytes:
    at = chance.randrange(1, len(match[0]))
    return match[0][:at] + match[0][at + 1 :]


MISTAKES: dict[str, tuple[bytes, Change]] = {
    "element type": (
        rb"(?:\b|(?<=x))(?:[if]\d+|index)\b",
        lambda _, chance: chance.choice([b"i1", b"i32", b"i64", b"f16", b"f32", b"index"]),
    ),
    "dimension": (rb"(?<=[<x])\d+(?=x)", lambda match, _: b"%d" % (int(match[0]) + 1)),
    "missing operand": (rb", %\w+", lambda *_: b""),
    "extra operand": (rb"%\w+(?=[,)\]]| :)", lambda match, _: match[0] + b", " + match[0]),
    "other operand": (rb"%\w+(?=[,)\]]| :)", another_value),
    "missing line": (rb"(?m)^ +[%\w\"].*[^{\n]\n", lambda *_: b"\n"),
    "missing type": (rb"(?m) : \S+$", lambda *_: b""),
    "symbol": (rb"@\w{3,}", misspelt),
    "attribute name": (rb"(?<=[{ ])[a-z]\w{3,}(?= = )", misspelt),
    "keyword": (rb"(?<= )[a-z_]{3,}(?=[ (,])", misspelt),
    "operation name": (rb"(?<=[a-z]\.)[a-z_]{4,}(?= )", misspelt),
}


def mutants(chunk: Chunk, count: int, chance: random.Random) -> Iterator[tuple[Chunk, str]]:
    """Each with what to show for it."""
    code = COMMENT.sub(lambda comment: b" " * len(comment[0]), chunk.text)
    for kind in chance.sample(sorted(MISTAKES), min(count, len(MISTAKES))):
        pattern, change = MISTAKES[kind]
        if matches := list(re.finditer(pattern, code)):
            match = chance.choice(matches)
            text = chunk.text[: match.start()] + change(match, chance) + chunk.text[match.end() :]
            mutant = replace(chunk, text=text, generic=b"")
            yield mutant, f"{kind}: {mutant.quote(mutant.place(match.start())[0])}"


def run_on(command: list[str], settings: str, texts: list[bytes]) -> dict[int, list[Row]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "mlir-syntax.toml").write_text(settings)
        for number, text in enumerate(texts):
            # With a RUN line of our own, no fault counts as expected.
            plain = re.sub(rb"RUN:|XFAIL:", lambda word: word[0].lower(), text)
            Path(folder, f"{number}.mlir").write_bytes(plain + b"\n// RUN: mlir-opt %s\n")
        done = subprocess.run([*command, "--json", folder], capture_output=True)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode(errors="replace"))
    rows = defaultdict(list)
    for row in map(json.loads, done.stdout.splitlines()):
        rows[int(Path(row["file"]).stem)].append(row)
    return rows


def result_types(row: Row) -> list[str | None]:
    return [name for group in row["results"] for name in group["types"]]


def typed_values(
    chunk: Chunk, ours: list[Row], theirs: list[Row]
) -> Iterator[tuple[bool, str | None, list[str | None], str]]:
    """Whether it is a result, our type, MLIR's types for it, and its line."""
    truths: dict[Place, Row] = {}
    for row in theirs:
        if place := PLACE.search(chunk.generic, chunk.generic.rfind(b" loc(", 0, row["end"])):
            truths.setdefault((int(place[1]), int(place[2])), row)
    for row in ours:
        before_name = RESULTS.match(chunk.text, row["start"])
        truth = truths.get(chunk.place(before_name.end())) if before_name else None
        if truth and truth["name"] == row["name"]:
            line = chunk.quote(row["line"])
            for our, their in zip(result_types(row), result_types(truth), strict=False):
                yield True, our, [their], line
            # A custom form may reorder, drop or repeat a value.
            if wanted := [operand["type"] for operand in truth["operands"]]:
                yield from ((False, it["type"], wanted, line) for it in row["operands"])


def as_printed(mlir_opt: str, name: str) -> str:
    probe = f'"t.probe"() {{printed = {name}}} : () -> ()'
    flags = ["--allow-unregistered-dialect", "--mlir-print-local-scope"]
    done = subprocess.run([mlir_opt, *flags], input=probe, capture_output=True, text=True)
    match = re.search(r"\{printed = (.*)\} : \(\) -> \(\)", done.stdout)
    return match[1] if match else name


def judge_types(
    command: list[str], settings: str, mlir_opt: str, valid: list[Chunk]
) -> Iterator[Verdict]:
    # Places are those of the text only where it gives no locations of its own.
    valid = [chunk for chunk in valid if not re.search(rb"\bloc\s*\(", chunk.text)]
    ours = run_on(command, settings, [chunk.text for chunk in valid])
    theirs = run_on(command, settings, [chunk.generic for chunk in valid])
    printed: dict[str, str] = {}
    for number, chunk in enumerate(valid):
        for is_result, our, wanted, line in typed_values(chunk, ours[number], theirs[number]):
            if our and our not in wanted and our not in printed:
                printed[our] = as_printed(mlir_opt, our)
            is_right = our is not None and (our in wanted or printed[our] in wanted)
            if is_result:
                yield "typed", is_right, line
            if our and None not in wanted:
                yield "truthful", is_right, f"{line} [{our}]"


def judge_faults(
    command: list[str], settings: str, cases: list[tuple[Chunk, str]]
) -> Iterator[Verdict]:
    found = run_on(command, settings, [chunk.text for chunk, _ in cases])
    for number, (chunk, shown) in enumerate(cases):
        errors = [row["message"] for row in found[number] if row["severity"] == "error"]
        if chunk.generic:
            yield "quiet", not errors, f"{shown} {errors[:1]}"
        else:
            yield "caught", bool(errors or ("guessed" in settings and found[number])), shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--mlir-opt", default="mlir-opt-22")
    parser.add_argument("--mlir-syntax", default="target/release/mlir-syntax")
    parser.add_argument("--include", default="/usr/lib/llvm-22/include", help="'' for no dialects")
    parser.add_argument("--guessed", action="store_true", help="as init sets LLVM's dialects up")
    parser.add_argument("--mistakes", type=int, default=2, help="how many to try in each chunk")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", type=int, default=5, help="how many to show for each measure")
    arguments = parser.parse_args()
    folders = json.dumps([str(Path(arguments.include).resolve())] if arguments.include else [])
    key = "guessed-dialects" if arguments.guessed else "dialects"
    settings = f"{key} = {folders}\nincludes = {folders}\n"

    def ask(chunk: Chunk) -> Chunk:
        return ask_mlir_opt(arguments.mlir_opt, chunk)

    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.mlir"))
    chance = random.Random(arguments.seed)
    with ThreadPoolExecutor() as pool:
        answered = pool.map(ask, [chunk for file in files for chunk in chunks(file)])
        valid = [chunk for chunk in answered if chunk.generic]
        changed = [it for chunk in valid for it in mutants(chunk, arguments.mistakes, chance)]
        list(pool.map(ask, [chunk for chunk, _ in changed]))
    print(f"mlir-opt accepts {len(valid)} chunks in {len(files)} files")

    cases = [(chunk, chunk.quote(1)) for chunk in valid] + changed
    totals: Counter[str] = Counter()
    misses = defaultdict(list)
    for measure, is_right, shown in [
        *judge_types([arguments.mlir_syntax, "ops"], settings, arguments.mlir_opt, valid),
        *judge_faults([arguments.mlir_syntax, "check"], settings, cases),
    ]:
        totals[measure] += 1
        if not is_right:
            misses[measure].append(shown)
    for measure, meaning in MEASURES.items():
        total, right = totals[measure], totals[measure] - len(misses[measure])
        print(f"{100 * right / max(total, 1):7.2f}%  {right} of {total} {meaning}")
        for miss in misses[measure][: arguments.misses]:
            print(f"          {miss}")
    sys.exit(not valid or bool(misses["truthful"] or misses["quiet"]))


if __name__ == "__main__":
    main()
