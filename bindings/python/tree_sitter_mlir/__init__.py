"""MLIR grammar for tree-sitter."""

from importlib.resources import files
from typing import Final

from ._binding import language

__all__ = [
    "FOLDS_QUERY",
    "HIGHLIGHTS_QUERY",
    "INDENTS_QUERY",
    "INJECTIONS_QUERY",
    "LOCALS_QUERY",
    "TAGS_QUERY",
    "TEXTOBJECTS_QUERY",
    "language",
]


def _query(kind: str) -> str:
    return (files(__name__) / "queries" / f"{kind}.scm").read_text(encoding="utf-8")


FOLDS_QUERY: Final = _query("folds")
HIGHLIGHTS_QUERY: Final = _query("highlights")
INDENTS_QUERY: Final = _query("indents")
INJECTIONS_QUERY: Final = _query("injections")
LOCALS_QUERY: Final = _query("locals")
TAGS_QUERY: Final = _query("tags")
TEXTOBJECTS_QUERY: Final = _query("textobjects")
