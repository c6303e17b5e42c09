"""Downloads Civil Comments or DynaHate, and keeps each split as a file."""

import collections
import contextlib
import csv
import io
import os
import re
import shutil
import sys
import zipfile
import zlib
from pathlib import Path, PurePath

import numpy as np
import pandas as pd
import pooch
import scipy.sparse
import tqdm

from rdi_tf.data import cells
from rdi_tf.data.comments import SPLIT_NAMES
from rdi_tf.data.read import read_table
from rdi_tf.data.table import label_role, published
from rdi_tf.data.write import write_table
from rdi_tf.defaults import CIVIL_COMMENTS_URL, DYNAHATE_URL, HATECHECK_URL, TIMEOUT
from rdi_tf.errors import InputError
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.storage import files
from rdi_tf.storage.folders import staged

_TRIES = 3


def _download(url: str, target: Path, flag: str, advice: str = "") -> str:
    """Saves `url` as `target`, and returns that path. A `url` that is a file is returned as it is.

    Errors name the `flag` that gave the address, or end with `advice` on other ways to the data.
    """
    if os.path.isfile(url):
        return url
    if not url.startswith(("http://", "https://")):
        raise InputError(f"{flag} is {url}; it must be a file, or start with https:// or http://.")
    advice = advice or f"Pass {flag} with a copy of the file."
    try:
        return _retrieve(url, target, _SHA256.get(url), _TRIES)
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


_MEMBER = "civil_comments.csv"
_LEFT_OUT = "left_out"
# As TensorFlow Datasets records it. A copy elsewhere may have been packed again, and has none.
_SHA256 = {CIVIL_COMMENTS_URL: "89a60573acbbfaf189b2c77278115eefcbc1654dbd8235dd8fbecc1b83f1585c"}
_OTHER_WAYS = (
    "Pass --url with a copy of the archive, or download all_data.csv from Kaggle's 'Jigsaw "
    "Unintended Bias in Toxicity Classification' and pass it as --train."
)


def fetch_civil_comments(url: str = CIVIL_COMMENTS_URL) -> Path:
    """Returns the cache's folder, and fills it first unless it is whole. `url` may be a file."""
    folder = files.cache(files.CIVIL_COMMENTS)
    if files.is_cached(files.CIVIL_COMMENTS):
        return folder
    with staged(folder) as draft:
        path = _download(url, draft.with_name("zip"), "--url", _OTHER_WAYS)
        draft.mkdir()
        try:
            with zipfile.ZipFile(path) as archive:
                left_out = _split(archive, draft)
        except (zipfile.BadZipFile, zlib.error, csv.Error, ValueError) as error:
            raise InputError(f"{url}: this is not the Civil Comments archive: {error}") from error
        shutil.rmtree(folder, ignore_errors=True)
    if left_out:
        place = folder / f"{_LEFT_OUT}.csv"
        print(f"{left_out:,} rows have no split or no label. They are in {place}.", file=sys.stderr)
    return folder


def _split(archive: zipfile.ZipFile, folder: Path) -> int:
    """Writes a file for each split, and one for the rows that are of no use. Counts those."""
    names = [name for name in archive.namelist() if PurePath(name).name == _MEMBER]
    if not names:
        raise ValueError(f"it has no {_MEMBER}")
    counts: collections.Counter[str] = collections.Counter()
    with contextlib.ExitStack() as stack:
        text = stack.enter_context(
            io.TextIOWrapper(archive.open(names[0]), "utf-8-sig", newline="")
        )
        rows = csv.reader(text)
        header = next(rows, [])
        labels = [name for name in header if name in label_role(None).keys]
        writers = {}
        for split in (*files.SPLITS, _LEFT_OUT):
            file = (folder / f"{split}.csv").open("w", encoding="utf-8", newline="")
            writers[split] = csv.writer(stack.enter_context(file))
            writers[split].writerow(header)
        for row in tqdm.tqdm(filter(None, rows), "Unpacking", unit="row"):
            fields = dict(zip(header, row, strict=False))
            split = SPLIT_NAMES.get(fields.get("split", ""), _LEFT_OUT)
            if not all(fields.get(name) for name in labels):
                split = _LEFT_OUT
            writers[split].writerow(row)
            counts[split] += 1
    if counts[_LEFT_OUT] == counts.total():
        raise ValueError(f"no row of {_MEMBER} has both a split and a label")
    return counts[_LEFT_OUT]


def fetch_dynahate(url: str = DYNAHATE_URL, hatecheck_url: str = HATECHECK_URL) -> Path:
    """Returns the cache's folder, and fills it first unless it is whole. A URL may be a file.

    No column marks the rows that are also in HateCheck, so they are found by their text.
    """
    folder = files.cache(files.DYNAHATE)
    if files.is_cached(files.DYNAHATE):
        return folder
    with staged(folder) as draft:
        whole = _read(_download(url, draft.with_name("DynaHate.csv"), "--url"))
        suite = _download(hatecheck_url, draft.with_name("HateCheck.csv"), "--hatecheck-url")
        cases = set(map(_normalised, read_hatecheck(suite, "utf-8").text))
        rows = whole[~whole["text"].map(_normalised).isin(cases)]
        rows = rows.assign(pair=rows["pair"].astype(str).where(rows.duplicated("pair", False), ""))
        draft.mkdir()
        for split in files.SPLITS:
            part = rows.loc[rows["split"] == split, ["text", "label", "pair", "split"]]
            write_table(part, draft / f"{split}.csv", verbatim=True)
        shutil.rmtree(folder, ignore_errors=True)
    print(
        f"Kept {len(rows):,} rows, and dropped {len(whole) - len(rows):,} that are in HateCheck. "
        f"Moved {rows['moved'].sum():,} to the split of their original, to keep pairs together.",
        file=sys.stderr,
    )
    return folder


def _read(path: str) -> pd.DataFrame:
    """Every row, with the number of its `pair`, and in the `split` of that pair's original."""
    table = read_table(path, published("text"))
    text, label, split, level, own, matched = (
        published(name).require(list(table.frame.columns), table.source)
        for name in ("text", "label", "split", "level", "acl.id", "acl.id.matched")
    )
    ids = pd.Index(cells.texts(table, own))
    if ids.has_duplicates:
        raise InputError(f"{table.place(int(np.argmax(ids.duplicated())))}: its {own} is repeated.")
    partner = ids.get_indexer(pd.Index(cells.texts(table, matched)))
    linked = np.flatnonzero(partner >= 0)
    links = scipy.sparse.coo_array((np.ones(len(linked)), (linked, partner[linked])), ids.shape * 2)
    splits = cells.words(table, split, tuple(SPLIT_NAMES), blanks=False)
    rows = pd.DataFrame(
        {
            "text": cells.texts(table, text),
            "label": cells.words(table, label, ("hate", "nothate"), blanks=False) == "hate",
            "pair": scipy.sparse.csgraph.connected_components(links, directed=False)[1],
            "split": [SPLIT_NAMES[word] for word in splits],
            "edited": cells.texts(table, level) == "perturbation",
        }
    ).astype({"label": int})
    shared = rows.sort_values("edited", kind="stable").groupby("pair")["split"].transform("first")
    return rows.assign(split=shared, moved=rows["split"].ne(shared))


def _normalised(text: str) -> str:
    """Without the case, spacing and punctuation in which two copies of a sentence may differ."""
    return re.sub(r"[\W_]", "", text.casefold())
