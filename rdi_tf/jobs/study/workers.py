"""Runs a study's tasks in this process, or in several that share the processor."""

import contextlib
import functools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from typing import Any

import joblib

# A function, and its first argument.
Task = tuple[Callable[..., object], Any]
_shared: list[Any] = []


@contextlib.contextmanager
def pool(workers: int, *shared: Any) -> Iterator[Callable[[Mapping[str, Task]], Iterator[str]]]:
    """Yields a function that runs named tasks, with `shared` as their last arguments.

    It yields each name as its task ends. A worker is sent `shared` once, as it starts.
    """
    start = functools.partial(_start, os.getpid(), max(joblib.cpu_count() // workers, 1), shared)
    direct = shared if workers == 1 else ()
    try:
        with joblib.Parallel(
            workers, "loky", "generator_unordered", batch_size=1, initializer=start
        ) as parallel:
            yield lambda tasks: parallel(
                joblib.delayed(_run)(name, *task, *direct) for name, task in tasks.items()
            )
    except BrokenExecutor as error:
        raise ChildProcessError("a worker died. If memory ran out, use fewer --workers.") from error


def _start(parent: int, threads: int, shared: tuple[Any, ...]) -> None:
    _shared.extend(shared)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"):
        os.environ.setdefault(name, str(threads))
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def _exit_with(parent: int) -> None:
    """Or a worker could write to a folder that the next job holds."""
    while os.getppid() == parent:
        time.sleep(0.05)
    os._exit(1)


def _run(name: str, function: Callable[..., object], *arguments: Any) -> str:
    function(*arguments, *_shared)
    return name
