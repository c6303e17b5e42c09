"""Stores a trained model as a preset: a small file of changes to a pretrained checkpoint.

The file is a NumPy archive, with each change under Transformers' name for that weight. A matrix's
change is the two factors of its truncated SVD, in 8 bits. Vectors and the head are exact.
"""

import hashlib
import json
import os
import warnings
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rdi_tf.errors import InputError, InputWarning
from rdi_tf.models.checkpoints import Tensors, Variables, assign, tensors_of, transformers_json
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.family import Config
from rdi_tf.models.encoders.presets import load_transformers, refusing
from rdi_tf.models.imported import ImportedClassifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.logits import label_thresholds_of
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.storage.files import HUB
from rdi_tf.storage.folders import staged
from rdi_tf.storage.presets import FORMAT_VERSION, RECORD, SUFFIX, preset_record

_KINDS = {kind.__name__: kind for kind in (TextClassifier, ImportedClassifier, IntentClassifier)}
_OF_THE_BASE = ("format_version", "name", "trainable", "backbone", "tokenizer", "layer_settings")
# A direction this much weaker than a change's strongest is lost in the rounding of the others.
_NEGLIGIBLE = 1e-3
# The share of all squared change that a preset may leave out with no warning.
_MOST_LOST = 0.01


def save_preset(
    model: TextClassifier,
    base: str | os.PathLike[str],
    path: str | os.PathLike[str],
    *,
    description: str = "",
    threshold: float | None = None,
    label_thresholds: Mapping[str, float] | None = None,
    rank: int = 16,
) -> None:
    """Writes `model` as a small file of low-rank updates to the checkpoint that it started from.

    `load_model` opens the file, and refuses a base whose weights have changed. The updates are
    rounded to 8 bits, so measure the model that it returns. Each unit of rank takes about 170 kB
    for BERT-base, and 43 kB for MiniLM-L6.

    Args:
        model: A `TextClassifier`, an `IntentClassifier` or an imported classifier.
        base: `hf://OWNER/NAME[@REVISION]`, or a folder in Transformers' layout.
        path: The file, whose name ends in `.preset`.
        description: A sentence on what the model is.
        threshold: Its operating point. Default: any that it has stored.
        label_thresholds: Those of its labels. Default: any that it has stored.
        rank: The highest rank of any matrix's update. A warning says if that loses much.
    """
    path, base = Path(path), os.fspath(base)
    if path.suffix != SUFFIX or rank < 1:
        raise InputError(f"a preset needs a name that ends in {SUFFIX}, and a `rank` of 1 or more.")
    if type(model) not in _KINDS.values():
        raise InputError(f"a {type(model).__name__} cannot be a preset. Save it as a .keras file.")
    record = {
        "format_version": FORMAT_VERSION,
        "description": description,
        "base": base if base.startswith(HUB) else os.path.abspath(base),
        "class": type(model).__name__,
        "options": {k: v for k, v in model.get_config().items() if k not in _OF_THE_BASE},
    }
    with refusing(f"{base}: cannot be the base of this model"):
        start = _untrained(record)
        (config, before), (own_config, after) = _weights(start), _weights(model)
        tokenizers = (one.tokenizer.transformers_files()[0] for one in (start, model))
        if config != own_config or next(tokenizers) != next(tokenizers):
            raise ValueError("the two differ in their layers or their tokenizer")
    arrays = _compressed(before, after, rank) | tensors_of(_head(model))
    if threshold is None:
        threshold = getattr(model, "stored_threshold", None)
    cuts = label_thresholds_of(model, threshold) | dict(label_thresholds or {})
    with staged(path) as draft:
        with draft.open("wb") as file:  # Given a name, NumPy would add a suffix of its own.
            np.savez_compressed(file, **arrays)
        with zipfile.ZipFile(draft, "a") as archive:
            archive.writestr(RECORD, json.dumps(record | {"digest": _digest(before)}, indent=2))
        if threshold is not None:
            add_thresholds(draft, float(threshold), {k: float(cut) for k, cut in cuts.items()})


