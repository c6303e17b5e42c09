"""Remembers when each unfinished job began, so that it may reuse what it has paid for since."""

import collections
import contextlib
import contextvars
import os
import time
from collections.abc import Iterator
from pathlib import Path

from rdi_tf.storage.fingerprints import of_value
from rdi_tf.storage.folders import write_text

# After this long, the model behind a name is too likely to have changed.
RESUME_SECONDS = 24 * 3600
# The present job's name, when it began, its markers, and the calls that it has made for each store.
_Job = tuple[object, float, set[Path], collections.Counter[Path]]
_job: contextvars.ContextVar[_Job] = contextvars.ContextVar("job")


@contextlib.contextmanager
def resumable(name: object = None) -> Iterator[None]:
    """Runs one job, whose markers are removed only if all of it succeeds.

    A job inside another is part of that one. Jobs with the same `name`, which is anything that
    JSON can hold, resume one another even if their work differs.
    """
    if _job.get(None):
        yield
        return
    markers: set[Path] = set()
    token = _job.set((name, time.time(), markers, collections.Counter()))
    try:
        yield
    finally:
        _job.reset(token)
    for marker in markers:
        marker.unlink(missing_ok=True)


class Attempt:
    """The present job's use of the file `store` for some `work`. It needs `resumable` around it.

    Its markers are named after the job and the work, so no other job reads or removes them.

    Attributes:
        since: When this job began, counting attempts that stopped in the last day.
    """

    def __init__(self, store: Path, work: object) -> None:
        name, began, held, self._calls = _job.get()
        self._store = store
        keys = [work] if name is None else [work, name]
        self._markers = [store.with_suffix(f".{of_value(key)[1:]}.begun") for key in keys]
        known = [*self._markers, store.with_suffix(".begun")]  # Release 0.2 had the last alone.
        held.update(known)
        now = time.time()
        live = [m for m in known if m.is_file() and now - m.stat().st_mtime < RESUME_SECONDS]
        self.since = min([began, *(float(marker.read_text()) for marker in live)])

    def count(self, calls: int) -> int:
        """Adds `calls` to those that this process has made for the job, and returns the total."""
        self._calls[self._store] += calls
        return self._calls[self._store]

    def begin(self) -> None:
        """Writes the markers, before anything is paid for."""
        for marker in self._markers:
            write_text(marker, repr(self.since))

    def go_on(self) -> None:
        """Notes that the job is still at work, so that its day counts from when it stops."""
        for marker in self._markers:
            with contextlib.suppress(FileNotFoundError):  # A job with the same work has finished.
                os.utime(marker)
