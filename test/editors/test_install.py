import json

import pytest
import tomllib

from harness import ROOT

LANGUAGES = ".config/helix/languages.toml"


@pytest.mark.parametrize(
    "own",
    [
        '[[language]]\nname = "rust"\nauto-format = false',
        '# name = "mlir"\r\n[[grammar]]\r\nname = "mlir"\r\nsource = { path = "é" }\r\n',
    ],
)
def test_helix_keeps_settings_and_adds_its_entry_once(empty_home, own):
    path = empty_home.write(LANGUAGES, own)
    for _ in range(2):
        assert empty_home.install("helix", "mlir").returncode == 0
    assert path.read_bytes().startswith(own.encode())
    names = [entry["name"] for entry in tomllib.loads(path.read_text())["language"]]
    assert names.count("mlir") == 1
    assert tomllib.loads(path.read_text())["language-server"]["mlir-syntax"]["args"] == ["lsp"]


@pytest.mark.parametrize(
    ("name", "own", "advice"),
    [
        (LANGUAGES, "[[ language ]] # mine\r\nname='mlir'\r\n", 'grammar = "mlir_syntax"'),
        (LANGUAGES, '\ufeff[[language]]\nname = "mlir"\n', 'grammar = "mlir_syntax"'),
        (LANGUAGES, 'language = [{ name = "c" }]\n', "inline"),
        (".config/helix/runtime/queries/mlir/highlights.scm", "(mine) @type", "your own"),
    ],
)
def test_helix_leaves_a_users_own_mlir_alone(empty_home, name, own, advice):
    path = empty_home.write(name, own)
    done = empty_home.install("helix", "mlir")
    assert (done.returncode, advice in done.stderr) == (1, True)
    assert [found for found in empty_home.path.rglob("*") if found.is_file()] == [path]
    assert path.read_bytes() == own.encode()


def test_helix_takes_an_entry_that_names_our_grammar(empty_home):
    own = '[[language]]\ngrammar = "tablegen_syntax"\nname = "tablegen"\nrulers = [80]\n'
    path = empty_home.write(LANGUAGES, own)
    assert empty_home.install("helix", "tablegen").returncode == 0
    assert path.read_text() == own


@pytest.mark.parametrize("editor", ["helix", "neovim"])
def test_an_edited_query_survives(home, editor):
    folder = ".config" if editor == "helix" else ".local"
    (query,) = home.path.glob(f"{folder}/**/queries/mlir/highlights.scm")
    query.write_text("; mine")
    assert home.install(editor, "mlir").returncode == 1
    assert query.read_text() == "; mine"


@pytest.mark.parametrize(
    "arguments", [[], ["ed"], ["emacs", "mlir"], ["helix", "mlir", "c"], ["zed", "mlir"]]
)
def test_bad_arguments_write_nothing(empty_home, arguments):
    done = empty_home.install(*arguments)
    assert (done.returncode, bool(done.stderr)) == (2, True)
    assert not list(empty_home.path.iterdir())


def test_a_missing_compiler_is_named(empty_home):
    empty_home.env["CC"] = "no-such-cc"
    done = empty_home.install("helix")
    assert done.returncode == 2
    assert "could not compile the mlir parser with no-such-cc" in done.stderr
    assert not (empty_home.path / LANGUAGES).exists()


def test_zed_manifest_points_at_both_grammars(empty_home):
    empty_home.install("zed").check_returncode()
    extension = ROOT / "target/zed"
    grammars = tomllib.loads((extension / "extension.toml").read_text())["grammars"]
    configs = [
        tomllib.loads(path.read_text()) for path in extension.glob("languages/*/config.toml")
    ]
    assert sorted(config["grammar"] for config in configs) == sorted(grammars)
    for name, grammar in grammars.items():
        empty_home.run("git", "clone", "-n", grammar["repository"], name).check_returncode()
        parser = f"{grammar['rev']}:./{grammar.get('path', '.')}/src/parser.c"
        assert (
            f"tree_sitter_{name}(void)" in empty_home.run("git", "-C", name, "show", parser).stdout
        )


def test_each_set_up_takes_the_file_types_of_the_grammar():
    def read(path, parser):
        return parser.loads((ROOT / path).read_text())

    types = read("tree-sitter.json", json)["grammars"][0]["file-types"]
    assert {"mlir", "ttir", "ttgir"} <= set(types)
    assert read("editors/helix/mlir.toml", tomllib)["language"][0]["file-types"] == types
    assert read("editors/zed/languages/mlir/config.toml", tomllib)["path_suffixes"] == types
    language = read("editors/vscode/package.json", json)["contributes"]["languages"][0]
    assert language["extensions"] == [f".{name}" for name in types]


def test_a_vscode_workspace_cannot_name_the_tool():
    package = json.loads((ROOT / "editors/vscode/package.json").read_text())
    assert (
        package["contributes"]["configuration"]["properties"]["mlir-syntax.tool"]["scope"]
        == "machine"
    )
