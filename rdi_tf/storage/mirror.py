"""Lets a job write to a bucket: it works on a local copy, and what it finishes is sent back."""

import contextlib
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from rdi_tf.errors import InputError
from rdi_tf.storage import files

_open: list["_Mirror"] = []
PART = ".rdi_tf-part"
# A bucket cannot rename a folder, so the files that mark one as whole arrive last and leave first.
_MARKS = ("saved_model.pb", "run.json", "debias.json", "started.json")


@contextlib.contextmanager
def mirrored(
    name: files.Name, *, watched: Sequence[str] = (), read_only: bool = False, download: bool = True
) -> Iterator[Path]:
    """Yields `name` itself, or for a remote file or folder a local copy to read and write.

    Nothing more is sent once someone else has written one of the `watched` files in it.
    """
    if not files.is_remote(path := str(name).removeprefix("file://")):
        yield Path(path)
        return
    _check_bucket(path)
    with tempfile.TemporaryDirectory() as folder:
        mirror = _Mirror(str(name).rstrip("/"), Path(folder), watched, download)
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


def _check_bucket(address: str) -> None:
    """Refuses a mistyped S3 bucket before any work. A key need not be allowed to ask."""
    with files.file_system(address) as (system, path), contextlib.suppress(PermissionError):
        try:
            if "s3" in system.protocol:
                system.info(path.partition("/")[0])
        except FileNotFoundError as error:
            raise InputError(f"{address}: there is no such bucket.") from error


def send_changes() -> None:
    """Brings every open mirror's remote side up to date."""
    for mirror in _open:
        mirror.send()


def lasting_name(path: Path) -> str:
    """The absolute name of `path`, or its address if it is in a mirror's local copy."""
    for mirror in _open:
        if path.is_relative_to(mirror.root):
            return mirror.address_of(path)
    return str(path.resolve())


class _Mirror:
    def __init__(self, remote: str, folder: Path, watched: Sequence[str], download: bool) -> None:
        self._remote, self._watched = remote, watched
        self._folder, self.root = folder, folder / remote.rpartition("/")[2]
        self._known = self._read_watched()
        if download:
            files.download(remote, self.root)
        self._sent = self._state()
        for path in sorted(self.root.rglob("*"), reverse=True):  # What a kill leaves behind.
            if path.name.endswith(PART):
                path.unlink()
            elif path.is_dir() and not any(path.iterdir()):
                path.rmdir()

    def address_of(self, path: Path) -> str:
        return self._remote + str(path).removeprefix(str(self.root))

    def send(self) -> None:
        now = self._state()
        if now == self._sent:
            return
        if self._read_watched() - self._known:
            raise InputError(
                f"{self._remote}: another job has written there, so this one stopped. Choose "
                "another --out."
            )
        own = [name for name in self._watched if (self.root / name).is_file()]
        self._known |= {(self.root / name).read_bytes() for name in own}
        changed = [name for name in now if now[name] != self._sent.get(name)]
        with files.file_system(self._remote) as (system, root):
            for name in sorted(changed, key=_rank):
                target = root + name
                if "s3" not in system.protocol:  # There it would create a mistyped bucket.
                    system.makedirs(target.rpartition("/")[0], exist_ok=True)
                system.put_file(f"{self.root}{name}", target + PART)
                system.mv(target + PART, target)
            for name in sorted(self._sent.keys() - now.keys(), key=_rank, reverse=True):
                if system.exists(root + name):
                    system.rm_file(root + name)
                for folder in (f"{root}{parent}" for parent in Path(name).parents[:-1]):
                    if system.isdir(folder) and not system.ls(folder):
                        system.rmdir(folder)
        self._sent = now

    def _read_watched(self) -> set[bytes]:
        with files.file_system(self._remote) as (system, root):
            paths = [f"{root}/{name}" for name in self._watched]
            return {system.cat_file(path) for path in paths if system.exists(path)}

    def _state(self) -> dict[str, tuple[int, int, int]]:
        """What tells each file's versions apart, by the part of its path that follows the root."""
        found = (Path(at, name) for at, _, names in os.walk(self._folder) for name in names)
        return {
            str(path).removeprefix(str(self.root)): (stat.st_ino, stat.st_mtime_ns, stat.st_size)
            for path in found
            if ".writing-" not in str(path) and (stat := path.stat())
        }


def _rank(name: str) -> tuple[list[bool], str]:
    return [name.endswith(mark) for mark in reversed(_MARKS)], name
