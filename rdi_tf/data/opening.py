"""Opens a file as bytes or as lines, whatever it is packed in."""

import bz2
import codecs
import contextlib
import functools
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO, Any

import pyarrow as pa
import webencodings
from backports import zstd

from rdi_tf.data.table import quoted
from rdi_tf.errors import InputError
from rdi_tf.storage import files

# Reddit's dumps refer up to 2 GB back, which Zstandard allows only when asked.
_open_zstd = functools.partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
_PACKERS: dict[str, Any] = {
    ".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": _open_zstd, ".zstd": _open_zstd,
}  # fmt: skip
_JSON_START = re.compile(rb'[\s\[]*\{\s*"(\\.|[^"\\])*"\s*:')
_NAMED_FORMATS = ("jsonl", "xlsx", "parquet", "tfrecord")
MOST_LINE = 100_000_000
_ALWAYS_UNPACKED, _MOST_RATIO = 100_000_000, 200
_SAME_AS = {"ndjson": "jsonl", "json": "jsonl", "tfrecords": "tfrecord", "xlsm": "xlsx"}
_DAMAGE = (
    OSError, EOFError, KeyError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowInvalid,
    zstd.ZstdError,
)  # fmt: skip


def file_format(path: files.Name) -> str:
    """The extension that says what `path` holds, looking past `.gz` and a shard number."""
    name = re.sub(r"(-\d+-of-\d+)?(\.gz)?$", "", PurePath(path).name.lower(), count=1)
    extension = PurePath(name).suffix.lstrip(".")
    return _SAME_AS.get(extension, extension)


def format_inside(name: str) -> str:
    """The format of what `unpacked` gives. JSON and Parquet are known under any name."""
    kind = file_format(re.sub(r"(?i)\.(bz2|xz|zstd?)$", "", name))
    with reading(name):
        if kind == "zip":
            with files.open_bytes(name) as data, zipfile.ZipFile(data) as archive:
                kind = file_format(_member(archive, name))
        if kind in _NAMED_FORMATS:
            return kind
        with unpacked(name, checked=False) as data:
            start = data.read(4096)
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    # The bytes left out are those of byte-order marks, and the zeros of UTF-16.
    return "jsonl" if _JSON_START.match(start.translate(None, b"\0\xef\xbb\xbf\xfe\xff")) else kind


@contextlib.contextmanager
def unpacked(name: str, *, checked: bool = True) -> Iterator[IO[bytes]]:
    """The bytes of a file, or of the one that it packs. If `checked`, their number is limited."""
    suffix = PurePath(name).suffix.lower()
    with contextlib.ExitStack() as stack:
        data = packed = stack.enter_context(files.open_bytes(name))
        size = packed.seek(0, io.SEEK_END)
        packed.seek(0)
        if suffix == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(data))
            try:
                data = stack.enter_context(archive.open(_member(archive, name)))
            except RuntimeError as error:  # It has a password, or a method that Python lacks.
                raise InputError(f"{name}: {error}. Unpack it first.") from error
        elif suffix in _PACKERS:
            data = stack.enter_context(_PACKERS[suffix](data))
        if checked and data is not packed:
            _check_size(data, size, name)
        yield data


def _check_size(data: IO[bytes], packed: int, name: str) -> None:
    """Unpacks the stream once, keeping nothing, and goes back to its start."""
    size = 0
    while part := data.read(2**22):
        check_unpacked(size := size + len(part), packed, name)
    data.seek(0)


def check_unpacked(size: int, packed: int, name: str) -> None:
    """Refuses a file that unpacks to far more than any real table would."""
    if size > max(_ALWAYS_UNPACKED, _MOST_RATIO * packed):
        raise InputError(
            f"{name}: it unpacks to over {_MOST_RATIO} times its size, the limit for anything over "
            f"{_ALWAYS_UNPACKED // 10**6} MB. If that is right, unpack it first."
        )


@contextlib.contextmanager
def open_text(name: str, encoding: str) -> Iterator[Callable[[], IO[str]]]:
    """Yields a function that gives the text from its start. A byte-order mark wins."""
    with unpacked(name) as data:
        try:
            given = webencodings.Encoding(encoding, codecs.lookup(encoding))
            if "32" not in given.codec_info.name:  # The web has no UTF-32, whose mark starts alike.
                encoding = webencodings.decode(data.read(3), given, "ignore")[1].codec_info.name
            stream = io.TextIOWrapper(data, encoding, newline="")
        except LookupError as error:
            raise InputError(
                f"--encoding {encoding!r} is not an encoding that Python knows."
            ) from error

        def from_start() -> IO[str]:
            stream.seek(0)
            marks = len(start := stream.read(4)) - len(start.lstrip("\N{BYTE ORDER MARK}"))
            stream.seek(0)
            stream.read(marks)
            return stream

        yield from_start


@contextlib.contextmanager
def open_lines(name: str, encoding: str) -> Iterator[Callable[[], Iterator[str]]]:
    """Yields a function that gives the lines of `open_text` from the start."""

    def lines() -> Iterator[str]:
        for line in iter(functools.partial(from_start().readline, MOST_LINE + 1), ""):
            if len(line) > MOST_LINE:
                raise InputError(f"{name}: a line has over {MOST_LINE:,} characters, the limit.")
            yield line

    with open_text(name, encoding) as from_start:
        yield lines


@contextlib.contextmanager
def reading(name: str, encoding: str = "utf-8") -> Iterator[None]:
    """Turns what libraries raise for a damaged file into an `InputError`."""
    try:
        yield
    except UnicodeError as error:
        raise InputError(
            f"{name}: this is not {encoding} text ({error}). Name its encoding with --encoding, "
            "such as cp1252 or utf-16."
        ) from error
    except _DAMAGE as error:
        kind = file_format(name) or "text"
        raise InputError(f"{name}: cannot be read as {kind}: {error}") from error


def _member(archive: zipfile.ZipFile, name: str) -> str:
    """The one file in `archive`, apart from the hidden ones that macOS adds."""
    found = [own for own in archive.namelist() if not re.search(r"/$|(^|/)\.[^./][^/]*$", own)]
    if len(found) != 1:
        held = f"{quoted(found)}. Unpack the one that you mean" if found else "no file"
        raise InputError(f"{name}: it holds {held}.")
    return found[0]
