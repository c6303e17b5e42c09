"""Reads the comments and stored scores that an audit or a gate measures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdi_tf.data import cells
from rdi_tf.data.comments import read_scored, scored_table
from rdi_tf.data.table import Table, key, label_role, quoted, text_role
from rdi_tf.data.unread import LIKE_A_LABEL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.measuring import Period
from rdi_tf.jobs.settings import AuditSettings


def read_labelled(source: str, columns: Sequence[str], settings: AuditSettings) -> Table:
    """Reads the table for `read_period`, which is left to refuse a missing column."""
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
    """Reads comments and scores. The scores of a further label L are in `COLUMN_L`."""
    names = list(table.frame.columns)
    present, (main, *others) = set(map(key, names)), settings.label_columns or [""]
    of_labels = {
        column: {label: name for label in others if key(name := f"{column}_{label}") in present}
        for column in columns
    }
    further = [name for own in of_labels.values() for name in own.values()]
    options = {"kept": _not_for_training(table), "split_column": "", **settings.reading}
    comments, found = read_scored(table, [*columns, *further], intents, **options)
    if labels_needed and not comments.labelled.any() and settings.label_columns is None:
        label_role(settings.label_column).require(names, table.source)
    scored = tuple(map(key, columns))
    likely = [n for n in names if LIKE_A_LABEL.search(key(n)) and not key(n).startswith(scored)]
    unasked = settings.label_column is None and not settings.label_columns
    if likely and unasked and not comments.labelled.any():
        raise InputError(
            f"{table.source}: {quoted(likely)} may hold labels. Name the column with "
            "--label-column, or pass --label-column '' to measure without labels."
        )
    if labels_needed:
        comments.check_both_classes()
    if (text_needed or comments.identities.columns.empty) and not any(comments.text):
        text_role(settings.text_column).require(names, table.source)
        raise InputError(f"{table.source}: the text is empty in every row.")
    scores: dict[str, Any] = {column: found[column] for column in columns}
    for column, own in of_labels.items() if others else ():
        scores[column] = {main: found[column]} | {label: found[n] for label, n in own.items()}
    return Period(comments, scores)


def _not_for_training(table: Table) -> np.ndarray | None:
    """Returns a mask of the rows whose `split` is not `train`, or None to keep them all."""
    split = next((name for name in table.frame.columns if key(name) == "split"), None)
    if split is None:
        return None
    kept = np.char.lower(cells.ids(table, split).astype(str)) != "train"
    return kept if kept.any() else None
