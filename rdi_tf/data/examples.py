"""The rows of any task. Training, sampling and splitting know no other type."""

import dataclasses
import hashlib
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd

from rdi_tf.data.table import key, quoted
from rdi_tf.errors import InputError


def aligned(values: Any, index: pd.Index | None, both: str) -> Any:
    """Reorders a Series or DataFrame of the same rows to match `index`.

    An index that names none of the rows, or that merely counts, leaves the order as it is. A
    message calls the values and the rows `both`.
    """
    if not isinstance(values, pd.Series | pd.DataFrame):
        return values
    own, places = values.index, pd.RangeIndex(len(values))
    counts = own.equals(places)
    advice = "Pass `.to_numpy()` if they are in the same order, or else give both the same index."
    ambiguous = InputError(f"{both} could be matched by index or by position. {advice}")
    if index is None:
        # The frame may have been shuffled before the file was written, or after it was read.
        if not counts and own.is_unique and own.isin(places).all():
            raise ambiguous
        return values
    if pd.api.types.is_string_dtype(index) and pd.api.types.is_integer_dtype(own) and own.name:
        own, counts = own.astype(str), False  # An id column is read as text.
    if len(own) != len(index) or own.equals(index):
        return values
    if own.is_unique and index.is_unique and own.isin(index).all():
        if counts and isinstance(values, pd.Series) and values.name is None:
            raise ambiguous
        return values.iloc[own.get_indexer(index)]
    if not counts and own.isin(index).any():
        raise InputError(f"{both} have indexes that do not match one to one. {advice}")
    return values


