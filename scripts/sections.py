"""The sections of test files, and what mlir-opt makes of them."""

import os
import random
import re
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

CLI = os.environ.get(
    "MLIR_SYNTAX", str(Path(__file__).resolve().parent.parent / "target/release/mlir-syntax")
)
MLIR_OPT = os.environ.get("MLIR_OPT", "mlir-opt-22")
MARKER = "// -----\n"
BATCH = 100
SAMPLE_HELP = "take only so many, always the same ones"

Item = TypeVar("Item")


@dataclass
class Section:
    place: str
    text: str
    generic: str


def sample(items: list[Item], count: int | None) -> list[Item]:
    """At most `count` of the items, in their order."""
    if count is None or count >= len(items):
        return items
    return [items[at] for at in sorted(random.Random(0).sample(range(len(items)), count))]


def printed(texts: Sequence[str], *flags: str, tool: str = MLIR_OPT) -> list[str]:
    """What the tool prints for each text, or nothing where it refuses one."""

    def batch(texts: Sequence[str]) -> list[str]:
        options = ["--split-input-file", "--allow-unregistered-dialect", "--mlir-disable-threading"]
        done = subprocess.run(
            [tool, *options, *flags],
            input=MARKER.join(text + "\n" for text in texts),
            capture_output=True,
            text=True,
            errors="replace",
            env=os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"},
        )
        parts = done.stdout.split(MARKER)
        if done.returncode in (0, 1) and len(parts) == len(texts):
            return [part.strip() + "\n" if part.strip() else "" for part in parts]
        # One of them crashed it.
        middle = len(texts) // 2
        return batch(texts[:middle]) + batch(texts[middle:]) if middle else [""]

    batches = [texts[start : start + BATCH] for start in range(0, len(texts), BATCH)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [text for done in pool.map(batch, batches) for text in done]


def written(folders: Sequence[Path]) -> list[tuple[str, str]]:
    """The place and the text of each section, without its RUN lines."""
    found = []
    for path in sorted(path for folder in folders for path in folder.rglob("*.mlir")):
        whole = re.sub(r"//\s*RUN:.*", "//", path.read_text(errors="replace"))
        for number, text in enumerate(re.split(r"// -----.*\n", whole)):
            if "// ---" not in text:
                found.append((f"{path}#{number}", text))
    return found


def accepted(folders: Sequence[Path]) -> list[Section]:
    """The sections that mlir-opt accepts."""
    found = written(folders)
    generic = printed([text for _, text in found], "--mlir-print-op-generic")
    return [Section(*at, form) for at, form in zip(found, generic, strict=True) if form]
