"""ModernBERT (Warner et al., 2024), which KerasHub lacks."""

from collections.abc import Sequence
from typing import Any

import keras
import keras_hub
import numpy as np
import tensorflow as tf

from rdi_tf.models.checkpoints import Stored, Tensors, Variables, assign, tensors_of, variables_of
from rdi_tf.models.encoders.family import (
    Config,
    Family,
    PassThrough,
    TransformersLayout,
    activation_named,
    refuse_others,
)


@keras.saving.register_keras_serializable(package="rdi_tf")
class ModernBertBackbone(keras_hub.models.Backbone):
    """Maps `token_ids` and `padding_mask` to `[n, l, hidden_dim]` states.

    Args:
        vocabulary_size: Rows of the embedding table.
        num_layers: Encoder layers.
        num_heads: Attention heads in each.
        hidden_dim: The width of a state.
        intermediate_dim: The width of each half of a gated feed-forward layer.
        dropout: The rate after the embeddings and in each layer.
        max_sequence_length: The most tokens that it was trained on.
        global_layers: The layers that attend to the whole text. Default: 0, 3, 6 and so on.
        local_attention: The width of the others' window, which is centred on each token.
        global_theta: The base of the rotary positions in global layers.
        local_theta: The same for the others.
        activation: As Transformers names it.
        epsilon: The epsilon of the layer norms.
        biases: Which of `attention`, `mlp` and `norm` have one.
        dtype: The precision.
    """

    def __init__(
        self,
        vocabulary_size: int,
        num_layers: int,
        num_heads: int,
        hidden_dim: int,
        intermediate_dim: int,
        dropout: float = 0.0,
        max_sequence_length: int = 8192,
        global_layers: Sequence[int] | None = None,
        local_attention: int = 128,
        global_theta: float = 160_000.0,
        local_theta: float = 10_000.0,
        activation: str = "gelu",
        epsilon: float = 1e-5,
        biases: Sequence[str] = (),
        dtype: Any = None,
        **kwargs: Any,
    ) -> None:
        settings: dict[str, Any] = {
            "vocabulary_size": vocabulary_size,
            "num_layers": num_layers,
            "num_heads": num_heads,
            "hidden_dim": hidden_dim,
            "intermediate_dim": intermediate_dim,
            "dropout": dropout,
            "max_sequence_length": max_sequence_length,
            "global_layers": list(
                range(0, num_layers, 3) if global_layers is None else global_layers
            ),
            "local_attention": local_attention,
            "global_theta": global_theta,
            "local_theta": local_theta,
            "activation": activation,
            "epsilon": epsilon,
            "biases": list(biases),
        }
        self.token_embedding = keras.layers.Embedding(vocabulary_size, hidden_dim, dtype=dtype)
        self.embeddings_layer_norm = layer_norm(settings, dtype)
        self.embeddings_dropout = keras.layers.Dropout(dropout, dtype=dtype)
        self.transformer_layers = [_Layer(number, settings, dtype) for number in range(num_layers)]
        self.final_norm = layer_norm(settings, dtype)
        inputs = {
            n: keras.Input((None,), dtype="int32", name=n) for n in ("token_ids", "padding_mask")
        }
        x = self.embeddings_layer_norm(self.token_embedding(inputs["token_ids"]))
        x = self.embeddings_dropout(x)
        for layer in self.transformer_layers:
            x = layer(x, inputs["padding_mask"])
        super().__init__(inputs=inputs, outputs=self.final_norm(x), dtype=dtype, **kwargs)
        self.settings = settings
        self.num_layers, self.num_heads, self.hidden_dim = num_layers, num_heads, hidden_dim
        self.intermediate_dim, self.vocabulary_size = intermediate_dim, vocabulary_size
        self.dropout, self.max_sequence_length = dropout, max_sequence_length

    def get_config(self) -> dict[str, Any]:
        """Holds the constructor's arguments."""
        lists = {name: list(self.settings[name]) for name in ("global_layers", "biases")}
        return {**super().get_config(), **self.settings, **lists}


def layer_norm(settings: dict[str, Any], dtype: Any) -> keras.layers.Layer:
    """Builds a layer norm with a backbone's `settings`."""
    center = "norm" in settings["biases"]
    norm = keras.layers.LayerNormalization(epsilon=settings["epsilon"], center=center, dtype=dtype)
    norm.build((None, settings["hidden_dim"]))
    return norm


