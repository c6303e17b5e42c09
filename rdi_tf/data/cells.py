"""Reads one column of a table as text, numbers or names, and names the first cell that is not."""

import ast
import contextlib
import itertools
import json
import re
import unicodedata
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rdi_tf.data.json_values import whole_characters
from rdi_tf.data.table import Table, key
from rdi_tf.errors import InputError

_WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
# These stand for numbers only in a column that is known to hold numbers.
YES_AND_NO = (("y", "n"), ("t", "f"), ("ja", "nein"), ("wahr", "falsch"))
_ALL_WORDS = _WORDS | {word: n for pair in YES_AND_NO for word, n in zip(pair, "10", strict=True)}
BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>", "\\n")
MOST_CHARACTERS = 100_000
_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")
# A column of whole numbers that has a blank is often saved as floats.
_WHOLE = re.compile(r"^([+-]?\d+)[.,]0+$")


_EDGE = r"\s*[+-]?(?:[\d.]+(?:e[+-]?\d+)?|inf)\s*"
_INTERVAL = re.compile(rf"[(\[]{_EDGE},{_EDGE}[)\]]", re.IGNORECASE)
_AMOUNT = r"\s*[$€£]?\d[\d.,]*\s*"
RANGE = re.compile(rf"{_AMOUNT}(?:[-\N{{EN DASH}}]|to){_AMOUNT}|{_AMOUNT}\+|[<>≤≥]=?{_AMOUNT}")


def is_number(word: str) -> bool:
    """Whether `word` is a number, true or false, or yes or no."""
    return word.lower() in _WORDS or bool(_NUMBER.fullmatch(word.replace(",", ".")))


def text(table: Table, column: str, position: int, cell: Any) -> str:
    """One cell as a Python string. A missing cell is empty; `NA` is the word NA."""
    if isinstance(cell, dict) and cell:
        cause = f"holds fields. Name one as the column, such as {column}.{next(iter(cell))}"
        raise cell_error(table, column, position, cause)
    if isinstance(cell, list | tuple | dict | np.ndarray):
        raise cell_error(table, column, position, "is not one piece of text")
    try:
        if not isinstance(cell, str):
            cell = "" if pd.isna(cell) else cell.decode() if isinstance(cell, bytes) else cell
    except UnicodeError as error:
        raise cell_error(table, column, position, "is not valid Unicode") from error
    return whole_characters(str(cell))


def texts(table: Table, column: str) -> Any:
    """The column as strings, none longer than a comment may be: an array, or `Texts` on disk."""
    if column in table.on_disk:
        return table.on_disk[column]
    result = table.frame[column].tolist()
    try:
        # The fastest check that all are strings, and whole.
        "".join(itertools.filterfalse(str.isascii, result)).encode("utf-16")
    except (TypeError, UnicodeError):
        result = [text(table, column, position, cell) for position, cell in enumerate(result)]
    longest = max(result, key=len, default="")
    if len(longest) > MOST_CHARACTERS:
        cause = f"has {len(longest):,} characters, and the limit is {MOST_CHARACTERS:,}"
        raise cell_error(table, column, result.index(longest), cause)
    return np.array(result, dtype=object)


def numbers(
    table: Table,
    column: str,
    *,
    blanks: bool,
    most: float = 1.0,
    dtype: type = np.float32,
    meaning: Mapping[str, str] | None = None,
    advice: str = "",
) -> np.ndarray:
    """The column as floats from 0 to `most`, with NaN for a blank if `blanks` allows one.

    TRUE and FALSE, yes and no, a decimal comma and a percentage are all understood, as is each
    lowercase word in `meaning`. A message about a cell that is not empty ends with `advice`.
    """
    codes, distinct = spellings(table, column)
    with contextlib.suppress(pa.ArrowInvalid):  # A million plain scores need none of the rest.
        plain = pa.array(distinct, pa.string()).cast(pa.float64()).to_numpy()
        if (np.isfinite(plain) & (plain >= 0) & (plain <= most)).all():
            return np.asarray(plain[codes], dtype=dtype)
    words = pd.Series(distinct, dtype=object).str.strip().str.lower()
    blank = words.isin(BLANKS).to_numpy()
    # "1,000" could be one or a thousand. Within 0 to 1 only one reading is possible.
    grouped = words.str.fullmatch(r"[1-9]\d{0,2},\d{3}").to_numpy() & (most > 1)
    spelled = words.replace(_ALL_WORDS | dict(meaning or {})).str.replace(",", ".")
    if most == 1:  # Dividing would not give the float that 0.637 does.
        spelled = spelled.str.replace(r"\s*%$", "e-2", regex=True)
    # Not `pd.to_numeric`, which drops the last digits, and so can tie two scores.
    values = spelled.where(spelled.str.fullmatch(_NUMBER)).to_numpy(float)
    allowed = f"from 0 to {most:g}" if np.isfinite(most) else "0 or more"
    faults = (
        (blank & (not blanks), "is blank or not a number, and every row needs a value"),
        (np.isnan(values) & ~blank, f"is not a number {allowed}"),
        (grouped, "is ambiguous: write it without a comma"),
        (
            (values < 0) | (values > most) | np.isinf(values),
            f"is out of range: it must be {allowed}",
        ),
    )
    for wrong, cause in faults:
        if wrong.any():
            first = int(np.argmax(wrong[codes]))
            advised = advice and words[codes[first]] not in ("", "nan")
            raise cell_error(table, column, first, f"{cause}. {advice}" if advised else cause)
    return np.asarray(values[codes], dtype=dtype)


