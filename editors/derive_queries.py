#!/usr/bin/env python3
"""Write the queries of Helix, Zed and Emacs from each `queries/`, which has Neovim's names."""

import argparse
import json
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
PREDICATE = re.compile(r'\s*\(#([\w-]+)\? @([\w-]+) "((?:[^"\\]|\\.)*)"\)')
EMACS_FUNCTION = """\
(defun {function} (node override start end &rest _)
  (let ((text (treesit-node-text node t)) (case-fold-search nil))
    (when (and {tests})
      (treesit-fontify-with-override
       (treesit-node-start node) (treesit-node-end node) '{face} override start end))))"""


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


def injections(language: str, prose: str) -> list[str]:
    texts = translate(language, "injections", names.INJECTIONS)
    return [text.replace(names.NEOVIM_PROSE, prose) for text in texts]


def helix(language: str) -> dict[str, list[str]]:
    additions = ROOT.glob(f"editors/helix/{language}-indents.scm")
    own = [pattern.renamed(str) for path in additions for pattern in patterns(path.read_text())]
    return {
        "highlights": translate(language, "highlights", names.HELIX_HIGHLIGHTS),
        "indents": translate(language, "indents", names.HELIX_INDENTS) + own,
        "injections": injections(language, names.HELIX_PROSE),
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
        "injections": injections(language, names.ZED_PROSE),
        "outline": [text for text in tags if "@item" in text],
        "textobjects": translate(language, "textobjects", names.ZED_TEXT_OBJECTS),
    }


def emacs_face(capture: str) -> str:
    face = names.EMACS_FACES.get(capture)
    if face is None and "." in capture:
        return emacs_face(capture.rpartition(".")[0])
    return f"font-lock-{names.EMACS_FACES[capture]}-face"


def emacs_test(predicate: str, operand: str) -> str:
    """A predicate as Lisp, about `text`."""
    if predicate == "eq":
        return f'(equal text "{operand}")'
    regexp = re.sub(r"[()|]", r"\\\\\g<0>", operand)
    test = f'(string-match-p "{regexp}" text)'
    return {"match": test, "not-match": f"(not {test})"}[predicate]


def emacs(language: str) -> Iterator[str]:
    """Each Emacs spells predicates its own way, so a pattern that has some calls a function."""
    texts = []
    for number, pattern in enumerate(source(language, "highlights")):
        text = pattern.renamed(emacs_face)
        if predicates := PREDICATE.findall(text):
            face, function = predicates[0][1], f"mlir-syntax-queries--{language}-{number}"
            tests = "\n               ".join(emacs_test(kind, it) for kind, _, it in predicates)
            yield EMACS_FUNCTION.format(function=function, tests=tests, face=face)
            text = PREDICATE.sub("", text).replace(face, function)
        texts.append(json.dumps(" ".join(text.split())))
    queries = "\n    ".join(texts)
    yield f"(defconst mlir-syntax-queries-{language}\n  '({queries}))"


def derived_files() -> Iterator[tuple[Path, str]]:
    parts = [
        ";;; Generated by editors/derive_queries.py. -*- lexical-binding: t -*-",
        "(require 'treesit)",
        *(part for language in GRAMMARS for part in emacs(language)),
        "(provide 'mlir-syntax-queries)\n",
    ]
    yield ROOT / "editors/emacs/mlir-syntax-queries.el", "\n\n".join(parts)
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
