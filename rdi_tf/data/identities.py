"""Reads who each comment is about: from a column an identity, or from columns of names or codes."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdi_tf.data import cells as values
from rdi_tf.data.table import KNOWN_IDENTITIES, Role, Table, key, quoted
from rdi_tf.errors import InputError

_MOST_NAMES = 200
_USUAL_SPELLING = {key(name): name for name in KNOWN_IDENTITIES}
_TICKS = {"x", "✓", "✔"}
_CODE = re.compile(r"-?\d+")


def read_identities(table: Table, given: Sequence[str] | None) -> tuple[pd.DataFrame, str]:
    """Returns one float column an identity, and words for where they came from."""
    wanted = KNOWN_IDENTITIES if given is None else given
    columns = {name: c for name in wanted if (c := _find(table, name, chosen=given is not None))}
    read = {name: _groups(table, column, name) for name, column in columns.items()}
    spellings = [key(group) for _, groups in read.values() for group in groups]

    found: dict[str, np.ndarray] = {}
    kinds: dict[str, list[str]] = {}
    for name, (kind, groups) in read.items():
        for group, members in groups.items():
            # Two columns, such as race and religion, may each have an "other".
            shared = kind != "numbers" and spellings.count(key(group)) > 1
            found[f"{name}: {group}" if shared else group] = members
        kinds.setdefault(kind, []).append(columns[name])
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


def _groups(table: Table, column: str, name: str) -> tuple[str, dict[str, np.ndarray]]:
    """Whether the column holds numbers, names or codes, and the members of each of its groups."""
    own = _USUAL_SPELLING.get(key(name), values.printable(unicodedata.normalize("NFC", name)))
    usual = key(column) in _USUAL_SPELLING
    if usual and pd.api.types.is_numeric_dtype(table.frame[column]):
        return "numbers", {own: values.numbers(table, column, blanks=True)}
    rows, cells = values.names_in(table, column)
    words = {word.lower() for names in cells for word in names}
    if words and words <= _TICKS:
        return "numbers", {own: np.array([bool(names) for names in cells], np.float32)[rows]}
    codes = set(filter(_CODE.fullmatch, words))
    coded = bool(codes) and all(values.RANGE.fullmatch(word) for word in words - codes)
    coded = coded and (not words <= {"0", "1"} or any(len(names) > 1 for names in cells))
    if usual or (not coded and _are_amounts(words)):
        return "numbers", {own: values.numbers(table, column, blanks=True)}

    having: dict[str, list[int]] = {}
    spelling = dict(_USUAL_SPELLING)
    for number, names in enumerate(cells):
        if coded and len(set(names)) < len(names):
            cause = "is a vector, not a list of groups. Give each group a column"
            raise values.cell_error(table, column, int(np.argmax(rows == number)), cause)
        for word in names:
            having.setdefault(spelling.setdefault(key(word), word), []).append(number)
    if len(having) > _MOST_NAMES:
        raise InputError(
            f"{table.source}: the column {column!r} holds over {_MOST_NAMES} identities, such "
            f"as {quoted(having, 3)} Name others with --identity-columns, or pass '' for none."
        )
    members = {word: np.isin(rows, having[word]).astype(np.float32) for word in sorted(having)}
    if not coded:
        return "names", members
    if all(len(names) < 2 for names in cells):  # Each row has one code, so a blank is unknown.
        known = np.array([bool(names) for names in cells])[rows]
        members = {word: np.where(known, member, np.nan) for word, member in members.items()}
    order = [*sorted(codes, key=int), *(word for word in members if word not in codes)]
    return "codes", {f"{own}: {word}": members[word] for word in order}


def _are_amounts(words: set[str]) -> bool:
    """One number among words makes a column numeric, so that a typo is refused, not a group.

    A lone letter is no number: `F` is as often the other of `M`, as `N` is of `S`.
    """
    pairs = [set(pair) for pair in values.YES_AND_NO]
    if any(pair <= words or words <= pair for pair in pairs) and words != {"f"}:
        return True
    return any(values.is_number(word.rstrip("% ")) for word in words)