class _Layer(keras.layers.Layer):
    """Attention with rotary positions, then a gated feed-forward layer, each after its norm."""

    def __init__(self, number: int, settings: dict[str, Any], dtype: Any) -> None:
        super().__init__(dtype=dtype, name=f"transformer_layer_{number}")
        width, wide = settings["hidden_dim"], settings["intermediate_dim"]

        def dense(inputs: int, outputs: int, part: str) -> keras.layers.Layer:
            layer = keras.layers.Dense(outputs, use_bias=part in settings["biases"], dtype=dtype)
            layer.build((None, inputs))
            return layer

        self.query_key_value = dense(width, 3 * width, "attention")
        self.attention_output = dense(width, width, "attention")
        # The first layer reads the embeddings, which have just been normalised.
        self.attention_norm = layer_norm(settings, dtype) if number else None
        self.mlp_norm = layer_norm(settings, dtype)
        self.mlp_input, self.mlp_output = dense(width, 2 * wide, "mlp"), dense(wide, width, "mlp")
        self.dropout = keras.layers.Dropout(settings["dropout"], dtype=dtype)
        self._activation = activation_named(settings["activation"])
        self._heads, self._size = settings["num_heads"], width // settings["num_heads"]
        is_global = number in settings["global_layers"]
        self._reach = None if is_global else settings["local_attention"] // 2
        self._theta = settings["global_theta" if is_global else "local_theta"]
        self.built = True

    def call(self, x: tf.Tensor, padding_mask: tf.Tensor, training: bool | None = None) -> Any:
        normed = x if self.attention_norm is None else self.attention_norm(x)
        attended = self.attention_output(self._attend(normed, padding_mask))
        x += self.dropout(attended, training=training)
        value, gate = tf.split(self.mlp_input(self.mlp_norm(x)), 2, axis=-1)
        return x + self.mlp_output(self.dropout(self._activation(value) * gate, training=training))

    def compute_output_shape(self, x_shape: Any) -> Any:
        return x_shape

    def _attend(self, x: tf.Tensor, padding_mask: tf.Tensor) -> tf.Tensor:
        rows, length = tf.shape(x)[0], tf.shape(x)[1]
        parts = tf.reshape(self.query_key_value(x), [rows, length, 3, self._heads, self._size])
        query, key, value = tf.unstack(tf.transpose(parts, [2, 0, 3, 1, 4]))
        position = tf.range(length)
        query, key = self._rotate(query, position), self._rotate(key, position)
        seen = tf.cast(padding_mask, tf.bool)[:, None, None]
        if self._reach is not None:
            seen &= tf.abs(position[:, None] - position) <= self._reach
        scores = tf.matmul(query * self._size**-0.5, key, transpose_b=True)
        scores += tf.where(seen, tf.constant(0, x.dtype), tf.constant(-3e4, x.dtype))
        mixed = tf.transpose(tf.matmul(tf.nn.softmax(scores), value), [0, 2, 1, 3])
        return tf.reshape(mixed, [rows, length, self._heads * self._size])

    def _rotate(self, x: tf.Tensor, position: tf.Tensor) -> tf.Tensor:
        """Turns pairs of coordinates, half a head apart, by angles that grow with position."""
        speeds = self._theta ** -(np.arange(0, self._size, 2) / self._size)
        angles = tf.cast(position, tf.float32)[:, None] * speeds.astype(np.float32)
        cos, sin = tf.cast(tf.cos(angles), x.dtype), tf.cast(tf.sin(angles), x.dtype)
        first, second = tf.split(x, 2, axis=-1)
        return tf.concat([first * cos - second * sin, second * cos + first * sin], axis=-1)


# Each argument of the backbone, with its key in config.json and Transformers' default.
_KEYS = {
    "vocabulary_size": ("vocab_size", 50368),
    "num_layers": ("num_hidden_layers", 22),
    "num_heads": ("num_attention_heads", 12),
    "hidden_dim": ("hidden_size", 768),
    "intermediate_dim": ("intermediate_size", 1152),
    "max_sequence_length": ("max_position_embeddings", 8192),
    "local_attention": ("local_attention", 128),
    "global_theta": ("global_rope_theta", 160_000.0),
    "local_theta": ("local_rope_theta", 10_000.0),
    "activation": ("hidden_activation", "gelu"),
    "epsilon": ("norm_eps", 1e-5),
}
_BIASES = ("attention", "mlp", "norm")
GLOBAL, LOCAL = "full_attention", "sliding_attention"
_THETAS = {GLOBAL: "global_theta", LOCAL: "local_theta"}


