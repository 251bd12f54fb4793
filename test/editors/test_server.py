"""Each editor starts `mlir-syntax lsp` by itself, and shows what it says."""

import shutil

import pytest

from harness import ROOT, Helix

TEXT = """\
func.func @f(%tank: memref<8xf32>, %i: index) {
  %a = pond.load %tank[%i] : memref<8xf32> -> f32
  pond.puor %a into %tank[%i] : memref<8xf32>
  return
}
"""


@pytest.fixture
def project(home):
    """The home folder is the pond project, and the command is on PATH."""
    shutil.copytree(ROOT / "examples/pond", home.path, dirs_exist_ok=True)
    home.write("mlir-syntax.toml", "dialects = ['Pond.td']\nincludes = ['include']\n")
    (home.path / "bin").mkdir()
    (home.path / "bin/mlir-syntax").symlink_to(
        (ROOT / "target/release/mlir-syntax").resolve(strict=True)
    )
    home.env["PATH"] = f"{home.path}/bin:{home.env['PATH']}"
    return home


def test_neovim_reports_mends_renames_and_jumps(project):
    lua = """
      local function wait(condition) assert(vim.wait(60000, condition)) end
      local function line(row) return vim.fn.getline(row) end
      wait(function() return #vim.diagnostic.get(0) > 0 end)
      local code = vim.diagnostic.get(0)[1].code
      vim.fn.cursor(3, 4)
      vim.lsp.buf.code_action({ apply = true })
      wait(function() return #vim.diagnostic.get(0) == 0 end)
      vim.fn.cursor(2, 4)
      vim.lsp.buf.rename('drop')
      wait(function() return line(2):find('%%drop') ~= nil end)
      local mended = line(3)
      vim.fn.cursor(3, 4)
      vim.lsp.buf.definition()
      wait(function() return vim.bo.filetype == 'tablegen' end)
      return { code, mended, vim.fn.expand('<cword>') }
    """
    assert project.neovim("a.mlir", TEXT, lua) == [
        "unknown-operation",
        "  pond.pour %drop into %tank[%i] : memref<8xf32>",
        "Pond_PourOp",
    ]


def test_helix_reports_and_hovers(project):
    with Helix(project, "a.mlir", TEXT) as helix:
        helix.wait_for("●")
        helix.tmux("send-keys", "-l", "]d")
        helix.wait_for("pond.pour")
        helix.tmux("send-keys", "-l", "2ggfp k")
        helix.wait_for("Reads one cell of a tank")


def test_emacs_reports_and_renames(project):
    lisp = """(progn
      (run-hooks 'post-command-hook)
      (with-timeout (60 (error "No diagnostics"))
        (while (progn (flymake-start) (not (flymake-diagnostics)))
          (accept-process-output nil 0.1)))
      (let ((fault (flymake-diagnostic-text (car (flymake-diagnostics))))
            (eglot-confirm-server-edits nil))
        (search-forward "%a")
        (eglot-rename "drop")
        (vector fault (buffer-substring-no-properties (point-min) (point-max)))))"""
    fault, text = project.emacs("a.mlir", TEXT, lisp)
    assert "unknown-operation" in fault
    assert text == TEXT.replace("%a", "%drop")
