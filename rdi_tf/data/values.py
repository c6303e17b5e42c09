"""Reads one column of a table as text or as numbers, naming the first cell that is neither."""

import numpy as np
import pandas as pd

from rdi_tf.data.tables import Table
from rdi_tf.errors import InputError

_WORDS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "<na>")


def texts(table: Table, column: str) -> np.ndarray:
    """The column as Python strings. A missing cell is an empty comment; `NA` is the word NA."""
    cells = table.frame[column]
    result = np.empty(len(cells), dtype=object)
    for i, (cell, missing) in enumerate(zip(cells, cells.isna(), strict=True)):
        if isinstance(cell, list | dict | np.ndarray):
            raise cell_error(table, column, i, "is not one piece of text")
        try:
            result[i] = "" if missing else cell.decode() if isinstance(cell, bytes) else str(cell)
            result[i].encode()
        except UnicodeError as error:
            raise cell_error(table, column, i, "is not valid Unicode") from error
    return result


def numbers(table: Table, column: str, *, blanks: bool, most: float = 1.0) -> np.ndarray:
    """The column as floats from 0 to `most`, with NaN for a blank if `blanks` allows one.

    TRUE and FALSE, yes and no, and a decimal comma are all understood.
    """
    codes, spellings = pd.factorize(texts(table, column))
    words = pd.Series(spellings, dtype=object).str.strip().str.lower()
    blank = words.isin(_BLANKS).to_numpy()
    # "1,000" could be one or a thousand. Within 0 to 1 only one reading is possible.
    grouped = words.str.fullmatch(r"[1-9]\d{0,2},\d{3}").to_numpy() & (most > 1)
    spelled = words.replace(_WORDS).str.replace(",", ".")
    values = pd.to_numeric(spelled, errors="coerce").to_numpy(float)
    allowed = "from 0 to 1" if most == 1 else "0 or more"
    faults = (
        (blank & (not blanks), "is blank, and every row needs a value"),
        (np.isnan(values) & ~blank, f"is not a number {allowed}"),
        (grouped, "is ambiguous: write it without a comma"),
        (
            (values < 0) | (values > most) | np.isinf(values),
            f"is out of range: it must be {allowed}",
        ),
    )
    for wrong, cause in faults:
        if wrong.any():
            raise cell_error(table, column, int(np.argmax(wrong[codes])), cause)
    return np.asarray(values[codes], dtype=np.float32)


def words(table: Table, column: str, allowed: tuple[str, ...], *, blanks: bool) -> np.ndarray:
    """The column as values out of `allowed`, in any letter case, with `""` for a blank."""
    cells = pd.Series(texts(table, column)).str.strip().str.lower()
    spelling = dict.fromkeys(_BLANKS if blanks else (), "") | {w.lower(): w for w in allowed}
    result = cells.map(spelling)
    if result.isna().any():
        first = int(np.argmax(result.isna()))
        raise cell_error(table, column, first, f"is not one of {', '.join(allowed)}")
    return result.to_numpy(object)


def cell_error(table: Table, column: str, position: int, cause: str) -> InputError:
    """An error that names the source, row, column and value."""
    value = repr(table.frame[column].iloc[[position]].tolist()[0])[:60]
    return InputError(
        f"{table.source}, row {table.frame.index[position]}: {value} in column {column!r} {cause}."
    )
