"""A job's output folder, which has one writer at a time."""

import contextlib
import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from rdi_tf.errors import InputError
from rdi_tf.storage import files
from rdi_tf.storage.lock import locked
from rdi_tf.storage.mirror import mirrored

# The files by which a folder shows what it holds.
_RECORDS = {
    "run.json": "run",
    "unfinished/state/started.json": "run",
    "study.json": "study",
    "audit.json": "audit",
}


@contextlib.contextmanager
def claimed(
    out: files.Name, job: Literal["run", "study", "audit"], *, read_only: bool = False
) -> Iterator[Path]:
    """Yields a local folder to work in, which is `out` or its mirror, and keeps other jobs out.

    A bucket has no locks. Jobs on this machine are kept out all the same, and of two on different
    machines, the one that finds its records changed stops. A `read_only` job keeps nobody out.

    Raises:
        InputError: If another job is writing there, or `out` holds training of another kind.
    """
    with contextlib.ExitStack() as stack:
        if not read_only:
            stack.enter_context(locked(_folder_to_lock(out), str(out)))
        folder = stack.enter_context(mirrored(out, watched=list(_RECORDS), read_only=read_only))
        trained = {kind for name, kind in _RECORDS.items() if (folder / name).exists()} - {"audit"}
        if trained and job not in trained:
            raise InputError(
                f"{out}: the folder holds a {min(trained)}, which no {job} may replace. Choose "
                "another --out."
            )
        yield folder


def _folder_to_lock(out: files.Name) -> Path:
    if not files.is_remote(path := str(out).removeprefix("file://")):
        return Path(path)
    digest = hashlib.sha256(path.rstrip("/").encode()).hexdigest()
    return Path(tempfile.gettempdir(), f"rdi_tf-{digest[:16]}")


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
    for path in [path for path in draft.iterdir() if path.name not in but]:
        if (out / path.name).is_dir():
            shutil.rmtree(out / path.name)
        path.replace(out / path.name)
