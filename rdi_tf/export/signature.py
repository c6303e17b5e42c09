"""What an export takes and gives. A model that does not read plain text brings its own."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import tensorflow as tf

from rdi_tf.data.columns import text_role
from rdi_tf.reports.verdict import TOXICITY, Wording


@dataclasses.dataclass(frozen=True)
class Interface:
    """The parts of an export that depend on its task.

    Attributes:
        inputs: Of `serving_default`. A lone one goes to the model bare, and several as a dict.
        decision: The name of the output `score > threshold`.
        parse: From serialised `tf.Example`s and the user's name for the text, to `inputs`.
        warm_up: Requests.
        card: The model card's template.
        wording: Of its metrics.
    """

    inputs: Mapping[str, tf.TensorSpec]
    decision: str
    parse: Callable[[tf.Tensor, str | None], Mapping[str, tf.Tensor]]
    warm_up: Sequence[Mapping[str, Any]]
    card: str
    wording: Wording


@runtime_checkable
class HasInterface(Protocol):
    """A model that does not read plain text."""

    interface: Interface


def _parse_text(examples: tf.Tensor, name: str | None) -> dict[str, tf.Tensor]:
    features = (name,) if name else text_role(None).usual
    parsed = tf.io.parse_example(
        examples, {name: tf.io.RaggedFeature(tf.string) for name in features}
    )
    counts = tf.add_n([part.row_lengths() for part in parsed.values()])
    message = f"each tf.Example needs exactly one text, in {' or '.join(features)}"
    with tf.control_dependencies([tf.Assert(tf.reduce_all(counts == 1), [message])]):
        owners = [tf.cast(part.value_rowids(), tf.int32) for part in parsed.values()]
        return {"text": tf.dynamic_stitch(owners, [part.values for part in parsed.values()])}


TEXT = Interface(
    inputs={"text": tf.TensorSpec([None], tf.string, name="text")},
    decision="toxic",
    parse=_parse_text,
    warm_up=(
        {"text": ["A short comment."]},
        {"text": ["A longer comment about nothing much. " * n for n in range(1, 33)]},
    ),
    card="reports/toxicity_card.md.jinja",
    wording=TOXICITY,
)


def interface_of(model: Any) -> Interface:
    """The model's own, or else that of plain text."""
    return model.interface if isinstance(model, HasInterface) else TEXT
