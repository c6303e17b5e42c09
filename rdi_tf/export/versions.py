"""TF Serving's layout: one folder a version, named by an integer."""

from pathlib import Path


def versions(folder: Path) -> dict[int, Path]:
    """The version folders in `folder`, which need not exist."""
    return {int(path.name): path for path in folder.glob("*") if path.name.isdecimal()}
