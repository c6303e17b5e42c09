"""Every number of every named method. Importing this loads no framework.

Fits the training rows to a recipe. Importing this loads no framework.
"""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Rows
from rdi_tf.data.sampling import Sampler
from rdi_tf.defaults import ACCURACY_BUDGET, BATCH_SIZE
from rdi_tf.errors import InputError

# By the name of a class such as `RDI`, its arguments.
Objectives = Mapping[str, Mapping[str, Any]]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe:
    """How a method trains, once there is a base model.

    Attributes:
        objectives: What it adds to the task's loss.
        strength: Multiplies those terms.
        loss: The task's own: `cross-entropy` or `mse`.
        steps: Of training.
        learning_rate: Its peak.
        frozen: The share of the encoder, from the bottom, that stays fixed.
        dropout: The rate that it trains with, in place of the model's own.
        batch_size: Real rows a step.
        replay: Whether batches hold real rows at all.
        balance: Of the real rows.
        identities: Whether it reads the real rows' identities.
        groups: Template groups for every 32 real rows.
        framed: Groups of real comments inside frames, likewise.
        contrast: Rows of the user's contrast data, likewise, if there is any.
        swaps: The share of the real rows with a swap that bring it along.
        sample_weights: Whether templates are weighted by the base's errors.
        tie: Whether it first ties the embeddings of identity terms.
        budget: The validation AUC that the guard may give up. None for no guard.
        protect_groups: Whether the guard also protects each group.
        trains: Whether anything follows the base model.
        token_head: Whether the base too is the adversarial paper's: its head, loss and batches.
        from_start: Whether it starts from the pretrained encoder and not from the base.
        ensemble: Whether the result is averaged with the base.
    """

    objectives: Objectives = dataclasses.field(default_factory=dict)
    strength: float = 1.0
    loss: str = "cross-entropy"
    steps: int = 300
    learning_rate: float = 1e-4
    frozen: float = 0.2
    dropout: float | None = None
    batch_size: int = BATCH_SIZE
    replay: bool = True
    balance: str = "none"
    identities: bool = False
    groups: int = 0
    framed: int = 0
    contrast: int = 48
    swaps: float = 0.0
    sample_weights: bool = False
    tie: bool = False
    budget: float | None = None
    protect_groups: bool = True
    trains: bool = True
    token_head: bool = False
    from_start: bool = False
    ensemble: bool = False

    def per_step(self, count: int) -> int:
        """`groups`, `framed` or `contrast`, at this batch size."""
        return math.ceil(self.batch_size * count / BATCH_SIZE)

    def after_tying(self) -> "Recipe":
        """Tied embeddings leave logit pairing less to do: it takes less weight, and fewer swaps."""
        objectives = dict(self.objectives)
        if "RDI" in objectives:
            objectives["RDI"] = {"swap_pairing": 0.3, **objectives["RDI"]}
        return dataclasses.replace(self, objectives=objectives, swaps=0.3 * self.swaps)

    def without_anchor(self) -> "Recipe":
        """For a new model, which has nothing to be held to."""
        if not self.anchored:
            return self
        loose = {**self.objectives["RDI"], "anchor": 0, "template_anchor": 0}
        return dataclasses.replace(self, objectives={**self.objectives, "RDI": loose})

    @property
    def anchored(self) -> bool:
        """Whether it holds any logits to the base's."""
        return bool(self.objectives.get("RDI", {}).get("anchor")) or self.anchors_templates

    @property
    def anchors_templates(self) -> bool:
        """Whether it so holds the templates'."""
        return bool(self.objectives.get("RDI", {}).get("template_anchor"))

    @property
    def reads_contrast(self) -> bool:
        """Whether any of its terms would learn from contrast data."""
        return bool({"RDI", "CDA", "CTF"} & set(self.objectives))

    @property
    def has_dial(self) -> bool:
        """Whether its result lies on one line of weights, from the base's to the trained ones."""
        return self.trains and not (self.tie or self.from_start or self.ensemble)

    @property
    def ignores_strength(self) -> bool:
        """Whether a strength was asked for, and there is no term for it to multiply."""
        return self.strength != 1 and not self.objectives


@dataclasses.dataclass(frozen=True)
class _Part:
    """One name of a method: the fields of `Recipe` that it changes, and what those decide.

    Two parts that decide the same thing cannot be joined.
    """

    changes: Mapping[str, Any]
    decides: tuple[str, ...] = ()


_TEMPLATE_LOSS, _PAIRING, _BALANCE = "the template loss", "logit pairing", "the balance of batches"
_TEMPLATES = {"groups": 8}
_TEMPLATE_WEIGHT = 0.25
_TOKEN_HEAD = {"token_head": True, "loss": "mse", "balance": "identity", "identities": True}
_RDI: Mapping[str, Any] = {
    "objectives": {
        "RDI": {
            "template": 0.9,
            "pairing": 0.24,
            "swap_pairing": 2.0,
            "secondary": 0.4,
            "anchor": 1.2,
            "hold": 0.7,
            "contrast": 1.7,
        }
    },
    "framed": 1,
    "swaps": 1.0,
    "sample_weights": True,
    "budget": 0.002,
    **_TEMPLATES,
}
_RDI_TIED: Mapping[str, Any] = {
    **_RDI,
    "objectives": {"RDI": {"template": _TEMPLATE_WEIGHT, "secondary": 0.1}},
    "tie": True,
    "budget": ACCURACY_BUDGET,
    "protect_groups": False,
}


def _rdi(whole: Mapping[str, Any], changes: Mapping[str, Any], **weights: float) -> _Part:
    objectives = {"RDI": whole["objectives"]["RDI"] | weights}
    return _Part({**whole, **changes, "objectives": objectives}, (_TEMPLATE_LOSS, _PAIRING))


