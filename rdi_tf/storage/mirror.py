"""Lets a job write to a bucket: it works on a local copy, and what it finishes is sent back."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from rdi_tf.storage import files

_open: list["_Mirror"] = []
_PART = ".rdi_tf-part"
# A bucket cannot rename a folder, so the files that mark one as whole arrive last and leave first.
_MARKS = ("saved_model.pb", "run.json", "started.json")


@contextlib.contextmanager
def mirrored(name: files.Name) -> Iterator[Path]:
    """Yields `name` itself, or for a remote file or folder a local copy to read and write."""
    if not files.is_remote(path := str(name).removeprefix("file://")):
        yield Path(path)
        return
    with tempfile.TemporaryDirectory() as folder:
        mirror = _Mirror(str(name).rstrip("/"), Path(folder))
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
    def __init__(self, remote: str, folder: Path) -> None:
        self._parent, _, name = remote.rpartition("/")
        self._folder, self.root = folder, folder / name
        files.download(remote, self.root)
        self._sent = self._state()
        for path in sorted(self.root.rglob("*"), reverse=True):  # What a kill leaves behind.
            if path.name.endswith(_PART):
                path.unlink()
            elif path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def send(self) -> None:
        now = self._state()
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
        self._sent = now

    def _state(self) -> dict[str, tuple[int, int, int]]:
        found = (Path(at, name) for at, _, names in os.walk(self._folder) for name in names)
        return {
            path.relative_to(self._folder).as_posix(): (stat.st_ino, stat.st_mtime_ns, stat.st_size)
            for path in found
            if ".writing-" not in str(path) and (stat := path.stat())
        }


def _rank(name: str) -> tuple[list[bool], str]:
    return [name.endswith(mark) for mark in reversed(_MARKS)], name
