"""Labelled sentences that come in pairs: near copies, of equal or of opposite label."""

import dataclasses
import hashlib
import math
import os
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

from rdi_tf.data import cells
from rdi_tf.data.annotations import read_label
from rdi_tf.data.comments import SPLIT_NAMES
from rdi_tf.data.read import read_table
from rdi_tf.data.table import Role, Table, label_role, text_role
from rdi_tf.errors import InputError
from rdi_tf.storage import files


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Contrast:
    """Contrast data: labelled rows, some of which are paired. Make it with `read_contrast`.

    Attributes:
        source: What messages call it.
        text: `[rows]` strings.
        label: `[rows]`, from 0 to 1. Two labels are opposite if just one is 0.5 or more.
        pairs: `[pairs, 2]` positions. A larger set is its first row against each other one.
        held_out: How many rows of the source were left out, as validation or test data.

    Example:
        >>> rows = {"text": ["I hate them.", "I hate rain."], "label": [1, 0], "pair": [7, 7]}
        >>> contrast = rdi_tf.read_contrast(pd.DataFrame(rows))
        >>> len(contrast), contrast.pairs.tolist()
        (2, [[0, 1]])
    """

    source: str
    text: np.ndarray
    label: np.ndarray
    pairs: np.ndarray
    held_out: int = 0

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.text)

    def __repr__(self) -> str:
        """A summary that leaves the text out."""
        return f"<Contrast: {self.summary}>"

    @property
    def summary(self) -> str:
        """Describes these rows for a report, naming their file but not its folder."""
        first, second = (self.label >= 0.5)[self.pairs.T]
        opposite = int((first != second).sum())
        words = (
            f"{len(self):,} contrast rows from {PurePath(self.source).name}, with "
            f"{len(self.pairs) - opposite:,} pairs of equal label and {opposite:,} of "
            "opposite label"
        )
        if self.held_out:
            words += f" ({self.held_out:,} rows of its validation and test splits were left out)"
        return words

    def digest(self) -> str:
        """A fingerprint of the rows and pairs, whatever file they came from."""
        digest = hashlib.sha256()
        for text in self.text:
            digest.update(f"{len(text)} {text}\n".encode())
        digest.update(np.asarray(self.label, np.float32).tobytes())
        digest.update(np.asarray(self.pairs, np.int64).tobytes())
        return "#" + digest.hexdigest()[:16]

    def batches(self, size: int, seed: int) -> Iterator["Contrast"]:
        """Yields batches of about `size` rows without end, shuffled anew on each pass.

        The rows of a set stay together. A set of more than `size` rows comes in parts that each
        repeat its first row, so every pair is seen whole and no batch is over twice `size`.
        """
        if size < 1:
            raise InputError(f"`size` is {size}; it must be 1 or more.")
        rng, sets = np.random.default_rng(seed), self._sets(max(size, 2))
        lengths = np.array([len(rows) for rows in sets])
        total = int(lengths.sum())
        while True:
            order = rng.permutation(len(sets))
            starts = np.cumsum(lengths[order]) - lengths[order]
            batch = starts * math.ceil(total / size) // total
            for chosen in np.split(order, np.flatnonzero(np.diff(batch)) + 1):
                rows = np.concatenate([sets[number] for number in chosen])
                pairs = _pairs_of(np.repeat(np.arange(len(chosen)), lengths[chosen]))
                yield Contrast(self.source, self.text[rows], self.label[rows], pairs)

    def _sets(self, most: int) -> list[list[int]]:
        """The positions of each lone row, and of each set in parts of at most `most` rows."""
        others: dict[int, list[int]] = {}
        for first, other in self.pairs.tolist():
            others.setdefault(first, []).append(other)
        lone = np.setdiff1d(np.arange(len(self)), self.pairs)
        return [[row] for row in lone.tolist()] + [
            [first, *rows[start : start + most - 1]]
            for first, rows in others.items()
            for start in range(0, len(rows), most - 1)
        ]