def _rdi_and_ablations(whole: Mapping[str, Any]) -> dict[str, _Part]:
    """An ablation has no guard, which would hide what its missing part costs."""
    unguarded = {**whole, "budget": None}
    as_published = {"replay": False, "framed": 0, "tie": False}
    return {
        "rdi": _rdi(whole, {}),
        "rdi-templates": _rdi(
            unguarded, as_published, template=1, pairing=1, secondary=1, huber=0, anchor=0
        ),
        "rdi-no-pairing": _rdi(unguarded, {"swaps": 0.0, "tie": False}, pairing=0, swap_pairing=0),
        "rdi-no-sensitivity": _rdi(unguarded, {}, secondary=0),
        "rdi-no-weights": _rdi(unguarded, {"sample_weights": False}),
        "rdi-no-anchor": _rdi(unguarded, {}, anchor=0),
        "rdi-no-tying": _rdi(unguarded, {"tie": False}),
        "rdi-no-framing": _rdi(unguarded, {"framed": 0}),
    }


def _on_identities(objective: str) -> _Part:
    return _Part({"objectives": {objective: {}}, "identities": True}, (objective,))


METHODS = {
    "vanilla": _Part({"trains": False}),
    "control": _Part({}),
    "dropout": _Part({"dropout": 0.2}),
    "cda": _Part(
        {"objectives": {"CDA": {"weight": _TEMPLATE_WEIGHT}}, **_TEMPLATES}, (_TEMPLATE_LOSS,)
    ),
    "eo": _Part({"objectives": {"EqualOpportunity": {}}, **_TEMPLATES}, ("equal opportunity",)),
    "ctf": _Part({"objectives": {"CTF": {}}, "swaps": 1.0, **_TEMPLATES}, (_PAIRING,)),
    **_rdi_and_ablations(_RDI),
    "rdi-tied": _rdi(_RDI_TIED, {}),
    "tying": _Part({"tie": True}, ("tying",)),
    "label-balanced": _Part({"balance": "label"}, (_BALANCE,)),
    "identity-balanced": _Part({"balance": "identity", "identities": True}, (_BALANCE,)),
    "group-dro": _on_identities("GroupDRO"),
    "mindiff": _on_identities("MinDiff"),
    "adversary": _on_identities("Adversary"),
    "token-head": _Part({"trains": False, **_TOKEN_HEAD}, (_BALANCE,)),
    "adversarial": _Part(
        # Squared error pulls less than cross-entropy, and the usual weight collapses the model.
        {"objectives": {"Adversary": {"weight": 0.05}}, "from_start": True, **_TOKEN_HEAD},
        (_BALANCE, "Adversary"),
    ),
    "ensemble": _Part({"trains": False, "ensemble": True}),
}
# In a run or a study of format version 1, RDI and its ablations tie embeddings.
VERSION_1_METHODS = METHODS | _rdi_and_ablations(_RDI_TIED)
# The ablations, by the paper's numbers for its equations.
ALIASES = {
    "rdi-no-eq6": "rdi-no-pairing",
    "rdi-no-eq7": "rdi-no-sensitivity",
    "rdi-no-eq8": "rdi-no-weights",
}


def parts_of(method: str) -> list[str]:
    """The names that `+` joins in `method`, with any alias replaced."""
    return [ALIASES.get(name, name) for name in method.split("+")]


def recipe_of(method: str, methods: Mapping[str, _Part] = METHODS) -> Recipe:
    """The recipe of one name, or of several joined by `+`."""
    names = parts_of(method)
    changes: dict[str, Any] = {}
    objectives: dict[str, Mapping[str, Any]] = {}
    for name in names:
        if name not in METHODS:
            raise InputError(
                f"there is no method {name!r}. Choose from {', '.join(METHODS)}; + joins them."
            )
        # What one part leaves at its default must not undo what another has set.
        changes |= {k: v for k, v in methods[name].changes.items() if v != getattr(Recipe, k, None)}
        objectives |= methods[name].changes.get("objectives", {})
    trains = any(METHODS[name].changes.get("trains", True) for name in names)
    changes.update(objectives=objectives, trains=trains)
    recipe = Recipe(**changes)
    if fault := _fault(names, recipe):
        raise InputError(f"the method {method} {fault}.")
    return recipe


def _fault(names: list[str], recipe: Recipe) -> str | None:
    """Why these do not go together, if they do not."""
    decided = [thing for name in names for thing in METHODS[name].decides]
    for things in (decided, names):
        if repeated := [thing for thing in things if things.count(thing) > 1]:
            return f"has {repeated[0]} twice"
    if "vanilla" in names and len(names) > 1:
        return "trains further, and vanilla is the base as it is"
    if recipe.ensemble and not recipe.trains:
        return "trains no second model to average: try adversarial+ensemble"
    for name in names:
        needs_real_rows = METHODS[name].decides and "groups" not in METHODS[name].changes
        if needs_real_rows and not recipe.replay:
            return f"has no real comments for {name} to work on"
    return None


def known(rows: Rows) -> Rows:
    """Without those whose main label is blank."""
    return rows if rows.labelled.all() else rows[rows.labelled]


def training_rows(train: Rows, templates: Templates, recipe: Recipe) -> Rows:
    """With identities if `recipe` reads them, and otherwise without, to save memory.

    Raises:
        InputError: If the recipe cannot make its batches of these rows.
    """
    if recipe.identities:
        train = with_identities(train, templates)
        if not train.members.any(axis=None):
            raise InputError(
                f"{train.source}: this method needs comments that name an identity, and none "
                "does. Name the identity columns."
            )
    else:
        train = dataclasses.replace(train, identities=train.identities.iloc[:, :0].copy())
    Sampler(train, recipe.batch_size, recipe.balance)
    return train
