"""The baselines of Balashankar et al. (2021). EO+CDA is `[CDA(), EqualOpportunity()]`.

Their weights are lighter than RDI's, and are not tuned.
"""

import dataclasses
from typing import Any, ClassVar

import keras
import tensorflow as tf

from rdi_tf.data.examples import CUT
from rdi_tf.errors import InputError
from rdi_tf.methods import extras, losses
from rdi_tf.methods.base import Step, Weighted, check_weights


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class CDA(Weighted):
    """Counterfactual data augmentation: the templates are simply more labelled rows.

    Attributes:
        weight: The weight of their cross-entropy, against 1 for the real rows.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.CDA())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.rdi_dataset(train).take(1), verbose=0)
    """

    needs: ClassVar = ("groups",)
    weight: float = 0.08

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0, "template_loss": self.weight}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        template_loss = losses.cross_entropy(step.groups, step.group_labels, step.group_weights)
        template_loss += extras.contrast_cross_entropy(step)
        return {"replay_loss": step.replay_loss, "template_loss": template_loss}


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class EqualOpportunity(Weighted):
    """Equal mean scores for every identity on the non-toxic templates.

    Attributes:
        weight: Against 1 for the real rows. A probability moves at most a quarter as far as its
            logit, so the default is four times that of `CTF.pairing`.

    Example:
        >>> method = [rdi_tf.CDA(), rdi_tf.EqualOpportunity(weight=0.3)]
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), method)
        >>> model.method.coefficients["opportunity_loss"]
        0.3
    """

    needs: ClassVar = ("groups", "group_primary")
    weight: float = 0.15

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0, "opportunity_loss": self.weight}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        gap = losses.opportunity_loss(step.groups, step.group_labels, step.group_primary)
        return {"replay_loss": step.replay_loss, "opportunity_loss": gap}


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class CTF(Weighted):
    """Counterfactual token fairness (Garg et al., 2019): logit pairing alone.

    Attributes:
        pairing: Weight on templates, against 1 for the real rows.
        swap_pairing: Weight on real rows and their swaps.
        huber: As in `pairing_loss`.

    Example:
        >>> rdi_tf.CTF(pairing=0.1, swap_pairing=1.0).coefficients
        {'replay_loss': 1.0, 'pairing_loss': 0.1, 'swap_pairing_loss': 1.0}
    """

    needs: ClassVar = ("groups",)
    pairing: float = 0.0375
    swap_pairing: float = 0.4375
    huber: float = 0.25

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {
            "replay_loss": 1.0,
            "pairing_loss": self.pairing,
            "swap_pairing_loss": self.swap_pairing,
        }

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        paired = losses.pairing_loss(step.groups[:, 0], step.groups[:, 1], huber=self.huber)
        paired += extras.contrast_pairing(step, self.huber) + extras.others_pairing(
            step, self.huber
        )
        swaps = losses.pairing_loss(step.original, step.swapped, huber=self.huber)
        return {
            "replay_loss": step.replay_loss,
            "pairing_loss": paired,
            "swap_pairing_loss": swaps + extras.others_swap_pairing(step, self.huber),
        }


