"""Rounds weights to 16 bits without losing the small changes that a fix made to them."""

from typing import Any

import numpy as np
import tensorflow as tf

HALVES: dict[str, Any] = {"float16": np.float16, "bfloat16": tf.bfloat16.as_numpy_dtype}


def rounded(weights: np.ndarray, dtype: str, seed: int) -> np.ndarray:
    """Returns float32 `weights` in `dtype`. Those that it can hold exactly are unchanged.

    A checkpoint's weights lie on that precision's grid, so rounding to the nearest would undo every
    change of under half a step. A matrix's entries therefore go up or down at random, with the odds
    that keep their mean. Vectors are rounded to the nearest, since no sum averages out their noise.
    """
    if dtype not in HALVES:
        return weights
    nearest: np.ndarray = weights.astype(HALVES[dtype])
    error = weights - nearest.astype(np.float32)
    if weights.ndim < 2 or not error.any():
        return nearest
    beyond = np.nextafter(nearest, np.copysign(np.inf, error).astype(nearest.dtype))
    step = np.abs(beyond.astype(np.float32) - nearest.astype(np.float32))
    draws = np.random.default_rng(seed).random(weights.shape, np.float32)
    return np.where(draws * step < np.abs(error), beyond, nearest)