def words(
    table: Table, column: str, allowed: tuple[str, ...], *, blanks: bool, advice: str = ""
) -> np.ndarray:
    """The column as values out of `allowed`, in any letter case, with `""` for a blank."""
    codes, distinct = spellings(table, column)
    cells = pd.Series(distinct, dtype=object).str.strip().str.lower()
    spelling = dict.fromkeys(BLANKS if blanks else (), "") | {w.lower(): w for w in allowed}
    result = cells.map(spelling)
    if result.isna().any():
        first = int(np.argmax(result.isna().to_numpy()[codes]))
        raise cell_error(table, column, first, f"is not one of {', '.join(allowed)}{advice}")
    return np.asarray(result.to_numpy(object)[codes])


def ids(table: Table, column: str) -> np.ndarray:
    """The column as strings that are equal where a person would say so, `""` for a blank."""
    codes, distinct = spellings(table, column)
    cells = pd.Series(list(map(tidy, distinct)), dtype=object)
    return np.asarray(cells.mask(cells.str.lower().isin(BLANKS), "").to_numpy(object)[codes])


def tidy(name: str) -> str:
    """A name or a code with single spaces, composed accents and no `.0`."""
    return printable(_WHOLE.sub(r"\1", " ".join(unicodedata.normalize("NFC", name).split())))


def printable(name: str) -> str:
    """Replaces control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", name)


def spellings(table: Table, column: str) -> tuple[np.ndarray, Any]:
    """Each row's number in a list of the column's distinct strings, and that list."""
    cells = table.frame[column]
    if isinstance(cells.dtype, pd.CategoricalDtype) and not cells.hasnans:
        used = cells.cat.remove_unused_categories().cat
        return used.codes.to_numpy(), used.categories.astype(str)
    if str(cells.dtype).lower() in ("float32", "float[pyarrow]"):  # Widened, 0.8 would exceed 0.8.
        return pd.factorize(cells.to_numpy(np.float32, na_value=np.nan).astype(str).astype(object))
    if pd.api.types.is_numeric_dtype(cells):  # Each distinct number is spelt once.
        codes, values = pd.factorize(cells, use_na_sentinel=False)
        return codes, np.array([text(table, column, 0, one) for one in values.tolist()], object)
    return pd.factorize(texts(table, column))


def cell_error(table: Table, column: str, position: int, cause: str) -> InputError:
    """An error that names the source, row, column and value."""
    if column in table.borrowed and not table.lacks(column)[position]:
        origin, name, rows = table.borrowed[column]
        return cell_error(origin, name, rows[position], cause)
    value = repr(table.frame[column].iloc[[position]].tolist()[0])[:60]
    return InputError(f"{table.place(position)}: {value} in column {column!r} {cause}.")


_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'"""
# A string, maybe written b'a' or np.str_('a'); one of NumPy's numbers; or else a bare name.
_ITEM = re.compile(rf"(?:[\w.]+\(|[bu])?({_STRING})\)?|(\d+(?=\s[\s\d]*$)|[^,\s][^,]*)")
_ENCLOSED = re.compile(
    r"(?:array|list|frozenset)\([\[{](.*)[\]}](?:,\s*dtype=.*)?\)"
    r"|\[(.*)\]|\{(.*)\}|(?:c|set|frozenset)?\((.*)\)",
    re.DOTALL,
)
_MAPPING = re.compile(rf"\[?\s*\{{\s*(?:{_STRING})\s*:")