# A label or a membership of this much or more counts as true, as in Jigsaw's data.
CUT = 0.5
# The intent of a row that its classifier could not tell. Such a row is in no slice by intent.
UNCLEAR = "unclear"


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Examples:
    """Aligned columns, one entry a row.

    In every task, the primary attribute is called `identities`, and the secondary one `intent`.

    Attributes:
        source: What messages call these rows.
        text: What the model reads: an array of strings, or a sequence on disk indexed like one.
        label: The main label, as floats from 0 to 1, NaN where unknown. Training uses the fraction.
        identities: The primary attribute: one float column a group, NaN where unknown.
        intent: The secondary attribute: strings, empty where unknown.
        weight: Sample weights for training.
        split: `train`, `validation` or `test`; empty if the source does not say.
        identity_source: What the report calls the columns that gave the groups.
        unit: Rows with the same number are batched together. None if each stands alone.
        other_labels: One float column for each further label, NaN where unknown.
        label_names: Of all labels, the main one first. Empty unless they were read by name.
        label_column: The one label column that the user named, if any.
        row: The number that a message would give each row.
        index: What the source calls each row, for `align`. None if only its place is known.
        unread: Columns of 0 and 1 that nothing read, and that may mark groups.
    """

    # What messages call the rows, and those of each class.
    NOUN: ClassVar[str] = "rows"
    POSITIVE: ClassVar[str] = "positive"
    NEGATIVE: ClassVar[str] = "negative"

    source: str
    text: Any
    label: np.ndarray
    identities: pd.DataFrame
    intent: np.ndarray
    weight: np.ndarray
    split: np.ndarray
    identity_source: str = "the data"
    unit: np.ndarray | None = None
    other_labels: pd.DataFrame | None = None
    label_names: tuple[str, ...] = ()
    label_column: str = ""
    row: np.ndarray | None = None
    index: pd.Index | None = None
    unread: tuple[str, ...] = ()

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.text)

    def __repr__(self) -> str:
        """A summary that leaves the text out."""
        return f"<{len(self)} {self.NOUN} from {self.source}, identities {list(self.identities)}>"

    def labels_among(self, outputs: Iterable[str]) -> tuple[str, ...]:
        """Returns the labels to match to a model's named `outputs`, the main one first.

        A single label column picks the output of the same name, if there is one.
        """
        named = key(self.label_column) in map(key, outputs)
        return self.label_names or ((self.label_column,) if self.label_column and named else ())

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        """Selects rows by mask, positions or slice."""
        selected: dict[str, Any] = {}
        for name, column in vars(self).items():
            if isinstance(column, pd.DataFrame):
                selected[name] = _renumbered(column.iloc[rows])
            elif column is not None and not isinstance(column, str | tuple):
                selected[name] = column[rows]
        return dataclasses.replace(self, **selected)

    @property
    def positive(self) -> np.ndarray:
        """The main label, as booleans. False where it is unknown, so see `labelled` too."""
        return self.label >= CUT

    @property
    def labelled(self) -> np.ndarray:
        """Whether each row's main label is known."""
        return np.asarray(~np.isnan(self.label))

    @property
    def members(self) -> pd.DataFrame:
        """One boolean column a group. A row of unknown group is in none."""
        return self.identities >= CUT

    @property
    def labels(self) -> np.ndarray:
        """Every label as `[rows, labels]` floats, the main one first."""
        if self.other_labels is None:
            return self.label[:, None]
        return np.column_stack([self.label, self.other_labels.to_numpy(self.label.dtype)])

    @property
    def summary(self) -> str:
        """Describes these rows for a report, naming their files but not their folders."""
        names = ", ".join(PurePath(name).name for name in self._source_files())
        rows, known = f"{len(self):,} {self.NOUN} from {names}", self.positive[self.labelled]
        if not len(known):
            return f"{rows}, with no labels"
        among = "them" if len(known) == len(self) else f"the {len(known):,} with a label"
        kind = repr(self.label_names[0]) if self.label_names else self.POSITIVE
        return f"{rows}, {known.mean():.1%} of {among} {kind}"

    def for_label(self, name: str) -> Self:
        """The same rows, with `name` of `label_names` as their only label."""
        if name not in self.label_names:
            known = quoted(self.label_names) or "one label, which has no name"
            raise InputError(f"{self.source}: there is no label {name!r}; it has {known}.")
        label = self.labels[:, self.label_names.index(name)].copy()
        return dataclasses.replace(self, label=label, other_labels=None, label_names=(name,))

    def align(self, values: Any, name: str) -> Any:
        """Puts a Series or DataFrame in the order of these rows. Anything else is left as it is."""
        return aligned(values, self.index, f"{name} and {self.source}")

    def digest(self) -> str:
        """A fingerprint of what the rows hold, whatever file they came from."""
        digest = hashlib.sha256(repr([*self.identities, *self.label_names]).encode())
        for text, intent in zip(self.text, self.intent, strict=True):
            digest.update(f"{len(text)} {text}{intent}\n".encode())
        for numbers in (self.labels, self.weight, *(c for _, c in self.identities.items())):
            digest.update(np.nan_to_num(np.asarray(numbers, np.float32), nan=-1).tobytes())
        return "#" + digest.hexdigest()[:16]

    def message_numbers(self) -> np.ndarray:
        """Numbers the distinct messages in order of appearance, and returns each row's number.

        Texts that differ only in letter case or white space are copies of one message. If the
        source had no text at all, every row is a message of its own.
        """
        if not any(self.text):
            return np.arange(len(self))
        folded = (hash(_folded(text)) for text in self.text)
        return np.asarray(pd.factorize(np.fromiter(folded, np.int64, len(self)))[0])

    def distinct(self) -> Self:
        """Keeps the first copy of each message, with the mean of what all its copies say."""
        return self.merged(self.message_numbers())

    def merged(self, numbers: np.ndarray) -> Self:
        """Makes one row of all rows that share a number, in the order of the numbers.

        Labels, identities and weights are averaged over the rows in which they are known. All
        other columns are the first row's.
        """
        first = first_rows(numbers)
        if np.array_equal(first, np.arange(len(self))):
            return self

        def mean(frame: pd.DataFrame) -> pd.DataFrame:
            return _renumbered(frame.groupby(numbers).mean())

        own = mean(pd.DataFrame({"label": self.label, "weight": self.weight}))
        return dataclasses.replace(
            self[first],
            label=own["label"].to_numpy(copy=True),
            weight=own["weight"].to_numpy(copy=True),
            identities=mean(self.identities),
            other_labels=None if self.other_labels is None else mean(self.other_labels),
        )

    def hold_out(self, share: float, name: str) -> tuple[Self, Self]:
        """Returns the rest, and about `share` of the rows as the split `name`.

        A hash of the text decides, and all copies of a message go where its first copy does.
        """
        held = self._draws(name) < share
        source = f"{self.source} (rows held out for {name})"
        return self[~held], dataclasses.replace(self[held], source=source)

    def check_both_classes(self) -> None:
        """Refuses rows that no classifier can be trained or ranked on."""
        if len(self) == 0:
            raise InputError(f"{self.source}: there are no rows. Give more {self.NOUN}.")
        known = self.positive[self.labelled]
        label = f"the label {self.label_names[0]!r}" if self.label_names else "the label"
        needed = f"Both {self.POSITIVE} and {self.NEGATIVE} {self.NOUN} are needed."
        if not len(known):
            raise InputError(f"{self.source}: {label} is unknown in every row. {needed}")
        if known.all() or not known.any():
            side = f"{CUT} or more" if known[0] else f"below {CUT}"
            rows = f"{len(known)} rows" + ("" if len(known) == len(self) else " that have it")
            raise InputError(
                f"{self.source}: one class only: {label} is {side} in all {rows}. {needed}"
            )

    def _source_files(self) -> list[str]:
        return [self.source]

    def _draws(self, split: str) -> np.ndarray:
        numbers = self.message_numbers()
        return np.asarray(hash_draws(self.text[first_rows(numbers)], split)[numbers])


Rows = TypeVar("Rows", bound=Examples)


def _folded(text: str) -> str:
    """Returns `text` in lower case, with single spaces. Most comments need not be split for it."""
    text = text.casefold().strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def first_rows(numbers: np.ndarray) -> np.ndarray:
    """Returns the position of the first row with each number, as `Examples.merged` keeps them."""
    return np.asarray(np.unique(numbers, return_index=True)[1])


def hash_draws(keys: Iterable[str], salt: str) -> np.ndarray:
    """Hashes each key to a number from 0 to 1. Another `salt` gives unrelated numbers."""
    digests = (hashlib.blake2b((salt + key).encode(), digest_size=4).digest() for key in keys)
    return np.fromiter((int.from_bytes(digest) / 2**32 for digest in digests), float)


def _renumbered(frame: pd.DataFrame) -> pd.DataFrame:
    renumbered = frame.copy(deep=False)  # `reset_index` would copy every cell.
    renumbered.index = pd.RangeIndex(len(frame))
    return renumbered
