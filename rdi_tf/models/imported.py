"""A Hugging Face sequence classifier as a `TextClassifier`, with the head that it came with."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.data.annotations import toxic_label
from rdi_tf.models.checkpoints import assign, transformers_json
from rdi_tf.models.classifier import FORMAT_VERSION, TextClassifier
from rdi_tf.models.encoders.family import Config, change_layers
from rdi_tf.models.encoders.presets import family_in, load_transformers, refusing
from rdi_tf.models.rounding import HALVES, rounded
from rdi_tf.storage.files import split_label

SIGMOID, SOFTMAX = "multi_label_classification", "single_label_classification"
REGRESSION = "regression"
# The key that marks a last output as the cut of the first, and no label of its own.
CUT_KEY = "rdi_tf_cut"
_EDGE = 1e-5
MAIN_LABEL_KEY = "rdi_tf_label"
# Attention's memory grows with the square: a window of 8,192 tokens would take gigabytes a text.
_LONGEST_WINDOW = 2048


@keras.saving.register_keras_serializable(package="rdi_tf")
class ImportedClassifier(TextClassifier):
    """Its scores are the checkpoint's own probabilities. Make one with `load_model`.

    Args:
        *args: As for `TextClassifier`.
        label: The checkpoint's name for the main label.
        classes: How many labels share a softmax with it, itself included. 1 means a sigmoid.
        activation: The encoder's, as Transformers names it, if the backbone is yet to be given it.
        checkpoint_labels: All of the checkpoint's labels, in its own order.
        pooler_options: The keys of its config.json that shape the pooler.
        regression: Whether its outputs are scores themselves, and not logits.
        stored_dtype: The precision that Transformers holds its weights in.
        **kwargs: As for `TextClassifier`.
    """

    def __init__(
        self,
        *args: Any,
        label: str,
        classes: int,
        activation: str | None = None,
        checkpoint_labels: Sequence[str] = (),
        pooler_options: Mapping[str, Any] | None = None,
        regression: bool = False,
        stored_dtype: str = "float32",
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.label, self.classes = self.labels[0] if self.labels else label, classes
        self.checkpoint_labels = tuple(checkpoint_labels)
        self.pooler_options, self.regression = dict(pooler_options or {}), regression
        self.stored_dtype = stored_dtype
        if activation is not None:
            change_layers(self.backbone, activation)
        self.pooler = self.family.transformers.pooler(self.backbone, self.pooler_options)
        if classes > self.head.units:
            self.other_labels = keras.layers.Dense(classes - 1, dtype="float32")
            self.other_labels.build((None, self.backbone.hidden_dim))

    def _read(self, ids: tf.Tensor, lengths: tf.Tensor, training: bool) -> tuple[Any, Any]:
        if not getattr(self.pooler, "reads_mean", False):
            return super()._read(ids, lengths, training)
        states = tf.cast(self._states(ids, lengths, training, 1), tf.float32)
        summary = tf.math.segment_mean(states, tf.where(tf.sequence_mask(lengths))[:, 0])
        return self.classify(summary), summary

    def classify(self, summary: tf.Tensor) -> tf.Tensor:
        """Returns the log odds of each label, through the checkpoint's own pooler and head."""
        pooled = self.pooler(summary)
        log_odds = self.head(pooled)
        if self.regression:  # A score past 0 or 1 is drawn in, and keeps its rank.
            inside = tf.clip_by_value(log_odds, _EDGE, 1 - _EDGE)
            return tf.math.log(inside) - tf.math.log1p(-inside) + log_odds - inside
        if self.classes > self.head.units:
            log_odds -= tf.reduce_logsumexp(self.other_labels(pooled), axis=1, keepdims=True)
        elif self.classes > 1:
            rest = log_odds[:, None] - 1e9 * tf.eye(self.classes)
            log_odds -= tf.reduce_logsumexp(rest, axis=2)
        return log_odds

    @property
    def is_scalable(self) -> bool:
        """Whether the main label's logit is linear in the head: a sigmoid's, or two classes'."""
        return not self.regression and (self.classes == 1 or self.head.units < self.classes == 2)

    @property
    def has_sigmoids(self) -> bool:
        """Whether each label's logit is its own output of the head, which a softmax's is not."""
        return self.classes == 1 and not self.regression

    def shift(self, logits: float, scale: float = 1.0) -> None:
        """Makes the main label's logit `scale * logit + logits`, by changing the head."""
        super().shift(logits, scale)
        for weight in self.other_labels.weights if self.classes > self.head.units else ():
            weight.assign(weight * scale)

    def get_config(self) -> dict[str, Any]:
        """Adds the shape of the head."""
        halved = self.stored_dtype in HALVES
        return super().get_config() | {
            "format_version": FORMAT_VERSION if halved else 3 if self.regression else 2,
            **({"stored_dtype": self.stored_dtype} if halved else {}),
            **({"regression": True} if self.regression else {}),
            "label": self.label,
            "classes": self.classes,
            "checkpoint_labels": list(self.checkpoint_labels),
            "pooler_options": dict(self.pooler_options),
        }


