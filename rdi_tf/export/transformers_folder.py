"""Writes a classifier as a folder that Transformers opens with no custom code."""

import json
import os
import shutil
from pathlib import Path
from typing import Any

import keras
import numpy as np
import safetensors.numpy

from rdi_tf.errors import InputError
from rdi_tf.evaluation.report.page import render
from rdi_tf.models.checkpoints import Tensors, tensors_of
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.family import Config
from rdi_tf.models.imported import MAIN_LABEL_KEY, SIGMOID, SOFTMAX, ImportedClassifier
from rdi_tf.models.logits import labels_of
from rdi_tf.models.tokenizers.definitions import PLAIN_CLASS, token_ids
from rdi_tf.scoring.onnx import FACTS, FORMAT_VERSION, MODEL
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.folders import write_json

_UNNAMED = "toxic"


def check_for_transformers(model: keras.Model) -> None:
    """Refuses a model that no stock class of Transformers can stand for."""
    if type(model) not in (TextClassifier, ImportedClassifier):
        raise InputError(
            f"Transformers has no class for this {type(model).__name__}: its classifiers are one "
            "encoder with a head on the whole text. Export it as a SavedModel, or train one model "
            "with the cls head."
        )
    backbone = model.backbone
    changed = any("lora" in w.name or w.name.endswith("scale") for w in backbone.weights)
    if changed or type(backbone) is not model.family.backbone:
        raise InputError(
            f"Transformers has no class for this {type(backbone).__name__}: it is a subclass, is "
            "quantised or has LoRA weights. Export it as a SavedModel."
        )


def save_transformers(model: keras.Model, folder: str | os.PathLike[str]) -> None:
    """Writes config.json, model.safetensors, tokenizer.json and tokenizer_config.json.

    Args:
        model: A `TextClassifier`, imported or trained here.
        folder: A local one, which is made if need be.
    """
    check_for_transformers(model)
    layout = model.family.transformers
    definition, settings = model.tokenizer.transformers_files()
    ids = token_ids(definition)
    start, end = model.tokenizer.start_id, model.tokenizer.end_id
    pad_id = ids.get(settings.get("pad_token", ""), 1)
    try:
        config, tensors = layout.save(model.backbone, pad_id)
    except ValueError as error:
        raise InputError(f"this model cannot be written for Transformers: {error}.") from error
    head = _imported_head if isinstance(model, ImportedClassifier) else _bare_head
    head_config, head_tensors, labels = head(model)
    config |= head_config | {
        "model_type": model.family.model_type,
        "architectures": [layout.architecture],
        "id2label": dict(enumerate(labels)),
        "label2id": {label: number for number, label in enumerate(labels)},
        "pad_token_id": pad_id,
        **dict.fromkeys(("bos_token_id", "cls_token_id"), start),
        **dict.fromkeys(("eos_token_id", "sep_token_id"), end),
        "dtype": "float32",
    }
    settings |= {
        "tokenizer_class": PLAIN_CLASS,
        "model_max_length": model.max_length,
        "model_input_names": ["input_ids", "attention_mask"],
    }
    out = Path(folder)
    out.mkdir(parents=True, exist_ok=True)
    tensors |= head_tensors
    for name in tensors:  # One at a time, so that the weights are not held twice.
        tensors[name] = np.ascontiguousarray(tensors[name], "f")
    safetensors.numpy.save_file(tensors, out / _WEIGHTS, {"format": "pt"})
    _write(out / "tokenizer.json", definition, None)
    _write(out / "tokenizer_config.json", settings, 2)
    _write(out / "config.json", config, 2)
    shutil.copymode(out / "config.json", out / _WEIGHTS)  # safetensors ignores the umask.


