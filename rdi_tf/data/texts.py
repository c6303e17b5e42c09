"""A column of text that stays on disk, so that memory does not grow with a file's size."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np

from rdi_tf.defaults import CHUNK_ROWS


class Texts:
    """Indexed like an array of strings, in any order. Selecting rows reads none of them.

    The file has no name, so it goes when the process does, however that ends.
    """

    def __init__(self, file: IO[bytes], starts: np.ndarray, sizes: np.ndarray) -> None:
        self._file, self._starts, self.sizes = file, starts, sizes

    @classmethod
    def of(cls, chunks: Iterable[Iterable[str]]) -> "Texts":
        """Writes each chunk of strings in turn to a temporary file."""
        file, sizes = tempfile.TemporaryFile(), [np.zeros(0, np.int32)]  # noqa: SIM115
        for chunk in chunks:
            encoded = [text.encode() for text in chunk]
            file.write(b"".join(encoded))
            sizes.append(np.fromiter(map(len, encoded), np.int32))
        file.flush()
        joined = np.concatenate(sizes)
        return cls(file, np.cumsum(joined, dtype=np.int64) - joined, joined)

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.sizes)

    def __getitem__(self, rows: Any) -> Any:
        """One string, or the `Texts` of a mask, positions or slice."""
        if isinstance(rows, int | np.integer):
            return os.pread(self._file.fileno(), self.sizes[rows], self._starts[rows]).decode()
        return Texts(self._file, self._starts[rows], self.sizes[rows])

    def __iter__(self) -> Iterator[str]:
        """Reads the strings one by one."""
        for first in range(0, len(self), CHUNK_ROWS):
            rows = slice(first, first + CHUNK_ROWS)
            places = zip(self.sizes[rows].tolist(), self._starts[rows].tolist(), strict=True)
            for size, start in places:
                yield os.pread(self._file.fileno(), size, start).decode()

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets a file of its own."""
        return Texts.of, ([list(self)],)


def sizes_of(texts: Iterable[str]) -> np.ndarray:
    """The bytes in each of `texts`."""
    if isinstance(texts, Texts):
        return texts.sizes
    return np.fromiter((len(text.encode()) for text in texts), np.int32)
