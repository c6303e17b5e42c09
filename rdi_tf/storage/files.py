"""Finds and opens files, here or at any address that `tf.io.gfile` knows, such as a bucket.

A plain path needs no TensorFlow, so a fault in a local file is reported without waiting for it.
"""

import atexit
import contextlib
import glob
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from rdi_tf.errors import InputError

CIVIL_COMMENTS = "civil-comments"
SPLITS = ("train", "validation", "test")
# The schemes left out are those of model hubs and servers.
_ADDRESS = re.compile(r"(?!hf:|kaggle:|modelscope:|https?:)[a-z][a-z0-9]+://")
_FETCHED = re.compile(rf"{CIVIL_COMMENTS}(?::({'|'.join(SPLITS)}))?")

Name = str | os.PathLike[str]


def is_remote(name: Name) -> bool:
    """Whether `name` is an address for `tf.io.gfile`."""
    return bool(_ADDRESS.match(str(name)))


def is_fetched(name: Name) -> bool:
    """Whether `name` stands for data that `rdi-tf fetch` downloads."""
    return bool(_FETCHED.fullmatch(str(name))) and not os.path.isfile(name)


def cache() -> Path:
    """Where `rdi-tf fetch` keeps Civil Comments."""
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rdi_tf")
    return Path(os.environ.get("RDI_TF_CACHE") or usual, CIVIL_COMMENTS)


@contextlib.contextmanager
def gfile() -> Iterator[Any]:
    """Yields `tf.io.gfile`, and turns TensorFlow's errors of file systems into `OSError`."""
    import tensorflow as tf

    try:
        yield tf.io.gfile
    except tf.errors.OpError as error:
        raise OSError(error.message) from error


def is_folder(name: Name) -> bool:
    """Whether `name` is a folder, wherever it is."""
    if not is_remote(name):
        return os.path.isdir(name)
    with gfile() as remote:
        return bool(remote.isdir(name))


def expand(name: Name) -> list[str]:
    """The files that a path, a glob or the name of fetched data stands for, in order."""
    name = str(name)
    if is_fetched(name):
        found = [cache() / f"{split}.csv" for split in name.split(":")[1:] or SPLITS]
        if not all(path.is_file() for path in found):
            raise InputError(f"{name} is not downloaded yet. Run: rdi-tf fetch {CIVIL_COMMENTS}")
        return list(map(str, found))
    if is_remote(name):
        with gfile() as remote:
            exists = remote.exists(name)
            matches = [name] if exists else remote.glob(name)
            files = [match for match in matches if not remote.isdir(match)]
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
    return io.BufferedReader(_RemoteFile(name), 2**20) if is_remote(name) else open(name, "rb")


def local(name: Name) -> str:
    """`name` itself, or for a remote file or folder a copy that lasts until Python exits."""
    if not is_remote(name):
        return str(name)
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Path(folder, str(name).rstrip("/").rpartition("/")[2])
    download(str(name), copy)
    if not copy.exists():
        raise InputError(f"{name}: no such file.")
    return str(copy)


def download(name: str, target: Path) -> None:
    """Copies a remote file or folder, if there is one."""
    with gfile() as remote:
        if remote.exists(name) and remote.isdir(name):
            target.mkdir(exist_ok=True)
            for child in remote.listdir(name):
                download(f"{name.rstrip('/')}/{child.strip('/')}", target / child.strip("/"))
        elif remote.exists(name):
            remote.copy(name, str(target), overwrite=True)


class _RemoteFile(io.RawIOBase):
    """A `GFile` with the interface that Python's readers expect."""

    def __init__(self, name: str) -> None:
        with gfile() as remote:
            self._file = remote.GFile(name, "rb")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with gfile():
            data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        self._file.seek(offset, whence)
        return int(self._file.tell())
