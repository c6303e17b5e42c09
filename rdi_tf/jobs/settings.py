"""The settings of a run. Each field is a flag of `rdi-tf run`, and is recorded in `run.json`."""

import dataclasses
import math
from typing import Any

from rdi_tf import defaults
from rdi_tf.errors import InputError

PRECISIONS = ("float32", "mixed_float16", "mixed_bfloat16")


def _flag(section: str, text: str, default: Any = dataclasses.MISSING, **options: Any) -> Any:
    return dataclasses.field(
        default=default, metadata={"section": section, "help": text, **options}
    )


def _file(text: str, default: Any = None, metavar: str = "FILE") -> Any:
    return _flag("files", text, default, metavar=metavar)


def _column(text: str, **options: Any) -> Any:
    return _flag("columns", text, None, metavar="NAME", **options)


def _number(text: str, default: float) -> Any:
    return _flag("training", text, default, type=type(default), metavar="N")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """What `run` does."""

    train: str = _file("labelled comments", dataclasses.MISSING)
    out: str = _file("where the results go", dataclasses.MISSING, "DIR")
    validation: str | None = _file("sets thresholds and Eq. 8; default: a tenth of --train")
    test: str | None = _file("only reports; default: a tenth of --train")
    backbone: str | None = _file(
        f"a KerasHub preset, hf:// name or folder; default: {defaults.BACKBONE}", metavar="NAME"
    )
    base: str | None = _file(
        "a trained .keras model to fix, instead of training one", None, "MODEL"
    )
    templates: str | None = _file("a template file; default: the built-in English set")
    encoding: str = _file("of text files", "utf-8", "NAME")
    overwrite: bool = _flag("files", "replace an earlier run in DIR", False, action="store_true")

    text_column: str | None = _column("default: comment_text, text or comment")
    label_column: str | None = _column("default: target, toxicity, toxic or label")
    identity_columns: list[str] | None = _column("default: Jigsaw's and WILDS's", nargs="+")
    intent_column: str | None = _column("default: intent, if present; '' for none")
    split_column: str | None = _column("default: split, if present; '' for none")
    weight_column: str | None = _column("sample weights")

    seed: int = _number("of everything random", 0)
    epochs: int = _number("of the base model", 1)
    learning_rate: float = _number("of the base and intent models", defaults.LEARNING_RATE)
    batch_size: int = _number("real comments a step", defaults.BATCH_SIZE)
    max_length: int = _number("tokens in a window of a new model", defaults.MAX_LENGTH)
    intent_steps: int = _number("of the intent classifier", defaults.INTENT_STEPS)
    rdi_steps: int = _number("of RDI", 300)
    rdi_learning_rate: float = _number("of RDI", 5e-5)
    rdi_frozen: float = _number("share of the encoder, from the bottom, that RDI leaves fixed", 0.5)
    precision: str = _flag(
        "training", "while training; mixed is for accelerators", PRECISIONS[0], choices=PRECISIONS
    )
    recall: float = _number("on validation data, which sets each threshold", defaults.RECALL)

    def __post_init__(self) -> None:
        """Refuses numbers out of range."""
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if field.name == "seed":
                allowed, rule = 0 <= value < 2**31, "from 0 to 2147483647"
            elif field.name == "rdi_frozen":
                allowed, rule = 0 <= value < 1, "at least 0 and below 1"
            elif field.name == "recall":
                allowed, rule = 0 < value <= 1, "above 0 and at most 1"
            else:
                allowed, rule = "type" not in field.metadata or 0 < value < math.inf, "above 0"
            if not allowed:
                raise InputError(f"--{field.name.replace('_', '-')} is {value}; it must be {rule}.")
