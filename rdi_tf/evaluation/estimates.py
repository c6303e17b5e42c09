"""Estimates two models' errors on many comments, from the labels of a stratified sample of them.

This is multilevel regression with post-stratification. A logistic model of abuse has a term for
all that decided a comment's chance of being sampled, so the sample's skew does not carry over. It
fills in the missing labels many times, and every figure is counted on each filled-in copy.
`benchmarks/review.py` measures how often the intervals hold.
"""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation import intervals
from rdi_tf.evaluation.catalog import FALSE_FLAGS, MISSES, Name
from rdi_tf.evaluation.results import ALL, COLUMNS

# A comment's kind says which models flag it: 1 for the old one, plus 2 for the new one.
NEITHER, CLEARED, NEWLY_FLAGGED, BOTH = KINDS = np.arange(4)
_HARMLESS, _ABUSE = 0, 1
_EFFECTS = {
    "cleared": (_HARMLESS, CLEARED),
    "newly_flagged": (_HARMLESS, NEWLY_FLAGGED),
    "newly_missed": (_ABUSE, CLEARED),
    "newly_caught": (_ABUSE, NEWLY_FLAGGED),
}
# How far one group's log-odds of abuse may lie from the others', for each kind. Changed verdicts
# get the most room, so that a harm to one group is not averaged away.
_GROUP_SCALES = np.array([0.6, 2.0, 2.0, 1.0])
_COPIES, _KEPT_COPIES = 1000, 5


