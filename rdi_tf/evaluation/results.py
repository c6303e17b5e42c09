"""Measurements on slices, and the tidy tables that they become."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.evaluation import intervals
from rdi_tf.evaluation.catalog import SPREAD
from rdi_tf.evaluation.intervals import interval

COLUMNS = ["model", "identity", "intent", "metric", "value", "low", "high", "n"]
TOO_FEW_ROWS = "too_few_rows"
ONE_CLASS = "one_class"
LABEL = "label"  # One more column, where there are several.
# The apostrophe that `write_table` puts before what a spreadsheet would run as a formula.
_GUARD = r"^'(?=\s*[=+\-@])"


@dataclasses.dataclass(frozen=True)
class Measurement:
    """One metric of one model on one slice.

    Attributes:
        identity: The identity of the slice.
        intent: The intent of the slice.
        metric: Its name.
        draws: See `bootstrap`. A lone NaN means that the slice cannot support the metric.
        n: The rows that it rests on.
        proportion: Whether it is a share of `n` independent rows.
        hits: The outcome of each of those rows. With them, a change is known even on a slice that
            is too small for a value.
        units: For any other statistic, see `intervals.bootstrap_interval`. With None, the interval
            is the plain percentile one, which holds only on many rows.
        step: See the same.
        signed: Whether it runs from -1 to 1, and not from 0.
        groups: Of the worst group or the spread: the error rates that it is the extreme of.
    """

    identity: str
    intent: str
    metric: str
    draws: np.ndarray
    n: int
    proportion: bool = False
    hits: np.ndarray | None = None
    units: float | None = None
    step: float = 1
    signed: bool = False
    groups: tuple["Measurement", ...] = ()

    @property
    def known(self) -> bool:
        """Whether there is a value."""
        return not np.isnan(self.draws[0])


def fixed(value: float = np.nan) -> np.ndarray:
    """The draws of a number that has no interval; by default, of a missing one."""
    return np.array([value], float)


def metrics_table(measured: Mapping[str, list[Measurement]]) -> pd.DataFrame:
    """One row a measurement, with its 95% interval."""
    rows = [
        (model, m.identity, m.intent, m.metric, m.draws[0], *_interval(m), m.n)
        for model, measurements in measured.items()
        for m in measurements
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def changes_table(measured: Mapping[str, list[Measurement]]) -> pd.DataFrame:
    """Each later model minus the first, with paired 95% intervals."""
    (_, first), *others = measured.items()
    before = {(m.identity, m.intent, m.metric): m for m in first}
    rows = [
        (model, *key, *_change(before[key], m), m.n)
        for model, measurements in others
        for m in measurements
        if (key := (m.identity, m.intent, m.metric)) in before
        and (len(m.draws) > 1 or (m.hits is not None and m.n > 0))
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def stack_labels(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One table from each label's, the main one first. Only several get the column `label`."""
    if len(tables) == 1:
        return next(iter(tables.values()))
    named = [table.assign(**{LABEL: label}) for label, table in tables.items()]
    return pd.concat([table for table in named if len(table)] or named[:1], ignore_index=True)


def by_label(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Undoes `stack_labels`. The only label of a table without the column is called ""."""
    if LABEL not in table:
        return {"": table}
    return {str(name): rows.drop(columns=LABEL) for name, rows in table.groupby(LABEL, sort=False)}


def with_interval(row: Mapping[Any, Any]) -> str:
    """A row of `metrics_table`, for people."""
    if pd.isna(row["value"]):
        return "not enough data"
    if pd.isna(row["low"]):
        return f"{row['value']:.3f}"
    return f"{row['value']:.3f} ({row['low']:.3f} to {row['high']:.3f})"


def read_results(path: Path) -> pd.DataFrame:
    """Reads a `metrics.csv` or a `changes.csv`, in which an identity may be called `NA`."""
    numbers = dict.fromkeys(("value", "low", "high"), float) | {"n": int}
    names = [*COLUMNS, LABEL]
    try:
        kinds: Any = dict.fromkeys(names, str) | numbers
        table = pd.read_csv(
            path,
            dtype=kinds,
            keep_default_na=False,
            na_values={name: [""] for name in numbers},
            float_precision="round_trip",
        )
        table = table[[n for n in names if n in table or n not in ("low", "high", LABEL)]]
    except (KeyError, ValueError) as error:
        raise InputError(f"{path}: this is not as it was written: {error}") from error
    words = (name for name in table.columns if name not in numbers)
    return table.assign(**{name: table[name].str.replace(_GUARD, "", regex=True) for name in words})


def _interval(m: Measurement) -> tuple[float, float]:
    if not m.known:
        return np.nan, np.nan
    if m.proportion:
        return intervals.proportion_interval(round(m.draws[0] * m.n), m.n)
    if m.groups:
        largest = _largest(m)
        low, high = largest.low, largest.high
        return (low, high) if m.metric == SPREAD else (1 - high, 1 - low)
    return _resampled(m.draws, m.units, m.step, (-1 if m.signed else 0, 1))


def _change(old: Measurement, new: Measurement) -> tuple[float, float, float]:
    if old.hits is not None and new.hits is not None:
        gained, lost = (new.hits & ~old.hits).sum(), (old.hits & ~new.hits).sum()
        return (gained - lost) / new.n, *intervals.paired_interval(gained, lost, new.n)
    draws = new.draws - old.draws
    if new.groups:
        low, high = _largest(new).change_from(_largest(old))
        low, high = (low, high) if new.metric == SPREAD else (-high, -low)
        return draws[0], min(low, draws[0]), max(high, draws[0])
    most = 2 if new.signed else 1
    return draws[0], *_resampled(draws, new.units, max(old.step, new.step), (-most, most))


def _largest(m: Measurement) -> intervals.Largest:
    hits = [group.hits for group in m.groups if group.hits is not None]
    return intervals.Largest(hits, spread=m.metric == SPREAD)


def _resampled(
    draws: np.ndarray, units: float | None, step: float, within: tuple[float, float]
) -> tuple[float, float]:
    if units is None:
        return interval(draws)
    low, high = np.clip(intervals.bootstrap_interval(draws, units, step), *within)
    return float(low), float(high)
