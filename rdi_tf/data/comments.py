"""Reads and checks comments, with any labels and stored scores."""

import abc
import dataclasses
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.annotations import column_of_names, read_identities, read_labels
from rdi_tf.data.examples import Examples, first_rows
from rdi_tf.data.join import labelled_table, read_ids, without_scores
from rdi_tf.data.table import DATASET_WEIGHT, Reading, Role, Table, key, text_role

INTENTS = ("directed", "descriptive")
SPLIT_NAMES = {
    "train": "train", "training": "train",
    "validation": "validation", "val": "validation", "valid": "validation", "dev": "validation",
    "test_public": "validation", "test": "test", "test_private": "test",
}  # fmt: skip
_RATER = re.compile(r"(rater|annotator|worker|judge|labell?er)(_?(id|name))?")


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comments(Examples, abc.ABC):
    """Comments with a toxicity `label`, their `identities` and their `intent`.

    Make them with `read_comments`. Each attribute of `Examples` has one entry a comment.

    Example:
        >>> frame = pd.DataFrame({"text": ["Nice work.", "You fool."], "label": [0.1, 0.9]})
        >>> comments = rdi_tf.read_comments(frame)
        >>> comments[comments.toxic].text.tolist()
        ['You fool.']
    """

    NOUN, POSITIVE, NEGATIVE = "comments", "toxic", "non-toxic"

    @property
    def toxic(self) -> np.ndarray:
        """The label cut at 0.5 or more, as Jigsaw cuts it."""
        return self.positive


def read_comments(
    source: Any,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    label_columns: Sequence[str] | None = None,
    toxic_labels: Sequence[object] | None = None,
    labels_file: Any = None,
    identity_columns: Sequence[str] | None = None,
    intent_column: str | None = None,
    weight_column: str | None = None,
    split_column: str | None = None,
    id_column: str | None = None,
    intents: Sequence[str] = INTENTS,
    encoding: str = "utf-8",
    column_names: Sequence[str] | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    quoting: str | None = None,
    sheet: str | None = None,
    on_disk: bool = False,
) -> Comments:
    """Reads and checks comments, of which some or all may have labels. A blank label is unknown.

    Columns that you do not name are found by their usual names, as in Jigsaw's and WILDS's files.
    Pass `""` for the intent or split column to ignore one that has the usual name.
    A name such as `comment.text` reads a nested field. If a column such as `annotator_id` shows
    that each rater has a row, the rows of one comment are merged, and their labels averaged.

    Args:
        source: A CSV, TSV, JSON, Parquet, xlsx or TFRecord file, a glob of shards, a
            DataFrame, a list of strings, or a finite `tf.data.Dataset` of strings, dicts,
            `(text, label)` or `(text, label, weight)`.
        text_column: Default: `comment_text`, `text` or `comment`.
        label_column: Default: `target`, `toxicity`, `toxic` or `label`. `""` reads no labels.
        label_columns: Several labels instead, the main one first.
        toxic_labels: Where the label is a class, those that are toxic. All others are not.
        labels_file: Any source that holds the labels: of any rows, matched by `id_column`, or
            else of all rows in order.
        identity_columns: Each holds a number for one identity, or names, codes or lists of them.
            Default: those of Jigsaw's 24 and the WILDS groups that are present.
        intent_column: Default: `intent`, if present.
        weight_column: Sample weights. Default: none.
        split_column: Default: `split`, if present.
        id_column: Names each row once. A Series of scores is matched to the rows by it.
        intents: The values that the intent column may hold.
        encoding: The encoding of a text file that has no byte-order mark.
        column_names: For a file with no header: the name of each column, in order.
        header_row: Its number, from 1. Default: the row that names the most columns.
        separator: One character. Default: the one that yields the header.
        quoting: `csv`, `backslash` as Spark writes, or `none` if quotation marks are mere text.
            Default: the one that fits the file.
        sheet: Of a workbook. Default: the first, or else the only one that has the header.
        on_disk: Keep the text in a temporary file, and not in memory.

    Raises:
        InputError: Naming the file, row and cause.
    """
    reading = Reading(
        text_column=text_column,
        label_column=label_column,
        label_columns=label_columns,
        toxic_labels=toxic_labels,
        labels_file=labels_file,
        identity_columns=identity_columns,
        intent_column=intent_column,
        weight_column=weight_column,
        split_column=split_column,
        id_column=id_column,
        encoding=encoding,
        column_names=column_names,
        header_row=header_row,
        separator=separator,
        quoting=quoting,
        sheet=sheet,
    )
    table = labelled_table(source, reading)
    if len(table.frame.columns) == 1:
        reading = _labels_optional(table, reading)
    comments = comments_of(table, reading, intents)
    if isinstance(source, pd.DataFrame | pd.Series) and not id_column:
        comments = dataclasses.replace(comments, index=source.index)
    comments = comments.merged(_comment_numbers(table, comments))
    if on_disk:
        return comments
    return dataclasses.replace(comments, text=np.fromiter(comments.text, object, len(comments)))


