"""Reads a whole source as one table, in little memory. Every command reads through here."""

import itertools
import os
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data import cells as values
from rdi_tf.data.chunks import read_chunks
from rdi_tf.data.columns import Role, key
from rdi_tf.data.reading import Layout
from rdi_tf.data.table import Table
from rdi_tf.data.texts import Texts


def read_table(
    source: Any,
    text: Role,
    encoding: str = "utf-8",
    header: Role | None = None,
    *,
    keep: Collection[str] | None = None,
    layout: Layout | None = None,
) -> Table:
    """Takes what `read_chunks` does.

    With `keep`, the text goes to disk, the columns of those names are packed, and the rest are left
    blank. Otherwise all cells are in memory.
    """
    if isinstance(source, Table):
        return source
    chunks = read_chunks(source, text, encoding, header, layout=layout, others=keep or ())
    first = next(chunks)
    name = str(source) if isinstance(source, str | os.PathLike) else first.source
    names, wanted = list(first.frame.columns), set(map(key, keep or ()))
    column = None if keep is None else text.find(names, first.source)
    kept = [i for i, n in enumerate(names) if keep is None or (key(n) in wanted and n != column)]
    pieces: dict[int, list[pd.Series]] = {position: [] for position in kept}
    rows: list[pd.Index] = []
    shards: dict[int, str] = {}

    def texts(chunks: Iterator[Table]) -> Iterator[Any]:
        for chunk in chunks:
            shards[sum(map(len, rows))] = chunk.source
            rows.append(chunk.frame.index)
            for position in kept:
                cells = chunk.frame.iloc[:, position]
                pieces[position].append(cells if keep is None else _packed(cells))
            yield values.texts(chunk, column) if column else ()

    everything = texts(itertools.chain([first], chunks))
    stored = Texts.of(everything) if column else list(everything)
    index = rows[0].append(rows[1:])
    blank = pd.Categorical.from_codes(np.zeros(len(index), np.int8), pd.Index([""]))
    cells = {i: _joined(pieces.pop(i)) if i in kept else blank for i in range(len(names))}
    frame = pd.DataFrame(cells, copy=False)
    frame.index, frame.columns = index, pd.Index(names)
    on_disk = {column: stored} if column and isinstance(stored, Texts) else {}
    return Table(name, frame, shards, on_disk)


def _packed(cells: pd.Series) -> pd.Series:
    """A column of a few spellings takes a byte or two a row."""
    if pd.api.types.infer_dtype(cells, skipna=False) != "string" or cells.dtype != object:
        return cells.copy()  # A view would keep the whole chunk alive.
    codes, spellings = pd.factorize(cells.to_numpy())
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(spellings, dtype=object)))


def _joined(pieces: list[pd.Series]) -> Any:
    if len(pieces) > 1 and all(piece.dtype == "category" for piece in pieces):
        return pd.api.types.union_categoricals(pieces)
    return pd.concat(pieces, ignore_index=True)
