"""Reads comments beside the scores that classifiers already gave them. Labels are optional."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from rdi_tf.data import cells as values
from rdi_tf.data.columns import Role, text_role
from rdi_tf.data.comments import INTENTS, Comments, comments_of
from rdi_tf.data.identities import column_of_names
from rdi_tf.data.labelled_table import labelled_table
from rdi_tf.data.reading import Reading
from rdi_tf.data.table import Table


def scored_table(source: Any, score_columns: Sequence[str], **options: Any) -> Table:
    """The table for `read_scored`. It has the name of every column, and the cells of those needed.

    Args:
        source: As for `read_comments`.
        score_columns: Those that may hold scores. One that is absent is no fault yet.
        **options: Of `read_comments`.
    """
    reading = Reading(**options)
    if not score_columns:
        return labelled_table(source, reading)
    names = (*score_columns, *text_role(reading.text_column).keys)
    header = Role("score or text", names, hint="Name it with --score-column or --text-column")
    return labelled_table(source, reading, score_columns, header)


def read_scored(
    table: Table, score_columns: Sequence[str], intents: Sequence[str] = INTENTS, **options: Any
) -> tuple[Comments, dict[str, np.ndarray]]:
    """Returns the comments, and each column's probabilities at full precision.

    A table with no text is read as empty comments, and one with no label column as comments whose
    labels are all unknown. A column that `options` names must be there.

    Args:
        table: The rows.
        score_columns: Their names. None of them is taken for a label, even if called `toxicity`.
        intents: The values that the intent column may hold.
        **options: Of `read_comments`.
    """
    reading, names = Reading(**options), list(table.frame.columns)
    columns = {n: Role("score", (), n).require(names, table.source) for n in score_columns}
    scores = {
        name: values.numbers(table, column, blanks=False, dtype=np.float64)
        for name, column in columns.items()
    }
    rest = table.frame.drop(columns=list(columns.values()))
    if text_role(reading.text_column).find(names, table.source) is None:
        rest, reading = rest.assign(text=""), dataclasses.replace(reading, text_column=None)
    label = reading.labels[0].find(list(rest.columns), table.source)
    if label is None and not reading.asks_for_labels:
        reading = dataclasses.replace(reading, label_column="")
    if reading.identity_columns is None and (names_column := column_of_names(table)):
        reading = dataclasses.replace(reading, identity_columns=[names_column])
    return comments_of(dataclasses.replace(table, frame=rest), reading, intents), scores
