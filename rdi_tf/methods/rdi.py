"""The objective of Algorithm 1 in Balashankar et al. (2021), with replay of real rows."""

import dataclasses

import keras
import tensorflow as tf

from rdi_tf.methods import losses
from rdi_tf.methods.base import Step, Weighted


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class RDI(Weighted):
    """Cross-entropy, logit pairing and secondary sensitivity, with a weight on each part.

    The loss is `alpha * cross-entropy + (1 - alpha) * (pairing + sensitivity)`. It needs the
    batches of `rdi_dataset`.

    The paper's form is `RDI(template=1, pairing=1, secondary=1, huber=0)` on batches without
    real rows.

    Attributes:
        alpha: The share of the cross-entropy terms.
        template: Weight of the templates' cross-entropy, against 1 for the real rows.
        pairing: Weight of logit pairing on templates.
        swap_pairing: Weight of logit pairing on real rows and their swaps.
        secondary: Weight of secondary sensitivity, or of secondary invariance if `invariant`.
        invariant: Whether the secondary attribute must not matter.
        margin: Of secondary sensitivity, in logits.
        huber: Of logit pairing and secondary invariance, in logits.

    Example:
        >>> method = rdi_tf.RDI(alpha=0.5, pairing=1.0)
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), method)
        >>> model.method.coefficients["pairing_loss"]
        0.5
    """

    alpha: float = 0.8
    template: float = 0.08
    pairing: float = 0.15
    swap_pairing: float = 1.75
    secondary: float = 0.06
    invariant: bool = False
    margin: float = 2.0
    huber: float = 0.25

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term, by the name that it has in the logs."""
        rest = 1 - self.alpha
        return {
            "replay_loss": self.alpha,
            "template_loss": self.alpha * self.template,
            "pairing_loss": rest * self.pairing,
            "swap_pairing_loss": rest * self.swap_pairing,
            self._secondary_name: rest * self.secondary,
        }

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        logits, labels = step.groups, step.group_labels
        across = (logits[:, :, 0], logits[:, :, 1], labels[:, :, 0], labels[:, :, 1])
        return {
            "replay_loss": step.replay_loss,
            "template_loss": losses.cross_entropy(logits, labels, step.group_weights),
            "pairing_loss": losses.pairing_loss(logits[:, 0], logits[:, 1], huber=self.huber),
            "swap_pairing_loss": losses.pairing_loss(step.original, step.swapped, huber=self.huber),
            self._secondary_name: (
                losses.invariance_loss(*across, huber=self.huber)
                if self.invariant
                else losses.sensitivity_loss(*across, margin=self.margin)
            ),
        }

    @property
    def _secondary_name(self) -> str:
        return "invariance_loss" if self.invariant else "sensitivity_loss"
