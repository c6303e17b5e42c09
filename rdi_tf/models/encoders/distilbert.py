"""DistilBERT: a BERT without segments or a pooler."""

from typing import Any

import keras_hub
import tensorflow as tf

from rdi_tf.models.encoders.bert_layout import POSITIONS, SIZES, BertLayout
from rdi_tf.models.encoders.family import Family
from rdi_tf.models.encoders.transformers_weights import Variables


def tables(backbone: Any) -> Variables:
    """For any backbone that starts with a `TokenAndPositionEmbedding`."""
    return {POSITIONS: backbone.embeddings.position_embedding.position_embeddings}


def embed(backbone: Any, ids: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
    """The packed embedding of such a backbone."""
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
