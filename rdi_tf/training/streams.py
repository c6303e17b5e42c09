"""Reads a user's `tf.data` stream of labelled text, a bounded number of rows at a time."""

from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError

_SOURCE = "the tf.data stream"


def buffers(stream: tf.data.Dataset, rows: int) -> tf.data.Dataset:
    """The stream over and over, as the arguments of `as_examples`, `rows` at a time.

    The first of them is read and checked at once.
    """
    spec = stream.element_spec
    columns = spec if isinstance(spec, tuple) else ()
    dense = all(isinstance(column, tf.TensorSpec) for column in columns)
    if len(columns) not in (2, 3) or not dense or columns[0].dtype != tf.string:
        raise InputError(
            f"{_SOURCE} must yield (text, label) or (text, label, weight), with the text as "
            f"strings. It yields {spec}."
        )
    numbered = stream.map(_columns).unbatch().enumerate(1).map(lambda number, row: (number, *row))
    buffered = numbered.repeat().batch(rows)
    try:
        first = next(buffered.as_numpy_iterator(), None)
    except tf.errors.InvalidArgumentError as error:
        raise InputError(f"{_SOURCE}: {' '.join(error.message.split())[:500]}") from error
    if first is None:
        raise InputError(f"{_SOURCE} is empty.")
    as_examples(*first)
    return buffered


def as_examples(
    numbers: np.ndarray, text: np.ndarray, label: np.ndarray, weight: np.ndarray
) -> Examples:
    """Checks one buffer. `numbers` are its rows' places in the stream, for messages."""

    def checked(name: str, cells: np.ndarray, most: float, rule: str) -> np.ndarray:
        values = np.asarray(pd.to_numeric(cells, errors="coerce"), np.float32)
        for row in np.flatnonzero(~(np.isfinite(values) & (values >= 0) & (values <= most))):
            raise InputError(
                f"{_SOURCE}, row {numbers[row]}: the {name} is {cells[row]!s}; it must be {rule}."
            )
        return values

    decoded = np.empty(len(text), object)
    for row, cell in enumerate(text):
        try:
            decoded[row] = cell.decode()
        except UnicodeDecodeError as error:
            raise InputError(f"{_SOURCE}, row {numbers[row]}: the text is not UTF-8.") from error
    unknown = np.full(len(text), "", object)
    return Examples(
        source=_SOURCE,
        text=decoded,
        label=checked("label", label, 1, "a number from 0 to 1"),
        weight=checked("weight", weight, np.inf, "a number, 0 or more"),
        identities=pd.DataFrame(index=pd.RangeIndex(len(text))),
        intent=unknown,
        split=unknown,
    )


def _columns(text: tf.Tensor, label: tf.Tensor, weight: tf.Tensor | None = None) -> Any:
    """One element, which is a row or a batch, as three vectors."""
    columns = [tf.reshape(text, [-1])]
    for column in (label, tf.ones_like(text, tf.float32) if weight is None else weight):
        values = column if column.dtype == tf.string else tf.cast(column, tf.float32)
        one_each = tf.Assert(
            tf.size(values) == tf.size(text), ["each text needs one label, and one weight if any"]
        )
        with tf.control_dependencies([one_each]):
            columns.append(tf.reshape(values, [-1]))
    return tuple(columns)