def comments_of(table: Table, reading: Reading, intents: Sequence[str]) -> Comments:
    """Checks the cells of `table`, and returns one comment a row. Text on disk stays there."""
    names, size = list(table.frame.columns), len(table.frame)
    text = text_role(reading.text_column).require(names, table.source)
    labels = read_labels(table, reading)
    intent = Role("intent", ("intent",), reading.intent_column).find(names, table.source)
    weight = Role("weight", (DATASET_WEIGHT,), reading.weight_column).find(names, table.source)
    split = Role("split", ("split",), reading.split_column).find(names, table.source)
    other = ". If the column means something else, pass --intent-column ''"
    unknown = np.full(size, "", dtype=object)
    splits = cells.words(table, split, tuple(SPLIT_NAMES), blanks=False) if split else unknown
    identities, identity_source = read_identities(table, reading.identity_columns)
    label_names = tuple(reading.label_columns or ())
    others = dict(zip(label_names[1:], labels[1:], strict=True))
    return Comments(
        source=table.source,
        text=cells.texts(table, text),
        label=labels[0],
        identities=identities,
        intent=cells.words(table, intent, tuple(intents), blanks=True, advice=other)
        if intent
        else unknown,
        weight=(
            cells.numbers(table, weight, blanks=False, most=np.inf)
            if weight
            else np.ones(size, np.float32)
        ),
        split=np.array([SPLIT_NAMES.get(name, "") for name in splits], dtype=object),
        identity_source=identity_source,
        other_labels=pd.DataFrame(others) if others else None,
        label_names=label_names,
        label_column=reading.label_column or "",
        row=table.frame.index.to_numpy(),
        index=read_ids(table, reading.id_column) if reading.id_column else None,
        unread=table.unread if reading.identity_columns is None else (),
    )


def _labels_optional(table: Table, reading: Reading) -> Reading:
    """Returns options that read no labels, if the table has none and none were asked for."""
    label = reading.labels[0].find(list(table.frame.columns), table.source)
    if label is None and not reading.asks_for_labels:
        return dataclasses.replace(reading, label_column="")
    return reading


def _comment_numbers(table: Table, comments: Comments) -> np.ndarray:
    """Numbers the rows, so that those which several raters gave one comment share a number."""
    if not any(_RATER.fullmatch(key(name)) for name in table.frame):
        return np.arange(len(comments))
    splits, names = pd.factorize(comments.split)
    return np.asarray(pd.factorize(comments.message_numbers() * len(names) + splits)[0])


def scored_table(source: Any, score_columns: Sequence[str], **options: Any) -> Table:
    """Reads the table that `read_scored` takes. Columns that it will not need are left blank.

    `options` are those of `read_comments`. It is no fault yet if a score column is absent.
    """
    reading = Reading(**options)
    if not score_columns:
        return labelled_table(source, reading)
    names = (*score_columns, *text_role(reading.text_column).keys)
    header = Role("score or text", names, hint="Name it with --score-column or --text-column")
    return labelled_table(source, reading, score_columns, header)


def read_scored(
    table: Table,
    score_columns: Sequence[str],
    intents: Sequence[str] = INTENTS,
    *,
    kept: np.ndarray | None = None,
    **options: Any,
) -> tuple[Comments, dict[str, np.ndarray]]:
    """Returns the comments, and each column's probabilities at full precision.

    A table with no text is read as empty comments, and one with no label column as comments whose
    labels are all unknown. A column that `options` names must be there. Where raters' rows are
    merged, a comment has the score of its first row.

    No score column is taken for a label, even if it is called `toxicity`. `kept` masks the rows to
    use, and `options` are those of `read_comments`.
    """
    reading, names = Reading(**options), list(table.frame.columns)
    columns = {n: Role("score", (), n).require(names, table.source) for n in score_columns}
    scores = {
        name: cells.numbers(table, column, blanks=False, dtype=np.float64)
        for name, column in columns.items()
    }
    table = without_scores(table, list(columns.values()))
    rest = table.frame
    if text_role(reading.text_column).find(names, table.source) is None:
        rest, reading = rest.assign(text=""), dataclasses.replace(reading, text_column=None)
    table = dataclasses.replace(table, frame=rest)
    reading = _labels_optional(table, reading)
    if reading.identity_columns is None and (names_column := column_of_names(table)):
        reading = dataclasses.replace(reading, identity_columns=[names_column])
    comments = comments_of(table, reading, intents)
    if kept is not None:
        comments, scores = comments[kept], {name: own[kept] for name, own in scores.items()}
    numbers = _comment_numbers(table, comments)
    first = first_rows(numbers)
    return comments.merged(numbers), {name: own[first] for name, own in scores.items()}


def as_rows(given: Any, intents: Sequence[str] = INTENTS, **options: Any) -> Examples:
    """Reads any source that `read_comments` takes, even one with no label column.

    Rows that have been read already are returned as they are.
    """
    if isinstance(given, Examples):
        return given
    table = scored_table(given, (), **options)
    text_role(options.get("text_column")).require(list(table.frame.columns), table.source)
    return read_scored(table, (), intents, **options)[0]
