"""Lets a job write to a bucket: it works on a local copy, and what it finishes is sent back."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from rdi_tf.errors import InputError
from rdi_tf.storage import files

_open: list["_Mirror"] = []
_PART = ".rdi_tf-part"
# A bucket cannot rename a folder, so the files that mark one as whole arrive last and leave first.
_MARKS = ("saved_model.pb", "run.json", "started.json")


@contextlib.contextmanager
def mirrored(
    name: files.Name, *, watched: Sequence[str] = (), read_only: bool = False
) -> Iterator[Path]:
    """Yields `name` itself, or for a remote file or folder a local copy to read and write.

    Nothing more is sent once someone else has changed one of the `watched` files in it.
    """
    if not files.is_remote(path := str(name).removeprefix("file://")):
        yield Path(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        mirror = _Mirror(str(name).rstrip("/"), Path(folder), watched)
        if read_only:
            yield mirror.root
            return
        _open.append(mirror)
        try:
            yield mirror.root
        except Exception as error:
            if error.args and isinstance(error.args[0], str):
                error.args = (error.args[0].replace(str(mirror.root), str(name)), *error.args[1:])
            raise
        finally:
            _open.remove(mirror)
            mirror.send()


def send_changes() -> None:
    """Brings every open mirror's remote side up to date."""
    for mirror in _open:
        mirror.send()


class _Mirror:
    def __init__(self, remote: str, folder: Path, watched: Sequence[str]) -> None:
        self._parent, _, name = remote.rpartition("/")
        self._folder, self.root = folder, folder / name
        self._remote, self._watched = remote, watched
        self._seen = self._read_watched()
        files.download(remote, self.root)
        self._sent = self._state()
        for path in sorted(self.root.rglob("*"), reverse=True):  # What a kill leaves behind.
            if path.name.endswith(_PART):
                path.unlink()
            elif path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def send(self) -> None:
        now = self._state()
        if now == self._sent:
            return
        if self._read_watched() != self._seen:
            raise InputError(
                f"{self._remote}: another job has written there, so this one stopped. Choose "
                "another --out."
            )
        changed = [name for name in now if now[name] != self._sent.get(name)]
        with files.gfile() as remote:
            for name in sorted(changed, key=_rank):
                target = f"{self._parent}/{name}"
                remote.makedirs(target.rpartition("/")[0])
                remote.copy(str(self._folder / name), target + _PART, overwrite=True)
                remote.rename(target + _PART, target, overwrite=True)
            for name in sorted(self._sent.keys() - now.keys(), key=_rank, reverse=True):
                if remote.exists(target := f"{self._parent}/{name}"):
                    remote.remove(target)
                for folder in Path(name).parents[:-1]:
                    there = f"{self._parent}/{folder}"
                    if remote.isdir(there) and not remote.listdir(there):
                        remote.rmtree(there)
        self._sent, self._seen = now, self._read_watched()

    def _read_watched(self) -> list[bytes]:
        paths = [f"{self._remote}/{name}" for name in self._watched]
        with files.gfile() as remote:
            return [remote.GFile(path, "rb").read() for path in paths if remote.exists(path)]

    def _state(self) -> dict[str, tuple[int, int, int]]:
        found = (Path(at, name) for at, _, names in os.walk(self._folder) for name in names)
        return {
            path.relative_to(self._folder).as_posix(): (stat.st_ino, stat.st_mtime_ns, stat.st_size)
            for path in found
            if ".writing-" not in str(path) and (stat := path.stat())
        }


def _rank(name: str) -> tuple[list[bool], str]:
    return [name.endswith(mark) for mark in reversed(_MARKS)], name
