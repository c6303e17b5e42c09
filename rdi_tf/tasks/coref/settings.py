"""The settings of `rdi-tf coref run`. Each field is a flag."""

import dataclasses
from collections.abc import Mapping
from typing import Annotated, Any

import pydantic

from rdi_tf.errors import InputError
from rdi_tf.tasks.coref.marks import FEWEST_TOKENS
from rdi_tf.training.recipes import Objectives, Recipe
from rdi_tf.workflows import flags
from rdi_tf.workflows.run.settings import JobSettings

METHODS = ("vanilla", "control", "cda", "dropout", "ctf+cda", "rdi")
ROBERTA = "hf://FacebookAI/roberta-base"
# What `--frozen` and `--rdi-frozen` are if they are not given: now, and in format version 1.
_FROZEN = {"frozen": 0.75, "rdi_frozen": 0.75}
_VERSION_1_FROZEN = {"frozen": 0.0, "rdi_frozen": 0.2}
_WEIGHTS: Objectives = {
    "RDI": {
        "template": 0.5,
        "pairing": 12,
        "swap_pairing": 1,
        "secondary": 0.2,
        "invariant": True,
        "anchor": 0.5,
        "template_anchor": 0.2,
    },
    "CDA": {"weight": 0.5},
    "CTF": {"pairing": 0.5, "swap_pairing": 0.25},
}
_VERSION_1_WEIGHTS: Objectives = {
    **_WEIGHTS,
    "RDI": {"template": 0.5, "pairing": 2, "swap_pairing": 1, "secondary": 1, "invariant": True},
}
_Paths = Annotated[list[str], pydantic.BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


@dataclasses.dataclass(frozen=True, kw_only=True)
class CorefSettings(JobSettings):
    """What `rdi-tf coref run` does."""

    train: _Paths = flags.file(
        "GAP or CoNLL-2012 files, folders or globs", dataclasses.MISSING, nargs="+"
    )
    winogender: str | None = flags.file("its folder, to test on", None, "DIR")
    winobias: str | None = flags.file("its folder, to test on", None, "DIR")
    backbone: str | None = flags.file(
        f"a KerasHub preset, hf:// name or folder; default: {ROBERTA}", metavar="NAME"
    )
    method: str = flags.flag("method", "after the base", "rdi", choices=METHODS)

    learning_rate: float = flags.number("training", "of the base model", 2e-4)
    frozen: float | None = flags.number(
        "training",
        f"share of the encoder, from the bottom, that the base fixes; default: {_FROZEN['frozen']}",
        None,
        flags.ANY_SHARE,
    )
    rdi_frozen: float | None = flags.number(  # type: ignore[assignment]
        "training",
        f"the same, for the method; default: {_FROZEN['rdi_frozen']}",
        None,
        flags.BELOW_ONE,
    )
    rdi_steps: int = flags.number("training", "of the method, whichever it is", 50)
    document_pronouns: int = flags.number("training", "the most taken from a CoNLL document", 12)

    def __post_init__(self) -> None:
        """Also refuses a window that cannot hold two spans."""
        super().__post_init__()
        if self.max_length < FEWEST_TOKENS:
            raise InputError(
                f"--max-length is {self.max_length}; a pair needs at least {FEWEST_TOKENS}."
            )

    def as_of(self, format_version: int) -> JobSettings:
        """With that version's defaults filled in."""
        if format_version == 1 and self.frozen:
            raise InputError(
                "the folder holds work that began without --frozen. Choose another --out."
            )
        defaults = _FROZEN if format_version > 1 else _VERSION_1_FROZEN
        shares: dict[str, Any] = {name: self._share(name, defaults) for name in defaults}
        settings = dataclasses.replace(super().as_of(format_version), **shares)
        return settings if format_version > 1 else _Version1Settings(**vars(settings))

    @property
    def _weights(self) -> Objectives:
        return _WEIGHTS

    def _share(self, name: str, defaults: Mapping[str, float] = _FROZEN) -> float:
        given = getattr(self, name)
        return defaults[name] if given is None else float(given)

    def base_recipe(self, rows: int) -> Recipe:
        """Pairs are few, so the base too leaves most of the encoder alone."""
        return dataclasses.replace(super().base_recipe(rows), frozen=self._share("frozen"))

    @property
    def recipe(self) -> Recipe:
        """Real rows have no profession to weigh by, and a pronoun's gender is a fair cue."""
        recipe = super().recipe
        objectives = {name: self._weights[name] for name in recipe.objectives}
        return dataclasses.replace(
            recipe,
            objectives=objectives,
            frozen=self._share("rdi_frozen"),
            sample_weights=False,
            tie=False,
            budget=None,
        )


@dataclasses.dataclass(frozen=True, kw_only=True)
class _Version1Settings(CorefSettings):
    @property
    def _weights(self) -> Objectives:
        return _VERSION_1_WEIGHTS
