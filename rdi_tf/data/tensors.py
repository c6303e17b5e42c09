"""Reads TFRecord files and `tf.data` datasets. It is imported only when one is given.

A dataset is read whole, sampled, or streamed in buffers. All three start from `_rows`.
"""

import contextlib
import functools
import math
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf
from google.protobuf.message import DecodeError

from rdi_tf.data.examples import Examples
from rdi_tf.data.json_rows import Record
from rdi_tf.data.table import DATASET_WEIGHT, Table
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.storage import files

_SOURCE = "the dataset"
_MOST_ROWS = 5_000_000
# A sample comes from this many times its size if a dataset is endless, and from this many rows if
# the dataset does not say whether it ends.
_OVERSAMPLING, _MOST_SAMPLED = 10, 2_000_000
_CUT_SHORT = (
    "the dataset does not say whether it ends, so the fix samples its first {:,} comments. To have "
    "all read, apply `tf.data.experimental.assert_cardinality`. If it is endless, add `.repeat()`."
)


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


def read_dataset(dataset: Any) -> Table:
    """Reads all the rows of a finite dataset."""
    if not isinstance(dataset, tf.data.Dataset):
        raise InputError(
            f"the comments are a {type(dataset).__name__}: give a path, a DataFrame, a list of "
            "strings or a tf.data.Dataset."
        )
    if dataset.cardinality() == tf.data.INFINITE_CARDINALITY:
        raise InputError(
            "the dataset never ends; pass it without `.repeat()`, or `.take(n)` of it."
        )
    rows, in_tuples = {}, isinstance(dataset.element_spec, tuple)
    with _reading():
        for number, row in enumerate(_rows(dataset).as_numpy_iterator(), 1):
            if in_tuples and (size := np.size(row.get("label"))) != 1:
                raise InputError(
                    f"a label of the dataset has {size} numbers. Give one from 0 to 1, or yield "
                    "dicts with a column for each label."
                )
            if number > _MOST_ROWS:  # After `filter` or `unbatch`, an endless one looks finite.
                raise InputError(
                    f"the dataset has over {_MOST_ROWS:,} rows, and may never end. Pass `.take(n)` "
                    "of it, or write it to files."
                )
            rows[number] = row
    return _table(rows)


def sample_dataset(dataset: tf.data.Dataset, most: int) -> Table:
    """Draws up to `most` rows evenly from a dataset, and holds little more than those in memory."""
    length = int(dataset.cardinality())
    unknown = length == tf.data.UNKNOWN_CARDINALITY
    enough = math.inf if length >= 0 else max(_OVERSAMPLING * most, _MOST_SAMPLED * unknown)
    rng, read, kept = np.random.default_rng(0), 0, {}
    with _reading():
        for numbers, chunk in _rows(dataset).enumerate(1).batch(1024).as_numpy_iterator():
            # Reservoir sampling: the nth row takes a place with a chance of `most` in n.
            places = np.where(numbers <= most, numbers - 1, rng.integers(numbers))
            for row in np.flatnonzero(places < most):
                take = functools.partial(np.take, indices=row, axis=0)
                kept[places[row]] = numbers[row], tf.nest.map_structure(take, chunk)
            if (read := numbers[-1]) >= enough:
                break
    if not read:
        raise InputError(f"{_SOURCE} is empty.")
    if unknown and read >= enough:
        warnings.warn(_CUT_SHORT.format(read), InputWarning, stacklevel=2)
    return _table(dict(kept.values()))


def buffers(dataset: tf.data.Dataset, size: int) -> tf.data.Dataset:
    """Repeats a labelled dataset without end, as the arguments of `as_examples`, `size` rows each.

    The first buffer is read and checked now, so that a mistake is found before training.
    """
    spec = dataset.element_spec
    columns = spec if isinstance(spec, tuple) else ()
    dense = all(isinstance(column, tf.TensorSpec) for column in columns)
    if len(columns) not in (2, 3) or not dense or columns[0].dtype != tf.string:
        raise InputError(
            f"{_SOURCE} must yield (text, label) or (text, label, weight), with the text as "
            f"strings. It yields {spec}."
        )

    def arguments(number: tf.Tensor, row: dict[str, tf.Tensor]) -> tuple[tf.Tensor, ...]:
        return number, row["text"], row["label"], row.get(DATASET_WEIGHT, 1.0)

    with _reading():
        buffered = _rows(dataset).enumerate(1).map(arguments).repeat().batch(size)
        first = next(buffered.as_numpy_iterator(), None)
    if first is None:
        raise InputError(f"{_SOURCE} is empty.")
    as_examples(*first)
    return buffered


