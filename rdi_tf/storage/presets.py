"""Finds the trained models that ship with the package, and reads their records."""

import json
import os
import zipfile
from pathlib import Path
from typing import Any

from rdi_tf.errors import InputError, check_format_version

FORMAT_VERSION = 1
SUFFIX, RECORD = ".preset", "preset.json"
INTENT = "intent_small"
FOLDER = Path(__file__).parents[1] / "trained"


def presets() -> dict[str, str]:
    """Returns the name and description of each trained model that ships with the package.

    Such a name works in `load_model`, and wherever a command takes a MODEL.
    """
    return {name: preset_record(path)["description"] for name, path in shipped().items()}


def preset_file(name: str) -> Path | None:
    """Returns the file of the preset `name`. A file or folder of the same name comes first."""
    return None if os.path.exists(name) else shipped().get(name)


def about_presets() -> str:
    """Returns a sentence that names the presets, to end a message on a model that was not found."""
    return f" The presets are {', '.join(shipped())}." if shipped() else ""


def preset_record(path: Path) -> dict[str, Any]:
    """Reads all of a preset's description but its weights and thresholds."""
    try:
        record = dict(json.loads(zipfile.Path(path, RECORD).read_bytes()))
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: cannot be read as a preset: {error}") from error
    check_format_version(str(path), record.get("format_version"), FORMAT_VERSION)
    return record


def shipped() -> dict[str, Path]:
    """Returns the file of each preset in the package, by name."""
    return {path.stem: path for path in sorted(FOLDER.glob(f"*{SUFFIX}"))}
