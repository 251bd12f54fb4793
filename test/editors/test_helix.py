import re

import pytest

from expectations import CAPTURES, CONTINUED, NEW_LINES, TEXT_OBJECTS
from harness import ROOT, Helix, position, sample

CONFIG = """
[editor]
gutters = []
true-color = true
lsp.enable = false
[keys.insert]
C-q = "normal_mode"
[keys.normal]
C-q = "no_op"
"""


@pytest.fixture(autouse=True)
def configured(home):
    home.write(".config/helix/config.toml", CONFIG)


@pytest.mark.parametrize("name", CAPTURES)
def test_captures(home, name):
    queries = "".join(
        path.read_text() for path in ROOT.glob("editors/helix/queries/*/highlights.scm")
    )
    captures = sorted(set(re.findall(r" @([\w.]+)", queries)))
    by_colour = {f"#1020{index:02x}": capture for index, capture in enumerate(captures)}
    theme = "".join(f'"{capture}" = "{colour}"\n' for colour, capture in by_colour.items())
    home.write(".config/helix/themes/captures.toml", theme + '"ui.selection" = { bg = "#000000" }')
    home.write(".config/helix/config.toml", 'theme = "captures"' + CONFIG)
    text = sample(name)
    with Helix(home, name, text) as helix:
        colours = helix.colours()
    places = [position(text, before, token) for before, token, _, _ in CAPTURES[name]]
    shown = [by_colour.get(colours[row][column]) for row, column in places]
    assert shown == [capture for _, _, _, capture in CAPTURES[name]]


@pytest.mark.parametrize(("name", "line_end", "columns"), NEW_LINES)
@pytest.mark.parametrize("keys", ["o", "A\r"])
def test_new_line(home, name, line_end, columns, keys):
    row, _ = position(sample(name), line_end, "\n")
    with Helix(home, name, sample(name)) as helix:
        typed = helix.edit(f"{row + 1}gg{keys}_")
    assert typed.split("\n")[row + 1] == " " * columns + "_"


@pytest.mark.parametrize(("name", "at", "_", "keys", "selected"), TEXT_OBJECTS)
def test_text_object(home, name, at, _, keys, selected):
    text = sample(name)
    row, column = position(text, "", at)
    with Helix(home, name, text) as helix:
        assert helix.edit(f"{row + 1}gg{'l' * column}m{keys}d") == text.replace(selected, "", 1)


def typed_in_a_function(home, lines):
    with Helix(home, "a.mlir", "func.func @f() {\n}\n") as helix:
        text = helix.edit("o" + "\r".join(line.strip() for line in lines.splitlines()))
    return text.removeprefix("func.func @f() {\n").removesuffix("}\n")


def test_an_operation_without_its_type_goes_on(home):
    assert typed_in_a_function(home, CONTINUED) == CONTINUED


@pytest.mark.parametrize("line", ["to %b : f32", ": f32", "%b : f32", "^next:"])
def test_a_line_that_could_not_be_foreseen_causes_no_drift(home, line):
    assert typed_in_a_function(home, f"t.op %a\n{line}\nt.last").endswith("\n  t.last\n")
