"""Writes and reads the sheets on which people label comments. A filled one is never replaced."""

import dataclasses
import hashlib
import itertools
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.annotations import read_labels
from rdi_tf.data.read import read_table
from rdi_tf.data.table import Reading, Role, text_role
from rdi_tf.data.write import text_key, write_table
from rdi_tf.errors import InputError
from rdi_tf.storage.folders import staged

SHEET, ID = "review.csv", "review_id"


def ids_of(texts: Iterable[str]) -> list[str]:
    """Names each text by a hash that a spreadsheet's changes to it leave as it is."""
    folded = ("".join(text_key(text).casefold().split()).encode() for text in texts)
    return [f"r{hashlib.sha256(text).hexdigest()[:12]}" for text in folded]


def read_sheet(source: Any, **options: Any) -> pd.DataFrame:
    """Returns the rows that have a `label`, with the id of their `text` and any `review_id`.

    `source` and `options` are those of `read_comments`.
    """
    reading = Reading(**options)
    table = read_table(source, text_role(reading.text_column), reading.encoding, layout=reading)
    names = list(table.frame.columns)

    def column(name: str, given: str | None = None) -> str | None:
        """Prefers the sheet's own column to one that was added, such as `comment`."""
        return Role(name, (name,), given).find(names, table.source)

    text = text_role(column("text", reading.text_column)).require(names, table.source)
    label = column("label", reading.label_column)
    labels = read_labels(table, dataclasses.replace(reading, label_column=label))[0]
    ids = cells.ids(table, own) if (own := column(ID)) else ""
    found = pd.DataFrame({"text": ids_of(cells.texts(table, text)), ID: ids, "label": labels})
    return found.dropna(subset="label")


def add_sheet(rows: pd.DataFrame, folder: Path) -> Path:
    """Writes a later round's sheet, as `review-2.csv` or the next name that is free."""
    with tempfile.TemporaryDirectory() as scratch:
        write_table(rows, path := Path(scratch, SHEET))
        return _copy_in(path, folder)


def keep_filled_sheet(folder: Path) -> None:
    """Copies a `review.csv` that someone has written in, before a new one replaces it."""
    if (folder / SHEET).is_file() and not _is_blank(folder / SHEET):
        _copy_in(folder / SHEET, folder)


def remove_blank_sheets(folder: Path) -> None:
    """Removes the sheets of a review that is over, unless someone has written in them."""
    for sheet in filter(_is_blank, [*folder.glob(SHEET), *folder.glob("review-[0-9]*.csv")]):
        sheet.unlink()


def _is_blank(sheet: Path) -> bool:
    try:
        return read_sheet(sheet).empty
    except InputError:
        return False


def _copy_in(sheet: Path, folder: Path) -> Path:
    content, paths = sheet.read_bytes(), (folder / f"review-{n}.csv" for n in itertools.count(2))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    with staged(path) as draft:
        draft.write_bytes(content)
    return path
