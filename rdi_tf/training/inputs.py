"""Turns the lists, arrays and Series that users pass to `fit` and `predict` into Keras's inputs."""

import dataclasses
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.data.comments import read_comments
from rdi_tf.data.examples import Examples, aligned
from rdi_tf.errors import InputError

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


def take_rows(options: dict[str, Any]) -> Examples:
    """Removes the text, and any labels and weights, from the arguments of `fit`."""
    x = options.pop("x")
    columns = {"text": list(x)}
    for name, column in (("y", "label"), ("sample_weight", "weight")):
        if (values := options.pop(name, None)) is not None:
            values = np.ravel(aligned(values, getattr(x, "axes", [None])[0], f"`x` and `{name}`"))
            if len(values) != len(x):
                raise InputError(f"`x` has {len(x)} comments, and `{name}` has {len(values)}.")
            columns[column] = list(values)
    weight = "weight" if "weight" in columns else None
    label = "label" if "label" in columns else ""
    rows = read_comments(pd.DataFrame(columns), label_column=label, weight_column=weight)
    rows = dataclasses.replace(rows, label_column="")
    if share := options.pop("validation_split", 0):
        kept = int(len(rows) * (1 - share))
        rows, options["validation_data"] = rows[:kept], (rows.text[kept:], rows.label[kept:])
    return rows
