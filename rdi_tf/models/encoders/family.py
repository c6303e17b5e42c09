"""Records all that differs between two kinds of encoder, and sets it on their layers."""

import abc
import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import tensorflow as tf
from keras_hub.src.utils.keras_utils import gelu_approximate

from rdi_tf.models.checkpoints import Stored, Tensors, Variables
from rdi_tf.models.encoders.packed import Embed

Config = dict[str, Any]


@dataclasses.dataclass(frozen=True, kw_only=True)
class TransformersLayout(abc.ABC):
    """How Transformers stores a family's sequence classifier: encoder, pooler and output layer.

    Attributes:
        architecture: The classifier's class.
        prefix: The prefix of the names of the encoder's weights.
        output: The name of the dense layer that gives the logits.
        tokenizer_class: The one to take if a checkpoint names none.
        pooler_defaults: The keys of config.json that shape the pooler.
    """

    architecture: str
    prefix: str
    output: str = "classifier"
    tokenizer_class: str | None = None
    pooler_defaults: Mapping[str, Any] = dataclasses.field(default_factory=dict)

    @abc.abstractmethod
    def build(self, kind: type, config: Config, **options: Any) -> Any:
        """Builds a backbone of class `kind`. A ValueError names any key that it cannot honour."""

    @abc.abstractmethod
    def load(self, backbone: Any, config: Config, tensors: Stored, pad_id: int | None) -> None:
        """Gives the backbone a checkpoint's weights. `pad_id` is its tokenizer's, if any."""

    @abc.abstractmethod
    def save(self, backbone: Any, pad_id: int) -> tuple[Config, Tensors]:
        """Inverts `build` and `load`. The tensors' names have their prefix."""

    @abc.abstractmethod
    def pooler(self, backbone: Any, options: Config) -> keras.layers.Layer:
        """Builds the pooler, which lies between the encoder and the output layer."""

    @abc.abstractmethod
    def pooler_variables(self, pooler: Any) -> Variables:
        """Its weights, under their full names."""

    @abc.abstractmethod
    def pass_through(self, backbone: Any) -> "PassThrough":
        """Makes a pooler that changes nothing, for a classifier that has none."""


@dataclasses.dataclass(frozen=True)
class PassThrough:
    """A pooler that turns the first token's state `x` into `scale * x + shift`.

    Attributes:
        tensors: Its weights, and any of the encoder's that they replace.
        config: Its keys of config.json.
        scale: What the output layer has to divide by.
        shift: What it has to take away.
    """

    tensors: Tensors
    config: Config = dataclasses.field(default_factory=dict)
    scale: float = 1.0
    shift: float = 0.0


@dataclasses.dataclass(frozen=True, kw_only=True)
class Family:
    """One kind of encoder. It is no Keras layer, so it leaves no trace in a saved model.

    The backbone follows KerasHub's conventions: it has `token_embedding`, `transformer_layers`,
    `num_layers`, `hidden_dim`, `max_sequence_length` and `dropout`.

    Attributes:
        name: For messages.
        model_type: As in a Transformers config.json.
        backbone: The backbone's class.
        inputs: From `[n, l]` ids and their mask of zeros and ones, to the backbone's input.
        token_states: From the backbone's output to its `[n, l, width]` part.
        readable: From a backbone and one of its layers' outputs, to what a head should read.
        unused_layers: Those of a backbone that no head reads, and that are therefore never trained.
        built_in: The `layer_settings` that the backbone's class fixes, and its config leaves out.
        packed_embedding: The start of the faster pass. None if that does not fit the family.
        transformers: The layout of a checkpoint.
    """

    name: str
    model_type: str
    backbone: type
    inputs: Callable[[tf.Tensor, tf.Tensor], dict[str, tf.Tensor]] = lambda ids, mask: {
        "token_ids": ids,
        "padding_mask": mask,
    }
    token_states: Callable[[Any], tf.Tensor] = lambda output: output
    readable: Callable[[Any, tf.Tensor], tf.Tensor] = lambda backbone, states: states
    unused_layers: Callable[[Any], Sequence[keras.layers.Layer]] = lambda backbone: ()
    built_in: Mapping[str, Any] | None = None
    packed_embedding: Embed | None = None
    transformers: TransformersLayout


def refuse_others(config: Config, fixed: Mapping[str, Any]) -> None:
    """Refuses a config.json that gives any of these keys another value."""
    for name, usual in fixed.items():
        if config.get(name) is not None and (config[name] or None) != (usual or None):
            raise ValueError(f"its {name} is {config[name]!r}, which is not supported")


# All use of the private names of KerasHub's `TransformerEncoder` is below. KerasHub lists no
# sublayers, and its backbones take neither an activation nor an epsilon.
ACTIVATIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("gelu", "gelu_python"), keras.activations.gelu),
    **dict.fromkeys(("gelu_new", "gelu_fast", "gelu_pytorch_tanh"), gelu_approximate),
    **dict.fromkeys(("silu", "swish"), keras.activations.silu),
    "relu": keras.activations.relu,
    "tanh": keras.activations.tanh,
    "linear": keras.activations.linear,
}


def activation_named(name: str) -> Callable[..., Any]:
    """Refuses a name that is not known."""
    if name not in ACTIVATIONS:
        raise ValueError(f"its activation is {name!r}, not one of {', '.join(ACTIVATIONS)}")
    return ACTIVATIONS[name]


def name_of(function: Callable[..., Any]) -> str | None:
    """Inverts `activation_named`."""
    return next((name for name, known in ACTIVATIONS.items() if known is function), None)


def sublayers(layer: Any) -> list[Any]:
    """Returns query, key, value, attention output, its norm, two dense layers and their norm."""
    attention = layer._self_attention_layer
    return [
        attention.query_dense,
        attention.key_dense,
        attention.value_dense,
        attention.output_dense,
        layer._self_attention_layer_norm,
        layer._feedforward_intermediate_dense,
        layer._feedforward_output_dense,
        layer._feedforward_layer_norm,
    ]


def layer_settings(backbone: Any) -> dict[str, Any]:
    """The name of the activation (None if it has none) and the layer norms' epsilon."""
    return {
        "activation": name_of(backbone.transformer_layers[0].activation),
        "epsilon": backbone.embeddings_layer_norm.epsilon,
    }


def change_layers(backbone: Any, activation: str | None, epsilon: float | None = None) -> None:
    """Replaces those of the `layer_settings` that are not None."""
    for layer in backbone.transformer_layers:
        *_, first_norm, wide, _, second_norm = sublayers(layer)
        if activation is not None:
            layer.activation = wide.activation = activation_named(activation)
        if epsilon is not None:
            layer.layer_norm_epsilon = first_norm.epsilon = second_norm.epsilon = epsilon
            backbone.embeddings_layer_norm.epsilon = epsilon
