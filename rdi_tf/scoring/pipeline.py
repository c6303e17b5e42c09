"""Runs an Apache Beam pipeline with the user's options."""

import argparse
import contextlib
import shlex
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.runners.portability.portable_runner import PortableRunner

from rdi_tf.errors import InputError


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
        if known["temp_location"]:
            FileSystems.get_filesystem(known["temp_location"])
    except (ValueError, ImportError, SystemExit) as error:
        raise InputError(f"--beam-options {given!r} cannot be used: {error}") from error
    return options


@contextlib.contextmanager
def shared_folder(given: str | None) -> Iterator[str]:
    """A temporary folder that the workers reach too: inside `--temp_location`, if there is one."""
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


def files_in(folder: str, pattern: str = "*") -> list[str]:
    """The files in a shared folder. Beam reads it, since fsspec lacks some of Beam's schemes."""
    (matches,) = FileSystems.match([FileSystems.join(folder, pattern)])
    return [match.path for match in matches.metadata_list]


def copy_out(folder: str, target: Path) -> None:
    """Copies the files of a shared folder into the local folder `target`."""
    for name in files_in(folder):
        copy = target / FileSystems.split(name)[1]
        with FileSystems.open(name) as source, copy.open("wb") as file:
            shutil.copyfileobj(source, file)
