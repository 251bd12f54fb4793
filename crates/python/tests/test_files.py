import json
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import mlir_syntax
import pytest

COMMAND = Path(sysconfig.get_path("scripts"), "mlir-syntax")
ADD_ZERO = """func.func @f(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %a, %zero : i32
  return %sum : i32
}
"""
PATTERN = "arith.addi $x, (arith.constant 0)"


def rows_of(*arguments):
    done = subprocess.run([COMMAND, *arguments], capture_output=True, text=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def pond(root):
    folder = root / "examples/pond"
    settings = f"dialects = ['{folder}/Pond.td']\nincludes = ['{folder}/include']\n"
    Path("mlir-syntax.toml").write_text(settings)
    return folder


def test_check_gives_the_answers_of_the_command(pond):
    path = Path("faults.mlir")
    path.write_bytes(b"\xef\xbb\xbf" + (pond / path).read_bytes().replace(b"\n", b"\r\n"))
    keys = "code", "severity", "message", "start", "end", "line", "column"
    ours = [[getattr(fault, key) for key in keys] for fault in mlir_syntax.open(path).check()]
    assert ours == [[row[key] for key in keys] for row in rows_of("check", "--json", path)] != []


def test_operations_are_those_of_the_command(pond):
    path = pond / "ripple.mlir"
    ours = [
        (op.name, op.start, op.line, [it.name for it in op.operands])
        for op in mlir_syntax.open(path).operations()
    ]
    assert ours == [
        (row["name"], row["start"], row["line"], [it["name"] for it in row["operands"]])
        for row in rows_of("ops", "--json", path)
    ]


def test_a_project_is_named_or_found(pond):
    text = (pond / "ripple.mlir").read_text()
    assert "pond" in mlir_syntax.parse(text).undefined
    named = mlir_syntax.Project(dialects=[pond / "Pond.td"], includes=[pond / "include"])
    for project in named, mlir_syntax.Project("."):
        assert "pond" not in mlir_syntax.parse(text, project=project).undefined


def test_find_and_rewrite():
    file = mlir_syntax.parse(ADD_ZERO)
    [match] = file.find(PATTERN, inside="func.func", type="i32")
    assert (match.holes, match.operation.line) == ({"x": "%a"}, 3)
    assert file.find(PATTERN, unused=True) == []
    assert "return %a : i32" in file.rewrite(PATTERN, "$x").text
    assert file.text == ADD_ZERO


def test_a_test_line_that_may_break_is_a_warning():
    test = f"// RUN: mlir-opt %s | FileCheck %s\n// CHECK: arith.addi\n{ADD_ZERO}"
    with pytest.warns(mlir_syntax.MlirWarning, match="<text>:2:"):
        mlir_syntax.parse(test).rewrite(PATTERN, "$x")


def test_format_and_diff():
    file = mlir_syntax.parse(ADD_ZERO)
    assert mlir_syntax.parse(ADD_ZERO.replace(", ", " ,")).format().text == ADD_ZERO
    assert file.diff(mlir_syntax.parse(ADD_ZERO.replace("%sum", "%other"))) == ""
    changed = file.diff(mlir_syntax.parse(ADD_ZERO.replace("addi", "muli")))
    assert re.findall(r"^([-+]) .*(arith\.\w+)", changed, re.M) == [
        ("-", "arith.addi"),
        ("+", "arith.muli"),
    ]


def test_a_pass_log():
    header = "// -----// IR Dump After {} //----- //\n"
    bodies = {"CSE (cse)": ADD_ZERO, "Fold (fold)": ADD_ZERO.replace("addi", "muli")}
    Path("log").write_text("".join(header.format(it) + body for it, body in bodies.items()))
    first, second = mlir_syntax.passes("log")
    assert (first.name, first.changed) == ("CSE", None)
    assert (second.argument, second.function, second.changed) == ("fold", "@f", True)
    assert [op.name for op in second.parse().operations()][2] == "arith.muli"
    assert second.diff() == subprocess.check_output(
        [COMMAND, "passes", "log", "--diff", "2"], text=True
    )


def test_tablegen_records():
    Path("a.td").write_text("class C<int n> { int twice = !mul(n, 2); }\ndef A : C<21>;\n")
    assert mlir_syntax.tablegen("a.td")["A"]["twice"] == 42


def test_each_exception_names_its_place():
    Path("bad.td").write_text("def A;\ndef B : Missing;\n")
    with pytest.raises(mlir_syntax.TableGenError, match=r"bad\.td:2:9: ") as caught:
        mlir_syntax.tablegen("bad.td")
    assert (caught.value.path, caught.value.line) == (Path("bad.td"), 2)
    with pytest.raises(mlir_syntax.PatternError, match="<replacement>:1:1: "):
        mlir_syntax.parse(ADD_ZERO).rewrite(PATTERN, "$y")
    with pytest.raises(mlir_syntax.Error, match=r"<text>:2: .*deeper"):
        mlir_syntax.parse("\n" + "[" * 20_000)
    with pytest.raises(mlir_syntax.Error, match="bytecode"):
        mlir_syntax.parse(b"ML\xefR")
    with pytest.raises(FileNotFoundError, match=r"none\.mlir"):
        mlir_syntax.open("none.mlir")
    Path("mlir-syntax.toml").write_text("\nnonsense = 1\n")
    with pytest.raises(mlir_syntax.Error, match=r"mlir-syntax\.toml:2: "):
        mlir_syntax.Project(".")


def test_broken_text_is_read_with_a_warning():
    file = mlir_syntax.parse(ADD_ZERO.replace("%a, %zero", "%a %zero"))
    assert [fault.code for fault in file.check()] == ["syntax"]
    with pytest.warns(mlir_syntax.MlirWarning, match="<text>:3:.*may be missing"):
        file.operations()


def test_bytes_that_are_not_utf8_survive():
    source = b'// caf\xe9\n"t.op"() : () -> ()'
    assert mlir_syntax.parse(mlir_syntax.parse(source).text).source == source


def test_the_command_is_installed():
    for command in [COMMAND], [sys.executable, "-m", "mlir_syntax"]:
        done = subprocess.run([*command, "--version"], capture_output=True, text=True)
        assert done.stdout.split() == ["mlir-syntax", mlir_syntax.__version__]
        assert subprocess.run([*command, "check", "none.mlir"], capture_output=True).returncode == 2


def test_the_examples_in_the_docs_run(root, monkeypatch):
    monkeypatch.chdir(root)
    for page in "docs/python.md", "crates/python/README.md":
        examples = re.findall(r"```python\n(.*?)```", Path(page).read_text(), re.S)
        assert examples
        exec("\n".join(examples), {})