def is_mapping(cell: str) -> bool:
    """Whether `cell` is a JSON object or a Python dict, or a list of them."""
    return bool(_MAPPING.match(cell))


def split_names(cell: str) -> list[str]:
    """Takes `a; b`, `a|b`, `a, b`, and a list as JSON, Python, NumPy, R or PostgreSQL prints it."""
    enclosed = _ENCLOSED.fullmatch(cell.strip())
    if not enclosed:
        return re.split("[,;|]", cell)
    inside = "".join(enclosed.groups(""))
    return [_unquoted(string) if string else bare for string, bare in _ITEM.findall(inside)]


def _unquoted(string: str) -> str:
    for read in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # Of an escape that Python lacks.
                return str(read(string)).encode().decode()
        except (ValueError, SyntaxError):
            continue
    return string[1:-1]


_LISTS = (list, tuple, np.ndarray)
ABSENT = object()


def with_fields(chunks: Iterable[Table], names: Collection[str]) -> Iterator[Table]:
    """Adds a column for each nested field in `names`. It is blank in a row that lacks the field."""
    paths: dict[str, tuple[str, list[str]]] | None = None
    for chunk in chunks:
        if paths is None:
            paths, source = _paths(chunk.frame, names), chunk.source
            unseen = list(paths)
        frame = chunk.frame.copy(deep=False)
        for name, (column, steps) in paths.items():
            cells = [field(cell, steps) for cell in frame[column].tolist()]
            if name in unseen and any(cell is not ABSENT for cell in cells):
                unseen.remove(name)
            frame[name] = np.fromiter((None if c is ABSENT else c for c in cells), object)
        yield Table(chunk.source, frame)
    if paths and unseen:
        raise InputError(f"{source}: no row has the field {unseen[0]!r}.")


def _paths(frame: pd.DataFrame, names: Collection[str]) -> dict[str, tuple[str, list[str]]]:
    """Maps each name such as `comment.text` to its column and the steps into that column."""
    columns, paths = {key(column): column for column in frame.columns}, {}
    for name in names:
        root, *steps = name.split(".")
        if steps and key(name) not in columns and key(root) in columns:
            column = columns[key(root)]
            if any(isinstance(cell, (dict, *_LISTS)) for cell in frame[column]):
                paths[name], columns[key(name)] = (column, steps), name
    return paths


def field(cell: Any, steps: Sequence[str]) -> Any:
    """Follows names and positions into a nested cell, or returns `ABSENT`."""
    for step in steps:
        if isinstance(cell, dict):
            alike = (value for name, value in cell.items() if key(name) == key(step))
            cell = cell[step] if step in cell else next(alike, ABSENT)
        elif isinstance(cell, _LISTS) and step.isdecimal() and int(step) < len(cell):
            cell = cell[int(step)]
        else:
            return ABSENT
    return cell


def names_in(table: Table, column: str) -> tuple[np.ndarray, list[list[str]]]:
    """Each row's number in a list of the column's distinct cells, and the names in each."""
    if table.frame[column].dtype == "category":
        rows, cells = spellings(table, column)
    else:
        keys = (
            tuple(text(table, column, position, part) for part in cell)
            if isinstance(cell, list | tuple | set | frozenset | np.ndarray)
            else text(table, column, position, cell)
            for position, cell in enumerate(table.frame[column].tolist())
        )
        rows, cells = pd.factorize(np.fromiter(keys, object))
    strings = {number: cell.strip() for number, cell in enumerate(cells) if isinstance(cell, str)}
    if mappings := [number for number, cell in strings.items() if is_mapping(cell)]:
        cause = "holds fields, not names. Give each field a column"
        raise cell_error(table, column, int(np.argmax(np.isin(rows, mappings))), cause)
    # Only a half-open interval shows that `[18, 25]` is a bin, and not two codes.
    bins = any(_INTERVAL.fullmatch(c) and c[0] + c[-1] in ("(]", "[)") for c in strings.values())

    def names(cell: str | tuple[str, ...]) -> list[str]:
        if isinstance(cell, str):
            cell = cell.strip()
            whole = is_number(cell.rstrip("% \xa0")) or RANGE.fullmatch(cell)
            cell = (
                (cell,) if whole or (bins and _INTERVAL.fullmatch(cell)) else (*split_names(cell),)
            )
        return [word for word in map(tidy, cell) if word.lower() not in BLANKS]

    return rows, list(map(names, cells))
