"""Reads comments in each form that `fit`, `evaluate` and `predict` take them."""

import dataclasses
import math
import os
import time
import warnings
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples, aligned
from rdi_tf.data.table import text_role
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.models.scorer import is_file_name
from rdi_tf.training.datasets import comment_dataset
from rdi_tf.training.recipes import known

_CHUNK_ROWS = 1024
# A stream that may never end is read for so many times the size of its sample. One that does not
# say whether it ends is read on for so many seconds, in case it does.
_OVERSAMPLING, _PATIENCE = 10, 30.0


def texts_in(x: Any) -> list[Any] | None:
    """Returns the cells of a list, array, tensor or Series of text, and None for anything else."""
    if tf.is_tensor(x) and x.dtype == tf.string:
        x = x.numpy()
    if isinstance(x, np.ndarray) and x.shape[1:] == (1,):
        x = x[:, 0]
    is_column = isinstance(x, list | tuple | pd.Series | np.ndarray)
    return list(x) if is_column and any(isinstance(cell, str | bytes) for cell in x) else None


def is_table(x: Any) -> bool:
    """Whether `x` is comments with named columns: a path, a DataFrame or a dataset of dicts."""
    if isinstance(x, str) and not is_file_name(x):
        raise InputError("`x` is one string, and no file has that name. Pass a list of comments.")
    if isinstance(x, pd.DataFrame):
        return any(texts_in(column) for _, column in x.items())
    if isinstance(x, tf.data.Dataset) and isinstance(x.element_spec, dict):
        return any(map(_is_text, x.element_spec.values()))
    return isinstance(x, str | os.PathLike | Examples)


def is_stream(x: Any) -> bool:
    """Whether `x` is a dataset of text, `(text, label)` or `(text, label, weight)`."""
    if not isinstance(x, tf.data.Dataset):
        return False
    return _is_text(x.element_spec[0] if isinstance(x.element_spec, tuple) else x.element_spec)


def _is_text(spec: Any) -> bool:
    return isinstance(spec, tf.TensorSpec) and spec.dtype == tf.string


def text_column_of(x: Any) -> Any:
    """Turns a dataset of `(columns, label)`, as `make_csv_dataset` gives, into a stream of text."""
    spec = x.element_spec if isinstance(x, tf.data.Dataset) else None
    columns = spec[0] if isinstance(spec, tuple) and isinstance(spec[0], dict) else {}
    names = [name for name in text_role(None).usual if _is_text(columns.get(name))]
    return x.map(lambda own, *rest: (own[names[0]], *rest)) if names else x


def batched(x: Any, size: int | None) -> Any:
    """Batches a dataset of single comments. Anything else is left as it is."""
    single = is_stream(x) and tf.nest.flatten(x.element_spec)[0].shape.rank == 0
    return x.batch(size or BATCH_SIZE) if single else x


def as_tensor(column: Any) -> Any:
    """Converts a column of text or of numbers. Anything else is left for Keras."""
    if not tf.is_tensor(column) and (texts := texts_in(column)):
        for place, cell in enumerate(texts):
            if not isinstance(cell, str | bytes):
                raise InputError(f"comment {place} is {cell!r}, which is not a string.")
        return tf.constant(texts)
    if isinstance(column, list | pd.Series) and all(map(np.isscalar, column)):
        return np.asarray(column, np.float32)
    return column


def to_predict(x: Any) -> Any:
    """Returns what Keras's `predict` takes."""
    return as_tensor(list(as_rows(x).text) if is_table(x) else batched(x, None))


def to_evaluate(x: Any, size: int | None, name: str = "x") -> Any:
    """Returns what Keras's `evaluate` takes. `name` is the argument that `x` was given as."""
    return plain_batches(as_rows(x), size, name) if is_table(x) else as_tensor(batched(x, size))


def plain_batches(
    rows: Examples, size: int | None, name: str, seed: int | None = None
) -> tf.data.Dataset:
    """Batches the labelled rows of the argument `name`. With a `seed` they are shuffled."""
    if not rows.labelled.any():
        raise InputError(f"`{name}` gives no comment with a label, so no loss can be computed.")
    if seed is not None or len(rows.label_names) > 1:
        return comment_dataset(rows, size or BATCH_SIZE, seed=seed or 0)
    rows = known(rows)
    columns = list(rows.text), rows.label, rows.weight
    return tf.data.Dataset.from_tensor_slices(columns).batch(size or BATCH_SIZE)


def take_validation(options: dict[str, Any]) -> Any:
    """Removes `validation_data` from the arguments of `fit`, and returns it as Keras takes it."""
    given = options.pop("validation_data", None)
    parts = given if isinstance(given, tuple) else (given,)
    if isinstance(given, list) and not texts_in(given):
        parts = tuple(given)
    text_alone = is_stream(given) and not isinstance(given.element_spec, tuple)
    if text_alone or texts_in(given) or (texts_in(parts[0]) and len(parts) < 2):
        raise InputError("`validation_data` has no labels, so no loss can be computed on it.")
    if len(parts) > 1:
        return tuple(map(as_tensor, parts))
    return to_evaluate(parts[0], _validation_size(options), "validation_data")


def _validation_size(options: dict[str, Any]) -> int | None:
    return options.get("validation_batch_size") or options.get("batch_size")


