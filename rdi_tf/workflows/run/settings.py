"""The settings of a run. Each field is a flag of `rdi-tf run`, and is recorded in `run.json`."""

import dataclasses
import math
from typing import Any, Self

from rdi_tf import defaults
from rdi_tf.errors import InputError
from rdi_tf.training.cluster import STRATEGIES
from rdi_tf.training.recipes import METHODS, Recipe, recipe_of
from rdi_tf.workflows import flags


@dataclasses.dataclass(frozen=True, kw_only=True)
class JobSettings:
    """What a run of any task does."""

    train: Any = flags.file("labelled comments", dataclasses.MISSING)
    out: str = flags.file("where the results go", dataclasses.MISSING, "DIR")
    validation: str | None = flags.file("for every choice; default: a tenth of --train")
    test: str | None = flags.file("only reports; default: a tenth of --train")
    backbone: str | None = flags.file(
        f"a KerasHub preset, hf:// name or folder; default: {defaults.BACKBONE}", metavar="NAME"
    )
    base: str | None = flags.file("a trained model to fix, instead of training one", None, "MODEL")
    templates: str | None = flags.templates()
    encoding: str = flags.encoding()
    overwrite: bool = flags.switch("files", "replace another run in DIR")

    method: str = flags.flag(
        "method", f"one of {', '.join(METHODS)}; join several with +", "rdi", metavar="NAME"
    )
    strength: float = flags.number(
        "method", "multiplies the terms that it adds to the loss", Recipe.strength
    )
    from_start: bool = flags.switch(
        "method", "train from the pretrained encoder, as the base is, instead of from the base"
    )

    seed: int = flags.number("training", "of everything random", 0, flags.SEED)
    epochs: int = flags.number("training", "of the base model", 1)
    learning_rate: float = flags.number(
        "training", "of the base and intent models", defaults.LEARNING_RATE
    )
    batch_size: int = flags.number("training", "real rows a step", Recipe.batch_size)
    max_length: int = flags.number(
        "training", "tokens in a new model's window", defaults.MAX_LENGTH
    )
    dropout: float = flags.number("training", "of a new model", 0.0, flags.BELOW_ONE)
    rdi_steps: int = flags.number("training", "of the method, whichever it is", Recipe.steps)
    rdi_learning_rate: float = flags.number("training", "of the method", Recipe.learning_rate)
    rdi_frozen: float = flags.number(
        "training",
        "share of the encoder, from the bottom, that it fixes",
        Recipe.frozen,
        flags.BELOW_ONE,
    )
    precision: str = flags.flag(
        "training",
        "while training; auto takes bfloat16 where this machine is faster in it",
        defaults.PRECISIONS[0],
        choices=defaults.PRECISIONS,
    )

    strategy: str = flags.flag(
        "running",
        "of tf.distribute; multi-worker reads TF_CONFIG",
        STRATEGIES[0],
        choices=STRATEGIES,
    )
    checkpoint_seconds: float = flags.number("running", "between two saves of training", 120.0)
    beam_options: str | None = flags.beam_options()

    def __post_init__(self) -> None:
        """Refuses values out of range, and flags that contradict each other."""
        flags.check(self)
        for flag, given in self._of_a_new_model.items():
            if given and self.base:
                raise InputError(f"{flag} builds a new model, so it cannot go with --base.")

    @property
    def _of_a_new_model(self) -> dict[str, Any]:
        return {
            f"--method {self.method}": self.recipe.token_head,
            "--from-start": self.from_start,
            "--dropout": self.dropout,
        }

    def as_of(self, format_version: int) -> "JobSettings":
        """What these settings meant in a run or a study of that version."""
        return self if format_version > 1 else self.without_auto()

    def without_auto(self) -> Self:
        """In float32, unless another precision was named."""
        return dataclasses.replace(self, precision="float32") if self.precision == "auto" else self

    def _named_recipe(self) -> Recipe:
        return recipe_of(self.method)

    @property
    def recipe(self) -> Recipe:
        """What `method` stands for, with the numbers that flags set."""
        named = self._named_recipe()
        return dataclasses.replace(
            named,
            strength=self.strength,
            steps=self.rdi_steps,
            learning_rate=self.rdi_learning_rate,
            frozen=self.rdi_frozen,
            batch_size=self.batch_size,
            from_start=self.from_start or named.from_start,
        )

    def base_recipe(self, rows: int) -> Recipe:
        """How a base model trains on this many rows."""
        method = self.recipe
        return Recipe(
            loss=method.loss,
            steps=self.epochs * math.ceil(rows / self.batch_size),
            learning_rate=self.learning_rate,
            frozen=0.0,
            batch_size=self.batch_size,
            balance=method.balance if method.token_head else "none",
        )

    @property
    def chosen_head(self) -> str:
        """Of a new model."""
        return "cls"

    @property
    def unused(self) -> list[str]:
        """A sentence for each flag that was given, and that this method has no use for."""
        recipe, said = self.recipe, []
        if recipe.ignores_strength:
            said.append(f"--strength has no effect: {self.method} adds no term to the loss.")
        if self.from_start and not recipe.trains:
            said.append(f"--from-start has no effect: {self.method} trains only a base.")
        return said
