import errno
import os
import sqlite3
import tempfile
import types

import numpy as np
import pytest

from rdi_tf.scoring.cache import score_cache
from rdi_tf.storage.space import no_room

FULL = errno.ENOSPC, os.strerror(errno.ENOSPC)


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("RDI_TF_CACHE", f"{tmp_path}/cache")
    monkeypatch.setenv("HF_HOME", f"{tmp_path}/absent")


@pytest.mark.parametrize(("folder", "name"), [("cache", "RDI_TF_CACHE"), ("out", "--out")])
def test_a_full_database_names_its_folder(tmp_path, monkeypatch, folder, name):
    def small(*arguments, connect=sqlite3.connect, **options):
        (database := connect(*arguments, **options)).execute("PRAGMA max_page_count = 3")
        return database

    monkeypatch.setattr(sqlite3, "connect", small)
    with (
        pytest.raises(OSError, match=FULL[1]) as full,
        score_cache(tmp_path / folder / "a") as cache,
    ):
        cache.write([*map(str, range(500))], np.zeros((500, 1)))
    assert no_room(full.value, f"{tmp_path}/out").endswith(f"of {tmp_path / folder} ({name}).")


def test_an_error_with_no_path_names_the_folders_of_the_fullest_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", "/dev")  # It is a file system of its own.
    for full, named in (("/dev", "/dev (TMPDIR)."), (str(tmp_path), f"{tmp_path}/out (--out), ")):
        monkeypatch.setattr(
            "shutil.disk_usage",
            lambda path, full=full: types.SimpleNamespace(free=str(path) != full),
        )
        assert f"the disk of {named}" in no_room(OSError(*FULL), f"{tmp_path}/out")
    assert no_room(OSError("another fault"), None) is None
