"""The names of a model's outputs."""

from collections.abc import Sequence
from typing import Any

from rdi_tf.data.columns import key, quoted
from rdi_tf.errors import InputError


def labels_of(model: Any) -> tuple[str, ...]:
    """The labels of any model, the main one first. Empty if it has one output with no name."""
    return tuple(model.labels) if hasattr(model, "label_logits_and_features") else ()


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Refuses what is not a list of names that can be told apart."""
    if isinstance(names, str) or not all(isinstance(name, str) and key(name) for name in names):
        raise InputError(f"the labels are {names!r}; pass a list of names.")
    if len({key(name) for name in names}) < len(names):
        raise InputError(f"the labels {quoted(names)} name one label twice.")
    return tuple(names)


def order_starting_with(names: Sequence[str], labels: Sequence[str]) -> list[int]:
    """The positions in `labels` of `names`, and then those of the rest."""
    names, keys = distinct_names(names), [key(label) for label in labels]
    if not labels:
        if len(names) > 1:
            raise InputError(f"the model has one label, so it cannot score {quoted(names)}.")
        return []
    if missing := [name for name in names if key(name) not in keys]:
        raise InputError(
            f"the model has no label {quoted(missing)}; its labels are {quoted(labels, 40)}."
        )
    first = [keys.index(key(name)) for name in names]
    return first + [position for position in range(len(labels)) if position not in first]
