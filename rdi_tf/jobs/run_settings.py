"""The settings of `run`, and those that any task's run has. Each is a flag and a stored key."""

import dataclasses
import math
from typing import Any, Self

from rdi_tf import defaults
from rdi_tf.errors import InputError
from rdi_tf.jobs import flags
from rdi_tf.jobs.settings import DEFAULT_FIX, FixSettings, ToxicitySettings
from rdi_tf.training.cluster import STRATEGIES
from rdi_tf.training.recipes import METHODS, Recipe


@dataclasses.dataclass(frozen=True, kw_only=True)
class JobSettings(FixSettings):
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

    method: str = flags.flag(
        "method", f"one of {', '.join(METHODS)}; join several with +", "rdi", metavar="NAME"
    )
    from_start: bool = flags.switch(
        "method", "train from the pretrained encoder, as the base is, instead of from the base"
    )

    epochs: int = flags.number("training", "of the base model", 1)
    learning_rate: float = flags.number(
        "training",
        "of the base and intent models",
        defaults.LEARNING_RATE,
        spelling="--base-learning-rate",
    )
    batch_size: int = flags.number(
        "training", "real rows a step, which a method may scale", Recipe.batch_size
    )
    max_length: int = flags.number(
        "training", "tokens in a new model's window", defaults.MAX_LENGTH
    )
    dropout: float = flags.number("training", "of a new model", 0.0, flags.BELOW_ONE)
    rdi_steps: int | None = flags.number(
        "training", f"of the method; default: its own, for rdi {DEFAULT_FIX.steps}", None, type=int
    )
    rdi_learning_rate: float | None = flags.number(
        "training", "of the method; default: its own", None
    )
    rdi_frozen: float | None = flags.number(
        "training",
        "share of the encoder, from the bottom, that the method leaves alone; default: its own",
        None,
        flags.BELOW_ONE,
    )

    strategy: str = flags.flag(
        "running",
        "of tf.distribute; multi-worker reads TF_CONFIG",
        STRATEGIES[0],
        choices=STRATEGIES,
    )

    def __post_init__(self) -> None:
        """Refuses values out of range, and flags that contradict each other."""
        super().__post_init__()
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

    def without_auto(self) -> Self:
        """Returns these settings with the precision `auto` replaced by float32."""
        return dataclasses.replace(self, precision="float32") if self.precision == "auto" else self

    @property
    def shared_precision(self) -> str:
        """The precision to ask for. Several workers take `auto` as float32, to train alike."""
        return (self.without_auto() if self.strategy == "multi-worker" else self).precision

    @property
    def recipe(self) -> Recipe:
        """What `method` stands for, with the numbers that flags set."""
        named = Recipe.named(self.method)
        return dataclasses.replace(
            named,
            strength=self.strength,
            steps=self.rdi_steps or named.steps,
            learning_rate=self.rdi_learning_rate or named.learning_rate,
            frozen=named.frozen if self.rdi_frozen is None else self.rdi_frozen,
            batch_size=math.ceil(self.batch_size * named.batch_size / Recipe.batch_size),
            from_start=self.from_start or named.from_start,
        )

    def base_recipe(self, rows: int) -> Recipe:
        """How a base model trains on this many rows."""
        method = self.recipe
        return Recipe(
            loss=method.loss,
            steps=self.epochs * math.ceil(max(rows, 1) / self.batch_size),
            learning_rate=self.learning_rate,
            frozen=0.0,
            batch_size=self.batch_size,
            balance=method.balance if method.token_head else "none",
        )

    @property
    def encoder(self) -> str:
        """The backbone, or the task's default."""
        return self.backbone or defaults.BACKBONE

    @property
    def chosen_head(self) -> str:
        """The head of a new model."""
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


_HEAD_HELP = (
    "cls reads the last layer's first token; max and first pool a score for each token, from the "
    "last four layers; default: max for token-head and adversarial, otherwise cls"
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings(ToxicitySettings, JobSettings):
    """What `rdi-tf run` does."""

    train: str = flags.file("labelled comments, or a glob of shards", dataclasses.MISSING)
    contrast: str | None = flags.file("your own labelled rows and pairs, to learn robustness from")
    weight_column: str | None = flags.column("sample weights")

    accuracy_budget: float | None = flags.number(
        "method",
        f"the validation AUC that the guard may give up; default: {defaults.ACCURACY_BUDGET} for "
        "rdi, and no guard for other methods",
        None,
        flags.SIGNED_SHARE,
        spelling="--budget",
    )
    no_guard: bool = flags.switch("method", "keep the last step at full strength, at any cost")
    head: str | None = flags.flag("method", _HEAD_HELP, None, choices=("cls", "max", "first"))
    loss: str | None = flags.flag(
        "method",
        "on real comments; default: mse for token-head and adversarial, otherwise cross-entropy",
        None,
        choices=("cross-entropy", "mse"),
    )

    intent_steps: int = flags.number(
        "training",
        "of an intent classifier; for English, the default loads intent_small instead",
        defaults.INTENT_STEPS,
    )
    recall: float = flags.number(
        "training", "on validation data, which sets each threshold", defaults.RECALL, flags.SHARE
    )

    def __post_init__(self) -> None:
        """Also refuses a budget that nothing would keep to."""
        super().__post_init__()
        if self.no_guard and self.accuracy_budget is not None:
            raise InputError("pass --budget or --no-guard, not both.")

    @property
    def _of_a_new_model(self) -> dict[str, Any]:
        return super()._of_a_new_model | {"--head": self.head}

    @property
    def recipe(self) -> Recipe:
        """The method's recipe, with the guard's budget and the loss that flags set."""
        recipe = super().recipe
        budget = recipe.budget if self.accuracy_budget is None else self.accuracy_budget
        if self.no_guard or not recipe.trains:
            budget = None
        return dataclasses.replace(recipe, budget=budget, loss=self.loss or recipe.loss)

    @property
    def unused(self) -> list[str]:
        """Also says if contrast data would have no effect."""
        if self.contrast and not self.recipe.reads_contrast:
            return [*super().unused, f"--contrast has no effect on {self.method}."]
        return super().unused

    @property
    def encoder(self) -> str:
        """The backbone, which by default reads the language of the templates."""
        return self.backbone or self.small_encoder

    @property
    def chosen_head(self) -> str:
        """`head`, or the method's own."""
        return self.head or ("max" if self.recipe.token_head else "cls")
