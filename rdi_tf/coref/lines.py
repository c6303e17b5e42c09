"""Reads a text file whose faults are named by line."""

import io

from rdi_tf.data import files
from rdi_tf.errors import InputError


def numbered_lines(name: str, encoding: str) -> list[tuple[int, str]]:
    """Each line with its number, and without its ending."""
    try:
        with io.TextIOWrapper(files.open_bytes(name), encoding) as stream:
            return list(enumerate(stream.read().removeprefix("\ufeff").split("\n"), 1))
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{name}: this is not {encoding} text ({error}). Name its encoding with --encoding."
        ) from error
