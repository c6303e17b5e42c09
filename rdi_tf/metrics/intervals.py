"""95% intervals that hold on small groups. `benchmarks/calibration.py` measures how often."""

from typing import NamedTuple

import numpy as np
import scipy.special

from rdi_tf.metrics.bootstrap import interval, wilson_interval

TAIL = 0.025
Z = float(scipy.special.ndtri(1 - TAIL))
_FEW_HITS, _FEW_ROWS = 3, 60  # Up to either, Wilson's interval can cover under 92%.


class Estimate(NamedTuple):
    """Values with their bounds, as arrays of one shape."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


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
        draws: See `bootstrap`.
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
    """The largest of several proportions or, with `spread`, of the differences between them.

    Chance favours whichever is largest, so no bootstrap of it holds. The truth is above every lower
    bound, if those hold all at once, and below the upper bound of the one that is truly largest.

    Args:
        hits: For each group, the outcome of each of its rows.
        spread: Take the highest minus the lowest.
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
        changes = self._candidates(Estimate((low + high) / 2, low, high))
        return (
            float(max(changes.low[before._may_be_largest].min(), self.low - before.high)),
            float(min(changes.high[self._may_be_largest].max(), self.high - before.low)),
        )

    def _candidates(self, groups: Estimate) -> Estimate:
        if not self._spread:
            return groups
        first, second = np.nonzero(~np.eye(len(groups.value), dtype=bool))
        return difference(*(Estimate(*np.array(groups)[:, side]) for side in (first, second)))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first - second`, for independent estimates, by Newcombe's sum of squares."""
    value = first.value - second.value
    return Estimate(
        value,
        value - np.hypot(first.value - first.low, second.high - second.value),
        value + np.hypot(first.high - first.value, second.value - second.low),
    )


def _exact(counts: np.ndarray, rows: np.ndarray, tail: float) -> Estimate:
    """Clopper and Pearson's bounds, each of which is wrong at most `tail` of the time."""
    low = scipy.special.betaincinv(np.maximum(counts, 1), rows - counts + 1, tail)
    high = scipy.special.betaincinv(counts + 1, np.maximum(rows - counts, 1), 1 - tail)
    return Estimate(counts / rows, np.where(counts, low, 0), np.where(counts < rows, high, 1))
