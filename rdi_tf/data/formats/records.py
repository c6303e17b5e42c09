"""Turns records that each name their own fields into tables."""

import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TextIO

import pandas as pd

from rdi_tf.data.columns import Role, key
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError

# A row's number, and its fields.
Record = tuple[int, dict[str, Any]]


def json_lines(stream: TextIO, source: str) -> Iterator[Record]:
    """One JSON object a line."""
    for number, line in enumerate(stream, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source}, row {number}: not one JSON object on one line ({error.msg})."
            ) from error
        if not isinstance(fields, dict):
            raise InputError(f"{source}, row {number}: not one JSON object on one line.")
        yield number, fields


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
