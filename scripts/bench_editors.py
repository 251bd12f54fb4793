#!/usr/bin/env python3
"""Time how long Helix takes to show a file, with our queries and with a trivial one.

Needs Linux, and hx and tmux on PATH.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RUNS = 15


def seconds_to_open(home: Path, file: Path) -> tuple[float, float]:
    """Elapsed time, and processor time, which other work on the machine disturbs less."""
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "COLORTERM": "truecolor"}

    def tmux(*arguments: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(home / "tmux"), *arguments]
        return subprocess.check_output(command, env=env, text=True)

    # The first session keeps the server's own start out of the measure.
    tmux("new-session", "-d", "cat")
    try:
        start = time.perf_counter()
        tmux("new-session", "-d", "-s", "helix", "hx", str(file))
        while " NOR " not in tmux("capture-pane", "-p", "-t", "helix"):
            time.sleep(0.002)
        elapsed = time.perf_counter() - start
        process = tmux("display-message", "-p", "-t", "helix", "#{pane_pid}").strip()
        threads = Path("/proc", process).glob("task/*/schedstat")
        return elapsed, sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9
    finally:
        tmux("kill-server")
        (home / "tmux").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=ROOT / "examples/kernels.mlir")
    file = parser.parse_args().file.resolve(strict=True)
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as trivial:
        for home in ours, trivial:
            env = {"HOME": home, "PATH": os.environ["PATH"]}
            subprocess.check_output([ROOT / "editors/install", "helix"], env=env)
        for query in Path(trivial).rglob("*.scm"):
            query.write_text('"{" @punctuation' if query.stem == "highlights" else "")
        runs = [
            [seconds_to_open(Path(home), file) for home in (ours, trivial)] for _ in range(RUNS)
        ]
    for index, clock in enumerate(["elapsed", "processor"]):
        full, bare = (statistics.median(run[side][index] for run in runs) for side in (0, 1))
        print(f"{clock}: ours {full:.3f} s, trivial {bare:.3f} s, added {full - bare:.3f} s")


if __name__ == "__main__":
    main()
