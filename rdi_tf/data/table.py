"""Unchecked cells as their source held them, and how a user may say what its columns mean."""

import dataclasses
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

import numpy as np
import pandas as pd

from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError


class Texts:
    """Strings kept in a temporary file, indexed like an array. Selecting rows reads none of them.

    The file has no name, so the system removes it however the process ends.
    """

    def __init__(self, file: IO[bytes], starts: np.ndarray, sizes: np.ndarray) -> None:
        self._file, self._starts, self.sizes = file, starts, sizes

    @classmethod
    def of(cls, chunks: Iterable[Iterable[str]]) -> "Texts":
        """Writes each chunk of strings in turn to a temporary file."""
        file, sizes = tempfile.TemporaryFile(), [np.zeros(0, np.int32)]  # noqa: SIM115
        for chunk in chunks:
            encoded = [text.encode() for text in chunk]
            file.write(b"".join(encoded))
            sizes.append(np.fromiter(map(len, encoded), np.int32))
        file.flush()
        joined = np.concatenate(sizes)
        return cls(file, np.cumsum(joined, dtype=np.int64) - joined, joined)

    def __len__(self) -> int:
        """The number of rows."""
        return len(self.sizes)

    def __getitem__(self, rows: Any) -> Any:
        """One string, or the `Texts` of a mask, positions or slice."""
        if isinstance(rows, int | np.integer):
            return os.pread(self._file.fileno(), self.sizes[rows], self._starts[rows]).decode()
        return Texts(self._file, self._starts[rows], self.sizes[rows])

    def __iter__(self) -> Iterator[str]:
        """Reads the strings one by one."""
        for first in range(0, len(self), CHUNK_ROWS):
            rows = slice(first, first + CHUNK_ROWS)
            sizes, starts = self.sizes[rows], self._starts[rows]
            low, span = int(starts.min()), int((starts + sizes).max() - starts.min())
            if span > 2 * sizes.sum():  # The rows are scattered.
                yield from (self[row] for row in range(first, first + len(sizes)))
                continue
            block = os.pread(self._file.fileno(), span, low)
            for size, start in zip(sizes.tolist(), (starts - low).tolist(), strict=True):
                yield block[start : start + size].decode()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles the strings themselves, so that another process writes its own file."""
        return Texts.of, ([list(self)],)


def sizes_of(texts: Iterable[str]) -> np.ndarray:
    """The bytes in each of `texts`."""
    if isinstance(texts, Texts):
        return texts.sizes
    return np.fromiter((len(text.encode()) for text in texts), np.int32)


@dataclasses.dataclass(frozen=True)
class Table:
    """Cells that have not been checked yet.

    Attributes:
        source: What messages call it.
        frame: The cells. The index holds the row numbers that messages use.
        shards: Of a glob, the file that each position and those after it came from.
        on_disk: Checked columns of text, for which `frame` has only a name.
        borrowed: Of each joined column: its own table, its name there, and the rows taken, with
            -1 for a row that the other table lacks.
        unread: Columns of 0 and 1 that were left blank, and that may mark groups.
    """

    source: str
    frame: pd.DataFrame
    shards: Mapping[int, str] = dataclasses.field(default_factory=dict)
    on_disk: Mapping[str, Texts] = dataclasses.field(default_factory=dict)
    borrowed: Mapping[str, tuple["Table", str, np.ndarray]] = dataclasses.field(
        default_factory=dict
    )
    unread: tuple[str, ...] = ()

    def lacks(self, column: str) -> np.ndarray:
        """Marks the rows that are missing from the table that `column` was joined from."""
        if column not in self.borrowed:
            return np.zeros(len(self.frame), bool)
        return self.borrowed[column][2] < 0

    def place(self, position: int) -> str:
        """The file and row at `position`, for a message."""
        earlier = [name for start, name in self.shards.items() if start <= position]
        return f"{earlier[-1] if earlier else self.source}, row {self.frame.index[position]}"


KAGGLE_IDENTITIES = (
    "male", "female", "homosexual_gay_or_lesbian", "christian", "jewish", "muslim", "black",
    "white", "psychiatric_or_mental_illness",
)  # fmt: skip
KNOWN_IDENTITIES = (
    *KAGGLE_IDENTITIES,
    "transgender", "other_gender", "heterosexual", "bisexual", "other_sexual_orientation", "hindu",
    "buddhist", "atheist", "other_religion", "asian", "latino", "other_race_or_ethnicity",
    "physical_disability", "intellectual_or_learning_disability", "other_disability",
    "LGBTQ", "other_religions",
)  # fmt: skip

# The column that holds the weights of `fit`, or of a dataset of `(text, label, weight)`.
DATASET_WEIGHT = "tuple_weight"


def key(name: object) -> str:
    """The form in which two names are compared: `" Comment Text"` equals `comment_text`."""
    return "_".join(unicodedata.normalize("NFC", str(name)).lower().split())


@dataclasses.dataclass(frozen=True)
class Role:
    """A job that one column does, such as holding the label.

    Attributes:
        name: The role.
        usual: Names that are recognised when the user gives none.
        given: The user's choice. An empty string means that no column has this role.
        hint: What to do if it is missing or ambiguous. Default: to pass `--NAME-column`.
    """

    name: str
    usual: tuple[str, ...]
    given: str | None = None
    hint: str | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        """The comparable names that could fill the role."""
        return tuple(key(n) for n in (self.usual if self.given is None else [self.given]) if n)

    def find(self, columns: Sequence[str], source: str) -> str | None:
        """Returns the one column with this role, or None if it is absent and was not named."""
        found = [column for column in columns if key(column) in self.keys]
        if len(found) > 1:
            fix = "Rename one" if len({key(c) for c in found}) == 1 else self._fix
            raise InputError(
                f"{source}: the columns {quoted(found)} could each be the {self.name}. {fix}."
            )
        if not found and self.given:
            raise self.missing(columns, source)
        return found[0] if found else None

    def require(self, columns: Sequence[str], source: str) -> str:
        """Returns the one column with this role."""
        found = self.find(columns, source)
        if found is None:
            raise self.missing(columns, source)
        return found

    def missing(self, columns: Sequence[str], source: str) -> InputError:
        """The error for a table that lacks this column."""
        wanted = " or ".join(map(repr, self.usual if self.given is None else [self.given]))
        return InputError(
            f"{source}: the header row has no {self.name} column {wanted}; it has "
            f"{quoted(columns) or 'no names'}. {self._fix}."
        )

    @property
    def _fix(self) -> str:
        return self.hint or f"Name the column with --{self.name}-column"


def published(name: str, *usual: str) -> Role:
    """A column of a published layout, for which there is no flag."""
    return Role(name, usual or (name,), hint="Give the file as its authors publish it")


def text_role(given: str | None) -> Role:
    """The column that holds the comment."""
    return Role("text", ("comment_text", "text", "comment"), given)


def label_role(given: str | None) -> Role:
    """The column that says how toxic the comment is."""
    return Role("label", ("target", "toxicity", "toxic", "label"), given)


def quoted(names: Iterable[object], most: int = 12, width: int = 40) -> str:
    """Lists names in a message, on one line of bounded length."""
    shown = [repr(str(name)[:width]) for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


QUOTINGS = ("csv", "backslash", "none")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Layout:
    """Where the table is in a file. `read_comments` describes each option."""

    column_names: Sequence[str] | None = None
    header_row: int | None = None
    separator: str | None = None
    quoting: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        """Takes one name for a list of one, and refuses what no file could have."""
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if field.name.endswith(("columns", "names", "labels")) and isinstance(value, str | int):
                object.__setattr__(self, field.name, [value])
        if self.separator in ("tab", "\\t"):
            object.__setattr__(self, "separator", "\t")
        separator, names = self.separator, self.column_names
        for name, allowed, words in (
            ("column_names", names is None or any(map(str.strip, names)), "one name or more"),
            ("header_row", self.header_row is None or self.header_row > 0, "1 or more"),
            ("quoting", self.quoting in (None, *QUOTINGS), " or ".join(QUOTINGS)),
            (
                "separator",
                separator is None or re.fullmatch(r'[^"\r\n]', separator),
                "tab or one character",
            ),
        ):
            if not allowed:
                raise InputError(f"{_flag(name)} is {getattr(self, name)!r}; it must be {words}.")

    def check_fits(self, source: str, kind: str, *allowed: str) -> None:
        """Refuses an option that a source of this `kind` could not honour."""
        for field in dataclasses.fields(Layout):
            if getattr(self, field.name) is not None and field.name not in allowed:
                raise InputError(f"{source}: {_flag(field.name)} does not apply to {kind}.")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Reading(Layout):
    """A layout, together with the meaning of each column."""

    text_column: str | None = None
    label_column: str | None = None
    label_columns: Sequence[str] | None = None
    toxic_labels: Sequence[object] | None = None
    labels_file: Any = None
    identity_columns: Sequence[str] | None = None
    intent_column: str | None = None
    weight_column: str | None = None
    split_column: str | None = None
    id_column: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        """Refuses options that contradict each other."""
        super().__post_init__()
        if self.label_column == "" and self.asks_for_labels:
            raise InputError(
                "--label-column '' reads no labels, so no other flag may describe them."
            )
        if self.toxic_labels is not None and not len(self.toxic_labels):
            raise InputError("--toxic-labels must name one class or more.")
        if self.label_columns is not None:
            if self.label_column is not None:
                raise InputError("pass --label-column or --label-columns, not both.")
            names = [key(name) for name in self.label_columns]
            if not names or not all(names) or len(set(names)) < len(names):
                raise InputError(
                    f"--label-columns is {list(self.label_columns)}; it must name one column or "
                    "more, each once."
                )

    @property
    def asks_for_labels(self) -> bool:
        """Whether an option makes sense only if there are labels."""
        return self.toxic_labels is not None or self.labels_file is not None

    @property
    def labels(self) -> list[Role]:
        """The label columns, the main one first."""
        if self.label_columns is None:
            return [label_role(self.label_column)]
        hint = "Name the columns with --label-columns"
        return [Role("label", (), name, hint) for name in self.label_columns]

    @property
    def columns(self) -> list[str]:
        """Every column but the text that reading comments may look at."""
        named = [self.intent_column, self.weight_column, self.split_column, self.id_column]
        labels = [
            name for role in self.labels for name in ([role.given] if role.given else role.usual)
        ]
        usual = ["intent", "split", "answer", "identity", "identities", *KNOWN_IDENTITIES]
        return [
            *filter(None, named),
            DATASET_WEIGHT,
            *labels,
            *(self.identity_columns or ()),
            *usual,
        ]


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")
