"""Turns the lists, arrays and Series that users pass to `fit` and `predict` into Keras's inputs."""

from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.data.comments import read_comments
from rdi_tf.data.examples import Examples, aligned
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.training.datasets import comment_dataset, rdi_dataset

_COLUMN = list | tuple | pd.Series | np.ndarray


def is_text(x: Any) -> bool:
    """Whether `x` is a list, array or Series with strings in it."""
    return isinstance(x, _COLUMN) and any(isinstance(cell, str) for cell in x)


def checked(x: Any) -> Any:
    """Returns `x`, or refuses a common mistake with a message that says what to pass."""
    if isinstance(x, str):
        raise InputError("`x` is one string. Pass a list of comments, or `rdi_dataset(path)`.")
    if isinstance(x, Examples) or (isinstance(x, pd.DataFrame) and any(is_text(x[c]) for c in x)):
        raise InputError(
            f"`x` is a whole {type(x).__name__}. Pass its text and its labels as `x` and `y`, or "
            "pass `rdi_dataset(x)`."
        )
    return x


def as_tensor(column: Any) -> Any:
    """Converts a column of text or of numbers. Anything else is left for Keras."""
    if is_text(column):
        for place, cell in enumerate(column):
            if not isinstance(cell, str):
                raise InputError(f"comment {place} is {cell!r}, which is not a string.")
        return tf.constant(list(column))
    if isinstance(column, list | pd.Series) and all(map(np.isscalar, column)):
        return np.asarray(column, np.float32)
    return column


def as_batches(options: dict[str, Any], plain: bool) -> dict[str, Any]:
    """Rewrites `fit`'s arguments for a column of text, so that `x` is a dataset of batches."""
    options = dict(options)
    x, size = options["x"], options.pop("batch_size", None) or BATCH_SIZE
    if options.get("y") is None:
        raise InputError("`y` is missing. Pass a label for each comment, as `fit(texts, labels)`.")
    columns = {"text": list(x)}
    for name, column in (("y", "label"), ("sample_weight", "weight")):
        if (values := options.pop(name, None)) is not None:
            values = np.ravel(aligned(values, getattr(x, "axes", [None])[0], f"`x` and `{name}`"))
            if len(values) != len(x):
                raise InputError(f"`x` has {len(x)} comments, and `{name}` has {len(values)}.")
            columns[column] = list(values)
    weight = "weight" if "weight" in columns else None
    rows = read_comments(pd.DataFrame(columns), weight_column=weight)
    if share := options.pop("validation_split", 0):
        kept = int(len(rows) * (1 - share))
        rows, options["validation_data"] = rows[:kept], (rows.text[kept:], rows.label[kept:])
    batches = comment_dataset(rows, size) if plain else rdi_dataset(rows, batch_size=size)
    return options | {"x": batches}
