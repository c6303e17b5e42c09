"""Sample weights that undo the link between the two attributes among a model's errors."""

import random
import warnings
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import CUT
from rdi_tf.errors import InputError, InputWarning

# In the `attrs` of the weights: the templates' counts that they were scaled for.
_SCALED_FOR = "template_cells"


def error_weights(
    validation: Any,
    flagged: np.ndarray,
    intent: np.ndarray,
    *,
    smoothing: float = 5.0,
    clip: float = 3.0,
    templates: Templates | None = None,
) -> pd.Series:
    """Computes `P(z | other identities, y, error) / P(z | this identity, y, error)`.

    Cells are small, so both probabilities are smoothed towards uniform, and the ratio is clipped.
    The weights are then scaled so that the templates of each identity and label have mean weight 1,
    which leaves every identity's share of toxic templates as it was. A cell with no errors on one
    side has weight 1. Rows where an identity is unknown count on neither side of it.

    Args:
        validation: Labelled comments that the base model was not trained on, in any form that
            `read_comments` takes. With no identity columns, the templates' terms find identities.
        flagged: `[n]` booleans, the base model's decisions.
        intent: `[n]` of the templates' intents. Only those of wrong decisions are read.
        smoothing: Pseudo-count added to each intent.
        clip: The ratio is kept between `1 / clip` and `clip`.
        templates: The templates to be weighted. Default: the built-in set.

    Returns:
        Weights indexed by `(identity, intent, label)`.
    """
    templates = templates or load_templates()
    validation = as_rows(validation, templates.intents)
    flagged, intent = np.asarray(flagged), np.asarray(intent)
    if flagged.dtype != bool or not flagged.shape == intent.shape == (len(validation),):
        raise InputError(
            f"`flagged` must be booleans and `intent` strings, {len(validation)} of each; got "
            f"{flagged.dtype} {flagged.shape} and {intent.shape}."
        )
    validation, intents = with_identities(validation, templates), templates.intents
    if validation.identities.columns.empty:
        warnings.warn(
            f"{validation.source}: no comment names an identity, so every sample weight is 1.",
            InputWarning,
            stacklevel=2,
        )
    by_intent = np.stack([intent == value for value in intents], axis=1)
    weights = {}
    for identity, column in validation.identities.items():
        for label in (0, 1):
            errors = validation.labelled & (validation.positive == label) & (flagged != label)
            own = by_intent[errors & (column >= CUT).to_numpy()].sum(axis=0)
            others = by_intent[errors & (column < CUT).to_numpy()].sum(axis=0)
            ratio = np.ones(len(intents))
            if own.any() and others.any():
                own, others = own + smoothing, others + smoothing
                ratio = np.clip((others / others.sum()) / (own / own.sum()), 1 / clip, clip)
            for value, weight in zip(intents, ratio / ratio.mean(), strict=True):
                weights[identity, value, label] = weight
    index = pd.MultiIndex.from_tuples(list(weights), names=["identity", "intent", "label"])
    ratios = pd.Series(list(weights.values()), index=index, name="weight", dtype=float)
    return _scaled(ratios, _cell_counts(templates))


def for_templates(weights: pd.Series, templates: Templates) -> pd.Series:
    """Scales the result of `error_weights` again, if it was made for other templates.

    Weights from anywhere else are returned as they are.
    """
    counts = _cell_counts(templates)
    return weights if weights.attrs.get(_SCALED_FOR, counts) == counts else _scaled(weights, counts)


def _cell_counts(templates: Templates) -> dict[str, list[int]]:
    """Counts, for each intent, the training frames that give it the label 0 and the label 1."""
    counts = {intent: [0, 0] for intent in templates.intents}
    for frame in templates.file.frames.values():
        if not frame.reserved:
            _, labels = frame.pick(templates.intents, random.Random(0))
            for intent, label in zip(templates.intents, labels, strict=True):
                counts[intent][label] += 1
    return counts


def _scaled(weights: pd.Series, counts: dict[str, list[int]]) -> pd.Series:
    """Scales to a mean of 1 in each identity and label, if cells occur as often as in `counts`."""
    cells = [counts.get(intent, (0, 0))[label] for _, intent, label in weights.index]
    often, by = pd.Series(cells, weights.index, float), ["identity", "label"]
    total = (weights * often).groupby(level=by).transform("sum")
    mean = total / often.groupby(level=by).transform("sum")
    scaled: pd.Series = (weights / mean.fillna(1.0)).rename("weight")
    scaled.attrs[_SCALED_FOR] = counts
    return scaled
