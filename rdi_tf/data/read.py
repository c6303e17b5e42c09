"""Streams any supported source in bounded chunks. Every command reads through here."""

import itertools
import json
import os
import warnings
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from rdi_tf.data import cells
from rdi_tf.data.delimited import read_cells, read_delimited
from rdi_tf.data.headers import Header
from rdi_tf.data.json_rows import JsonRows, Record
from rdi_tf.data.opening import format_inside, open_lines, open_text, reading, unpacked
from rdi_tf.data.table import Layout, Role, Table, Texts, key, quoted
from rdi_tf.data.unread import UnreadFlags
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.storage import files

_OF_RECORDS = {"jsonl": "JSON", "tfrecord": "TFRecords"}
_UNREAD = ("xls", "xlsb", "ods", "numbers", "feather", "arrow", "pkl", "tar", "tgz", "7z")


def read_chunks(
    source: Any,
    text: Role,
    encoding: str = "utf-8",
    header: Role | None = None,
    *,
    layout: Layout | None = None,
    others: Collection[str] = (),
) -> Iterator[Table]:
    """Reads a path, a glob, a DataFrame, strings or a `tf.data.Dataset`, in chunks of like columns.

    The header is the row that names `text`, or `header` in a table that need not have text.
    `others` are more names that it may have. One such as `comment.text` adds that field.
    """
    chunks = _chunks_of(source, text, encoding, Header(header or text, others, layout))
    return cells.with_fields(chunks, [*filter(None, [text.given]), *others])


def numbered_lines(name: str, encoding: str) -> list[tuple[int, str]]:
    """Each line of a text file with its number, and without its ending."""
    with reading(name, encoding), open_lines(name, encoding) as lines:
        return [(number, line.rstrip("\r\n")) for number, line in enumerate(lines(), 1) if line]


def _chunks_of(source: Any, text: Role, encoding: str, header: Header) -> Iterator[Table]:
    if isinstance(source, str | os.PathLike):
        name, chunks = str(source), _of_files(files.expand(source), text, header, encoding)
    else:
        whole = _in_memory(source)
        header.given.check_fits(name := whole.source, "anything but a file")
        chunks = iter([whole])
    first = None
    for chunk in chunks:
        if len(chunk.frame):
            first = first or Table(chunk.source, chunk.frame.iloc[:0])
            yield _like(first, chunk)
    if first is None:
        what = "the file" if isinstance(source, str | os.PathLike) else "it"
        raise InputError(f"{name}: {what} is empty: there are no rows of data.")


def _in_memory(source: Any) -> Table:
    if isinstance(source, pd.DataFrame):
        return Table("the DataFrame", source)
    if isinstance(source, list | tuple | np.ndarray | pd.Series | pd.Index):
        index = source.index if isinstance(source, pd.Series) else None
        return Table("the list", pd.DataFrame({"text": np.fromiter(source, object)}, index))
    from rdi_tf.data.tensors import read_dataset

    return read_dataset(source)


def _of_files(names: list[str], text: Role, header: Header, encoding: str) -> Iterator[Table]:
    kinds = {name: format_inside(name) for name in names}
    fields: dict[str, Any] = {}
    nested = JsonRows(text, header.role)
    for name, kind in kinds.items():  # Any record may be the first to have a field.
        if kind in _OF_RECORDS:
            header.given.check_fits(name, _OF_RECORDS[kind])
            with reading(name, encoding):
                for _, record in _records(name, kind, nested, encoding):
                    fields |= record
    if "jsonl" in kinds.values() and not nested.found:
        raise nested.missing(names[0])
    if nested.left_out:
        warnings.warn(
            f"{names[0]}: the texts in {quoted(sorted(nested.left_out))} are not read as comments. "
            f"To read them instead, pass --text-column {min(nested.left_out)}.",
            InputWarning,
            stacklevel=1,
        )
    for name, kind in kinds.items():
        with reading(name, encoding):
            if kind in _OF_RECORDS:
                frames = _frames_of_records(_records(name, kind, nested, encoding), list(fields))
            else:
                frames = _frames(name, kind, header, encoding)
            yield from (Table(name, frame) for frame in frames)


def _records(name: str, kind: str, nested: JsonRows, encoding: str) -> Iterator[Record]:
    if kind == "tfrecord":
        from rdi_tf.data.tensors import read_examples

        yield from read_examples(name)
    else:
        with open_text(name, encoding) as from_start:
            yield from nested.records(from_start, name)


