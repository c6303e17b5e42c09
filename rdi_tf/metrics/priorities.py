"""Ranks the slices on which a model errs more often than it does elsewhere."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.data.examples import Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.metrics.slices import ALL, Slice

FALSE_FLAGS, MISSES = "false_positive_rate", "false_negative_rate"
_WORTH_LISTING = 1.2  # As a ratio of two error rates.
_SHOWN, _EXAMPLES = 8, 3
_FEWEST_ROWS = 5  # The test is exact on any number, but each slice tested weakens the others.


@dataclasses.dataclass(frozen=True, eq=False)
class Priority:
    """One kind of error on one slice.

    Attributes:
        identity: Of the slice.
        intent: Of the slice.
        metric: `FALSE_FLAGS` or `MISSES`.
        errors: The positions of the slice's rows with that error.
        n: The slice's rows that could have had it.
        elsewhere: Its rate on the other rows: for an identity and an intent, those of that intent.
        examples: The most confident of the errors, with their scores.
    """

    identity: str
    intent: str
    metric: str
    errors: np.ndarray
    n: int
    elsewhere: float
    examples: dict[str, float]

    @property
    def rate(self) -> float:
        """The error's rate in the slice."""
        return len(self.errors) / self.n

    @property
    def excess(self) -> float:
        """The errors that would go if the slice were treated like the rest."""
        return len(self.errors) - self.elsewhere * self.n

    def explains(self, other: "Priority") -> bool:
        """Whether most of `other`'s errors are among these, at a rate that is not much higher."""
        if self.identity == ALL:
            return False  # A gap on an identity is worth seeing, whatever intent it comes with.
        shared = np.isin(other.errors, self.errors).mean() > 0.5
        return bool(shared) and other.rate < _WORTH_LISTING * self.rate

    def narrows(self, other: "Priority") -> bool:
        """Whether this is the part of `other` in which nearly all of its excess errors lie."""
        return (
            self.rate >= _WORTH_LISTING * other.rate
            and self.excess >= 0.8 * other.excess
            and bool(np.isin(self.errors, other.errors).all())
        )


def priorities(
    scores: np.ndarray, test: Examples, threshold: float, parts: Sequence[Slice]
) -> list[Priority]:
    """Every gap that is beyond chance, the most excess errors first.

    The test is Fisher's, one-sided, with 0.05 divided among all the gaps that were tested.
    """
    toxic = test.positive
    wrong = (scores > threshold) != toxic
    worst_first = np.flatnonzero(wrong)[np.argsort(-np.abs(scores - toxic)[wrong], kind="stable")]
    by_intent = {part.intent: part.rows for part in parts if part.identity == ALL}
    tested = []
    for metric, side in ((FALSE_FLAGS, ~toxic), (MISSES, toxic)):
        for part in parts:
            peers = side & by_intent[ALL if part.identity == ALL else part.intent]
            rows, total = peers.sum(), (wrong & peers).sum()
            inside = part.rows & side
            n, errors = int(inside.sum()), worst_first[inside[worst_first]]
            if n >= _FEWEST_ROWS and rows - n >= MIN_ROWS:
                elsewhere = (total - len(errors)) / (rows - n)
                chance = fisher_test(len(errors), n, total, rows)
                shown = _examples(test.text[errors], scores[errors])
                gap = Priority(part.identity, part.intent, metric, errors, n, elsewhere, shown)
                tested.append((gap, chance))
    found = [
        gap
        for gap, chance in tested
        if chance < 0.05 / len(tested) and gap.rate >= _WORTH_LISTING * gap.elsewhere
    ]
    return sorted(found, key=lambda gap: -gap.excess)


def fisher_test(errors: int, n: int, total: int, rows: int) -> float:
    """The chance that `n` of `rows`, which hold `total` errors, hold `errors` of them or more."""

    def log_choose(whole: int, part: np.ndarray | int) -> np.ndarray:
        return np.asarray(-np.log(whole + 1) - scipy.special.betaln(whole - part + 1, part + 1))

    more = np.arange(errors, min(n, total) + 1)
    ways = log_choose(total, more) + log_choose(rows - total, n - more)
    return float(min(np.exp(ways - log_choose(rows, n)).sum(), 1))


def distinct(ranked: Sequence[Priority]) -> list[Priority]:
    """The first few, leaving out each that an earlier one explains or any other narrows."""
    kept: list[Priority] = []
    for place, gap in enumerate(ranked):
        if len(kept) == _SHOWN:
            break
        repeats = any(earlier.explains(gap) for earlier in ranked[:place])
        if not repeats and not any(other.narrows(gap) for other in ranked):
            kept.append(gap)
    return kept


def priorities_table(ranked: Sequence[Priority]) -> pd.DataFrame:
    """One row a gap."""
    columns = ["identity", "intent", "metric", "rate", "elsewhere", "excess", "n"]
    return pd.DataFrame([[getattr(gap, c) for c in columns] for gap in ranked], columns=columns)


def _examples(texts: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    found: dict[str, float] = {}
    for text, score in zip(texts, scores, strict=True):
        if len(found) == _EXAMPLES:
            break
        if text.strip():
            found.setdefault(text, score)
    return found
