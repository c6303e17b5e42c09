"""Measures the models on one label, over the rows where it is known."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.evaluation.evaluator import Scores
from rdi_tf.evaluation.text_evaluator import TextEvaluator
from rdi_tf.evaluation.thresholds import Cuts
from rdi_tf.metrics import harms, results
from rdi_tf.metrics.scored import Scored


@dataclasses.dataclass(frozen=True)
class LabelResults:
    """What was found on one label.

    Attributes:
        rows: Those that were measured, with each model's scores.
        thresholds: By model.
        metrics: As in `metrics.csv`.
        changes: As in `changes.csv`.
        differences: In each later model's rates from the baseline's.
        notes: On the thresholds.
    """

    rows: Scored
    thresholds: dict[str, float]
    metrics: pd.DataFrame
    changes: pd.DataFrame
    differences: Mapping[str, Sequence[harms.Difference]]
    notes: Sequence[str]


def measure_label(
    evaluator: TextEvaluator, scores: Mapping[str, Scores], cuts: Cuts, main: str, baseline: str
) -> LabelResults:
    """Measures the label of the evaluator's rows. Nothing is compared if `baseline` lacks it."""
    label, *_ = evaluator.test.label_names or ("",)
    real: dict[str, np.ndarray] = {name: own["test"] for name, own in scores.items()}
    rows = Scored.of(evaluator.test, real)
    thresholds, notes = cuts.of_label(label, main, real, rows.positive)
    measured = {name: evaluator.measure(own, thresholds[name]) for name, own in scores.items()}
    compared = measured if baseline in measured else {baseline: []}
    differences = {
        name: harms.changes(rows, baseline, name, thresholds, evaluator.slices)
        for name in list(compared)[1:]
    }
    tables = results.metrics_table(measured), results.changes_table(compared)
    return LabelResults(rows, thresholds, *tables, differences, notes)
