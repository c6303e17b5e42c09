"""Learns from a model's own scores of real comments: which are abuse, and what is bias.

None of this needs labels, and it uses them where there are any.
"""

import dataclasses
import itertools
import math
from collections.abc import Callable, Mapping, Sequence

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.counterfactuals.everyday import (
    Abuse,
    excerpt,
    find_abuse,
    mix,
    sentences_of,
    term_effects,
)
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import logit
from rdi_tf.methods.base import Method
from rdi_tf.training.anchoring import BaseLogits, with_anchors
from rdi_tf.training.bias import IdentityBias, estimate_bias
from rdi_tf.training.datasets import recipe_dataset
from rdi_tf.training.recipes import Recipe

_FEWEST_FLAGGED = 10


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
    """Reads a sample of `rows`, and returns as many as `recipe` trains on.

    Raises:
        InputError: If there are no labels, and the model flags next to nothing.
    """
    cut, total = float(logit(threshold)), recipe.steps * recipe.batch_size
    count, rng = math.ceil(total * (1 - recipe.mixed)), np.random.default_rng(seed)
    read, logits, sampled = _read(rows.distinct(), logits_of, cut, count, recipe, rng)
    flagged = np.where(read.labelled, read.positive, logits > cut)
    if not rows.labelled.any() and flagged.sum() < _FEWEST_FLAGGED:
        raise InputError(
            f"{rows.source}: at the threshold {threshold:g}, the model flags {flagged.sum()} of "
            f"{len(rows):,} comments, and the fix needs {_FEWEST_FLAGGED}. Check the threshold and "
            "the model's label, or add comments that it flags."
        )

    def margin(texts: list[str]) -> np.ndarray:
        return np.asarray(logits_of(texts, "Looking for abuse")[:, 0] - cut)

    suspect = (logits > cut - recipe.near) & (flagged | ~read.labelled)
    worst_first = list(read.text[np.flatnonzero(suspect)[np.argsort(-logits[suspect])]])
    vocabulary = logits_of.vocabulary if recipe.everyday else ()
    wide = recipe.clears_quotes(logits_of.width)
    writing = recipe.writing if wide else recipe.writing.unaided()
    abuse = find_abuse(worst_first, margin, templates, vocabulary, writing)
    alone = term_effects(templates, margin)
    bias = estimate_bias(read[:sampled], logits[:sampled] - cut, alone, templates, recipe)

    # Verdicts hang on the comments near and above the threshold, so those are replayed most.
    # Labelled ones are not, since cross-entropy would then learn a false share of abuse.
    closeness = np.exp(-np.square(np.minimum(logits - cut, 0) / (2 * recipe.near)))
    often = np.cumsum(1 + recipe.focus * closeness * ~read.labelled)
    kept = np.searchsorted(often, (np.arange(count) + 0.5) / count * often[-1])
    verdicts = np.where(read.labelled, read.label, flagged).astype(np.float32)
    read = dataclasses.replace(read, label=verdicts, weight=read.weight * read.labelled)
    ordinary = sentences_of(read.text[logits < cut - recipe.near], total)
    mixed = mix(templates, abuse, ordinary, total - count, seed)
    return Traffic(
        _with_unlabelled(read[kept], mixed), dataclasses.replace(abuse, ordinary=ordinary), bias
    )


def _read(
    rows: Examples,
    logits_of: BaseLogits,
    cut: float,
    count: int,
    recipe: Recipe,
    rng: np.random.Generator,
) -> tuple[Examples, np.ndarray, int]:
    """Scores a sample of `count` rows, and then searches the rest until enough are flagged.

    Returns:
        The sample followed by the abuse that the search found, their logits, and the sample's size.
    """
    order = rng.permutation(len(rows))
    places, texts, logits, flagged = list[int](), list[str](), list[float](), 0
    for start in range(0, len(rows), count):
        part = rows[own := np.sort(order[start : start + count])]
        # A label belongs to a whole comment, and scarce abuse must not be cut off.
        whole = part.labelled | (start > 0)
        pairs = zip(part.text, whole, strict=True)
        text = [t if uncut else excerpt(t, recipe.writing) for t, uncut in pairs]
        found = logits_of(text, "Reading comments")[:, 0]
        kept = (found > cut - recipe.near) | part.positive | (start == 0)
        places += list(own[kept])
        texts += itertools.compress(text, kept)
        logits += list(found[kept])
        flagged += np.where(part.labelled, part.positive, found > cut).sum()
        if flagged >= recipe.enough_flagged:
            break
    read = dataclasses.replace(rows[np.array(places)], text=np.array(texts, object))
    return read, np.array(logits), min(count, len(rows))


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


def fix_batches(
    model: keras.Model,
    rows: Examples,
    templates: Templates,
    recipe: Recipe,
    method: Method,
    threshold: float | Sequence[float],
    seed: int,
    *,
    label_thresholds: Mapping[str, float] | None = None,
    weights: pd.Series | None = None,
    contrast: Contrast | None = None,
    teacher: Callable[..., np.ndarray] | None = None,
    progress: bool = False,
) -> tf.data.Dataset:
    """Makes a recipe's batches, anchored to `model` as it is now, or to the logits of `teacher`."""
    logits = BaseLogits(model, progress, teacher)
    abuse = bias = None
    if recipe.reads_traffic:
        traffic = study_traffic(rows, logits, np.min(threshold), templates, recipe, seed)
        rows, abuse, bias = traffic.rows, traffic.abuse, traffic.bias
    batches = recipe_dataset(rows, templates, recipe, seed, weights, contrast, abuse)
    options = {"label_thresholds": label_thresholds, "recipe": recipe, "bias": bias}
    return with_anchors(
        batches, model, method, recipe.steps, threshold=threshold, logits=logits, **options
    )
