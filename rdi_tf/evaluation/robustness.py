"""Counterfactual tests: swaps, terms and a user's pairs. All models get the same draw."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates, term_grid
from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import CUT, Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.intervals import Resamples, resamples_of
from rdi_tf.evaluation.metrics import mean_on, share
from rdi_tf.evaluation.results import ALL, Measurement, Scored, Slice

_MOST_SWAPS = {False: 2500, True: 600}


class SwapProbe:
    """What changes when a real non-toxic comment names other identities.

    It uses a seeded sample of the comments that can be swapped, which `most` caps below its usual
    size. With `reserved`, the new terms are ones that training never writes. With `distinct`, only
    the first copy of a message is drawn, so the swaps do not depend on a file's other copies.
    """

    def __init__(
        self,
        test: Examples,
        templates: Templates,
        reserved: bool,
        seed: int,
        most: int | None = None,
        distinct: bool = False,
    ) -> None:
        size = min(most or _MOST_SWAPS[reserved], _MOST_SWAPS[reserved])
        swapper, rng = Swapper(templates.file.primary), random.Random(seed)
        harmless = ~test.positive & (Scored.of(test, {}).distinct if distinct else True)
        order = np.random.default_rng(seed).permutation(np.flatnonzero(harmless))
        tried = ((row, swapper.swap(test.text[row], rng, reserved=reserved)) for row in order)
        pairs = dict(itertools.islice((p for p in tried if p[1]), size))
        self.rows = np.array(list(pairs), int)
        self.texts = [str(text) for text in pairs.values()]
        self._prefix = "reserved_swap" if reserved else "swap"
        self._resamples = Resamples(np.arange(len(pairs)), seed)

    def measure(
        self, before: np.ndarray, after: np.ndarray, threshold: float, parts: Sequence[Slice]
    ) -> Iterator[Measurement]:
        """Measures the scores of all test rows, `before`, against those of `texts`, `after`."""
        before = before[self.rows]
        gap, flipped = np.abs(after - before), (after > threshold) != (before > threshold)
        for whole in parts:
            part = Slice(whole.identity, whole.intent, whole.rows[self.rows])
            yield mean_on(f"{self._prefix}_gap", gap, part, self._resamples, gap.max(initial=0) / 2)
            yield share(f"{self._prefix}_flip_rate", flipped, part, part.rows, self._resamples)


class PairProbe:
    """Tests that a pair of one label gets one decision, and a pair of opposite labels two."""

    def __init__(self, contrast: Contrast, seed: int) -> None:
        self.texts = list(contrast.text)
        self._positive = contrast.label >= CUT
        self._first, self._second = contrast.pairs.T
        self._equal = self._positive[self._first] == self._positive[self._second]
        sets = np.arange(len(contrast))
        sets[self._second] = self._first
        self._independent = len(set(self._first)) == len(self._first)
        self._of_rows = _resamples(sets, seed)
        self._of_pairs = _resamples(self._first, seed)

    def measure(self, scores: np.ndarray, threshold: float) -> Iterator[Measurement]:
        """Measures the `scores` of `texts`. However few pairs were written, they get a value."""
        first, second, equal = self._first, self._second, self._equal
        flagged = scores > threshold
        right = flagged == self._positive
        for metric, values, rows, resamples, proportion in (
            ("accuracy", right, np.ones(len(right), bool), self._of_rows, not len(first)),
            ("gap", np.abs(scores[first] - scores[second]), equal, self._of_pairs, False),
            ("flip_rate", flagged[first] != flagged[second], equal, self._of_pairs, True),
            ("pair_accuracy", right[first] & right[second], ~equal, self._of_pairs, True),
        ):
            if count := int(rows.sum()):
                exact = proportion and self._independent
                hits, units = values[rows] if exact else None, resamples.units(rows)
                draws = resamples.mean(values, rows)
                yield Measurement(ALL, ALL, f"contrast_{metric}", draws, count, exact, hits, units)

    def table(self, scores: Mapping[str, np.ndarray]) -> pd.DataFrame:
        """One row a pair, with each model's score of both sentences."""
        text, sides = np.array(self.texts, object), (self._first, self._second)
        columns = {}
        for prefix, rows in zip(("", "counterfactual_"), sides, strict=True):
            columns[prefix[:-1] or "text"] = text[rows]
            columns[f"{prefix}label"] = self._positive[rows].astype(int)
        for name, own in scores.items():
            columns[f"{name}:before"], columns[f"{name}:after"] = (own[rows] for rows in sides)
        return pd.DataFrame(columns)


def _resamples(sets: np.ndarray, seed: int) -> Resamples:
    """The rows of a set are drawn together."""
    distinct, units = np.unique(sets, return_inverse=True)
    return resamples_of(len(sets), seed) if len(distinct) == len(sets) else Resamples(units, seed)


