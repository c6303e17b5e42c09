"""Streams any supported file, or glob of shards, as tables of a bounded size."""

import contextlib
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rdi_tf.data.columns import Role, key, quoted
from rdi_tf.data.formats.delimited import read_cells, read_delimited
from rdi_tf.data.formats.records import Record, frames_of_records, json_lines
from rdi_tf.data.reading import Layout
from rdi_tf.data.table import Table
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError
from rdi_tf.storage import files

_OF_RECORDS = ("jsonl", "tfrecord")


def file_format(path: files.Name) -> str:
    """The extension that says what `path` holds, looking past `.gz` and a shard number."""
    name = re.sub(r"(-\d+-of-\d+)?(\.gz)?$", "", PurePath(path).name.lower(), count=1)
    extension = PurePath(name).suffix.lstrip(".")
    return {"ndjson": "jsonl", "json": "jsonl", "tfrecords": "tfrecord"}.get(extension, extension)


def read_chunks(
    source: Any,
    text: Role,
    encoding: str = "utf-8",
    header: Role | None = None,
    *,
    layout: Layout | None = None,
) -> Iterator[Table]:
    """Reads a path, a glob, a DataFrame or a `tf.data.Dataset`. All chunks have the same columns.

    The header is the row that names `text`, or `header` in a table that need not have text.
    """
    if isinstance(source, pd.DataFrame):
        name, chunks = "the DataFrame", iter([Table("the DataFrame", source)])
    elif isinstance(source, str | os.PathLike):
        name, chunks = str(source), _of_files(files.expand(source), text, header or text, encoding)
    else:
        from rdi_tf.data.formats.tensors import read_dataset

        name, chunks = "the dataset", iter([Table("the dataset", read_dataset(source))])
    first = None
    for chunk in chunks:
        if len(chunk.frame):
            first = first or Table(chunk.source, chunk.frame.iloc[:0])
            yield _like(first, chunk)
    if first is None:
        raise InputError(f"{name}: it is empty: there are no rows of data.")


def numbered_lines(name: str, encoding: str) -> list[tuple[int, str]]:
    """Each line of a text file with its number, and without its ending."""
    with _reading(name, encoding), _open_text(name, encoding) as stream:
        return [(number, line.rstrip("\r\n")) for number, line in enumerate(stream, 1)]


def _of_files(names: list[str], text: Role, header: Role, encoding: str) -> Iterator[Table]:
    fields: dict[str, Any] = {}
    for name in names:  # Any record may be the first to have a field.
        if file_format(name) in _OF_RECORDS:
            with _reading(name, encoding):
                for _, record in _records(name, encoding):
                    fields |= record
    for name in names:
        with _reading(name, encoding):
            if file_format(name) in _OF_RECORDS:
                frames = frames_of_records(_records(name, encoding), list(fields), name, text)
            else:
                frames = _frames(name, header, encoding)
            yield from (Table(name, frame) for frame in frames)


def _records(name: str, encoding: str) -> Iterator[Record]:
    if file_format(name) == "tfrecord":
        from rdi_tf.data.formats.tensors import read_examples

        yield from read_examples(name)
    else:
        with _open_text(name, encoding) as stream:
            yield from json_lines(stream, name)


def _frames(name: str, header: Role, encoding: str) -> Iterator[pd.DataFrame]:
    kind = file_format(name)
    if kind == "xlsx":
        from rdi_tf.data.formats.sheets import read_sheet

        yield from read_cells(read_sheet(files.local(name)), name, header)
    elif kind == "parquet":
        with files.open_bytes(name) as data:
            row = 1
            for batch in pq.ParquetFile(data).iter_batches(CHUNK_ROWS):
                frame = batch.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
                yield frame.set_axis(range(row, row + len(frame)))
                row += len(frame)
    else:
        with _open_text(name, encoding) as stream:
            yield from read_delimited(stream, name, header)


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


@contextlib.contextmanager
def _reading(name: str, encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name}: this is not {encoding} text ({error}). Name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from error
    except (OSError, EOFError, KeyError, zlib.error, zipfile.BadZipFile, pa.ArrowInvalid) as error:
        kind = file_format(name) or "text"
        raise InputError(f"{name}: cannot be read as {kind}: {error}") from error


@contextlib.contextmanager
def _open_text(name: str, encoding: str) -> Iterator[TextIO]:
    with files.open_bytes(name) as data:
        plain: Any = gzip.open(data) if name.lower().endswith(".gz") else data  # noqa: SIM115
        try:
            stream = io.TextIOWrapper(plain, encoding, newline="")
        except LookupError as error:
            raise InputError(
                f"--encoding {encoding!r} is not an encoding that Python knows."
            ) from error
        if stream.read(1) != "\N{BYTE ORDER MARK}":
            stream.seek(0)
        yield stream
