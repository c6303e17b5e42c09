"""Runs a study's tasks in this process, or in several that share the processor."""

import concurrent.futures
import contextlib
import importlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

# A function of `trials`, and its first argument.
Task = tuple[str, Any]
_shared: list[Any] = []


@contextlib.contextmanager
def pool(workers: int, *shared: Any) -> Iterator[Callable[[Mapping[str, Task]], Iterator[str]]]:
    """Yields a function that runs named tasks, with `shared` as their last arguments.

    It yields each name as its task ends.
    """

    def here(tasks: Mapping[str, Task]) -> Iterator[str]:
        for name, task in tasks.items():
            _run(task, *shared)
            yield name

    def spread(tasks: Mapping[str, Task]) -> Iterator[str]:
        names = {executor.submit(_run, task): name for name, task in tasks.items()}
        for future in concurrent.futures.as_completed(names):
            future.result()
            yield names[future]

    if workers == 1:
        yield here
        return
    threads = max((os.cpu_count() or 1) // workers, 1)
    spawn, earlier = multiprocessing.get_context("spawn"), set(multiprocessing.active_children())
    with concurrent.futures.ProcessPoolExecutor(
        workers, spawn, _start, (threads, shared)
    ) as executor:
        try:
            yield spread
        except concurrent.futures.BrokenExecutor as error:
            raise OSError("a worker died. If memory ran out, use fewer --workers.") from error
        finally:
            # Leaving the block would otherwise wait for every task that is left.
            for child in set(multiprocessing.active_children()) - earlier:
                child.kill()


def _start(threads: int, shared: tuple[Any, ...]) -> None:
    _shared.extend(shared)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for name in ("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"):
        os.environ.setdefault(name, str(threads))
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(task: Task, *shared: Any) -> None:
    function, first = task
    getattr(importlib.import_module("rdi_tf.study.trials"), function)(first, *(shared or _shared))
