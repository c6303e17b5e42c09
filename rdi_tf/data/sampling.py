"""Divides rows into splits, and a split into batches."""

import dataclasses
import itertools
import math
from collections.abc import Iterator

import numpy as np

from rdi_tf.data.examples import Examples
from rdi_tf.data.table import sizes_of
from rdi_tf.errors import InputError

BALANCES = ("none", "label", "identity")
# Batches are cut from pools of this many, each sorted by length. That bounds padding without fixed
# bucket edges, and leaves an epoch one short batch at most.
_POOL = 50


class Sampler:
    """Yields epochs of row numbers.

    Args:
        examples: The rows.
        size: The size of a batch.
        balance: `none` passes over every row once. `label` makes each batch half positive.
            `identity` also splits each half equally between rows that name an identity and rows
            that do not, or may not. A balanced epoch lasts until every positive row has been seen;
            other rows come back only when their own kind has run out, so each epoch has new ones.
        by_length: Whether a batch holds rows of like length. Otherwise they are drawn at random.
    """

    def __init__(
        self, examples: Examples, size: int, balance: str = "none", by_length: bool = True
    ) -> None:
        if balance not in BALANCES:
            raise InputError(f"`balance` is {balance!r}; it must be one of {', '.join(BALANCES)}.")
        self._lengths = sizes_of(examples.text)
        self._unit = examples.unit
        self._size, self._pool = size, _POOL if by_length else 1
        self._cells = [] if balance == "none" else _cells(examples, balance)
        if size < len(self._cells):
            raise InputError(f"a batch of {size} cannot be balanced over {len(self._cells)} kinds.")
        self.batches = math.ceil(len(examples) / size)
        if self._cells:
            count = len(self._cells)
            self._shares = [size // count + (cell < size % count) for cell in range(count)]
            positives = zip(self._cells[::2], self._shares[::2], strict=True)
            self.batches = max(math.ceil(len(rows) / share) for rows, share in positives)

    def epochs(self, rngs: Iterator[np.random.Generator]) -> Iterator[Iterator[np.ndarray]]:
        """One epoch of batches for each generator."""
        if not self._cells:
            return map(self._shuffled, rngs)
        rng = next(rngs)
        others = {cell: _endless(rows, rng) for cell, rows in enumerate(self._cells) if cell % 2}
        return (self._balanced(others, rng) for _ in itertools.count())

    def _shuffled(self, rng: np.random.Generator) -> Iterator[np.ndarray]:
        order, size = rng.permutation(len(self._lengths)), self._size
        if self._unit is not None:
            order = np.argsort(rng.permutation(self._unit.max() + 1)[self._unit], kind="stable")
        for start in range(0, len(order), size * self._pool):
            pool = self._by_length(order[start : start + size * self._pool])
            for first in rng.permutation(range(0, len(pool), size)):
                yield pool[first : first + size]

    def _balanced(
        self, others: dict[int, Iterator[int]], rng: np.random.Generator
    ) -> Iterator[np.ndarray]:
        streams = [others.get(cell) or _endless(rows, rng) for cell, rows in enumerate(self._cells)]
        for start in range(0, self.batches, self._pool):
            count = min(self._pool, self.batches - start)
            pools = [
                self._by_length(np.fromiter(stream, int, count * share)).reshape(count, share)
                for stream, share in zip(streams, self._shares, strict=True)
            ]
            yield from rng.permutation(np.concatenate(pools, axis=1))

    def _by_length(self, rows: np.ndarray) -> np.ndarray:
        return rows[np.argsort(self._lengths[rows], kind="stable")]


def _cells(examples: Examples, balance: str) -> list[np.ndarray]:
    """The rows of each kind. Positive kinds are at even positions."""
    named = examples.members.any(axis=1).to_numpy()
    sides = {"": np.ones(len(examples), bool)}
    if balance == "identity":
        sides = {" that name an identity": named, " that name no identity": ~named}
    classes = {examples.POSITIVE: examples.positive, examples.NEGATIVE: ~examples.positive}
    cells = []
    for phrase, side in sides.items():
        for label, rows in classes.items():
            if not (rows & side).any():
                raise InputError(
                    f"{examples.source}: batches cannot be balanced by {balance}, since there are "
                    f"no {label} {examples.NOUN}{phrase}."
                )
            cells.append(np.flatnonzero(rows & side))
    return cells


def _endless(rows: np.ndarray, rng: np.random.Generator) -> Iterator[int]:
    while True:
        yield from rng.permutation(rows)


def sample_rows(total: int, most: int | None) -> np.ndarray:
    """Up to `most` row numbers, in order, and the same ones every time."""
    return np.sort(np.random.default_rng(0).permutation(total)[:most])


_HELD_OUT = 0.1


@dataclasses.dataclass(frozen=True)
class Splits:
    """Three sets of rows, each with both classes."""

    train: Examples
    validation: Examples
    test: Examples
    repeats: int = 0  # The test rows that `without_repeats` left out.

    @property
    def parts(self) -> dict[str, Examples]:
        """Each split by its name."""
        return {"train": self.train, "validation": self.validation, "test": self.test}

    def without_repeats(self) -> "Splits":
        """Leaves out the test rows that are also training rows, unless a class would have none."""
        trained = set(map(hash, self.train.text))
        new = np.array([hash(text) not in trained for text in self.test.text])
        if new.all() or len(set(self.test.positive[new & self.test.labelled])) < 2:
            return self
        return dataclasses.replace(self, test=self.test[new], repeats=int((~new).sum()))

    def overlaps(self) -> list[str]:
        """A sentence for each split that shares rows with one that was used before it."""
        said = [f"{self.repeats:,} test rows were left out, as training rows."] * bool(self.repeats)
        for name, rows, earlier, used in (
            ("test", self.test, "training", self.train),
            ("validation", self.validation, "training", self.train),
            ("test", self.test, "validation", self.validation),
        ):
            shared = set(map(hash, rows.text)).intersection(map(hash, used.text))
            if repeats := sum(hash(text) in shared for text in rows.text):
                said.append(f"{repeats:,} {name} rows are also {earlier} rows: figures run high.")
        return said


def make_splits(train: Examples, validation: Examples | None, test: Examples | None) -> Splits:
    """Takes each split from its own file, else from the split column, else by holding out."""
    for comments in (train, validation, test):
        if comments is not None and not any(comments.text):
            raise InputError(f"{comments.source}: the text is empty in every row.")
    rest = _marked(train, "train")
    held = {}
    for name, given in (("test", test), ("validation", validation)):
        if given is not None:
            held[name] = _marked(given, name) if len(set(given.split)) > 1 else given
        elif name in train.split:
            held[name] = _marked(train, name)
        else:
            rest.check_both_classes()
            rest, held[name] = rest.hold_out(_HELD_OUT, name)
    for part in (rest, *held.values()):
        part.check_both_classes()
    return Splits(rest, held["validation"], held["test"])


def _marked(comments: Examples, name: str) -> Examples:
    if not any(comments.split):
        return comments
    if name not in comments.split:
        raise InputError(
            f"{comments.source}: the split column marks no row as {name}. "
            "To ignore that column, pass --split-column ''."
        )
    source = f"{comments.source} ({name} rows)"
    return dataclasses.replace(comments[comments.split == name], source=source)
