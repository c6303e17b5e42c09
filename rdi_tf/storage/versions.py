"""TF Serving's layout of exports: one folder for each version, named by an integer."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from rdi_tf.storage import files
from rdi_tf.storage.folders import staged
from rdi_tf.storage.mirror import mirrored

EXTRAS = "assets.extra"
FACTS = f"{EXTRAS}/rdi_tf.json"


def versions(folder: Path) -> dict[int, Path]:
    """The version folders in `folder`, which need not exist."""
    return {int(path.name): path for path in folder.glob("*") if path.name.isdecimal()}


def next_version(folder: Path) -> Path:
    """Where the next version in `folder` goes."""
    return folder / str(max(versions(folder), default=0) + 1)


def names_in(folder: files.Name) -> list[str]:
    """What `folder` holds, which need not exist, apart from unfinished writing."""
    with files.file_system(folder) as (system, path):
        found = system.ls(path, detail=False) if system.isdir(path) else []
    inside = (name.rstrip("/") for name in found if name.rstrip("/") != path.rstrip("/"))
    return [name for at in inside if not (name := Path(at).name).startswith(".writing-")]


def new_version(folder: files.Name) -> str | Path:
    """Where the next version goes: a `Path`, or an address."""
    number = max((int(name) for name in names_in(folder) if name.isdecimal()), default=0) + 1
    if files.is_remote(folder):
        return f"{str(folder).rstrip('/')}/{number}"
    return Path(str(folder).removeprefix("file://"), str(number))


@contextlib.contextmanager
def writing(version: str | Path) -> Iterator[Path]:
    """Yields a local path whose content becomes `version` once it is whole."""
    with mirrored(version) as local, staged(local) as draft:
        yield draft
