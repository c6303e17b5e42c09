"""The inside of KerasHub's `TransformerEncoder`, which BERT and its relatives are stacks of.

All use of its private names is here. KerasHub lists no sublayers, and its backbones take neither an
activation nor an epsilon.
"""

from collections.abc import Callable
from typing import Any

import keras
from keras_hub.src.utils.keras_utils import gelu_approximate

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
    """Query, key, value, attention output and its norm; two feed-forward layers and their norm."""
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
