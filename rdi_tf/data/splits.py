"""Decides which rows train, which tune and which report."""

import dataclasses

from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError

_HELD_OUT = 0.1


@dataclasses.dataclass(frozen=True)
class Splits:
    """Three sets of rows, each with both classes."""

    train: Examples
    validation: Examples
    test: Examples

    def overlaps(self) -> list[str]:
        """A sentence for each split that shares rows with one that was used before it."""
        said = []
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
    return Splits(rest, **held)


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