@keras.saving.register_keras_serializable(package="rdi_tf")
class GroupDRO(keras.layers.Layer):
    """Replaces the task's loss with a weighted mean of each group's cross-entropy.

    The groups are identity x label, as in WILDS, plus one for each label among the rows that have
    no known identity. A row counts in every group that it belongs to. Each step multiplies a
    group's weight by `exp(step_size * its loss)`. A group that the batch lacks keeps its share.

    In `Combined`, a `strength` below 1 is the share of this loss in a blend with the task's own,
    so 0 is plain training. One above 1 multiplies `step_size`.

    Args:
        step_size: 0 weighs all groups alike.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.GroupDRO())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.comment_dataset(train, identities=True).take(1), verbose=0)
    """

    needs = ("identities",)

    def __init__(self, step_size: float = 0.01, **kwargs: Any) -> None:
        super().__init__(**{"dtype": "float32", **kwargs})
        check_weights(step_size=step_size)
        self.step_size = step_size

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        named = tf.greater_equal(step.identities, CUT)
        named = tf.concat([named, ~tf.reduce_any(named, 1, keepdims=True)], axis=1)
        toxic = tf.greater_equal(step.labels, CUT)[:, None]
        members = tf.cast(tf.concat([named & ~toxic, named & toxic], axis=1), tf.float32)
        losses = tf.nn.sigmoid_cross_entropy_with_logits(step.labels, step.logits) * step.weights
        loss = self(members, losses, training=step.training, pace=max(step.strength, 1.0))
        if step.strength < 1:
            loss = step.strength * loss + (1 - step.strength) * step.replay_loss
        return {"replay_loss": loss}

    def build(self, members_shape: tuple[int | None, int]) -> None:
        """Starts from equal weights."""
        with tf.init_scope():  # A mirrored variable cannot be made inside a traced step.
            self.log_weights = self.add_weight(
                members_shape[1:], "zeros", trainable=False, aggregation="mean", name="log_weights"
            )

    def call(
        self, members: tf.Tensor, losses: tf.Tensor, training: bool = False, pace: float = 1.0
    ) -> tf.Tensor:
        """The robust loss, from `[rows, groups]` zeros and ones and `[rows]` losses."""
        sizes = tf.reduce_sum(members, 0)
        by_group = tf.math.divide_no_nan(tf.reduce_sum(members * losses[:, None], 0), sizes)

        def mean(log_weights: tf.Tensor) -> tf.Tensor:
            shares = tf.nn.softmax(log_weights) * tf.sign(sizes)
            return tf.math.divide_no_nan(tf.reduce_sum(shares * by_group), tf.reduce_sum(shares))

        log_weights = tf.convert_to_tensor(self.log_weights)
        if training:
            excess = tf.stop_gradient(by_group - mean(log_weights)) * tf.sign(sizes)
            log_weights += pace * self.step_size * excess
            self.log_weights.assign(log_weights)
        return mean(log_weights)

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments."""
        return {"step_size": self.step_size}


def mmd_loss(scores: tf.Tensor, inside: tf.Tensor, outside: tf.Tensor, width: float) -> tf.Tensor:
    """The squared maximum mean discrepancy under a Gaussian kernel, averaged over groups.

    A batch has few rows of a group, so this is the unbiased estimate: the biased one would reward
    giving them all one score. It can be negative. A group without two rows a side is skipped.

    Args:
        scores: `[rows]` probabilities.
        inside: `[rows, groups]` booleans, for one side of each comparison.
        outside: The same, for the other side.
        width: The kernel is `exp(-(distance / width)^2)`.
    """
    kernel = tf.exp(-tf.square((scores[:, None] - scores) / width))
    other_row = 1 - tf.eye(tf.size(scores), dtype=scores.dtype)
    inside, outside = tf.cast(inside, scores.dtype), tf.cast(outside, scores.dtype)

    def mean_kernel(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        total, pairs = (tf.reduce_sum(a * (m @ b), 0) for m in (kernel * other_row, other_row))
        return tf.math.divide_no_nan(total, pairs)

    within = mean_kernel(inside, inside) + mean_kernel(outside, outside)
    fewest = tf.minimum(tf.reduce_sum(inside, 0), tf.reduce_sum(outside, 0))
    usable = tf.cast(fewest >= 2, scores.dtype)
    total = tf.reduce_sum((within - 2 * mean_kernel(inside, outside)) * usable)
    return tf.math.divide_no_nan(total, tf.reduce_sum(usable))


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class MinDiff(Weighted):
    """Compares the non-toxic rows of each identity with the batch's other non-toxic rows.

    Rows of unknown identity count among the others, as they do in the Kaggle metrics.

    Attributes:
        weight: The weight of the discrepancy, against 1 for the task's loss.
        width: The width of the kernel, in probability.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.MinDiff())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.comment_dataset(train, identities=True).take(1), verbose=0)
    """

    needs: ClassVar = ("identities",)
    weight: float = 0.5
    width: float = 0.1

    def __post_init__(self) -> None:
        """Checks the numbers."""
        super().__post_init__()
        if not self.width:
            raise InputError("`width` is 0; it must be above 0.")

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0, "mmd_loss": self.weight}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        harmless, named = tf.less(step.labels, CUT)[:, None], tf.greater_equal(step.identities, CUT)
        mmd = mmd_loss(tf.sigmoid(step.logits), harmless & named, harmless & ~named, self.width)
        return {"replay_loss": step.replay_loss, "mmd_loss": mmd}
