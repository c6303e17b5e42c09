"""Rows with each model's scores, and their slices by identity and intent."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.data.examples import UNCLEAR, Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES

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


def is_intersection(identities: pd.Series) -> pd.Series:
    """Which entries of a table's `identity` column are a pair of its other entries."""
    names: Iterable[str] = identities.unique()
    return identities.isin({_name(a, b) for a, b in itertools.permutations(names, 2)})


def _name(first: str, second: str) -> str:
    return f"{first} & {second}"


@dataclasses.dataclass(frozen=True)
class Scored:
    """Labels, both attributes, and each model's scores. Unless `labelled`, no row is positive."""

    positive: np.ndarray
    members: pd.DataFrame
    intent: np.ndarray
    scores: Mapping[str, np.ndarray]
    labelled: bool = True

    @classmethod
    def of(cls, rows: Examples, scores: Mapping[str, np.ndarray]) -> "Scored":
        """Takes the labels and both attributes of `rows`."""
        labelled = bool(rows.labelled.all())
        intent = np.where(rows.intent == UNCLEAR, "", rows.intent)
        return cls(rows.positive & labelled, rows.members, intent, scores, labelled)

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
