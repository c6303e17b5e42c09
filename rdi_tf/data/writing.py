"""Writes tables so that text stays text and a failure leaves no half file."""

import contextlib
import gzip
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from rdi_tf.data.tables import file_format
from rdi_tf.errors import InputError

_FORMATS = ("csv", "tsv", "jsonl", "parquet")
_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*")


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a path to write a file or folder at, and renames it to `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        draft.replace(target)


def check_writable(frame: pd.DataFrame, path: Path) -> None:
    """Refuses, before any long work, a table that `write_table` could not write to `path`."""
    kind = file_format(path)
    if kind not in _FORMATS:
        raise InputError(f"{path}: the output's name must end in .{', .'.join(_FORMATS)}.")
    if kind in ("jsonl", "parquet") and frame.columns.has_duplicates:
        raise InputError(f"{path}: {kind} cannot hold two columns of one name; write a .csv.")
    if kind == "parquet":
        try:
            pa.Table.from_pandas(frame, preserve_index=False)
        except pa.ArrowException as error:
            raise InputError(f"{path}: a column mixes types ({error}); write a .jsonl.") from error


def write_table(frame: pd.DataFrame, path: Path, *, verbatim: bool = False) -> int:
    """Writes `frame` in the format that `path` names.

    In CSV and TSV, a cell that a spreadsheet would run as a formula gets a leading apostrophe,
    unless `verbatim`. Returns how many did.
    """
    kind = file_format(path)
    guarded = 0

    def guard(cell: Any) -> Any:
        nonlocal guarded
        if isinstance(cell, bytes):
            cell = _plain(cell)
        if verbatim or not isinstance(cell, str):
            return cell
        if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
            guarded += 1
            return "'" + cell
        return cell

    with staged(path) as draft:
        if kind == "parquet":
            frame.to_parquet(draft, index=False)
        elif kind == "jsonl":
            _write_json_lines(frame, draft)
        else:
            cells = [[guard(cell) for cell in row] for row in frame.to_numpy(object)]
            safe = pd.DataFrame(cells, columns=[guard(name) for name in frame], dtype=object)
            # With CRLF as the terminator, a lone CR inside a comment is quoted too.
            safe.to_csv(
                draft, sep="\t" if kind == "tsv" else ",", index=False, lineterminator="\r\n"
            )
    return guarded


def _write_json_lines(frame: pd.DataFrame, path: Path) -> None:
    # Not `to_json`, which rounds floats to 15 decimal places and so flattens very low scores.
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "wt", encoding="utf-8") as stream:
        stream.writelines(
            json.dumps(row, ensure_ascii=False, default=_plain) + "\n" for row in rows
        )


def _plain(cell: Any) -> Any:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)
