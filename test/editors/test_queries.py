"""The queries that `tree-sitter test` has no assertions for, and those derived for Zed."""

import ctypes

import pytest
from tree_sitter import Language, Parser, Query, QueryCursor

from harness import ROOT, sample

# A grammar can only be loaded from a shared library by its address.
pytestmark = pytest.mark.filterwarnings("ignore:int argument support is deprecated")


@pytest.fixture(scope="module")
def captures(installed):
    def run(path, text, name="mlir"):
        (library,) = installed.path.glob(f".local/**/parser/{name}.so")
        function = ctypes.CDLL(library)[f"tree_sitter_{name}"]
        function.restype = ctypes.c_void_p
        language = Language(function())
        query = Query(language, (ROOT / path).read_text())
        found = QueryCursor(query).captures(Parser(language).parse(text.encode()).root_node)
        return {
            capture: [node.text.decode() for node in sorted(set(nodes), key=lambda n: n.byte_range)]
            for capture, nodes in found.items()
        }

    return run


def test_locals(captures):
    found = captures(
        "queries/locals.scm", "func.func @f(%a: i1) { %r:2 = t.for %i = %a { t.use %r#1 } }"
    )
    assert found["local.definition"] == ["%a", "%r", "%r:2", "%i"]
    found = captures("queries/locals.scm", "t.scope { t.use %a, %r#1 }")
    assert found["local.reference"] == ["%a", "%r", "%r#1"]
    assert found["local.scope"] == ["t.scope { t.use %a, %r#1 }", "{ t.use %a, %r#1 }"]


def test_only_marked_comments_are_injected(captures):
    found = captures("queries/injections.scm", sample("loop.mlir"))
    assert found == {"injection.content": ["// TODO: unroll"]}


def test_folds(captures):
    text = "t.a {k = [1]} {\n t.b\n^b: t.c dense<1> }\n{-# r: {} #-}"
    assert captures("queries/folds.scm", text)["fold"] == [
        "{k = [1]}",
        "[1]",
        "{\n t.b\n^b: t.c dense<1> }",
        "^b: t.c dense<1>",
        "dense<1>",
        "{-# r: {} #-}",
        "{}",
    ]


@pytest.mark.parametrize(
    ("language", "name", "outline"),
    [("mlir", "loop.mlir", ["@sum", "@other"]), ("tablegen", "ops.td", ["Op", "name", "AddOp"])],
)
def test_zed_queries(captures, language, name, outline):
    folder = ROOT / "editors/zed/languages" / language
    found = {path.stem: captures(path, sample(name), language) for path in folder.glob("*.scm")}
    assert found["outline"]["name"] == outline
    assert len(found["outline"]["item"]) == len(outline)
    assert len(found["brackets"]["open"]) == len(found["brackets"]["close"])
    assert "}" in found["indents"]["end"]
    assert {"0", "4"} & set(found["highlights"]["number"])
    assert len(found["textobjects"]["function.around"]) == (2 if language == "mlir" else 1)
    assert "injections" in found
