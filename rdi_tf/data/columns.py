"""Finds the columns of a table, whatever their letter case and spacing."""

import dataclasses
import unicodedata
from collections.abc import Iterable, Sequence

from rdi_tf.errors import InputError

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


def quoted(names: Iterable[object], most: int = 12) -> str:
    """Lists names in a message, on one line of bounded length."""
    shown = [repr(str(name)[:40]) for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
