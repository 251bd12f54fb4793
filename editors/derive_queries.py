#!/usr/bin/env python3
"""Write Helix's and Zed's queries from each grammar's `queries/`, which use Neovim's names."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import capture_names as names

ROOT = Path(__file__).resolve().parent.parent
GRAMMARS = {"mlir": "queries", "tablegen": "tablegen/queries"}
BRACKETS = {
    "mlir": ["( )", "[ ]", "{ }", "< >", "{-# #-}"],
    "tablegen": ["( )", "[ ]", "{ }", "< >", "[{ }]"],
}
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|;.*|\s*@[\w.]+|\s+|[()\[\]]|[^\s()\[\]";@]+')


@dataclass(frozen=True)
class Pattern:
    """One top-level pattern of a query, without its comments."""

    tokens: list[str]

    def root_kind(self) -> str:
        return next(token for token in self.tokens if re.match(r"\w", token))

    def renamed(self, rename: Callable[[str], str | None]) -> str:
        """The pattern's text, less the captures that have no name; empty if none has."""
        text = ""
        kept = False
        for token in self.tokens:
            space, _, capture = token.partition("@")
            if not capture or space.strip() or capture.startswith("_"):
                text += token
            elif name := rename(capture):
                text += f"{space}@{name}"
                kept = True
        return text.strip() if kept else ""


def patterns(query: str) -> Iterator[Pattern]:
    tokens: list[str] = []
    depth = 0
    for token in TOKEN.findall(query):
        if token.startswith(";"):
            continue
        if depth == 0 and token[0] in '(["':
            if "".join(tokens).strip():
                yield Pattern(tokens)
            tokens = []
        depth += (token in ("(", "[")) - (token in (")", "]"))
        tokens.append(token)
    if "".join(tokens).strip():
        yield Pattern(tokens)


def source(language: str, kind: str) -> list[Pattern]:
    return list(patterns((ROOT / GRAMMARS[language] / f"{kind}.scm").read_text()))


def translate(language: str, kind: str, table: dict[str, str | None]) -> list[str]:
    """A capture that the table lacks is an error, so that a new one gets a decision."""
    return [pattern.renamed(table.__getitem__) for pattern in source(language, kind)]


def helix_local(pattern: Pattern) -> str:
    """In Helix a definition's capture also says how to colour its references."""
    colour = names.HELIX_LOCAL_COLOURS.get(pattern.root_kind(), "variable")
    return pattern.renamed(lambda name: f"{name}.{colour}" if name == "local.definition" else name)


def zed_outline_name(capture: str) -> str:
    return "item" if capture.startswith("definition.") else capture


def helix(language: str) -> dict[str, list[str]]:
    return {
        "highlights": translate(language, "highlights", names.HELIX_HIGHLIGHTS),
        "indents": translate(language, "indents", names.HELIX_INDENTS),
        "injections": translate(language, "injections", names.INJECTIONS),
        "locals": [helix_local(pattern) for pattern in source(language, "locals")],
        "textobjects": translate(language, "textobjects", names.HELIX_TEXT_OBJECTS[language]),
    }


def zed(language: str) -> dict[str, list[str]]:
    brackets = [pair.split() for pair in BRACKETS[language]]
    tags = [pattern.renamed(zed_outline_name) for pattern in source(language, "tags")]
    return {
        "brackets": [f'("{left}" @open "{right}" @close)' for left, right in brackets],
        "highlights": translate(language, "highlights", names.ZED_HIGHLIGHTS),
        "indents": [f'(_ "{left}" "{right}" @end) @indent' for left, right in brackets],
        "injections": translate(language, "injections", names.INJECTIONS),
        "outline": [text for text in tags if "@item" in text],
        "textobjects": translate(language, "textobjects", names.ZED_TEXT_OBJECTS),
    }


def derived_files() -> Iterator[tuple[Path, str]]:
    for language, origin in GRAMMARS.items():
        header = f"; Generated from {origin}/ by editors/derive_queries.py."
        for folder, queries in ("helix/queries", helix(language)), ("zed/languages", zed(language)):
            for kind, texts in queries.items():
                path = ROOT / "editors" / folder / language / f"{kind}.scm"
                yield path, "\n\n".join([header, *filter(None, texts)]) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only list the files that are stale")
    check = parser.parse_args().check
    stale = {
        path: text
        for path, text in derived_files()
        if not path.exists() or path.read_text() != text
    }
    for path, text in stale.items():
        print("stale:" if check else "writing", path.relative_to(ROOT))
        if not check:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
