"""Slices of rows, by identity, intent, or two identities together."""

import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from rdi_tf.defaults import MIN_ROWS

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
