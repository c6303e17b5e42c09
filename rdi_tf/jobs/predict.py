"""Puts users' comments to a MODEL: scores a file of them, or explains one."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from rdi_tf.data import cells
from rdi_tf.data.read import read_chunks
from rdi_tf.data.table import Texts, key, text_role
from rdi_tf.data.write import ACTIVE_FORMULA, writable_schema, write_chunks
from rdi_tf.errors import InputError
from rdi_tf.evaluation.explain import Explanation, explain
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.jobs.settings import ExplainSettings, PredictSettings
from rdi_tf.storage import folders
from rdi_tf.storage.mirror import mirrored


def predict(model: str, source: str, out: str, settings: PredictSettings) -> tuple[int, int]:
    """Writes the rows of `source`, in order, with their scores.

    A model with several labels also gets a column for each, such as `score_insult`. The rows are
    read twice, so that a fault in the last shows before the first is scored.

    Returns:
        How many rows there are, and how many cells were guarded against running as formulas.
    """
    classifier = resolve_model(model, timeout=settings.timeout, beam_options=settings.beam_options)
    role, score_column = text_role(settings.text_column), settings.score_column
    chunks = functools.partial(read_chunks, source, role, settings.encoding, layout=settings.layout)
    schema: Any = None
    present: set[str] = set()

    def checked_texts() -> Iterator[Any]:
        nonlocal schema
        for chunk in chunks():
            names = list(chunk.frame.columns)
            yield cells.texts(chunk, role.require(names, chunk.source))
            present.update(map(key, names))
            _check_absent([score_column], present, source)
            schema = writable_schema(chunk.frame, path, schema)

    def scored() -> Iterator[pd.DataFrame]:
        done = 0
        for chunk in chunks():
            frame = chunk.frame.copy()
            for column, label in added.items():
                frame[column] = scores[done : done + len(frame), label]
            done += len(frame)
            yield frame

    with folders.file_locked(out), mirrored(out) as path:
        if path.is_dir():
            raise InputError(f"{out}: --out must be a file, and this is a folder.")
        if path.exists() and not settings.overwrite:
            raise InputError(f"{out}: the file exists. Choose another, or pass --overwrite.")
        texts = Texts.of(checked_texts())
        folders.create(path.parent)
        scorer = classifier.open()
        added = _score_columns(score_column, scorer.labels)
        _check_absent(added, present, source)
        scores = scorer.label_scores(texts, progress="Scoring")
        for column in added:
            schema = schema and schema.append(pa.field(column, pa.float64()))
        exact: dict[str, Any] = {"verbatim": settings.verbatim, "risky": ACTIVE_FORMULA}
        return len(scores), write_chunks(scored(), path, schema, **exact)


def _score_columns(name: str, labels: Sequence[str]) -> dict[str, int]:
    """Each new column, with the position of the label that it holds."""
    each = {f"{name}_{label}": position for position, label in enumerate(labels)}
    return {name: 0} | (each if len(labels) > 1 else {})


def _check_absent(columns: Iterable[str], present: set[str], source: str) -> None:
    for column in columns:
        if key(column) in present:
            raise InputError(
                f"{source}: it already has a column {column!r}. Name the new one with "
                "--score-column."
            )


def explain_models(
    models: Sequence[str], text: str, settings: ExplainSettings
) -> dict[str, Explanation]:
    """Explains `text` with each of `models`, by a short name."""
    given = settings.threshold or []
    if len(given) not in (0, 1, len(models)):
        raise InputError(f"--threshold has {len(given)} values. Give one, or one for each model.")
    found = [resolve_model(model, timeout=settings.timeout) for model in models]
    cuts = [given[i % len(given)] if given else own.threshold for i, own in enumerate(found)]
    if None in cuts:
        raise InputError(f"{models[cuts.index(None)]} has no stored threshold. Pass --threshold.")
    templates = settings.load_templates()
    names = [own.name for own in found]
    if len(set(names)) < len(names):
        names = [f"model {i + 1}" for i in range(len(names))]
    return {
        name: explain(own.open(), text, threshold=cut or 0.0, templates=templates)
        for name, own, cut in zip(names, found, cuts, strict=True)
    }
