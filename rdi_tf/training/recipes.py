"""The named methods and all of their numbers. Importing this loads no framework."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from rdi_tf.counterfactuals.everyday import WRITING, Writing
from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Rows
from rdi_tf.data.sampling import Sampler
from rdi_tf.defaults import ACCURACY_BUDGET, BATCH_SIZE, LEARNING_RATE, RDI_WEIGHTS
from rdi_tf.errors import InputError
from rdi_tf.storage.fingerprints import of_value

# By the name of a class such as `RDI`, its arguments.
Objectives = Mapping[str, Mapping[str, Any]]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Recipe:
    """Everything that decides how a model is trained. `Recipe.named("rdi")` is the default fix.

    Attributes:
        objectives: The methods that are added to the task's loss, by class name, with arguments.
        strength: Multiplies the terms of those methods.
        loss: The task's loss: `cross-entropy` or `mse`.
        steps: The number of training steps.
        passes: How many times those steps' batches are trained on.
        learning_rate: The peak learning rate of whole weights.
        rank: The rank of the updates through which a `TextClassifier`'s layers are trained. With
            0, and for any other model, the weights are trained whole.
        rank_rate: Multiplies the learning rate of such updates, in an encoder that is 768 wide. The
            rate goes with the inverse of the width, and is at most twice that.
        clip: The norm to which the whole gradient is clipped, if any.
        frozen: The share of the encoder, from the bottom, that stays fixed.
        dropout: The dropout rate while training. Default: the model's own.
        batch_size: Real rows in each step.
        replay: Whether batches hold real rows at all.
        balance: How real rows are balanced, as in `comment_dataset`.
        identities: Whether batches carry the real rows' identities.
        groups: Template groups for every 32 real rows.
        framed: Groups of real comments inside frames, for every 32 real rows.
        everyday: Groups from everyday frames, for every 32 real rows.
        redrawn: The largest share of a step's groups that repeat earlier ones, which were furthest
            from their bounds.
        mixed: The share of real rows that are abuse mixed into ordinary sentences, and only held.
        shrink: The share of each identity term's effect on real rows that their anchors leave out.
        ridge: The number of comments that it takes to half believe an estimate of such an effect.
        most_lost: Less of a group's effect is left out where that would lose over this share of
            its caught abuse. That is of the anchors: training adds its own noise.
        lift: The logits added to the anchor of each comment that names an identity. Harmless
            written text pulls all such comments down by about as much, abuse included.
        near: The logits below the threshold within which a comment may hold abuse.
        focus: How many more times a comment near the threshold is replayed than one far below it.
        enough_flagged: The traffic is searched until this many comments are flagged.
        above: Written abuse must stay as far above the threshold as it was, within these logits.
        read_groups: The groups of each batch whose abuse the base scores. The rest have the lower
            bound of `above`, and none on other labels. With several thresholds, all are scored.
        below: Written harmless text must fall to an ordinary comment's distance below the
            threshold, within these logits.
        quoting_width: Only an encoder this wide is taught to clear quoted abuse. A narrower one
            would clear many endorsements too, so its quotes need only score no higher than before.
        writing: The numbers that shape the written text.
        contrast: Rows of the user's contrast data, if there is any, for every 32 real rows.
        swaps: The share of swappable real rows that bring their identity swap along.
        sample_weights: Whether templates are weighted by the base's errors (Eq. 8).
        budget: The validation AUC that the guard may give up. None turns the guard off.
        whole_curve: Whether the guard measures weaker candidates after one has passed.
        trains: Whether any training follows the base model's.
        token_head: Whether the base has the adversarial paper's head, loss and batches.
        from_start: Whether training starts from the pretrained encoder instead of the base.
        ensemble: Whether the result is averaged with the base.

    Example:
        >>> recipe = rdi_tf.Recipe.named("rdi", steps=100)
        >>> recipe.steps, recipe.budget
        (100, 0.002)
    """

    objectives: Objectives = dataclasses.field(default_factory=dict)
    strength: float = 1.0
    loss: str = "cross-entropy"
    steps: int = 300
    passes: int = 1
    learning_rate: float = LEARNING_RATE
    rank: int = 0
    rank_rate: float = 3.25
    clip: float | None = None
    frozen: float = 0.2
    dropout: float | None = None
    batch_size: int = BATCH_SIZE
    replay: bool = True
    balance: str = "none"
    identities: bool = False
    groups: int = 0
    framed: int = 0
    everyday: int = 0
    redrawn: float = 0.0
    mixed: float = 0.0
    shrink: float = 0.0
    ridge: float = 3.0
    most_lost: float = 0.02
    lift: float = 0.25
    near: float = 1.0
    focus: float = 4.0
    enough_flagged: int = 60
    above: tuple[float, float] = (2.5, 4.0)
    read_groups: int = 5
    below: tuple[float, float] = (1.5, 2.25)
    quoting_width: int = 768
    writing: Writing = WRITING
    contrast: int = 48
    swaps: float = 0.0
    sample_weights: bool = False
    budget: float | None = None
    whole_curve: bool = True
    trains: bool = True
    token_head: bool = False
    from_start: bool = False
    ensemble: bool = False

    def __post_init__(self) -> None:
        """Refuses numbers that are out of range."""
        for name in ("steps", "passes", "learning_rate", "batch_size", "strength"):
            if not 0 < (value := getattr(self, name)) < math.inf:
                raise InputError(f"`{name}` is {value}; it must be above 0.")
        for name in ("frozen", "redrawn"):
            if not 0 <= (value := getattr(self, name)) <= 1:
                raise InputError(f"`{name}` is {value}; it must be from 0 to 1.")
        if self.budget is not None and not -1 <= self.budget <= 1:
            raise InputError(f"`budget` is {self.budget}; it must be from -1 to 1.")

    @classmethod
    def named(cls, method: str, **changes: Any) -> "Recipe":
        """Returns the recipe of a method, or of several joined by `+`, with any fields changed."""
        return dataclasses.replace(_joined(method), **changes)

    def per_step(self, count: int) -> int:
        """Scales `groups`, `framed` or `contrast` to this batch size."""
        return math.ceil(self.batch_size * count / BATCH_SIZE)

    @property
    def is_low_rank(self) -> bool:
        """Whether a model that can have low-rank updates is trained through them."""
        return self.rank > 0 and self.frozen < 1 and not (self.dropout or self.from_start)

    def rate_for(self, model: Any) -> float:
        """Returns the peak learning rate of `model`, which may be a set of low-rank updates."""
        if not hasattr(model, "merge"):
            return self.learning_rate
        return float(self.learning_rate * self.rank_rate * min(768 / model.width, 2))

    def clears_quotes(self, width: int) -> bool:
        """Whether an encoder of this width is taught to clear quoted abuse."""
        return width >= self.quoting_width

    @property
    def fingerprint(self) -> str:
        """A digest of every field."""
        return of_value(dataclasses.asdict(self))

    def without_anchor(self) -> "Recipe":
        """Drops the anchors, for a new model that has no logits to be held to."""
        if "RDI" not in self.objectives:
            return self
        loose = {**self.objectives["RDI"], "anchor": 0, "template_anchor": 0, "one_sided": False}
        objectives = {**self.objectives, "RDI": loose}
        return dataclasses.replace(self, objectives=objectives, mixed=0.0, shrink=0.0)

    @property
    def reads_traffic(self) -> bool:
        """Whether it learns from the base's own scores, and so can do without labels."""
        return self.replay and not self.from_start and bool(self.everyday or self.shrink)

    @property
    def reads_contrast(self) -> bool:
        """Whether any of its terms would learn from contrast data."""
        return bool({"RDI", "CDA", "CTF"} & set(self.objectives))

    @property
    def has_dial(self) -> bool:
        """Whether its result lies on one line of weights, from the base's to the trained ones."""
        return self.trains and not (self.from_start or self.ensemble)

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
_TOKEN_HEAD = {"token_head": True, "loss": "mse", "balance": "identity", "identities": True}
_RDI = {
    "steps": 800,
    "rank": 32,
    "clip": 1.0,
    "frozen": 0.0,
    "learning_rate": 2e-4,
    "batch_size": 10,
    "groups": 1,
    "everyday": 44,
    "redrawn": 0.27,
    "mixed": 0.3,
    "swaps": 0.1,
    "shrink": 0.4,
    "writing": Writing(plain_weights=(2.0, 2.5)),
    "sample_weights": True,
}
_AS_PUBLISHED = {"replay": False, "groups": 32, "everyday": 0, "mixed": 0.0}


