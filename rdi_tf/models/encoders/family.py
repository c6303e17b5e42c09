"""The record of everything that differs between two kinds of encoder."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import keras_hub
import tensorflow as tf

from rdi_tf.models.encoders.packed_bert import Embed
from rdi_tf.models.encoders.tokenizer import Tokenizer


@dataclasses.dataclass(frozen=True, kw_only=True)
class TransformersLayout:
    """How Transformers stores a family's sequence classifier.

    Attributes:
        pooler: The name of the dense layer that reads the first token.
        pooler_activation: Its activation, as Keras names it.
        output: The name of the dense layer that gives the logits.
        activation_key: The key of config.json that names the encoder's activation.
        fixed: The keys of config.json for which the backbone has one value built in.
    """

    pooler: str
    pooler_activation: str
    output: str
    activation_key: str
    fixed: Mapping[str, Any]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Family:
    """One kind of encoder. It is no Keras layer, so it leaves no trace in a saved model.

    The backbone follows KerasHub's conventions: it has `token_embedding`, `transformer_layers`,
    `num_layers`, `hidden_dim`, `max_sequence_length` and `dropout`.

    Attributes:
        name: For messages.
        model_type: As in a Transformers config.json.
        backbone: The backbone's class.
        load_backbone: From a checkpoint's name, and `dropout` and `dtype` as keywords.
        load_tokenizer: From a checkpoint's name.
        inputs: From `[n, l]` ids and their mask of zeros and ones, to the backbone's input.
        token_states: From the backbone's output to its `[n, l, width]` part.
        unused_layers: Those of a backbone that no head reads, and that are therefore never trained.
        set_activation: Replaces the activation of a backbone's feed-forward layers.
        packed_embedding: The start of the faster pass. None if that does not fit the family.
        transformers: The layout of an imported classifier.
    """

    name: str
    model_type: str
    backbone: type
    load_backbone: Callable[..., Any] = keras_hub.models.Backbone.from_preset
    load_tokenizer: Callable[[str], Tokenizer]
    inputs: Callable[[tf.Tensor, tf.Tensor], dict[str, tf.Tensor]]
    token_states: Callable[[Any], tf.Tensor] = lambda output: output
    unused_layers: Callable[[Any], Sequence[keras.layers.Layer]] = lambda backbone: ()
    set_activation: Callable[[Any, Callable[..., Any]], None]
    packed_embedding: Embed | None = None
    transformers: TransformersLayout
