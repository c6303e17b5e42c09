"""Gives fsspec's interface to the file systems that only TensorFlow has, such as `ram://`."""

from typing import Any

import fsspec
from tensorflow.io import gfile


def knows(scheme: str) -> bool:
    """Whether TensorFlow, or a plug-in that has been imported, has such a file system."""
    return scheme in gfile.get_registered_schemes()


class GFileSystem(fsspec.AbstractFileSystem):
    """The few fsspec methods that we use, on TensorFlow's file systems. A path is an address."""

    exists = staticmethod(gfile.exists)
    glob = staticmethod(gfile.glob)
    rm_file = staticmethod(gfile.remove)
    rmdir = staticmethod(gfile.rmtree)

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        """The name, type and size."""
        if not gfile.exists(path):
            raise FileNotFoundError(path)
        if gfile.isdir(path):
            return {"name": path, "type": "directory", "size": 0}
        return {"name": path, "type": "file", "size": gfile.stat(path).length}

    def ls(self, path: str, detail: bool = True, **_: Any) -> list[Any]:
        """The addresses of what a folder holds, or with `detail` their `info`."""
        names = gfile.listdir(path) if self.isdir(path) else []
        inside = [f"{path}/{name.strip('/')}" for name in names]
        return [self.info(name) for name in inside] if detail else inside

    def cat_file(self, path: str, start: int = 0, end: int | None = None) -> bytes:
        """A range of a file's bytes."""
        with gfile.GFile(path, "rb") as file:
            file.seek(start)
            return bytes(file.read(-1 if end is None else end - start))

    def put_file(self, source: str, target: str) -> None:
        """Uploads a local file."""
        gfile.copy(source, target, overwrite=True)

    def mv(self, source: str, target: str) -> None:
        """Renames a file."""
        gfile.rename(source, target, overwrite=True)

    def makedirs(self, path: str, exist_ok: bool = True) -> None:
        """Makes a folder and those above it."""
        gfile.makedirs(path)
