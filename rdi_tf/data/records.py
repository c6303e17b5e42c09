"""Turns records that each name their own fields into tables."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from rdi_tf.data.table import Role, key
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError

# A row's number, and its fields.
Record = tuple[int, dict[str, Any]]


def json_records(lines: Callable[[], Iterator[str]], source: str, role: Role) -> Iterator[Record]:
    """One JSON object a line, or one document that holds the rows. `role` is a field of a row."""
    top = [line.strip() for line in itertools.islice(filter(str.strip, lines()), 2)]
    if len(top) == 2 and all(line.startswith("{") for line in top) and top[0] != "{":
        rows = _values_of_lines(lines(), source)
    else:
        rows = enumerate(_rows_of(_parsed("".join(lines()), source) if top else [], role), 1)
    for number, fields in rows:
        if not isinstance(fields, dict):
            raise InputError(f"{source}, row {number}: not a JSON object with named fields.")
        yield number, fields


def _values_of_lines(lines: Iterable[str], source: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield number, _parsed(line, f"{source}, row {number}", "one JSON object on one line")


def _parsed(text: str, place: str, expected: str = "") -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error) if expected else error
        raise InputError(f"{place}: not {expected or 'JSON or JSON Lines'} ({cause}).") from error


def _rows_of(document: Any, role: Role) -> list[Any]:
    """Takes a list of rows, an object around one, an object of columns, or a single row."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    parts, roots = list(document.values()), {name.split(".")[0] for name in role.keys}
    if roots.isdisjoint(map(key, document)):
        tables = [
            part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)
        ]
        return tables[0] if len(tables) == 1 else [document]
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts]
    if all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return [dict(zip(document, (c[row] for c in columns), strict=True)) for row in columns[0]]
    return [document]


def frames_of_records(
    records: Iterable[Record], columns: Sequence[str], source: str, text: Role
) -> Iterator[pd.DataFrame]:
    """An absent field is a blank, but the text may not be absent."""
    names, rest = {name for name in columns if key(name) in text.keys}, iter(records)
    while chunk := dict(itertools.islice(rest, CHUNK_ROWS)):
        for number, record in chunk.items():
            if names and names.isdisjoint(record):
                raise InputError(f"{source}, row {number}: the record has no {min(names)!r}.")
        yield pd.DataFrame(list(chunk.values()), list(chunk), list(columns), dtype=object)
