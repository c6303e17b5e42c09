"""Finds the files of a Transformers checkpoint, in a folder or on the Hub."""

import json
from pathlib import Path
from typing import Any

import huggingface_hub

from rdi_tf.storage.hub import HUB


def transformers_json(name: str, filename: str) -> dict[str, Any]:
    """A JSON file of a checkpoint; empty if it has none of that name."""
    path = transformers_file(name, filename)
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path else {}


def transformers_file(name: str, filename: str) -> Path | None:
    """A file of a local or `hf://` checkpoint, if it has one of that name."""
    if not name.startswith(HUB):
        path = Path(name, filename)
        return path if path.is_file() else None
    try:
        return Path(huggingface_hub.hf_hub_download(name.removeprefix(HUB), filename))
    except huggingface_hub.errors.EntryNotFoundError:
        return None
