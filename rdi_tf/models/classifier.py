"""A Keras model from raw text to one logit."""

from collections.abc import Sequence
from typing import Any, Self

import keras
import tensorflow as tf

from rdi_tf.defaults import BACKBONE, MAX_LENGTH
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.models.encoders.family import Family, change_layers, layer_settings
from rdi_tf.models.encoders.packed import PackedEncoder, supports
from rdi_tf.models.encoders.presets import family_of, load_checkpoint
from rdi_tf.models.logits import distinct_names, order_starting_with
from rdi_tf.models.tokenizers.layer import Tokenizer, windows

# Version 2 adds labels and layer settings, 3 a regression head, and 4 a checkpoint's half
# precision. The lowest that fits is written.
FORMAT_VERSION = 4


@keras.saving.register_keras_serializable(package="rdi_tf")
class TextClassifier(keras.Model):
    """Maps `[n]` strings to `[n, 1]` logits. Tokenisation is part of the model.

    Args:
        backbone: A KerasHub encoder of a supported family, such as a `BertBackbone`.
        tokenizer: The tokenizer of that backbone's checkpoint.
        max_length: Tokens in one window. Training reads the first window of each text.
        truncate: If true, scoring too reads only the first window. By default it reads all of
            them and keeps the highest logit, so that abuse cannot hide behind a long preamble.
        fast: Run the backbone's weights through a faster pass that gives the same numbers.
        labels: Names for several outputs, each with its own sigmoid. The first is the main one,
            which a call returns; `label_logits_and_features` returns them all.

    Example:
        >>> model = rdi_tf.TextClassifier.from_preset(backbone)
        >>> rdi_tf.score(model, ["You are kind.", "You are dim."]).shape
        (2,)
    """

    def __init__(
        self,
        backbone: Any,
        tokenizer: Tokenizer,
        *,
        max_length: int = MAX_LENGTH,
        truncate: bool = False,
        fast: bool = True,
        labels: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        family = family_of(backbone)
        super().__init__(**{"dtype": backbone.dtype_policy, **kwargs})
        if not 3 <= max_length <= backbone.max_sequence_length:
            raise InputError(
                f"`max_length` is {max_length}; this backbone takes from 3 to "
                f"{backbone.max_sequence_length} tokens."
            )
        self.backbone = backbone
        self.tokenizer = tokenizer
        self.max_length = max_length
        self.truncate = truncate
        self.fast = fast
        self._labels = "\0".join(distinct_names(labels))  # Keras would wrap a tuple to track it.
        self.supports_jit = False  # XLA has no string ops.
        for layer in family.unused_layers(backbone):
            layer.trainable = False
        self.dropout = keras.layers.Dropout(backbone.dropout, dtype=backbone.dtype_policy)
        self.head = keras.layers.Dense(
            len(labels) or 1,
            kernel_initializer=keras.initializers.TruncatedNormal(stddev=0.02),
            dtype="float32",
        )
        self.head.build((None, self._build_below_head()))
        self.built = True

    @classmethod
    def from_preset(
        cls, name: str = BACKBONE, *, dropout: float = 0.0, dtype: str | None = None, **kwargs: Any
    ) -> Self:
        """Builds a classifier with a new head on a pretrained encoder.

        Args:
            name: A KerasHub preset, `hf://OWNER/NAME`, or a folder in either layout.
            dropout: The encoder's dropout rate. Masks slow a step down, and add noise to the
                difference between two counterfactuals, so there are none unless you ask.
            dtype: The encoder's precision, such as `mixed_bfloat16`. Default: Keras's policy.
            **kwargs: Passed to the constructor.
        """
        return cls(*load_checkpoint(str(name), dropout=dropout, dtype=dtype), **kwargs)

    @property
    def family(self) -> Family:
        """The description of the encoder's family, such as BERT's."""
        return family_of(self.backbone)

    @property
    def labels(self) -> tuple[str, ...]:
        """The outputs' names, the main one first. Empty for one output with no name."""
        return tuple(self._labels.split("\0")) if self._labels else ()

    def with_labels(self, names: Sequence[str]) -> Self:
        """Returns a model whose labels start with `names`, in any letter case.

        It is a copy, unless they are in that order already. An output with no name takes any one.
        """
        order = order_starting_with(names, self.labels)
        if order == sorted(order):
            return self
        copy = self.from_config(self.get_config() | {"labels": [self.labels[i] for i in order]})
        copy.set_weights(self.get_weights())
        copy.head.set_weights([weight[..., order] for weight in self.head.get_weights()])
        return copy

    def freeze(self, layers: int) -> None:
        """Fixes the embeddings and the lowest `layers` encoder layers. 0 frees everything.

        Gradients then stop short of them, which makes a step cheaper. Call it before `compile`.
        """
        stack = self.backbone.transformer_layers
        if not 0 <= layers <= len(stack):
            raise InputError(f"`layers` is {layers}; this backbone has {len(stack)}.")
        unused = self.family.unused_layers(self.backbone)
        for layer in self.backbone.layers:
            free = layers == 0 or any(layer is upper for upper in stack[layers:])
            layer.trainable = free and layer not in unused

    def with_dtype(self, dtype: str, *, dropout: float | None = None) -> Self:
        """Returns a copy whose encoder computes in `dtype`, with any new `dropout` rate.

        Use `float32` to serve on a CPU.
        """
        config = self.get_config()
        if dropout is not None:
            config["backbone"]["config"]["dropout"] = dropout
        config["backbone"]["config"]["dtype"] = dtype
        copy = self.from_config(config)
        copy.set_weights(self.get_weights())
        return copy

    def training_copy(self, frozen: float, precision: str, dropout: float | None) -> Self:
        """Returns a copy for training, whose lowest layers are frozen.

        `frozen` is their share of the encoder. Any share above 0 also freezes the token embeddings.
        """
        copy = self.with_dtype(precision, dropout=dropout)
        copy.freeze(int(frozen * self.backbone.num_layers))
        copy.backbone.token_embedding.trainable = not frozen
        return copy

    def call(self, text: tf.Tensor, training: bool | None = None) -> tf.Tensor:
        """Returns the `[n, 1]` logits of `[n]` or `[n, 1]` strings."""
        return self.logits_and_features(text, training)[0]

    def logits_and_features(
        self, text: tf.Tensor, training: bool | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the logits, and the `[n, width]` summary of each text for an `Adversary`."""
        logits, features = self.label_logits_and_features(text, training)
        return logits[:, :1] if len(self.labels) > 1 else logits, features

    def label_logits_and_features(
        self, text: tf.Tensor, training: bool | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the `[n, k]` logits of all the `labels`, and the summary of each text."""
        first_only = bool(training) or self.truncate
        text = tf.reshape(text, [-1])
        ids, lengths, owners = windows(self.tokenizer, text, self.max_length, first_only)
        logits, features = self._read(ids, lengths, bool(training))
        if first_only:
            return logits, features
        return tf.math.segment_max(logits, owners), tf.math.segment_mean(features, owners)

    def classify(self, summary: tf.Tensor) -> tf.Tensor:
        """Returns every label's log odds, from the encoder's summary of each window."""
        return self.head(summary)

    @property
    def is_scalable(self) -> bool:
        """Whether `shift` can multiply the main label's logit exactly."""
        return True

    @property
    def has_sigmoids(self) -> bool:
        """Whether each label's logit is its own output of the head, with its own bias."""
        return True

    def shift(self, logits: float, scale: float = 1.0) -> None:
        """Makes the main label's logit `scale * logit + logits`, by changing the head."""
        if scale <= 0 or (scale != 1 and not self.is_scalable):
            raise InputError(f"this model's logit cannot be multiplied by {scale}.")
        factors = tf.one_hot(0, self.head.units, float(scale), 1.0)
        for weight in self.head.weights:
            weight.assign(weight * factors)
        self.head.bias.assign_add(tf.one_hot(0, self.head.units, float(logits)))

    def _build_below_head(self) -> int:
        """Makes any layers between the encoder and the head, and returns the head's input width."""
        return int(self.backbone.hidden_dim)

    def _read(self, ids: tf.Tensor, lengths: tf.Tensor, training: bool) -> tuple[Any, Any]:
        """Returns each window's logits and features."""
        if self.is_fast:
            packed = self.packed(lengths, training)
            first = packed.first_token(packed.embed(ids))
        else:
            output = self.backbone(self._backbone_input(ids, lengths), training=training)
            first = self.family.token_states(output)[:, 0]
        first = tf.cast(first, tf.float32)
        return self.classify(first), first

    def _states(self, ids: tf.Tensor, lengths: tf.Tensor, training: bool, count: int) -> tf.Tensor:
        """Returns the last `count` layers' outputs side by side, as `[real tokens, width]`."""
        if self.is_fast:
            packed = self.packed(lengths, training)
            layers = packed.states(packed.embed(ids), 0, self.backbone.num_layers)[1:]
            return tf.concat(layers[-count:], axis=1)
        outputs = [layer.output for layer in self.backbone.transformer_layers[-count:]]
        encoder = keras.Model(self.backbone.input, outputs)
        padded = tf.nest.flatten(encoder(self._backbone_input(ids, lengths), training=training))
        real = tf.where(tf.sequence_mask(lengths))
        layers = [self.family.readable(self.backbone, tf.gather_nd(x, real)) for x in padded]
        return tf.concat(layers, axis=1)

    @property
    def is_fast(self) -> bool:
        """Whether the faster pass is asked for, and the backbone allows it."""
        family = self.family
        stock = family.packed_embedding is not None and type(self.backbone) is family.backbone
        return self.fast and stock and supports(self.backbone)

    def packed(self, lengths: tf.Tensor, training: bool) -> PackedEncoder:
        """Returns the faster pass over windows of these `lengths`. It needs `is_fast`."""
        embed = self.family.packed_embedding
        assert embed is not None
        return PackedEncoder(
            self.backbone, embed, lengths, lambda x: self._drop(x, training), training
        )

    def _drop(self, x: tf.Tensor, training: bool) -> tf.Tensor:
        return self.dropout(x, training=True) if training and self.dropout.rate > 0 else x

    def _backbone_input(self, ids: tf.Tensor, lengths: tf.Tensor) -> dict[str, tf.Tensor]:
        mask = tf.sequence_mask(lengths, tf.shape(ids)[1], dtype=tf.int32)
        return self.family.inputs(ids, mask)

    def compute_output_shape(self, input_shape: tuple[int | None, ...]) -> tuple[int | None, int]:
        """Returns the shape of one logit for each text."""
        return input_shape[0], 1

    def get_config(self) -> dict[str, Any]:
        """Holds everything but the weights, so that loading needs no download."""
        newer: dict[str, Any] = {"labels": list(self.labels)} if self.labels else {}
        if built_in := self.family.built_in:
            settings = layer_settings(self.backbone)
            newer |= {"layer_settings": settings} if settings != built_in else {}
        return {
            "format_version": 2 if newer else 1,
            "name": self.name,
            "trainable": self.trainable,
            "backbone": keras.saving.serialize_keras_object(self.backbone),
            "tokenizer": keras.saving.serialize_keras_object(self.tokenizer),
            "max_length": self.max_length,
            "truncate": self.truncate,
            "fast": self.fast,
            **newer,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Inverts `get_config`."""
        config = dict(config)
        check_format_version("the classifier", config.pop("format_version"), FORMAT_VERSION)
        for part in ("backbone", "tokenizer"):
            config[part] = keras.saving.deserialize_keras_object(config[part])
        if settings := config.pop("layer_settings", None):
            change_layers(config["backbone"], **settings)
        return cls(**config)
