"""What a study needs from a task, beyond what a run does."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rdi_tf.evaluation.evaluator import Scores
from rdi_tf.metrics.results import Measurement
from rdi_tf.metrics.slices import ALL, SLICE
from rdi_tf.reports.verdict import Wording
from rdi_tf.study.results import Results


@dataclasses.dataclass(frozen=True)
class Layout:
    """How a task's study is shown. Metrics map to their titles.

    Attributes:
        wording: Of its metrics.
        judged: The metrics that get a sentence in the verdict. The first is accuracy.
        terminal: The columns of the table that the command prints.
        tables: The columns of each table on the page.
        details: The metric of each table that lists every slice, by its heading.
        figures: By file name: what draws it, its heading, and what it needs if it is not drawn.
    """

    wording: Wording
    judged: Sequence[str]
    terminal: Mapping[str, str]
    tables: Mapping[str, Mapping[str, str]]
    details: Mapping[str, str]
    figures: Mapping[str, tuple[Callable[[Results], Any], str, str]]


class StudyTests(Protocol):
    """A task's `Evaluator`, with what a study adds to it.

    Attributes:
        layout: Of the report.
        texts: What each model scores, besides the validation split.
        fingerprints: Of the files that only the study reads.
        notes: How to read the figures.
        baseline: A sentence on what a trivial model gets, or empty.
    """

    layout: Layout
    texts: dict[str, Any]
    fingerprints: dict[str, Any]
    notes: list[str]
    baseline: str

    def measure(self, scores: Scores, threshold: float, intent: np.ndarray) -> pd.DataFrame:
        """One model's `SLICE`, `metric`, `value` and `n`, given the `intent` of the test rows."""


def as_table(found: Iterable[Measurement], more: Iterable[Sequence[Any]] = ()) -> pd.DataFrame:
    """What `StudyTests.measure` returns, from a run's measurements and any `more` rows."""
    rows = [(m.identity, m.intent, ALL, m.metric, m.draws[0], m.n) for m in found]
    return pd.DataFrame([*rows, *more], columns=[*SLICE, "metric", "value", "n"])
