"""Reads CSV-like text and spreadsheets as people save them, without losing a row."""

import collections
import csv
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TextIO

import pandas as pd

from rdi_tf.data.columns import Role, key
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"
_MOST_TITLE_LINES = 100
_MOST_FIELD_CHARACTERS = 2**24

Record = tuple[int, Sequence[str]]


def read_delimited(stream: TextIO, source: str, text: Role) -> Iterator[pd.DataFrame]:
    """Reads tables of strings, indexed by the row numbers that a spreadsheet would show.

    The header is the row that names the `text` column, which also settles the separator.
    """
    frames = _read_delimited(stream, source, text)
    while True:
        # The limit is the whole process's, so it is raised only while a table is being read.
        usual = csv.field_size_limit(_MOST_FIELD_CHARACTERS)
        try:
            frame = next(frames, None)
        finally:
            csv.field_size_limit(usual)
        if frame is None:
            return
        yield frame


def _read_delimited(stream: TextIO, source: str, text: Role) -> Iterator[pd.DataFrame]:
    top = list(itertools.islice(stream, _MOST_TITLE_LINES))
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator), []))
        for number, line in enumerate(top)
        for separator in _SEPARATORS
    ]
    titles, separator, header = readings[_header([r[2] for r in readings], source, text)]
    if len(header) == 1:
        separator = _NO_SEPARATOR

    def read(quoted: bool) -> Iterator[Record]:
        stream.seek(0)
        lines = itertools.islice(stream, titles + 1, None)
        return _records(lines, separator, quoted, titles + 2, source)

    quoted = True
    if separator == "\t":
        try:
            collections.deque(read(quoted), 0)
        except _QuoteError:
            quoted = False  # Databases and shell tools write TSV that quotes nothing.
    yield from _frames(header, lambda: read(quoted), source)


def read_cells(cells: list[list[str]], source: str, text: Role) -> Iterator[pd.DataFrame]:
    """The same for the cells of a sheet."""
    titles = _header(cells[:_MOST_TITLE_LINES], source, text)
    return _frames(cells[titles], lambda: enumerate(cells[titles + 1 :], titles + 2), source)


class _QuoteError(InputError):
    pass


def _header(rows: Sequence[Sequence[str]], source: str, text: Role) -> int:
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(widths):
        raise InputError(f"{source}: the file is empty.")
    naming = [i for i, row in enumerate(rows) if any(key(cell) in text.keys for cell in row)]
    if not naming:
        likeliest = next(
            (i for i, width in enumerate(widths) if width > 1), widths.index(max(widths))
        )
        raise text.missing(rows[likeliest], source)
    wide = [i for i in naming if widths[i] > 1]
    if wide and widths[naming[0]] == 1:
        # A lone "Comment" is either a title, or the header above prose such as "No, comment".
        wide = [i for i in wide if not any(cell.startswith(" ") for cell in rows[i])]
    return (wide or naming)[0]


def _records(
    lines: Iterable[str], separator: str, quoted: bool, first: int, source: str
) -> Iterator[Record]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    row = first
    try:
        for cells in reader:
            yield row, cells
            row += 1
    except csv.Error as error:
        raise _QuoteError(
            f"{source}, row {row}: a quotation mark is unclosed or not doubled ({error})."
        ) from error


def _frames(
    header: Sequence[str], read: Callable[[], Iterable[Record]], source: str
) -> Iterator[pd.DataFrame]:
    # Spreadsheets pad a table with columns that have neither a name nor a value.
    padding = {i for i, name in enumerate(header) if not name.strip()}
    for _, cells in _rows(header, read(), source):
        if not padding:
            break
        padding = {i for i in padding if not cells[i]}
    used, rows = [i not in padding for i in range(len(header))], _rows(header, read(), source)
    while chunk := dict(itertools.islice(rows, CHUNK_ROWS)):
        frame = pd.DataFrame(list(chunk.values()), list(chunk), list(header), dtype=object)
        yield frame.loc[:, used] if padding else frame


def _rows(header: Sequence[str], records: Iterable[Record], source: str) -> Iterator[Record]:
    width = len(header)
    needed = max(i for i, name in enumerate(header) if name.strip()) + 1
    for number, cells in records:
        # In a file of one column, `""` is an empty comment. Anywhere else it is an empty row.
        if not any(map(str.strip, cells)) and not (width == 1 and cells == [""]):
            continue
        if len(cells) == width:
            yield number, cells
        elif len(cells) < needed or "".join(cells[width:]).strip():
            raise InputError(
                f"{source}, row {number}: {len(cells)} fields where the header has {width}. "
                "Quote any text that holds the separator or a line break."
            )
        else:
            yield number, [*cells[:width], *[""] * (width - len(cells))]
