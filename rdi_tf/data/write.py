"""Writes tables so that text stays text and a failure leaves no half file."""

import csv
import gzip
import json
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rdi_tf.data.cells import is_number
from rdi_tf.data.opening import file_format
from rdi_tf.errors import InputError
from rdi_tf.storage.folders import staged

_FORMATS = ("csv", "tsv", "jsonl", "parquet")
_FORMULA = re.compile(r"\s*[=+\-@]")
# Only a call or a link to another program can act, so `@user` and `-Ab3xY` can stay exact.
ACTIVE_FORMULA = re.compile(r"\s*(=|[+\-@].*(\w\s*\(|\|.*!))", re.DOTALL)
# A terminal obeys these, and a spreadsheet drops them. Tabs and line breaks are harmless.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def text_key(text: str) -> str:
    """A form of `text` that is the same after `write_table`, and after a spreadsheet saves that."""
    text = unicodedata.normalize("NFC", _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text))
    return " ".join(text.split()).lstrip("' ")


def writable_schema(frame: pd.DataFrame, path: Path, earlier: Any = None) -> Any:
    """Refuses, before any long work, a chunk that `write_chunks` could not write to `path`.

    Returns a Parquet schema that fits it and the `earlier` schema too, or None in another format.
    """
    kind = file_format(path)
    if kind not in _FORMATS:
        raise InputError(f"{path}: the output's name must end in .{', .'.join(_FORMATS)}.")
    if kind in ("jsonl", "parquet") and frame.columns.has_duplicates:
        raise InputError(f"{path}: {kind} cannot hold two columns of one name; write a .csv.")
    if kind != "parquet":
        return None
    try:
        own = pa.Table.from_pandas(frame, preserve_index=False).schema.remove_metadata()
        return pa.unify_schemas([earlier or own, own], promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"{path}: a column mixes types ({error}); write a .jsonl.") from error


def write_table(frame: pd.DataFrame, path: Path, *, verbatim: bool = False) -> int:
    """`write_chunks`, for one table."""
    return write_chunks([frame], path, writable_schema(frame, path), verbatim=verbatim)


def write_chunks(
    frames: Iterable[pd.DataFrame],
    path: Path,
    schema: Any,
    *,
    verbatim: bool,
    risky: re.Pattern[str] = _FORMULA,
) -> int:
    """Writes `frames` as one table, in the format that `path` names.

    In CSV and TSV, unless `verbatim`, a cell that a spreadsheet would run as a formula gets a
    leading apostrophe, and a control character becomes U+FFFD. Returns how many cells changed.
    """
    kind = file_format(path)
    guarded = 0

    def guard(cell: Any) -> Any:
        nonlocal guarded
        if isinstance(cell, bytes):
            cell = _plain(cell)
        if verbatim or not isinstance(cell, str):
            return cell
        inert = cell if cell.isprintable() else _CONTROL.sub("\N{REPLACEMENT CHARACTER}", cell)
        if risky.match(inert) and not is_number(inert.strip()):
            inert = "'" + inert
        guarded += inert != cell
        return inert

    with staged(path) as draft:
        if kind == "parquet":
            with pq.ParquetWriter(draft, schema) as writer:
                for frame in frames:
                    writer.write_table(pa.Table.from_pandas(frame, schema, preserve_index=False))
            return 0
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(draft, "wt", encoding="utf-8", newline="") as stream:
            for number, frame in enumerate(frames):
                if kind == "jsonl":
                    _write_json_lines(frame, stream)
                    continue
                # Rows end in CRLF, so a lone CR inside a comment is quoted too.
                rows = csv.writer(stream, delimiter="\t" if kind == "tsv" else ",")
                rows.writerows([] if number else [map(guard, frame.columns)])
                cells = np.where(frame.isna(), "", frame.to_numpy(object))
                rows.writerows(map(guard, row) for row in cells.tolist())
    return guarded


def _write_json_lines(frame: pd.DataFrame, stream: TextIO) -> None:
    # Not `to_json`, which rounds floats to 15 decimal places and so flattens very low scores.
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    stream.writelines(json.dumps(row, ensure_ascii=False, default=_plain) + "\n" for row in rows)


def _plain(cell: Any) -> Any:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return cell.tolist() if isinstance(cell, np.ndarray | np.generic) else str(cell)
