"""Comments that name two identities, where a model can fail though it passes on each alone."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from rdi_tf.defaults import MIN_ROWS

_MOST = 20


def intersections(members: pd.DataFrame) -> pd.DataFrame:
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
