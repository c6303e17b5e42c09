"""TF Serving's layout: one folder a version, named by an integer."""

from pathlib import Path

EXTRAS = "assets.extra"
FACTS = f"{EXTRAS}/rdi_tf.json"


def versions(folder: Path) -> dict[int, Path]:
    """The version folders in `folder`, which need not exist."""
    return {int(path.name): path for path in folder.glob("*") if path.name.isdecimal()}


def next_version(folder: Path) -> Path:
    """Where the next version in `folder` goes."""
    return folder / str(max(versions(folder), default=0) + 1)
