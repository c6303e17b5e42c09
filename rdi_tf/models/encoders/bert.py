"""The families with BERT's layers: BERT, DistilBERT, RoBERTa and XLM-RoBERTa."""

import dataclasses
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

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
    change_layers,
    layer_settings,
    refuse_others,
    sublayers,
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
        sublayers: The names within a layer, in the order of `sublayers`.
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
        change_layers(backbone, config.get(self.activation_key, "gelu"), epsilon)
        return backbone

    def load(self, backbone: Any, config: Config, tensors: Stored, pad_id: int | None) -> None:
        """See the base class."""
        assign(self._variables(backbone), tensors)

    def save(self, backbone: Any, pad_id: int) -> tuple[Config, Tensors]:
        """See the base class."""
        settings = layer_settings(backbone)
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
            gamma, beta = sublayers(backbone.transformer_layers[-1])[-1].get_weights()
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
            layers |= dict(zip(names, sublayers(layer), strict=True))
        return variables_of(layers) | self.tables(backbone)


def _inputs(ids: tf.Tensor, mask: tf.Tensor) -> dict[str, tf.Tensor]:
    return {"token_ids": ids, "padding_mask": mask, "segment_ids": tf.zeros_like(ids)}


def _embed(backbone: Any, ids: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    x = tf.gather(backbone.token_embedding.embeddings.value, ids)
    x = tf.nn.bias_add(x, backbone.segment_embedding.embeddings.value[0])
    return x + tf.gather(backbone.position_embedding.position_embeddings.value, positions)


BERT = Family(
    name="BERT",
    model_type="bert",
    backbone=keras_hub.models.BertBackbone,
    inputs=_inputs,
    token_states=lambda output: output["sequence_output"],
    unused_layers=lambda backbone: [backbone.pooled_dense],
    built_in={"activation": "gelu_new", "epsilon": 1e-12},
    packed_embedding=_embed,
    transformers=BertLayout(
        architecture="BertForSequenceClassification",
        prefix="bert",
        tokenizer_class="BertTokenizer",
        pooler_name="bert.pooler.dense",
        sizes=SIZES | {"num_segments": ("type_vocab_size", 2)},
        tables=lambda backbone: {
            POSITIONS: backbone.position_embedding.position_embeddings,
            SEGMENTS: backbone.segment_embedding.embeddings,
        },
    ),
)


def tables(backbone: Any) -> Variables:
    """Returns the tables of a backbone that starts with a `TokenAndPositionEmbedding`."""
    return {POSITIONS: backbone.embeddings.position_embedding.position_embeddings}


def embed(backbone: Any, ids: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    """Embeds tokens for the packed pass."""
    x = tf.gather(backbone.token_embedding.embeddings.value, ids)
    return x + tf.gather(tables(backbone)[POSITIONS].value, positions)


DISTILBERT = Family(
    name="DistilBERT",
    model_type="distilbert",
    backbone=keras_hub.models.DistilBertBackbone,
    built_in={"activation": "gelu", "epsilon": 1e-12},
    packed_embedding=embed,
    transformers=BertLayout(
        architecture="DistilBertForSequenceClassification",
        prefix="distilbert",
        tokenizer_class="BertTokenizer",
        pooler_name="pre_classifier",
        pooler_activation="relu",
        sizes=SIZES
        | {
            "num_layers": ("n_layers", 6),
            "num_heads": ("n_heads", 12),
            "hidden_dim": ("dim", 768),
            "intermediate_dim": ("hidden_dim", 3072),
        },
        activation_key="activation",
        epsilon_key=None,
        stack="transformer.layer",
        sublayers=(
            *(f"attention.{part}_lin" for part in ("q", "k", "v", "out")),
            *("sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"),
        ),
        tables=tables,
    ),
)


_LENGTH = "max_position_embeddings"


class _Layout(BertLayout):
    """Transformers counts positions from past the padding id, and adds one constant segment.

    KerasHub does neither, so its table starts at the first position in use and holds the sum.
    """

    def build(self, kind: type, config: Config, **options: Any) -> Any:
        length = config.get(_LENGTH, 512) - _first_position(config)
        return super().build(kind, config | {_LENGTH: length}, **options)

    def load(self, backbone: Any, config: Config, tensors: Stored, pad_id: int | None) -> None:
        if pad_id not in (None, unplaced := _first_position(config) - 1):
            # Transformers would give no position to some real token.
            raise ValueError(f"its pad_token_id is {unplaced}, but its tokenizer's is {pad_id}")
        positions = tensors[POSITIONS][_first_position(config) :].astype(np.float32)
        positions += tensors[SEGMENTS][0].astype(np.float32)
        moved = ChainMap({POSITIONS: positions}, cast(Tensors, tensors))
        super().load(backbone, config, moved, pad_id)

    def save(self, backbone: Any, pad_id: int) -> tuple[Config, Tensors]:
        config, tensors = super().save(backbone, pad_id)
        positions = np.pad(tensors[f"{self.prefix}.{POSITIONS}"], [(pad_id + 1, 0), (0, 0)])
        tensors[f"{self.prefix}.{POSITIONS}"] = positions
        tensors[f"{self.prefix}.{SEGMENTS}"] = np.zeros_like(positions[:1])
        return config | {_LENGTH: len(positions), "type_vocab_size": 1}, tensors


def _first_position(config: Config) -> int:
    return int(config.get("pad_token_id", 1)) + 1


ROBERTA = Family(
    name="RoBERTa",
    model_type="roberta",
    backbone=keras_hub.models.RobertaBackbone,
    built_in={"activation": "gelu", "epsilon": 1e-5},
    packed_embedding=embed,
    transformers=_Layout(
        architecture="RobertaForSequenceClassification",
        prefix="roberta",
        output="classifier.out_proj",
        tokenizer_class="RobertaTokenizer",
        pooler_name="classifier.dense",
        tables=tables,
    ),
)
XLM_ROBERTA = dataclasses.replace(
    ROBERTA,
    name="XLM-RoBERTa",
    model_type="xlm-roberta",
    backbone=keras_hub.models.XLMRobertaBackbone,
    transformers=dataclasses.replace(
        ROBERTA.transformers,
        architecture="XLMRobertaForSequenceClassification",
        tokenizer_class="XLMRobertaTokenizer",
    ),
)
