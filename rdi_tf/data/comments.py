"""Labelled comments, checked and ready to train on or to evaluate."""

import abc
import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from rdi_tf.data import cells as values
from rdi_tf.data.columns import KNOWN_IDENTITIES, Role, label_role, text_role
from rdi_tf.data.examples import Examples
from rdi_tf.data.identities import read_identities
from rdi_tf.data.read import read_table

INTENTS = ("directed", "descriptive")
SPLIT_NAMES = {
    "train": "train", "training": "train",
    "validation": "validation", "val": "validation", "valid": "validation", "dev": "validation",
    "test_public": "validation", "test": "test", "test_private": "test",
}  # fmt: skip


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Comments(Examples, abc.ABC):
    """Comments with a toxicity `label`, their `identities` and their `intent`.

    Make them with `read_comments`. Each attribute of `Examples` has one entry a comment.

    Example:
        >>> frame = pd.DataFrame({"text": ["Nice work.", "You fool."], "label": [0.1, 0.9]})
        >>> comments = rdi_tf.read_comments(frame)
        >>> comments[comments.toxic].text.tolist()
        ['You fool.']
    """

    NOUN, POSITIVE, NEGATIVE = "comments", "toxic", "non-toxic"

    @property
    def toxic(self) -> np.ndarray:
        """The label cut at 0.5 or more, as Jigsaw cuts it."""
        return self.positive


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