def load_preset(path: Path) -> TextClassifier:
    """Loads a preset's base, checks its weights, and adds the updates."""
    record = preset_record(path)
    try:
        with np.load(path, allow_pickle=False) as archive:
            arrays = dict(archive)
    except (ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: cannot be read as a preset: {error}") from error
    with refusing(f"{path.stem}: cannot be built on {record.get('base')}"):
        model = _untrained(record)
        config, tensors = _weights(model)
        if _digest(tensors) != record["digest"]:
            raise ValueError("its weights are not those that the preset was trained on")
        for name, tensor in tensors.items():
            if name in arrays:
                tensors[name] = arrays[name]
            elif f"{name}/left" in arrays:
                left, scales, right = (arrays[f"{name}/{n}"] for n in ("left", "scales", "right"))
                tensors[name] = tensor + (left * scales) @ right
        layout = model.family.transformers
        bare = {name.removeprefix(f"{layout.prefix}."): own for name, own in tensors.items()}
        layout.load(model.backbone, config, bare, config["pad_token_id"])
        assign(_pooler(model) | _head(model), arrays | tensors)
    return model


def _untrained(record: Mapping[str, Any]) -> TextClassifier:
    """Builds the model that a record describes, with the base's weights and a new head."""
    if not (config := transformers_json(record["base"], "config.json")):
        raise ValueError("no config.json was found there")
    backbone, tokenizer, tensors = load_transformers(record["base"], config, dropout=0.0)
    model: TextClassifier = _KINDS[record["class"]](backbone, tokenizer, **record["options"])
    assign(_pooler(model), tensors)
    return model


def _weights(model: TextClassifier) -> tuple[Config, Tensors]:
    """Returns the encoder's config, and its weights and any pooler's, as Transformers has them."""
    pad_id = 1 if (own := getattr(model.tokenizer, "pad_id", None)) is None else own
    config, tensors = model.family.transformers.save(model.backbone, pad_id)
    return config | {"pad_token_id": pad_id}, tensors | tensors_of(_pooler(model))


def _pooler(model: TextClassifier) -> Variables:
    imported = isinstance(model, ImportedClassifier)
    return model.family.transformers.pooler_variables(model.pooler) if imported else {}


def _head(model: TextClassifier) -> Variables:
    names = [name for name in ("head", "other_labels") if hasattr(model, name)]
    return {f"{name}/{one.name}": one for name in names for one in getattr(model, name).weights}


def _digest(tensors: Tensors) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(np.ascontiguousarray(tensors[name], "<f4").data)
    return digest.hexdigest()


def _compressed(before: Tensors, after: Tensors, rank: int) -> Tensors:
    """Returns each vector that changed, and the factors of each matrix's change."""
    arrays, total, lost = {}, 0.0, 0.0
    for name in (name for name in before if not np.array_equal(before[name], after[name])):
        if after[name].ndim < 2:
            arrays[name] = after[name]
            continue
        left, values, right = np.linalg.svd(after[name] - before[name], full_matrices=False)
        kept = min(rank, int(np.sum(values > _NEGLIGIBLE * values[0])))
        total, lost = total + np.sum(values**2), lost + np.sum(values[kept:] ** 2)
        left, right = left[:, :kept], right[:kept]
        across, down = np.abs(left).max(axis=0) / 127, np.abs(right).max(axis=1) / 127
        arrays[f"{name}/left"] = np.round(left / across).astype(np.int8)
        arrays[f"{name}/right"] = np.round(right / down[:, None]).astype(np.int8)
        arrays[f"{name}/scales"] = values[:kept] * across * down
    if lost > _MOST_LOST * total:
        message = f"a `rank` of {rank} leaves out {lost / total:.0%} of the squared change."
        warnings.warn(message, InputWarning, stacklevel=3)
    return arrays
