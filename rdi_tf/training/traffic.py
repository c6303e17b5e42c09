"""Learns from a model's own scores of real comments: its abuse, its bias and its operating point.

None of this needs labels, and it uses them where there are any.
"""

import dataclasses
import math
from collections.abc import Sequence

import keras
import numpy as np
import pandas as pd
import scipy.optimize
import scipy.special
import tensorflow as tf

from rdi_tf.counterfactuals.everyday import Abuse, excerpt, find_abuse, mix, sentences_of
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import logit, same_share_shift
from rdi_tf.methods.base import Method
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.training.anchoring import BaseLogits, with_anchors
from rdi_tf.training.datasets import recipe_dataset
from rdi_tf.training.recipes import Recipe

# On fewer comments, chance would move the share that the fix flags by over a third of a point.
CALIBRATION_ROWS = 1500
_RIDGE = 3.0
_NEAR = -1.0  # A comment this close below the threshold, in logits, may hold an abusive sentence.
_FEWEST_FLAGGED, _ENOUGH_FLAGGED, _MOST_ROUNDS = 10, 60, 5
# Without labels, flagged comments are repeated up to this share, since recall rests on them.
_FLAGGED_SHARE = 0.25


@dataclasses.dataclass(frozen=True)
class IdentityBias:
    """How much naming each identity term raises a model's logit, less a constant.

    Attributes:
        swapper: Finds the terms.
        effects: One for each term, in logits.
        offset: Keeps the share of traffic that is flagged as it was.
    """

    swapper: Swapper
    effects: np.ndarray
    offset: float = 0.0

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Returns what to take from each text's logit."""
        return np.asarray(
            _named(self.swapper, texts, len(self.effects)) @ self.effects - self.offset
        )


@dataclasses.dataclass(frozen=True)
class Traffic:
    """What a fix trains on.

    Attributes:
        rows: Real comments. One with no label has the model's verdict, at a sample weight of 0.
            Mixed texts follow them, with a blank label.
        abuse: Sentences and words for the everyday frames.
        bias: What the real comments' anchors leave out.
    """

    rows: Examples
    abuse: Abuse
    bias: IdentityBias


def study_traffic(
    rows: Examples,
    logits_of: BaseLogits,
    threshold: float,
    templates: Templates,
    recipe: Recipe,
    seed: int,
) -> Traffic:
    """Reads a sample of `rows`, and returns about as many as `recipe` trains on.

    Where the model flags few comments, more are read and the flagged ones are kept.

    Raises:
        InputError: If there are no labels, and the model flags next to nothing.
    """
    cut, order = float(logit(threshold)), np.random.default_rng(seed).permutation(len(rows))
    labelled, total = bool(rows.labelled.all()), recipe.steps * recipe.batch_size
    count = math.ceil(total * (1 - recipe.mixed))
    usual = count if labelled else int(count * (1 - _FLAGGED_SHARE / 2))
    for rounds in range(1, _MOST_ROUNDS + 1):
        read = rows[np.sort(order[: rounds * usual])]
        # A label belongs to a whole comment, and scarce abuse must not be cut off.
        if rounds == 1 and not rows.labelled.any():
            read = dataclasses.replace(read, text=np.array([*map(excerpt, read.text)], object))
        logits = logits_of(read.text, "Reading comments")[:, 0]
        flagged = np.where(read.labelled, read.positive, logits > cut)
        if flagged.sum() >= _ENOUGH_FLAGGED:
            break
    if not rows.labelled.any() and flagged.sum() < _FEWEST_FLAGGED:
        raise InputError(
            f"{rows.source}: at the threshold {threshold:g}, the model flags {flagged.sum()} of "
            f"{len(read):,} comments, and the fix needs {_FEWEST_FLAGGED}. Check the threshold and "
            "the model's label, or add comments that it flags."
        )
    suspect = (logits > cut + _NEAR) & (flagged | ~read.labelled)
    worst_first = np.flatnonzero(suspect)[np.argsort(-logits[suspect])]
    abuse = find_abuse(
        list(read.text[worst_first]),
        lambda texts: logits_of(texts, "Looking for abuse")[:, 0] - cut,
        templates,
        logits_of.vocabulary if recipe.everyday else (),
    )
    bias = _identity_bias(read, logits, templates, recipe)
    bias = dataclasses.replace(bias, offset=same_share_shift(logits, logits - bias(read.text), cut))

    kept = np.random.default_rng(seed).permutation(len(read))[:usual]
    if not labelled:
        near = np.flatnonzero(logits > cut + _NEAR)
        wanted = (_FLAGGED_SHARE * len(kept) - np.isin(kept, near).sum()) / (1 - _FLAGGED_SHARE)
        kept = np.append(kept, np.resize(near, int(np.clip(wanted, 0, 4 * len(near)))))
    verdicts = np.where(read.labelled, read.label, flagged).astype(np.float32)
    read = dataclasses.replace(read, label=verdicts, weight=read.weight * read.labelled)
    ordinary = sentences_of(read.text[logits < cut + _NEAR], total)
    mixed = mix(templates, abuse, ordinary, total - count, seed)
    return Traffic(_with_unlabelled(read[np.sort(kept)], mixed), abuse, bias)


