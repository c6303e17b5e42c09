"""Scores text on Apache Beam, so that a runner can spread the work over processes or machines."""

import argparse
import contextlib
import functools
import json
import shlex
import shutil
import tempfile
import uuid
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
import numpy as np
from apache_beam.io.filesystems import FileSystems
from apache_beam.runners.portability.portable_runner import PortableRunner

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.scoring.scorer import BatchScorer, indexable


def pipeline_options(given: str | None) -> beam.options.pipeline_options.PipelineOptions:
    """Parses options as Beam's own command line does, and refuses those that it would drop."""
    try:
        # Beam's default runner tries to download a binary.
        words = ["--runner=FnApiRunner", *shlex.split(given or "")]
        options = beam.options.pipeline_options.PipelineOptions(words)
        runner = beam.runners.create_runner(options.get_all_options(drop_default=True)["runner"])
        parsers: list[argparse.ArgumentParser] = []
        known = options.get_all_options(add_extra_args_fn=parsers.append)
        _, unknown = parsers[0].parse_known_args(words)
        # Flink's and Spark's job servers have options of their own, which only they can check.
        if unknown and not isinstance(runner, PortableRunner):
            raise ValueError(f"Beam has no option {unknown[0]}.")
        here = known["environment_type"] == "LOOPBACK" or "FnApi" in type(runner).__name__
        if not (known["temp_location"] or here or "Direct" in type(runner).__name__):
            raise ValueError("its workers need a --temp_location that they can reach.")
        if known["temp_location"]:
            FileSystems.get_filesystem(known["temp_location"])
    except (ValueError, ImportError, SystemExit) as error:
        raise InputError(f"--beam-options {given!r} cannot be used: {error}") from error
    return options


@contextlib.contextmanager
def shared_folder(given: str | None) -> Iterator[str]:
    """Makes a temporary folder that workers can reach, inside any `--temp_location`."""
    options = pipeline_options(given)
    parent = options.get_all_options().get("temp_location")
    if not parent:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
        return
    FileSystems.set_options(options)  # They hold the credentials of some file systems.
    folder = FileSystems.join(parent, f"rdi_tf-{uuid.uuid4().hex}")
    FileSystems.mkdirs(folder)
    try:
        yield folder
    finally:
        # With a slash, Beam deletes what is in a folder, which in a bucket is all there is.
        FileSystems.delete([folder + "/" if FileSystems.get_scheme(folder) else folder])


def copy_out(folder: str, target: Path) -> None:
    """Copies the files of a shared folder into the local folder `target`.

    Beam reads them, since fsspec lacks some of Beam's schemes.
    """
    (matches,) = FileSystems.match([FileSystems.join(folder, "*")])
    for name in (match.path for match in matches.metadata_list):
        copy = target / FileSystems.split(name)[1]
        with FileSystems.open(name) as source, copy.open("wb") as file:
            shutil.copyfileobj(source, file)


_ROWS_A_FILE = 1000


class BeamScorer(BatchScorer):
    """Sends texts to the workers through a shared folder, and gets their scores back the same way.

    Each worker calls `open_model(*arguments)` once. It must be a function at the top level of a
    module, and the arguments must be hashable. `options` are Beam's own.
    """

    def __init__(
        self, options: str, open_model: Callable[..., BatchScorer], *arguments: Hashable
    ) -> None:
        pipeline_options(options)
        self._options, self._open_model, self._arguments = options, open_model, arguments

    @functools.cached_property
    def labels(self) -> Sequence[str]:  # type: ignore[override]
        """The model's labels. It is opened in this process too, to learn them."""
        return self._open_model(*self._arguments).labels

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. Each worker's model batches as it was opened to."""
        rows, width = indexable(texts), max(len(self.labels), 1)
        scores = np.full((len(rows), width), np.nan)
        starts = range(0, len(rows), _ROWS_A_FILE)
        with shared_folder(self._options) as folder:
            names = [FileSystems.join(folder, str(start)) for start in starts]
            for start, name in zip(starts, names, strict=True):
                _write(f"{name}.texts", list(rows[start : start + _ROWS_A_FILE]))
            # Dask's runner cannot run Beam's own file sources, so the elements are names of files.
            with beam.Pipeline(options=pipeline_options(self._options)) as pipeline:
                _ = (
                    pipeline
                    | beam.Create(names)
                    | beam.Map(_score, self._open_model, self._arguments, width)
                )
            for start, name in zip(starts, names, strict=True):
                scores[start : start + _ROWS_A_FILE] = _read(f"{name}.scores")
        return scores


def _score(
    name: str, open_model: Callable[..., BatchScorer], arguments: tuple[Hashable, ...], width: int
) -> None:
    scores = _opened(open_model, *arguments).label_scores(_read(f"{name}.texts"))
    _write(f"{name}.scores", scores[:, :width].tolist())


def _read(name: str) -> Any:
    with FileSystems.open(name) as stream:
        return json.loads(stream.read())


def _write(name: str, value: Any) -> None:
    with FileSystems.create(name) as stream:
        stream.write(json.dumps(value).encode())


@functools.lru_cache(maxsize=1)
def _opened(open_model: Callable[..., BatchScorer], *arguments: Hashable) -> BatchScorer:
    return open_model(*arguments)
