"""Scores text on Apache Beam, so that a runner can spread the work over processes or machines."""

import functools
import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.io.filesystems import FileSystems

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.scoring.batching import BatchScorer, indexable
from rdi_tf.scoring.pipeline import files_in, pipeline_options, shared_folder

_ROWS_AN_ELEMENT = 1000


class BeamScorer(BatchScorer):
    """Sends texts to the workers through a shared folder, and gets their scores back the same way.

    Args:
        options: Beam's.
        open_model: A function at the top level of a module. Each worker calls it once.
        *arguments: For that call. They must be hashable.
    """

    def __init__(
        self, options: str, open_model: Callable[..., BatchScorer], *arguments: Hashable
    ) -> None:
        pipeline_options(options)
        self._options, self._open_model, self._arguments = options, open_model, arguments

    @functools.cached_property
    def labels(self) -> Sequence[str]:  # type: ignore[override]
        """The model's. To learn them, it is opened here as well."""
        return self._open_model(*self._arguments).labels

    def __call__(self, texts: Iterable[str], *, progress: str | None = None) -> np.ndarray:
        """Returns probabilities, in order. Progress is the runner's to show."""
        return self._run(indexable(texts), 1)[:, 0]

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. Each worker's model batches as it was opened to."""
        return self._run(indexable(texts), max(len(self.labels), 1))

    def _run(self, rows: Any, width: int) -> np.ndarray:
        scores = np.full((len(rows), width), np.nan)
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
                    | beam.Map(_score, self._open_model, self._arguments, width)
                    | beam.io.WriteToText(target)
                )
            for name in files_in(folder, "scores-*"):
                with FileSystems.open(name) as stream:
                    for start, part in map(json.loads, stream.read().splitlines()):
                        scores[start : start + len(part)] = part
        return scores


def _score(
    line: str, open_model: Callable[..., BatchScorer], arguments: tuple[Hashable, ...], width: int
) -> str:
    start, texts = json.loads(line)
    scores = _opened(open_model, *arguments).label_scores(texts)
    return json.dumps([start, scores[:, :width].tolist()])


@functools.lru_cache(maxsize=1)
def _opened(open_model: Callable[..., BatchScorer], *arguments: Hashable) -> BatchScorer:
    return open_model(*arguments)
