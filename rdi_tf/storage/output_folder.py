"""A job's output folder."""

import shutil
import tempfile
from pathlib import Path

from rdi_tf.errors import InputError


def check(out: Path, overwrite: bool) -> None:
    """Refuses a folder that holds anything, unless asked."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: --out must be a folder, and this is a file.")
    if not overwrite and set(out.glob("*")) - set(out.glob(".writing-*")):
        raise InputError(f"{out}: the folder is not empty. Choose another, or pass --overwrite.")


def create(out: Path) -> None:
    """Makes the folder and tries it, so that a place that cannot be written to fails at once."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}.") from error


def move_in(draft: Path, out: Path, but: tuple[str, ...] = ()) -> None:
    """Moves what `draft` holds into `out`, replacing only what has the same name."""
    from rdi_tf.tfma.tensorboard import point_tensorboard_at

    for path in [path for path in draft.iterdir() if path.name not in but]:
        if (out / path.name).is_dir():
            shutil.rmtree(out / path.name)
        path.replace(out / path.name)
    for results in out.glob("tfma/*"):
        point_tensorboard_at(results)
