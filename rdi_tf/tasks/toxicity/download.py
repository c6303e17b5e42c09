"""Gets the files of a public data set."""

import os
from pathlib import Path

import pooch
import tqdm

from rdi_tf.defaults import TIMEOUT
from rdi_tf.errors import InputError


def download(url: str, target: Path, *, flag: str, advice: str, sha256: str | None = None) -> str:
    """Saves `url` as `target`, and returns that path. A `url` that is a file is returned as it is.

    Errors name the `flag` that gave the address, or end with `advice` on other ways to the data.
    """
    if os.path.isfile(url):
        return url
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{flag} is {url}; it must be a file, or start with https:// or http://.")
    try:
        with tqdm.tqdm(desc="Downloading", total=1, unit="B", unit_scale=True) as bar:
            getter = pooch.HTTPDownloader(bar, chunk_size=2**20, timeout=TIMEOUT)
            return str(pooch.retrieve(url, sha256, target.name, target.parent, downloader=getter))
    except (OSError, ValueError) as error:  # The second is a wrong checksum.
        raise OSError(f"cannot download {url}: {str(error).rstrip('.')}. {advice}") from error
