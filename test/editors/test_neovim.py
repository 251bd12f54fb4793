import json
import random
import re

import pytest

from expectations import CAPTURES, CONTINUED, NEW_LINES, TEXT_OBJECTS
from harness import ROOT, SAMPLES, position, sample

TEXT = "return table.concat(vim.fn.getline(1, '$'), '\\n') .. '\\n'"


def typing(keys):
    return f"vim.o.report = 999; vim.cmd.normal({{ [==[{keys}]==] }});"


@pytest.mark.parametrize("name", CAPTURES)
def test_captures(home, name):
    text = sample(name)
    places = json.dumps([position(text, before, token) for before, token, _, _ in CAPTURES[name]])
    lua = f"""
        vim.treesitter.get_parser():parse()
        return vim.tbl_map(function(place)
          return table.remove(vim.treesitter.get_captures_at_pos(0, unpack(place))).capture
        end, vim.json.decode('{places}'))"""
    assert home.neovim(name, text, lua) == [capture for _, _, capture, _ in CAPTURES[name]]


@pytest.mark.parametrize("name", CAPTURES)
def test_every_query_compiles(home, name):
    lua = """return vim.tbl_filter(function(kind)
        return vim.treesitter.query.get(vim.bo.filetype, kind) == nil
      end, { 'folds', 'highlights', 'indents', 'injections', 'locals', 'tags', 'textobjects' })"""
    assert home.neovim(name, "", lua) == []


def test_folds_follow_regions_and_start_open(home):
    lua = """
        vim.treesitter.get_parser():parse()
        vim.cmd('normal! zx')
        local closed = vim.fn.foldclosed(13)
        vim.cmd('normal! 13Gzc18Gzc2Gzc')
        return { closed, vim.tbl_map(function(line)
          return { vim.fn.foldclosed(line), vim.fn.foldclosedend(line) }
        end, { 13, 18, 2 }) }"""
    assert home.neovim("a.mlir", sample("loop.mlir"), lua) == [-1, [[12, 15], [17, 19], [1, 4]]]


@pytest.mark.parametrize("name", CAPTURES)
def test_reindenting_restores_the_sample(home, name):
    flat = re.sub(r"(?m)^ +", "", sample(name))
    assert home.neovim(name, flat, "vim.cmd('silent normal! gg=G');" + TEXT) == sample(name)


def random_operation(choose, depth):
    """The lines of an operation, indented as MLIR prints them."""
    if depth == 0:
        return [choose(["%0 = arith.addi %a, %b : i32", "t.op [1] {a}", "// }", 't.op "{"'])]
    first, between, last = choose(
        [
            ("scf.if %c {", "} else {", "}"),
            ('%r:2 = "t.op"() ({', "}, {", "}) : () -> (i1, i1)"),
            ("func.func @f(%a: i1) {", "^next(%b: i1):", "}"),
        ]
    )
    bodies = [
        ["  " + line for _ in range(2) for line in random_operation(choose, choose(range(depth)))]
        for _ in range(2)
    ]
    return [first, *bodies[0], between, *bodies[1], last]


def test_reindenting_restores_any_nesting(home):
    choose = random.Random(1).choice
    text = "".join(line + "\n" for _ in range(10) for line in random_operation(choose, 4))
    ragged = re.sub(r"(?m)^ *(?=.)", lambda _: choose(["", " ", "\t", "     "]), text)
    assert home.neovim("a.mlir", ragged, "vim.cmd('silent normal! gg=G');" + TEXT) == text


@pytest.mark.parametrize(("name", "line_end", "columns"), NEW_LINES)
def test_new_line(home, name, line_end, columns):
    text = sample(name)
    row, _ = position(text, line_end, "\n")
    typed = home.neovim(name, text, typing(f"{row + 1}Go_") + TEXT)
    assert typed.split("\n")[row + 1] == " " * columns + "_"


def test_typing_a_function_from_nothing(home):
    text = "func.func @f() {\n  t.if {\n    t.a : i1\n  }\n^next:\n  return\n}\n"
    keys = "i" + "\\r".join(line.strip() for line in text.splitlines())
    assert home.neovim("a.mlir", "", f'vim.cmd("normal {keys}");' + TEXT) == text


