"""Turns TensorFlow's own containers into tables. It is imported only to read one."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf
from google.protobuf.message import DecodeError

from rdi_tf.data.read import Record
from rdi_tf.errors import InputError
from rdi_tf.storage import files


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
    """Reads a finite dataset, batched or not, of dicts or of `(text, label)` pairs."""
    if not isinstance(dataset, tf.data.Dataset):
        raise InputError(
            f"`source` is a {type(dataset).__name__}: give a path, DataFrame or tf.data.Dataset."
        )
    if dataset.cardinality() == tf.data.INFINITE_CARDINALITY:
        raise InputError("the dataset never ends; pass it without `.repeat()`.")
    spec = dataset.element_spec
    if isinstance(spec, tuple) and len(spec) == 2 and not any(map(tf.nest.is_nested, spec)):
        dataset = dataset.map(lambda text, label: {"text": text, "label": label})
    elif not isinstance(spec, dict):
        raise InputError("the dataset must yield dicts of columns, or (text, label) pairs.")
    if all(part.shape.rank for part in tf.nest.flatten(dataset.element_spec)):
        dataset = dataset.unbatch()
    rows = [
        {name: _cell(value) for name, value in row.items()} for row in dataset.as_numpy_iterator()
    ]
    return pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)


def _cell(value: Any) -> Any:
    single = isinstance(value, np.ndarray | np.generic) and value.size == 1
    return value.item() if single else value


def _feature(feature: Any) -> Any:
    kind = feature.WhichOneof("kind")
    values = list(getattr(feature, kind).value) if kind else []
    return values[0] if len(values) == 1 else values or None
