"""How much each identity term raises or lowers a model's score."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.counterfactuals.grid import term_grid
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import MIN_ROWS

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
    return (
        pd.concat(parts, ignore_index=True)[_COLUMNS] if parts else pd.DataFrame(columns=_COLUMNS)
    )


def _tested(
    effect: np.ndarray, error: np.ndarray, freedom: int | np.ndarray, highest: float
) -> pd.DataFrame:
    """With 95% intervals, and Student's test with 0.05 divided among the terms."""
    tails = 0.025, 0.025 / len(effect)
    margin, chance = (-scipy.special.stdtrit(freedom, tail) * error for tail in tails)
    beyond = np.abs(effect) > np.maximum(chance, _ROUNDING * highest)
    return pd.DataFrame(
        {"effect": effect, "low": effect - margin, "high": effect + margin, "beyond_chance": beyond}
    )
