"""BERT."""

from collections.abc import Callable
from typing import Any

import keras_hub
import tensorflow as tf

from rdi_tf.models.encoders.family import Family, TransformersLayout
from rdi_tf.models.encoders.wordpiece import load_word_pieces

FIXED = {"layer_norm_eps": 1e-12, "position_embedding_type": "absolute", "is_decoder": False}


def set_activation(backbone: Any, activation: Callable[..., Any]) -> None:
    """For any stack of KerasHub `TransformerEncoder`s."""
    for layer in backbone.transformer_layers:
        # Private, since KerasHub's backbones take no activation and its layers list no sublayers.
        layer.activation = layer._feedforward_intermediate_dense.activation = activation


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
    load_tokenizer=load_word_pieces,
    inputs=_inputs,
    token_states=lambda output: output["sequence_output"],
    unused_layers=lambda backbone: [backbone.pooled_dense],
    set_activation=set_activation,
    packed_embedding=_embed,
    transformers=TransformersLayout(
        pooler="bert.pooler.dense",
        pooler_activation="tanh",
        output="classifier",
        activation_key="hidden_act",
        fixed=FIXED,
    ),
)
