"""Keeps scores on disk, so that a stopped job resumes. It holds digests, and never texts."""

import contextlib
import errno
import hashlib
import json
import math
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tqdm

from rdi_tf.data.sampling import sample_rows
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import check_format_version
from rdi_tf.scoring.scorer import BatchScorer, indexable
from rdi_tf.storage.resuming import RESUME_SECONDS

_WINDOW, _SAVED_TOGETHER, _TIMED = 50_000, 256, 32
FORMAT_VERSION = 1


class ScoreCache:
    """One classifier's scores, in SQLite. Threads and processes may share it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()

    def read(self, texts: Iterable[str], since: float) -> tuple[dict[str, list[float]], float]:
        """Returns the scores stored at `since` or later, and the time of the oldest of them."""
        found, oldest = {}, time.time()
        for text in texts:
            query = "SELECT scores, stored FROM scores WHERE digest = ? AND stored >= ?"
            for scores, stored in self._database.execute(query, [_digest(text), since]):
                found[text], oldest = json.loads(scores), min(oldest, stored)
        return found, oldest

    def write(self, texts: list[str], scores: np.ndarray, when: float | None = None) -> None:
        """Stores one reply's `[texts, labels]` scores at once, so that a kill loses none."""
        rows = [
            (_digest(text), json.dumps(row), when or time.time())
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
            if not version:
                database.executescript(
                    "CREATE TABLE IF NOT EXISTS scores"
                    " (digest BLOB PRIMARY KEY, scores TEXT, stored REAL) WITHOUT ROWID;"
                    f"PRAGMA user_version = {FORMAT_VERSION};"
                )
            yield ScoreCache(database)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path)) from error
        raise OSError(
            f"{path}: the cache of scores cannot be used: {error}. Check that its disk has room, "
            "and try again. If the file is damaged, remove it."
        ) from error


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


class ResumingScorer(BatchScorer):
    """Stores a scorer's scores in the file `path` as they come, and says how long it will take."""

    def __init__(self, scorer: BatchScorer, path: Path) -> None:
        self._scorer, self._path, self.labels = scorer, path, scorer.labels

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. A sample is scored first, for the estimate."""
        rows, since = indexable(texts), time.time() - RESUME_SECONDS
        found = np.empty((len(rows), max(len(self.labels), 1)))
        with score_cache(self._path) as cache:

            def score(part: list[str], bar: Any = None) -> dict[str, Any]:
                known, _ = cache.read(dict.fromkeys(part), since)
                new = sorted(set(part) - known.keys(), key=lambda text: (len(text), text))
                for start in range(0, len(new), _SAVED_TOGETHER):
                    batch = new[start : start + _SAVED_TOGETHER]
                    cache.write(batch, scores := self._scorer.label_scores(batch))
                    known.update(zip(batch, scores, strict=True))
                    if bar is not None:
                        bar.update(len(batch))
                return known

            if progress and len(rows):
                began, sample = time.monotonic(), [rows[i] for i in sample_rows(len(rows), _TIMED)]
                if not cache.read(sample, since)[0]:  # A resumed job has only its bar.
                    score(sample)
                    minutes = math.ceil((time.monotonic() - began) * len(rows) / len(sample) / 60)
                    print(f"{progress} should take about {minutes} min.", file=sys.stderr)
            with tqdm.tqdm(total=len(rows), desc=progress, disable=not progress) as bar:
                for start in range(0, len(rows), _WINDOW):
                    known = score(window := list(rows[start : start + _WINDOW]), bar)
                    found[start : start + _WINDOW] = [known[text] for text in window]
                    bar.update(start + len(window) - bar.n)
        return found
