"""A Hugging Face sequence classifier as a `TextClassifier`, with the head that it came with."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import safetensors
import tensorflow as tf

from rdi_tf.data.columns import key, quoted
from rdi_tf.errors import InputError
from rdi_tf.models.classifier import FORMAT_VERSION, TextClassifier
from rdi_tf.models.encoders.family import TransformersLayout
from rdi_tf.models.encoders.presets import FAMILIES, load_checkpoint
from rdi_tf.models.encoders.transformers_files import transformers_file, transformers_json
from rdi_tf.storage.hub import split_label

_TOXIC_LABELS = ("toxic", "toxicity", "hate", "hateful", "hate_speech", "offensive", "abusive")
_ACTIVATIONS = {
    "gelu": keras.activations.gelu,
    "gelu_new": functools.partial(keras.activations.gelu, approximate=True),
    "relu": keras.activations.relu,
}


@keras.saving.register_keras_serializable(package="rdi_tf")
class ImportedClassifier(TextClassifier):
    """Its score is the checkpoint's own probability of one label. Make one with `load_model`.

    Args:
        *args: As for `TextClassifier`.
        label: The checkpoint's name for that label.
        classes: How many labels share a softmax with it, itself included. 1 means a sigmoid.
        activation: The encoder's, as Transformers names it.
        checkpoint_labels: All of the checkpoint's labels, in its own order.
        **kwargs: As for `TextClassifier`.
    """

    def __init__(
        self,
        *args: Any,
        label: str,
        classes: int,
        activation: str,
        checkpoint_labels: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(*args, **kwargs)
        self.label = self.labels[0] if self.labels else label
        self.classes, self.encoder_activation = classes, activation
        self.checkpoint_labels = tuple(checkpoint_labels)
        # KerasHub may approximate the activation, which would move the scores.
        self.family.set_activation(self.backbone, _ACTIVATIONS[activation])
        width, layout = self.backbone.hidden_dim, self.family.transformers
        self.pooler = keras.layers.Dense(width, layout.pooler_activation, dtype="float32")
        self.pooler.build((None, width))
        if classes > self.head.units:
            self.other_labels = keras.layers.Dense(classes - 1, dtype="float32")
            self.other_labels.build((None, width))

    def _read(self, ids: tf.Tensor, lengths: tf.Tensor, training: bool) -> tuple[Any, Any]:
        _, first_token = super()._read(ids, lengths, training)
        pooled = self.pooler(first_token)
        log_odds = self.head(pooled)
        if self.classes > self.head.units:
            log_odds -= tf.reduce_logsumexp(self.other_labels(pooled), axis=1, keepdims=True)
        elif self.classes > 1:
            rest = log_odds[:, None] - 1e9 * tf.eye(self.classes)
            log_odds -= tf.reduce_logsumexp(rest, axis=2)
        return log_odds, first_token

    def get_config(self) -> dict[str, Any]:
        """Adds the shape of the head."""
        own = {"label": self.label, "classes": self.classes, "activation": self.encoder_activation}
        if self.checkpoint_labels:
            own["checkpoint_labels"] = list(self.checkpoint_labels)
            own["format_version"] = FORMAT_VERSION
        return {**super().get_config(), **own}


def import_classifier(name: str) -> ImportedClassifier:
    """Loads `hf://OWNER/NAME` or a folder. `#LABEL` after either says which label is toxic."""
    checkpoint, label = split_label(name)
    try:
        config = transformers_json(checkpoint, "config.json")
        layout = _layout(config)
        activation = config.get(layout.activation_key, "gelu")
        _check(checkpoint, config, layout, activation)
        pooler, (kernel, bias) = _head_weights(checkpoint, layout)
        labels = [config.get("id2label", {}).get(str(i), f"LABEL_{i}") for i in range(len(bias))]
        toxic = _toxic_label(labels, label)
    except (OSError, ValueError, TypeError, safetensors.SafetensorError) as error:
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(f"{name}: cannot be imported as a classifier: {cause}.") from error
    softmax = config.get("problem_type") != "multi_label_classification"
    others = [i for i in range(len(labels)) if i != toxic]
    # The second class of a softmax over two says nothing that the first does not.
    named = [toxic, *others] if len(labels) > (2 if softmax else 1) else []
    backbone, tokenizer = load_checkpoint(checkpoint, dropout=0.0)
    model = ImportedClassifier(
        backbone,
        tokenizer,
        max_length=backbone.max_sequence_length,
        label=labels[toxic],
        labels=[labels[i] for i in named],
        checkpoint_labels=labels,
        classes=len(labels) if softmax else 1,
        activation=activation,
    )
    model.pooler.set_weights(pooler)
    model.head.set_weights([kernel[:, named or [toxic]], bias[named or [toxic]]])
    if others and not named:
        model.other_labels.set_weights([kernel[:, others], bias[others]])
    return model


def _layout(config: Mapping[str, Any]) -> TransformersLayout:
    if not config:
        raise ValueError("no config.json was found there. Check the name and the connection")
    if (kind := config.get("model_type")) not in FAMILIES:
        raise ValueError(f"its model_type is {kind!r}, not {' or '.join(FAMILIES)}")
    return FAMILIES[kind].transformers


def _check(
    checkpoint: str, config: Mapping[str, Any], layout: TransformersLayout, activation: str
) -> None:
    """Refuses a checkpoint whose scores we could not give back."""
    if not any(a.endswith("ForSequenceClassification") for a in config.get("architectures") or ()):
        raise ValueError("it has no sequence classification head. Pass an encoder as --backbone")
    if activation not in _ACTIVATIONS:
        raise ValueError(f"its activation is {activation!r}, not one of {quoted(_ACTIVATIONS)}")
    for setting, usual in layout.fixed.items():
        if config.get(setting, usual) != usual:
            raise ValueError(f"its {setting} is {config[setting]!r}, not {usual!r}")
    added = transformers_json(checkpoint, "tokenizer.json").get("added_tokens", ())
    if words := [token["content"] for token in added if not token["special"]]:
        raise ValueError(f"its tokenizer has added tokens, such as {quoted(words, 3)}")


def _head_weights(checkpoint: str, layout: TransformersLayout) -> list[list[np.ndarray]]:
    path = transformers_file(checkpoint, "model.safetensors")
    if path is None:
        raise ValueError("it has no model.safetensors. Save it again with save_pretrained")
    with safetensors.safe_open(path, framework="np") as file:
        return [
            [file.get_tensor(f"{layer}.{part}").T for part in ("weight", "bias")]
            for layer in (layout.pooler, layout.output)
        ]


def _toxic_label(labels: list[str], chosen: str | None) -> int:
    keys = [key(label) for label in labels]
    for name in _TOXIC_LABELS if chosen is None else [key(chosen)]:
        if name in keys:
            return keys.index(name)
    if chosen is None and len(labels) <= 2:
        return len(labels) - 1
    raise ValueError(f"its labels are {quoted(labels)}. End its name with # and the toxic one")
