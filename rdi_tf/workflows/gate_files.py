"""Joins the gate's files of scores into one table, by id."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.columns import Role, key, text_role
from rdi_tf.data.join import join, matching_rows
from rdi_tf.data.opening import file_format
from rdi_tf.data.reading import Reading
from rdi_tf.data.scored import scored_table
from rdi_tf.data.table import Table
from rdi_tf.workflows.audit_settings import AuditSettings

_TABLES = ("csv", "tsv", "txt", "zip", "bz2", "xz", "xlsx", "parquet", "jsonl", "tfrecord")


def could_be_scores(given: str) -> bool:
    """Whether `given` is named like a table."""
    return file_format(given) in _TABLES and not given.startswith(("http://", "https://"))


def names_of(paths: Sequence[str]) -> dict[str, str]:
    """What the results call each file: its own name, or its path if two have the same."""
    short = [PurePath(path).name for path in paths]
    return dict(
        zip(paths, short if len(set(map(key, short))) == len(short) else paths, strict=True)
    )


def joined_table(
    source: str | None, scores: Mapping[str, str], columns: Sequence[str], settings: AuditSettings
) -> Table:
    """One table, with each file's scores in a column that has the file's name.

    Labels and groups may be in any of the files, and must be the same wherever they are repeated.

    Args:
        source: A file of comments, if there is one apart from the scores.
        scores: Each file of scores, and its column.
        columns: Score columns that `source` may hold itself.
        settings: How to read them all.
    """
    assert settings.id_column is not None
    suffixes = ["", *(f"_{label}" for label in settings.label_columns or ())]
    wanted = {path: [column + suffix for suffix in suffixes] for path, column in scores.items()}
    no_text = settings.reading | {"text_column": ""}
    tables = {path: scored_table(path, wanted[path], **no_text) for path in scores}
    if source is None:
        text = text_role(settings.text_column).keys
        source = max(tables, key=lambda path: any(key(n) in text for n in tables[path].frame))
    own = [column + suffix for column in columns for suffix in suffixes]
    whole = scored_table(source, [*own, *wanted.get(source, ())], **settings.reading)
    whole = _without(whole, wanted.get(source, ()))
    for path, name in names_of(list(scores)).items():
        table = tables[path]
        present = {key(column): column for column in table.frame.columns}
        taken = {
            present[key(column)]: name + suffix
            for column, suffix in zip(wanted[path], suffixes, strict=True)
            if key(column) in present
        }
        if not taken:
            raise Role("score", (), scores[path]).missing(list(table.frame.columns), table.source)
        ours, theirs = (_facts(one, settings) for one in (whole, _without(table, wanted[path])))
        rows = matching_rows(whole, table, settings.id_column)
        for fact in (fact for fact in theirs if fact in ours):
            _check_same(whole, ours[fact], table, theirs[fact], rows)
        taken |= {column: column for fact, column in theirs.items() if fact not in ours}
        whole = join(whole, table, settings.id_column, taken)
    return whole


def _without(table: Table, columns: Sequence[str]) -> Table:
    unwanted = [name for name in table.frame.columns if key(name) in map(key, columns)]
    return dataclasses.replace(table, frame=table.frame.drop(columns=unwanted))


def _facts(table: Table, settings: AuditSettings) -> dict[str, str]:
    """The columns of labels, groups and intent, by a name that does not depend on the file."""
    reading = Reading(**settings.reading)
    used = set(map(key, reading.columns)) - {key(settings.id_column), "split"}
    label = reading.labels[0].keys
    return {"" if key(n) in label else key(n): n for n in table.frame.columns if key(n) in used}


def _check_same(left: Table, own: str, right: Table, other: str, rows: np.ndarray) -> None:
    first, second = _comparable(left.frame[own]), _comparable(right.frame[other])[rows]
    if (differs := first != second).any():
        at = int(np.argmax(differs))
        cause = (
            f"differs from {left.place(at)}, which has the same id. {differs.sum():,} of "
            f"{len(rows):,} rows differ, and both files must describe the same comments"
        )
        raise cells.cell_error(right, other, int(rows[at]), cause)


def _comparable(column: pd.Series) -> np.ndarray:
    """Cells in a form that no file format changes: `1`, `1.0` and `True` are equal."""
    given = column.astype(object).where(column.notna(), "")
    words = given.map(lambda cell: str(cell).strip().lower())
    numbers = pd.to_numeric(words.replace({"true": "1", "false": "0"}), errors="coerce").round(6)
    return words.where(numbers.isna(), numbers).to_numpy(object)
