"""ModernBERT."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.models.encoders import activations
from rdi_tf.models.encoders.family import (
    Config,
    Family,
    PassThrough,
    TransformersLayout,
    refuse_others,
)
from rdi_tf.models.encoders.modernbert_backbone import ModernBertBackbone, layer_norm
from rdi_tf.models.encoders.transformers_weights import (
    Tensors,
    Variables,
    assign,
    tensors_of,
    variables_of,
)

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
_GLOBAL, _LOCAL = "full_attention", "sliding_attention"
_THETAS = {_GLOBAL: "global_theta", _LOCAL: "local_theta"}


class _Pooler(keras.layers.Layer):
    def __init__(self, backbone: Any, options: Config) -> None:
        super().__init__(dtype="float32")
        if options["classifier_pooling"] not in ("cls", "mean"):
            raise ValueError(f"its classifier_pooling is {options['classifier_pooling']!r}")
        self.reads_mean = options["classifier_pooling"] == "mean"
        self.dense = keras.layers.Dense(
            backbone.hidden_dim,
            activations.activation(options["classifier_activation"]),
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
        global_layers = [i for i, t in enumerate(types) if t == _GLOBAL] if types else list(layers)
        biases = [part for part in _BIASES if config.get(f"{part}_bias")]
        return kind(**settings, global_layers=global_layers, biases=biases, **options)

    def load(self, backbone: Any, config: Config, tensors: Tensors, pad_id: int | None) -> None:
        assign(_variables(backbone), tensors)

    def save(self, backbone: Any, pad_id: int) -> tuple[Config, Tensors]:
        settings, layers = backbone.get_config(), range(backbone.num_layers)
        config = {key: settings[name] for name, (key, _) in _KEYS.items()}
        config |= {f"{part}_bias": part in settings["biases"] for part in _BIASES}
        chosen = settings["global_layers"]
        config["layer_types"] = [_GLOBAL if number in chosen else _LOCAL for number in layers]
        # Transformers 4 knows only this key.
        config["global_attn_every_n_layers"] = chosen[1] if len(chosen) > 1 else len(layers)
        tensors = tensors_of(_variables(backbone))
        return config, {f"{self.prefix}.{name}": tensor for name, tensor in tensors.items()}

    def pooler(self, backbone: Any, options: Config) -> keras.layers.Layer:
        return _Pooler(backbone, options)

    def pooler_variables(self, pooler: Any) -> Variables:
        return variables_of({"head.dense": pooler.dense, "head.norm": pooler.norm})

    def pass_through(self, backbone: Any) -> PassThrough:
        """Normalising twice changes nothing, so the encoder's last gain moves to the pooler's."""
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
