"""Scored rows, their slices, the measurements on those, and the tidy tables that they become."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import UNCLEAR, Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.errors import InputError
from rdi_tf.evaluation import intervals
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES, SPREAD, Name
from rdi_tf.evaluation.intervals import interval

ALL = "all"
# The columns that name a slice in a study's tables.
SLICE = ["identity", "intent", "functionality"]


@dataclasses.dataclass(frozen=True)
class Slice:
    """The rows, as a boolean mask, that have an identity and an intent. Either may be `all`."""

    identity: str
    intent: str
    rows: np.ndarray


def slices(members: pd.DataFrame, intent: np.ndarray, intents: Sequence[str]) -> Iterator[Slice]:
    """Every identity, every intent and every pair, from one boolean column an identity."""
    everyone = np.ones(len(intent), bool)
    by_intent = {ALL: everyone} | {value: intent == value for value in intents}
    by_identity = {ALL: everyone} | {str(name): rows.to_numpy() for name, rows in members.items()}
    for identity, of_identity in by_identity.items():
        for value, of_intent in by_intent.items():
            yield Slice(identity, value, of_identity & of_intent)


_MOST = 20


def intersections_of(members: pd.DataFrame) -> pd.DataFrame:
    """One boolean column, `a & b`, for each of the commonest pairs of identities.

    A pair is left out if it is too rare to measure, or if one of the two contains the other.
    """
    ones = members.to_numpy(np.float32)
    shared, names = ones.T @ ones, list(members.columns)
    pairs = [
        (a, b)
        for a, b in itertools.combinations(range(len(names)), 2)
        if MIN_ROWS <= shared[a, b] < min(shared[a, a], shared[b, b])
    ]
    commonest = [(names[a], names[b]) for a, b in sorted(pairs, key=lambda p: -shared[p])[:_MOST]]
    both = {_name(a, b): members[a] & members[b] for a, b in commonest}
    return pd.DataFrame({n: both[n] for n in both if n not in names}, index=members.index)


def contains(whole: Any, part: Any) -> bool:
    """Whether one slice holds another. Each is anything with an `identity` and an `intent`."""
    within = whole.identity == ALL or f" & {whole.identity} & " in f" & {part.identity} & "
    return whole is not part and within and whole.intent in (ALL, part.intent)


def is_intersection(identities: pd.Series) -> pd.Series:
    """Which entries of a table's `identity` column are a pair of its other entries."""
    names: Iterable[str] = identities.unique()
    return identities.isin({_name(a, b) for a, b in itertools.permutations(names, 2)})


def _name(first: str, second: str) -> str:
    return f"{first} & {second}"


@dataclasses.dataclass(frozen=True)
class Scored:
    """Labels, both attributes, and each model's scores. Unless `labelled`, no row is positive.

    `distinct` is false on a row that repeats an earlier one's message, label, slices and scores.
    Such a copy is no further evidence of a gap, or of a change between models.
    """

    positive: np.ndarray
    members: pd.DataFrame
    intent: np.ndarray
    scores: Mapping[str, np.ndarray]
    labelled: bool = True
    distinct: Any = True

    @classmethod
    def of(cls, rows: Examples, scores: Mapping[str, np.ndarray], copies: bool = True) -> "Scored":
        """Takes the labels and both attributes of `rows`, and looks for `copies` among them."""
        labelled = bool(rows.labelled.all())
        intent = np.where(rows.intent == UNCLEAR, "", rows.intent)
        found = cls(rows.positive & labelled, rows.members, intent, scores, labelled)
        if not copies:
            return found
        keys = [rows.message_numbers(), rows.positive, rows.labelled, intent]
        keys += list(found.members.to_numpy().T)
        keys += [np.round(intervals.logit(own), 2) for own in scores.values()]  # Servers jitter.
        repeats = pd.DataFrame(dict(enumerate(keys))).duplicated().to_numpy()
        return dataclasses.replace(found, distinct=~repeats)

    @property
    def groups(self) -> dict[str, np.ndarray]:
        """A mask of all rows, then one of each identity."""
        named = {str(name): rows.to_numpy() for name, rows in self.members.items()}
        return {ALL: np.ones(len(self.positive), bool)} | named

    @property
    def rates(self) -> tuple[str, ...]:
        """The rates that these rows are judged by: of both errors, or with no labels of flags."""
        return (FALSE_FLAGS, MISSES) if self.labelled else (FLAGS,)

    def among(self, rate: str) -> np.ndarray:
        """The rows that a rate is a share of."""
        if rate == FLAGS:
            return np.ones(len(self.positive), bool)
        return self.positive if rate == MISSES else ~self.positive

    def counted(self, rate: str, model: str, threshold: float) -> np.ndarray:
        """The rows that a model's rate counts."""
        return np.asarray(self.among(rate) & ((self.scores[model] > threshold) != (rate == MISSES)))

    def surest(self, rate: str, model: str, threshold: float) -> np.ndarray:
        """Returns the positions of those rows, from the one that the model is surest of."""
        counted = np.flatnonzero(self.counted(rate, model, threshold))
        scores = self.scores[model][counted]
        return counted[np.argsort(scores if rate == MISSES else -scores, kind="stable")]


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
        draws: The value, then its resamples. A lone NaN means that the slice is too small.
        n: The rows that it rests on.
        proportion: Whether it is a share of `n` independent rows.
        hits: The outcome of each of those rows. With them, a change is known even on a slice that
            is too small for a value.
        units: For any other statistic, see `intervals.bootstrap_interval`. With None, the interval
            is the plain percentile one, which holds only on many rows.
        step: How far the value of a unit that the sample missed could lie from the rest.
        signed: Whether it runs from -1 to 1, and not from 0.
        groups: For the worst group or the spread, the error rates that it is the extreme of.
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
        return (low, high) if _is_spread(m) else (1 - high, 1 - low)
    return _resampled(m.draws, m.units, m.step, (-1 if m.signed else 0, 1))


def _change(old: Measurement, new: Measurement) -> tuple[float, float, float]:
    if old.hits is not None and new.hits is not None:
        gained, lost = (new.hits & ~old.hits).sum(), (old.hits & ~new.hits).sum()
        return (gained - lost) / new.n, *intervals.paired_interval(gained, lost, new.n)
    draws = new.draws - old.draws
    if new.groups:
        low, high = _largest(new).change_from(_largest(old))
        low, high = (low, high) if _is_spread(new) else (-high, -low)
        return draws[0], min(low, draws[0]), max(high, draws[0])
    most = 2 if new.signed else 1
    return draws[0], *_resampled(draws, new.units, max(old.step, new.step), (-most, most))


def _largest(m: Measurement) -> intervals.Largest:
    hits = [group.hits for group in m.groups if group.hits is not None]
    return intervals.Largest(hits, spread=_is_spread(m))


def _is_spread(m: Measurement) -> bool:
    return Name.of(m.metric).base == SPREAD


def _resampled(
    draws: np.ndarray, units: float | None, step: float, within: tuple[float, float]
) -> tuple[float, float]:
    if units is None:
        return interval(draws)
    low, high = np.clip(intervals.bootstrap_interval(draws, units, step), *within)
    return float(low), float(high)
