"""Dataclass fields that the command line turns into flags. `options` go to argparse."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

from rdi_tf.data.table import QUOTINGS, Layout
from rdi_tf.errors import InputError

# What a number must be: in words, and as a test.
Rule = tuple[str, Callable[[float], bool]]
POSITIVE: Rule = ("above 0", lambda value: 0 < value < math.inf)
SEED: Rule = ("from 0 to 2147483647", lambda value: 0 <= value < 2**31)
SHARE: Rule = ("above 0 and at most 1", lambda value: 0 < value <= 1)
ANY_SHARE: Rule = ("from 0 to 1", lambda value: 0 <= value <= 1)
SIGNED_SHARE: Rule = ("from -1 to 1", lambda value: -1 <= value <= 1)
BELOW_ONE: Rule = ("at least 0 and below 1", lambda value: 0 <= value < 1)
BEAM_HELP = "Apache Beam's pipeline options, as --beam-options='--runner=R ...'; default: local"


def flag(section: str, text: str, default: Any = dataclasses.MISSING, **options: Any) -> Any:
    """A flag that `--help` describes with `text`, under the heading `section`."""
    return dataclasses.field(
        default=default, metadata={"section": section, "help": text, **options}
    )


def number(
    section: str, text: str, default: float | None, rule: Rule = POSITIVE, **options: Any
) -> Any:
    """A flag that takes a number of its default's type, or of the given `type`."""
    options.setdefault("type", float if default is None else type(default))
    return flag(section, text, default, metavar="N", rule=rule, **options)


def switch(section: str, text: str) -> Any:
    """A flag that takes no value."""
    return flag(section, text, False, action="store_true")


def file(text: str, default: Any = None, metavar: str = "FILE", **options: Any) -> Any:
    """A flag that says what to read or write."""
    return flag("files", text, default, metavar=metavar, **options)


def column(text: str, **options: Any) -> Any:
    """A flag that names a column."""
    return flag("columns", text, None, metavar="NAME", **options)


def templates() -> Any:
    """Declares `--templates`."""
    return file("a template file; default: the built-in English set")


def thresholds(text: str) -> Any:
    """Declares a `--threshold` that takes one value, or one for each model."""
    return flag("measuring", text, None, type=float, nargs="+", metavar="T", rule=ANY_SHARE)


def encoding() -> Any:
    """Declares `--encoding`."""
    return file("of text files", "utf-8", "NAME")


def beam_options() -> Any:
    """Declares `--beam-options`."""
    return flag("running", BEAM_HELP, None, metavar="OPTIONS")


def spelling(field: dataclasses.Field) -> str:
    """Returns a field's flag. The field's own name is a key of stored runs, and cannot change."""
    return str(field.metadata.get("spelling", "--" + field.name.replace("_", "-")))


def recorded(settings: Any) -> dict[str, Any]:
    """Returns settings as a job stores them. Beam's options may hold keys, so they are left out."""
    return dataclasses.asdict(settings) | {"beam_options": None}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Checked:
    """The base of every command's settings."""

    def __post_init__(self) -> None:
        """Refuses a value that breaks its flag's rule, or is not among its choices."""
        for field in dataclasses.fields(self):
            value, choices = getattr(self, field.name), field.metadata.get("choices")
            words, allowed = field.metadata.get("rule", ("", lambda value: True))
            if choices:
                words, allowed = f"one of {', '.join(choices)}", choices.__contains__
            values = [] if value is None else value if isinstance(value, list) else [value]
            if not all(map(allowed, values)):
                raise InputError(f"{spelling(field)} is {value}; it must be {words}.")


@dataclasses.dataclass(frozen=True, kw_only=True)
class TextColumns(Checked):
    """The flags that say how a file of comments is laid out, and where its text is."""

    encoding: str = encoding()
    text_column: str | None = column("default: comment_text, text or comment")
    column_names: list[str] | None = column("of a file with no header, in order", nargs="+")
    header_row: int | None = flag(
        "columns", "default: the row that names the most columns", None, type=int, metavar="N"
    )
    separator: str | None = flag(
        "columns", "tab, or one character; default: what splits the header", None, metavar="CHAR"
    )
    quoting: str | None = flag(
        "columns",
        "none if quotation marks are mere text; backslash as Spark writes",
        None,
        choices=QUOTINGS,
    )
    sheet: str | None = column("of a workbook; default: the first, or the one with the table")

    @property
    def layout(self) -> Layout:
        """The layout that these flags describe."""
        return Layout(**_values(self, Layout))


@dataclasses.dataclass(frozen=True, kw_only=True)
class LabelColumns(TextColumns):
    """Adds the flags that say where its label is, and what that means."""

    label_column: str | None = column("default: target, toxicity, toxic or label")
    toxic_labels: list[str] | None = flag(
        "columns", "where the label is a class, the toxic ones", None, nargs="+", metavar="CLASS"
    )


@dataclasses.dataclass(frozen=True, kw_only=True)
class Columns(LabelColumns):
    """Adds the flags that say what its other columns mean."""

    label_columns: list[str] | None = column(
        "several labels, the main one first; a blank is unknown", nargs="+"
    )
    labels_file: str | None = file("the labels, matched by --id-column or else in order")
    identity_columns: list[str] | None = column(
        "of numbers, names, codes or lists; default: Jigsaw's and WILDS's", nargs="+"
    )
    intent_column: str | None = column("default: intent, if present; '' for none")
    id_column: str | None = column("names each row once, to match the rows of two files")

    @property
    def reading(self) -> dict[str, Any]:
        """All of these flags, as the keywords of `read_comments` and of the other readers."""
        return _values(self, Columns)


def _values(settings: Any, kind: Any) -> dict[str, Any]:
    return {field.name: getattr(settings, field.name) for field in dataclasses.fields(kind)}
