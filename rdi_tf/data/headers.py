"""Tells a table's header from the titles above it and the data below it."""

import collections
import dataclasses
import functools
from collections.abc import Collection, Sequence

from rdi_tf.data.table import Layout, Role, key, label_role, text_role
from rdi_tf.errors import InputError

_MOST_TITLE_LINES = 100
_USUAL = (*text_role(None).usual, *label_role(None).usual, "score", "id")


class NoHeaderError(InputError):
    """No row names the column that was looked for."""


@dataclasses.dataclass(frozen=True)
class Row:
    """One way to read a row near the top of a file.

    Attributes:
        number: The number of its first line, from 1.
        cells: What it holds.
        separator: What it was split at.
        lines: How many it takes.
    """

    number: int
    cells: Sequence[str]
    separator: str = ""
    lines: int = 1

    @functools.cached_property
    def filled(self) -> int:
        """How many cells are not blank."""
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclasses.dataclass(frozen=True)
class Header:
    """What is known of a header before it is found.

    Attributes:
        role: A column that it has.
        others: Names that it may have too.
        layout: What the user said. None where no flag can say anything.
    """

    role: Role
    others: Collection[str] = ()
    layout: Layout | None = None

    @property
    def given(self) -> Layout:
        """The layout, or its defaults."""
        return self.layout or Layout()

    @property
    def reach(self) -> int:
        """How many lines `find` needs to see."""
        return _MOST_TITLE_LINES + (self.given.header_row or 0)

    @functools.cached_property
    def _known(self) -> set[str]:
        return {*self.role.keys, *map(key, self.others), *_USUAL}

    def names(self, cells: Sequence[str]) -> int:
        """How many known columns `cells` name, or 0 if they lack the one that a header has."""
        found = set(map(key, cells))
        return 0 if found.isdisjoint(self.role.keys) else len(found & self._known)

    def find(self, rows: Sequence[Row], source: str) -> Row:
        """The header among `rows`. In a file that has none, it takes no lines."""
        rows, number = [row for row in rows if row.filled], self.given.header_row
        if not rows:
            raise InputError(f"{source}: the file is empty.")
        if number is not None and all(row.number != number for row in rows):
            raise InputError(f"{source}: --header-row is {number}, and that row is empty.")
        if self.given.column_names is not None:
            return self._named(rows, self.given.column_names, source)
        if number is not None:
            rows = [row for row in rows if row.number == number]
        best: dict[int, Row] = {}
        for row in sorted(rows, key=lambda row: (self.names(row.cells), row.filled), reverse=True):
            best.setdefault(row.number, row)
        naming = [row for _, row in sorted(best.items()) if self.names(row.cells)]
        if not naming:
            raise self._missing(rows, source)
        return self._choose(naming, rows, source)

    def _choose(self, naming: list[Row], rows: Sequence[Row], source: str) -> Row:
        """The row that names the most columns, unless that could pass over rows of data."""
        first = naming[0]
        lone = first.filled == 1 and bool(first.cells[0].strip())
        if lone:  # Such as "Comment", which is a title or the header of a single column.
            naming = [row for row in naming if row.filled > 1 and _heads(row, rows)] or [first]
        found = max(naming, key=lambda row: self.names(row.cells))
        alike = {
            row.number
            for row in rows
            if (row.separator, len(row.cells)) == (found.separator, len(found.cells))
            and row.filled >= found.filled
        }
        weak = self.names(found.cells) == 1
        if lone:  # A spreadsheet would have padded a title to the width of its table.
            first_may_be = weak and len(first.cells) == 1
        else:
            first_may_be = {first.number, first.number + 1} <= alike - {found.number}
        if found is not first and first_may_be:
            raise InputError(
                f"{source}: row {first.number} or row {found.number} could be the header. Say "
                "which with --header-row."
            )
        if weak and alike >= set(range(found.number - 3, found.number)):
            raise InputError(
                f"{source}: row {found.number} could be the header, but the rows above it look "
                f"like data. Pass --header-row {found.number}, or --column-names if there is none."
            )
        return found

    def _named(self, rows: Sequence[Row], names: Sequence[str], source: str) -> Row:
        """A header of `names`, with the separator that gives as many cells."""
        number = self.given.header_row or rows[0].number
        own = [row for row in rows if row.number == number]
        fitting = [row for row in own if row.filled <= len(names) <= len(row.cells)]
        shapes = collections.Counter((row.separator, len(row.cells)) for row in rows)
        if len(names) == 1 and own[0].separator and not self.given.separator:
            lines = max(len({row.number for row in rows}), 3)
            if split := [mark for (mark, width), n in shapes.items() if width > 1 and n == lines]:
                raise InputError(
                    f"{source}: {split[0]!r} splits each row alike, and --column-names has one "
                    "name. Name every column, or pass a --separator that no row has."
                )
            fitting = [Row(number, min(own, key=lambda row: len(row.cells)).cells)]
        if not fitting:
            raise InputError(
                f"{source}, row {number}: {max(len(row.cells) for row in own)} fields where "
                f"--column-names has {len(names)}."
            )
        fits = [shapes[row.separator, len(row.cells)] for row in fitting]
        if fits.count(max(fits)) > 1:
            options = " or ".join(repr(row.separator) for row in fitting)
            raise InputError(
                f"{source}: {options} could split the rows. Say which with --separator."
            )
        first = fitting[fits.index(max(fits))]
        if self.given.header_row:
            return dataclasses.replace(first, cells=names)
        if list(map(key, first.cells)) == list(map(key, names)):
            raise InputError(
                f"{source}: row {number} is a header already. Leave out --column-names, or pass "
                f"--header-row {number}."
            )
        return Row(1, names, first.separator, lines=0)

    def _missing(self, rows: Sequence[Row], source: str) -> InputError:
        wide = [row for row in rows if row.filled > 1] or rows
        shapes = collections.Counter((row.separator, len(row.cells)) for row in wide)
        likeliest = max(wide, key=lambda row: shapes[row.separator, len(row.cells)])
        message = str(self.role.missing(likeliest.cells, source))
        if any("\0" in cell for cell in likeliest.cells):
            raise UnicodeError("it holds zero bytes")
        if self.layout is not None:
            message += " If the file has no header, name its columns with --column-names."
        return NoHeaderError(message)


def _heads(header: Row, rows: Sequence[Row]) -> bool:
    """Whether the next row has as many cells as `header`."""
    end = header.number + header.lines
    below = (row for row in rows if row.number >= end and row.separator[:1] == header.separator[:1])
    return len(next(below, Row(0, ())).cells) == len(header.cells)
