"""Reads comments in each form that `fit`, `evaluate` and `predict` take them."""

import math
import os
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples, aligned
from rdi_tf.data.table import DATASET_WEIGHT, text_role
from rdi_tf.data.tensors import sample_dataset
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.models.scorer import is_file_name
from rdi_tf.training.datasets import comment_dataset
from rdi_tf.training.recipes import known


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

    A dataset is sampled down to `most` rows, unless that is None. `validation_split` becomes
    `validation_data`.
    """
    x, share = options.pop("x"), options.pop("validation_split", 0)
    given = {name: options.pop(name, None) for name in ("y", "sample_weight")}
    given = {name: values for name, values in given.items() if values is not None}
    if (texts := texts_in(x)) is not None:
        index = x.index if isinstance(x, pd.Series) else None
        frame = pd.DataFrame({"text": texts})
        for name, values in given.items():
            column = _one_a_row(aligned(values, index, f"`x` and `{name}`"), name, len(texts))
            frame["label" if name == "y" else DATASET_WEIGHT] = column
        rows = as_rows(frame)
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


def _sample_of(dataset: tf.data.Dataset, most: int) -> Examples:
    table = sample_dataset(dataset, most)
    if isinstance(dataset.element_spec, tuple) and "label" in (frame := table.frame):
        frame["label"] = _one_a_row(frame["label"].tolist(), "y", len(frame))
    return as_rows(table)


def _one_a_row(values: Any, name: str, rows: int) -> list[Any]:
    """Flattens the argument `name` of `fit`. Of one-hot labels, it keeps the second class."""
    values = np.asarray(values)
    if name == "y" and values.shape == (rows, 2):
        if not np.allclose(values.sum(axis=1), 1, atol=1e-3):
            raise InputError("`y` has two columns that do not add up to 1. Pass one label a row.")
        values = values[:, 1]
    if values.size != rows:
        raise InputError(f"`x` has {rows} comments, and `{name}` has {values.size}.")
    return list(values.ravel())
