"""Keeps the scores that were paid for. It holds digests of the texts, and never the texts."""

import contextlib
import hashlib
import json
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from rdi_tf.errors import check_format_version

FORMAT_VERSION = 1


class ScoreCache:
    """One classifier's scores, in SQLite. Threads and processes may share it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()

    def read(self, texts: Iterable[str]) -> tuple[dict[str, list[float]], float]:
        """The scores of those of `texts` that it has, and when the oldest of them was stored."""
        found, oldest = {}, time.time()
        for text in texts:
            query = "SELECT scores, stored FROM scores WHERE digest = ?"
            for scores, stored in self._database.execute(query, [_digest(text)]):
                found[text], oldest = json.loads(scores), min(oldest, stored)
        return found, oldest

    def write(self, texts: list[str], scores: np.ndarray) -> None:
        """Stores one reply's `[texts, labels]` scores at once, so that a kill loses none."""
        rows = [
            (_digest(text), json.dumps(row), time.time())
            for text, row in zip(texts, scores.tolist(), strict=True)
        ]
        with self._lock, self._database:
            self._database.executemany("REPLACE INTO scores VALUES (?, ?, ?)", rows)


@contextlib.contextmanager
def score_cache(path: Path | None) -> Iterator[ScoreCache]:
    """Opens the cache in the file `path`, or with None one that is thrown away."""
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        opened = sqlite3.connect(path or ":memory:", timeout=60, check_same_thread=False)
        with contextlib.closing(opened) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            check_format_version(str(path), version or FORMAT_VERSION, FORMAT_VERSION)
            # Also shows that the file can be written, before anything is paid for.
            database.executescript(
                "CREATE TABLE IF NOT EXISTS scores"
                " (digest BLOB PRIMARY KEY, scores TEXT, stored REAL) WITHOUT ROWID;"
                f"PRAGMA user_version = {FORMAT_VERSION};"
            )
            yield ScoreCache(database)
    except sqlite3.Error as error:
        raise OSError(
            f"{path}: the cache of scores cannot be used: {error}. Delete it, or set RDI_TF_CACHE "
            "to another folder."
        ) from error


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
