"""The settings of a run. Each field is a flag of `rdi-tf run`, and is recorded in `run.json`."""

import dataclasses
import math
from typing import Any

from rdi_tf import defaults
from rdi_tf.errors import InputError
from rdi_tf.jobs import flags
from rdi_tf.jobs.recipes import RECIPES, Recipe, recipe_of

PRECISIONS = ("float32", "mixed_float16", "mixed_bfloat16")


def _number(text: str, default: float) -> Any:
    return flags.flag("training", text, default, type=type(default), metavar="N")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    """What `run` does."""

    train: str = flags.file("labelled comments", dataclasses.MISSING)
    out: str = flags.file("where the results go", dataclasses.MISSING, "DIR")
    validation: str | None = flags.file("sets thresholds and Eq. 8; default: a tenth of --train")
    test: str | None = flags.file("only reports; default: a tenth of --train")
    backbone: str | None = flags.file(
        f"a KerasHub preset, hf:// name or folder; default: {defaults.BACKBONE}", metavar="NAME"
    )
    base: str | None = flags.file(
        "a .keras model or Hugging Face classifier to fix, instead of training one", None, "MODEL"
    )
    templates: str | None = flags.file("a template file; default: the built-in English set")
    encoding: str = flags.file("of text files", "utf-8", "NAME")
    overwrite: bool = flags.flag(
        "files", "replace an earlier run in DIR", False, action="store_true"
    )

    text_column: str | None = flags.column("default: comment_text, text or comment")
    label_column: str | None = flags.column("default: target, toxicity, toxic or label")
    identity_columns: list[str] | None = flags.column(
        "of numbers, names or lists; default: Jigsaw's and WILDS's", nargs="+"
    )
    intent_column: str | None = flags.column("default: intent, if present; '' for none")
    split_column: str | None = flags.column("default: split, if present; '' for none")
    weight_column: str | None = flags.column("sample weights")

    method: str = flags.flag(
        "method", f"one of {', '.join(RECIPES)}; join several with +", "rdi", metavar="NAME"
    )
    strength: float = flags.flag(
        "method", "multiplies the terms that it adds to the loss", 1.0, type=float, metavar="N"
    )
    from_start: bool = flags.flag(
        "method",
        "train from the pretrained encoder, as the base is, instead of fine-tuning the base",
        False,
        action="store_true",
    )
    head: str | None = flags.flag(
        "method",
        "cls reads the last layer's first token; max and first pool a score for each token, from "
        "the last four layers; default: max for token-head and adversarial, otherwise cls",
        None,
        choices=("cls", "max", "first"),
    )
    loss: str | None = flags.flag(
        "method",
        "on real comments; default: mse for token-head and adversarial, otherwise cross-entropy",
        None,
        choices=("cross-entropy", "mse"),
    )

    seed: int = _number("of everything random", 0)
    epochs: int = _number("of the base model", 1)
    learning_rate: float = _number("of the base and intent models", defaults.LEARNING_RATE)
    batch_size: int = _number("real comments a step", defaults.BATCH_SIZE)
    max_length: int = _number("tokens in a window of a new model", defaults.MAX_LENGTH)
    dropout: float = _number("of a new model", 0.0)
    intent_steps: int = _number("of the intent classifier", defaults.INTENT_STEPS)
    rdi_steps: int = _number("of the method, whichever it is", 300)
    rdi_learning_rate: float = _number("of the method", 5e-5)
    rdi_frozen: float = _number("share of the encoder, from the bottom, that it leaves fixed", 0.5)
    precision: str = flags.flag(
        "training", "while training; mixed is for accelerators", PRECISIONS[0], choices=PRECISIONS
    )
    recall: float = _number("on validation data, which sets each threshold", defaults.RECALL)

    def __post_init__(self) -> None:
        """Refuses values out of range, and flags that contradict each other."""
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if field.name == "seed":
                allowed, rule = 0 <= value < 2**31, "from 0 to 2147483647"
            elif field.name in ("rdi_frozen", "dropout"):
                allowed, rule = 0 <= value < 1, "at least 0 and below 1"
            elif field.name == "recall":
                allowed, rule = 0 < value <= 1, "above 0 and at most 1"
            elif choices := field.metadata.get("choices"):
                allowed, rule = value in (*choices, field.default), f"one of {', '.join(choices)}"
            else:
                allowed, rule = "type" not in field.metadata or 0 < value < math.inf, "above 0"
            if not allowed:
                raise InputError(f"--{field.name.replace('_', '-')} is {value}; it must be {rule}.")
        new_model = {
            f"--method {self.method}": self.recipe.token_head,
            "--from-start": self.from_start,
            "--head": self.head,
            "--dropout": self.dropout,
        }
        for flag, given in new_model.items():
            if given and self.base:
                raise InputError(f"{flag} builds a new model, so it cannot go with --base.")

    @property
    def recipe(self) -> Recipe:
        """What `method` stands for."""
        return recipe_of(self.method)

    @property
    def chosen_head(self) -> str:
        """`head`, or the method's own."""
        return self.head or ("max" if self.recipe.token_head else "cls")

    @property
    def chosen_loss(self) -> str:
        """`loss`, or the method's own."""
        return self.loss or ("mse" if self.recipe.token_head else "cross-entropy")

    @property
    def base_balance(self) -> str:
        """How the base model's batches are balanced."""
        return self.recipe.balance if self.recipe.token_head else "none"

    @property
    def starts_afresh(self) -> bool:
        """Whether the method trains from the pretrained encoder."""
        return self.from_start or self.recipe.from_start
