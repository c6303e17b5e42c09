"""Keeps two processes out of one folder."""

import contextlib
import fcntl
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from rdi_tf.errors import InputError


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
