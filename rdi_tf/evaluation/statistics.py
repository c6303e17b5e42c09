"""Exact metrics and their bootstrap, computed together.

A statistic is returned as *draws*: entry 0 is its value on the data, and each later entry its value
on one resample. Models that share `Resamples` are paired, so a difference of draws is the draws of
the difference.
"""

from collections.abc import Callable

import numpy as np
import scipy.stats

_BLOCK = 4096


class Resamples:
    """How often each row occurs in each resample, as a Poisson bootstrap.

    Args:
        units: `[rows]` ids. Rows with one id, such as a counterfactual group, are drawn together.
        seed: Of the draws.
        count: How many resamples. Default: 1,000, or 200 on much data.
    """

    def __init__(self, units: np.ndarray, seed: int, count: int | None = None) -> None:
        size = int(units.max(initial=0)) + 1
        if count is None:
            count = 1000 if size <= 20_000 else 200  # Intervals on much data are narrow anyway.
        quantiles = scipy.stats.poisson.ppf((np.arange(2**16) + 0.5) / 2**16, 1).astype(np.uint8)
        uniform = np.random.default_rng(seed).integers(0, 2**16, (size, count + 1), np.uint16)
        counts = quantiles[uniform]
        counts[:, 0] = 1
        self._counts = counts[units]

    def mean(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Draws of the mean of `values` over the boolean mask `rows`."""
        positions = np.flatnonzero(rows)
        sums = np.zeros((2, self._counts.shape[1]))
        for start in range(0, len(positions), _BLOCK):
            block = positions[start : start + _BLOCK]
            sums += np.stack([values[block], np.ones(len(block))]) @ self._counts[block]
        return _ratio(sums[0], sums[1])

    def auc(self, scores: np.ndarray, positives: np.ndarray, negatives: np.ndarray) -> np.ndarray:
        """Draws of the chance that a row of `positives` outscores one of `negatives`.

        It uses ranks, not a grid of thresholds, and counts a tie as half.
        """
        return share_won(self.contest(scores, negatives)(positives))

    def contest(self, scores: np.ndarray, others: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """Ranks the mask `others` once, to set any number of masks against it.

        The function returns `[2, draws]`: the pairs that its rows win, and those that they lose.
        These add and subtract as the rows do, so a background need not be ranked for each group.
        """
        ranked = np.flatnonzero(others)[np.argsort(scores[others])]
        running = np.zeros((len(ranked) + 1, self._counts.shape[1]), np.int32)
        np.cumsum(self._counts[ranked], axis=0, dtype=np.int32, out=running[1:])
        ladder = scores[ranked]

        def pairs(rows: np.ndarray) -> np.ndarray:
            below, not_above = (ladder.searchsorted(scores[rows], s) for s in ("left", "right"))
            counts = self._counts[rows]
            won = np.einsum("pd,pd->d", running[below] + running[not_above], counts, dtype=float)
            return np.stack([won / 2, counts.sum(axis=0, dtype=float) * running[-1] - won / 2])

        return pairs


def share_won(pairs: np.ndarray) -> np.ndarray:
    """The draws of an AUC, from those of a `contest`."""
    return _ratio(pairs[0], pairs[0] + pairs[1])


def power_mean(draws: list[np.ndarray], power: float = -5) -> np.ndarray:
    """The mean that Kaggle's score uses, which leans towards the worst group."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.mean(np.power(draws, power), axis=0) ** (1 / power))


def interval(draws: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval, or NaN where there are no resamples."""
    resampled = draws[1:][~np.isnan(draws[1:])]
    low, high = np.percentile(resampled, [2.5, 97.5]) if len(resampled) else (np.nan, np.nan)
    return float(low), float(high)


def wilson_interval(rate: float, rows: int) -> tuple[float, float]:
    """The 95% interval of a proportion. Unlike a bootstrap's, it is not empty at 0 or 1."""
    low, high = scipy.stats.binomtest(round(rate * rows), rows).proportion_ci(method="wilson")
    return float(low), float(high)


def threshold_at_recall(scores: np.ndarray, toxic: np.ndarray, recall: float) -> float:
    """A threshold such that `score > threshold` catches `recall` of the toxic rows.

    It lies midway between two scores, so that rounding in a server flips neither.
    """
    caught = np.sort(scores[toxic])[::-1]
    last = caught[max(int(np.ceil(recall * len(caught) - 1e-9)), 1) - 1]
    return float((last + scores[scores < last].max(initial=0.0)) / 2)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)
