"""Finds the files of a Transformers checkpoint, in a folder or on the Hub."""

import contextlib
import json
from pathlib import Path
from typing import Any

import huggingface_hub.errors

from rdi_tf.storage.hub import HUB, split_revision


def transformers_json(name: str, filename: str) -> dict[str, Any]:
    """A JSON file of a checkpoint; empty if it has none of that name."""
    path = transformers_file(name, filename)
    try:
        found = json.loads(path.read_bytes()) if path else {}
    except ValueError as error:
        raise ValueError(f"its {filename} is not JSON: {error}") from error
    if not isinstance(found, dict):
        raise ValueError(f"its {filename} is not a JSON object")
    return found


def transformers_file(name: str, filename: str) -> Path | None:
    """A file of a local or `hf://` checkpoint, or None if it is known to have none of that name."""
    if not name.startswith(HUB):
        path = Path(name, filename)
        return path if path.is_file() else None
    repository, revision = split_revision(name)
    try:
        return Path(huggingface_hub.hf_hub_download(repository, filename, revision=revision))
    except huggingface_hub.errors.LocalEntryNotFoundError as error:
        # The client says this of an outage, of being offline, and of a mirror's plain 404 alike.
        response = getattr(error.__cause__, "response", None)
        marker = _absence_marker(repository, revision, filename)
        if getattr(response, "status_code", None) == 404:
            _touch(marker)
        elif marker is None or not marker.exists():
            answer = f"answered {response.status_code}" if response else "gave no usable answer"
            raise OSError(
                f"its {filename} is not in the cache, and the Hub {answer}. Try again when it is "
                "back, or give a folder"
            ) from error
        return None
    except huggingface_hub.errors.EntryNotFoundError:
        return None


def _absence_marker(repository: str, revision: str | None, filename: str) -> Path | None:
    """Where the client's cache notes that a commit has no such file, for use offline."""
    config = huggingface_hub.try_to_load_from_cache(repository, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    snapshot = Path(config).parent
    return snapshot.parents[1] / ".no_exist" / snapshot.name / filename


def _touch(marker: Path | None) -> None:
    if marker is not None:
        with contextlib.suppress(OSError):  # A cache may be read-only.
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