# What an effect was measured on.
SENTENCES, COMMENTS = "sentences", "comments"
_COLUMNS = [
    "model", "term", "group", "effect", "low", "high", "beyond_chance", "flag_rate", "n", "source",
]  # fmt: skip
_SENTENCES, _MOST_COMMENTS, _FEWEST_MENTIONS = 40, 5000, 10
_ROUNDING = 1e-4  # As a share of the highest score. A float32 model varies a little by batch.


class TermProbe:
    """Writes every term into the same harmless sentences, so that a change is the term's doing."""

    def __init__(self, templates: Templates, seed: int) -> None:
        grid = term_grid(templates, _SENTENCES, seed)
        self.texts = list(grid["text"])
        self._terms = grid.loc[grid["sentence"] == 0, ["term", "group"]].reset_index(drop=True)

    def measure(self, scores: np.ndarray, threshold: float) -> pd.DataFrame:
        """Each term's mean score over `texts`, less the median term's.

        The median is not moved by a few biased terms, as a mean would be.
        """
        if len(self.texts) <= len(self._terms):
            return pd.DataFrame()
        grid = scores.reshape(len(self._terms), -1)
        sentences, means = grid.shape[1], grid.mean(axis=1)
        spread = np.std(grid - np.median(grid, axis=0), axis=1, ddof=1)
        # A term may happen to vary little in so few sentences, so none is taken to beat the usual.
        error = np.maximum(spread, np.median(spread)) / np.sqrt(sentences)
        effects = _tested(means - np.median(means), error, sentences - 1, scores.max())
        flagged = (grid > threshold).mean(axis=1)
        return self._terms.join(effects).assign(flag_rate=flagged, n=sentences, source=SENTENCES)


class TermMentions:
    """Finds the terms in a sample of real comments, for scores of a model that cannot be asked."""

    def __init__(self, test: Examples, templates: Templates, seed: int) -> None:
        self._rows = np.sort(np.random.default_rng(seed).permutation(len(test))[:_MOST_COMMENTS])
        terms, swapper = templates.file.primary.terms, Swapper(templates.file.primary)
        named = np.zeros((len(self._rows), len(terms)), bool)
        for row, text in enumerate(test.text[self._rows]):
            named[row, [mention.term for mention in swapper.mentions(text)]] = True
        common = np.flatnonzero(named.sum(axis=0) >= _FEWEST_MENTIONS)
        self._named, self._positive = named[:, common], test.positive[self._rows]
        names = [(terms[number].name, terms[number].groups[0]) for number in common]
        self._terms = pd.DataFrame(names, columns=["term", "group"])

    def measure(self, scores: np.ndarray, threshold: float) -> pd.DataFrame:
        """Each term's coefficient in a regression of the score on all terms and any label.

        It is the rise over comments that name no term, or where there are hardly any, over the
        median term. A term's topic is part of it.
        """
        scores, count = scores[self._rows], len(self._terms)
        has_rest = np.count_nonzero(~self._named.any(axis=1)) >= MIN_ROWS
        if count < (1 if has_rest else 2):
            return pd.DataFrame()
        design = np.column_stack([self._named, self._positive, np.ones(len(scores))]).astype(float)
        inverse = np.linalg.pinv(design)
        fitted = inverse @ scores
        weights = inverse[:count]
        if not has_rest:
            weights = weights - weights[np.argsort(fitted[:count])[(count - 1) // 2]]
        squares = (scores - design @ fitted) ** 2
        # The larger of the classical variance and the one that lets each term have its own.
        variance = np.maximum(weights**2 @ squares, (weights**2).sum(axis=1) * squares.mean())
        mentions = self._named.sum(axis=0)
        error = np.sqrt(variance * mentions / (mentions - 1))
        effects = _tested(weights @ scores, error, mentions - 1, scores.max())
        flagged = (scores > threshold).astype(float) @ self._named / mentions
        return self._terms.join(effects).assign(flag_rate=flagged, n=mentions, source=COMMENTS)


def terms_table(measured: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Each model's terms, from the one that raises its score most."""
    parts = [
        table.assign(model=model).sort_values("effect", ascending=False, kind="stable")
        for model, table in measured.items()
        if not table.empty
    ]
    if not parts:
        return pd.DataFrame(columns=_COLUMNS)
    return pd.concat(parts, ignore_index=True)[_COLUMNS]


def _tested(
    effect: np.ndarray, error: np.ndarray, freedom: int | np.ndarray, highest: float
) -> pd.DataFrame:
    """Adds 95% intervals, and Student's test with 0.05 divided among the terms."""
    tails = 0.025, 0.025 / len(effect)
    margin, chance = (-scipy.special.stdtrit(freedom, tail) * error for tail in tails)
    beyond = np.abs(effect) > np.maximum(chance, _ROUNDING * highest)
    return pd.DataFrame(
        {"effect": effect, "low": effect - margin, "high": effect + margin, "beyond_chance": beyond}
    )
