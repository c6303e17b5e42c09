"""A run's output folder. Nothing that it held is touched until the new run is whole."""

import shutil
import tempfile
from pathlib import Path

from rdi_tf.errors import InputError
from rdi_tf.export.versions import next_version

_DRAFT = "unfinished"
_OPTIONAL = ("intent.keras",)


def check(out: Path, overwrite: bool) -> None:
    """Refuses a folder that holds anything, unless asked."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: --out must be a folder, and this is a file.")
    if not overwrite and out.exists() and any(out.iterdir()):
        raise InputError(f"{out}: the folder is not empty. Choose another, or pass --overwrite.")


def create(out: Path) -> None:
    """Makes the folder and tries it, so that a place that cannot be written to fails at once."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}.") from error


def start(out: Path) -> Path:
    """Returns an empty folder to work in. If the run fails, what it finished stays there."""
    draft = out / _DRAFT
    if draft.exists():
        shutil.rmtree(draft)
    draft.mkdir(parents=True)
    return draft


def draft_export(out: Path) -> Path:
    """Where the export is until the run is finished."""
    return out / _DRAFT / "serving/1"


def finish(out: Path) -> Path:
    """Moves the finished files into `out`, and returns the export's path.

    An earlier export stays, since a server may be using it: the new one takes the next number.
    """
    draft, serving = out / _DRAFT, out / "serving"
    serving.mkdir(exist_ok=True)
    export = draft_export(out).rename(next_version(serving))
    (draft / "serving").rmdir()
    for name in _OPTIONAL:
        (out / name).unlink(missing_ok=True)
    move_in(draft, out)
    draft.rmdir()
    return export


def move_in(draft: Path, out: Path) -> None:
    """Moves what `draft` holds into `out`, replacing only what has the same name."""
    from rdi_tf.evaluation.tensorboard import point_tensorboard_at

    for path in list(draft.iterdir()):
        if (out / path.name).is_dir():
            shutil.rmtree(out / path.name)
        path.replace(out / path.name)
    for results in out.glob("tfma/*"):
        point_tensorboard_at(results)
