"""Defines a training batch, what a method sees of it, and how methods are combined."""

import dataclasses
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import keras
import tensorflow as tf

from rdi_tf.errors import InputError

# A batch is `(x, y, sample_weight)`, where `y` and `sample_weight` belong to the real rows. `x` is
# either the model's own input or a dict of the parts below. Every part's first axis counts
# independent units, so cutting a batch along it never splits a counterfactual group.
REPLAY = "replay"  # [rows]: real inputs.
IDENTITIES = "identities"  # [rows, identities]: their primary attribute, NaN where unknown.
BASE_LOGITS = "base_logits"  # [rows]: what the model said of them before training.
OTHER_LABELS = "other_labels"  # [rows, labels - 1]: those after `y`, NaN where unknown.
OTHER_WEIGHTS = "other_weights"  # [rows]: theirs, since a blank `y` has a sample weight of 0.
OTHER_BASE_LOGITS = "other_base_logits"  # [rows, outputs - 1].
SWAPPED = "swapped"  # [rows]: the real inputs with the primary attribute swapped ...
HAS_SWAP = "has_swap"  # [rows]: ... where this is true. The others are not run.
GROUPS = "groups"  # [groups, 2 primary, 2 secondary]: counterfactual inputs.
GROUP_LABELS = "group_labels"  # The same shape.
GROUP_WEIGHTS = "group_weights"  # The same shape: sample weights.
GROUP_BASE_LOGITS = "group_base_logits"  # The same shape.
GROUP_BOUNDS = "group_bounds"  # The same shape: a floor for abuse, and a ceiling otherwise.
OTHER_GROUP_FLOORS = "other_group_floors"  # [groups, 2, 2, outputs - 1], NaN where there is none.
GROUP_QUOTING = "group_quoting"  # [groups]: whether there are quotes of abuse to clear.
GROUP_PRIMARY = "group_primary"  # [groups, 2]: a number for each value of the primary attribute.
CONTRAST = "contrast"  # [pairs, 2]: the user's contrast rows.
CONTRAST_LABELS = "contrast_labels"  # The same shape, with NaN beside a row that has no partner.
CONTRAST_BASE_LOGITS = "contrast_base_logits"  # The same shape.
ANCHORS = frozenset({BASE_LOGITS, GROUP_BASE_LOGITS, GROUP_BOUNDS})
GROUP_PARTS = (
    GROUPS, GROUP_LABELS, GROUP_WEIGHTS, GROUP_BASE_LOGITS, GROUP_BOUNDS, OTHER_GROUP_FLOORS,
    GROUP_QUOTING, GROUP_PRIMARY,
)  # fmt: skip


class OtherLabels(NamedTuple):
    """The parts of a `Step` for a model's labels after the main one, which are the last axis.

    The data may give `labels` for only the first few of them, or none. `paired` holds the
    `original`, `swapped` and `groups` of those few, less any that say which identity is named.
    """

    logits: tf.Tensor
    groups: tf.Tensor
    paired: dict[str, tf.Tensor] | None
    labels: tf.Tensor | None
    weights: tf.Tensor | None
    base_logits: tf.Tensor | None
    group_floors: tf.Tensor | None = None


@dataclasses.dataclass(frozen=True)
class Step:
    """The result of one forward pass over a batch. A part that the batch lacks is empty or None.

    Attributes:
        replay_loss: The task's own loss on the real rows, with their sample weights. The
            layers' penalties are not in it: they are added to whatever the method returns.
        original: `[pairs]` logits of the real rows that have a swap.
        swapped: `[pairs]` logits of those swaps.
        groups: `[groups, 2, 2]` logits, indexed by primary and then secondary attribute.
        group_labels: `[groups, 2, 2]`.
        group_weights: `[groups, 2, 2]`.
        group_primary: `[groups, 2]`.
        logits: `[rows]`, of the real rows.
        labels: `[rows]`.
        weights: `[rows]`.
        identities: `[rows, identities]`.
        features: `[rows, width]`, which the model's head reads. Only for a method that `needs` it.
        base_logits: `[rows]`, from before training.
        contrast: `[pairs, 2]` logits of the user's contrast rows.
        contrast_labels: `[pairs, 2]`, with NaN where there is no row.
        contrast_base_logits: `[pairs, 2]`, from before training.
        group_base_logits: `[groups, 2, 2]`, likewise.
        group_bounds: `[groups, 2, 2]`: the logit that each text should reach.
        group_quoting: `[groups]`: 1 where the harmless texts quote abuse, and must be cleared.
        group_probes: `[groups, 2, 2, probes]` logits, if low-rank updates are being trained.
        others: Of a model with several labels. All else here is of the main one.
        training: False in `evaluate`, when a method must leave its own state alone.
        strength: The strength of `Combined`, for a method that replaces the task's loss and so has
            no coefficient to scale.
    """

    replay_loss: tf.Tensor
    original: tf.Tensor
    swapped: tf.Tensor
    groups: tf.Tensor
    group_labels: tf.Tensor
    group_weights: tf.Tensor
    group_primary: tf.Tensor | None = None
    logits: tf.Tensor | None = None
    labels: tf.Tensor | None = None
    weights: tf.Tensor | None = None
    identities: tf.Tensor | None = None
    features: tf.Tensor | None = None
    training: bool = True
    strength: float = 1.0
    base_logits: tf.Tensor | None = None
    contrast: Any = None
    contrast_labels: Any = None
    contrast_base_logits: tf.Tensor | None = None
    others: OtherLabels | None = None
    group_base_logits: tf.Tensor | None = None
    group_bounds: tf.Tensor | None = None
    group_quoting: tf.Tensor | None = None
    group_probes: tf.Tensor | None = None


