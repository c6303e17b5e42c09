"""Reads who each comment is about: from a column an identity, or from columns of names."""

import functools
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from rdi_tf.data import cells as values
from rdi_tf.data.columns import KNOWN_IDENTITIES, Role, key, quoted
from rdi_tf.data.table import Table
from rdi_tf.errors import InputError

_MOST_NAMES = 200
_USUAL_SPELLING = {key(name): name for name in KNOWN_IDENTITIES}
_QUOTED = re.compile(r"""(["'])(.*?)\1""")


def read_identities(table: Table, given: Sequence[str] | None) -> tuple[pd.DataFrame, str]:
    """Returns one float column an identity, and words for where they came from."""
    wanted = KNOWN_IDENTITIES if given is None else [given] if isinstance(given, str) else given
    columns = {name: c for name in wanted if (c := _find(table, name, chosen=given is not None))}

    found: dict[str, np.ndarray] = {}
    kinds: dict[str, list[str]] = {}
    named = {name: _by_name(table, c) for name, c in columns.items() if _holds_names(table, c)}
    spellings = [key(n) for name in columns for n in named.get(name, [name])]
    for name, column in columns.items():
        if name in named:
            for group, members in named[name].items():
                # Two columns, such as race and religion, may each have an "other".
                found[f"{name}: {group}" if spellings.count(key(group)) > 1 else group] = members
        else:
            found[_USUAL_SPELLING.get(key(name), name)] = values.numbers(table, column, blanks=True)
        kinds.setdefault("names" if name in named else "numbers", []).append(column)
    if "all" in map(key, found):
        raise InputError(
            f"{table.source}: an identity cannot be called 'all', which stands for no slicing."
        )
    origin = " and ".join(
        f"the {kind} in {quoted(names) if len(names) < 7 else f'{len(names)} columns'}"
        for kind, names in kinds.items()
    )
    return pd.DataFrame(found, index=pd.RangeIndex(len(table.frame)), copy=False), origin


def column_of_names(table: Table) -> str | None:
    """The column `identity` or `identities`, in a table with none of Jigsaw's."""
    if any(_find(table, name) for name in KNOWN_IDENTITIES):
        return None
    return _find(table, "identity", "identities")


def _find(table: Table, name: str, *usual: str, chosen: bool = False) -> str | None:
    hint = "Name the column with --identity-columns"
    role = Role("identity", (name, *usual), name if chosen else None, hint)
    return role.find(list(table.frame.columns), table.source)


def _holds_names(table: Table, column: str) -> bool:
    """One number among words makes a column numeric, so that a typo is refused, not a group."""
    if key(column) in _USUAL_SPELLING:
        return False
    some = False
    for names in _cells(table, column):
        if any(map(values.is_number, names)):
            return False
        some = some or bool(names)
    return some


def _by_name(table: Table, column: str) -> dict[str, np.ndarray]:
    rows: dict[str, list[int]] = {}
    spelling = dict(_USUAL_SPELLING)
    for row, names in enumerate(_cells(table, column)):
        for name in names:
            rows.setdefault(spelling.setdefault(key(name), name), []).append(row)
        if len(rows) > _MOST_NAMES:
            raise InputError(
                f"{table.source}: the column {column!r} holds over {_MOST_NAMES} identities, such "
                f"as {quoted(rows, 3)} Name others with --identity-columns, or pass '' for none."
            )
    everyone = np.arange(len(table.frame))
    return {name: np.isin(everyone, rows[name]).astype(np.float32) for name in sorted(rows)}


def _cells(table: Table, column: str) -> Iterator[list[str]]:
    split = functools.cache(_split)
    for position, cell in enumerate(table.frame[column]):
        is_list = isinstance(cell, list | tuple | set | np.ndarray)
        parts = [values.text(table, column, position, p) for p in (cell if is_list else [cell])]
        names = (" ".join(name.split()) for name in (parts if is_list else split(parts[0])))
        yield [name for name in names if name.lower() not in values.BLANKS]


def _split(cell: str) -> list[str]:
    """Takes `a; b`, `a|b`, `a, b`, and a list as JSON, Python or NumPy prints it."""
    cell = cell.strip()
    if cell.startswith("[") and cell.endswith("]"):
        return [name for _, name in _QUOTED.findall(cell)] or cell[1:-1].split(",")
    return re.split("[,;|]", cell)