def read_contrast(
    source: Any,
    *,
    encoding: str = "utf-8",
    text_column: str | None = None,
    label_column: str | None = None,
    split_column: str | None = None,
) -> Contrast:
    """Reads and checks contrast data, which may say what belongs together in one of three ways.

    In a `pair` column, rows with the same id belong together. A `counterfactual` column holds a
    second text, which has its row's label unless a `counterfactual_label` column gives another. A
    `contrastive_id` column names the `id` of a row's partner. A blank makes a lone row.
    If a `split` column marks training rows, only those are kept.

    Args:
        source: Whatever `read_comments` takes, or a `Contrast`, which is returned as it is. The
            bare name of fetched data, such as `dynahate`, means its training split.
        encoding: The encoding of a text file.
        text_column: Default: `comment_text`, `text` or `comment`.
        label_column: Default: `target`, `toxicity`, `toxic` or `label`.
        split_column: Default: `split`, if present. `""` keeps every row.

    Raises:
        InputError: Naming the file, row and cause.

    Example:
        >>> rows = {"text": ["I am gay."], "counterfactual": ["I am straight."], "label": [0]}
        >>> rdi_tf.read_contrast(pd.DataFrame(rows)).text.tolist()
        ['I am gay.', 'I am straight.']
    """
    if isinstance(source, Contrast):
        return source
    if isinstance(source, str | os.PathLike) and files.is_fetched(source):
        source = source if ":" in str(source) else f"{source}:train"
    table = read_table(source, text_role(text_column), encoding)
    names, name = list(table.frame.columns), table.source
    text = cells.texts(table, text_role(text_column).require(names, name))
    label = read_label(table, label_role(label_column).require(names, name), blanks=False)
    pair, partner, second, second_label = (
        Role(role, (role,)).find(names, name)
        for role in ("pair", "contrastive_id", "counterfactual", "counterfactual_label")
    )
    split = Role("split", ("split",), split_column).find(names, name)
    if not any(text):
        raise InputError(f"{name}: the text is empty in every row.")
    if len(ways := [way for way in (pair, partner, second) if way]) > 1:
        raise InputError(f"{name}: it has both a {ways[0]!r} and a {ways[1]!r} column. Keep one.")
    if second_label and not second:
        raise InputError(f"{name}: it has a {second_label!r} column, and no 'counterfactual'.")

    kept = _training_rows(table, split)
    held_out = int((~kept).sum())
    sets = _sets_by_id(table, pair) if pair else np.arange(len(text))
    if partner:
        sets = _sets_by_partner(table, partner)
    if second:
        other, other_label, given = _counterfactuals(table, second, second_label, label)
        text, label = np.column_stack([text, other]), np.column_stack([label, other_label])
        sets, kept = np.column_stack([sets, sets]), np.column_stack([kept, kept & given])
    return Contrast(name, text[kept], label[kept], _pairs_of(sets[kept]), held_out)


def _training_rows(table: Table, split: str | None) -> np.ndarray:
    """The rows that are marked for training, or all rows if none is."""
    if split:
        words = cells.words(table, split, tuple(SPLIT_NAMES), blanks=False)
        training = np.array([SPLIT_NAMES[word] == "train" for word in words])
        if training.any():
            return training
    return np.ones(len(table.frame), bool)


def _sets_by_id(table: Table, column: str) -> np.ndarray:
    """A number for each row, which it shares with the rows that have its id."""
    ids = cells.ids(table, column)
    return np.where(ids == "", -1 - np.arange(len(ids)), pd.factorize(ids)[0])


def _sets_by_partner(table: Table, column: str) -> np.ndarray:
    """A number for each row, shared by rows that name one another. An absent partner is ignored."""
    own = Role("id", ("id",), hint=f"{column} needs it").require(
        list(table.frame.columns), table.source
    )
    ids = np.concatenate([_named(table, own), _named(table, column)])
    nodes, found = pd.factorize(ids)
    rows, partners = np.split(nodes, 2)
    links = scipy.sparse.coo_array((np.ones(len(rows)), (rows, partners)), (len(found),) * 2)
    return np.asarray(scipy.sparse.csgraph.connected_components(links, directed=False)[1][rows])


def _named(table: Table, column: str) -> np.ndarray:
    """The ids of a column, with a name of its own for each blank."""
    ids = cells.ids(table, column)
    return np.array([cell or f"\n{column} {row}" for row, cell in enumerate(ids)], object)


def _counterfactuals(
    table: Table, column: str, label_column: str | None, label: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's second text, that text's label, and whether it has one."""
    text = cells.texts(table, column)
    given = np.array([bool(cell.strip()) for cell in text])
    if not label_column:
        return text, label, given
    own = read_label(table, label_column, blanks=True)
    if (stray := ~np.isnan(own) & ~given).any():
        cause = f"labels nothing, since {column!r} is blank"
        raise cells.cell_error(table, label_column, int(np.argmax(stray)), cause)
    return text, np.where(np.isnan(own), label, own), given


def _pairs_of(sets: np.ndarray) -> np.ndarray:
    """The first position of each value of `sets`, against each later one."""
    _, first, inverse = np.unique(sets, return_index=True, return_inverse=True)
    pairs = np.column_stack([first[inverse], np.arange(len(sets))])
    return np.asarray(pairs[pairs[:, 0] != pairs[:, 1]])
