"""Joins tables by their ids, such as comments with a separate file of labels."""

import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.delimited import NO_SEPARATOR
from rdi_tf.data.headers import NoHeaderError
from rdi_tf.data.opening import format_inside
from rdi_tf.data.read import read_table
from rdi_tf.data.table import Layout, Reading, Role, Table, key, quoted, text_role
from rdi_tf.errors import InputError

# Marks a joined column of labels whose own name is that of a column of scores.
_OF_LABELS_FILE = "labels file: "


def read_ids(table: Table, id_column: str) -> pd.Index:
    """Returns each row's id as text, and refuses one that is blank or repeated."""
    column = Role("id", (), id_column).require(list(table.frame.columns), table.source)
    ids: pd.Index = pd.Index(cells.ids(table, column), name="id")
    if (blank := ids == "").any():
        cause = "is blank, and every row needs an id"
        raise cells.cell_error(table, column, int(np.argmax(blank)), cause)
    if (repeated := ids.duplicated()).any():
        second = int(np.argmax(repeated))
        first = table.place(int(np.argmax(ids == ids[second])))
        raise cells.cell_error(table, column, second, f"is also the id of {first}")
    return ids


def matching_rows(
    left: Table, right: Table, id_column: str, *, partial: bool = False
) -> np.ndarray:
    """Returns, for each row of `left`, the position of the row of `right` that has its id.

    If `partial`, then `right` may lack some of the ids, and their position is -1.

    Raises:
        InputError: If an id is blank, repeated or unmatched.
    """
    first, second = read_ids(left, id_column), read_ids(right, id_column)
    faults = [
        f"{len(alone):,} of {len(own):,} in {table.source} are not in {other.source} "
        f"({quoted(alone[:4], 3)})"
        for table, own, other, theirs in (
            (left, first, right, second),
            (right, second, left, first),
        )
        if len(alone := own[~own.isin(theirs)]) and not (partial and own is first)
    ]
    if faults:
        raise InputError(f"the ids in column {id_column!r} do not match: {'; '.join(faults)}.")
    return np.asarray(second.get_indexer(first))


def join(left: Table, right: Table, id_column: str, columns: Mapping[str, str]) -> Table:
    """Adds columns of `right` to `left`, by their ids. `columns` maps each to its new name.

    A message about a joined cell still names the file, row and column that it came from.
    """
    return borrow(left, right, matching_rows(left, right, id_column), columns)


def borrow(left: Table, right: Table, rows: np.ndarray, columns: Mapping[str, str]) -> Table:
    """Adds `columns` of `right` to `left`, taken from the positions `rows`. -1 gives a blank."""
    frame, borrowed = left.frame.copy(deep=False), dict(left.borrowed)
    for own, name in columns.items():
        if key(name) in map(key, frame.columns):
            raise InputError(
                f"{left.source} and {right.source} both have a column {name!r}. Keep one."
            )
        frame[name] = right.frame[own].array.take(rows, allow_fill=True)
        borrowed[name] = right, own, rows
    unread = tuple(dict.fromkeys(left.unread + right.unread))
    return dataclasses.replace(left, frame=frame, borrowed=borrowed, unread=unread)


def labelled_table(
    source: Any, reading: Reading, also: Sequence[str] = (), header: Role | None = None
) -> Table:
    """Reads the columns that `reading` or `also` needs, and joins any file of labels to them."""
    text, keep = text_role(reading.text_column), [*also, *reading.columns]
    table = read_table(source, text, reading.encoding, header, keep=keep, layout=reading)
    if reading.labels_file is None:
        return table
    second = _read_labels_file(reading)
    names, own = list(second.frame.columns), set(map(key, table.frame.columns))
    labels = [role.require(names, second.source) for role in reading.labels]
    wanted = set(map(key, reading.columns)) - own
    taken = [name for name in names if name in labels or key(name) in wanted]
    if reading.id_column:
        rows = matching_rows(table, second, reading.id_column, partial=True)
    elif rest := [name for name in names if name not in taken]:
        raise InputError(
            f"{second.source}: beside labels it has {quoted(rest)}. Name the column that matches "
            f"its rows to those of {table.source} with --id-column."
        )
    elif len(rows := np.arange(len(second.frame))) != len(table.frame):
        raise InputError(
            f"{second.source} has {len(rows):,} labels and {table.source} has "
            f"{len(table.frame):,} rows that are not empty, so they cannot be matched in order. "
            "To label only some rows, give both files ids, and name them with --id-column."
        )
    scores = own & set(map(key, also))
    return borrow(table, second, rows, {n: _OF_LABELS_FILE * (key(n) in scores) + n for n in taken})


def without_scores(table: Table, columns: Sequence[str]) -> Table:
    """Drops the `columns` of scores, and gives joined labels of the same name their name back."""
    names = {name: name.removeprefix(_OF_LABELS_FILE) for name in table.borrowed}
    frame = table.frame.drop(columns=list(columns)).rename(columns=names)
    borrowed = {names[name]: origin for name, origin in table.borrowed.items()}
    return dataclasses.replace(table, frame=frame, borrowed=borrowed)


def _read_labels_file(reading: Reading) -> Table:
    """Reads the file of labels. If it has no header, its columns are any id, then the labels."""
    read = functools.partial(
        read_table, reading.labels_file, text_role(""), reading.encoding, keep=reading.columns
    )
    label = reading.labels[0]
    # "toxic" is a class as often as a header.
    only_header = dataclasses.replace(label, usual=tuple(n for n in label.usual if n != "toxic"))
    header = Role("id", (), reading.id_column) if reading.id_column else only_header
    names = [*filter(None, [reading.id_column]), *(r.given or "label" for r in reading.labels)]
    try:
        return read(header)
    except NoHeaderError:
        whole_lines = len(names) == 1 and format_inside(str(reading.labels_file)) != "xlsx"
        separator = NO_SEPARATOR if whole_lines else None
        table = read(header, layout=Layout(column_names=names, separator=separator))
        top = table.frame[label.given or "label"].iloc[:2].tolist()
        if key(top[0]) in only_header.keys:
            raise
    if len(names) == 1 and re.search("[\t,;|]", top[0]):
        raise InputError(f"{table.source}: it has several columns. Name the ids with --id-column.")
    return read(label) if key(top[0]) in label.keys and cells.is_number(top[-1]) else table
