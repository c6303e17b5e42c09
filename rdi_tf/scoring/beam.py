"""Scores text on Apache Beam, so that a runner can spread the work over processes or machines."""

import functools
import json
import os
from collections.abc import Iterable
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.io.filesystems import FileSystems

from rdi_tf.scoring.batching import indexable
from rdi_tf.scoring.function import FunctionScorer
from rdi_tf.scoring.pipeline import pipeline_options, shared_folder
from rdi_tf.storage import files
from rdi_tf.workflows.classifiers import find_classifier

_ROWS_AN_ELEMENT = 1000


class BeamScorer(FunctionScorer):
    """Sends texts to the workers through a shared folder, and gets their scores back the same way.

    Args:
        model: A MODEL that every worker can open.
        options: Beam's.
        *opening: The other arguments of `find_classifier`.
    """

    def __init__(self, model: str, options: str, *opening: Any) -> None:
        pipeline_options(options)
        found = os.path.abspath(model) if os.path.exists(model) else model
        self._opening, self._options = (found, *opening), options

    def __call__(self, texts: Iterable[str], *, progress: str | None = None) -> np.ndarray:
        """Returns probabilities, in order. Progress is the runner's to show."""
        rows = indexable(texts)
        scores = np.full(len(rows), np.nan)
        with shared_folder(self._options) as folder:
            source, target = (FileSystems.join(folder, name) for name in ("texts", "scores"))
            with FileSystems.create(source) as stream:
                for start in range(0, len(rows), _ROWS_AN_ELEMENT):
                    element = [start, list(rows[start : start + _ROWS_AN_ELEMENT])]
                    stream.write(json.dumps(element).encode() + b"\n")
            with beam.Pipeline(options=pipeline_options(self._options)) as pipeline:
                _ = (
                    pipeline
                    | beam.io.ReadFromText(source)
                    | beam.Reshuffle()
                    | beam.Map(_score, self._opening)
                    | beam.io.WriteToText(target)
                )
            for name in files.expand(target + "-*"):
                with files.open_bytes(name) as stream:
                    for start, part in map(json.loads, stream):
                        scores[start : start + len(part)] = part
        return scores


def _score(line: str, opening: tuple[Any, ...]) -> str:
    start, texts = json.loads(line)
    return json.dumps([start, _scorer(*opening)(texts).tolist()])


@functools.lru_cache(maxsize=1)
def _scorer(*opening: Any) -> Any:
    """A worker opens the model once."""
    return find_classifier(*opening).open()
