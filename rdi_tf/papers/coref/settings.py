"""The settings of `coref run`, with the recipes that they stand for."""

import dataclasses
from typing import Annotated

import pydantic

from rdi_tf.errors import InputError
from rdi_tf.jobs import flags
from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.papers.coref.marks import FEWEST_TOKENS
from rdi_tf.training.recipes import Objectives, Recipe

_COREF_METHODS = ("vanilla", "control", "cda", "dropout", "ctf+cda", "rdi")
_ROBERTA = "hf://FacebookAI/roberta-base"
_FROZEN = 0.75
# A head's inputs are so correlated that in one pass it would drop fair cues along with the bias.
_HEAD_PASSES, _HEAD_RATE = 20, 3e-3
_WEIGHTS: Objectives = {
    "RDI": {
        "template": 0.5,
        "pairing": 2,
        "swap_pairing": 1,
        "secondary": 0.2,
        "invariant": True,
        "stereotype": 80,
        "anchor": 0.5,
        "template_anchor": 0.2,
        "hold": 0.0,
        "one_sided": False,
    },
    "CDA": {"weight": 0.5},
    "CTF": {"pairing": 0.5, "swap_pairing": 0.25},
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
        f"a KerasHub preset, hf:// name or folder; default: {_ROBERTA}", metavar="NAME"
    )
    method: str = flags.flag("method", "after the base", "rdi", choices=_COREF_METHODS)

    learning_rate: float = flags.number(
        "training", "of the base model", 2e-4, spelling="--base-learning-rate"
    )
    frozen: float = flags.number(
        "training",
        "share of the encoder, from the bottom, that the base fixes",
        _FROZEN,
        flags.ANY_SHARE,
    )
    rdi_frozen: float | None = flags.number(
        "training",
        f"the same, for the method; default: for rdi all, and otherwise {_FROZEN}",
        None,
        flags.ANY_SHARE,
    )
    rdi_steps: int | None = flags.number("training", "of the method, whichever it is", 50)
    document_pronouns: int = flags.number("training", "the most taken from a CoNLL document", 12)

    def __post_init__(self) -> None:
        """Also refuses a window that cannot hold two spans."""
        super().__post_init__()
        if self.max_length < FEWEST_TOKENS:
            raise InputError(
                f"--max-length is {self.max_length}; a pair needs at least {FEWEST_TOKENS}."
            )

    @property
    def encoder(self) -> str:
        """The backbone, which by default is RoBERTa."""
        return self.backbone or _ROBERTA

    def base_recipe(self, rows: int) -> Recipe:
        """Freezes most of the encoder for the base model too, because pairs are few."""
        return dataclasses.replace(super().base_recipe(rows), frozen=self.frozen)

    @property
    def recipe(self) -> Recipe:
        """The method's recipe, with this task's weights and no part that is about toxicity.

        There are no sample weights, because real pairs do not name a profession.
        """
        recipe = super().recipe
        objectives = {name: _WEIGHTS[name] for name in recipe.objectives}
        is_rdi, frozen = "RDI" in objectives, self.rdi_frozen
        if frozen is None:
            frozen = 1.0 if is_rdi else _FROZEN
        head_only = frozen == 1 and not recipe.from_start
        passes, rate = (_HEAD_PASSES, _HEAD_RATE) if head_only else (1, Recipe.learning_rate)
        return dataclasses.replace(
            recipe,
            objectives=objectives,
            sample_weights=False,
            budget=None,
            rank=0,
            clip=None,
            frozen=frozen,
            passes=passes,
            learning_rate=self.rdi_learning_rate or rate,
            batch_size=self.batch_size,
            groups=recipe.groups and (16 if is_rdi else 8),
            swaps=float(recipe.swaps > 0),
            everyday=0,
            shrink=0.0,
            mixed=0.0,
        )
