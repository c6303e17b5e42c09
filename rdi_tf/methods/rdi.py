"""The objective of Algorithm 1 in Balashankar et al. (2021), with replay of real rows."""

import dataclasses
from typing import Any, Self

import keras
import tensorflow as tf

from rdi_tf.defaults import RDI_WEIGHTS
from rdi_tf.methods import extras, losses
from rdi_tf.methods.base import (
    BASE_LOGITS,
    GROUP_BASE_LOGITS,
    GROUP_BOUNDS,
    GROUP_PRIMARY,
    Step,
    Weighted,
)


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class RDI(Weighted):
    """Cross-entropy, logit pairing and secondary sensitivity, with a weight on each part.

    The loss is `alpha * cross-entropy + (1 - alpha) * (pairing + sensitivity)`. It needs the
    batches of `rdi_dataset`. Any contrast rows in them add their own mean to each of the
    templates' three terms.

    The paper's form is `RDI(template=1, pairing=1, secondary=1, huber=0, anchor=0,
    one_sided=False)` on batches without real rows.

    Attributes:
        alpha: The share of the cross-entropy terms.
        template: Weight of the templates' cross-entropy, against 1 for the real rows.
        pairing: Weight of logit pairing on templates.
        swap_pairing: Weight of logit pairing on real rows and their swaps.
        secondary: Weight of secondary sensitivity, or of secondary invariance if `invariant`.
        quoting: Multiplies sensitivity where the loss is one-sided and a harmless quote of abuse
            must be cleared. That is the slowest lesson, and a short fix misses it otherwise.
        invariant: Whether the secondary attribute must not matter.
        margin: The margin of secondary sensitivity, in logits. A pair whose one-sided bounds lie
            closer together has their distance instead.
        huber: The Huber threshold of logit pairing and secondary invariance, in logits.
        anchor: Weight of the squared change in the real rows' logits, against 1 for their
            cross-entropy. It keeps what the model knew. `fit` records the logits to hold.
        hold: From 0 to 1: how much of logit pairing's pull a real row is spared. At 1 only its
            swap moves, so a group's abuse is not scored down along with its harmless comments.
        contrast: Weight of contrast rows, against 1 for templates, in each term that they share.
        template_anchor: As `anchor`, for templates. Each is held to the mean of the base's logits
            for it and its swap, which keeps what the model knew, and not its bias between the two.
        stereotype: Weight of `losses.stereotype_loss`, for a task where neither attribute may
            matter.
        probe: Weight of the templates' cross-entropy by the probes of low-rank updates, which teach
            the middle layers intent. It applies only where the loss is one-sided.
        one_sided: Whether templates are pushed only until they are well on the right side of the
            threshold. False, or a batch with no anchors, gives them cross-entropy.

    Example:
        >>> method = rdi_tf.RDI(alpha=0.5, pairing=1.0)
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), method)
        >>> model.method.coefficients["pairing_loss"]
        0.5
    """

    alpha: float = 0.8
    template: float = RDI_WEIGHTS["template"]
    pairing: float = RDI_WEIGHTS["pairing"]
    swap_pairing: float = RDI_WEIGHTS["swap_pairing"]
    secondary: float = RDI_WEIGHTS["secondary"]
    quoting: float = RDI_WEIGHTS["quoting"]
    invariant: bool = False
    margin: float = 4.0
    huber: float = 0.25
    anchor: float = RDI_WEIGHTS["anchor"]
    hold: float = RDI_WEIGHTS["hold"]
    contrast: float = RDI_WEIGHTS["contrast"]
    template_anchor: float = 0.0
    stereotype: float = 0.0
    probe: float = RDI_WEIGHTS["probe"]
    one_sided: bool = True

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Inverts `get_config`. A config from before a term existed was trained without it."""
        absent: dict[str, Any] = {"anchor": 0.0, "hold": 0.0, "contrast": 1.0, "probe": 0.0}
        absent |= {"one_sided": False, "quoting": 1.0}
        return cls(**absent | config)

    @property
    def needs(self) -> tuple[str, ...]:
        """The parts that each batch must hold."""
        wanted = {BASE_LOGITS: self.anchor, GROUP_BASE_LOGITS: self.template_anchor}
        wanted |= {GROUP_BOUNDS: self.one_sided, GROUP_PRIMARY: self.stereotype}
        return tuple(part for part, weight in wanted.items() if weight)

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term, by the name that it has in the logs."""
        rest = 1 - self.alpha
        weights = {
            "replay_loss": self.alpha,
            "template_loss": self.alpha * self.template,
            "pairing_loss": rest * self.pairing,
            "swap_pairing_loss": rest * self.swap_pairing,
            self._secondary_name: rest * self.secondary,
        }
        if self.stereotype:
            weights["stereotype_loss"] = rest * self.stereotype
        if self.probe and self.one_sided:
            weights["probe_loss"] = self.alpha * self.probe
        if self.anchor:
            weights["anchor_loss"] = self.alpha * self.anchor
        if self.template_anchor:
            weights["template_anchor_loss"] = self.alpha * self.template_anchor
        return weights

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        logits, labels = step.groups, step.group_labels
        across = (logits[:, :, 0], logits[:, :, 1], labels[:, :, 0], labels[:, :, 1])
        margin: Any = self.margin
        stress: Any = 1.0
        if self.one_sided and (bounds := step.group_bounds) is not None:
            labelled = losses.one_sided_loss(logits, labels, bounds, step.group_weights)
            labelled += extras.others_one_sided(step)
            margin = tf.minimum(margin, tf.reduce_sum(bounds * (2 * labels - 1), axis=2))
            if step.group_quoting is not None:
                stress = 1 + (self.quoting - 1) * step.group_quoting[:, None]
        else:
            labelled = losses.cross_entropy(logits, labels, step.group_weights)
        paired = losses.pairing_loss(logits[:, 0], logits[:, 1], huber=self.huber)
        paired += self.contrast * extras.contrast_pairing(step, self.huber)
        paired += extras.others_pairing(step, self.huber)
        original = losses.held(step.original, self.hold)
        swaps = losses.pairing_loss(original, step.swapped, huber=self.huber)
        swaps += extras.others_swap_pairing(step, self.huber, self.hold)
        if self.invariant:
            secondary = losses.invariance_loss(*across, huber=self.huber)
        else:
            secondary = losses.sensitivity_loss(*across, margin=margin, weights=stress)
            secondary += self.contrast * extras.contrast_sensitivity(step, self.margin)
        terms = {
            "replay_loss": step.replay_loss,
            "template_loss": labelled + self.contrast * extras.contrast_cross_entropy(step),
            "pairing_loss": paired,
            "swap_pairing_loss": swaps,
            self._secondary_name: secondary,
        }
        if self.stereotype:
            terms["stereotype_loss"] = losses.stereotype_loss(logits, step.group_primary)
        if "probe_loss" in self.coefficients and (probes := step.group_probes) is not None:
            each = tf.broadcast_to(labels[..., None], tf.shape(probes))
            terms["probe_loss"] = losses.cross_entropy(probes, each, 1.0)
        if self.anchor and step.base_logits is not None:
            terms["anchor_loss"] = losses.anchor_loss(step.logits, step.base_logits)
        if self.template_anchor and step.group_base_logits is not None:
            neutral = tf.reduce_mean(step.group_base_logits, axis=1, keepdims=True)
            terms["template_anchor_loss"] = losses.anchor_loss(logits, neutral)
        return terms

    @property
    def _secondary_name(self) -> str:
        return "invariance_loss" if self.invariant else "sensitivity_loss"
