"""Labelled comments together with the scores that models have already given them."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from rdi_tf.data import cells as values
from rdi_tf.data.columns import Role, text_role
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.identities import column_of_names
from rdi_tf.data.table import Table


def read_scored(
    table: Table, score_columns: Sequence[str], *, text_column: str | None, **options: Any
) -> tuple[Comments, dict[str, np.ndarray]]:
    """Returns the comments, and each column's probabilities at full precision.

    A table with no text is read as empty comments, since stored scores can be measured without it.

    Args:
        table: The rows.
        score_columns: Their names. None of them is taken for a label, even if called `toxicity`.
        text_column: As for `read_comments`.
        **options: Passed to `read_comments`.
    """
    names = list(table.frame.columns)
    columns = {n: Role("score", (), n).require(names, table.source) for n in score_columns}
    scores = {
        name: values.numbers(table, column, blanks=False, dtype=np.float64)
        for name, column in columns.items()
    }
    rest = table.frame.drop(columns=list(columns.values()))
    if text_role(text_column).find(names, table.source) is None:
        rest, text_column = rest.assign(text=""), None
    if options.get("identity_columns") is None and (names_column := column_of_names(table)):
        options["identity_columns"] = [names_column]
    unscored = dataclasses.replace(table, frame=rest)
    return read_comments(unscored, text_column=text_column, on_disk=True, **options), scores
