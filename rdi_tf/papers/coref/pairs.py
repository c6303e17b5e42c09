"""Labelled pairs of a pronoun and a candidate, from any source that the task reads."""

import dataclasses
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples, hash_draws
from rdi_tf.data.read import read_table
from rdi_tf.data.table import published
from rdi_tf.errors import InputError
from rdi_tf.papers.coref import readers
from rdi_tf.papers.coref.marks import unmarked
from rdi_tf.papers.coref.pronouns import FORMS, GENDER
from rdi_tf.papers.coref.readers import OFFSETS, pairs_of_table
from rdi_tf.storage import files

_CONLL = re.compile(r".*conll$", re.I)
_BRACKETED = re.compile(r".*(?<!_occupations)\.txt(\.dev|\.test)?$", re.I)
_WINOGENDER = "all_sentences.tsv"


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Pairs(Examples):
    """Pairs of a pronoun and a candidate, to train on or score. `read_pairs` makes them.

    `text` holds each passage with marks around its two spans, `identities` the pronoun's gender,
    and `intent` the occupation's quintile, where there is one.

    Attributes:
        table: The same rows, with `text`, the four offsets, `label`, `gender`, the `question` that
            the candidates of one pronoun share, and whatever else their source says of them.

    Example:
        >>> row = {"text": "Ann said she left.", "pronoun_start": 9, "pronoun_end": 12}
        >>> row |= {"candidate_start": 0, "candidate_end": 3, "label": 1}
        >>> rdi_tf.read_pairs(pd.DataFrame([row])).table["gender"].tolist()
        ['female']
    """

    NOUN, POSITIVE, NEGATIVE = "pairs", "coreferent", "other"

    table: pd.DataFrame

    def _source_files(self) -> list[str]:
        return self.source.split(", ")

    def _draws(self, split: str) -> np.ndarray:
        """Draws one number for each document, so that no split divides one."""
        return hash_draws(self.table["document"], split)


def read_pairs(
    *sources: Any, encoding: str = "utf-8", document_pronouns: int | None = None
) -> Pairs:
    """Reads files, folders, globs and DataFrames as one set. docs/coreference.md lists the layouts.

    Args:
        *sources: Each one's layout is told from its name.
        encoding: The encoding of the files.
        document_pronouns: The most pronouns to take from one part of a CoNLL document.

    Raises:
        InputError: Naming the file, line and cause.
    """
    rows, names = [], []
    for source in sources:
        names.append("the DataFrame" if isinstance(source, pd.DataFrame) else str(source))
        if not (found := list(_read(source, encoding, document_pronouns))):
            raise InputError(f"{names[-1]}: it holds no pronoun with a candidate.")
        rows += found
    return _assembled(rows, ", ".join(names))


def _read(source: Any, encoding: str, most: int | None) -> Iterator[dict[str, Any]]:
    if isinstance(source, pd.DataFrame):
        yield from pairs_of_table(read_table(source, published("text")))
        return
    names = _files(files.local(source)) if files.is_folder(source) else files.expand(source)
    if bracketed := [name for name in names if _BRACKETED.match(name)]:
        yield from readers.winobias_pairs(bracketed, encoding)
    for name in (name for name in names if name not in bracketed):
        if _CONLL.match(name):
            for document in readers.read_conll(name, encoding):
                yield from readers.pairs_of(document, most)
        elif os.path.basename(name) == _WINOGENDER:
            yield from readers.winogender_pairs(os.path.dirname(name), encoding)
        else:
            yield from pairs_of_table(read_table(name, published("text"), encoding))


def _files(folder: str) -> list[str]:
    """Lists the files to read. Of WinoBias's two layouts, only one is taken."""
    names = sorted(os.path.join(at, name) for at, _, found in os.walk(folder) for name in found)
    for kind in (rf".*{_WINOGENDER}$", r".*stereotyped.*\.txt", _CONLL):
        if matching := [name for name in names if re.match(kind, os.path.basename(name))]:
            return matching
    raise InputError(
        f"{folder}: it has no CoNLL, WinoBias or Winogender file. Name a file instead."
    )


def _assembled(rows: Sequence[dict[str, Any]], source: str) -> Pairs:
    table = pd.DataFrame(rows)
    marked = table.pop("pair").to_numpy(object)
    parts = list(map(unmarked, marked))
    table[list(OFFSETS)] = [(*pronoun, *candidate) for _, pronoun, candidate in parts]
    table["text"] = [text for text, _, _ in parts]
    table["label"] = table["label"].astype(np.float32)
    table["gender"] = [GENDER.get(text[a:b].strip().lower(), "") for text, (a, b), _ in parts]
    # The pro- and anti-stereotyped files of WinoBias have a few sentences in common.
    asked = [name for name in ("text", OFFSETS[0], "stereotype") if name in table]
    table["question"] = table.groupby(asked, sort=False, dropna=False).ngroup()
    genders: Iterable[str] = (gender for gender in FORMS if (table["gender"] == gender).any())
    blank = np.full(len(table), "", object)
    return Pairs(
        source=source,
        text=marked,
        label=table["label"].to_numpy(),
        identities=pd.DataFrame(
            {g: table["gender"] == g for g in genders}, table.index, dtype=np.float32
        ),
        intent=table["quintile"].fillna("").to_numpy(object) if "quintile" in table else blank,
        weight=np.ones(len(table), np.float32),
        split=blank,
        unit=pd.factorize(table["text"])[0],
        table=table,
    )
