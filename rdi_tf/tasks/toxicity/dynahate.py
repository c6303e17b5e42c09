"""Downloads DynaHate (Vidgen et al., 2021), and keeps each of its splits as contrast data."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse

from rdi_tf.data import cells as values
from rdi_tf.data.columns import published
from rdi_tf.data.comments import SPLIT_NAMES
from rdi_tf.data.read import read_table
from rdi_tf.data.write import write_table
from rdi_tf.defaults import DYNAHATE_URL, HATECHECK_URL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.storage import files
from rdi_tf.storage.atomic import staged
from rdi_tf.tasks.toxicity.download import download


def fetch(url: str = DYNAHATE_URL, hatecheck_url: str = HATECHECK_URL) -> Path:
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


def _download(url: str, target: Path, flag: str) -> str:
    return download(url, target, flag=flag, advice=f"Pass {flag} with a copy of the file.")


def _read(path: str) -> pd.DataFrame:
    """Every row, with the number of its `pair`, and in the `split` of that pair's original."""
    table = read_table(path, published("text"))
    text, label, split, level, own, matched = (
        published(name).require(list(table.frame.columns), table.source)
        for name in ("text", "label", "split", "level", "acl.id", "acl.id.matched")
    )
    ids = pd.Index(values.texts(table, own))
    if ids.has_duplicates:
        raise InputError(f"{table.place(int(np.argmax(ids.duplicated())))}: its {own} is repeated.")
    partner = ids.get_indexer(pd.Index(values.texts(table, matched)))
    linked = np.flatnonzero(partner >= 0)
    links = scipy.sparse.coo_array((np.ones(len(linked)), (linked, partner[linked])), ids.shape * 2)
    splits = values.words(table, split, tuple(SPLIT_NAMES), blanks=False)
    rows = pd.DataFrame(
        {
            "text": values.texts(table, text),
            "label": values.words(table, label, ("hate", "nothate"), blanks=False) == "hate",
            "pair": scipy.sparse.csgraph.connected_components(links, directed=False)[1],
            "split": [SPLIT_NAMES[word] for word in splits],
            "edited": values.texts(table, level) == "perturbation",
        }
    ).astype({"label": int})
    shared = rows.sort_values("edited", kind="stable").groupby("pair")["split"].transform("first")
    return rows.assign(split=shared, moved=rows["split"].ne(shared))


def _normalised(text: str) -> str:
    """Without the case, spacing and punctuation in which two copies of a sentence may differ."""
    return re.sub(r"[\W_]", "", text.casefold())