def as_examples(
    numbers: np.ndarray, text: np.ndarray, label: np.ndarray, weight: np.ndarray
) -> Examples:
    """Checks one of the `buffers`. `numbers` are its rows' places in the dataset, for messages."""
    if not len(numbers) == text.size == label.size == weight.size:
        raise InputError(f"{_SOURCE}: each text needs one label, and one weight if any.")

    def checked(name: str, cells: np.ndarray, most: float, rule: str) -> np.ndarray:
        values = np.asarray(pd.to_numeric(cells, errors="coerce"), np.float32)
        for row in np.flatnonzero(~(np.isfinite(values) & (values >= 0) & (values <= most))):
            raise InputError(
                f"{_SOURCE}, row {numbers[row]}: the {name} is {cells[row]!s}; it must be {rule}."
            )
        return values

    decoded = np.empty(len(text), object)
    for row, cell in enumerate(text.ravel()):
        try:
            decoded[row] = cell.decode()
        except UnicodeDecodeError as error:
            raise InputError(f"{_SOURCE}, row {numbers[row]}: the text is not UTF-8.") from error
    unknown = np.full(len(text), "", object)
    return Examples(
        source=_SOURCE,
        text=decoded,
        label=checked("label", label.ravel(), 1, "a number from 0 to 1"),
        weight=checked("weight", weight.ravel(), np.inf, "a number, 0 or more"),
        identities=pd.DataFrame(index=pd.RangeIndex(len(text))),
        intent=unknown,
        split=unknown,
    )


def _rows(dataset: tf.data.Dataset) -> tf.data.Dataset:
    """Turns a dataset, batched or not, into one that yields a dict of cells for each row."""

    def named(first: Any, *rest: Any) -> dict[str, Any]:
        worded = isinstance(first, dict) or getattr(first, "dtype", None) == tf.string
        if not worded or len(rest) > 2 or any(map(tf.nest.is_nested, rest)):
            raise InputError(
                f"{_SOURCE} must yield strings, (text, label), (text, label, weight) or dicts of "
                f"columns. It yields {dataset.element_spec}."
            )
        columns = dict(first) if isinstance(first, dict) else {"text": first}
        return columns | dict(zip(("label", DATASET_WEIGHT), rest, strict=False))

    rows = dataset.map(tf.autograph.experimental.do_not_convert(named))
    parts = tf.nest.flatten(rows.element_spec)
    if any(part.shape.rank is None for part in parts):  # Only an element can show its shape.
        parts = tf.nest.flatten(next(iter(rows), parts))
    return rows.unbatch() if all(part.shape.rank for part in parts) else rows


@contextlib.contextmanager
def _reading() -> Iterator[None]:
    """Turns TensorFlow's complaint about a dataset's contents into an `InputError`."""
    try:
        yield
    except tf.errors.InvalidArgumentError as error:
        raise InputError(f"{_SOURCE}: {' '.join(error.message.split())[:500]}") from error


def _table(rows: dict[int, dict[str, Any]]) -> Table:
    """Makes a table of rows that are given by their numbers."""
    cells = [{name: _cell(value) for name, value in row.items()} for row in rows.values()]
    return Table(_SOURCE, pd.DataFrame(cells, list(rows), dtype=object).sort_index())


def _cell(value: Any) -> Any:
    single = isinstance(value, np.ndarray | np.generic) and value.size == 1
    return value.item() if single else value


def _feature(feature: Any) -> Any:
    kind = feature.WhichOneof("kind")
    values = list(getattr(feature, kind).value) if kind else []
    return values[0] if len(values) == 1 else values or None
