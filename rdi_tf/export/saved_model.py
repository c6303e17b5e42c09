"""Writes a model as a new version in a TF Serving folder, and checks that a server can run it."""

import dataclasses
import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf
from tensorflow_serving.apis import prediction_log_pb2

from rdi_tf.data.table import text_role
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.evaluation.catalog import TOXICITY, Wording
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.evaluation.report.page import CARD, CardResults, model_card
from rdi_tf.export.verdict import Verdict
from rdi_tf.models.loading import served_model
from rdi_tf.models.logits import label_thresholds_of, labels_of
from rdi_tf.models.scorer import text_logits
from rdi_tf.storage import folders
from rdi_tf.storage.folders import EXTRAS, FACTS

_FROM_2_14 = {
    "CaseFoldUTF8", "FastBertNormalize", "FastWordpieceTokenizeWithOffsets", "NormalizeUTF8",
    "RegexSplitWithOffsets", "SentencepieceOp", "SentencepieceTokenizeOp",
    "SentencepieceTokenizeWithOffsetsOp",
}  # fmt: skip
_FROM_2_20 = {"TFText>RoundRobinTrim"}
_PYTHON = {"EagerPyFunc", "PyFunc", "PyFuncStateless"}


class ServerWarning(InputWarning):
    """An export that not every stock server can run."""


def server_needed(graph: Any) -> str:
    """Says which server `graph` needs. Returns "" if any stock one from 2.14 on will do."""
    whole = graph.as_graph_def()
    nodes = [*whole.node, *(node for f in whole.library.function for node in f.node_def)]
    ops = {node.op for node in nodes} - {f.signature.name for f in whole.library.function}
    if python := ops & _PYTHON:
        return f"No TF Serving can run this export: it calls Python, through {min(python)}."
    ops -= set(dir(tf.raw_ops)) | _FROM_2_14
    if others := sorted(ops - _FROM_2_20):
        return (
            f"This export needs a TF Serving that links {', '.join(others)}, which the stock "
            "server is not known to do."
        )
    return f"This export needs TF Serving 2.20 or later, for {min(ops)}." if ops else ""


@dataclasses.dataclass(frozen=True)
class Interface:
    """The parts of an export that depend on its task.

    Attributes:
        inputs: The inputs of `serving_default`. A lone one goes to the model bare, and several as a
            dict.
        decision: The name of the output `score > threshold`.
        parse: From serialised `tf.Example`s and the user's name for the text, to `inputs`.
        warm_up: Requests.
        card: The model card's template.
        wording: The wording of its metrics.
    """

    inputs: Mapping[str, tf.TensorSpec]
    decision: str
    parse: Callable[[tf.Tensor, str | None], Mapping[str, tf.Tensor]]
    warm_up: Sequence[Mapping[str, Any]]
    card: str
    wording: Wording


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
    card="evaluation/report/templates/toxicity_card.md.jinja",
    wording=TOXICITY,
)


def interface_of(model: Any) -> Interface:
    """Returns the model's own interface, or else that of plain text."""
    return own if isinstance(own := getattr(model, "interface", None), Interface) else TEXT


_FORMAT_VERSION = 1


def export_saved_model(
    model: keras.Model,
    folder: str | os.PathLike[str],
    *,
    threshold: float | None = None,
    text_feature: str | None = None,
    evaluation: Evaluation | None = None,
    name: str | None = None,
    training: Sequence[str] = (),
    force: bool = False,
) -> Any:
    """Exports `model`, tokenisation included, as the next version in `folder`. Returns its path.

    That is a `Path`, or a string if `folder` is an address such as a bucket's.

    `serving_default` takes `text` and returns `score` and `toxic`, and for a model with several
    labels `score_LABEL` of each. `serve_examples` takes serialised `tf.Example`s as `examples` and
    returns `score` alone, which is what TFMA expects.

    Args:
        model: Any Keras classifier of strings, or an `RDIModel`.
        folder: TF Serving's `--model_base_path`. A local one never shows half a version.
        threshold: `toxic` is `score > threshold`. Default: the one that `evaluation` measured at,
            or else the one that the model has stored.
        text_feature: The text's feature in a `tf.Example`. Default: whichever of `comment_text`,
            `text` and `comment` it has.
        evaluation: Supplies the results in the export's model card. It must have measured the
            model at `threshold`.
        name: The model's name in `evaluation`. It is needed only if `model` is not the very object
            that was measured, and several models were measured at `threshold`.
        training: Sentences for the model card, on what the model was trained on.
        force: Whether to export a model that `evaluation` was `judged` on, and did not pass.
    """
    if threshold is None and evaluation is not None:
        same = [known for known, other in evaluation.models.items() if other is model]
        threshold = evaluation.thresholds.get(name or "".join(same[:1]))
    if threshold is None:
        threshold = getattr(model, "stored_threshold", None)
    if threshold is None or not 0 <= threshold <= 1:
        raise InputError(f"`threshold` is {threshold}; pass the probability above which to flag.")
    interface, results, cuts = interface_of(model), None, label_thresholds_of(model, threshold)
    verdict = Verdict()
    if evaluation is not None:
        name = _name_in(evaluation, model, threshold, name)
        own = evaluation.metrics[evaluation.metrics["model"] == name]
        cuts = evaluation.label_thresholds.get(name, cuts)
        results = CardResults(own, interface.wording, evaluation.data, evaluation.notes)
        if evaluation.decision and evaluation.answer and evaluation.decision.candidate == name:
            verdict = Verdict(evaluation.decision.verdict, evaluation.answer.markdown)
        if not force:
            verdict.check(name, "`force=True`")
    elif name is not None:
        raise InputError(f"`name` is {name!r}, and there is no `evaluation` to find it in.")
    card = model_card(interface.card, interface.decision, threshold, training, results)
    card = verdict.in_card(card)
    return write_saved_model(model, folder, threshold, text_feature, {CARD: card}, cuts)


