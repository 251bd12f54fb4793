#!/usr/bin/env python3
"""Time `mlir-syntax lsp` beside mlir-lsp-server on 100,000 operations, then alone in a project.

Prints Markdown tables. Runs on Linux, after `cargo build --release -p mlir-syntax`.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OPERATIONS = 100_000
OPENS, KEYS, QUESTIONS = 7, 11, 21
PROJECT_FILES, OPEN_FILES = 1500, 300
INCREMENTAL = 2
NAMES = ("addi", "muli", "xori", "subi")
ALIAS = "!word = i32\n"
USE_OF_POND = """func.func @level(%tank: memref<f32>) {
  %level = pond.load %tank[] : memref<f32> -> f32
  return
}
"""

# The measurements of each row, for each server.
Table = dict[str, dict[str, list[float]]]


def module(functions: int, length: int, prefix: str = "f") -> str:
    def function(number: int) -> str:
        body = "".join(
            f"  %v{i + 1} = arith.{NAMES[i % 4]} %v{i}, %v0 : i32\n" for i in range(length - 1)
        )
        end = f"  return %v{length - 1} : i32\n}}\n"
        return f"func.func @{prefix}{number}(%v0: !word) -> i32 {{\n{body}{end}"

    return ALIAS + "".join(map(function, range(functions)))


def position(text: str, offset: int) -> dict[str, int]:
    line_start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": offset - line_start}


def in_name(text: str, step: int) -> int:
    """An offset in the name of an operand, in a different part of the text at each step."""
    start = len(text) * ((step + 1) * 379 % 990) // 1000
    words = "arith.muli %v"
    return text.index(words, start) + len(words)


class Server:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.folder = folder
        self.texts: dict[str, str] = {}
        self.counter, self.sent, self.received = 0, 0.0, 0.0
        greeting = self.ask("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
        self.takes_edits = greeting["capabilities"]["textDocumentSync"]["change"] == INCREMENTAL
        self.send({"method": "initialized", "params": {}})

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.sent = time.perf_counter()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Any], bool]) -> Any:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            body = self.process.stdout.read(length)
            self.received = time.perf_counter()
            if is_wanted(message := json.loads(body)):
                return message

    def milliseconds(self) -> float:
        """From when the last message was ready to send until the last one had been read."""
        return (self.received - self.sent) * 1000

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        self.counter += 1
        self.send({"id": self.counter, "method": method, "params": params})
        return self.wait_for(lambda it: it.get("id") == self.counter).get("result")

    def faults_after(self, method: str, name: str, document: dict[str, Any], **more: Any) -> int:
        self.counter += 1
        document = {**document, "uri": (self.folder / name).as_uri(), "version": self.counter}
        self.send({"method": method, "params": {"textDocument": document, **more}})
        published = self.wait_for(lambda it: it.get("params", {}).get("version") == self.counter)
        return len(published["params"]["diagnostics"])

    def open(self, name: str, text: str) -> None:
        self.texts[name] = text
        document = {"languageId": "tablegen" if name.endswith(".td") else "mlir", "text": text}
        assert not self.faults_after("textDocument/didOpen", name, document)

    def replace(self, name: str, start: int, end: int, new: str) -> int:
        """Returns the number of faults after it."""
        old = self.texts[name]
        self.texts[name] = old[:start] + new + old[end:]
        change: dict[str, Any] = {"text": self.texts[name]}
        if self.takes_edits:
            span = {"start": position(old, start), "end": position(old, end)}
            change = {"range": span, "text": new}
        return self.faults_after("textDocument/didChange", name, {}, contentChanges=[change])

    def question(self, method: str, name: str, offset: int) -> None:
        here = position(self.texts[name], offset)
        params = {
            "textDocument": {"uri": (self.folder / name).as_uri()},
            "position": here,
            "positions": [here],
            "range": {"start": here, "end": {"line": here["line"] + 60, "character": 0}},
        }
        assert self.ask(f"textDocument/{method}", params), method

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def time_keys(
    servers: dict[str, Server], label: str, slip: str, at: Callable[[str, int], int], table: Table
) -> None:
    """Types `slip` and takes it back. The servers take turns, so a busy machine slows both."""
    for step in range(KEYS):
        for side, server in servers.items():
            offset = at(server.texts["large.mlir"], step)
            assert server.replace("large.mlir", offset, offset, slip)
            table[f"{label}: making a fault (ms)"][side].append(server.milliseconds())
            assert not server.replace("large.mlir", offset, offset + len(slip), "")
            table[f"{label}: mending it (ms)"][side].append(server.milliseconds())


def time_questions(servers: dict[str, Server], table: Table) -> None:
    of_both = ("hover", "definition", "completion")
    for method in (*of_both, "selectionRange", "semanticTokens/range", "foldingRange"):
        for step in range(QUESTIONS):
            for side, server in servers.items():
                if side == "ours" or method in of_both:
                    offset = in_name(server.texts["large.mlir"], step)
                    server.question(method, "large.mlir", offset)
                    table[f"`{method}` (ms)"][side].append(server.milliseconds())


def measure_large_file(commands: dict[str, list[str]], folder: Path, table: Table) -> None:
    (folder / "mlir-syntax.toml").touch()
    for functions, label in (1000, "1,000 functions"), (1, "one function"):
        text = module(functions, OPERATIONS // functions)
        for _ in range(OPENS):
            for side, command in commands.items():
                with Server(command, folder) as server:
                    server.open("large.mlir", text)
                    table[f"Opening {label} (ms)"][side].append(server.milliseconds())
        with ExitStack() as stack:
            servers = {it: stack.enter_context(Server(commands[it], folder)) for it in commands}
            for server in servers.values():
                server.open("large.mlir", text)
            time_keys(servers, f"A key in a name, in {label}", "x", in_name, table)
            for bracket in "({":
                time_keys(servers, f"A stray `{bracket}`, in {label}", bracket, in_name, table)
            if functions > 1:
                time_keys(servers, "A key in an alias", "0", lambda *_: len(ALIAS) - 1, table)
                time_questions(servers, table)
                for side, server in servers.items():
                    table["Memory after those (MB)"][side].append(server.megabytes())


def measure_first_keys(command: list[str], folder: Path, table: Table) -> None:
    """With no settings, the dialects arrive from a search while the keys are typed."""
    text = module(1000, OPERATIONS // 1000)
    for _ in range(OPENS):
        with Server(command, folder) as server:
            server.open("large.mlir", text)
            times = []
            for _ in range(KEYS):
                server.replace("large.mlir", len(text), len(text), "\n")
                times.append(server.milliseconds())
        table["With no settings, the first key (ms)"]["ours"].append(times[0])
        table["With no settings, the slowest key (ms)"]["ours"].append(max(times))
        table["With no settings, the usual key (ms)"]["ours"].extend(times)


def measure_project(command: list[str], folder: Path, table: Table) -> None:
    shutil.copytree(ROOT / "examples/pond/include", folder / "include")
    dialect = (ROOT / "examples/pond/Pond.td").read_text()
    (folder / "Pond.td").write_text(dialect)
    (folder / "mlir-syntax.toml").write_text("dialects = ['Pond.td']\nincludes = ['include']")
    for number in range(PROJECT_FILES):
        text = module(19, 20, f"f{number}_") + module(1, 20, f"add{number}_").removeprefix(ALIAS)
        (folder / f"{number}.mlir").write_text(text + USE_OF_POND)
    with Server(command, folder) as server:
        server.open("0.mlir", (folder / "0.mlir").read_text())
        server.send({"id": "first", "method": "workspace/symbol", "params": {"query": "ad"}})
        started = server.sent
        server.question("hover", "0.mlir", in_name(server.texts["0.mlir"], 0))
        table["A hover behind the first search (ms)"]["ours"].append(server.milliseconds())
        server.wait_for(lambda it: it.get("id") == "first")
        table["The first search for symbols (ms)"]["ours"] = [(server.received - started) * 1000]
        for query in "a", "ad", "add", "add1", "f12":
            assert server.ask("workspace/symbol", {"query": query})
            table["A later search (ms)"]["ours"].append(server.milliseconds())

    for keyword, users in ("`into`", "none"), ("`else`", "all"):
        with Server(command, folder) as server:
            for number in range(OPEN_FILES):
                server.open(f"{number}.mlir", (folder / f"{number}.mlir").read_text())
            server.open("Pond.td", dialect)
            offset = dialect.index(keyword) + 1
            server.replace("Pond.td", offset, offset, "x")
            table["A key in a `.td` file (ms)"]["ours"].append(server.milliseconds())
            # The reply comes once the other files have been brought up to date.
            server.ask("shutdown", {})
            label = f"The work that it leaves, if {users} of the files use the operation (ms)"
            table[label]["ours"].append(server.milliseconds())


def show(table: Table, sides: dict[str, str]) -> None:
    print(f"| | {' | '.join(sides.values())} |\n| --- |{' --: |' * len(sides)}")
    for label, row in table.items():
        cells = (f"{statistics.median(row[it]):,.1f}" if row[it] else "-" for it in sides)
        print(f"| {label} | {' | '.join(cells)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ours", default=str(ROOT / "target/release/mlir-syntax"))
    parser.add_argument("--rival", default="mlir-lsp-server-22")
    arguments = parser.parse_args()
    ours = [arguments.ours, "lsp"]
    table: Table = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as name:
        measure_large_file({"ours": ours, "rival": [arguments.rival]}, Path(name), table)
    show(table, {"ours": "Ours", "rival": "`mlir-lsp-server`"})
    table.clear()
    for measure in measure_first_keys, measure_project:
        with tempfile.TemporaryDirectory() as name:
            measure(ours, Path(name), table)
    show(table, {"ours": "Ours"})


if __name__ == "__main__":
    main()
