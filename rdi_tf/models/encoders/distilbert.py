"""DistilBERT: a BERT without segments or a pooler."""

from typing import Any

import keras_hub
import tensorflow as tf

from rdi_tf.models.encoders import bert
from rdi_tf.models.encoders.family import Family, TransformersLayout
from rdi_tf.models.encoders.wordpiece import load_word_pieces


def _embed(backbone: Any, ids: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    x = tf.gather(backbone.token_embedding.embeddings.value, ids)
    table = backbone.embeddings.position_embedding.position_embeddings
    return x + tf.gather(table.value, positions)


DISTILBERT = Family(
    name="DistilBERT",
    model_type="distilbert",
    backbone=keras_hub.models.DistilBertBackbone,
    load_tokenizer=load_word_pieces,
    inputs=lambda ids, mask: {"token_ids": ids, "padding_mask": mask},
    set_activation=bert.set_activation,
    packed_embedding=_embed,
    transformers=TransformersLayout(
        pooler="pre_classifier",
        pooler_activation="relu",
        output="classifier",
        activation_key="activation",
        fixed=bert.FIXED,
    ),
)
