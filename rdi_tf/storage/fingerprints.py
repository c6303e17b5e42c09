"""Tells whether a job that is to be resumed still has the data and settings that it began with."""

import dataclasses
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rdi_tf.storage import files
from rdi_tf.storage.files import HUB, split_label

# Where a file is and how a job is run may change between attempts; what it computes may not.
_FREE = ("files", "running")


def of_settings(settings: Any) -> dict[str, Any]:
    """Returns the settings that decide a result. Paths are left out: contents are compared."""
    return {
        f.name: getattr(settings, f.name)
        for f in dataclasses.fields(settings)
        if f.metadata["section"] not in _FREE or f.name == "backbone"
    }


def of_file(name: str) -> str:
    """A digest of a file or a folder. A model on the hub goes by its name."""
    if name.startswith(HUB):
        return name
    source, label = split_label(files.local(name))
    path, digest = Path(source), hashlib.sha256((label or "").encode())
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        digest.update(file.read_bytes() if file.is_file() else b"")
    return "#" + digest.hexdigest()[:16]


def commit_of(name: str | None) -> str | None:
    """The commit that a name on the Hub stands for now. None for any other name, or if unknown."""
    if name is None or not name.startswith(HUB):
        return None
    import huggingface_hub

    repository, revision = files.split_revision(split_label(name)[0])
    try:
        config = huggingface_hub.hf_hub_download(repository, "config.json", revision=revision)
    except (OSError, ValueError):  # Loading the model will say what is wrong.
        return None
    return Path(config).parent.name


def of_model(name: str) -> str:
    """Returns a fingerprint that changes whenever a model's file, folder or commit does."""
    return f"{name}@{commit_of(name)}" if name.startswith(HUB) else name + of_file(name)


def of_backbone(name: str | None) -> str | None:
    """A digest of a backbone that is a folder. Any other is told by its name."""
    return of_file(name) if name and files.is_folder(name) else None


def of_value(value: Any) -> str:
    """A digest of anything that JSON can hold."""
    return "#" + hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def difference(old: Mapping[str, Any], new: Mapping[str, Any], job: str) -> str | None:
    """Describes the first value of `old` that `new` does not share, if there is one."""
    for name in (name for name in old if old[name] != new.get(name)):
        hashed = str(old[name]).startswith("#") or str(new.get(name)).startswith("#")
        change = "" if hashed else f": it was {old[name]} and is now {new.get(name)}"
        return f"{name} is not what this {job} began with{change}"
    return None
