"""Turns TensorFlow's own containers into tables. It is imported only to read one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf
from google.protobuf.message import DecodeError

from rdi_tf.data.read import Record
from rdi_tf.data.table import DATASET_WEIGHT
from rdi_tf.errors import InputError
from rdi_tf.storage import files

_MOST_ROWS = 5_000_000


def read_examples(path: str) -> Iterator[Record]:
    """Reads a TFRecord file of `tf.Example`s. An absent or empty feature is a blank."""
    rows = 0
    known = path.partition("://")[0] in tf.io.gfile.get_registered_schemes()
    source = path if known else files.local(path)
    records = tf.data.TFRecordDataset(source, "GZIP" if path.lower().endswith(".gz") else "")
    try:
        for batch in records.batch(1024).as_numpy_iterator():
            for record in batch:
                features = tf.train.Example.FromString(record).features.feature
                rows += 1
                yield rows, {name: _feature(features[name]) for name in sorted(features)}
    except (tf.errors.DataLossError, DecodeError) as error:
        raise InputError(
            f"{path}: not a whole TFRecord file of tf.Example; {rows} rows could be read."
        ) from error


def read_dataset(dataset: Any) -> pd.DataFrame:
    """Reads a finite dataset, batched or not, whose elements are as `_columns` describes."""
    if not isinstance(dataset, tf.data.Dataset):
        raise InputError(
            f"the comments are a {type(dataset).__name__}: give a path, a DataFrame, a list of "
            "strings or a tf.data.Dataset."
        )
    if dataset.cardinality() == tf.data.INFINITE_CARDINALITY:
        raise InputError(
            "the dataset never ends; pass it without `.repeat()`, or `.take(n)` of it."
        )
    in_tuples = isinstance(dataset.element_spec, tuple)
    dataset = dataset.map(tf.autograph.experimental.do_not_convert(_columns))
    parts = tf.nest.flatten(dataset.element_spec)
    if any(part.shape.rank is None for part in parts):  # Only an element can show its shape.
        parts = tf.nest.flatten(next(iter(dataset), parts))
    if all(part.shape.rank for part in parts):
        dataset = dataset.unbatch()
    rows = []
    for row in dataset.as_numpy_iterator():
        if in_tuples and (size := np.size(row.get("label"))) != 1:
            raise InputError(
                f"a label of the dataset has {size} numbers. Give one from 0 to 1, or yield dicts "
                "with a column for each label."
            )
        rows.append({name: _cell(value) for name, value in row.items()})
        if len(rows) > _MOST_ROWS:  # After `filter` or `unbatch`, an endless one looks finite.
            raise InputError(
                f"the dataset has over {_MOST_ROWS:,} rows, and may never end. Pass `.take(n)` of "
                "it, or write it to files."
            )
    return pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)


def _columns(first: Any, *rest: Any) -> dict[str, Any]:
    """Names the parts of an element: a text or a dict of columns, then any label and weight."""
    columns = dict(first) if isinstance(first, dict) else {"text": first}
    columns |= zip(("label", DATASET_WEIGHT), rest, strict=False)
    worded = isinstance(first, dict) or getattr(first, "dtype", None) == tf.string
    if not worded or len(rest) > 2 or any(map(tf.nest.is_nested, rest)):
        raise InputError(
            "the dataset must yield strings, (text, label), (text, label, weight) or dicts of "
            "columns."
        )
    return columns


def _cell(value: Any) -> Any:
    single = isinstance(value, np.ndarray | np.generic) and value.size == 1
    return value.item() if single else value


def _feature(feature: Any) -> Any:
    kind = feature.WhichOneof("kind")
    values = list(getattr(feature, kind).value) if kind else []
    return values[0] if len(values) == 1 else values or None
