"""RoBERTa and XLM-RoBERTa, which differ only in their usual tokenizer."""

import dataclasses
from typing import Any

import keras_hub
import numpy as np

from rdi_tf.models.encoders import distilbert
from rdi_tf.models.encoders.bert_layout import POSITIONS, SEGMENTS, BertLayout
from rdi_tf.models.encoders.family import Config, Family
from rdi_tf.models.encoders.transformers_weights import Tensors

_LENGTH = "max_position_embeddings"


class _Layout(BertLayout):
    """Transformers counts positions from past the padding id, and adds one constant segment.

    KerasHub does neither, so its table starts at the first position in use and holds the sum.
    """

    def build(self, kind: type, config: Config, **options: Any) -> Any:
        length = config.get(_LENGTH, 512) - _first_position(config)
        return super().build(kind, config | {_LENGTH: length}, **options)

    def load(self, backbone: Any, config: Config, tensors: Tensors, pad_id: int | None) -> None:
        if pad_id not in (None, unplaced := _first_position(config) - 1):
            # Transformers would give no position to some real token.
            raise ValueError(f"its pad_token_id is {unplaced}, but its tokenizer's is {pad_id}")
        positions = tensors[POSITIONS][_first_position(config) :].astype(np.float32)
        positions += tensors[SEGMENTS][0].astype(np.float32)
        super().load(backbone, config, tensors | {POSITIONS: positions}, pad_id)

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
    packed_embedding=distilbert.embed,
    transformers=_Layout(
        architecture="RobertaForSequenceClassification",
        prefix="roberta",
        output="classifier.out_proj",
        tokenizer_class="RobertaTokenizer",
        pooler_name="classifier.dense",
        tables=distilbert.tables,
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
