"""Measurements on slices, and the tidy tables that they become."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.metrics.bootstrap import interval, wilson_interval

COLUMNS = ["model", "identity", "intent", "metric", "value", "low", "high", "n"]
TOO_FEW_ROWS = "too_few_rows"
ONE_CLASS = "one_class"


@dataclasses.dataclass(frozen=True)
class Measurement:
    """One metric of one model on one slice.

    Attributes:
        identity: Of the slice.
        intent: Of the slice.
        metric: Its name.
        draws: See `bootstrap`. A lone NaN means that the slice cannot support the metric.
        n: The rows that it rests on.
        proportion: Whether it is a share of `n` independent rows.
    """

    identity: str
    intent: str
    metric: str
    draws: np.ndarray
    n: int
    proportion: bool = False

    @property
    def known(self) -> bool:
        """Whether there is a value."""
        return not np.isnan(self.draws[0])


def fixed(value: float = np.nan) -> np.ndarray:
    """The draws of a number that has no interval; by default, of a missing one."""
    return np.array([value], float)


def metrics_table(measured: Mapping[str, list[Measurement]]) -> pd.DataFrame:
    """One row a measurement, with its 95% interval."""
    rows = []
    for model, measurements in measured.items():
        for m in measurements:
            exact = m.proportion and m.known
            bounds = wilson_interval(m.draws[0], m.n) if exact else interval(m.draws)
            rows.append((model, m.identity, m.intent, m.metric, m.draws[0], *bounds, m.n))
    return pd.DataFrame(rows, columns=COLUMNS)


def with_interval(row: Mapping[Any, Any]) -> str:
    """A row of `metrics_table`, for people."""
    if pd.isna(row["value"]):
        return "not enough data"
    return f"{row['value']:.3f} ({row['low']:.3f} to {row['high']:.3f})"


def read_results(path: Path) -> pd.DataFrame:
    """Reads a `metrics.csv` or a `changes.csv`, in which an identity may be called `NA`."""
    numbers = dict.fromkeys(("value", "low", "high"), float) | {"n": int}
    try:
        blanks = {name: [""] for name in numbers}
        kinds: Any = dict.fromkeys(COLUMNS, str) | numbers
        table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=blanks)
        return table[[name for name in COLUMNS if name in table or name not in ("low", "high")]]
    except (KeyError, ValueError) as error:
        raise InputError(f"{path}: this is not as it was written: {error}") from error


def changes_table(measured: Mapping[str, list[Measurement]]) -> pd.DataFrame:
    """Each later model minus the first, with paired bootstrap intervals."""
    (_, first), *others = measured.items()
    before = {(m.identity, m.intent, m.metric): m.draws for m in first}
    changes = {
        model: [
            dataclasses.replace(
                m, draws=m.draws - before[m.identity, m.intent, m.metric], proportion=False
            )
            for m in measurements
            if len(m.draws) > 1 and (m.identity, m.intent, m.metric) in before
        ]
        for model, measurements in others
    }
    return metrics_table(changes)
