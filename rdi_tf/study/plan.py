"""Works out which models a study needs, so that methods which share one train it once."""

import dataclasses
import hashlib
import json
from typing import Any

from rdi_tf.study.config import Config
from rdi_tf.workflows.run.settings import JobSettings

_OF_A_BASE = (
    "backbone", "seed", "epochs", "learning_rate", "batch_size", "max_length", "dropout",
    "precision", "chosen_head", "chosen_loss", "base_balance",
)  # fmt: skip
_OF_A_METHOD = (
    "strength",
    "budget",
    "starts_afresh",
    "rdi_steps",
    "rdi_learning_rate",
    "rdi_frozen",
)


@dataclasses.dataclass(frozen=True)
class Trial:
    """One model to train and score.

    Attributes:
        key: Names its files. Trials that would give the same model have the same key.
        name: A method that needs it.
        settings: With this restart's seed.
        base: The trial that it starts from, or None if it is a base.
    """

    key: str
    name: str
    settings: JobSettings
    base: "Trial | None" = None


def plan(config: Config) -> dict[tuple[str, int], list[Trial]]:
    """The models whose mean score is each `(method, restart)`: one, or two for an ensemble."""
    members = {}
    for restart in range(config.restarts):
        for name, settings in config.methods.items():
            if restart >= config.restarts_of(name):
                continue
            own = dataclasses.replace(settings, seed=settings.seed + restart)
            for_base = settings if config.share_base else own
            base = Trial(_key(_values(for_base, _OF_A_BASE)), name, for_base)
            parts = sorted(set(settings.method.split("+")) - {"ensemble"})
            key = _key([base.key, parts, _values(own, _OF_A_BASE + _OF_A_METHOD)])
            last = Trial(key, name, own, base) if settings.recipe.trains else base
            members[name, restart] = [base, last] if settings.recipe.ensemble else [last]
    return members


def _values(settings: JobSettings, names: tuple[str, ...]) -> list[Any]:
    return [getattr(settings, name) for name in names]


def _key(values: list[Any]) -> str:
    return hashlib.blake2b(json.dumps(values).encode(), digest_size=8).hexdigest()