def round_as_stored(model: Any) -> None:
    """Rounds a trained model's weights as its export will, so that both give the same scores."""
    if getattr(model, "stored_dtype", None) in HALVES:
        for seed, weight in enumerate(model.weights):
            weight.assign(rounded(weight.numpy(), model.stored_dtype, seed).astype(np.float32))


def import_classifier(name: str) -> TextClassifier:
    """Loads `hf://OWNER/NAME[@REVISION]` or a folder. A `#LABEL` after it names the main label."""
    checkpoint, chosen = split_label(name)
    with refusing(f"{name}: cannot be imported as a classifier"):
        config = transformers_json(checkpoint, "config.json")
        if not config:
            raise ValueError("no config.json was found there. Check the name")
        return _import(checkpoint, config, chosen)


def _import(checkpoint: str, config: Config, chosen: str | None) -> TextClassifier:
    layout = family_in(config).transformers
    _check_head(config)
    backbone, tokenizer, tensors = load_transformers(checkpoint, config, dropout=0.0)
    kernel, bias = (tensors[f"{layout.output}.{n}"].T.astype("f") for n in ("weight", "bias"))
    labels = _labels(config, len(bias))
    if config.get(CUT_KEY):
        labels = labels[:-1]
    regression = config.get("problem_type") == REGRESSION
    softmax = len(labels) > 1 and config.get("problem_type") not in (SIGMOID, REGRESSION)
    function = "none" if regression else "softmax" if softmax else "sigmoid"
    if config.get("function_to_apply") not in (None, function):
        raise ValueError("its function_to_apply disagrees with its problem_type. Correct one")
    marked = config.get(MAIN_LABEL_KEY)
    main = toxic_label(labels, marked if chosen is None and marked in labels else chosen)
    others = [i for i in range(len(labels)) if i != main]
    # The second class of a softmax over two says nothing that the first does not.
    outputs = [main, *others] if len(labels) > 1 + softmax else [main]
    longest = tokenizer.transformers_files()[1].get("model_max_length", _LONGEST_WINDOW)
    options: dict[str, Any] = {
        "max_length": min(backbone.max_sequence_length, longest, _LONGEST_WINDOW),
        "truncate": True,  # Transformers reads only the start of a long comment.
        "labels": [labels[i] for i in outputs] if len(outputs) > 1 else (),
    }
    bare = layout.pass_through(backbone)
    if not (softmax or regression or bare.config) and all(
        np.array_equal(tensors.get(key, ()), tensor) for key, tensor in bare.tensors.items()
    ):
        # A model that was trained here. Its stand-in for a pooler would not survive training.
        model = TextClassifier(backbone, tokenizer, **options)
        bias = bias + bare.shift * kernel.sum(axis=0, dtype=np.float64)
        model.head.set_weights([bare.scale * kernel[:, outputs], bias[outputs]])
        return model
    dtype = config.get("dtype") or config.get("torch_dtype")
    dtype = dtype or tensors[f"{layout.output}.weight"].dtype.name
    model = ImportedClassifier(
        backbone,
        tokenizer,
        label=labels[main],
        classes=len(labels) if softmax else 1,
        checkpoint_labels=labels,
        regression=regression,
        stored_dtype=dtype if dtype in HALVES else "float32",
        pooler_options={
            key: config.get(key, usual) for key, usual in layout.pooler_defaults.items()
        },
        **options,
    )
    assign(layout.pooler_variables(model.pooler), tensors)
    model.head.set_weights([kernel[:, outputs], bias[outputs]])
    if len(outputs) < len(labels):
        model.other_labels.set_weights([kernel[:, others], bias[others]])
    for weight in model.weights if dtype in HALVES else ():  # As Transformers casts them.
        weight.assign(weight.numpy().astype(HALVES[dtype]).astype(np.float32))
    return model


def _check_head(config: Config) -> None:
    if not any(a.endswith("ForSequenceClassification") for a in config.get("architectures") or ()):
        raise ValueError(
            "it has no sequence classification head. To train one, use rdi-tf run --backbone"
        )
    if config.get("problem_type") not in (None, SIGMOID, SOFTMAX, REGRESSION):
        raise ValueError(f"its problem_type is {config['problem_type']!r}, which is not known")


def _labels(config: Config, outputs: int) -> list[str]:
    names = config.get("id2label") or {str(i): f"LABEL_{i}" for i in range(outputs)}
    if set(names) != set(map(str, range(outputs))):
        raise ValueError(f"its id2label does not name its outputs 0 to {outputs - 1}")
    return [str(names[str(i)]) for i in range(outputs)]
