"""Writes a model as a new version in a TF Serving folder."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import keras
import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from rdi_tf.data.columns import text_role
from rdi_tf.data.writing import staged
from rdi_tf.errors import InputError
from rdi_tf.export.model_card import CARD, model_card
from rdi_tf.export.versions import EXTRAS, FACTS, next_version
from rdi_tf.models.scoring import refuse_probabilities, text_logits

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluate import Evaluation

_FORMAT_VERSION = 1
_WARM_UP = (
    ["A short comment."],
    ["A longer comment about nothing much. " * n for n in range(1, 33)],
)


def export_saved_model(
    model: keras.Model,
    folder: str | os.PathLike[str],
    *,
    threshold: float = 0.5,
    text_feature: str | None = None,
    evaluation: "Evaluation | None" = None,
) -> Path:
    """Exports `model`, tokenisation included, as the next version in `folder`. Returns its path.

    `serving_default` takes `text` and returns `score` and `toxic`. `serve_examples` takes
    serialised `tf.Example`s as `examples` and returns `score` alone, which is what TFMA expects.

    Args:
        model: Any Keras model from strings to one logit.
        folder: TF Serving's `--model_base_path`. A server that polls it never sees half a version.
        threshold: `toxic` is `score > threshold`.
        text_feature: The text's feature in a `tf.Example`. Default: whichever of `comment_text`,
            `text` and `comment` it has.
        evaluation: Supplies the results in the export's model card: those of the last model that
            it measured at `threshold`.
    """
    if not 0 <= threshold <= 1:
        raise InputError(f"`threshold` is {threshold}; it must be a probability.")
    refuse_probabilities(model)
    card = model_card(threshold, evaluation)
    features = (text_feature,) if text_feature else text_role(None).usual

    def serve(text: tf.Tensor) -> dict[str, tf.Tensor]:
        score = tf.sigmoid(text_logits(model, text))
        return {"score": score, "toxic": score > threshold}

    def serve_examples(examples: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"score": serve(_parse_text(examples, features))["score"][:, None]}

    signatures = {
        "serving_default": _trace(serve, "text"),
        "serve_examples": _trace(serve_examples, "examples"),
    }
    # Tracking the Keras model itself would save each weight under two owners, and a server's
    # session then fails to find them. So track just what the graphs use.
    root = tf.Module()
    root.weights = list(signatures["serving_default"].variables)
    root.resources = _lookup_tables(model)

    target = next_version(Path(folder))
    with staged(target) as draft:
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(root, str(draft), signatures, options)
        extra = draft / EXTRAS
        extra.mkdir()
        _write_warm_up(extra / "tf_serving_warmup_requests")
        facts = {"format_version": _FORMAT_VERSION, "threshold": float(threshold)}
        (draft / FACTS).write_text(json.dumps(facts) + "\n", encoding="utf-8")
        (draft / CARD).write_text(card, encoding="utf-8")
    return target


def _trace(function: Any, argument: str) -> Any:
    spec = tf.TensorSpec([None], tf.string, name=argument)
    return tf.function(function, autograph=False).get_concrete_function(spec)


def _parse_text(examples: tf.Tensor, features: tuple[str, ...]) -> tf.Tensor:
    parsed = tf.io.parse_example(
        examples, {name: tf.io.RaggedFeature(tf.string) for name in features}
    )
    counts = tf.add_n([part.row_lengths() for part in parsed.values()])
    message = f"each tf.Example needs exactly one text, in {' or '.join(features)}"
    with tf.control_dependencies([tf.Assert(tf.reduce_all(counts == 1), [message])]):
        owners = [tf.cast(part.value_rowids(), tf.int32) for part in parsed.values()]
        return tf.dynamic_stitch(owners, [part.values for part in parsed.values()])


def _lookup_tables(model: keras.Model) -> list[Any]:
    """The vocabularies of layers such as `TextVectorization`, in a user's own model."""
    resource = tf.saved_model.experimental.TrackableResource
    return [
        part for part in tf.train.TrackableView(model).descendants() if isinstance(part, resource)
    ]


def _write_warm_up(path: Path) -> None:
    with tf.io.TFRecordWriter(str(path)) as writer:
        for texts in _WARM_UP:
            log = prediction_log_pb2.PredictionLog()
            log.predict_log.request.model_spec.signature_name = "serving_default"
            log.predict_log.request.inputs["text"].CopyFrom(tf.make_tensor_proto(texts))
            writer.write(log.SerializeToString())