def _with_unlabelled(rows: Examples, texts: list[str]) -> Examples:
    """Appends texts of which nothing is known."""
    places = np.arange(len(rows) + len(texts))
    both, old = rows[places % len(rows)], places < len(rows)

    def blanked(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.mul(np.where(old, 1, np.nan), axis=0)

    return dataclasses.replace(
        both,
        text=np.array([*rows.text, *texts], object),
        label=np.where(old, both.label, np.nan).astype(np.float32),
        identities=blanked(both.identities),
        other_labels=None if both.other_labels is None else blanked(both.other_labels),
    )


def _identity_bias(
    rows: Examples, logits: np.ndarray, templates: Templates, recipe: Recipe
) -> IdentityBias:
    """Takes a share of each term's effect for bias, or with labels the part that they disown.

    Labels can be biased too, so a strength above 1 overrules them.
    """
    swapper = Swapper(templates.file.primary)
    named = _named(swapper, rows.text, len(templates.file.primary.terms))
    x = np.column_stack([named, np.log1p([len(text) for text in rows.text])])
    x -= x.mean(axis=0)
    effects = np.linalg.solve(x.T @ x + _RIDGE * np.eye(x.shape[1]), x.T @ logits)[:-1].clip(0)
    if not (rows.labelled.all() and recipe.shrink):
        return IdentityBias(swapper, min(recipe.shrink * recipe.strength, 1) * effects)
    unearned = min(recipe.strength, 1) * _unearned_effects(named, logits, rows.label)
    overruled = np.clip(recipe.shrink * (recipe.strength - 1), 0, 1) * effects
    return IdentityBias(swapper, np.maximum(unearned, overruled))


def _unearned_effects(named: np.ndarray, logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Fits the logits that each term adds, beyond what the labels of its comments bear out."""

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        slope, intercept, effects = weights[0], weights[1], weights[2:]
        earned = logits - named @ effects
        fitted = slope * earned + intercept
        misfit = np.logaddexp(0, fitted) - labels * fitted
        error = scipy.special.expit(fitted) - labels
        gradient = np.r_[error @ earned, error.sum(), _RIDGE * effects - slope * error @ named]
        return float(misfit.sum() + _RIDGE / 2 * effects @ effects), gradient

    start = np.r_[1.0, np.zeros(named.shape[1] + 1)]
    best = scipy.optimize.minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True)
    return np.asarray(best.x[2:])


def _named(swapper: Swapper, texts: Sequence[str], terms: int) -> np.ndarray:
    named = np.zeros((len(texts), terms))
    for row, text in enumerate(texts):
        named[row, [mention.term for mention in swapper.mentions(text)]] = 1
    return named


def fix_batches(
    model: keras.Model,
    rows: Examples,
    templates: Templates,
    recipe: Recipe,
    method: Method,
    threshold: float,
    seed: int,
    *,
    weights: pd.Series | None = None,
    contrast: Contrast | None = None,
    progress: bool = False,
) -> tf.data.Dataset:
    """Makes a recipe's batches, anchored to `model` as it is now."""
    logits = BaseLogits(model, progress)
    abuse = bias = None
    if recipe.reads_traffic:
        traffic = study_traffic(rows, logits, threshold, templates, recipe, seed)
        rows, abuse, bias = traffic.rows, traffic.abuse, traffic.bias
    batches = recipe_dataset(rows, templates, recipe, seed, weights, contrast, abuse)
    return with_anchors(
        batches, model, method, recipe.steps, threshold=threshold, logits=logits, bias=bias
    )


def keep_threshold(
    model: keras.Model, old: np.ndarray, new: np.ndarray, threshold: float
) -> tuple[float, np.ndarray]:
    """Makes a fixed model flag the share of comments that it did, given both sets of scores.

    A classifier's output is shifted, so that `threshold` still holds. Any other model gets a new
    threshold. Returns the threshold, and the scores after any shift.
    """
    shift = same_share_shift(logit(old[:, 0]), logit(new[:, 0]), cut := float(logit(threshold)))
    if new is old or not isinstance(model, TextClassifier):
        return threshold if new is old else float(scipy.special.expit(cut - shift)), new
    model.shift(shift)
    return threshold, np.column_stack([scipy.special.expit(logit(new[:, 0]) + shift), new[:, 1:]])
