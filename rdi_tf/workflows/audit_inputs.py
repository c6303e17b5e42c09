"""Reads the comments of an audit, with their stored scores."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from rdi_tf.data.columns import key, label_role, text_role
from rdi_tf.data.comments import Comments
from rdi_tf.data.scored import read_scored, scored_table
from rdi_tf.data.table import Table
from rdi_tf.errors import InputError
from rdi_tf.workflows.audit_settings import AuditSettings


@dataclasses.dataclass(frozen=True)
class Period:
    """One file's comments, and its `scores` by column, as `measure` takes them."""

    comments: Comments
    scores: dict[str, Any]


def read_labelled(source: str, columns: Sequence[str], settings: AuditSettings) -> Table:
    """The table that `read_period` needs. An absent score column or label is no fault yet."""
    labels = settings.label_columns or ()
    of_labels = [f"{column}_{label}" for column in columns for label in labels]
    return scored_table(source, [*columns, *of_labels], **settings.reading)


def read_period(
    table: Table,
    columns: Sequence[str],
    settings: AuditSettings,
    intents: Sequence[str],
    *,
    labels_needed: bool,
    text_needed: bool,
) -> Period:
    """With several labels, the scores of a label L are in `COLUMN_L`, as `predict` writes them."""
    names = list(table.frame.columns)
    present, (main, *others) = set(map(key, names)), settings.label_columns or [""]
    of_labels = {
        column: {label: name for label in others if key(name := f"{column}_{label}") in present}
        for column in columns
    }
    further = [name for own in of_labels.values() for name in own.values()]
    comments, found = read_scored(
        table, [*columns, *further], intents=intents, split_column="", **settings.reading
    )
    if labels_needed and not comments.labelled.any() and settings.label_columns is None:
        label_role(settings.label_column).require(names, table.source)
    if labels_needed:
        comments.check_both_classes()
    if (text_needed or comments.identities.columns.empty) and not any(comments.text):
        text_role(settings.text_column).require(names, table.source)
        raise InputError(f"{table.source}: the text is empty in every row.")
    scores: dict[str, Any] = {column: found[column] for column in columns}
    for column, own in of_labels.items() if others else ():
        scores[column] = {main: found[column]} | {label: found[n] for label, n in own.items()}
    return Period(comments, scores)
