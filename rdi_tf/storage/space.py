"""Says which folder a job ran out of room in."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

from rdi_tf.storage import files

# TensorFlow, HDF5 and Beam each wrap these in an error of their own, and keep only the words.
_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def no_room(error: BaseException, out: str | None) -> str | None:
    """Returns a message that names the full folder, or None if `error` has another cause.

    A failed write seldom has a path. Then the folders on the fullest of our disks are named.
    """
    cause = next((words for words in _NO_ROOM if words in str(error)), None)
    if cause is None:
        return None
    scratch = tempfile.tempdir or os.environ.get("TMPDIR") or "/tmp"  # `gettempdir` would write.
    places = {"--out": out} if out and not files.is_remote(out) else {}
    places |= {"RDI_TF_CACHE": str(files.cache("")), "TMPDIR": scratch}
    named = [name for name, path in places.items() if f"{path.rstrip('/')}/" in str(error)]
    if named:  # One of them may be inside another.
        named = [max(named, key=lambda name: len(places[name]))]
    else:
        hub = os.environ.get("HF_HOME") or os.path.expanduser("~/.cache/huggingface")
        places |= {"HF_HOME": hub} if os.path.isdir(hub) else {}
        there = {name: _nearest(Path(path).absolute()) for name, path in places.items()}
        fullest = min(there.values(), key=lambda path: shutil.disk_usage(path).free)
        named = [name for name in there if there[name].stat().st_dev == fullest.stat().st_dev]
    where = ", ".join(f"{places[name]} ({name})" for name in named)
    return f"cannot write: {cause}. Make room on the disk of {where}."


def _nearest(path: Path) -> Path:
    return next(one for one in (path, *path.parents) if os.path.exists(one))
