"""Gets the files of a public data set."""

import os
from pathlib import Path

import pooch
import tqdm

from rdi_tf.defaults import TIMEOUT
from rdi_tf.errors import InputError

_TRIES = 3


def download(url: str, target: Path, *, flag: str, advice: str, sha256: str | None = None) -> str:
    """Saves `url` as `target`, and returns that path. A `url` that is a file is returned as it is.

    Errors name the `flag` that gave the address, or end with `advice` on other ways to the data.
    """
    if os.path.isfile(url):
        return url
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{flag} is {url}; it must be a file, or start with https:// or http://.")
    try:
        return _retrieve(url, target, sha256, _TRIES)
    except (OSError, ValueError) as error:  # The second is a wrong checksum.
        raise OSError(f"cannot download {url}: {str(error).rstrip('.')}. {advice}") from error


def _retrieve(url: str, target: Path, sha256: str | None, tries: int) -> str:
    try:
        with tqdm.tqdm(desc="Downloading", total=1, unit="B", unit_scale=True) as bar:
            getter = pooch.HTTPDownloader(bar, chunk_size=2**20, timeout=TIMEOUT)
            return str(pooch.retrieve(url, sha256, target.name, target.parent, downloader=getter))
    except OSError as error:
        lost = getattr(error, "response", True) is None  # Not a refusal, nor a fault of the disk.
        if not lost or tries == 1:
            raise
    return _retrieve(url, target, sha256, tries - 1)
