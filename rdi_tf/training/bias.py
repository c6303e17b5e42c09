"""Estimates how much of a model's score for a real comment is bias against an identity term."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.optimize
import scipy.special

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.evaluation.intervals import same_share_shift
from rdi_tf.training.recipes import Recipe

_ROUNDS = 4
_PRIOR_SHARE = 0.25  # A term raises a whole comment by far less than it scores on its own.


@dataclasses.dataclass(frozen=True)
class IdentityBias:
    """The part of each comment's logit that a fix should remove.

    Attributes:
        swapper: Finds the identity terms.
        effects: The logits to remove for each term that a comment names.
        offset: The logits to give back to a comment that names any term, so that as many of those
            comments are flagged as before.
    """

    swapper: Swapper
    effects: np.ndarray
    offset: float = 0.0

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Returns what to take from each text's logit."""
        named = _named(self.swapper, texts, len(self.effects))
        return np.asarray(named @ self.effects - self.offset * named.any(axis=1))


def estimate_bias(
    rows: Examples, margins: np.ndarray, alone: np.ndarray, templates: Templates, recipe: Recipe
) -> IdentityBias:
    """Estimates how much of each identity term's effect is bias.

    Without labels it is a fixed share. With them it is the part that the labels do not explain,
    and since labels can be biased too, a strength above 1 overrules them. A group's terms lose
    less than that where the group would otherwise have more of its abuse missed.

    Args:
        rows: A sample of the traffic.
        margins: Their logits, less the threshold's.
        alone: Each term's effect when it is scored on its own, for terms that `rows` seldom name.
        templates: Supplies the terms.
        recipe: Supplies the share, the strength and the limit on missed abuse.
    """
    terms, swapper = templates.file.primary.terms, Swapper(templates.file.primary)
    named = _named(swapper, rows.text, len(terms))
    x = np.column_stack([named, np.log1p([len(text) for text in rows.text])])
    x -= x.mean(axis=0)
    pull = x.T @ margins + recipe.ridge * np.append(_PRIOR_SHARE * alone, 0)
    effects = np.linalg.solve(x.T @ x + recipe.ridge * np.eye(x.shape[1]), pull)[:-1].clip(0)
    if rows.labelled.all() and recipe.shrink:
        unearned = _unearned_effects(named, margins, rows.label, recipe.ridge)
        overruled = np.clip(recipe.shrink * (recipe.strength - 1), 0, 1) * effects
        effects = np.maximum(min(recipe.strength, 1) * unearned, overruled)
    else:
        effects *= min(recipe.shrink * recipe.strength, 1)
    if not (any_term := named.any(axis=1)).any():
        return IdentityBias(swapper, effects)

    named, margins = named[any_term], margins[any_term]
    abuse = np.where(rows.labelled[any_term], rows.label[any_term], scipy.special.expit(margins))
    groups = pd.get_dummies(pd.Series([term.groups[0] for term in terms])).to_numpy(bool).T
    # Sparing one group lowers the offset of all, so each is checked again.
    for group in [*groups] * _ROUNDS:
        offset = same_share_shift(margins, margins - named @ effects, 0.0)
        weights = abuse * named[:, group].any(axis=1)
        rest = margins + offset - named[:, ~group] @ effects[~group]
        least = (1 - recipe.most_lost * recipe.strength) * weights @ _flagged(margins)
        shares = np.linspace(1, 0, 11)
        caught = _flagged(rest - np.outer(shares, named[:, group] @ effects[group])) @ weights
        effects[group] *= shares[caught >= least].max(initial=0)
    offset = same_share_shift(margins, margins - named @ effects, 0.0)
    return IdentityBias(swapper, effects, offset + recipe.lift)


def _flagged(margins: np.ndarray) -> np.ndarray:
    """Softens verdicts, so that a sum of them does not hang on a few comments."""
    return np.asarray(scipy.special.expit(2 * margins))


def _unearned_effects(
    named: np.ndarray, logits: np.ndarray, labels: np.ndarray, ridge: float
) -> np.ndarray:
    """Fits the logits that each term adds, beyond what the labels of its comments bear out."""

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        slope, intercept, effects = weights[0], weights[1], weights[2:]
        earned = logits - named @ effects
        fitted = slope * earned + intercept
        misfit = np.logaddexp(0, fitted) - labels * fitted
        error = scipy.special.expit(fitted) - labels
        gradient = np.r_[error @ earned, error.sum(), ridge * effects - slope * error @ named]
        return float(misfit.sum() + ridge / 2 * effects @ effects), gradient

    start = np.r_[1.0, np.zeros(named.shape[1] + 1)]
    best = scipy.optimize.minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True)
    return np.asarray(best.x[2:])


def _named(swapper: Swapper, texts: Sequence[str], terms: int) -> np.ndarray:
    named = np.zeros((len(texts), terms))
    for row, text in enumerate(texts):
        named[row, [mention.term for mention in swapper.mentions(text)]] = 1
    return named
