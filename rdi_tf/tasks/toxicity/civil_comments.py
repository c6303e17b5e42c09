"""Downloads Civil Comments, and keeps each of its splits as a file."""

import contextlib
import csv
import http.client
import io
import shutil
import tempfile
import urllib.request
import zipfile
import zlib
from pathlib import Path, PurePath
from typing import IO

import tqdm

from rdi_tf.data.comments import SPLIT_NAMES
from rdi_tf.defaults import CIVIL_COMMENTS_URL, TIMEOUT
from rdi_tf.errors import InputError
from rdi_tf.storage import files
from rdi_tf.storage.atomic import staged

_MEMBER = "civil_comments.csv"


def fetch(url: str = CIVIL_COMMENTS_URL) -> Path:
    """Returns the cache's folder, and fills it first unless it is whole."""
    folder = files.cache()
    if all((folder / f"{split}.csv").is_file() for split in files.SPLITS):
        return folder
    with staged(folder) as draft, tempfile.TemporaryFile(dir=draft.parent) as archive:
        _download(url, archive)
        draft.mkdir()
        try:
            _split(zipfile.ZipFile(archive), draft)
        except (zipfile.BadZipFile, zlib.error, csv.Error, ValueError) as error:
            raise InputError(f"{url}: this is not the Civil Comments archive: {error}") from error
        shutil.rmtree(folder, ignore_errors=True)
    return folder


def _download(url: str, archive: IO[bytes]) -> None:
    if not url.startswith(("http://", "https://")):
        raise InputError(f"--url is {url}; it must start with https:// or http://.")
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT) as reply:
            size = reply.length
            with tqdm.tqdm.wrapattr(reply, "read", total=size, desc="Downloading") as stream:
                shutil.copyfileobj(stream, archive)
    except (OSError, http.client.HTTPException) as error:
        raise OSError(f"cannot download {url}: {error}") from error
    if size and archive.tell() < size:
        raise OSError(f"cannot download {url}: it stopped at {archive.tell():,} of {size:,} bytes.")


def _split(archive: zipfile.ZipFile, folder: Path) -> None:
    names = [name for name in archive.namelist() if PurePath(name).name == _MEMBER]
    if not names:
        raise ValueError(f"it has no {_MEMBER}")
    with contextlib.ExitStack() as stack:
        text = stack.enter_context(
            io.TextIOWrapper(archive.open(names[0]), "utf-8-sig", newline="")
        )
        rows = csv.reader(text)
        header = next(rows, [])
        column, writers = header.index("split"), {}
        for split in files.SPLITS:
            file = (folder / f"{split}.csv").open("w", encoding="utf-8", newline="")
            writers[split] = csv.writer(stack.enter_context(file))
            writers[split].writerow(header)
        for number, row in enumerate(tqdm.tqdm(rows, "Unpacking", unit="row"), 2):
            split = SPLIT_NAMES.get("".join(row[column : column + 1]), "")
            if row and not split:
                raise ValueError(f"row {number} of {_MEMBER} is in no known split")
            if row:
                writers[split].writerow(row)
