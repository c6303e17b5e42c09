"""The settings of `rdi-tf run`. Each field is a flag."""

import dataclasses
from typing import Any

from rdi_tf import defaults
from rdi_tf.errors import InputError
from rdi_tf.training.recipes import VERSION_1_METHODS, Recipe, recipe_of
from rdi_tf.workflows import flags
from rdi_tf.workflows.run.settings import JobSettings

_HEAD_HELP = (
    "cls reads the last layer's first token; max and first pool a score for each token, from the "
    "last four layers; default: max for token-head and adversarial, otherwise cls"
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings(flags.Columns, JobSettings):
    """What `rdi-tf run` does."""

    train: str = flags.file("labelled comments, or a glob of shards", dataclasses.MISSING)
    contrast: str | None = flags.file("your own labelled rows and pairs, to learn robustness from")
    hatecheck: str | None = flags.file("HateCheck's cases, to report on")
    language: str | None = flags.language()
    terms: str | None = flags.terms()
    split_column: str | None = flags.column("default: split, if present; '' for none")
    weight_column: str | None = flags.column("sample weights")

    accuracy_budget: float | None = flags.number(
        "method",
        f"the validation AUC that the guard may give up; default: {recipe_of('rdi').budget} for "
        f"rdi, {recipe_of('rdi-tied').budget} for rdi-tied, and no guard for other methods",
        None,
        flags.SIGNED_SHARE,
    )
    no_guard: bool = flags.switch("method", "keep the last step at full strength, at any cost")
    head: str | None = flags.flag("method", _HEAD_HELP, None, choices=("cls", "max", "first"))
    loss: str | None = flags.flag(
        "method",
        "on real comments; default: mse for token-head and adversarial, otherwise cross-entropy",
        None,
        choices=("cross-entropy", "mse"),
    )

    intent_steps: int = flags.number("training", "of the intent classifier", defaults.INTENT_STEPS)
    recall: float = flags.number(
        "training", "on validation data, which sets each threshold", defaults.RECALL, flags.SHARE
    )

    def __post_init__(self) -> None:
        """Also refuses a budget that nothing would keep to."""
        super().__post_init__()
        if self.no_guard and self.accuracy_budget is not None:
            raise InputError("pass --accuracy-budget or --no-guard, not both.")

    @property
    def _of_a_new_model(self) -> dict[str, Any]:
        return super()._of_a_new_model | {"--head": self.head}

    @property
    def recipe(self) -> Recipe:
        """Also with the guard's budget and the loss."""
        recipe = super().recipe
        budget = recipe.budget if self.accuracy_budget is None else self.accuracy_budget
        if self.no_guard or not recipe.trains:
            budget = None
        return dataclasses.replace(recipe, budget=budget, loss=self.loss or recipe.loss)

    def as_of(self, format_version: int) -> "Settings":
        """In version 1, `rdi` is what `rdi-tied` is now."""
        if format_version > 1:
            return self
        for name in ("contrast", "hatecheck", "language", "terms"):
            if getattr(self, name):
                raise InputError(
                    f"the folder holds work that began without --{name}. Choose another --out."
                )
        return _Version1Settings(**vars(self.without_auto()))

    @property
    def unused(self) -> list[str]:
        """Contrast data too."""
        if self.contrast and not self.recipe.reads_contrast:
            return [*super().unused, f"--contrast has no effect on {self.method}."]
        return super().unused

    @property
    def chosen_head(self) -> str:
        """`head`, or the method's own."""
        return self.head or ("max" if self.recipe.token_head else "cls")


@dataclasses.dataclass(frozen=True, kw_only=True)
class _Version1Settings(Settings):
    def _named_recipe(self) -> Recipe:
        recipe = recipe_of(self.method, VERSION_1_METHODS)
        return dataclasses.replace(recipe, protect_groups=False)
