"""Lets a name such as `comment.text` or `labels.0` stand for a field inside a column."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.cells import cell_error
from rdi_tf.data.columns import key
from rdi_tf.data.table import Table
from rdi_tf.errors import InputError

_LISTS = (list, tuple, np.ndarray)
_ABSENT = object()


def with_fields(
    chunks: Iterable[Table], names: Collection[str], text: str | None
) -> Iterator[Table]:
    """Adds a column for each of `names` that is such a path. Only `text` must be in every row."""
    paths: dict[str, tuple[str, list[str]]] | None = None
    for chunk in chunks:
        if paths is None:
            paths, source = _paths(chunk.frame, names), chunk.source
            unseen = list(paths)
        frame = chunk.frame.copy(deep=False)
        for name, (column, steps) in paths.items():
            cells = [_field(cell, steps) for cell in frame[column].tolist()]
            absent = [cell is _ABSENT for cell in cells]
            if name == text and any(absent):
                raise cell_error(chunk, column, absent.index(True), f"has no {'.'.join(steps)!r}")
            if name in unseen and not all(absent):
                unseen.remove(name)
            frame[name] = np.fromiter((None if c is _ABSENT else c for c in cells), object)
        yield Table(chunk.source, frame)
    if paths and unseen:
        raise InputError(f"{source}: no row has the field {unseen[0]!r}.")


def _paths(frame: pd.DataFrame, names: Collection[str]) -> dict[str, tuple[str, list[str]]]:
    """Of each name that leads into a column: that column, and the steps from there."""
    columns, paths = {key(column): column for column in frame.columns}, {}
    for name in names:
        root, *steps = name.split(".")
        if steps and key(name) not in columns and key(root) in columns:
            column = columns[key(root)]
            if any(isinstance(cell, (dict, *_LISTS)) for cell in frame[column]):
                paths[name], columns[key(name)] = (column, steps), name
    return paths


def _field(cell: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        if isinstance(cell, dict):
            alike = (value for name, value in cell.items() if key(name) == key(step))
            cell = cell[step] if step in cell else next(alike, _ABSENT)
        elif isinstance(cell, _LISTS) and step.isdecimal() and int(step) < len(cell):
            cell = cell[int(step)]
        else:
            return _ABSENT
    return cell
