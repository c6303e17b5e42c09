"""Reads a user's own identity terms: a plain list, or a table of terms and groups."""

import csv
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rdi_tf.counterfactuals.mentions import visible
from rdi_tf.data.chunks import numbered_lines
from rdi_tf.data.columns import Role, key
from rdi_tf.data.formats.headers import Header
from rdi_tf.data.opening import format_inside, reading, unpacked
from rdi_tf.data.read import read_table
from rdi_tf.errors import InputError

OwnTerms = str | os.PathLike[str] | Iterable[str] | Mapping[str, str]

_HINT = "Head the columns 'term' and 'group'"
_NAMES = ("term", "terms", "word", "words", "keyword", "keywords", "phrase", "Begriff", "Wort")
_TERM = Role("term", (*_NAMES, "identity term", "identity terms", "Begriffe"), hint=_HINT)
_GROUP = Role("group", ("group", "groups", "identity", "category", "Gruppe"), hint=_HINT)
_SEPARATORS = "\t;|,"
_SKIPPED = ("# ", "sep=")  # A comment, and the separator as Excel is told it.
_MOST_CHARACTERS = 80
_MOST_TITLE_ROWS = 3

_Row = tuple[str, Sequence[str]]  # Its place, for messages, and its cells.


def read_terms(source: OwnTerms) -> dict[str, str]:
    """Each term with its group, which is blank if none was given."""
    name = "`terms`"
    if isinstance(source, str | os.PathLike):
        name = str(source)
        entries = list(_entries(_rows(name), name))
    elif hasattr(source, "columns"):
        entries = list(_entries(_rows_of_table(source), name))
    elif isinstance(source, Mapping):
        entries = [(name, term, group) for term, group in source.items()]
    else:
        entries = [(name, term, "") for term in source]
    terms: dict[str, tuple[str, str]] = {}
    for place, *cells in entries:
        if wrong := [cell for cell in cells if not isinstance(cell, str)]:
            raise InputError(f"{place}: terms and groups must be text, not {wrong[0]!r}.")
        term, group = map(_tidy, cells)
        if not any(map(str.isalpha, term)) or len(term) > _MOST_CHARACTERS:
            raise InputError(
                f"{place}: {term[:_MOST_CHARACTERS]!r} is not a term, which needs a letter and may "
                f"have {_MOST_CHARACTERS} characters."
            )
        if key(group or term) == "all":
            raise InputError(f"{place}: 'all' names the whole of the data, and cannot be a group.")
        _, earlier = terms.setdefault(term.lower(), (term, group))
        if key(earlier) != key(group):
            raise InputError(
                f"{place}: {term!r} is given the groups {earlier!r} and {group!r}. Keep one."
            )
    if not terms:
        raise InputError(f"{name}: it is empty: there are no terms.")
    return dict(terms.values())


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", visible(cell)).replace("\0", "").split())


def _rows(name: str) -> list[_Row]:
    kind = format_inside(name)
    if kind in ("jsonl", "parquet"):
        return _rows_of_table(name)
    if kind == "xlsx":
        from rdi_tf.data.formats.sheets import read_sheet

        with reading(name, "utf-8"), unpacked(name) as data:
            cells = read_sheet(data, name, Header(_TERM, _GROUP.usual, None))
        return [(f"{name}, row {number}", row) for number, row in enumerate(cells, 1)]
    try:
        lines = [
            (n, line) for n, line in numbered_lines(name, "utf-8") if not line.startswith(_SKIPPED)
        ]
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):
            raise InputError(f"{name}: this is not UTF-8 text. Save it as UTF-8.") from error
        raise
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for _, line in lines))
    return [_split(f"{name}, row {number}", line, separator) for number, line in lines]


def _split(place: str, line: str, separator: str) -> _Row:
    try:
        reader = csv.reader(
            [line.rstrip()], delimiter=separator, skipinitialspace=True, strict=True
        )
        return place, next(reader, [])
    except csv.Error as error:
        raise InputError(f"{place}: a quotation mark is unclosed or not doubled.") from error


def _rows_of_table(source: object) -> list[_Row]:
    table = read_table(source, _TERM)
    cells = table.frame.astype(object).where(table.frame.notna(), "").astype(str)
    rows = [(table.place(i), list(row)) for i, row in enumerate(cells.itertuples(index=False))]
    return [(table.source, [str(column) for column in cells.columns]), *rows]


def _entries(rows: list[_Row], name: str) -> Iterator[tuple[str, str, str]]:
    """The place, term and group of each row. Rows above a header are titles."""
    rows = [(place, [_tidy(cell) for cell in cells]) for place, cells in rows]
    rows = [(place, cells) for place, cells in rows if any(cells)]
    header = _header([cells for _, cells in rows])
    if header is None:
        columns = sorted({i for _, cells in rows for i, cell in enumerate(cells) if cell})
        if len(columns) > 2:
            place = next(place for place, cells in rows if any(cells[columns[2] :]))
            raise InputError(
                f"{place}: there are more than two columns, and no header. Put one term on each "
                "line, with or without a group after it, or head the columns 'term' and 'group'."
            )
        widths = [sum(map(bool, cells)) for _, cells in rows]
        if len(rows) > 2 and widths[0] == 1 and min(widths[1:]) == 2:
            raise InputError(
                f"{rows[0][0]}: it alone has no group, and may be a title. Give it a group, or "
                "remove it."
            )
    else:
        names, rows = list(rows[header][1]), rows[header + 1 :]
        term = _TERM.find(names, name) or _GROUP.require(names, name)
        if key(term) not in _TERM.keys and sum(map(bool, names)) > 1:
            raise _TERM.missing(names, name)
        others = [other for other in names if other and other != term]
        group = _GROUP.find(others, name)
        if others and not group:
            raise _GROUP.missing(names, name)
        columns = [names.index(column) for column in (term, group) if column]
        for place, cells in rows:
            if any(cells[len(names) :]):
                raise InputError(f"{place}: it has more fields than the header.")
    for place, cells in rows:
        term, group, *_ = [*(cells[i] if i < len(cells) else "" for i in columns), ""]
        yield place, term, group


def _header(rows: list[Sequence[str]]) -> int | None:
    """The row that names the columns, if one does. A lone "Terms" above it is a title."""
    naming = [i for i, row in enumerate(rows) if set(map(key, row)) & set(_TERM.keys)]
    wide = [i for i in naming if sum(map(bool, rows[i])) > 1]
    if wide or (naming and naming[0] <= _MOST_TITLE_ROWS):
        return (wide or naming)[0]
    return 0 if rows and set(map(key, rows[0])) & set(_GROUP.keys) else None
