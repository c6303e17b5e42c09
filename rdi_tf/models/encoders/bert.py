"""BERT."""

from typing import Any

import keras_hub
import tensorflow as tf

from rdi_tf.models.encoders.bert_layout import POSITIONS, SEGMENTS, SIZES, BertLayout
from rdi_tf.models.encoders.family import Family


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
