"""Compares two models in one table, which decides what is better and what is worse.

The gate and the guard apply limits to this table, and the report puts its rows into words. It is
built from `metrics.csv` and `changes.csv`.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.data.table import quoted
from rdi_tf.errors import InputError
from rdi_tf.evaluation import intervals
from rdi_tf.evaluation.catalog import FALSE_FLAGS, HIGHER, LOWER, MISSES, NEARER_ZERO, Name, metric
from rdi_tf.evaluation.intervals import Figure
from rdi_tf.evaluation.results import ALL, by_label

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluation import Evaluation

BETTER, WORSE, UNCLEAR = "better", "worse", "no clear change"
LEVEL = 0.05
_NEGLIGIBLE = 0.001  # Reports show three decimals.
_COLUMNS = [
    "label", "identity", "intent", "metric", "before", "after", "change", "low", "high", "n", "p",
    "significant", "outcome", "before_low", "before_high", "after_low", "after_high", "missing",
]  # fmt: skip

Key = tuple[str, str, str]  # Identity, intent and metric.


def compare(
    evaluation: "Evaluation", baseline: str | None = None, candidate: str | None = None
) -> pd.DataFrame:
    """Compares two of the models that `measure` measured, by default the first and the last.

    The table has a row for each `label`, `identity`, `intent` and `metric`. It gives the values
    `before` and `after`, and their `change` with its 95% interval from `low` to `high`. A change is
    `significant` if `p` is below 0.05, which for a slice is divided by that metric's number of
    slices. The two error rates are corrected together, overall too.
    The `outcome` is then `better` or `worse`, or `higher` or `lower` for a metric that has
    no better direction. Otherwise it is `no clear change`. `missing` names a model that lacks the
    metric.

    Example:
        >>> scores = {"blind": np.full(len(test), 0.6), "exact": test.label}
        >>> table = rdi_tf.compare(rdi_tf.measure(scores, test, recall=0.9))
        >>> table.query("identity == intent == 'all' and metric == 'auc'")["outcome"].item()
        'better'
    """
    names = list(evaluation.metrics["model"].unique())
    baseline, candidate = baseline or names[0], candidate or names[-1]
    if baseline == candidate or not {baseline, candidate} <= set(names):
        raise InputError(f"`baseline` and `candidate` must be two of {quoted(names)}.")
    return comparison(evaluation.metrics, evaluation.changes, baseline, candidate)


def comparison(
    metrics: pd.DataFrame, changes: pd.DataFrame | None, baseline: str, candidate: str
) -> pd.DataFrame:
    """Builds the table of `compare`.

    If `changes` does not pair these two models, their errors are taken as independent, which
    overstates chance.
    """
    rows, changed = [], {} if changes is None else by_label(changes)
    for label, table in by_label(metrics).items():
        old, new = _figures(table, baseline), _figures(table, candidate)
        paired = _paired(table, changed.get(label), baseline, candidate)
        for key in old | new:
            before, after = old.get(key, Figure()), new.get(key, Figure())
            change = _change(key[2], before, after, paired.get(key))
            missing = candidate if key not in new else baseline if key not in old else ""
            figures = before.value, after.value, change.value, change.low, change.high, after.n
            bounds = before.low, before.high, after.low, after.high
            rows.append((label, *key, *figures, _p_value(change), False, "", *bounds, missing))
    found = pd.DataFrame(rows, columns=_COLUMNS)
    rate = found["metric"].map(lambda name: Name.of(name).base).isin([FALSE_FLAGS, MISSES])
    corrected = rate | (found["identity"] != ALL) | (found["intent"] != ALL)
    families = [found["label"], found["metric"].mask(rate, "error rates")]
    tests = (corrected & found["p"].notna()).groupby(families).transform("sum")
    proportion = found["metric"].map(lambda name: metric(name).proportion)
    visible = proportion | (found["change"].abs() >= _NEGLIGIBLE)
    found["significant"] = visible & (found["p"] < LEVEL / tests.where(corrected, 1))
    return found.assign(outcome=[_outcome(row) for row in found.itertuples()])


def caveats(
    metrics: pd.DataFrame, changes: pd.DataFrame | None, baseline: str, candidate: str
) -> list[str]:
    """Says where the intervals of the comparison are too wide or too narrow."""
    label, table = next(iter(by_label(metrics).items()))
    own = None if changes is None else by_label(changes).get(label)
    if not (paired := _paired(table, own, baseline, candidate)):
        return [
            f"{candidate} was not compared with {baseline} row by row, so chance is overstated. "
            "For a sharper test, audit the two alone."
        ]
    rates = [c for key, c in paired.items() if key[2] == FALSE_FLAGS and -1 < c.low <= c.high < 1]
    if any(
        c.low == c.high or abs((c.low + c.high) / 2 - c.value * c.n / (c.n + 2)) > 1e-9
        for c in rates
    ):
        return [
            "An earlier release stored these intervals. Those of a small group's AUC, the worst "
            "group and the spread are too narrow: to rely on them, audit the models again."
        ]
    return []


def _figures(table: pd.DataFrame, model: str) -> dict[Key, Figure]:
    rows: list[Any] = table[table["model"] == model].to_dict("records")
    return {
        (row["identity"], row["intent"], row["metric"]): Figure(
            row["value"], row.get("low", math.nan), row.get("high", math.nan), row["n"]
        )
        for row in rows
    }


def _paired(
    metrics: pd.DataFrame, changes: pd.DataFrame | None, baseline: str, candidate: str
) -> dict[Key, Figure]:
    """Returns the stored changes between the two models. One of them must be the first."""
    first = metrics["model"].iloc[0]
    if changes is None or first not in (baseline, candidate):
        return {}
    if first == baseline:
        return _figures(changes, candidate)
    return {key: -change for key, change in _figures(changes, baseline).items()}


def _change(name: str, before: Figure, after: Figure, paired: Figure | None) -> Figure:
    if paired is None:
        return after - before
    if not metric(name).proportion or math.isnan(paired.low):
        return paired
    # Version 1 tables hold a bootstrap's interval, which is empty if all rows moved alike.
    net = round(paired.value * paired.n)
    low, high = intervals.paired_interval(max(net, 0), max(-net, 0), paired.n)
    return Figure(paired.value, min(low, paired.low), max(high, paired.high))


def _p_value(change: Figure) -> float:
    """Returns the two-sided level at which the interval, scaled as a normal one, reaches 0."""
    arm = change.value - change.low if change.value > 0 else change.high - change.value
    return float(2 * scipy.special.ndtr(-intervals.Z * abs(change.value) / np.maximum(arm, 1e-12)))


def _outcome(row: Any) -> str:
    if not row.significant:
        return UNCLEAR
    best, moved = metric(row.metric).best, HIGHER if row.change > 0 else LOWER
    if best == NEARER_ZERO:
        return BETTER if abs(row.after) < abs(row.before) else WORSE
    return moved if not best else BETTER if moved == best else WORSE
