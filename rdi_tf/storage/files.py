"""Finds and opens files: local ones, the Hub's, and any at an address that fsspec knows."""

import atexit
import contextlib
import glob
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import fsspec

from rdi_tf.errors import InputError
from rdi_tf.storage.presets import preset_file

CIVIL_COMMENTS = "civil-comments"
DYNAHATE = "dynahate"
SPLITS = ("train", "validation", "test")
# The schemes left out are those of model hubs and servers.
_ADDRESS = re.compile(r"(?!hf:|kaggle:|modelscope:|https?:)[a-z][a-z0-9]+://")
_FETCHED = re.compile(rf"(?:{CIVIL_COMMENTS}|{DYNAHATE})(?::({'|'.join(SPLITS)}))?")

Name = str | os.PathLike[str]


def is_remote(name: Name) -> bool:
    """Whether `name` is an address in a file system, as opposed to a plain path."""
    return bool(_ADDRESS.match(str(name)))


def is_fetched(name: Name) -> bool:
    """Whether `name` stands for data that `rdi-tf fetch` downloads."""
    return bool(_FETCHED.fullmatch(str(name))) and not os.path.isfile(name)


def cache(name: str) -> Path:
    """Where `rdi-tf fetch` keeps the data set `name`."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rdi_tf")
    return Path(os.environ.get("RDI_TF_CACHE") or usual, name)


def is_cached(name: str) -> bool:
    """Whether every split of the data set `name` has been fetched."""
    return all((cache(name) / f"{split}.csv").is_file() for split in SPLITS)


@contextlib.contextmanager
def file_system(address: Name) -> Iterator[tuple[Any, str]]:
    """Yields an address's file system and its path there. Any failure becomes an `OSError`."""
    try:
        system, path = _resolve(str(address))
        system.invalidate_cache()  # Or a bucket's listing would be that of an earlier call.
        yield system, path
    except (OSError, InputError):
        raise
    except Exception as error:  # Each file system has errors of its own, with no common base.
        raise OSError(f"{address}: {error}") from error


def _resolve(address: str) -> tuple[Any, str]:
    scheme = fsspec.core.split_protocol(address)[0] or "file"
    try:
        fsspec.get_filesystem_class(scheme)
    except (ValueError, ImportError) as error:
        from rdi_tf.storage import gfile

        if not gfile.knows(scheme):
            raise InputError(f"{address}: {error}") from error
        return gfile.GFileSystem(), address.rstrip("/")
    system, path = fsspec.url_to_fs(address)
    return system, path.rstrip("/")


def is_folder(name: Name) -> bool:
    """Whether `name` is a folder, wherever it is."""
    if not is_remote(name):
        return os.path.isdir(name)
    with file_system(name) as (system, path):
        return bool(system.isdir(path))


def expand(name: Name) -> list[str]:
    """The files that a path, a glob or the name of fetched data stands for, in order."""
    name = str(name)
    if is_fetched(name):
        data, *splits = name.split(":")
        found = [cache(data) / f"{split}.csv" for split in splits or SPLITS]
        if not all(path.is_file() for path in found):
            raise InputError(f"{name} is not downloaded yet. Run: rdi-tf fetch {data}")
        return list(map(str, found))
    if is_remote(name):
        with file_system(name) as (system, path):
            exists, start = system.exists(path), name.rstrip("/").removesuffix(path)
            matches = [path] if exists else system.glob(path)
            files = [start + match for match in matches if system.isfile(match)]
    else:
        exists = os.path.exists(name)
        files = [
            match for match in ([name] if exists else glob.glob(name)) if os.path.isfile(match)
        ]
    if not files:
        raise InputError(f"{name}: {'this is not a file' if exists else 'no such file'}.")
    # Numbers in their own order, so that part-10 follows part-9.
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), file))


def open_bytes(name: str) -> IO[bytes]:
    """Opens a file to read and to seek in."""
    if not is_remote(name):
        return open(name, "rb")
    with file_system(name) as (system, path):
        file: IO[bytes] = system.open(path, "rb")
        return file


def local(name: Name) -> str:
    """Returns `name` itself, a preset's file, or a copy of a remote file or folder.

    A copy lasts until Python exits.
    """
    if not is_remote(name):
        return str(preset_file(str(name)) or name)
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, str(name).rstrip("/").rpartition("/")[2])
    download(str(name), copy)
    if not copy.exists():
        raise InputError(f"{name}: no such file.")
    return str(copy)


def download(name: str, target: Path) -> None:
    """Copies a file or a folder from an address or a plain path, if there is one."""
    with file_system(name) as (system, path):
        found = set(system.find(path))
        if system.isdir(path):
            target.mkdir(exist_ok=True)
            found.discard(path)  # Some S3 servers keep empty folders, which then list themselves.
        # In a bucket, an object whose name ends in a slash only marks a folder.
        for file in sorted(one for one in found if not one.endswith("/")):
            copy = target / PurePosixPath(file).relative_to(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            system.get_file(file, str(copy))


HUB = "hf://"


def split_label(name: str) -> tuple[str, str | None]:
    """Splits `CHECKPOINT#LABEL`, where the label is optional."""
    checkpoint, mark, label = name.rpartition("#")
    return (checkpoint, label) if mark and not Path(name).exists() else (name, None)


def split_revision(name: str) -> tuple[str, str | None]:
    """The repository of `hf://OWNER/NAME@REVISION`, and its branch, tag or commit if it has one."""
    repository, _, revision = name.removeprefix(HUB).partition("@")
    return repository, revision or None


def is_checkpoint(name: str) -> bool:
    """Whether `name` is `hf://OWNER/NAME` or a folder in Transformers' layout."""
    return name.startswith(HUB) or Path(split_label(name)[0], "config.json").is_file()
