"""Files written by earlier releases. Never regenerate one: add another beside it."""

import contextlib
import functools
import json
import shutil
import tarfile
from pathlib import Path

import keras
import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def expected():
    """What each release computed from its own files."""
    return {path.parent.name: json.loads(path.read_text()) for path in HERE.glob("*/expected.json")}


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """Gives the folder of a release's files, to read."""

    @functools.cache
    def folder_of(release):
        folder = tmp_path_factory.mktemp(release)
        with tarfile.open(HERE / release / "files.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        return folder

    return folder_of


@pytest.fixture
def enter(stored, tmp_path):
    """Makes a copy of a release's files the working folder, since they record relative paths."""
    with contextlib.ExitStack() as stack:
        yield lambda release: stack.enter_context(
            contextlib.chdir(shutil.copytree(stored(release), tmp_path / "copy"))
        )


@pytest.fixture
def steps(monkeypatch):
    """Grows by one with each step of any `fit`, to tell resuming from starting again."""
    taken, notify = [], keras.callbacks.CallbackList.on_train_batch_end

    def count(callbacks, batch, logs=None):
        taken.append(batch)
        notify(callbacks, batch, logs)

    monkeypatch.setattr(keras.callbacks.CallbackList, "on_train_batch_end", count)
    return taken
