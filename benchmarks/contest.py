"""Times contenders in turn, each in a process of its own, so that drift falls on all alike."""

import contextlib
import importlib
import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from benchmarks.workload import Work

_prepared: list[Work] = []


def contest(
    contenders: Sequence[str], arguments: tuple[Any, ...], rounds: int, warm_up: bool = True
) -> dict[str, list[dict[str, float]]]:
    """Returns each `module.function`'s figures by round. Of times, lower is faster."""
    spawn = multiprocessing.get_context("spawn")
    with contextlib.ExitStack() as stack:
        workers = {n: stack.enter_context(ProcessPoolExecutor(1, spawn)) for n in contenders}
        for name, worker in workers.items():
            worker.submit(_prepare, name, arguments).result()
            if warm_up:
                worker.submit(_time).result()
        figures: dict[str, list[dict[str, float]]] = {name: [] for name in contenders}
        for number in range(rounds):
            for name in contenders if number % 2 else reversed(contenders):
                figures[name].append(workers[name].submit(_time).result())
        return figures


def _prepare(name: str, arguments: tuple[Any, ...]) -> None:
    module, function = name.split(".")
    _prepared.append(getattr(importlib.import_module(f"benchmarks.{module}"), function)(*arguments))


def _time() -> dict[str, float]:
    start = time.perf_counter()
    own = _prepared[0]()
    return {"seconds": time.perf_counter() - start, **(own or {})}
