"""Adds a score to each row of a file."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa

from rdi_tf.data import cells as values
from rdi_tf.data.chunks import read_chunks
from rdi_tf.data.columns import key, text_role
from rdi_tf.data.texts import Texts
from rdi_tf.data.write import writable_schema, write_chunks
from rdi_tf.errors import InputError
from rdi_tf.storage import output_folder
from rdi_tf.storage.mirror import mirrored
from rdi_tf.workflows.classifiers import find_classifier


def predict(
    model: str,
    source: str,
    out: str,
    *,
    text_column: str | None,
    score_column: str,
    encoding: str,
    overwrite: bool,
    verbatim: bool,
    beam_options: str | None,
) -> tuple[int, int]:
    """Writes the rows of `source`, in order, with their scores.

    It reads them twice, so that a fault in the last row shows before the first is scored.

    Returns:
        How many rows there are, and how many cells were guarded against running as formulas.
    """
    classifier, role = find_classifier(model, beam_options=beam_options), text_role(text_column)
    schema: Any = None

    def checked_texts() -> Iterator[Any]:
        nonlocal schema
        for chunk in read_chunks(source, role, encoding):
            names = list(chunk.frame.columns)
            yield values.texts(chunk, role.require(names, chunk.source))
            if key(score_column) in map(key, names):
                raise InputError(
                    f"{source}: it already has a column {score_column!r}. Name the new one with "
                    "--score-column."
                )
            schema = writable_schema(chunk.frame, path, schema)

    def scored() -> Iterator[pd.DataFrame]:
        done = 0
        for chunk in read_chunks(source, role, encoding):
            frame = chunk.frame.copy()
            frame[score_column] = scores[done : done + len(frame)]
            done += len(frame)
            yield frame

    with mirrored(out) as path:
        if path.is_dir():
            raise InputError(f"{out}: --out must be a file, and this is a folder.")
        if path.exists() and not overwrite:
            raise InputError(f"{out}: the file exists. Choose another, or pass --overwrite.")
        texts = Texts.of(checked_texts())
        output_folder.create(path.parent)
        scores = classifier.open()(texts, progress="Scoring")
        schema = schema and schema.append(pa.field(score_column, pa.float64()))
        return len(scores), write_chunks(scored(), path, schema, verbatim=verbatim)
