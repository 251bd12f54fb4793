"""Runs the installer and the editors in a home folder of their own."""

import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = Path(__file__).resolve().parent / "samples"


def sample(name):
    return (SAMPLES / name).read_text()


def position(text, before, token):
    """The row and column of `token`, where it first follows `before`."""
    lines = text[: text.index(before + token) + len(before)].split("\n")
    return len(lines) - 1, len(lines[-1])


class Home:
    def __init__(self, path):
        self.path = path
        path.mkdir(exist_ok=True)
        self.env = {
            "HOME": str(path),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "COLORTERM": "truecolor",
        }

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def run(self, *command):
        return subprocess.run(
            command, env=self.env, cwd=self.path, capture_output=True, text=True, timeout=300
        )

    def install(self, *arguments):
        return self.run(ROOT / "editors/install", *arguments)

    def emacs(self, name, text, lisp):
        """Opens a file with the user's packages active, and returns the value of a Lisp form."""
        form = f"""(let ((inhibit-message t))
          (package-activate-all)
          (find-file (getenv "FILE"))
          (princ (json-serialize (vector {lisp}))))"""
        self.env["FILE"] = str(self.write(name, text))
        done = self.run("emacs", "--batch", "--eval", form)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)[0]

    def neovim(self, name, text, lua):
        """Opens a file as a user would, and returns the value of a Lua chunk."""
        script = self.write("chunk.lua", lua)
        report = "lua io.write(vim.json.encode({ dofile(vim.env.CHUNK) }))"
        self.env["CHUNK"] = str(script)
        done = self.run("nvim", "--headless", self.write(name, text), "-c", report, "-c", "qall!")
        assert done.stderr == ""
        return json.loads(done.stdout)[0]


class Helix:
    """Helix in a private tmux server."""

    def __init__(self, home, name, text):
        self.home = home
        self.file = home.write(name, text)

    def __enter__(self):
        # A socket's path must be short.
        self.folder = tempfile.TemporaryDirectory()
        self.tmux("new-session", "-d", "-x", "150", "-y", "80", "hx", self.file.name)
        self.wait_for(" NOR ")
        return self

    def __exit__(self, *_):
        self.tmux("kill-server")
        self.folder.cleanup()
        log = self.home.path / ".cache/helix/helix.log"
        assert not [line for line in log.read_text().splitlines() if "::syntax" in line]

    def tmux(self, *arguments):
        done = self.home.run("tmux", "-f", os.devnull, "-S", f"{self.folder.name}/tmux", *arguments)
        done.check_returncode()
        return done.stdout

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.tmux("capture-pane", "-p")
            time.sleep(0.01)

    def wait_for(self, text):
        self.wait(lambda: text in self.tmux("capture-pane", "-p"))

    def edit(self, keys):
        """Types the keys, with `\\r` for Enter, and returns the saved text."""
        self.tmux("send-keys", "-l", keys)
        # Ctrl-Q leaves insert mode. Escape could be taken for the start of the next key.
        self.tmux("send-keys", "C-q", ":write", "Enter")
        self.wait_for(" written")
        return self.file.read_text()

    def colours(self):
        """The foreground of each character on the screen, by row."""
        rows, colour = [], None
        for line in self.tmux("capture-pane", "-p", "-e").split("\n"):
            rows.append([])
            for codes, character in re.findall(r"\x1b\[([\d;:]*)m|(.)", line):
                if character:
                    rows[-1].append(colour)
                elif rgb := re.search(r"38;2;(\d+);(\d+);(\d+)", codes):
                    colour = "#{:02x}{:02x}{:02x}".format(*map(int, rgb.groups()))
                elif codes in ("0", "39"):
                    colour = None
        return rows
