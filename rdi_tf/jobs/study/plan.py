"""Works out which models a study needs, so that methods which share one train it once."""

import dataclasses
import hashlib
import json
from typing import Any

from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.jobs.study.config import Config
from rdi_tf.storage.fingerprints import of_settings

# The settings that `_of_a_base` and `_of_a_method` account for.
_ACCOUNTED = {
    "backbone", "seed", "epochs", "learning_rate", "batch_size", "max_length", "dropout",
    "precision", "head", "loss", "method", "strength", "accuracy_budget", "no_guard", "from_start",
    "rdi_steps", "rdi_learning_rate", "rdi_frozen",
}  # fmt: skip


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
            base = Trial(_key(_of_a_base(for_base, config.settings)), name, for_base)
            parts = sorted(set(settings.method.split("+")) - {"ensemble"})
            key = _key([base.key, parts, _of_a_base(own, config.settings) + _of_a_method(own)])
            last = Trial(key, name, own, base) if settings.recipe.trains else base
            members[name, restart] = [base, last] if settings.recipe.ensemble else [last]
    return members


def _of_a_base(own: JobSettings, shared: JobSettings) -> list[Any]:
    """Stored studies name their files by these values, in this order.

    Any other setting in which a method differs from the rest gives it a base of its own.
    """
    recipe, usual = own.base_recipe(rows=0), of_settings(shared)
    others = [
        (name, value)
        for name, value in of_settings(own).items()
        if name not in _ACCOUNTED and value != usual[name]
    ]
    return [
        own.backbone, own.seed, own.epochs, own.learning_rate, own.batch_size, own.max_length,
        own.dropout, own.precision, own.chosen_head, recipe.loss, recipe.balance, *others,
    ]  # fmt: skip


def _of_a_method(own: JobSettings) -> list[Any]:
    recipe = own.recipe
    return [
        recipe.strength, recipe.budget, recipe.from_start, recipe.steps, recipe.learning_rate,
        recipe.frozen,
    ]  # fmt: skip


def _key(values: list[Any]) -> str:
    return hashlib.blake2b(json.dumps(values).encode(), digest_size=8).hexdigest()
