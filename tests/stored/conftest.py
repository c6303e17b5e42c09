"""Files written by earlier releases. Never regenerate one: add another beside it."""

import contextlib
import json
import shutil
import tarfile
from pathlib import Path

import pytest

RELEASE = Path(__file__).with_name("0e547a6")


@pytest.fixture(scope="session")
def expected():
    """What the release computed from its own files."""
    return json.loads((RELEASE / "expected.json").read_text())


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """The release's files, to read."""
    folder = tmp_path_factory.mktemp("stored")
    with tarfile.open(RELEASE / "files.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def in_a_copy(stored, tmp_path):
    """Makes a copy of them the working folder, since the paths that they record are relative."""
    with contextlib.chdir(shutil.copytree(stored, tmp_path / "copy")):
        yield
