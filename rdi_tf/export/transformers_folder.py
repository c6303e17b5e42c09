"""Writes a classifier as a folder that Transformers opens with no custom code."""

import contextlib
import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np
import safetensors.numpy
import scipy.special
import yaml

from rdi_tf.data.cells import MOST_CHARACTERS
from rdi_tf.errors import InputError
from rdi_tf.evaluation.report.page import render
from rdi_tf.models.checkpoints import Tensors, tensors_of, transformers_file, transformers_json
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.family import Config
from rdi_tf.models.imported import (
    CUT_KEY,
    MAIN_LABEL_KEY,
    REGRESSION,
    SIGMOID,
    SOFTMAX,
    ImportedClassifier,
)
from rdi_tf.models.logits import labels_of
from rdi_tf.models.rounding import rounded
from rdi_tf.models.tokenizers.definitions import PLAIN_CLASS, token_ids
from rdi_tf.scoring.onnx import FACTS, FORMAT_VERSION, MODEL
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.files import HUB, split_revision
from rdi_tf.storage.folders import write_json

_UNNAMED = "toxic"
# No score depends on these, but Text Embeddings Inference refuses a config without them.
_UNREAD = {"hidden_dropout_prob": 0.1, "initializer_range": 0.02, "initializer_cutoff_factor": 2.0}
_TOKENIZER_FILES = (
    "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json",
    "vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model",
)  # fmt: skip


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


def save_transformers(
    model: keras.Model,
    folder: str | os.PathLike[str],
    threshold: float = 0.5,
    dtype: str | None = None,
) -> None:
    """Writes config.json, model.safetensors, tokenizer.json and tokenizer_config.json.

    A model that was trained here, and has one output, changes its label at `threshold`. The
    weights are in `dtype`, or else in the precision of the checkpoint that the model came from.
    """
    check_for_transformers(model)
    dtype = dtype or getattr(model, "stored_dtype", "float32")
    layout = model.family.transformers
    definition, settings = model.tokenizer.transformers_files()
    ids = token_ids(definition)
    start, end = model.tokenizer.start_id, model.tokenizer.end_id
    pad_id = ids.get(settings.get("pad_token", ""), 1)
    try:
        config, tensors = layout.save(model.backbone, pad_id)
    except ValueError as error:
        raise InputError(f"this model cannot be written for Transformers: {error}.") from error
    head_config, head_tensors, labels = (
        _imported_head(model)
        if isinstance(model, ImportedClassifier)
        else _bare_head(model, threshold)
    )
    config = (
        _UNREAD
        | config
        | head_config
        | {
            "model_type": model.family.model_type,
            "architectures": [layout.architecture],
            "id2label": dict(enumerate(labels)),
            "label2id": {label: number for number, label in enumerate(labels)},
            "pad_token_id": pad_id,
            **dict.fromkeys(("bos_token_id", "cls_token_id"), start),
            **dict.fromkeys(("eos_token_id", "sep_token_id"), end),
            "dtype": dtype,
        }
    )
    segments = model.family.model_type == "bert"
    settings |= {
        "tokenizer_class": PLAIN_CLASS,
        "model_max_length": model.max_length,
        "model_input_names": ["input_ids", *["token_type_ids"] * segments, "attention_mask"],
    }
    out = Path(folder)
    out.mkdir(parents=True, exist_ok=True)
    tensors |= head_tensors
    for seed, name in enumerate(tensors):  # One at a time, so that the weights are not held twice.
        tensors[name] = rounded(np.ascontiguousarray(tensors[name], "f"), str(dtype), seed)
    safetensors.numpy.save_file(tensors, out / _WEIGHTS, {"format": "pt"})
    _write(out / "tokenizer.json", definition, None)
    _write(out / "tokenizer_config.json", settings, 2)
    _write(out / "config.json", config, 2)
    # Text Embeddings Inference takes its window from this file.
    _write(out / "sentence_bert_config.json", {"max_seq_length": model.max_length}, 2)
    shutil.copymode(out / "config.json", out / _WEIGHTS)  # safetensors ignores the umask.


def _bare_head(model: TextClassifier, threshold: float) -> tuple[Config, Tensors, list[str]]:
    """Converts a head with no pooler. Transformers needs one, so it gets one with no effect."""
    layout = model.family.transformers
    pooler = layout.pass_through(model.backbone)
    kernel, bias = (weight.astype(np.float64) for weight in model.head.get_weights())
    kernel /= pooler.scale
    bias -= pooler.shift * kernel.sum(axis=0)
    labels = list(model.labels) or [_UNNAMED]
    config: Config = {"problem_type": SIGMOID, MAIN_LABEL_KEY: labels[0]}
    if len(labels) == 1:
        # A pipeline names the highest output, so a lone one would call every comment toxic. This
        # one mirrors it in the threshold, and so wins exactly where the comment is not flagged.
        cut = scipy.special.logit(np.clip(threshold, 1e-9, 1 - 1e-9))
        kernel, bias = np.hstack([kernel, -kernel]), np.hstack([bias, 2 * cut - bias])
        labels, config[CUT_KEY] = [*labels, f"not_{labels[0]}"], True
    output = _output(layout.output, kernel, bias)
    return pooler.config | config, pooler.tensors | output, labels


