"""Opens any supported source as one table. Every command reads its input through here."""

import dataclasses
import gzip
import json
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rdi_tf.data.columns import Role
from rdi_tf.data.delimited import read_cells, read_delimited
from rdi_tf.data.records import frame_of_records
from rdi_tf.errors import InputError


@dataclasses.dataclass(frozen=True)
class Table:
    """Rows as their source held them.

    Attributes:
        source: What messages call it.
        frame: The cells. The index holds the row numbers that messages use.
    """

    source: str
    frame: pd.DataFrame


def file_format(path: Path) -> str:
    """The extension that says what `path` holds, looking past `.gz` and a shard number."""
    name = re.sub(r"(-\d+-of-\d+)?(\.gz)?$", "", path.name.lower(), count=1)
    extension = Path(name).suffix.lstrip(".")
    return {"ndjson": "jsonl", "json": "jsonl", "tfrecords": "tfrecord"}.get(extension, extension)


def read_table(
    source: Any, text: Role, encoding: str = "utf-8", header: Role | None = None
) -> Table:
    """Reads a path, a DataFrame or a `tf.data.Dataset`.

    The header is the row that names `text`, or `header` in a table that need not have text.
    """
    if isinstance(source, Table):
        table = source
    elif isinstance(source, pd.DataFrame):
        table = Table("the DataFrame", source)
    elif isinstance(source, str | os.PathLike):
        table = Table(str(source), _read_file(Path(source), text, header or text, encoding))
    else:
        from rdi_tf.data.tensors import read_dataset

        table = Table("the dataset", read_dataset(source))
    if len(table.frame) == 0:
        raise InputError(f"{table.source}: it is empty: there are no rows of data.")
    return table


def _read_file(path: Path, text: Role, header: Role, encoding: str) -> pd.DataFrame:
    if not path.is_file():
        raise InputError(f"{path}: {'this is not a file' if path.exists() else 'no such file'}.")
    kind = file_format(path)
    try:
        if kind == "tfrecord":
            from rdi_tf.data.tensors import read_examples

            return read_examples(path, text)
        if kind == "parquet":
            frame: pd.DataFrame = pq.read_table(path).to_pandas(
                types_mapper=pd.ArrowDtype, ignore_metadata=True
            )
            return frame.set_axis(range(1, len(frame) + 1))
        if kind == "xlsx":
            from rdi_tf.data.sheets import read_sheet

            return read_cells(read_sheet(path), str(path), header)
        with _open_text(path, encoding) as stream:
            if kind == "jsonl":
                return _read_json_lines(stream, str(path), text)
            return read_delimited(stream, str(path), header)
    except UnicodeError as error:
        raise InputError(
            f"{path}: this is not {encoding} text ({error}). Name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from error
    except (OSError, EOFError, KeyError, zlib.error, zipfile.BadZipFile, pa.ArrowInvalid) as error:
        raise InputError(f"{path}: cannot be read as {kind or 'text'}: {error}") from error


def _open_text(path: Path, encoding: str) -> TextIO:
    codec = "utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding
    try:
        if path.suffix.lower() == ".gz":
            return gzip.open(path, "rt", encoding=codec, newline="")
        return path.open(encoding=codec, newline="")
    except LookupError as error:
        raise InputError(
            f"--encoding {encoding!r} is not an encoding that Python knows."
        ) from error


def _read_json_lines(stream: TextIO, source: str, text: Role) -> pd.DataFrame:
    rows = {}
    for number, line in enumerate(stream, 1):
        if not line.strip():
            continue
        try:
            rows[number] = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{source}, row {number}: not one JSON object on one line ({error.msg})."
            ) from error
        if not isinstance(rows[number], dict):
            raise InputError(f"{source}, row {number}: not one JSON object on one line.")
    return frame_of_records(rows, source, text)
