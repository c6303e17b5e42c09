"""Trains every layer of a classifier through low-rank updates, and merges them into it.

Each kernel W of the encoder is read as W + AB, where A and B are thin (Hu et al., 2022). Only they
are trained, so a step computes no gradient of a whole kernel, and the optimizer's state is small.

A trained classifier's first token attends to the insults, and hardly to the words around them, so
the gradient from its head seldom reaches the words that show intent. Linear probes on the mean of
all tokens, at three depths, reach them from the first step. The probes are never merged.
"""

import math
import types
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.packed import PackedEncoder
from rdi_tf.models.imported import ImportedClassifier
from rdi_tf.models.tokenizers.layer import windows

_TOKEN_MULTIPLE = 32
_PROBE_DEPTHS = (0.33, 0.58, 0.83)
_PROBE_GAIN = 10  # The probes start at zero, and must learn faster than what they teach.


def supports(model: keras.Model) -> bool:
    """Whether `model` has an encoder that `LowRank` can update."""
    return isinstance(model, TextClassifier)


def in_precision(model: keras.Model, precision: str) -> keras.Model:
    """Returns a view of `model` that scores in `precision`, or `model` if it has no such view."""
    return LowRank(model, 0, precision) if supports(model) and precision != "float32" else model


def whole_model(model: keras.Model) -> keras.Model:
    """Returns the classifier of a `LowRank`, and any other model as it is."""
    return model.classifier if isinstance(model, LowRank) else model