def _bare_head(model: TextClassifier) -> tuple[Config, Tensors, list[str]]:
    """Transformers always has a pooler, so it gets one that hands the first token on."""
    layout = model.family.transformers
    pooler = layout.pass_through(model.backbone)
    kernel, bias = (weight.astype(np.float64) for weight in model.head.get_weights())
    kernel /= pooler.scale
    output = _output(layout.output, kernel, bias - pooler.shift * kernel.sum(axis=0))
    labels = list(model.labels) or [_UNNAMED]
    config = {"problem_type": SIGMOID, MAIN_LABEL_KEY: labels[0]}
    return pooler.config | config, pooler.tensors | output, labels


def _imported_head(model: ImportedClassifier) -> tuple[Config, Tensors, list[str]]:
    layout = model.family.transformers
    layers = [model.head, *([model.other_labels] if model.classes > model.head.units else [])]
    kernel, bias = (np.hstack(w) for w in zip(*(d.get_weights() for d in layers), strict=True))
    labels = list(model.checkpoint_labels) or _lost_labels(model.label, model.classes)
    ours = list(model.labels) or [model.label, *(name for name in labels if name != model.label)]
    order = [ours.index(name) for name in labels]
    config = {"problem_type": SOFTMAX if model.classes > 1 else SIGMOID, MAIN_LABEL_KEY: ours[0]}
    output = _output(layout.output, kernel[:, order], bias[order])
    pooler = tensors_of(layout.pooler_variables(model.pooler))
    return {**model.pooler_options, **config}, pooler | output, labels


def _lost_labels(label: str, classes: int) -> list[str]:
    """Files of format 1 hold the main label's name alone, and not its place."""
    numbered = [f"LABEL_{number}" for number in range(classes)]
    if label in numbered:
        return numbered
    others = [f"not_{label}"] if classes == 2 else [f"other_{n}" for n in range(1, classes)]
    return [*others, label]


def _output(name: str, kernel: np.ndarray, bias: np.ndarray) -> Tensors:
    return {f"{name}.weight": kernel.T, f"{name}.bias": bias}


def _write(path: Path, content: Any, indent: int | None) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=indent) + "\n", encoding="utf-8")


_WEIGHTS, _SECTION = "model.safetensors", "\n## This folder\n"
# The card's front matter, which tells the Hub how to open a model.
_OURS = "library_name: rdi_tf\nlibrary_version:"
_THEIRS = "library_name: transformers\npipeline_tag: text-classification\nrdi_tf_version:"


def write_checkpoint(model: Any, folder: Path, threshold: float) -> None:
    """Writes what Transformers opens, and what our own scorers must know beside it."""
    save_transformers(model, folder)
    facts = {
        "format_version": FORMAT_VERSION,
        "threshold": float(threshold),
        "label": read_record(folder / "config.json")["rdi_tf_label"],
        "labels": labels_of(model),
        "max_length": model.max_length,
        "truncate": model.truncate,
    }
    write_json(facts, folder / FACTS)


def convert_to_onnx(checkpoint: Path, folder: Path, *, int8: bool) -> None:
    """Copies `checkpoint` to `folder`, with `model.onnx` in place of its weights."""
    from rdi_tf.export.onnx_model import write_onnx

    shutil.copytree(checkpoint, folder, ignore=shutil.ignore_patterns(_WEIGHTS))
    write_onnx(checkpoint, folder / MODEL, int8=int8)


def write_card(folder: Path, card: str, quantization: str | None) -> None:
    """Writes `card` where the Hub shows it, and adds how to get `score` from this folder.

    `quantization` is the report of a quantised model's gate: empty if there was no gate, and None
    if the model is not quantised.
    """
    if (folder / _WEIGHTS).is_file():
        card = card.replace(_OURS, _THEIRS)
    section = render(
        "export/folder.md.jinja",
        facts=read_record(folder / FACTS),
        softmax=read_record(folder / "config.json")["problem_type"].startswith("single"),
        quantization=quantization,
    )
    (folder / "README.md").write_text(f"{card}{_SECTION}\n{section}", encoding="utf-8")


def without_folder(card: str) -> str:
    """Undoes what `write_card` adds."""
    return card.partition(_SECTION)[0].replace(_THEIRS, _OURS)
