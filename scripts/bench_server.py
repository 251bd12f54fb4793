#!/usr/bin/env python3
"""Time `mlir-syntax lsp` beside mlir-lsp-server, on 100,000 operations in 1,000 functions.

Prints a Markdown table. Runs on Linux, after `cargo build --release -p mlir-syntax`.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
FUNCTIONS, OPERATIONS = 1000, 100
LINES = OPERATIONS + 2
OPENS, KEYS, QUESTIONS = 7, 21, 51
INCREMENTAL = 2
NAMES = ("addi", "muli", "xori", "subi")


def module() -> str:
    def function(number: int) -> str:
        body = "".join(
            f"  %v{i + 1} = arith.{NAMES[i % 4]} %v{i}, %v0 : i32\n" for i in range(OPERATIONS - 1)
        )
        end = f"  return %v{OPERATIONS - 1} : i32\n}}\n"
        return f"func.func @f{number}(%v0: i32) -> i32 {{\n{body}{end}"

    return "".join(map(function, range(FUNCTIONS)))


def place(step: int) -> dict[str, int]:
    """After the `%v` of `%v50 = arith.muli %v49, …`, in a different function at each step."""
    return {"line": step * 379 % FUNCTIONS * LINES + 50, "character": len("  %v50 = arith.muli %v")}


class Server:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.document = {"uri": (folder / "large.mlir").as_uri()}
        self.counter, self.sent, self.text = 0, 0.0, ""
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
            message = json.loads(self.process.stdout.read(length))
            if is_wanted(message):
                return message

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        self.counter += 1
        self.send({"id": self.counter, "method": method, "params": params})
        return self.wait_for(lambda it: it.get("id") == self.counter).get("result")

    def faults_after(self, method: str, document: dict[str, Any], **more: Any) -> int:
        self.counter += 1
        document = {**self.document, **document, "version": self.counter}
        self.send({"method": method, "params": {"textDocument": document, **more}})
        published = self.wait_for(lambda it: it.get("params", {}).get("version") == self.counter)
        return len(published["params"]["diagnostics"])

    def open(self, text: str) -> None:
        self.text = text
        assert not self.faults_after("textDocument/didOpen", {"languageId": "mlir", "text": text})

    def key(self, step: int) -> None:
        """An even step misspells a name, and the next one mends it."""
        start, is_slip = place(step // 2), step % 2 == 0
        end = {**start, "character": start["character"] + (not is_slip)}
        change = {"range": {"start": start, "end": end}, "text": "x" * is_slip}
        if not self.takes_edits:
            lines = self.text.split("\n")
            line, at = lines[start["line"]], start["character"]
            lines[start["line"]] = line[:at] + "x" * is_slip + line[at:]
            change = {"text": "\n".join(lines)}
        faults = self.faults_after("textDocument/didChange", {}, contentChanges=[change])
        assert bool(faults) == is_slip

    def question(self, method: str, step: int) -> None:
        params = {"textDocument": self.document, "position": place(step)}
        assert self.ask(f"textDocument/{method}", params)

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024

    def milliseconds(self, action: Callable[..., None], *arguments: Any) -> float:
        """From when the action's message is ready to send."""
        action(*arguments)
        return (time.perf_counter() - self.sent) * 1000


def measure(command: list[str], edits: int) -> dict[str, str]:
    text, opens, rows = module(), [], {}
    with tempfile.TemporaryDirectory() as name:
        Path(name, "mlir-syntax.toml").touch()
        for _ in range(OPENS):
            with Server(command, Path(name)) as server:
                opens.append(server.milliseconds(server.open, text))
        rows["Opening"] = f"{statistics.median(opens):,.0f} ms"
        with Server(command, Path(name)) as server:
            server.open(text)
            keys = [server.milliseconds(server.key, step) for step in range(2 * KEYS)]
            for label, times in ("misspells", keys[::2]), ("mends", keys[1::2]):
                rows[f"A key that {label} a name"] = f"{statistics.median(times):,.1f} ms"
            for method in "hover", "definition", "completion":
                times = [
                    server.milliseconds(server.question, method, step) for step in range(QUESTIONS)
                ]
                rows[method.capitalize()] = f"{statistics.median(times):,.2f} ms"
            for step in range(2 * KEYS, edits):
                server.key(step)
                if step + 1 in (100, 10_000):
                    rows[f"Memory after {step + 1:,} edits"] = f"{server.megabytes():,.0f} MB"
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ours", default=str(ROOT / "target/release/mlir-syntax"))
    parser.add_argument("--rival", default="mlir-lsp-server-22")
    arguments = parser.parse_args()
    ours, rival = measure([arguments.ours, "lsp"], 10_000), measure([arguments.rival], 100)
    print("| | Ours | `mlir-lsp-server` |\n| --- | --: | --: |")
    for label, figure in ours.items():
        print(f"| {label} | {figure} | {rival.get(label, '-')} |")


if __name__ == "__main__":
    main()
