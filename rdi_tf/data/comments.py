"""Labelled comments, checked and ready to train on or to evaluate."""

import dataclasses
import hashlib
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data import values
from rdi_tf.data.columns import KNOWN_IDENTITIES, Role, label_role, text_role
from rdi_tf.data.identities import read_identities
from rdi_tf.data.tables import read_table
from rdi_tf.errors import InputError

INTENTS = ("directed", "descriptive")
SPLIT_NAMES = {
    "train": "train", "training": "train",
    "validation": "validation", "val": "validation", "valid": "validation", "dev": "validation",
    "test_public": "validation", "test": "test", "test_private": "test",
}  # fmt: skip


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comments:
    """Aligned columns, one entry a comment. Make one with `read_comments`.

    Attributes:
        source: What messages call these rows.
        text: Strings: an array, or with `on_disk` a sequence that is indexed like one.
        label: Floats from 0 to 1. Training uses the fraction; metrics cut it at 0.5.
        identities: One float column an identity, NaN where unknown.
        intent: Strings, empty where unknown.
        weight: Sample weights for training.
        split: `train`, `validation` or `test`; empty if the source does not say.
        identity_source: What the report calls the columns that gave the identities.
        unit: Rows with the same number are batched together. None if each stands alone.
    """

    source: str
    text: Any
    label: np.ndarray
    identities: pd.DataFrame
    intent: np.ndarray
    weight: np.ndarray
    split: np.ndarray
    identity_source: str = "the data"
    unit: np.ndarray | None = None

    def __len__(self) -> int:
        """The number of comments."""
        return len(self.text)

    def __repr__(self) -> str:
        """A summary that leaves the text out."""
        return f"<{len(self)} comments from {self.source}, identities {list(self.identities)}>"

    def __getitem__(self, rows: np.ndarray | slice) -> "Comments":
        """Selects rows by mask, positions or slice."""
        return Comments(
            self.source,
            self.text[rows],
            self.label[rows],
            self.identities.iloc[rows].pipe(_renumbered),
            self.intent[rows],
            self.weight[rows],
            self.split[rows],
            self.identity_source,
            None if self.unit is None else self.unit[rows],
        )

    @property
    def toxic(self) -> np.ndarray:
        """The label cut at 0.5 or more, as Jigsaw cuts it."""
        return self.label >= 0.5

    @property
    def summary(self) -> str:
        """Words for these rows. They name the file without its folder, so they can be shared."""
        name = PurePath(self.source).name
        return f"{len(self):,} comments from {name}, {self.toxic.mean():.1%} of them toxic"

    def digest(self) -> str:
        """A fingerprint of what the rows hold, whatever file they came from."""
        digest = hashlib.sha256(repr(list(self.identities)).encode())
        for text, intent in zip(self.text, self.intent, strict=True):
            digest.update(f"{len(text)} {text}{intent}\n".encode())
        for numbers in (self.label, self.weight, *(c for _, c in self.identities.items())):
            digest.update(np.nan_to_num(np.asarray(numbers, np.float32), nan=-1).tobytes())
        return "#" + digest.hexdigest()[:16]

    def hold_out(self, share: float, name: str) -> tuple["Comments", "Comments"]:
        """Returns the rest, and about `share` of the rows as the split `name`.

        The choice hangs on the text alone, so copies of a comment stay on one side.
        """
        salt = name.encode()
        held = np.fromiter((_draw(salt + text.encode()) < share for text in self.text), bool)
        source = f"{self.source} (rows held out for {name})"
        return self[~held], dataclasses.replace(self[held], source=source)

    def check_both_classes(self) -> None:
        """Refuses rows that no classifier can be trained or ranked on."""
        if len(self) == 0:
            raise InputError(f"{self.source}: there are no rows. Give more comments.")
        if self.toxic.all() or not self.toxic.any():
            side = "0.5 or more" if self.toxic[0] else "below 0.5"
            raise InputError(
                f"{self.source}: one class only: the label is {side} in all {len(self)} rows. "
                "Both toxic and non-toxic comments are needed."
            )


def read_comments(
    source: Any,
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    identity_columns: Sequence[str] | None = None,
    intent_column: str | None = None,
    weight_column: str | None = None,
    split_column: str | None = None,
    intents: Sequence[str] = INTENTS,
    encoding: str = "utf-8",
    on_disk: bool = False,
) -> Comments:
    """Reads and checks labelled comments.

    Columns that you do not name are found by their usual names, as in Jigsaw's and WILDS's files.
    Pass `""` for the intent or split column to ignore one that has the usual name.

    Args:
        source: A CSV, TSV, JSON Lines, Parquet, xlsx or TFRecord file, a glob of shards, a
            DataFrame, or a `tf.data.Dataset` of dicts or `(text, label)` pairs.
        text_column: Default: `comment_text`, `text` or `comment`.
        label_column: Default: `target`, `toxicity`, `toxic` or `label`.
        identity_columns: Each holds a number for one identity, or names or lists of identities.
            Default: those of Jigsaw's 24 and the WILDS groups that are present.
        intent_column: Default: `intent`, if present.
        weight_column: Sample weights. Default: none.
        split_column: Default: `split`, if present.
        intents: The values that the intent column may hold.
        encoding: Of a text file.
        on_disk: Keep the text in a temporary file, and not in memory.

    Raises:
        InputError: Naming the file, row and cause.
    """
    text = text_role(text_column)
    named = [label_column, intent_column, weight_column, split_column]
    table = read_table(source, text, encoding, keep=columns_read(named, identity_columns))
    names, size = list(table.frame.columns), len(table.frame)
    text_name = text.require(names, table.source)
    label = label_role(label_column).require(names, table.source)
    intent = Role("intent", ("intent",), intent_column).find(names, table.source)
    weight = Role("weight", (), weight_column).find(names, table.source)
    split = Role("split", ("split",), split_column).find(names, table.source)
    unknown = np.full(size, "", dtype=object)
    splits = values.words(table, split, tuple(SPLIT_NAMES), blanks=False) if split else unknown
    identities, identity_source = read_identities(table, identity_columns)
    texts = values.texts(table, text_name)
    return Comments(
        source=table.source,
        text=texts if on_disk else np.fromiter(texts, object, size),
        label=values.numbers(table, label, blanks=False),
        identities=identities,
        intent=values.words(table, intent, tuple(intents), blanks=True) if intent else unknown,
        weight=(
            values.numbers(table, weight, blanks=False, most=np.inf)
            if weight
            else np.ones(size, np.float32)
        ),
        split=np.array([SPLIT_NAMES.get(name, "") for name in splits], dtype=object),
        identity_source=identity_source,
    )


def columns_read(named: Sequence[str | None], identities: Sequence[str] | None) -> list[str]:
    """Every column that reading comments may look at: those `named`, and the usual ones."""
    usual = [*label_role(None).usual, "intent", "split", "identity", "identities"]
    given = [identities] if isinstance(identities, str) else identities or ()
    return [*filter(None, named), *given, *usual, *KNOWN_IDENTITIES]


def _renumbered(frame: pd.DataFrame) -> pd.DataFrame:
    renumbered = frame.copy(deep=False)  # `reset_index` would copy every cell.
    renumbered.index = pd.RangeIndex(len(frame))
    return renumbered


def _draw(data: bytes) -> float:
    return int.from_bytes(hashlib.blake2b(data, digest_size=4).digest()) / 2**32
