"""The data that every model of a study trains on and is tested with."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Splits, sample_rows
from rdi_tf.evaluation.scores import Scores
from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.jobs.study.config import Config
from rdi_tf.jobs.study.probe import PROBE, IdentityProbe
from rdi_tf.jobs.study.results import StudyTests
from rdi_tf.jobs.tasks import Task


@dataclasses.dataclass(frozen=True)
class TaskParts:
    """The classes that make up one task."""

    settings: type[JobSettings]
    task: type[Task]
    tests: Callable[[Any, Config], StudyTests]


class Inputs:
    """Reads and checks all of a study's files.

    Attributes:
        task: With the rows that the config samples.
        available: The rows of each split before that.
        train: Each method's training rows.
        tests: What every model is tested with.
        probe: Of each model's features, if the config asks for one.
    """

    def __init__(self, config: Config, parts: TaskParts) -> None:
        whole = parts.task(config.settings)
        splits = vars(whole.splits)
        self.available = {name: len(rows) for name, rows in splits.items()}
        sampled = {name: _sampled(rows, config.sample.get(name)) for name, rows in splits.items()}
        for rows in sampled.values():
            rows.check_both_classes()
        self.task = whole.with_splits(Splits(**sampled))
        self.train = {name: self.task.training_rows(own) for name, own in config.methods.items()}
        self.tests = parts.tests(self.task, config)
        self.probe = IdentityProbe(sampled["train"], sampled["test"]) if config.probe else None

    def measure(self, scores: Scores, intent: np.ndarray) -> pd.DataFrame:
        """One model's metrics, at its own threshold."""
        table = self.tests.measure(scores, self.task.threshold(scores["validation"]), intent)
        if self.probe and PROBE in scores:
            return pd.concat([table, self.probe.table(scores[PROBE])], ignore_index=True)
        return table


def _sampled(rows: Examples, most: int | None) -> Examples:
    """Rows that belong together, as the candidates of one pronoun do, are taken together."""
    if rows.unit is None or most is None:
        return rows[sample_rows(len(rows), most)]
    rank = np.random.default_rng(0).permutation(rows.unit.max() + 1)[rows.unit]
    return rows[np.sort(np.argsort(rank, kind="stable")[:most])]
