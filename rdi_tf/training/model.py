"""The Keras model whose `train_step` is Algorithm 1."""

from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.models.scoring import one_logit, refuse_probabilities
from rdi_tf.training import step as parts
from rdi_tf.training.rdi import RDI
from rdi_tf.training.step import Method, Step

_FORMAT_VERSION = 1


@keras.saving.register_keras_serializable(package="rdi_tf")
class RDIModel(keras.Model):
    """Trains any Keras model that yields one logit a row. Take it back from `.model`.

    `fit` and `evaluate` take the batches of `rdi_dataset`, and also plain `(x, y)` or
    `(x, y, sample_weight)` data, for which the loss is the task's loss alone. That loss and the
    compiled metrics see the real rows only. `predict` returns logits.

    Args:
        model: The model to train, in place.
        method: The objective. Default: `RDI()`.
        preprocessor: A layer that turns a batch of strings into `model`'s input, if `model` does
            not take strings. A KerasHub task's own preprocessor is used by default.
    """

    def __init__(
        self,
        model: keras.Model,
        method: Method | None = None,
        *,
        preprocessor: keras.layers.Layer | None = None,
        **kwargs: Any,
    ) -> None:
        refuse_probabilities(model)
        # Sharing the model's policy makes `compile` scale the loss when that is mixed_float16.
        super().__init__(**{"dtype": model.dtype_policy, "autocast": False, **kwargs})
        self.model = model
        self.method = RDI() if method is None else method
        self.preprocessor = preprocessor
        self.supports_jit = False  # Batches hold strings, and their parts vary in size.
        self._term_means = [keras.metrics.Mean(name=name) for name in self.method.coefficients]
        self.built = model.built

    def compile(self, optimizer: Any = "adam", loss: Any = None, **kwargs: Any) -> None:
        """As in Keras. The default `loss` is binary cross-entropy from logits."""
        if loss in ("binary_crossentropy", "bce"):
            raise InputError(
                f"`loss={loss!r}` expects probabilities, and this model yields logits. Leave "
                "`loss` out, or pass keras.losses.BinaryCrossentropy(from_logits=True)."
            )
        if loss is None:
            loss = keras.losses.BinaryCrossentropy(from_logits=True)
        super().compile(optimizer=optimizer, loss=loss, **kwargs)

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Restores the optimizer on loading, which Keras leaves to models that extend `compile`."""
        self.compile(**keras.saving.deserialize_keras_object(config))
        if self.built:
            self.optimizer.build(self.trainable_variables)

    def call(self, x: Any, training: bool | None = None) -> tf.Tensor:
        """Returns the `[rows, 1]` logits of the real rows."""
        x = x[parts.REPLAY] if _has_parts(x) else x
        preprocessor = self.preprocessor or getattr(self.model, "preprocessor", None)
        if preprocessor is not None and getattr(x, "dtype", None) == tf.string:
            x = preprocessor(x)
        return one_logit(self.model(x, training=training))[:, None]

    def train_step(self, data: Any) -> dict[str, tf.Tensor]:
        """One forward pass over real rows, swaps and groups together, and one update."""
        with tf.GradientTape() as tape:
            loss, logs = self._objective(data, training=True)
            scaled = self.optimizer.scale_loss(loss)
        weights = self.trainable_weights
        self.optimizer.apply_gradients(zip(tape.gradient(scaled, weights), weights, strict=True))
        return logs

    def test_step(self, data: Any) -> dict[str, tf.Tensor]:
        """The same objective, without an update."""
        return self._objective(data, training=False)[1]

    def _objective(self, data: Any, training: bool) -> tuple[tf.Tensor, dict[str, tf.Tensor]]:
        x, y, sample_weight = keras.utils.unpack_x_y_sample_weight(data)
        rows = tf.shape(y)[0]
        logits, rest = self._forward(x, rows, training)
        # `compute_loss` adds the layers' own penalties, and shares the loss out among replicas.
        replicas = tf.distribute.get_strategy().num_replicas_in_sync
        task_loss = self.compute_loss(x, y, logits, sample_weight, training) * replicas
        if rest is None:
            loss, terms = task_loss, {}
        else:
            terms = self.method.terms(Step(task_loss, **rest))
            loss = tf.add_n([c * terms[name] for name, c in self.method.coefficients.items()])
            rows = tf.maximum(rows, 1)
        for mean in self.metrics:
            if mean.name == "loss":
                mean.update_state(loss, sample_weight=rows)
        for mean in self._term_means:
            if mean.name in terms:
                mean.update_state(terms[mean.name], sample_weight=rows)
        logs = self.compute_metrics(x, y, logits, sample_weight)
        unused = set(self.method.coefficients) - set(terms)
        return loss / replicas, {name: logs[name] for name in logs if name not in unused}

    def _forward(
        self, x: Any, rows: tf.Tensor, training: bool
    ) -> tuple[tf.Tensor, dict[str, tf.Tensor] | None]:
        if not _has_parts(x):
            return self(x, training=training), None
        has_swap = x[parts.HAS_SWAP]

        def join(replay: tf.Tensor, swapped: tf.Tensor, groups: tf.Tensor) -> tf.Tensor:
            cells = tf.reshape(groups, tf.concat([[-1], tf.shape(groups)[3:]], axis=0))
            joined = tf.concat([replay, tf.boolean_mask(swapped, has_swap), cells], axis=0)
            return tf.ensure_shape(joined, [None, *replay.shape[1:]])

        inputs = tf.nest.map_structure(join, x[parts.REPLAY], x[parts.SWAPPED], x[parts.GROUPS])
        logits = self(inputs, training=training)[:, 0]
        swaps_end = rows + tf.math.count_nonzero(has_swap, dtype=tf.int32)
        return logits[:rows, None], {
            "original": tf.boolean_mask(logits[:rows], has_swap),
            "swapped": logits[rows:swaps_end],
            "groups": tf.reshape(logits[swaps_end:], [-1, 2, 2]),
            "group_labels": x[parts.GROUP_LABELS],
            "group_weights": x[parts.GROUP_WEIGHTS],
        }

    def get_config(self) -> dict[str, Any]:
        """Holds the wrapped model and the method."""
        held = {"model": self.model, "method": self.method, "preprocessor": self.preprocessor}
        return {
            "format_version": _FORMAT_VERSION,
            "name": self.name,
            **keras.saving.serialize_keras_object(held),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "RDIModel":
        """Inverts `get_config`."""
        config = dict(config)
        check_format_version("the RDIModel", config.pop("format_version"), _FORMAT_VERSION)
        return cls(**keras.saving.deserialize_keras_object(config))


def _has_parts(x: Any) -> bool:
    return isinstance(x, dict) and parts.GROUPS in x
