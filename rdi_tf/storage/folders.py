"""Writes a job's output, so that it has one writer and a failure leaves no half file.

A TF Serving folder holds one folder for each version, named by an integer.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from rdi_tf.errors import InputError
from rdi_tf.storage import files
from rdi_tf.storage.mirror import PART, mirrored, send_changes


@contextlib.contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a path to write a file or folder at, and renames it to `target` on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        for path in [draft, *draft.rglob("*")]:
            _flush(path)
        if target.is_file():  # A private file stays private.
            shutil.copymode(target, draft)
        draft.replace(target)
    send_changes()


def write_text(path: Path, text: str) -> None:
    """Writes a text file whole or not at all."""
    with staged(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")


def write_json(record: dict[str, Any], path: Path) -> None:
    """Writes the description of a run, a study or an audit."""
    write_text(path, json.dumps(record, indent=2) + "\n")


def _flush(path: Path) -> None:
    """Writes a file through to the disk, so that a power cut cannot leave it empty."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def locked(folder: Path, name: str) -> Iterator[None]:
    """Holds `folder`, or refuses at once if another job does. Messages call it `name`.

    The operating system locks the folder itself, so no file marks it and the lock ends with the
    process. Folders that had to be made are removed if they stay empty.
    """
    try:
        missing = [path for path in (folder, *folder.parents) if not path.exists()]
        if missing:
            folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise InputError(f"{name}: cannot write there: {error.strerror}.") from error
    with contextlib.ExitStack() as stack:
        stack.callback(os.close, descriptor)
        if not _take(descriptor, folder, name):
            raise InputError(
                f"{name}: another job is writing there. Wait for it, or choose another --out."
            )
        stack.callback(_remove_if_empty, missing)
        yield


def _take(descriptor: int, folder: Path, name: str) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # The last holder may have removed the folder since it was opened.
        return os.path.samestat(os.fstat(descriptor), folder.stat())
    except (BlockingIOError, FileNotFoundError):
        return False
    except OSError as error:
        print(f"{name} cannot be locked ({error}): start no other job there.", file=sys.stderr)
        return True


def _remove_if_empty(folders: list[Path]) -> None:
    with contextlib.suppress(OSError):
        for folder in folders:
            folder.rmdir()


_NOT_EMPTY = "the folder is not empty. Choose another, or pass --overwrite."
# The files by which a folder shows what it holds.
_RECORDS = {
    "run.json": "run",
    "debias.json": "run",
    "unfinished/state/started.json": "run",
    "study.json": "study",
    "audit.json": "audit",
}


@contextlib.contextmanager
def claimed(
    out: files.Name,
    job: Literal["run", "study", "audit"],
    overwrite: bool = False,
    *,
    read_only: bool = False,
) -> Iterator[Path]:
    """Yields a local folder to work in, which is `out` or its mirror, and keeps other jobs out.

    A bucket has no locks. Jobs on this machine are kept out all the same, and of two on different
    machines, the one that finds its records changed stops. A `read_only` job keeps nobody out.

    Raises:
        InputError: If another job is writing there, or `out` holds training of another kind.
    """
    remote = files.is_remote(path := str(out).removeprefix("file://"))
    with contextlib.ExitStack() as stack:
        if not read_only:
            stack.enter_context(locked(_stand_in(path) if remote else Path(path), str(out)))
        # What is not ours may be a whole bucket, so it is never downloaded.
        foreign = remote and _holds_other_files(out)
        if foreign and not overwrite:
            raise InputError(f"{out}: {_NOT_EMPTY}")
        mirror = mirrored(out, watched=list(_RECORDS), read_only=read_only, download=not foreign)
        folder = stack.enter_context(mirror)
        trained = {kind for name, kind in _RECORDS.items() if (folder / name).exists()} - {"audit"}
        if trained and job not in trained:
            raise InputError(
                f"{out}: the folder holds a {min(trained)}, which no {job} may replace. Choose "
                "another --out."
            )
        yield folder


def _holds_other_files(out: files.Name) -> bool:
    names = {name.removesuffix(PART) for name in names_in(out)}
    return bool(names) and names.isdisjoint(
        {name.split("/")[0] for name in (*_RECORDS, "gate.json")}
    )


def file_locked(out: files.Name) -> contextlib.AbstractContextManager[Any]:
    """Keeps other jobs on this machine from writing the file `out`."""
    name = str(out) if files.is_remote(str(out)) else os.path.realpath(out)
    return locked(_stand_in(name), str(out))


def _stand_in(name: str) -> Path:
    digest = hashlib.sha256(name.rstrip("/").encode()).hexdigest()
    return Path(tempfile.gettempdir(), f"rdi_tf-{digest[:16]}")


def check(out: Path, overwrite: bool) -> None:
    """Refuses a folder that holds anything, unless asked."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: --out must be a folder, and this is a file.")
    if not overwrite and set(out.glob("*")) - set(out.glob(".writing-*")):
        raise InputError(f"{out}: {_NOT_EMPTY}")


def create(out: Path) -> None:
    """Makes the folder and tries it, so that a place that cannot be written to fails at once."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}.") from error


def move_in(draft: Path, out: Path, but: tuple[str, ...] = ()) -> None:
    """Moves what `draft` holds into `out`, replacing only the files that have the same name."""
    for path in [path for path in draft.iterdir() if path.name not in but]:
        if path.is_dir() and (out / path.name).is_dir():
            move_in(path, out / path.name)
        else:
            path.replace(out / path.name)


def refuse_inputs_inside(out: Path, inputs: Iterable[str | None], written: Iterable[str]) -> None:
    """Refuses an input that is, or is inside, one of the names that a job replaces in `out`."""
    targets = [(out / name).resolve() for name in written]
    for name in filter(None, inputs):
        if any(Path(name).resolve().is_relative_to(target) for target in targets):
            raise InputError(f"{name} would be replaced by the results. Choose another --out.")


def discard(folder: Path) -> None:
    """Removes a folder in one step, so that a kill cannot leave part of it."""
    if folder.exists():
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder.parent) as scratch:
            folder.rename(Path(scratch, folder.name))
        send_changes()


EXTRAS = "assets.extra"
FACTS = f"{EXTRAS}/rdi_tf.json"


def versions(folder: Path) -> dict[int, Path]:
    """The version folders in `folder`, which need not exist."""
    return {int(path.name): path for path in folder.glob("*") if path.name.isdecimal()}


def names_in(folder: files.Name) -> list[str]:
    """What `folder` holds, which need not exist, apart from unfinished writing."""
    with files.file_system(folder) as (system, path):
        found = system.ls(path, detail=False) if system.isdir(path) else []
    inside = (name.rstrip("/") for name in found if name.rstrip("/") != path.rstrip("/"))
    return [name for at in inside if not (name := Path(at).name).startswith(".writing-")]


def new_version(folder: files.Name) -> str | Path:
    """Where the next version goes: a `Path`, or an address."""
    number = max((int(name) for name in names_in(folder) if name.isdecimal()), default=0) + 1
    if files.is_remote(folder):
        return f"{str(folder).rstrip('/')}/{number}"
    return Path(str(folder).removeprefix("file://"), str(number))


@contextlib.contextmanager
def writing(version: str | Path) -> Iterator[Path]:
    """Yields a local path whose content becomes `version` once it is whole."""
    with mirrored(version) as local, staged(local) as draft:
        yield draft
