"""Looks up two models' figures in the stored tables, and tells how far chance could move them.

Nothing but `metrics.csv` and `changes.csv` is needed, so a folder is judged as its rows would be.
"""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.evaluation import intervals
from rdi_tf.evaluation.decision import ROWS
from rdi_tf.evaluation.slices import ALL, is_intersection

Key = tuple[str, str, str]  # Identity, intent and metric.


@dataclasses.dataclass(frozen=True)
class Figure:
    """A value, its 95% interval and its rows. NaN is unknown."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    n: int = 0

    def __neg__(self) -> "Figure":
        """The same, seen from the other side."""
        return Figure(-self.value, -self.high, -self.low, self.n)

    def below(self, z: float) -> float:
        """The bound that lies `z` standard errors down. Each arm is scaled, so skew is kept."""
        return self.value - (self.value - self.low) * z / intervals.Z

    def above(self, z: float) -> float:
        """The bound that lies `z` standard errors up."""
        return -(-self).below(z)


def is_share(metric: str) -> bool:
    """Whether `metric` counts independent rows, each of which is right or wrong."""
    return metric == "accuracy" or metric.endswith(("positive_rate", "negative_rate", "flip_rate"))


class Comparison:
    """One label's figures of a baseline and a candidate.

    Attributes:
        paired: Whether `changes` compares these two. If not, their errors are taken as independent,
            which overstates chance.
        metrics: The names of all that were measured.
    """

    def __init__(
        self, metrics: pd.DataFrame, changes: pd.DataFrame | None, baseline: str, candidate: str
    ) -> None:
        self._table = metrics
        self.before, self.after = (_figures(metrics, model) for model in (baseline, candidate))
        self.metrics = {metric for _, _, metric in [*self.before, *self.after]}
        first, self._changes = metrics["model"].iloc[0], {}
        if changes is not None and first == baseline:
            self._changes = _figures(changes, candidate)
        elif changes is not None and first == candidate:
            self._changes = {key: -change for key, change in _figures(changes, baseline).items()}
        self.paired = bool(self._changes)
        for figures in (self.before, self.after):
            counted = [(key, own.n) for key, own in figures.items() if key[2] == "accuracy"]
            figures |= {(*key[:2], ROWS): Figure(n, n=n) for key, n in counted}
        self.metrics.add(ROWS)

    @property
    def is_dated(self) -> bool:
        """Whether an earlier release made the intervals: they are empty, or centred otherwise."""
        return any(
            change.low == change.high
            or abs((change.low + change.high) / 2 - change.value * change.n / (change.n + 2)) > 1e-9
            for key, change in self._changes.items()
            if key[2] == "false_positive_rate" and change.low > -1 and change.high < 1
        )

    def slices(self) -> Iterator[tuple[dict[str, str], bool]]:
        """Each slice of the real rows, and whether it is an intersection."""
        table = self._table.assign(both=is_intersection(self._table["identity"]))
        real = table.loc[table["metric"] == "accuracy", ["identity", "intent", "both"]]
        for identity, intent, both in real.drop_duplicates().itertuples(index=False):
            named = {"identity": identity, "intent": intent}
            yield {name: value for name, value in named.items() if value != ALL}, both

    def change(self, key: Key) -> Figure:
        """The candidate's figure minus the baseline's. A rate's is known on any number of rows."""
        before, after = self.before.get(key, Figure()), self.after.get(key, Figure())
        found = self._changes.get(key)
        if found is None:
            arrays = (np.array([own.value, own.low, own.high]) for own in (after, before))
            change = intervals.difference(*(intervals.Estimate(*a) for a in arrays))
            return Figure(float(change.value), float(change.low), float(change.high), after.n)
        if not is_share(key[2]) or math.isnan(found.low):
            return found
        # Earlier releases stored a bootstrap's interval, which is empty if all rows moved alike.
        net = round(found.value * found.n)
        low, high = intervals.paired_interval(max(net, 0), max(-net, 0), found.n)
        return Figure(found.value, min(low, found.low), max(high, found.high), found.n)


def _figures(table: pd.DataFrame, model: str) -> dict[Key, Figure]:
    rows: list[Any] = table[table["model"] == model].to_dict("records")
    return {
        (row["identity"], row["intent"], row["metric"]): Figure(
            row["value"], row.get("low", math.nan), row.get("high", math.nan), row["n"]
        )
        for row in rows
    }
