"""Adds a score to each row of a file."""

from pathlib import Path
from typing import TYPE_CHECKING

from rdi_tf.data import values
from rdi_tf.data.columns import key, text_role
from rdi_tf.data.tables import read_table
from rdi_tf.data.writing import check_writable, write_table
from rdi_tf.errors import InputError
from rdi_tf.export.versions import versions
from rdi_tf.jobs import run_folder

if TYPE_CHECKING:
    from rdi_tf.models.scoring import Scorer


def predict(
    model: Path,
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
    model = _find_model(model)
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
    scored[score_column] = _scorer(model)(texts, progress="Scoring")
    return len(scored), write_table(scored, out, verbatim=verbatim)


def _find_model(path: Path) -> Path:
    """Takes a `.keras` file, a run's folder, a serving folder or one version of it."""
    if path.is_file() or (path / "saved_model.pb").is_file():
        return path
    if (path / "model.keras").is_file():
        return path / "model.keras"
    if found := versions(path):
        return _find_model(found[max(found)])
    cause = "the folder holds no model" if path.exists() else "no such file"
    raise InputError(f"{path}: {cause}. Give a .keras file, a run's folder or a SavedModel.")


def _scorer(path: Path) -> "Scorer":
    from rdi_tf.export.serving import ExportScorer
    from rdi_tf.models.scoring import Scorer
    from rdi_tf.training.saving import load_text_model

    return ExportScorer(path) if path.is_dir() else Scorer(load_text_model(path))
