"""Writes a classifier in Transformers' layout, with its own weights or as an ONNX model."""

import shutil
from pathlib import Path
from typing import Any

from rdi_tf.models.labels import labels_of
from rdi_tf.models.to_transformers import save_transformers
from rdi_tf.reports.rendering import render
from rdi_tf.scoring.onnx import FACTS, FORMAT_VERSION, MODEL
from rdi_tf.storage.atomic import write_json
from rdi_tf.storage.documents import read_record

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
    from rdi_tf.export.onnx.model import write_onnx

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
