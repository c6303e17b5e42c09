"""Writes files and folders so that a failure leaves no half of one."""

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdi_tf.storage.mirror import send_changes


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a path to write a file or folder at, and renames it to `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        for path in [draft, *draft.rglob("*")]:
            _flush(path)
        draft.replace(target)
    send_changes()


def write_json(record: dict[str, Any], path: Path) -> None:
    """Writes the description of a run, a study or an audit."""
    with staged(path) as draft:
        draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def _flush(path: Path) -> None:
    """Or a machine that loses power could keep the new name without its content."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
