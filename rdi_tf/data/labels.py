"""Reads labels: numbers, the two words of a yes-or-no question, or classes."""

import itertools
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdi_tf.data import cells as values
from rdi_tf.data.cells import split_names
from rdi_tf.data.reading import Reading
from rdi_tf.data.table import Table, quoted
from rdi_tf.errors import InputError

# Class names in data and in checkpoints, reduced to their letters. The first toxic word that a
# checkpoint has is its main label. Words that could mean either class, such as "positive", are out.
TOXIC_WORDS = (
    "toxic", "toxicity", "hate", "hateful", "hatespeech", "offensive", "abusive", "offense", "off",
    "hof", "abuse", "harmful", "unsafe", "harassment", "uncivil", "bad",
)  # fmt: skip
HARMLESS_WORDS = {
    "not", "normal", "neutral", "clean", "ok", "harmless", "benign", "safe", "civil", "other",
}  # fmt: skip
# A printed list, or three or more votes of 0 or 1.
_LIST = re.compile(r"\s*(\[.*\]|[01](\s*[,;|]\s*[01]){2,})\s*", re.DOTALL)
_PARTS = re.compile(r"""[,;|#\[\]{}()"']""")
# "none" is the harmless class of many data sets.
_NO_CLASS = [blank for blank in values.BLANKS if blank != "none"]


def read_labels(table: Table, reading: Reading) -> list[np.ndarray]:
    """Each label as floats from 0 to 1, the main one first. NaN is unknown."""
    if reading.label_column == "":
        return [np.full(len(table.frame), np.nan, np.float32)]
    columns = [role.require(list(table.frame.columns), table.source) for role in reading.labels]
    blanks = reading.label_columns is not None
    _refuse_questions(table, columns)
    if reading.toxic_labels is not None:
        return _of_classes(table, columns, reading.toxic_labels, blanks)
    advice = "If these are classes, name the toxic ones with --toxic-labels"
    return [read_label(table, column, blanks=blanks, advice=advice) for column in columns]


def read_label(table: Table, column: str, *, blanks: bool, advice: str = "") -> np.ndarray:
    """One column of numbers, or of one word for toxic and one for its opposite."""
    rows, votes = _lists(table, column)
    cells = values.spellings(table, column)[1] if votes is None else itertools.chain(*votes)
    found = {cell.strip().lower() for cell in cells}
    toxic = set(TOXIC_WORDS) | {letters(column)} - {"", "label", "target"} - HARMLESS_WORDS
    meaning: dict[str, str] = {}
    for word in found:
        negated = re.fullmatch(r"(?:not|non|no)(.+)", letters(word))
        if letters(word) in HARMLESS_WORDS or (negated and negated[1] in toxic):
            meaning[word] = "0"
        elif letters(word) in toxic:
            meaning[word] = "1"
    # Whether "offensive" counts beside "hate" is the user's policy.
    classes = {(side, re.sub("^no[tn]?", "", letters(word))) for word, side in meaning.items()}
    if len(classes) > len({side for side, _ in classes}):
        meaning = {}
    if advice and len(found) <= 12:
        advice = f"The column holds {quoted(sorted(found))}. {advice}"
    if votes is None:
        return values.numbers(table, column, blanks=blanks, meaning=meaning, advice=advice)
    # Each vote is read as a cell of its own, in the first row that has it.
    owners = np.repeat(np.arange(len(votes)), [len(own) or 1 for own in votes])
    first = np.unique(rows, return_index=True)[1][owners]
    single = pd.DataFrame(
        {column: [v for own in votes for v in own or [""]]}, table.frame.index[first]
    )
    each = values.numbers(
        Table(table.source, single), column, blanks=blanks, meaning=meaning, advice=advice
    )
    return np.asarray((np.bincount(owners, each) / np.bincount(owners))[rows], np.float32)


def _lists(table: Table, column: str) -> tuple[np.ndarray, list[list[str]] | None]:
    """Returns each row's number among distinct cells, and their items if the column holds lists."""
    cells = table.frame[column]
    distinct = cells.cat.categories if cells.dtype == "category" else cells.tolist()
    if not any(
        isinstance(cell, list | tuple | np.ndarray)
        or (isinstance(cell, str) and _LIST.fullmatch(cell))
        for cell in distinct
    ):
        return np.arange(0), None
    # Among lists, "0,1" is two votes and not a decimal.
    split = [
        split_names(c) if isinstance(c, str) and not values.is_mapping(c) else c
        for c in cells.tolist()
    ]
    frame = pd.DataFrame({column: np.fromiter(split, object)}, table.frame.index)
    return values.names_in(Table(table.source, frame, table.shards), column)


def _refuse_questions(table: Table, columns: Sequence[str]) -> None:
    """In Prodigy's binary exports, `label` is the question and `answer` is the verdict."""
    if "answer" in table.frame and "answer" not in columns:
        answers = set(values.spellings(table, "answer")[1])
        if answers <= {"accept", "reject", "ignore"} and answers != {"accept"}:
            raise InputError(
                f"{table.source}: the column 'answer' rejects or ignores some rows, so "
                f"{columns[0]!r} is a question and not a label. Keep the accepted rows, or write "
                "each verdict in a column of its own."
            )


def _of_classes(
    table: Table, columns: Sequence[str], toxic_labels: Sequence[object], blanks: bool
) -> list[np.ndarray]:
    toxic = {values.tidy(str(name)).lower() for name in toxic_labels}
    labels, seen = [], set[str]()
    for column in columns:
        rows, lists = _lists(table, column)
        if lists is not None:
            lists = [[name.lower() for name in own] for own in lists]
            seen.update(*lists)
            # A class that is repeated in a cell shows that the items are raters' votes.
            votes = any(len(set(own)) < len(own) for own in lists)
            hits = [[name in toxic for name in own] or [False] for own in lists]
            shares = [np.mean(own) if votes else any(own) for own in hits]
            labels.append(np.array(shares, np.float32)[rows])
            continue
        rows, cells = values.spellings(table, column)
        classes = [values.tidy(cell).lower() for cell in cells]
        seen.update(classes)
        named = np.array([name in toxic for name in classes])
        blank = np.isin(classes, _NO_CLASS) & ~named
        several = np.array([not toxic.isdisjoint(map(str.strip, _PARTS.split(c))) for c in classes])
        fraction = np.array([bool(re.fullmatch(r"\d*[.,]\d+", c)) for c in classes])
        unknown = np.array([c == "-1" and {"0", "1", "-1"} == set(classes) for c in classes])
        for wrong, cause in (
            (blank & (not blanks), "is blank, and every row needs a class"),
            (several & ~named, "holds several classes. Give each a column, for --label-columns"),
            (fraction & ~named, "is a mean, and not a class. Scale it from 0 to 1"),
            (unknown & ~named, "usually marks a row with no label. Remove those rows"),
        ):
            if wrong.any():
                raise values.cell_error(table, column, int(np.argmax(wrong[rows])), cause)
        labels.append(np.where(blank, np.nan, named).astype(np.float32)[rows])
    if absent := sorted(toxic - seen):
        raise InputError(
            f"{table.source}: --toxic-labels names {quoted(absent)}, which no row has. The classes "
            f"are {quoted(sorted(seen))}."
        )
    return labels


def letters(word: object) -> str:
    """`Not_Toxic` and `not-toxic` are both `nottoxic`."""
    return re.sub(r"[\s_-]", "", str(word).lower())
