"""What a user may say about how a source is to be read."""

import dataclasses
from collections.abc import Sequence

from rdi_tf.data.columns import KNOWN_IDENTITIES, Role, key, label_role
from rdi_tf.errors import InputError


@dataclasses.dataclass(frozen=True, kw_only=True)
class Layout:
    """Where the table is in a file. `read_comments` describes each option."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Reading(Layout):
    """Also what its columns mean."""

    text_column: str | None = None
    label_column: str | None = None
    label_columns: Sequence[str] | None = None
    identity_columns: Sequence[str] | None = None
    intent_column: str | None = None
    weight_column: str | None = None
    split_column: str | None = None
    id_column: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        """Takes one name for a list of one, and refuses options that contradict each other."""
        for name in ("label_columns", "identity_columns"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, [value])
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
        labels = [name for role in self.labels for name in role.keys]
        usual = ["intent", "split", "identity", "identities", *KNOWN_IDENTITIES]
        return [*filter(None, named), *labels, *(self.identity_columns or ()), *usual]