class Method(Protocol):
    """A training objective: a weighted sum of named terms.

    A method may also be `HasNeeds`. One with weights of its own is a Keras layer.
    """

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term, by the name that it has in the logs."""

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments, for saving."""


@runtime_checkable
class HasNeeds(Protocol):
    """A method that cannot do without some of the optional parts of `Step`."""

    @property
    def needs(self) -> Collection[str]:
        """The names of those parts."""


def needs(method: Method) -> frozenset[str]:
    """The optional parts of `Step` that `method` reads."""
    return frozenset(method.needs if isinstance(method, HasNeeds) else ())


def check_weights(**values: float) -> None:
    """Refuses weights that would reward a fault."""
    for name, value in values.items():
        most = 1 if name in ("alpha", "hold") else float("inf")
        if not 0 <= value <= most:
            raise InputError(f"`{name}` is {value}; it must be from 0 to {most}.")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Weighted:
    """The base of a method that is only a few numbers, none of them negative."""

    def __post_init__(self) -> None:
        """Checks the numbers."""
        check_weights(**self.get_config())

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments."""
        return dataclasses.asdict(self)

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Inverts `get_config`."""
        return cls(**config)


_TASK = "replay_loss"
_ANCHOR_TERMS = ("anchor_loss", "template_anchor_loss")


@keras.saving.register_keras_serializable(package="rdi_tf")
class Combined(keras.layers.Layer):
    """Adds up the terms of `methods`, and counts the task's loss once.

    Args:
        methods: One that replaces the task's loss, as `GroupDRO` does, replaces it for all.
        strength: Multiplies every term but the task's and the anchors. See `GroupDRO` for its own.

    Example:
        >>> method = rdi_tf.Combined([rdi_tf.CDA(weight=1), rdi_tf.MinDiff(weight=2)], strength=0.5)
        >>> method.coefficients
        {'replay_loss': 1.0, 'template_loss': 0.5, 'mmd_loss': 1.0}
    """

    def __init__(self, methods: Sequence[Method], strength: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        check_weights(strength=strength)
        names = [name for method in methods for name in method.coefficients if name != _TASK]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"two of `methods` have the term {repeated[0]}; keep one of them.")
        self.methods = list(methods)
        self.strength = strength
        self.built = True

    @property
    def needs(self) -> frozenset[str]:
        """What any of the methods needs."""
        return frozenset().union(*map(needs, self.methods))

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        each = [method.coefficients for method in self.methods]
        own = {
            name: value if name in _ANCHOR_TERMS else self.strength * value
            for part in each
            for name, value in part.items()
        }
        return own | {_TASK: math.prod((part.get(_TASK, 1.0) for part in each), start=1.0)}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        terms = {_TASK: step.replay_loss}
        step = dataclasses.replace(step, strength=step.strength * self.strength)
        for method in self.methods:
            terms |= method.terms(dataclasses.replace(step, replay_loss=terms[_TASK]))
        return terms

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments."""
        methods = [keras.saving.serialize_keras_object(method) for method in self.methods]
        return {"methods": methods, "strength": self.strength}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Combined":
        """Inverts `get_config`."""
        return cls(**keras.saving.deserialize_keras_object(config))
