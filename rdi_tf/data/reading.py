"""What a user may say about how a source is to be read."""

import dataclasses
import re
from collections.abc import Sequence
from typing import Any

from rdi_tf.data.table import KNOWN_IDENTITIES, Role, key, label_role
from rdi_tf.errors import InputError

QUOTINGS = ("csv", "none")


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
        """Also refuses options that contradict each other."""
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
        return [*filter(None, named), *labels, *(self.identity_columns or ()), *usual]


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")