def _frames_of_records(records: Iterator[Record], columns: list[str]) -> Iterator[pd.DataFrame]:
    """Groups records into frames. An absent field is a blank."""
    while chunk := list(itertools.islice(records, CHUNK_ROWS)):
        numbers, rows = zip(*chunk, strict=True)
        yield pd.DataFrame(list(rows), list(numbers), columns, dtype=object)


def _frames(name: str, kind: str, header: Header, encoding: str) -> Iterator[pd.DataFrame]:
    if kind == "xlsx":
        from rdi_tf.data.sheets import read_sheet

        header.given.check_fits(name, "a workbook", "column_names", "header_row", "sheet")
        with unpacked(name) as data:
            rows = read_sheet(data, name, header)
        yield from read_cells(rows, name, header)
    elif kind == "parquet":
        header.given.check_fits(name, "Parquet")
        with unpacked(name) as data:
            row = 1
            file = pq.ParquetFile(data)
            classes = _class_names(file.schema_arrow.metadata or {})
            for batch in file.iter_batches(CHUNK_ROWS):
                frame = batch.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
                for column in classes.keys() & set(frame):
                    frame[column] = frame[column].astype(object).map(classes[column])
                yield frame.set_axis(range(row, row + len(frame)))
                row += len(frame)
    else:
        header.given.check_fits(name, "text", "column_names", "header_row", "separator", "quoting")
        try:
            with open_lines(name, encoding) as lines:
                yield from read_delimited(lines, name, header, kind)
        except UnicodeError as error:
            if kind not in _UNREAD:  # Many a program writes text under such a name.
                raise
            raise InputError(
                f"{name}: .{kind} files are not read. Save the table as .csv, .xlsx or .parquet."
            ) from error


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """Returns what the numbers mean in each `ClassLabel` column of a Hugging Face data set."""
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    return {
        name: dict(enumerate(feature["names"]))
        for name, feature in features.items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }


def _like(first: Table, chunk: Table) -> Table:
    """`chunk` with the first shard's order and spelling of columns."""
    wanted, found = list(first.frame.columns), list(chunk.frame.columns)
    if wanted == found:
        return chunk
    keys, own = list(map(key, wanted)), list(map(key, found))
    if sorted(keys) != sorted(own) or len(set(keys)) < len(keys):
        raise InputError(
            f"{chunk.source}: its columns differ from those of {first.source}, in "
            f"{quoted(sorted(set(keys) ^ set(own))) or 'their order'}."
        )
    frame = chunk.frame.iloc[:, [own.index(name) for name in keys]]
    return Table(chunk.source, frame.set_axis(wanted, axis=1))


def read_table(
    source: Any,
    text: Role,
    encoding: str = "utf-8",
    header: Role | None = None,
    *,
    keep: Collection[str] | None = None,
    layout: Layout | None = None,
) -> Table:
    """Reads a whole source into one table. The arguments are those of `read_chunks`.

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
    unread = UnreadFlags(names, [i for i, n in enumerate(names) if i not in kept and n != column])
    rows: list[pd.Index] = []
    shards: dict[int, str] = {}

    def texts(chunks: Iterator[Table]) -> Iterator[Any]:
        for chunk in chunks:
            shards[sum(map(len, rows))] = chunk.source
            rows.append(chunk.frame.index)
            unread.see(chunk.frame)
            for position in kept:
                piece = chunk.frame.iloc[:, position]
                pieces[position].append(piece if keep is None else _packed(piece))
            yield cells.texts(chunk, column) if column else ()

    everything = texts(itertools.chain([first], chunks))
    stored = Texts.of(everything) if column else list(everything)
    index = rows[0].append(rows[1:])
    blank = pd.Categorical.from_codes(np.zeros(len(index), np.int8), pd.Index([""]))
    columns = {i: _joined(pieces.pop(i)) if i in kept else blank for i in range(len(names))}
    frame = pd.DataFrame(columns, copy=False)
    frame.index, frame.columns = index, pd.Index(names)
    on_disk = {column: stored} if column and isinstance(stored, Texts) else {}
    return Table(name, frame, shards, on_disk, unread=unread.names)


def _packed(column: pd.Series) -> pd.Series:
    """Stores a column of strings as categories, which take a byte or two a row."""
    if pd.api.types.infer_dtype(column, skipna=False) != "string" or column.dtype != object:
        return column.copy()  # A view would keep the whole chunk alive.
    codes, spellings = pd.factorize(column.to_numpy())
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(spellings, dtype=object)))


def _joined(pieces: list[pd.Series]) -> Any:
    if len(pieces) > 1 and all(piece.dtype == "category" for piece in pieces):
        return pd.api.types.union_categoricals(pieces)
    return pd.concat(pieces, ignore_index=True)
