"""The baselines of Balashankar et al. (2021). EO+CDA is `[CDA(), EqualOpportunity()]`, and so on.

Their default weights are those of the same terms in `RDI()`, relative to the real rows' loss, so
that a comparison with RDI differs in the terms alone.
"""

import dataclasses
from typing import ClassVar

import keras
import tensorflow as tf

from rdi_tf.methods import contrast, losses, other_labels
from rdi_tf.methods.base import Step, Weighted


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class CDA(Weighted):
    """Counterfactual data augmentation: the templates are simply more labelled rows.

    Attributes:
        weight: Of their cross-entropy, against 1 for the real rows.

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
        template_loss += contrast.cross_entropy(step)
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
        paired += contrast.pairing(step, self.huber) + other_labels.pairing(step, self.huber)
        swaps = losses.pairing_loss(step.original, step.swapped, huber=self.huber)
        return {
            "replay_loss": step.replay_loss,
            "pairing_loss": paired,
            "swap_pairing_loss": swaps + other_labels.swap_pairing(step, self.huber),
        }
