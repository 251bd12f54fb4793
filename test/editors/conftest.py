import shutil

import pytest

from harness import Home


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("installed"))
    for editor in "neovim", "helix", "emacs":
        home.install(editor).check_returncode()
    return home


@pytest.fixture
def empty_home(tmp_path):
    return Home(tmp_path / "a new user")


@pytest.fixture
def home(installed, empty_home):
    """A home folder with the editors set up."""
    shutil.copytree(installed.path, empty_home.path, dirs_exist_ok=True)
    return empty_home
