"""What a training batch holds, and what a method sees of it. None of this knows a task."""

import dataclasses
from typing import Any, Protocol

import tensorflow as tf

# A batch is `(x, y, sample_weight)`, where `y` and `sample_weight` belong to the real rows. `x` is
# either the model's own input or a dict of the parts below. Every part's first axis counts
# independent units, so cutting a batch along it never splits a counterfactual group.
REPLAY = "replay"  # [rows]: real inputs.
SWAPPED = "swapped"  # [rows]: the same with the primary attribute swapped ...
HAS_SWAP = "has_swap"  # [rows]: ... where this is true. The others are not run.
GROUPS = "groups"  # [groups, 2 primary, 2 secondary]: counterfactual inputs.
GROUP_LABELS = "group_labels"  # The same shape.
GROUP_WEIGHTS = "group_weights"  # The same shape: Eq. 8.


@dataclasses.dataclass(frozen=True)
class Step:
    """The result of one forward pass over a batch.

    Attributes:
        replay_loss: The task's own loss on the real rows, with their sample weights.
        original: `[pairs]` logits of the real rows that have a swap.
        swapped: `[pairs]` logits of those swaps.
        groups: `[groups, 2, 2]` logits, indexed by primary and then secondary attribute.
        group_labels: `[groups, 2, 2]`.
        group_weights: `[groups, 2, 2]`.
    """

    replay_loss: tf.Tensor
    original: tf.Tensor
    swapped: tf.Tensor
    groups: tf.Tensor
    group_labels: tf.Tensor
    group_weights: tf.Tensor


class Method(Protocol):
    """A training objective: a weighted sum of named terms."""

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term, by the name that it has in the logs."""

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments, for saving."""
