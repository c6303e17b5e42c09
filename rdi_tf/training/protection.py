"""Tells whether a candidate harms any group on validation data."""

import numpy as np

from rdi_tf.data.examples import Examples
from rdi_tf.metrics.bootstrap import resamples_of, threshold_at_recall
from rdi_tf.metrics.classification import measure
from rdi_tf.metrics.results import Measurement, metrics_table
from rdi_tf.metrics.slices import ALL, slices

# A loss this small passes however sure it is: in one group's AUC, or in the worst group's accuracy.
_TOLERATED = 0.01

# By label. The main one is called "".
Measured = dict[str, list[Measurement]]


class GroupCheck:
    """Measures each set of scores on the same resamples, at its own thresholds for `recall`."""

    def __init__(self, rows: Examples, recall: float, seed: int) -> None:
        self._recall, self._seed = recall, seed
        self._labels = {"": rows} | {name: rows.for_label(name) for name in rows.label_names[1:]}

    def measure(self, scores: np.ndarray) -> Measured:
        """The metrics of a report, for each label that has both classes, from `[n, k]` scores."""
        found = {}
        for (name, all_rows), column in zip(self._labels.items(), scores.T, strict=False):
            rows, own = all_rows[all_rows.labelled], column[all_rows.labelled]
            if rows.positive.any() and not rows.positive.all():
                threshold = threshold_at_recall(own, rows.positive, self._recall)
                parts = list(slices(rows.members, rows.intent, []))
                resamples = resamples_of(len(rows), self._seed)
                found[name] = measure(own, rows.positive, threshold, parts, resamples)
        return found


def harm(before: Measured, after: Measured, budget: float) -> str:
    """The first harm that `after` does, in words; empty if there is none."""
    for label, old in before.items():
        new = after[label]
        if fault := _loss_beyond_noise(old, new, budget, overall=bool(label)) or _gate_failure(
            old, new
        ):
            return f"for the label {label}, {fault}" if label else fault
    return ""


def _loss_beyond_noise(
    before: list[Measurement], after: list[Measurement], budget: float, overall: bool
) -> str:
    """A loss counts if it is above its limit, and above one standard error of the paired change."""
    for old, new in zip(before, after, strict=True):
        if old.metric == "auc" and old.identity != ALL:
            name, limit = f"the AUC of {old.identity}", max(_TOLERATED, budget)
        elif old.metric == "auc" and overall:  # The main label's has a budget of its own.
            name, limit = "AUC", budget
        elif old.metric == "mean_subgroup_auc":
            name, limit = "mean subgroup AUC", budget
        elif old.metric == "worst_group_accuracy":
            name, limit = "worst-group accuracy", max(_TOLERATED, budget)
        else:
            continue
        loss = old.draws - new.draws
        if old.known and loss[0] > max(limit, float(np.nanstd(loss[1:]))):
            return f"{name} falls from {old.draws[0]:.3f} to {new.draws[0]:.3f}"
    return ""


def _gate_failure(before: list[Measurement], after: list[Measurement]) -> str:
    """Slices that are too small for the default gate to judge are passed over."""
    from rdi_tf.tfma.gate import validate
    from rdi_tf.tfma.gate_config import read_gate_config

    table = metrics_table({"base": before, "candidate": after})
    failures, _ = validate(table, "base", "candidate", read_gate_config(None))
    for failure in failures:
        if failure.measured:
            return f"the default gate fails, at {failure.where}: {failure.cause}"
    return ""
