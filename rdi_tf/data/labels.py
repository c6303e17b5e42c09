"""Reads labels: numbers, the two words of a yes-or-no question, or classes."""

import re
from collections.abc import Sequence

import numpy as np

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
# "none" is the harmless class of many data sets.
_NO_CLASS = [blank for blank in values.BLANKS if blank != "none"]


def read_labels(table: Table, reading: Reading) -> list[np.ndarray]:
    """Each label as floats from 0 to 1, the main one first. NaN is unknown."""
    if reading.label_column == "":
        return [np.full(len(table.frame), np.nan, np.float32)]
    columns = [role.require(list(table.frame.columns), table.source) for role in reading.labels]
    blanks = reading.label_columns is not None
    if reading.toxic_labels is not None:
        return _of_classes(table, columns, reading.toxic_labels, blanks)
    advice = "If these are classes, name the toxic ones with --toxic-labels"
    return [read_label(table, column, blanks=blanks, advice=advice) for column in columns]


def read_label(table: Table, column: str, *, blanks: bool, advice: str = "") -> np.ndarray:
    """One column of numbers, or of one word for toxic and one for its opposite."""
    found = {cell.strip().lower() for cell in values.spellings(table, column)[1]}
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
    return values.numbers(table, column, blanks=blanks, meaning=meaning, advice=advice)


def _of_classes(
    table: Table, columns: Sequence[str], toxic_labels: Sequence[object], blanks: bool
) -> list[np.ndarray]:
    toxic = {values.tidy(str(name)).lower() for name in toxic_labels}
    labels, seen = [], set()
    for column in columns:
        rows, cells = values.spellings(table, column)
        classes = [values.tidy(cell).lower() for cell in cells]
        seen.update(classes)
        named = np.array([name in toxic for name in classes])
        blank = np.isin(classes, _NO_CLASS) & ~named
        several = np.array([not toxic.isdisjoint(map(str.strip, split_names(c))) for c in classes])
        for wrong, cause in (
            (blank & (not blanks), "is blank, and every row needs a class"),
            (several & ~named, "holds several classes. Give each a column, for --label-columns"),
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
