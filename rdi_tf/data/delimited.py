"""Reads CSV-like text and spreadsheets as people save them, without losing a row."""

import collections
import contextlib
import csv
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from rdi_tf.data.cells import BLANKS, is_number
from rdi_tf.data.headers import Header, Row
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError

# A row's number, and its cells.
Record = tuple[int, Sequence[str]]

_SAY = "If the file quotes nothing, pass --quoting none"
# Spark escapes only these two, and the `csv` module would drop a backslash before anything else.
_BACKSLASH = re.compile(r'(\\["\\])|\\')


def cell_reader(lines: Iterable[str], separator: str, quoting: str, *, strict: bool) -> Any:
    """A `csv.reader`. A `separator` may end in a space, which is then no part of the next cell."""
    if quoting == "backslash":
        lines = (_BACKSLASH.sub(lambda found: found[1] or r"\\", line) for line in lines)
    return csv.reader(
        lines,
        delimiter=separator[0],
        skipinitialspace=len(separator) > 1,
        quoting=csv.QUOTE_NONE if quoting == "none" else csv.QUOTE_MINIMAL,
        escapechar="\\" if quoting == "backslash" else None,
        strict=strict,
    )


def split_lines(
    lines: Iterable[str], separator: str, quoting: str, first: int, source: str
) -> Iterator[Record]:
    """The rows that `lines` hold, numbered from `first`."""
    row = first
    try:
        for cells in cell_reader(lines, separator, quoting, strict=True):
            yield row, cells
            row += 1
    except csv.Error as error:
        cause = f"a quotation mark is unclosed or not doubled ({error}). {_SAY}"
        cause += ', or if it writes one as \\", --quoting backslash'
        if "field limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters"
            cause += ", or a quotation mark is unclosed" if quoting != "none" else ""
        raise InputError(f"{source}, row {row}: {cause}.") from error


def is_quoted(
    lines: Callable[[], Iterable[str]], separator: str, width: int, first: int, source: str
) -> bool:
    """Whether quotation marks enclose cells, in a kind of file where they may be mere text.

    Databases and shell tools write TSV that quotes nothing. There, one comment that opens a
    quotation and a later one that ends in `"` would pass for one cell of several lines.
    """
    taken: collections.deque[str] = collections.deque()

    def remembered() -> Iterator[str]:
        for line in lines():
            taken.append(line)
            yield line

    def plain(line: str) -> list[str]:
        return line.rstrip("\r\n").split(separator)

    doubtful, ragged = None, False
    try:
        for number, cells in split_lines(remembered(), separator, "csv", first, source):
            ragged = ragged or (len(cells) < width and any(map(str.strip, cells)))
            if len(taken) > 1 and all(_like(plain(taken[end]), cells, width) for end in (0, -1)):
                doubtful = doubtful or number
            taken.clear()
    except InputError:
        return False
    if not doubtful and not ragged:
        return True
    whole = all(len(plain(line)) == width for line in lines() if line.strip())
    if doubtful and (width == 1 or not whole):
        raise InputError(
            f"{source}, row {doubtful}: quotation marks join lines that could each be a row. "
            f"{_SAY}, or else --quoting csv."
        )
    return not whole


def has_backslashes(
    lines: Callable[[], Iterable[str]],
    separator: str,
    header: Sequence[str],
    first: int,
    source: str,
) -> bool:
    r"""Whether a quotation mark in a cell is written `\"`, as by Spark, and not doubled."""

    def fits(quoting: str) -> bool:
        try:
            rows = split_lines(lines(), separator, quoting, first, source)
            collections.deque(_rows(header, rows, source), 0)
        except InputError:
            return False
        return True

    example = next((s for s in lines() if "\\" in s and '\\"' in s.replace("\\\\", "")), None)
    if example is None or not fits("backslash"):
        return False
    if not fits("csv"):
        return True
    if separator in ("\t", NO_SEPARATOR):  # Such files often quote nothing.
        return False
    raise InputError(
        f"{source}: in {example.strip()[:80]!r}, the backslash before a quotation mark could be "
        "an escape or part of the text. Pass --quoting backslash, or --quoting csv to keep it."
    )


def _like(line: Sequence[str], row: Sequence[str], width: int) -> bool:
    """Whether the cells of one line would make a row, with numbers where `row` has them."""
    return len(line) == width and all(
        is_number(own.strip()) or own.strip().lower() in BLANKS
        for own, cell in zip(line, row, strict=False)
        if is_number(cell.strip())
    )


_SEPARATORS = ",\t;|"
NO_SEPARATOR = "\x1f"
_MOST_FIELD_CHARACTERS = 2**24
_FENCE = "```"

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
    if not top:  # Spark writes an empty file for a part that has no rows.
        return
    rows: list[Row] = []
    quoting = layout.quoting or "csv"
    for start, mark in itertools.product(range(len(top)), layout.separator or _SEPARATORS):
        # Where the header is written as "a, b", a quoted cell starts after that space.
        spaced = mark in ",;|" and 0 < top[start].count(mark) == top[start].count(f"{mark} ")
        spaced = spaced and f" {mark}" not in top[start] and layout.column_names is None
        separator = mark + " " * spaced
        # With no header, the first row is data, and may hold one of Spark's backslashes.
        escaped = layout.column_names and not layout.quoting and '\\"' in top[start]
        widths: dict[int, Row] = {}
        for own in [quoting, "backslash"] if escaped else [quoting]:
            reader = cell_reader(top[start:], separator, own, strict=False)
            with contextlib.suppress(csv.Error):  # A cell that is too long is reported later.
                cells = next(reader)
                widths.setdefault(len(cells), Row(start + 1, cells, separator, reader.line_num))
        rows += widths.values()
    found = header.find(rows, source)
    width, first = len(found.cells), found.number + bool(found.lines)
    separator = found.separator if width > 1 or layout.separator else NO_SEPARATOR

    def body() -> Iterator[str]:
        return itertools.islice(lines(), found.number - 1 + found.lines, None)

    if not layout.quoting:
        if has_backslashes(body, separator, found.cells, first, source):
            quoting = "backslash"
        elif separator == "\t" or (width == 1 and kind in ("tsv", "txt")):
            quoting = "csv" if is_quoted(body, separator, width, first, source) else "none"
    # A table that was pasted from Markdown starts with a fence, and ends with one that is no row.
    fenced = any(line.startswith(_FENCE) for line in top[: found.number - 1])

    def records() -> Iterator[Record]:
        rows = split_lines(body(), separator, quoting, first, source)
        return (row for row in rows if not (fenced and row[1] == [_FENCE]))

    yield from _frames(found.cells, records, source)


def read_cells(cells: list[list[str]], source: str, header: Header) -> Iterator[pd.DataFrame]:
    """Reads the cells of a sheet as tables of strings."""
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
