"""Reads one sheet of an Excel workbook as text."""

import contextlib
import itertools
import zipfile
from collections.abc import Sequence
from typing import IO, Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from rdi_tf.data.headers import Header
from rdi_tf.data.opening import check_unpacked
from rdi_tf.data.table import key, quoted
from rdi_tf.errors import InputError

_MOST_CELLS = 20_000_000


def read_sheet(data: IO[bytes], source: str, header: Header) -> list[list[str]]:
    """Returns rows of equal length. A formula gives its saved result, or else its own text."""
    members = zipfile.ZipFile(data).infolist()
    check_unpacked(sum(m.file_size for m in members), sum(m.compress_size for m in members), source)
    with _opened(data, results=False) as book:
        title = _title(book, source, header)
        rows = _cells(book[title])
    if any(cell.data_type == "f" for row in rows for cell in row):
        with _opened(data, results=True) as book:
            results = _cells(book[title])
        # A script that writes the comment "=1+1" makes a formula with no result, not even "".
        rows = [
            [
                typed if saved.value is None and saved.data_type == "n" else saved
                for typed, saved in itertools.zip_longest(*pair, fillvalue=EMPTY_CELL)
            ]
            for pair in itertools.zip_longest(rows, results, fillvalue=())
        ]
    width = max(map(len, rows), default=0)
    if width * len(rows) > _MOST_CELLS:
        raise InputError(f"{source}: the sheet spans over {_MOST_CELLS:,} cells. Save it as CSV.")
    return [_texts(row) + [""] * (width - len(row)) for row in rows]


def _title(book: Any, source: str, header: Header) -> str:
    """The sheet that was named, else the first if it holds the table, else the one that does."""
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    if (given := header.given.sheet) is not None:
        for title in titles:
            if key(title) == key(given):
                return title
        raise InputError(f"{source}: there is no sheet {given!r}; it has {quoted(titles)}.")
    if len(titles) == 1:
        return titles[0]
    names = {}  # How many columns each row names, of those at the top that are not empty.
    for title in titles:
        top = map(_texts, _cells(book[title], header.reach))
        names[title] = [header.names(row) for row in top if any(row)]
    first, most = names[titles[0]], max(max(own, default=0) for own in names.values())
    tables = [title for title in titles if any(names[title])]
    if header.given.column_names is not None:
        tables = [title for title in titles if names[title]]
    elif any(first) and (first[0] or max(first) >= min(most, 2)):  # Not notes on the columns.
        return titles[0]
    if len(tables) == 1:
        return tables[0]
    if not tables and sum(map(bool, names.values())) < 2:
        return max(titles, key=lambda title: len(names[title]))
    raise InputError(
        f"{source}: any of the sheets {quoted(tables or titles)} could hold the table. Name one "
        "with --sheet."
    )


def _opened(data: IO[bytes], results: bool) -> Any:
    return contextlib.closing(openpyxl.load_workbook(data, read_only=True, data_only=results))


def _cells(sheet: Any, most: int | None = None) -> list[Sequence[Any]]:
    sheet.reset_dimensions()  # Some programs record a size that leaves rows out.
    rows, cells = [], 0
    for row in sheet.iter_rows(max_row=most):
        # A cell that is formatted and empty, however far out, is no part of the table.
        end = max(
            (n for n, c in enumerate(row, 1) if c.value is not None or c.data_type != "n"),
            default=0,
        )
        rows.append(row[:end])
        if (cells := cells + len(row)) > _MOST_CELLS:
            raise InputError(
                f"the sheet {sheet.title!r} has over {_MOST_CELLS:,} cells. Save it as CSV."
            )
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _texts(row: Sequence[Any]) -> list[str]:
    return ["" if cell.value is None else str(cell.value) for cell in row]
