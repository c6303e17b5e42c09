"""Reads the labels of a table."""

import numpy as np

from rdi_tf.data import cells as values
from rdi_tf.data.reading import Reading
from rdi_tf.data.table import Table


def read_labels(table: Table, reading: Reading) -> list[np.ndarray]:
    """Each label as floats from 0 to 1, the main one first. NaN is unknown."""
    if reading.label_column == "":
        return [np.full(len(table.frame), np.nan, np.float32)]
    columns = [role.require(list(table.frame.columns), table.source) for role in reading.labels]
    blanks = reading.label_columns is not None
    return [values.numbers(table, column, blanks=blanks) for column in columns]