def take_rows(options: dict[str, Any], most: int | None) -> Examples:
    """Removes the comments, with any labels and weights, from the arguments of `fit`.

    Of a dataset, a sample of `most` rows is taken, unless that is None. `validation_split` becomes
    `validation_data`.
    """
    x, share = options.pop("x"), options.pop("validation_split", 0)
    given = {name: options.pop(name, None) for name in ("y", "sample_weight")}
    given = {name: values for name, values in given.items() if values is not None}
    if (texts := texts_in(x)) is not None:
        index = x.index if isinstance(x, pd.Series) else None
        columns = {n: np.asarray(aligned(v, index, f"`x` and `{n}`")) for n, v in given.items()}
        rows = _rows_of(texts, **columns)
    elif given:
        raise InputError(f"`x` holds its own columns, so leave `{next(iter(given))}` out.")
    elif not isinstance(x, tf.data.Dataset):
        rows = as_rows(x)
    elif share:
        raise InputError("`validation_split` cannot split a dataset. Pass `validation_data`.")
    else:
        rows = as_rows(x) if most is None else _sample_of(x, most)
    if share and options.get("validation_data") is None:
        if not 0 < (kept := math.floor(len(rows) * (1 - share))) < len(rows):
            raise InputError(f"`validation_split` is {share}, which leaves one side no comments.")
        held = to_evaluate(rows[kept:], _validation_size(options), "validation_split")
        rows, options["validation_data"] = rows[:kept], held
    return rows


def _rows_of(text: Any, y: Any = None, sample_weight: Any = None) -> Examples:
    columns = {"text": list(text)}
    for name, column, values in (("y", "label", y), ("sample_weight", "weight", sample_weight)):
        if values is None:
            continue
        one_hot = name == "y" and values.shape == (len(text), 2)
        if one_hot and not np.allclose(values.sum(axis=1), 1, atol=1e-3):
            raise InputError("`y` has two columns that do not add up to 1. Pass one label a row.")
        columns[column] = list(values[:, 1] if one_hot else values.ravel())
        if len(columns[column]) != len(text):
            raise InputError(f"`x` has {len(text)} comments, and `{name}` has {values.size}.")
    weight = None if sample_weight is None else "weight"
    # The label is the main one, whatever the model's outputs are called.
    return dataclasses.replace(
        as_rows(pd.DataFrame(columns), weight_column=weight), label_column=""
    )


def _sample_of(stream: tf.data.Dataset, most: int) -> Examples:
    """Draws up to `most` rows evenly from a whole stream, and holds little more than those."""
    spec, length = stream.element_spec, int(stream.cardinality())
    parts = tf.nest.flatten(spec)
    too_many = isinstance(spec, tuple) and (len(spec) > 3 or len(parts) > len(spec))
    if too_many or not all(isinstance(part, tf.TensorSpec) for part in parts):
        raise InputError(
            "the dataset must yield texts, (text, label), (text, label, weight) or dicts of "
            f"columns. It yields {spec}."
        )
    text = next(place for place, part in enumerate(parts) if _is_text(part))

    def as_columns(*element: Any) -> tuple[tf.Tensor, ...]:
        columns = tf.nest.flatten(element)
        return tuple(tf.reshape(column, [tf.size(columns[text]), -1]) for column in columns)

    chunks = stream.batch(_CHUNK_ROWS) if parts[text].shape.rank == 0 else stream
    chunks = chunks.map(as_columns).rebatch(_CHUNK_ROWS)
    deadline = time.monotonic() + (_PATIENCE if length == tf.data.UNKNOWN_CARDINALITY else 0)
    rng, read = np.random.default_rng(0), 0
    kept: list[np.ndarray] = []
    try:
        for chunk in chunks.as_numpy_iterator():
            # Reservoir sampling: the nth row takes a place with a chance of `most` in n.
            numbers = np.arange(read, read := read + len(chunk[0]))
            places = np.where(numbers < most, numbers, rng.integers(numbers + 1))
            kept = kept or [np.empty((most, part.shape[1]), part.dtype) for part in chunk]
            for column, part in zip(kept, chunk, strict=True):
                column[places[places < most]] = part[places < most]
            if length < 0 and read >= _OVERSAMPLING * most and time.monotonic() >= deadline:
                if length == tf.data.UNKNOWN_CARDINALITY:
                    warnings.warn(_CUT_SHORT.format(read), InputWarning, stacklevel=2)
                break
    except tf.errors.InvalidArgumentError as error:
        raise InputError(f"the dataset: {' '.join(error.message.split())[:500]}") from error
    if not read:
        raise InputError("the dataset is empty.")
    kept = [column[:read] for column in kept]
    if isinstance(spec, dict):
        named = tf.nest.pack_sequence_as(spec, kept).items()
        rows = as_rows(pd.DataFrame({n: c[:, 0] for n, c in named if c.shape[1] == 1}))
    else:
        rows = _rows_of(kept[0][:, 0], *kept[1:])
    return dataclasses.replace(rows, source="the dataset")


_CUT_SHORT = (
    "the dataset does not say whether it ends, so the fix samples its first {:,} comments. To have "
    "all read, apply `tf.data.experimental.assert_cardinality`. If it is endless, add `.repeat()`."
)
