"""Reads CSV-like text and spreadsheets as people save them, without losing a row."""

import contextlib
import csv
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

import pandas as pd

from rdi_tf.data.formats.headers import Header, Row
from rdi_tf.data.formats.quoting import Record, cell_reader, is_quoted, split_lines
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError

_SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"
_MOST_FIELD_CHARACTERS = 2**24

# Gives the lines of a file from its start, each time that it is called.
Lines = Callable[[], Iterator[str]]


def read_delimited(lines: Lines, source: str, header: Header, kind: str) -> Iterator[pd.DataFrame]:
    """Reads tables of strings, indexed by the row numbers that a spreadsheet would show.

    The header also settles the separator. `kind` is the file's extension.
    """
    frames = _read_delimited(lines, source, header, kind)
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


def _read_delimited(lines: Lines, source: str, header: Header, kind: str) -> Iterator[pd.DataFrame]:
    layout = header.given
    top = list(itertools.islice(lines(), header.reach))
    rows, quoted = [], layout.quoting != "none"
    for start, separator in itertools.product(range(len(top)), layout.separator or _SEPARATORS):
        reader = cell_reader(top[start:], separator, quoted, strict=False)
        with contextlib.suppress(csv.Error):  # A cell that is too long is reported with its row.
            rows.append(Row(start + 1, next(reader), separator, reader.line_num))
    found = header.find(rows, source)
    width, first = len(found.cells), found.number + bool(found.lines)
    separator = found.separator if width > 1 or layout.separator else NO_SEPARATOR

    def body() -> Iterator[str]:
        return itertools.islice(lines(), found.number - 1 + found.lines, None)

    if not layout.quoting and (separator == "\t" or (width == 1 and kind in ("tsv", "txt"))):
        quoted = is_quoted(body, separator, width, first, source)
    yield from _frames(
        found.cells, lambda: split_lines(body(), separator, quoted, first, source), source
    )


def read_cells(cells: list[list[str]], source: str, header: Header) -> Iterator[pd.DataFrame]:
    """The same for the cells of a sheet."""
    found = header.find([Row(n, row) for n, row in enumerate(cells[: header.reach], 1)], source)
    above = found.number - 1 + found.lines
    return _frames(found.cells, lambda: enumerate(cells[above:], above + 1), source)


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
                "Quote any text that holds the separator or a line break, or if the header is "
                "another row, name it with --header-row."
            )
        else:
            yield number, [*cells[:width], *[""] * (width - len(cells))]
