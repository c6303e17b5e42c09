"""Turns the failures that are no fault of ours into one line and an exit status."""

import errno
import os

from rdi_tf.errors import InputError

# TensorFlow, HDF5 and Beam each wrap these in an error of their own, and keep only the words.
_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def describe(error: BaseException, resumes: bool) -> tuple[str, int] | None:
    """The line and the status, or None for an error that deserves its traceback."""
    kept = " What was finished is kept: run the same command to go on." if resumes else ""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, KeyboardInterrupt):
            return f"interrupted.{kept}", 130
        full = [words for words in _NO_ROOM if words in str(cause)]
        if full and not isinstance(cause, InputError):  # Which may quote the user's text.
            return f"cannot write: {full[0]}.{kept}", 1
        cause = cause.__context__
    if isinstance(error, InputError | OSError):
        return " ".join(str(error).splitlines()), 2 if isinstance(error, InputError) else 1
    return None
