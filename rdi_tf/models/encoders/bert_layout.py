"""The Transformers layout that BERT and its relatives share."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import numpy as np

from rdi_tf.models.encoders import bert_layers
from rdi_tf.models.encoders.family import Config, PassThrough, TransformersLayout, refuse_others
from rdi_tf.models.encoders.transformers_weights import (
    Tensors,
    Variables,
    assign,
    tensors_of,
    variables_of,
)

POSITIONS = "embeddings.position_embeddings.weight"
SEGMENTS = "embeddings.token_type_embeddings.weight"
# Each argument of a backbone, with its key in config.json and Transformers' default.
SIZES = {
    "vocabulary_size": ("vocab_size", 30522),
    "num_layers": ("num_hidden_layers", 12),
    "num_heads": ("num_attention_heads", 12),
    "hidden_dim": ("hidden_size", 768),
    "intermediate_dim": ("intermediate_size", 3072),
    "max_sequence_length": ("max_position_embeddings", 512),
}
_SUBLAYERS = (
    "attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense",
    "attention.output.LayerNorm", "intermediate.dense", "output.dense", "output.LayerNorm",
)  # fmt: skip
_FIXED = {"position_embedding_type": "absolute", "is_decoder": False, "add_cross_attention": False}
# Small enough that tanh is off by under a part in 100,000 for a state of up to 20.
_LINEAR_RANGE = 2.0**-12


@dataclasses.dataclass(frozen=True, kw_only=True)
class BertLayout(TransformersLayout):
    """A stack of `TransformerEncoder`s, and a dense layer on the first token as the pooler.

    Attributes:
        tables: A backbone's embedding tables, other than that of the tokens.
        pooler_name: The pooler's full name.
        pooler_activation: `tanh` or `relu`.
        sizes: As `SIZES`.
        activation_key: The key of config.json that names the encoder's activation.
        epsilon_key: The one for the layer norms, if there is one.
        stack: The name of the list of layers.
        sublayers: The names within a layer, in the order of `bert_layers.sublayers`.
    """

    tables: Callable[[Any], Variables]
    pooler_name: str
    pooler_activation: str = "tanh"
    sizes: Mapping[str, tuple[str, int]] = dataclasses.field(default_factory=lambda: SIZES)
    activation_key: str = "hidden_act"
    epsilon_key: str | None = "layer_norm_eps"
    stack: str = "encoder.layer"
    sublayers: Sequence[str] = _SUBLAYERS

    def build(self, kind: type, config: Config, **options: Any) -> Any:
        """See the base class."""
        refuse_others(config, _FIXED)
        sizes = {name: config.get(*key_and_default) for name, key_and_default in self.sizes.items()}
        backbone = kind(**sizes, **options)
        epsilon = config.get(self.epsilon_key, 1e-12) if self.epsilon_key else None
        bert_layers.change_layers(backbone, config.get(self.activation_key, "gelu"), epsilon)
        return backbone

    def load(self, backbone: Any, config: Config, tensors: Tensors, pad_id: int | None) -> None:
        """See the base class."""
        assign(self._variables(backbone), tensors)

    def save(self, backbone: Any, pad_id: int) -> tuple[Config, Tensors]:
        """See the base class."""
        settings = bert_layers.layer_settings(backbone)
        if settings["activation"] is None:
            raise ValueError("Transformers has no name for its activation")
        config = {key: getattr(backbone, name) for name, (key, _) in self.sizes.items()}
        config[self.activation_key] = settings["activation"]
        if self.epsilon_key:
            config[self.epsilon_key] = settings["epsilon"]
        tensors = tensors_of(self._variables(backbone))
        return config, {f"{self.prefix}.{name}": tensor for name, tensor in tensors.items()}

    def pooler(self, backbone: Any, options: Config) -> keras.layers.Layer:
        """See the base class."""
        dense = keras.layers.Dense(backbone.hidden_dim, self.pooler_activation, dtype="float32")
        dense.build((None, backbone.hidden_dim))
        return dense

    def pooler_variables(self, pooler: Any) -> Variables:
        """See the base class."""
        return variables_of({self.pooler_name: pooler})

    def pass_through(self, backbone: Any) -> PassThrough:
        """Shrinks the state to where tanh is linear, or lifts it to where relu is."""
        width, scale, shift = backbone.hidden_dim, _LINEAR_RANGE, 0.0
        if self.pooler_activation == "relu":
            gamma, beta = bert_layers.sublayers(backbone.transformer_layers[-1])[-1].get_weights()
            scale, shift = 1.0, float(np.ceil(np.max(width**0.5 * abs(gamma) + abs(beta))))
        tensors = {
            f"{self.pooler_name}.weight": scale * np.eye(width, dtype=np.float32),
            f"{self.pooler_name}.bias": np.full(width, shift, np.float32),
        }
        return PassThrough(tensors, scale=scale, shift=shift)

    def _variables(self, backbone: Any) -> Variables:
        layers = {
            "embeddings.word_embeddings": backbone.token_embedding,
            "embeddings.LayerNorm": backbone.embeddings_layer_norm,
        }
        for number, layer in enumerate(backbone.transformer_layers):
            names = (f"{self.stack}.{number}.{name}" for name in self.sublayers)
            layers |= dict(zip(names, bert_layers.sublayers(layer), strict=True))
        return variables_of(layers) | self.tables(backbone)
