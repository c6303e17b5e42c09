"""Activations, under the names that Transformers gives them."""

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


def activation(name: str) -> Callable[..., Any]:
    """Refuses a name that is not known."""
    if name not in ACTIVATIONS:
        raise ValueError(f"its activation is {name!r}, not one of {', '.join(ACTIVATIONS)}")
    return ACTIVATIONS[name]


def name_of(function: Callable[..., Any]) -> str | None:
    """Inverts `activation`."""
    return next((name for name, known in ACTIVATIONS.items() if known is function), None)
