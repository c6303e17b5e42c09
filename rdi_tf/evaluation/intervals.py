"""Exact metrics and their bootstrap, computed together.

A statistic is returned as *draws*: entry 0 is its value on the data, and each later entry its value
on one resample. Models that share `Resamples` are paired, so a difference of draws is the draws of
the difference.

The 95% intervals hold on small groups too. `benchmarks/calibration.py` measures how often.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.special  # Not scipy.stats, whose import takes longer than measuring does.

_BLOCK = 4096
_MANY_ROWS, _BUCKETS = 20_000, 2000


class Resamples:
    """How often each row occurs in each of `count` resamples, as a Poisson bootstrap.

    `units` has an id for each row. Rows with one id, such as a counterfactual group, are drawn
    together.
    """

    def __init__(self, units: np.ndarray, seed: int, count: int = 1000) -> None:
        size = int(units.max(initial=0)) + 1
        uniform = np.random.default_rng(seed).integers(0, 2**16, (size, count + 1), np.uint16)
        counts = _poisson_quantiles()[uniform]
        counts[:, 0] = 1
        self._units, self._counts = units, counts[units]

    def units(self, rows: np.ndarray) -> float:
        """How many independent units of equal size the boolean mask `rows` is worth."""
        sizes = np.bincount(self._units[rows]).astype(float)
        return float(sizes.sum() ** 2 / max(sizes @ sizes, 1))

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
        return auc_of(self.concordance(scores, negatives)(positives))

    def concordance(
        self, scores: np.ndarray, others: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        """Ranks the mask `others` once, to set any number of masks against it.

        The function returns `[2, draws]`: the concordant pairs, in which its row scores higher, and
        the discordant ones. These add and subtract as the rows do, so a background need not be
        ranked for each group.
        """
        ranked = np.flatnonzero(others)[np.argsort(scores[others])]
        running = np.zeros((len(ranked) + 1, self._counts.shape[1]), np.int32)
        for place, row in enumerate(ranked):  # `cumsum` goes down each column, ten times slower.
            np.add(running[place], self._counts[row], out=running[place + 1])
        ordered = scores[ranked]

        def pairs(rows: np.ndarray) -> np.ndarray:
            below, not_above = (ordered.searchsorted(scores[rows], s) for s in ("left", "right"))
            counts = self._counts[rows]
            higher = np.einsum("pd,pd->d", running[below] + running[not_above], counts, dtype=float)
            return np.stack(
                [higher / 2, counts.sum(axis=0, dtype=float) * running[-1] - higher / 2]
            )

        return pairs


class BucketResamples(Resamples):
    """The bootstrap of many rows, in time and memory that do not grow with the resamples.

    Rows are dealt into buckets at random, and the buckets are resampled. An AUC's resamples are to
    first order, from each row's share of the concordant pairs, as in DeLong's variance. Entry 0
    is exact.
    """

    def __init__(self, rows: int, seed: int) -> None:
        super().__init__(np.arange(_BUCKETS), seed)
        self._draws = self._counts.astype(np.float64)
        self._bucket = (np.random.default_rng(seed).permutation(rows) % _BUCKETS).astype(np.int16)

    def units(self, rows: np.ndarray) -> float:
        """Counts the rows, since each is an independent unit."""
        return float(rows.sum())

    def mean(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Draws of the mean of `values` over the boolean mask `rows`."""
        positions = np.flatnonzero(rows)
        return _ratio(self._sum(positions, values[positions]), self._sum(positions))

    def concordance(
        self, scores: np.ndarray, others: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        """Ranks the mask `others` once, and returns a function that counts pairs against it."""
        ranked = np.flatnonzero(others)[np.argsort(scores[others])]
        ordered, other_count = scores[ranked], self._sum(ranked)

        def pairs(rows: np.ndarray) -> np.ndarray:
            own = np.flatnonzero(rows)[np.argsort(scores[rows])]
            steps = [ordered.searchsorted(scores[own], side) for side in ("left", "right")]
            passed = sum(np.bincount(s, minlength=len(ordered) + 1) for s in steps) / 2
            by_own = self._sum(own, np.mean(steps, axis=0))
            by_other = self._sum(ranked, len(own) - np.cumsum(passed)[:-1])
            own_count = self._sum(own)
            own_scale = own_count / max(len(own), 1)
            other_scale = other_count / max(len(ordered), 1)
            higher = by_own * other_scale + by_other * own_scale
            higher -= by_own[0] * own_scale * other_scale
            higher = np.clip(higher, 0, own_count * other_count)
            return np.stack([higher, own_count * other_count - higher])

        return pairs

    def _sum(self, positions: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        return np.asarray(np.bincount(self._bucket[positions], values, _BUCKETS) @ self._draws)


def resamples_of(rows: int, seed: int) -> Resamples:
    """The bootstrap that suits this many independent rows."""
    return BucketResamples(rows, seed) if rows > _MANY_ROWS else Resamples(np.arange(rows), seed)


def auc_of(pairs: np.ndarray) -> np.ndarray:
    """The draws of an AUC, from those of a `concordance`."""
    return _ratio(pairs[0], pairs[0] + pairs[1])


def exact_auc(scores: np.ndarray, positive: np.ndarray) -> float:
    """The AUC without its bootstrap. NaN if there is one class, or a score that is no number."""
    pairs = int(positive.sum()) * int((~positive).sum())
    if not pairs or np.isnan(scores).any():
        return np.nan
    ordered = np.sort(scores[~positive])
    steps = (ordered.searchsorted(scores[positive], side).sum() for side in ("left", "right"))
    return float(sum(steps)) / 2 / pairs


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
    shrink = scipy.special.ndtri(0.975) ** 2 / rows
    centre, half = rate + shrink / 2, np.sqrt(shrink * (rate * (1 - rate) + shrink / 4))
    low, high = (centre - half) / (1 + shrink), (centre + half) / (1 + shrink)
    return max(float(low), 0), min(float(high), 1)


def threshold_at_recall(scores: np.ndarray, positive: np.ndarray, recall: float) -> float:
    """A threshold such that `score > threshold` catches `recall` of the positive rows.

    It lies midway between two scores, so that rounding in a server flips neither. Tied scores make
    it catch more, and scores of 0, which are never flagged, less: report the recall that it gives.
    """
    caught = np.sort(scores[positive])[::-1]
    last = caught[max(int(np.ceil(recall * len(caught) - 1e-9)), 1) - 1]
    return float((last + scores[scores < last].max(initial=0.0)) / 2)


def logit(probability: np.ndarray | float) -> np.ndarray:
    """Returns finite logits, even of 0 and 1."""
    return np.asarray(scipy.special.logit(np.clip(probability, 1e-12, 1 - 1e-12)))


def same_share_shift(
    old: np.ndarray, new: np.ndarray, cut: np.ndarray | float, widest: float = 0.5
) -> float:
    """Returns the constant that makes `new` logits flag as many comments as `old` ones do.

    Each verdict is softened, so the answer does not hang on the few comments nearest to `cut`. It
    is softened less where logits lie close together, or only their means would be matched. It is
    never softened over more than `widest` logits.
    """
    width = np.clip(min(old.std(), new.std()) / 5, 1e-6, widest)

    def share(logits: np.ndarray) -> float:
        return float(scipy.special.expit((logits - cut) / width).mean())

    import scipy.optimize

    reach = float(np.ptp(np.concatenate([old, new]))) + 1
    return float(scipy.optimize.brentq(lambda s: share(new + s) - share(old), -reach, reach))


@functools.cache
def _poisson_quantiles() -> np.ndarray:
    cumulative = scipy.special.pdtr(np.arange(16), 1)
    return np.asarray(cumulative.searchsorted((np.arange(2**16) + 0.5) / 2**16), np.uint8)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


TAIL = 0.025
Z = float(scipy.special.ndtri(1 - TAIL))
_FEW_HITS, _FEW_ROWS = 3, 60  # Up to either, Wilson's interval can cover under 92%.


class Figure(NamedTuple):
    """A value with its 95% interval and its number of rows, or arrays of them. NaN is unknown."""

    value: Any = np.nan
    low: Any = np.nan
    high: Any = np.nan
    n: int = 0

    def __neg__(self) -> "Figure":
        """Negates the value and its interval."""
        return Figure(-self.value, -self.high, -self.low, self.n)

    def __sub__(self, other: "Figure") -> "Figure":
        """Subtracts an independent figure, by Newcombe's sum of squares."""
        value = self.value - other.value
        down = np.hypot(self.value - self.low, other.high - other.value)
        up = np.hypot(self.high - self.value, other.value - other.low)
        return Figure(value, value - down, value + up)

    def below(self, z: float) -> float:
        """Returns the bound `z` standard errors down. Each arm is scaled, so skew is kept."""
        return float(self.value - (self.value - self.low) * z / Z)

    def above(self, z: float) -> float:
        """Returns the bound `z` standard errors up."""
        return -(-self).below(z)


def proportion_interval(count: int, rows: int) -> tuple[float, float]:
    """Wilson's interval, or Clopper and Pearson's bounds where Wilson's are too tight."""
    low, high = wilson_interval(count / rows, rows)
    exact = _exact(np.array(count), np.array(rows), TAIL)
    few = rows if rows <= _FEW_ROWS else _FEW_HITS
    return (
        float(exact.low) if count <= few else low,
        float(exact.high) if rows - count <= few else high,
    )


def paired_interval(gained: int, lost: int, rows: int) -> tuple[float, float]:
    """Bonett and Price's interval for the change in a proportion of the same rows.

    Only the rows that changed tell anything. One is added on each side, so the interval is not
    empty when none did. Part of a row more, for continuity, keeps it above 92% on few rows.
    """
    up, down = (gained + 1) / (rows + 2), (lost + 1) / (rows + 2)
    half = Z * np.sqrt((up + down - (up - down) ** 2) / (rows + 2))
    half += (0.75 if rows < 20 else 0.25) / (rows + 2)
    return float(max(up - down - half, -1)), float(min(up - down + half, 1))


def bootstrap_interval(draws: np.ndarray, units: float, step: float = 1) -> tuple[float, float]:
    """A percentile interval, widened for the three ways in which a few units make it too narrow.

    Resamples repeat the estimate's own bias, so the longer arm is used on both sides. They
    understate the variance, so Student's t replaces the normal. And they never hold a kind of unit
    that the sample lacks, which by the rule of three may be 3 in `units`.

    Args:
        draws: The value, then its resamples.
        units: How many independent units the value rests on. Under 2 there is no interval.
        step: How far the value of such a missed unit would lie from the rest.
    """
    if units < 2:
        return np.nan, np.nan
    low, high = interval(draws)
    student = scipy.special.stdtrit(units - 1, 1 - TAIL) / Z * np.sqrt(units / (units - 1))
    half = np.hypot(max(draws[0] - low, high - draws[0]) * student, 3 * step / units)
    return float(draws[0] - half), float(draws[0] + half)


def correlation_interval(table: np.ndarray) -> tuple[float, float, float]:
    """Pearson's correlation of a 2 x 2 `table` of counts, and its interval under Jeffreys' prior.

    Fisher's interval assumes normal data, and is too narrow for a rare group or outcome.
    """
    drawn = np.random.default_rng(0).dirichlet(table.ravel() + 0.5, 4000)
    a, b, c, d = np.vstack([table.ravel() / table.sum(), drawn]).T
    draws = (a * d - b * c) / np.sqrt((a + b) * (c + d) * (a + c) * (b + d))
    low, high = interval(draws)
    return float(draws[0]), float(min(low, draws[0])), float(max(high, draws[0]))


class Largest:
    """The largest of several proportions or, with `spread`, the highest minus the lowest.

    `hits` holds, for each group, the outcome of each of its rows. Chance favours whichever is
    largest, so no bootstrap of it holds. The truth is above every lower bound, if those hold all at
    once, and below the upper bound of the one that is truly largest.
    """

    def __init__(self, hits: list[np.ndarray], spread: bool) -> None:
        self._hits, self._spread = hits, spread
        counts, rows = np.array([(own.sum(), len(own)) for own in hits]).T
        alone = self._candidates(_exact(counts, rows, TAIL))
        together = self._candidates(_exact(counts, rows, TAIL / len(alone.value)))
        self.low = float(max(together.low.max(), 0))
        self.high = float(min(alone.high.max(), 1))
        self._may_be_largest = together.high >= self.low

    def change_from(self, before: "Largest") -> tuple[float, float]:
        """The interval of this minus `before`, which is of the same rows.

        The largest cannot have risen by more than the one that is largest now, nor fallen by more
        than the one that was.
        """
        low, high = np.transpose(
            [
                paired_interval((new & ~old).sum(), (old & ~new).sum(), len(new))
                for old, new in zip(before._hits, self._hits, strict=True)
            ]
        )
        changes = self._candidates(Figure((low + high) / 2, low, high))
        return (
            float(max(changes.low[before._may_be_largest].min(), self.low - before.high)),
            float(min(changes.high[self._may_be_largest].max(), self.high - before.low)),
        )

    def _candidates(self, groups: Figure) -> Figure:
        if not self._spread:
            return groups
        pairs = np.nonzero(~np.eye(len(groups.value), dtype=bool))
        first, second = (Figure(*np.array(groups[:3])[:, side]) for side in pairs)
        return first - second


def _exact(counts: np.ndarray, rows: np.ndarray, tail: float) -> Figure:
    """Clopper and Pearson's bounds, each of which is wrong at most `tail` of the time."""
    low = scipy.special.betaincinv(np.maximum(counts, 1), rows - counts + 1, tail)
    high = scipy.special.betaincinv(counts + 1, np.maximum(rows - counts, 1), 1 - tail)
    return Figure(counts / rows, np.where(counts, low, 0), np.where(counts < rows, high, 1))
