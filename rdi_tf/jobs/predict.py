"""Adds a score to each row of a file."""

from pathlib import Path

from rdi_tf.data import values
from rdi_tf.data.columns import key, text_role
from rdi_tf.data.tables import read_table
from rdi_tf.data.writing import check_writable, write_table
from rdi_tf.errors import InputError
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.classifiers import find_classifier


def predict(
    model: str | Path,
    source: Path,
    out: Path,
    *,
    text_column: str | None,
    score_column: str,
    encoding: str,
    overwrite: bool,
    verbatim: bool,
) -> tuple[int, int]:
    """Writes the rows of `source`, in order, with their scores.

    Returns:
        How many rows there are, and how many cells were guarded against running as formulas.
    """
    classifier = find_classifier(str(model))
    if out.is_dir():
        raise InputError(f"{out}: --out must be a file, and this is a folder.")
    if out.exists() and not overwrite:
        raise InputError(f"{out}: the file exists. Choose another, or pass --overwrite.")
    role = text_role(text_column)
    table = read_table(source, role, encoding)
    texts = values.texts(table, role.require(list(table.frame.columns), table.source))
    if key(score_column) in map(key, table.frame.columns):
        raise InputError(
            f"{source}: it already has a column {score_column!r}. Name the new one with "
            "--score-column."
        )
    check_writable(table.frame, out)
    run_folder.create(out.parent)
    scored = table.frame.copy()
    scored[score_column] = classifier.open()(texts, progress="Scoring")
    return len(scored), write_table(scored, out, verbatim=verbatim)
