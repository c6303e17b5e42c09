"""Trains and scores the upper layers of a classifier, whose frozen layers read each text once."""

import functools
import hashlib
import io
import os
import sqlite3
from collections.abc import Iterable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.imported import ImportedClassifier

# With no share given, this many layers train. More add little, and cost time and memory.
TRAINED_LAYERS = 4
_EMBEDDINGS_ONLY = 1e-3


def frozen_share(model: keras.Model, frozen: float | None) -> float:
    """Resolves `Recipe.frozen`. None fixes the embeddings, and all but the top four layers."""
    if frozen is not None or not isinstance(model, TextClassifier):
        return frozen or 0.0
    layers = model.backbone.num_layers
    return float(max(layers - TRAINED_LAYERS, 0) / layers + _EMBEDDINGS_ONLY)


def trained_part(
    model: keras.Model, frozen: float | None, states: str | os.PathLike[str] | None = None
) -> keras.Model:
    """Returns the `UpperLayers` of `model` if it can be cut in two, and otherwise `model`."""
    if type(model) not in (TextClassifier, ImportedClassifier) or not model.is_fast:
        return model
    layers = int(frozen_share(model, frozen) * model.backbone.num_layers)
    if not 0 < layers < model.backbone.num_layers or model.compute_dtype != "float32":
        return model
    return UpperLayers(StateCache(model, layers, states))


def whole_model(part: keras.Model) -> keras.Model:
    """Inverts `trained_part`."""
    return part.cache.model if isinstance(part, UpperLayers) else part


class StateCache:
    """Stores what the lowest `layers` layers of `model` make of each text, in half precision.

    The states are on disk, by a digest of the text and of those layers' weights. With no `path`,
    the file is temporary.
    """

    def __init__(
        self, model: TextClassifier, layers: int, path: str | os.PathLike[str] | None = None
    ) -> None:
        self.model, self.layers = model, layers
        digest = hashlib.sha256(repr([model.max_length, model.truncate]).encode())
        for layer in model.backbone.transformer_layers[:layers]:
            for weight in layer.weights:
                digest.update(weight.numpy().tobytes())
        self._salt = digest.digest()
        self._database = sqlite3.connect(path or "", check_same_thread=False)
        self._database.execute("CREATE TABLE IF NOT EXISTS states (key BLOB PRIMARY KEY, value)")
        self._below = tf.function(
            lambda text: model.below(text, layers),
            input_signature=[tf.TensorSpec([None], tf.string)],
            autograph=False,
        )

    def read(self, texts: Iterable[str | bytes]) -> None:
        """Passes the texts that are not yet stored through the frozen layers, as one batch."""
        query = "SELECT 1 FROM states WHERE key = ?"
        new = [t for t in texts if not self._database.execute(query, [self._key(t)]).fetchone()]
        if not new:
            return
        states, lengths, owners = (part.numpy() for part in self._below(tf.constant(new)))
        of_token = np.repeat(owners, lengths)
        with self._database:
            for number, text in enumerate(new):
                np.save(value := io.BytesIO(), lengths[owners == number])
                np.save(value, states[of_token == number].astype(np.float16))
                row = self._key(text), value.getvalue()
                self._database.execute("INSERT OR REPLACE INTO states VALUES (?, ?)", row)

    def lookup(self, first_only: bool, texts: np.ndarray) -> tuple[np.ndarray, ...]:
        """Returns the packed states of texts that were read, and each window's length and owner."""
        states, lengths, owners = [], [], []
        for number, text in enumerate(texts):
            query = self._database.execute(
                "SELECT value FROM states WHERE key = ?", [self._key(text)]
            )
            value = io.BytesIO(query.fetchone()[0])
            own = np.load(value)[: 1 if first_only else None]
            states.append(np.load(value)[: own.sum()])
            lengths += list(own)
            owners += [number] * len(own)
        return np.concatenate(states), np.array(lengths, np.int32), np.array(owners, np.int32)

    def _key(self, text: str | bytes) -> bytes:
        data = text if isinstance(text, bytes) else text.encode(errors="replace")
        return hashlib.blake2b(data, key=self._salt, digest_size=16).digest()


class UpperLayers(keras.Model):
    """Gives a classifier's logits, and has only its upper layers and head as weights.

    They are the classifier's own variables, so training this trains the classifier. A text must
    be passed to `read` before it is passed to the model.

    Args:
        cache: The frozen layers.
        precision: The precision of training steps. Scoring is always in float32.
    """

    def __init__(self, cache: StateCache, precision: str = "float32") -> None:
        super().__init__(dtype=precision, autocast=False)
        whole = cache.model
        self.cache, self.truncate, self.supports_jit = cache, whole.truncate, False
        self.upper = whole.backbone.transformer_layers[cache.layers :]
        self.on_top = [
            layer for layer in whole.layers if layer.weights and layer is not whole.backbone
        ]
        self.built = True

    @property
    def labels(self) -> tuple[str, ...]:
        """The classifier's labels."""
        return self.cache.model.labels

    def read(self, texts: Iterable[str | bytes]) -> None:
        """Passes one batch of texts through the frozen layers, unless they have been."""
        self.cache.read(texts)

    def call(self, text: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        """Returns the main label's `[n, 1]` logits."""
        return self.logits_and_features(text, training)[0]

    def logits_and_features(self, text: tf.Tensor, training: bool | None = None) -> Any:
        """Returns the main label's logits, and the summary of each text."""
        logits, features = self.label_logits_and_features(text, training)
        return logits[:, :1], features

    def label_logits_and_features(self, text: tf.Tensor, training: bool | None = None) -> Any:
        """Returns every label's logits, and the summary of each text."""
        whole, dtype = self.cache.model, self.compute_dtype if training else "float32"
        lookup = functools.partial(self.cache.lookup, bool(training) or self.truncate)
        kinds = [tf.float16, tf.int32, tf.int32]
        states, lengths, owners = tf.numpy_function(lookup, [tf.reshape(text, [-1])], kinds)
        states = tf.cast(tf.ensure_shape(states, [None, whole.backbone.hidden_dim]), dtype)
        packed = whole.packed(tf.ensure_shape(lengths, [None]), bool(training), dtype=dtype)
        summary = tf.cast(packed.first_token(states, self.cache.layers), tf.float32)
        logits, owners = whole.classify(summary), tf.ensure_shape(owners, [None])
        if training:
            return logits, summary
        return tf.math.segment_max(logits, owners), tf.math.segment_mean(summary, owners)
