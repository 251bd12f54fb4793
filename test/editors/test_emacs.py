import re

import pytest

from expectations import CAPTURES, NEW_LINES
from harness import position, sample

# The text before a token, the token, and its `font-lock-…-face`.
FACES = {
    "loop.mlir": [
        ("// ", "RUN", "preprocessor"),
        ("// ", "CHECK", "doc"),
        ("TODO: ", "unroll", "comment"),
        ("", "func.func", "keyword"),
        ("func ", "@sum", "function-name"),
        ("", "arith.constant", "function-call"),
        ("%n: ", "index", "type"),
        ('"a', "\\0A", "escape"),
    ],
    "ops.td": [("\n", "def", "keyword"), ("class ", "Op", "type"), ("= ", "4", "number")],
}


@pytest.mark.parametrize("name", FACES)
def test_faces(home, name):
    text = sample(name)
    points = [text.index(before + token) + len(before) + 1 for before, token, _ in FACES[name]]
    faces = " ".join(f"(symbol-name (get-text-property {point} 'face))" for point in points)
    shown = home.emacs(name, text, f"(progn (font-lock-ensure) (vector {faces}))")
    assert shown == [f"font-lock-{face}-face" for _, _, face in FACES[name]]


@pytest.mark.parametrize("name", CAPTURES)
def test_reindenting_restores_the_sample(home, name):
    flat = re.sub(r"(?m)^ +", "", sample(name))
    lisp = "(progn (indent-region (point-min) (point-max)) (buffer-string))"
    assert home.emacs(name, flat, lisp) == sample(name)


@pytest.mark.parametrize(("name", "line_end", "columns"), NEW_LINES)
def test_new_line(home, name, line_end, columns):
    row, _ = position(sample(name), line_end, "\n")
    lisp = f"(progn (end-of-line {row + 1}) (newline-and-indent) (current-column))"
    assert home.emacs(name, sample(name), lisp) == columns


def test_typing_a_function_from_nothing(home):
    text = "func.func @f() {\n  t.if {\n    t.a : i1\n  }\n^next:\n  return\n}"
    keys = "\\r".join(line.strip() for line in text.splitlines())
    assert home.emacs("a.mlir", "", f'(progn (execute-kbd-macro "{keys}") (buffer-string))') == text


def test_imenu_lists_the_definitions(home):
    lisp = "(vconcat (mapcar #'car (funcall imenu-create-index-function)))"
    assert home.emacs("ops.td", sample("ops.td"), lisp) == ["Op", "AddOp"]


@pytest.mark.parametrize("name", ["a.ttir", "a.ttgir"])
def test_tritons_files_are_mlir(home, name):
    assert home.emacs(name, "", "(symbol-name major-mode)") == "mlir-ts-mode"