def write_saved_model(
    model: keras.Model,
    folder: str | os.PathLike[str],
    threshold: float,
    text_feature: str | None,
    documents: Mapping[str, str],
    label_thresholds: Mapping[str, float],
) -> Any:
    """Writes the next version. `documents` maps paths in it to text, and has the model card."""
    model = served_model(model)
    interface = interface_of(model)
    labels = labels_of(model) if len(labels_of(model)) > 1 else ()

    def serve(**inputs: tf.Tensor) -> dict[str, tf.Tensor]:
        given, each = inputs if len(inputs) > 1 else inputs["text"], {}
        if labels:
            logits = tf.cast(model.label_logits_and_features(given, False)[0], tf.float32)
            scores = tf.unstack(tf.sigmoid(logits), len(labels), axis=1)
            each = {f"score_{label}": part for label, part in zip(labels, scores, strict=True)}
        score = scores[0] if labels else tf.sigmoid(text_logits(model, given))
        return {"score": score, interface.decision: score > threshold, **each}

    def serve_examples(examples: tf.Tensor) -> dict[str, tf.Tensor]:
        return {"score": serve(**interface.parse(examples, text_feature))["score"][:, None]}

    examples = {"examples": tf.TensorSpec([None], tf.string, name="examples")}
    signatures = {
        "serving_default": _trace(serve, interface.inputs),
        "serve_examples": _trace(serve_examples, examples),
    }
    # Tracking the Keras model itself would save each weight under two owners, and a server's
    # session then fails to find them. So track just what the graphs use.
    root = tf.Module()
    root.weights = list(signatures["serving_default"].variables)
    root.resources = _lookup_tables(model)

    with folders.writing(target := folders.new_version(folder)) as draft:
        options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
        tf.saved_model.save(root, str(draft), signatures, options)
        extra = draft / EXTRAS
        extra.mkdir()
        _write_warm_up(extra / "tf_serving_warmup_requests", interface.warm_up)
        facts: dict[str, Any] = {"format_version": _FORMAT_VERSION, "threshold": float(threshold)}
        facts |= {"labels": labels, "label_thresholds": dict(label_thresholds)} if labels else {}
        (draft / FACTS).write_text(json.dumps(facts) + "\n", encoding="utf-8")
        if needed := server_needed(signatures["serving_default"].graph):
            warnings.warn(needed, ServerWarning, stacklevel=3)
            documents = {**documents, CARD: f"{documents[CARD]}\n## Serving\n\n{needed}\n"}
        for name, text in documents.items():
            (draft / name).write_text(text, encoding="utf-8")
    return target


def _name_in(evaluation: Evaluation, model: keras.Model, threshold: float, name: str | None) -> str:
    """Returns the name that `evaluation` has for the model that is being exported."""
    measured = evaluation.thresholds
    same = [known for known, other in evaluation.models.items() if other is model]
    if name is None:
        candidates = same or list(measured)
    elif name not in measured:
        raise InputError(f"`name` is {name!r}, and `evaluation` measured {list(measured)}.")
    else:
        candidates = [name]
    found = [known for known in candidates if measured[known] == threshold]
    if not found:
        cause = "no model at it"
        if name is not None or same:
            cause = f"{candidates[0]!r} at another"
        raise InputError(
            f"`threshold` is {threshold}, and `evaluation` measured {cause}: {measured}."
        )
    if len(found) > 1 and not same:
        raise InputError(
            f"`evaluation` measured {found} at the threshold {threshold}. Pass `name` to say which "
            "of them is being exported."
        )
    return found[-1]


def _trace(function: Any, specs: Mapping[str, tf.TensorSpec]) -> Any:
    return tf.function(function, autograph=False).get_concrete_function(**specs)


def _lookup_tables(model: keras.Model) -> list[Any]:
    """Returns the vocabularies of layers such as `TextVectorization`, in a user's own model."""
    resource = tf.saved_model.experimental.TrackableResource
    return [
        part for part in tf.train.TrackableView(model).descendants() if isinstance(part, resource)
    ]


def _write_warm_up(path: Path, requests: Sequence[Mapping[str, Any]]) -> None:
    with tf.io.TFRecordWriter(str(path)) as writer:
        for request in requests:
            log = prediction_log_pb2.PredictionLog()
            log.predict_log.request.model_spec.signature_name = "serving_default"
            for name, value in request.items():
                log.predict_log.request.inputs[name].CopyFrom(tf.make_tensor_proto(value))
            writer.write(log.SerializeToString())