def _imported_head(model: ImportedClassifier) -> tuple[Config, Tensors, list[str]]:
    layout = model.family.transformers
    layers = [model.head, *([model.other_labels] if model.classes > model.head.units else [])]
    kernel, bias = (np.hstack(w) for w in zip(*(d.get_weights() for d in layers), strict=True))
    labels = list(model.checkpoint_labels) or _lost_labels(model.label, model.classes)
    ours = list(model.labels) or [model.label, *(name for name in labels if name != model.label)]
    order = [ours.index(name) for name in labels]
    kind = REGRESSION if model.regression else SOFTMAX if model.classes > 1 else SIGMOID
    config = {"problem_type": kind, MAIN_LABEL_KEY: ours[0]}
    output = _output(layout.output, kernel[:, order], bias[order])
    pooler = tensors_of(layout.pooler_variables(model.pooler))
    return {**model.pooler_options, **config}, pooler | output, labels


def _lost_labels(label: str, classes: int) -> list[str]:
    """Makes up the labels of a file of format 1, which names only the main one."""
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


def write_checkpoint(
    model: Any, folder: Path, threshold: float, label_thresholds: Mapping[str, float], onnx: bool
) -> None:
    """Writes what Transformers opens, and what our own scorers must know beside it.

    A checkpoint that is to become `onnx` is in float32, and may read every window.
    """
    save_transformers(model, folder, threshold, "float32" if onnx else None)
    facts = {
        "format_version": FORMAT_VERSION,
        "threshold": float(threshold),
        "label": read_record(folder / "config.json")["rdi_tf_label"],
        "labels": labels_of(model),
        "label_thresholds": dict(label_thresholds),
        "max_length": model.max_length,
        "truncate": model.truncate or not onnx,
    }
    write_json(facts, folder / FACTS)


def keep_origin(origin: str, folder: Path) -> None:
    """Gives `folder` the tokenizer's own files, and the other keys of config.json, of `origin`."""
    for name in _TOKENIZER_FILES:
        if path := transformers_file(origin, name):
            shutil.copyfile(path, folder / name)
    theirs, ours = transformers_json(origin, "config.json"), read_record(folder / "config.json")
    kept = {name: value for name, value in theirs.items() if name != "_name_or_path"}
    if "torch_dtype" in kept:  # The name that Transformers 4 reads.
        ours["torch_dtype"] = ours["dtype"]
    _write(folder / "config.json", kept | ours | {n: kept[n] for n in _UNREAD if n in kept}, 2)


def convert_to_onnx(checkpoint: Path, folder: Path, *, int8: bool) -> None:
    """Copies `checkpoint` to `folder`, with `model.onnx` in place of its weights."""
    from rdi_tf.export.onnx_model import write_onnx

    shutil.copytree(checkpoint, folder, ignore=shutil.ignore_patterns(_WEIGHTS))
    settings = read_record(folder / "tokenizer_config.json")
    settings["model_input_names"] = ["input_ids", "attention_mask"]
    if not (facts := read_record(folder / FACTS))["truncate"]:  # The graph cuts its own windows.
        settings["model_max_length"] = MOST_CHARACTERS
    _write(folder / "tokenizer_config.json", settings, 2)
    window = None if facts["truncate"] else facts["max_length"]
    write_onnx(checkpoint, folder / MODEL, int8=int8, window=window)


def write_card(folder: Path, card: str, quantization: str | None, origin: str | None) -> None:
    """Writes `card` where the Hub shows it, and adds how to get `score` from this folder.

    `quantization` is the report of a quantised model's gate. `origin` is the checkpoint that the
    model came from, whose licence and language it shares.
    """
    is_onnx, inherited = not (folder / _WEIGHTS).is_file(), _inherited(origin)
    card = card.replace(_OURS, _THEIRS.replace("transformers", "onnx") if is_onnx else _THEIRS)
    if inherited:
        card = card.replace("\n---\n", f"\n{yaml.safe_dump(inherited)}---\n", 1)
    section = render(
        "export/folder.md.jinja",
        facts=read_record(folder / FACTS),
        config=read_record(folder / "config.json"),
        is_onnx=is_onnx,
        quantization=quantization,
    )
    (folder / "README.md").write_text(f"{card}{_SECTION}\n{section}", encoding="utf-8")


def _inherited(origin: str | None) -> dict[str, Any]:
    found = {"base_model": split_revision(origin)[0]} if origin and origin.startswith(HUB) else {}
    with contextlib.suppress(OSError, ValueError, IndexError, TypeError, yaml.YAMLError):
        if origin and (path := transformers_file(origin, "README.md")):
            front = yaml.load(path.read_text(encoding="utf-8").split("---")[1], yaml.BaseLoader)
            found |= {name: front[name] for name in ("license", "language") if name in front}
    return found


def without_folder(card: str) -> str:
    """Undoes what `write_card` adds."""
    front = r"library_name: \w+\npipeline_tag: .*?rdi_tf_version:( \S+\n).*?^---$"
    return re.sub(front, rf"{_OURS}\1---", card.partition(_SECTION)[0], count=1, flags=re.S | re.M)
