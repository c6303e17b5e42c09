"""The settings of `rdi-tf coref run`. Each field is a flag."""

import dataclasses
from typing import Annotated

import pydantic

from rdi_tf.errors import InputError
from rdi_tf.tasks.coref.marks import FEWEST_TOKENS
from rdi_tf.training.recipes import Objectives, Recipe
from rdi_tf.workflows import flags
from rdi_tf.workflows.run.settings import JobSettings

METHODS = ("vanilla", "control", "cda", "dropout", "ctf+cda", "rdi")
_WEIGHTS: Objectives = {
    "RDI": {"template": 0.5, "pairing": 2, "swap_pairing": 1, "secondary": 1, "invariant": True},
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
    method: str = flags.flag("method", "after the base", "rdi", choices=METHODS)

    learning_rate: float = flags.number("training", "of the base model", 2e-4)
    rdi_steps: int = flags.number("training", "of the method, whichever it is", 50)
    document_pronouns: int = flags.number("training", "the most taken from a CoNLL document", 12)

    def __post_init__(self) -> None:
        """Also refuses a window that cannot hold two spans."""
        super().__post_init__()
        if self.max_length < FEWEST_TOKENS:
            raise InputError(
                f"--max-length is {self.max_length}; a pair needs at least {FEWEST_TOKENS}."
            )

    @property
    def recipe(self) -> Recipe:
        """Real rows have no profession to weigh by, and a pronoun's gender is a fair cue."""
        recipe = super().recipe
        objectives = {name: _WEIGHTS[name] for name in recipe.objectives}
        return dataclasses.replace(
            recipe, objectives=objectives, sample_weights=False, tie=False, budget=None
        )