class LowRank(keras.Model):
    """Gives a classifier's logits with the updates added. Its weights are those and the probes.

    The updates start at zero. Those of layers that are not `trainable` are left out.

    Args:
        classifier: It is changed by `merge`, and by nothing else.
        rank: The rank of each update. With 0 there are none, and this only sets the precision.
        precision: The precision of the encoder, if it has the faster pass.
        seed: The seed of the updates' first factors.
        frozen: The share of the layers, from the bottom, that get none.
        probed: Whether to have probes. An encoder without the faster pass gets none.
    """

    def __init__(
        self,
        classifier: TextClassifier,
        rank: int,
        precision: str = "float32",
        seed: int = 0,
        frozen: float = 0.0,
        probed: bool = False,
    ) -> None:
        super().__init__(dtype=precision, autocast=False)
        layers = classifier.backbone.transformer_layers
        kernels = [
            weight
            for layer in layers[int(frozen * len(layers)) :]
            for weight in layer.trainable_weights
            if rank and weight.name == "kernel"
        ]
        # In a namespace, Keras does not take the classifier's weights for this model's.
        self._held = types.SimpleNamespace(classifier=classifier, kernels=kernels)
        self.rank, self.frozen, self.supports_jit = rank, frozen, False
        self.downs, self.ups = [], []
        for number, kernel in enumerate(kernels):
            inputs, outputs = _as_matrix(kernel.shape)
            start = keras.initializers.RandomNormal(stddev=inputs**-0.5, seed=seed * 1000 + number)
            self.downs.append(self.add_weight((inputs, rank), start, name=f"down_{number}"))
            self.ups.append(self.add_weight((rank, outputs), "zeros", name=f"up_{number}"))
        self.width: int = classifier.backbone.hidden_dim
        self.probes = None
        if probed and kernels and self._is_packed:  # The last row of each probe is its bias.
            shape = len(_PROBE_DEPTHS), self.width + 1, 1
            self.probes = self.add_weight(shape, "zeros", name="probes")
        self.built = True

    @property
    def _is_packed(self) -> bool:
        whole = self.classifier
        return type(whole) in (TextClassifier, ImportedClassifier) and whole.is_fast

    @property
    def classifier(self) -> TextClassifier:
        """The classifier that is updated."""
        classifier: TextClassifier = self._held.classifier
        return classifier

    @property
    def labels(self) -> tuple[str, ...]:
        """The classifier's labels."""
        return self.classifier.labels

    @property
    def truncate(self) -> bool:
        """Whether scoring reads only the first window of each text, as the classifier's does."""
        return self.classifier.truncate

    @truncate.setter
    def truncate(self, truncate: bool) -> None:
        self.classifier.truncate = truncate

    @property
    def random_states(self) -> list[Any]:
        """The variables of the classifier's dropout, which training advances."""
        weights = set(map(id, self.classifier.weights))
        return [variable for variable in self.classifier.variables if id(variable) not in weights]

    def moved_to(self, classifier: TextClassifier) -> "LowRank":
        """Returns a copy of these updates, on a copy of their classifier."""
        probed = self.probes is not None
        moved = type(self)(classifier, self.rank, self.dtype_policy.name, 0, self.frozen, probed)
        moved.set_weights(self.get_weights())
        return moved

    def merge(self) -> None:
        """Adds the updates to the classifier's kernels, and zeroes them. No logit changes."""
        for kernel, updated in self._updated_kernels():
            kernel.assign(updated)
        self.reset()

    def reset(self) -> None:
        """Zeroes the updates, so that this gives the classifier's own logits again."""
        for up in self.ups:
            up.assign(tf.zeros(up.shape))

    def call(self, text: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        """Returns the main label's `[n, 1]` logits."""
        return self.logits_and_features(text, training)[0]

    def logits_and_features(self, text: tf.Tensor, training: bool | None = None) -> Any:
        """Returns the main label's logits, and the summary of each text."""
        logits, features = self.label_logits_and_features(text, training)
        return logits[:, :1], features

    def label_logits_and_features(self, text: tf.Tensor, training: bool | None = None) -> Any:
        """Returns every label's logits, and the summary of each text."""
        if not self._is_packed:
            return self._with_whole_kernels(text, training)
        return self._packed(text, training)[:2]

    def probed(self, text: tf.Tensor) -> Any:
        """Runs a training pass, and also returns the `[n, probes]` logits of the probes."""
        logits, summary, packed, states = self._packed(text, True)
        found = []
        for depth, probe in zip(_PROBE_DEPTHS, tf.unstack(self.probes), strict=True):
            state = states[min(round(depth * len(states)), len(states) - 1)]
            found.append(tf.cast(state @ tf.cast(probe[:-1], state.dtype), tf.float32) + probe[-1])
        return logits, summary, _PROBE_GAIN * packed.row_means(tf.concat(found, axis=1))[:-1]

    def _packed(self, text: tf.Tensor, training: bool | None) -> Any:
        """Returns the logits, the summaries, the packed encoder and the input of each layer."""
        whole = self.classifier
        first_only = bool(training) or self.truncate
        ids, lengths, owners = windows(
            whole.tokenizer, tf.reshape(text, [-1]), whole.max_length, first_only
        )
        ids, lengths = _with_filler(ids, lengths, min(_TOKEN_MULTIPLE, whole.max_length))
        factors = zip(self._held.kernels, self.downs, self.ups, strict=True)
        updates = {id(kernel): (down.value, up.value) for kernel, down, up in factors}

        def drop(x: tf.Tensor) -> tf.Tensor:
            dropped = training and whole.dropout.rate
            return tf.cast(whole.dropout(x, training=True), x.dtype) if dropped else x

        embed: Any = whole.family.packed_embedding
        packed = PackedEncoder(
            whole.backbone, embed, lengths, drop, bool(training), self.compute_dtype, updates
        )
        states = packed.states(packed.embed(ids), 0, -1)
        summary = tf.cast(packed.last_layer(states[-1])[:-1], tf.float32)
        logits = whole.classify(summary)
        if not first_only:
            logits = tf.math.segment_max(logits, owners)
            summary = tf.math.segment_mean(summary, owners)
        return logits, summary, packed, states

    def _with_whole_kernels(self, text: tf.Tensor, training: bool | None) -> Any:
        """Runs the classifier's own pass, with each kernel replaced by its updated value."""
        whole = self.classifier
        with keras.StatelessScope(list(self._updated_kernels())) as scope:
            outputs = whole.label_logits_and_features(text, training)
        for variable in self.random_states:
            if (value := scope.get_current_value(variable)) is not None:
                variable.assign(value)
        return outputs

    def _updated_kernels(self) -> Any:
        for kernel, down, up in zip(self._held.kernels, self.downs, self.ups, strict=True):
            yield kernel, kernel.value + tf.reshape(down.value @ up.value, kernel.shape)


def _with_filler(ids: tf.Tensor, lengths: tf.Tensor, multiple: int) -> tuple[tf.Tensor, tf.Tensor]:
    """Adds a last row that brings the batch's tokens to a multiple.

    oneDNN compiles a kernel for each shape of a product, and keeps it. Few shapes save memory.
    """
    filler = multiple - tf.reduce_sum(lengths) % multiple
    wider = tf.maximum(filler - tf.shape(ids)[1], 0)
    return tf.pad(ids, [[0, 1], [0, wider]]), tf.concat([lengths, [filler]], axis=0)


def _as_matrix(shape: tuple[int, ...]) -> tuple[int, int]:
    """Returns a kernel's inputs and outputs. Attention splits one of the two into heads."""
    inputs = shape[0] if shape[0] >= shape[-1] else math.prod(shape[:-1])
    return inputs, math.prod(shape) // inputs
