"""Trains and scores the head of a pair classifier, whose encoder reads each pair once."""

from collections.abc import Callable, Iterable

import keras
import numpy as np
import tensorflow as tf


class Head(keras.Model):
    """Gives a classifier's logits of marked pairs, and has only its last layer as weights.

    That `layer` is the classifier's own, so training this trains the classifier. `features` maps
    pairs to its input. A pair must be passed to `read` before it is passed to the model, as
    `RDIModel.fit` and `score` do.
    """

    def __init__(
        self, layer: keras.layers.Dense, features: Callable[[tf.Tensor], tf.Tensor]
    ) -> None:
        super().__init__(dtype="float32", autocast=False)
        self.layer, self.supports_jit = layer, False
        self._store = _Store(features)
        self.built = True

    def read(self, pairs: Iterable[str | bytes]) -> None:
        """Passes one batch of pairs through the encoder, unless they have been."""
        self._store.read([tf.compat.as_bytes(pair) for pair in pairs])

    def call(self, pairs: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        """Returns the `[n, 1]` logits."""
        features = tf.numpy_function(self._store.lookup, [tf.reshape(pairs, [-1])], tf.float32)
        return self.layer(tf.reshape(features, [-1, self.layer.kernel.shape[0]]))


class _Store:
    """Holds each pair's features. Keras would walk a dict that the model held itself."""

    def __init__(self, features: Callable[[tf.Tensor], tf.Tensor]) -> None:
        strings = tf.TensorSpec([None], tf.string)
        self._features = tf.function(features, input_signature=[strings], autograph=False)
        self._known: dict[bytes, np.ndarray] = {}

    def read(self, pairs: list[bytes]) -> None:
        if new := [pair for pair in pairs if pair not in self._known]:
            self._known.update(zip(new, self._features(tf.constant(new)).numpy(), strict=True))

    def lookup(self, pairs: np.ndarray) -> np.ndarray:
        return np.array([self._known[pair] for pair in pairs], np.float32)
