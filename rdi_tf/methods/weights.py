"""Eq. 8: weights that undo the link between the two attributes among a model's errors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdi_tf.data.comments import INTENTS
from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError


def error_weights(
    validation: Examples,
    flagged: np.ndarray,
    intent: np.ndarray,
    *,
    intents: Sequence[str] = INTENTS,
    smoothing: float = 5.0,
    clip: float = 3.0,
) -> pd.Series:
    """Computes `P(z | other identities, y, error) / P(z | this identity, y, error)`.

    Cells are small, so both probabilities are smoothed towards uniform, the ratio is clipped, and
    the weights are scaled to mean 1 within each identity and label. A cell with no errors on one
    side has weight 1. Rows where an identity is unknown count on neither side of it.

    Args:
        validation: Comments that the base model was not trained on.
        flagged: `[n]` booleans, the base model's decisions.
        intent: `[n]` values out of `intents`. Only those of wrong decisions are read.
        intents: The values of the secondary attribute.
        smoothing: Pseudo-count added to each intent.
        clip: The ratio is kept between `1 / clip` and `clip`.

    Returns:
        Weights indexed by `(identity, intent, label)`.
    """
    flagged, intent = np.asarray(flagged), np.asarray(intent)
    if flagged.dtype != bool or not flagged.shape == intent.shape == (len(validation),):
        raise InputError(
            f"`flagged` must be booleans and `intent` strings, {len(validation)} of each; got "
            f"{flagged.dtype} {flagged.shape} and {intent.shape}."
        )
    by_intent = np.stack([intent == value for value in intents], axis=1)
    weights = {}
    for identity, column in validation.identities.items():
        for label in (0, 1):
            errors = (validation.positive == label) & (flagged != label)
            own = by_intent[errors & (column >= 0.5).to_numpy()].sum(axis=0)
            others = by_intent[errors & (column < 0.5).to_numpy()].sum(axis=0)
            ratio = np.ones(len(intents))
            if own.any() and others.any():
                own, others = own + smoothing, others + smoothing
                ratio = np.clip((others / others.sum()) / (own / own.sum()), 1 / clip, clip)
            for value, weight in zip(intents, ratio / ratio.mean(), strict=True):
                weights[identity, value, label] = weight
    index = pd.MultiIndex.from_tuples(list(weights), names=["identity", "intent", "label"])
    return pd.Series(list(weights.values()), index=index, name="weight", dtype=float)
