"""Downloads Civil Comments, and keeps each of its splits as a file."""

import collections
import contextlib
import csv
import io
import shutil
import sys
import zipfile
import zlib
from pathlib import Path, PurePath

import tqdm

from rdi_tf.data.columns import label_role
from rdi_tf.data.comments import SPLIT_NAMES
from rdi_tf.defaults import CIVIL_COMMENTS_URL
from rdi_tf.errors import InputError
from rdi_tf.storage import files
from rdi_tf.storage.atomic import staged
from rdi_tf.tasks.toxicity.download import download

_MEMBER = "civil_comments.csv"
_LEFT_OUT = "left_out"
# As TensorFlow Datasets records it. A copy elsewhere may have been packed again, and has none.
_SHA256 = {CIVIL_COMMENTS_URL: "89a60573acbbfaf189b2c77278115eefcbc1654dbd8235dd8fbecc1b83f1585c"}
_OTHER_WAYS = (
    "Pass --url with a copy of the archive, or download all_data.csv from Kaggle's 'Jigsaw "
    "Unintended Bias in Toxicity Classification' and pass it as --train."
)


def fetch(url: str = CIVIL_COMMENTS_URL) -> Path:
    """Returns the cache's folder, and fills it first unless it is whole. `url` may be a file."""
    folder = files.cache(files.CIVIL_COMMENTS)
    if files.is_cached(files.CIVIL_COMMENTS):
        return folder
    with staged(folder) as draft:
        target = draft.with_name("zip")
        path = download(url, target, flag="--url", advice=_OTHER_WAYS, sha256=_SHA256.get(url))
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
            cells = dict(zip(header, row, strict=False))
            split = SPLIT_NAMES.get(cells.get("split", ""), _LEFT_OUT)
            if not all(cells.get(name) for name in labels):
                split = _LEFT_OUT
            writers[split].writerow(row)
            counts[split] += 1
    if counts[_LEFT_OUT] == counts.total():
        raise ValueError(f"no row of {_MEMBER} has both a split and a label")
    return counts[_LEFT_OUT]