def _rdi(changes: Mapping[str, Any], **weights: float) -> _Part:
    """Describes RDI with some fields and weights changed."""
    objectives = {"RDI": RDI_WEIGHTS | weights}
    return _Part({**_RDI, **changes, "objectives": objectives}, (_TEMPLATE_LOSS, _PAIRING))


def _on_identities(objective: str, **options: float) -> _Part:
    return _Part({"objectives": {objective: options}, "identities": True}, (objective,))


def _adversarial(**options: float) -> _Part:
    changes = {"objectives": {"Adversary": options}, "from_start": True, **_TOKEN_HEAD}
    return _Part(changes, (_BALANCE, "Adversary"))


METHODS = {
    "vanilla": _Part({"trains": False}),
    "control": _Part({}),
    "dropout": _Part({"dropout": 0.2}),
    "cda": _Part({"objectives": {"CDA": {"weight": 0.25}}, **_TEMPLATES}, (_TEMPLATE_LOSS,)),
    "eo": _Part({"objectives": {"EqualOpportunity": {}}, **_TEMPLATES}, ("equal opportunity",)),
    "ctf": _Part({"objectives": {"CTF": {}}, "swaps": 1.0, **_TEMPLATES}, (_PAIRING,)),
    "rdi": _rdi({"budget": ACCURACY_BUDGET}),
    # An ablation has no guard, which would hide what its missing part costs.
    "rdi-templates": _rdi(
        _AS_PUBLISHED, template=1, pairing=1, secondary=1, huber=0, anchor=0, one_sided=False
    ),
    "rdi-no-pairing": _rdi({"swaps": 0.0}, pairing=0, swap_pairing=0),
    "rdi-no-sensitivity": _rdi({}, secondary=0),
    "rdi-no-weights": _rdi({"sample_weights": False}),
    "rdi-no-anchor": _rdi({}, anchor=0),
    "rdi-no-framing": _rdi({"groups": 8, "everyday": 0, "mixed": 0.0}),
    "label-balanced": _Part({"balance": "label"}, (_BALANCE,)),
    "identity-balanced": _Part({"balance": "identity", "identities": True}, (_BALANCE,)),
    "group-dro": _on_identities("GroupDRO"),
    "mindiff": _on_identities("MinDiff"),
    "adversary": _on_identities("Adversary", refit=True),
    "token-head": _Part({"trains": False, **_TOKEN_HEAD}, (_BALANCE,)),
    # Squared error pulls less than cross-entropy, so these weights are below the usual one.
    "adversarial": _adversarial(weight=0.2, refit=True),
    "adversarial-reversal": _adversarial(weight=0.05, refit=False),
    "ensemble": _Part({"trains": False, "ensemble": True}),
}


