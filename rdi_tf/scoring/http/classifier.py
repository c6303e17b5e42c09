"""Scores text with any HTTP API. The cache of paid scores holds digests, and never texts."""

import concurrent.futures
import contextlib
import datetime
import hashlib
import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import tqdm

from rdi_tf.defaults import BATCH_SIZE, TIMEOUT
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.scoring.http.client import say
from rdi_tf.scoring.http.endpoint import Endpoint, read_description
from rdi_tf.scoring.scorer import BatchScorer
from rdi_tf.storage import files

FORMAT_VERSION = 1
_RESUME_SECONDS = 24 * 3600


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
            if not version:
                database.executescript(
                    "CREATE TABLE IF NOT EXISTS scores"
                    " (digest BLOB PRIMARY KEY, scores TEXT, stored REAL) WITHOUT ROWID;"
                    f"PRAGMA user_version = {FORMAT_VERSION};"
                )
            yield ScoreCache(database)
    except sqlite3.Error as error:
        raise OSError(
            f"{path}: the cache of scores cannot be used: {error}. Try again, or set "
            "RDI_TF_CACHE to another folder."
        ) from error


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


class HTTPClassifier(BatchScorer):
    """A classifier behind an HTTP API. Call it on a list of strings, or pass it to `measure`.

    Before its first request it prints, to standard error, how many it will make. Scores are cached
    on disk as they arrive.

    Args:
        description: The path of a YAML file, as in docs/http.md.
        timeout: Seconds to wait for the server on each try.

    Attributes:
        labels: The names of the scores that the description reads, the main one first.
        threshold: The description's, if it has one.

    Example:
        >>> import pathlib
        >>> _ = pathlib.Path("api.yaml").write_text('''
        ... format_version: 1
        ... url: http://localhost:8000/moderate
        ... request: '{"input": "{{text}}"}'
        ... score: {toxic: scores.toxic, threat: scores.threat}
        ... ''')
        >>> rdi_tf.HTTPClassifier("api.yaml").labels
        ('toxic', 'threat')
    """

    metered = True

    def __init__(self, description: str | os.PathLike[str], *, timeout: float = TIMEOUT) -> None:
        self._name = os.fspath(description)
        self._described = read_description(self._name)
        self._endpoint = Endpoint(self._described, self._name, timeout)
        self.labels, self.threshold = tuple(self._described.score), self._described.threshold

    def __call__(self, texts: Iterable[str], *, progress: str | None = None) -> np.ndarray:
        """Returns the main label's probabilities. `progress` labels a progress bar."""
        return self.label_scores(texts, progress=progress)[:, 0]

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. The size of a batch is the description's."""
        sent = self._as_sent(texts)
        known = self._blanks(sent)
        wanted = [text for text in dict.fromkeys(sent) if text not in known]
        path = files.cache("scores") / f"{self._endpoint.identity[:32]}.sqlite"
        with score_cache(path if self._described.cache else None) as cache:
            since = self._trusted_since(marker := path.with_suffix(".begun"))
            cached, oldest = cache.read(wanted, since)
            if cached:
                say(
                    f"{self._name}: {_counted(len(cached), 'score')} from the cache, the oldest of "
                    f"{datetime.date.fromtimestamp(oldest)}."
                )
            if new := [text for text in wanted if text not in cached]:
                batches = self._announced_batches(new)
                if self._described.cache:
                    marker.write_text(repr(since))
                self._ask(batches, cache, progress)
            known |= cached | cache.read(new, since)[0]
            marker.unlink(missing_ok=True)
        return np.array([known[text] for text in sent]).reshape(len(sent), len(self.labels))

    def _trusted_since(self, marker: Path) -> float:
        """Returns the time from which stored scores are known to be the present model's.

        With no `model_version`, the model behind an address may have changed. Scores are then
        reused only to resume a job that stopped in the last day, or if no call is allowed at all.
        """
        if self._described.model_version or self._described.max_calls == 0:
            return 0.0
        recent = marker.is_file() and time.time() - marker.stat().st_mtime < _RESUME_SECONDS
        return float(marker.read_text()) if recent else time.time()

    def _as_sent(self, texts: Iterable[str]) -> list[str]:
        if isinstance(texts, str):
            raise InputError("`texts` is one string; pass a list of them.")
        sent, most, cut = list(texts), self._described.max_bytes, 0
        for position, text in enumerate(sent):
            if not isinstance(text, str):
                raise InputError(f"`texts[{position}]` is {text!r}, which is not a string.")
            if most and len(encoded := text.encode(errors="replace")) > most:
                sent[position], cut = encoded[:most].decode(errors="ignore"), cut + 1
        if cut:
            say(f"{self._name}: {_counted(cut, 'text')} cut to {most:,} bytes, by max_bytes.")
        return sent

    def _blanks(self, texts: list[str]) -> dict[str, list[float]]:
        score, blanks = self._described.blank_score, [text for text in texts if not text.strip()]
        if score is None or not blanks:
            return {}
        say(f"{self._name}: {_counted(len(blanks), 'blank text')} given {score:g}, by blank_score.")
        return {text: [score] * len(self.labels) for text in blanks}

    def _announced_batches(self, texts: list[str]) -> list[list[str]]:
        size, most = self._described.batch_size, self._described.max_calls
        batches = [texts[start : start + size] for start in range(0, len(texts), size)]
        plan = f"{_counted(len(batches), 'call')} to make, for {_counted(len(texts), 'text')}"
        if rate := self._described.calls_per_second:
            shortest = datetime.timedelta(seconds=round((len(batches) - 1) / rate))
            plan += f". At {rate:g} a second that takes at least {shortest}"
        if len(batches) > most:
            raise InputError(f"{self._name}: {plan}. None was made, since max_calls is {most:,}.")
        say(f"{self._name}: {plan}.")
        return batches

    def _ask(self, batches: list[list[str]], cache: ScoreCache, progress: str | None) -> None:
        waiting, stopped = iter(batches), self._endpoint.client.stopped
        threads = self._described.concurrency

        def work() -> None:
            for batch in waiting:
                cache.write(batch, self._endpoint(batch))
                bar.update(len(batch))

        stopped.clear()
        with (
            tqdm.tqdm(total=sum(map(len, batches)), desc=progress, disable=not progress) as bar,
            concurrent.futures.ThreadPoolExecutor(threads) as pool,
        ):
            try:
                for done in concurrent.futures.as_completed(
                    [pool.submit(work) for _ in range(threads)]
                ):
                    done.result()
            except ConnectionError as error:
                kept = " The scores so far are cached: run the same command to go on."
                raise ConnectionError(f"{error}{kept if self._described.cache else ''}") from None
            finally:
                stopped.set()  # Calls under way are paid for, so they still finish and are stored.


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
