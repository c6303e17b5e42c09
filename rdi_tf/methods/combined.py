"""Several methods as one."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.methods.base import Method, Step, check_weights, needs

_TASK = "replay_loss"
_ANCHORS = ("anchor_loss", "template_anchor_loss")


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
            name: value if name in _ANCHORS else self.strength * value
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
