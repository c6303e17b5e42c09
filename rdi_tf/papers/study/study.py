"""Runs a study: checks it, trains what is missing in one process or several, and reports."""

import contextlib
import functools
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd
import tqdm

from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError
from rdi_tf.papers.study import report
from rdi_tf.papers.study import results as significance
from rdi_tf.papers.study.config import Config, Trial, plan, read_config
from rdi_tf.papers.study.folder import Folder
from rdi_tf.papers.study.report import verdict
from rdi_tf.papers.study.results import Results
from rdi_tf.papers.study.suites import PROBE, Inputs, TaskParts
from rdi_tf.storage import folders
from rdi_tf.storage.folders import staged

# A function, and its first argument.
Job = tuple[Callable[..., object], Any]
_shared: list[Any] = []


@contextlib.contextmanager
def pool(workers: int, *shared: Any) -> Iterator[Callable[[Mapping[str, Job]], Iterator[str]]]:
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
    """Ends this worker when its parent dies, so that it cannot write into another job's folder."""
    while os.getppid() == parent:
        time.sleep(0.05)
    os._exit(1)


def _run(name: str, function: Callable[..., object], *arguments: Any) -> str:
    function(*arguments, *_shared)
    return name


Members = Mapping[tuple[str, int], list[Trial]]


def study(tasks: Mapping[str, TaskParts], config: str, out: str, workers: int = 1) -> str:
    """Runs or resumes a study, writes its tables and report to `out`, and returns a summary."""
    if workers < 1:
        raise InputError(f"--workers is {workers}; it must be above 0.")
    chosen = read_config(config, {name: parts.settings for name, parts in tasks.items()})
    if workers > 1 and chosen.settings.strategy != "one-device":
        raise InputError("with a strategy, each model trains on every device: leave out --workers.")
    with folders.claimed(out, "study") as root:
        return _study(chosen, tasks[chosen.task], root, workers)


def _study(chosen: Config, parts: TaskParts, out: Path, workers: int) -> str:
    folder = Folder(out)
    inputs, members = Inputs(chosen, parts), plan(chosen)
    missing = {run: trials for run, trials in members.items() if not folder.result(*run).is_file()}
    writable = folder.open(chosen, inputs, unfinished=bool(missing))
    if missing:
        _train(chosen, inputs, folder, missing, workers)

    restarts = pd.concat(
        {
            (name, restart): pd.read_parquet(folder.result(name, restart))
            for name in chosen.methods
            for restart in range(chosen.restarts_of(name))
        },
        names=["method", "restart"],
    ).reset_index(["method", "restart"])
    summary = significance.summarise(restarts)
    fixed = [name for name in chosen.methods if chosen.is_fixed(name)]
    comparisons = significance.compare(summary, chosen.baselines, fixed)
    results, layout = Results(chosen, summary, comparisons), inputs.tests.layout
    headlines = results.headlines(layout.terminal).to_string()
    if not writable:
        return f"{headlines}\n\nAn earlier release finished this study, so nothing was changed."
    for name, table in (("restarts", restarts), ("summary", summary), ("comparisons", comparisons)):
        write_table(table, out / f"{name}.csv")
    notes = report.notes(results, inputs) + _guard_notes(folder, members)
    notes += inputs.task.splits.overlaps()
    notes += dict.fromkeys(said for own in chosen.methods.values() for said in own.unused)
    said = [*verdict(results, layout), *filter(None, [inputs.tests.baseline])]
    report.write_report(out, results, layout, said, notes)
    return "\n".join([headlines, "", notes[0], "", *said])


def _guard_notes(folder: Folder, members: Members) -> list[str]:
    kept: dict[str, list[str]] = {}
    for (name, _), trials in members.items():
        if (path := folder.trade_off(trials[-1].key)).is_file():
            (row,) = pd.read_csv(path).query("chosen").to_dict("records")
            kept.setdefault(name, []).append(f"{row['strength']:.0%} of step {row['step']}")
    return [f"For {name}, the guard kept {', '.join(each)}." for name, each in kept.items()]


def _train(config: Config, inputs: Inputs, folder: Folder, missing: Members, count: int) -> None:
    from rdi_tf.papers.study.trials import find_intents, run_trial

    needed = [trial for trials in missing.values() for trial in trials]
    bases = [trial.base or trial for trial in needed]
    # Sample weights read a base's scores and the intents, so those come first.
    phases: list[dict[str, Job]] = [
        {"intent": (find_intents, config)} | {t.key: (run_trial, t) for t in bases},
        {trial.key: (run_trial, trial) for trial in needed if trial.base},
    ]
    phases = [
        {k: t for k, t in phase.items() if not folder.arrays(k).is_file()} for phase in phases
    ]
    waiting = dict(missing)

    def measure_what_is_ready() -> None:
        folder.drop_spent_checkpoints()
        for run, trials in list(waiting.items()):
            if all(folder.arrays(key).is_file() for key in ["intent", *(t.key for t in trials)]):
                each = [folder.load(trial.key) for trial in waiting.pop(run)]
                scores = {name: np.mean([one[name] for one in each], axis=0) for name in each[0]}
                if len(each) > 1:  # An ensemble has no features of its own.
                    scores.pop(PROBE, None)
                table = inputs.measure(scores, folder.load("intent")["test"])
                with staged(folder.result(*run)) as draft:
                    table.to_parquet(draft, index=False)

    total = sum(map(len, phases))
    with (
        pool(count, inputs, folder) as run_all,
        tqdm.tqdm(total=total, desc="Training", unit="model", file=sys.stderr, smoothing=0) as bar,
    ):
        measure_what_is_ready()
        for phase in phases:
            for _ in run_all(phase):
                measure_what_is_ready()
                bar.update()
