"""Scores the same texts with many models that differ only in their upper layers."""

from typing import Any

import keras
import tensorflow as tf

from rdi_tf.models.scorer import Scorer

_MOST_BYTES = 1_500_000_000


class SharedLayers:
    """Remembers what the lowest layers made of each batch, up to a limit of memory.

    Args:
        share: Of the encoder, from the bottom, that is the same in every model to be scored.
    """

    def __init__(self, share: float) -> None:
        self._share = share
        self._states: dict[tuple[bytes, ...], tuple[tf.Tensor, ...]] = {}
        self._bytes = 0

    def scorer(self, model: keras.Model) -> Scorer:
        """A `Scorer` of `model`: a plain one, unless its own class defines `below` and `above`."""
        splits = "above" in vars(type(model)) and model.is_fast
        layers = int(self._share * model.backbone.num_layers) if splits else 0
        if not layers:
            return Scorer(model)

        below = _traced(lambda text: model.below(text, layers), [tf.TensorSpec([None], tf.string)])
        specs = [tf.TensorSpec(part.shape, part.dtype) for part in below.structured_outputs]
        above = _traced(lambda *parts: model.above(layers, *parts), specs)

        def logits(text: tf.Tensor) -> tf.Tensor:
            key = tuple(text.numpy())
            parts = self._states.get(key) or below(text)
            if key not in self._states and self._bytes < _MOST_BYTES:
                self._states[key] = parts
                self._bytes += parts[0].shape.num_elements() * parts[0].dtype.size
            return above(*parts)

        return Scorer(model, logits)


def _traced(function: Any, specs: list[tf.TensorSpec]) -> Any:
    return tf.function(function, autograph=False).get_concrete_function(*specs)
