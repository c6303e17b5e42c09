"""Matches the rows of two tables by their ids."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pandas as pd

from rdi_tf.data import cells as values
from rdi_tf.data.columns import Role, key, quoted
from rdi_tf.data.table import Table
from rdi_tf.errors import InputError


def read_ids(table: Table, id_column: str) -> pd.Index:
    """Each row's id as text, refusing one that is blank or repeated."""
    column = Role("id", (), id_column).require(list(table.frame.columns), table.source)
    ids: pd.Index = pd.Index(values.ids(table, column))
    if (blank := ids == "").any():
        cause = "is blank, and every row needs an id"
        raise values.cell_error(table, column, int(np.argmax(blank)), cause)
    if (repeated := ids.duplicated()).any():
        second = int(np.argmax(repeated))
        first = table.place(int(np.argmax(ids == ids[second])))
        raise values.cell_error(table, column, second, f"is also the id of {first}")
    return ids


def matching_rows(left: Table, right: Table, id_column: str) -> np.ndarray:
    """For each row of `left`, the position of the row of `right` that has its id.

    Raises:
        InputError: Unless both tables have the same ids, each once.
    """
    first, second = read_ids(left, id_column), read_ids(right, id_column)
    faults = [
        f"{len(alone):,} of {len(own):,} in {table.source} are not in {other.source} "
        f"({quoted(alone[:4], 3)})"
        for table, own, other, theirs in (
            (left, first, right, second),
            (right, second, left, first),
        )
        if len(alone := own[~own.isin(theirs)])
    ]
    if faults:
        raise InputError(f"the ids in column {id_column!r} do not match: {'; '.join(faults)}.")
    return np.asarray(second.get_indexer(first))


def join(left: Table, right: Table, id_column: str, columns: Mapping[str, str]) -> Table:
    """`left`, with columns of `right` in its order of rows.

    A message about a joined cell still names the file, row and column that it came from.

    Args:
        left: The table to add to.
        right: A table with the same ids.
        id_column: In both.
        columns: Each column to take from `right`, and the name that it gets.
    """
    return borrow(left, right, matching_rows(left, right, id_column), columns)


def borrow(left: Table, right: Table, rows: np.ndarray, columns: Mapping[str, str]) -> Table:
    """`join`, where `rows` already says which row of `right` belongs to each of `left`."""
    frame, borrowed = left.frame.copy(deep=False), dict(left.borrowed)
    for own, name in columns.items():
        if key(name) in map(key, frame.columns):
            raise InputError(
                f"{left.source} and {right.source} both have a column {name!r}. Keep one."
            )
        frame[name] = right.frame[own].array.take(rows)
        borrowed[name] = right, own, rows
    return dataclasses.replace(left, frame=frame, borrowed=borrowed)
