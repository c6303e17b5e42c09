"""Dataclass fields that the command line turns into flags. `options` go to argparse."""

import dataclasses
from typing import Any


def flag(section: str, text: str, default: Any = dataclasses.MISSING, **options: Any) -> Any:
    """A flag that `--help` describes with `text`, under the heading `section`."""
    return dataclasses.field(
        default=default, metadata={"section": section, "help": text, **options}
    )


def file(text: str, default: Any = None, metavar: str = "FILE") -> Any:
    """A flag that says what to read or write."""
    return flag("files", text, default, metavar=metavar)


def column(text: str, **options: Any) -> Any:
    """A flag that names a column."""
    return flag("columns", text, None, metavar="NAME", **options)