class _Pooler(keras.layers.Layer):
    def __init__(self, backbone: Any, options: Config) -> None:
        super().__init__(dtype="float32", name="pooler")  # A scope's name cannot start with "_".
        if options["classifier_pooling"] not in ("cls", "mean"):
            raise ValueError(f"its classifier_pooling is {options['classifier_pooling']!r}")
        self.reads_mean = options["classifier_pooling"] == "mean"
        self.dense = keras.layers.Dense(
            backbone.hidden_dim,
            activation_named(options["classifier_activation"]),
            use_bias=options["classifier_bias"],
            dtype="float32",
        )
        self.dense.build((None, backbone.hidden_dim))
        self.norm = layer_norm(backbone.settings, "float32")
        self.built = True

    def call(self, x: tf.Tensor) -> tf.Tensor:
        return self.norm(self.dense(x))


class _Layout(TransformersLayout):
    def build(self, kind: type, config: Config, **options: Any) -> Any:
        settings = {name: config.get(*key_and_default) for name, key_and_default in _KEYS.items()}
        size = settings["hidden_dim"] // settings["num_heads"]
        reach = settings["local_attention"] // 2
        refuse_others(config, {"rope_scaling": None, "head_dim": size, "sliding_window": reach})
        for layer_type, name in _THETAS.items():
            rope = (config.get("rope_parameters") or {}).get(layer_type) or {}
            refuse_others(rope, {"rope_type": "default"})
            settings[name] = rope.get("rope_theta", settings[name])
            if not settings[name]:
                raise ValueError(f"its {_KEYS[name][0]} is empty")
        layers = range(0, settings["num_layers"], config.get("global_attn_every_n_layers", 3))
        types = config.get("layer_types") or ()
        if unknown := set(types) - set(_THETAS):
            raise ValueError(f"its layer_types hold {unknown.pop()!r}, which is not supported")
        global_layers = [i for i, t in enumerate(types) if t == GLOBAL] if types else list(layers)
        biases = [part for part in _BIASES if config.get(f"{part}_bias")]
        return kind(**settings, global_layers=global_layers, biases=biases, **options)

    def load(self, backbone: Any, config: Config, tensors: Stored, pad_id: int | None) -> None:
        assign(_variables(backbone), tensors)

    def save(self, backbone: Any, pad_id: int) -> tuple[Config, Tensors]:
        settings, layers = backbone.get_config(), range(backbone.num_layers)
        config = {key: settings[name] for name, (key, _) in _KEYS.items()}
        config |= {f"{part}_bias": part in settings["biases"] for part in _BIASES}
        chosen = settings["global_layers"]
        config["layer_types"] = [GLOBAL if number in chosen else LOCAL for number in layers]
        # Transformers 4 knows only this key.
        config["global_attn_every_n_layers"] = chosen[1] if len(chosen) > 1 else len(layers)
        tensors = tensors_of(_variables(backbone))
        return config, {f"{self.prefix}.{name}": tensor for name, tensor in tensors.items()}

    def pooler(self, backbone: Any, options: Config) -> keras.layers.Layer:
        return _Pooler(backbone, options)

    def pooler_variables(self, pooler: Any) -> Variables:
        return variables_of({"head.dense": pooler.dense, "head.norm": pooler.norm})

    def pass_through(self, backbone: Any) -> PassThrough:
        """Makes a pooler that changes nothing, by moving the last norm's gain into its norm."""
        tensors = {"head.dense.weight": np.eye(backbone.hidden_dim, dtype=np.float32)}
        for name, value in tensors_of(variables_of({"norm": backbone.final_norm})).items():
            tensors[f"head.{name}"] = value
            tensors[f"{self.prefix}.final_{name}"] = np.full_like(value, name == "norm.weight")
        return PassThrough(tensors, {**self.pooler_defaults, "classifier_activation": "linear"})


def _variables(backbone: Any) -> Variables:
    layers = {
        "embeddings.tok_embeddings": backbone.token_embedding,
        "embeddings.norm": backbone.embeddings_layer_norm,
        "final_norm": backbone.final_norm,
    }
    for number, layer in enumerate(backbone.transformer_layers):
        parts = {
            "attn_norm": layer.attention_norm,
            "attn.Wqkv": layer.query_key_value,
            "attn.Wo": layer.attention_output,
            "mlp_norm": layer.mlp_norm,
            "mlp.Wi": layer.mlp_input,
            "mlp.Wo": layer.mlp_output,
        }
        layers |= {f"layers.{number}.{n}": part for n, part in parts.items() if part is not None}
    return variables_of(layers)


MODERNBERT = Family(
    name="ModernBERT",
    model_type="modernbert",
    backbone=ModernBertBackbone,
    # Its layers' outputs are not normalised, and some coordinates reach the thousands.
    readable=lambda backbone, states: backbone.final_norm(states),
    transformers=_Layout(
        architecture="ModernBertForSequenceClassification",
        prefix="model",
        pooler_defaults={
            "classifier_pooling": "cls",
            "classifier_activation": "gelu",
            "classifier_bias": False,
        },
    ),
)
