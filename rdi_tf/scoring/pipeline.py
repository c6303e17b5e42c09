"""Runs an Apache Beam pipeline with the user's options."""

import contextlib
import shlex
import tempfile
import uuid
from collections.abc import Iterator

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems

from rdi_tf.errors import InputError


def pipeline_options(given: str | None) -> beam.options.pipeline_options.PipelineOptions:
    """Parses options as Beam's own command line does, and refuses a runner that it lacks."""
    try:
        # Beam's default runner tries to download a binary.
        options = beam.options.pipeline_options.PipelineOptions(
            ["--runner=FnApiRunner", *shlex.split(given or "")]
        )
        beam.runners.create_runner(options.get_all_options(drop_default=True)["runner"])
    except (ValueError, ImportError, SystemExit) as error:
        raise InputError(f"--beam-options {given!r} cannot be used: {error}") from error
    return options


@contextlib.contextmanager
def shared_folder(given: str | None) -> Iterator[str]:
    """A temporary folder that the workers reach too: inside `--temp_location`, if there is one."""
    parent = pipeline_options(given).get_all_options().get("temp_location")
    if not parent:
        with tempfile.TemporaryDirectory() as folder:
            yield folder
        return
    folder = FileSystems.join(parent, f"rdi_tf-{uuid.uuid4().hex}")
    FileSystems.mkdirs(folder)
    try:
        yield folder
    finally:
        FileSystems.delete([folder + "/"])