def _joined(method: str) -> Recipe:
    names = method.split("+")
    changes: dict[str, Any] = {}
    objectives: dict[str, Mapping[str, Any]] = {}
    if unknown := [name for name in names if name not in METHODS]:
        raise InputError(
            f"there is no method {unknown[0]!r}. Choose from {', '.join(METHODS)}; + joins them."
        )
    # The order of the names changes nothing: where two parts want a count, the larger is taken.
    for name in sorted(names, key=list(METHODS).index):
        for field, value in METHODS[name].changes.items():
            if value != getattr(Recipe, field, None):
                shared = field in changes and field in ("groups", "swaps")
                changes[field] = max(value, changes[field]) if shared else value
        objectives |= METHODS[name].changes.get("objectives", {})
    trains = any(METHODS[name].changes.get("trains", True) for name in names)
    changes.update(objectives=objectives, trains=trains)
    recipe = Recipe(**changes)
    if fault := _fault(names, recipe):
        raise InputError(f"the method {method} {fault}.")
    return recipe


def _fault(names: list[str], recipe: Recipe) -> str | None:
    """Says why these methods cannot be joined, if they cannot."""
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
    """Drops the rows whose main label is blank."""
    return rows if rows.labelled.all() else rows[rows.labelled]


def training_rows(train: Rows, templates: Templates, recipe: Recipe) -> Rows:
    """Returns the rows with identities if `recipe` reads them, and otherwise without.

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
