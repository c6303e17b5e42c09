"""Splits lines into cells, and tells a file that quotes its cells from one that quotes nothing."""

import collections
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rdi_tf.data.cells import BLANKS, is_number
from rdi_tf.errors import InputError

# A row's number, and its cells.
Record = tuple[int, Sequence[str]]

_SAY = "If the file quotes nothing, pass --quoting none"


def cell_reader(lines: Iterable[str], separator: str, quoted: bool, *, strict: bool) -> Any:
    """A `csv.reader`."""
    return csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=strict,
    )


def split_lines(
    lines: Iterable[str], separator: str, quoted: bool, first: int, source: str
) -> Iterator[Record]:
    """The rows that `lines` hold, numbered from `first`."""
    row = first
    try:
        for cells in cell_reader(lines, separator, quoted, strict=True):
            yield row, cells
            row += 1
    except csv.Error as error:
        cause = f"a quotation mark is unclosed or not doubled ({error}). {_SAY}"
        if "field limit" in str(error):
            cause = f"a cell has over {csv.field_size_limit():,} characters"
            cause += ", or a quotation mark is unclosed" if quoted else ""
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
        for number, cells in split_lines(remembered(), separator, True, first, source):
            ragged = ragged or 0 < len(cells) < width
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


def _like(line: Sequence[str], row: Sequence[str], width: int) -> bool:
    """Whether the cells of one line would make a row, with numbers where `row` has them."""
    return len(line) == width and all(
        is_number(own.strip()) or own.strip().lower() in BLANKS
        for own, cell in zip(line, row, strict=False)
        if is_number(cell.strip())
    )