@pytest.mark.parametrize(("name", "at", "keys", "_", "selected"), TEXT_OBJECTS)
def test_text_object(home, name, at, keys, _, selected):
    row, column = position(sample(name), "", at)
    lua = f"vim.fn.cursor({row + 1}, {column + 1});" + typing(f"y{keys}") + "return vim.fn.getreg()"
    assert home.neovim(name, sample(name), lua) == selected


def test_an_absent_object_changes_nothing(home):
    assert home.neovim("a.mlir", "t.op\n", typing("daf") + TEXT) == "t.op\n"


def test_the_users_settings_win(home):
    home.write(
        ".config/nvim/init.lua",
        """vim.o.foldmethod = 'marker'
        vim.keymap.set('o', 'af', 'iw')
        vim.api.nvim_create_autocmd('FileType', { command = 'setlocal sw=3 indentexpr=7' })""",
    )
    lua = (
        "return { vim.o.foldmethod, vim.fn.maparg('af', 'o'), vim.o.shiftwidth, vim.o.indentexpr }"
    )
    assert home.neovim("a.mlir", "", lua) == ["marker", "iw", 3, "7"]


def test_another_plugins_grammar_and_queries_are_not_mixed_in(home):
    home.write(".local/share/nvim/site/parser/mlir.so", "another grammar")
    home.write(".local/share/nvim/site/queries/mlir/highlights.scm", "(another_node) @type")
    lua = """vim.treesitter.get_parser():parse()
        return vim.treesitter.get_captures_at_pos(0, 0, 0)[1].capture"""
    assert home.neovim("a.mlir", "t.op\n", lua) == "function.call"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.mlir", f"func.func @f() {{\n{CONTINUED}}}\n"),
        ("a.mlir", "func.func @f(\n  %a: i1,\n  %b: i1)\n  -> i1 {\n  t.a\n^next:\n  t.b\n}\n"),
        ("a.td", 'def B : Op<"b", [\n  Pure]> {\n  let a = 1;\n}\n'),
    ],
)
def test_typing_continuation_lines(home, name, text):
    keys = "i" + "\\r".join(line.strip() for line in text.replace('"', '\\"').splitlines())
    assert home.neovim(name, "", f'vim.cmd("normal {keys}");' + TEXT) == text


@pytest.mark.parametrize("path", [SAMPLES / "styles.td", ROOT / "examples/pond/Pond.td"])
def test_reindenting_keeps_the_usual_styles_of_ods(home, path):
    text = path.read_text()
    assert home.neovim("a.td", text, "vim.cmd('silent normal! gg=G');" + TEXT) == text


@pytest.mark.parametrize(
    ("at", "left"),
    [("%a", "%b = %c, %d = %e"), ("%b", "%a = %z, %d = %e"), ("%d", "%a = %z, %b = %c")],
)
def test_deleting_an_argument_leaves_a_clean_list(home, at, left):
    text = "t.for iter_args(%a = %z, %b = %c, %d = %e) {}\n"
    lua = f"vim.fn.search('{at}');" + typing("daa") + TEXT
    assert home.neovim("a.mlir", text, lua) == f"t.for iter_args({left}) {{}}\n"


def test_a_marker_is_in_no_fold(home):
    text = "// a\n// b\nt.a\n// -----\n// c\n// d\nt.b\n// e\n// f\n// -----\n\n// g\n// h\n"
    lua = """vim.treesitter.get_parser():parse()
        vim.cmd('normal! zx')
        return vim.tbl_map(vim.fn.foldlevel, vim.fn.range(1, 13))"""
    assert home.neovim("a.mlir", text, lua) == [1, 1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1, 1]


def test_a_description_is_prose_with_coloured_examples(home):
    text = sample("styles.td")
    prose, example = position(text, "Adds `", "two"), position(text, "", "arith.addi")
    lua = f"""vim.treesitter.get_parser():parse(true)
        return {{
          table.remove(vim.treesitter.get_captures_at_pos(0, {prose[0]}, {prose[1]})).lang,
          vim.inspect_pos(0, {example[0]}, {example[1]}).extmarks[1].opts.hl_group,
        }}"""
    assert home.neovim("a.td", text, lua) == ["markdown_inline", "@function.call.mlir"]


@pytest.mark.parametrize("name", ["a.ttir", "a.ttgir"])
def test_tritons_files_are_mlir(home, name):
    assert home.neovim(name, "t.op\n", "return vim.bo.filetype") == "mlir"