@dataclasses.dataclass(frozen=True)
class Estimates:
    """Filled-in labels, counted by cell. The comments of a cell differ only in their labels.

    Attributes:
        chances: Each comment's chance of being abuse: as expected, and then in a few copies.
        kinds: Each cell's kind, by the name of a threshold. The main one's is empty.
        slices: A mask of all cells, then one for each group.
        weight: How many comments of the traffic each of a cell's comments stands for.
        seen: `[2, cells]` counts of the harmless comments and the abuse that were labelled.
        filled: `[2, cells, 1 + copies]` counts of all of them. The first is the expected count.
    """

    chances: np.ndarray
    kinds: Mapping[str, np.ndarray]
    slices: Mapping[str, np.ndarray]
    weight: np.ndarray
    seen: np.ndarray
    filled: np.ndarray

    @classmethod
    def of(
        cls,
        label: np.ndarray,
        kinds: Mapping[str, np.ndarray],
        level: np.ndarray,
        members: pd.DataFrame,
        weight: np.ndarray,
    ) -> Self:
        """Takes one entry a comment. `label` is NaN where unknown, and `level` grades its score."""
        keys = [*kinds.values(), level, weight, *members.to_numpy().T]
        cell = pd.Series(label).groupby(keys).ngroup().to_numpy()
        first, size = np.unique(cell, return_index=True, return_counts=True)[1:]
        known, abuse = np.bincount(cell, ~np.isnan(label)), np.bincount(cell, np.nan_to_num(label))
        kinds = {name: own[first] for name, own in kinds.items()}
        groups = members.to_numpy(bool)[first]
        terms = _terms(kinds, level[first], groups)
        mean, root = _fit(terms[known > 0], known[known > 0], abuse[known > 0])
        rng, unknown = np.random.default_rng(0), (size - known).astype(int)
        noise = terms @ root @ rng.standard_normal((len(root), _COPIES))
        chances = scipy.special.expit((terms @ mean)[:, None] + noise)
        chance = chances.mean(axis=1)
        added = np.column_stack([unknown * chance, rng.binomial(unknown[:, None], chances)])
        seen = np.stack([known - abuse, abuse])
        filled = seen[..., None] + np.stack([unknown[:, None] - added, added])
        slices = {ALL: size > 0} | dict(zip(members.columns, groups.T, strict=True))
        kept = np.column_stack([chance, chances[:, :_KEPT_COPIES]])
        return cls(kept[cell], kinds, slices, weight[first], seen, filled)

    def effects(self) -> pd.DataFrame:
        """Counts each kind of change among the comments themselves, with 95% intervals."""
        rows: list[tuple[Any, ...]] = []
        for name, cells in self.slices.items():
            counts, seen = (self._by_kind(own, "", cells) for own in (self.filled, self.seen))
            for effect, (side, kind) in _EFFECTS.items():
                low, high = _bounds(own := counts[side, kind])
                # What no label has shown may not occur at all.
                low = low if seen[side, kind] else 0
                high = high if seen[1 - side, kind] else counts[:, kind, 1].sum()
                rows.append((name, effect, np.clip(own[0], low, high), low, high))
            caught = counts[_ABUSE, [CLEARED, BOTH]].sum(axis=0)
            share = counts[_ABUSE, CLEARED] / np.maximum(caught, 1)
            low, high = _bounds(share)
            share = share[0], low if seen[_ABUSE, CLEARED] else 0, high
            rows.append((name, "share_lost", *(share if caught[0] >= 1 else [np.nan] * 3)))
        return pd.DataFrame(rows, columns=["identity", "effect", "value", "low", "high"])

    def tables(self, old: str, new: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Returns rows of `metrics.csv` and of `changes.csv`, for the traffic as a whole.

        An interval allows both for the missing labels and for the chance in which comments were
        compared. With every label, it is the one that `measure` gives.
        """
        metrics, changes = [], []
        for name, metric, counts, among, before, after in self._rates():
            # Where weights differ, taking each comment for the heaviest errs on the wide side.
            heaviest = self.weight[self.slices[name]].max(initial=1)
            rows = counts[among].sum(axis=0)
            place, n = (name, ALL, metric), round(rows[0])
            # So does the harmonic mean, where the number of rows is itself in doubt.
            sample = 1 / np.mean(1 / np.maximum(rows / heaviest, 1))
            large = counts[..., 0].sum().round() >= MIN_ROWS and n
            for model, hits in ((old, before), (new, after)):
                rate = counts[hits].sum(axis=0) / np.maximum(rows, 1)
                own = intervals.proportion_interval(round(rate[0] * round(sample)), round(sample))
                figure = _widened(rate, own, 0) if large else [np.nan] * 3
                metrics.append((model, *place, *figure, n))
            gained, lost = (
                counts[hits].sum(axis=0) / np.maximum(rows, 1)
                for hits in (after & ~before, before & ~after)
            )
            own = intervals.paired_interval(gained[0] * sample, lost[0] * sample, round(sample))
            changes += [(new, *place, *_widened(gained - lost, own, -1), n)] if n else []
        return pd.DataFrame(metrics, columns=COLUMNS), pd.DataFrame(changes, columns=COLUMNS)

    def _rates(self) -> Iterator[tuple[Any, ...]]:
        """Yields a slice, a metric, the counts by label and kind, and three masks of those counts.

        The masks are what the rate is a share of, and what it counts for the old and new model.
        """
        abuse = np.array([[False], [True]]).repeat(len(KINDS), axis=1)
        wrong = [abuse != (KINDS & model > 0) for model in (CLEARED, NEWLY_FLAGGED)]
        rates = {
            "accuracy": (abuse | ~abuse, *(~own for own in wrong)),
            FALSE_FLAGS: (~abuse, *(own & ~abuse for own in wrong)),
            MISSES: (abuse, *(own & abuse for own in wrong)),
        }
        for cut in self.kinds:
            for name, cells in self.slices.items():
                counts = self._by_kind(self.filled, cut, cells * self.weight)
                for metric, masks in rates.items():
                    yield name, str(Name(metric, cut=cut)), counts, *masks

    def _by_kind(self, counts: np.ndarray, cut: str, weight: np.ndarray) -> np.ndarray:
        adding = (self.kinds[cut] == KINDS[:, None]) * weight.astype(float)
        return np.stack([adding @ own for own in counts])


def _terms(kinds: Mapping[str, np.ndarray], level: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Returns the model's inputs, each scaled so that its weight has a standard normal prior."""
    named = groups.any(axis=1, keepdims=True)
    groups, level = np.hstack([groups, ~named]), level[:, None]
    terms = [np.full(level.shape, 3), level, 0.4 * (level == np.unique(level)), named, 0.5 * groups]
    for own in kinds.values():
        kind = own[:, None] == KINDS
        terms += [1.5 * kind, *(groups * kind[:, [k]] * _GROUP_SCALES[k] for k in KINDS)]
    return np.hstack(terms)


def _fit(terms: np.ndarray, known: np.ndarray, abuse: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the mean of a normal approximation to the weights, and a root of its covariance.

    It is the variational one. Laplace's would expect too much abuse where no label has shown any.
    """
    nodes, mass = scipy.special.roots_hermitenorm(20)
    mean, prior = np.zeros(terms.shape[1]), np.eye(terms.shape[1])
    slope = known / 4
    for _ in range(100):
        covariance = np.linalg.inv(prior + terms.T * slope @ terms)
        spread = np.sqrt((terms @ covariance * terms).sum(axis=1))
        chances = scipy.special.expit((terms @ mean)[:, None] + spread[:, None] * nodes)
        step = covariance @ (terms.T @ (abuse - known * (chances @ mass) / mass.sum()) - mean)
        if np.abs(step).max() < 1e-3:
            break
        mean += 0.7 * step
        slope = (slope + known * (chances * (1 - chances) @ mass) / mass.sum()) / 2
    return mean, np.linalg.cholesky(covariance)


def _bounds(draws: np.ndarray) -> tuple[float, float]:
    ordered, beyond = np.sort(draws[1:]), int(intervals.TAIL * _COPIES)
    return ordered[beyond - 1], ordered[-beyond]


def _widened(draws: np.ndarray, own: tuple[float, float], least: int) -> tuple[float, ...]:
    """Adds the doubt about the labels to a figure's `own` interval, by a sum of squares."""
    value, (low, high) = draws[0], _bounds(draws)
    down = np.hypot(max(value - low, 0), value - own[0])
    up = np.hypot(max(high - value, 0), own[1] - value)
    return value, max(value - down, least), min(value + up, 1)
