"""Turns the failures that are no fault of ours into one line and an exit status."""

import contextlib
import errno
import os
import signal
import threading
from collections.abc import Iterator

from rdi_tf.errors import InputError

# TensorFlow, HDF5 and Beam each wrap these in an error of their own, and keep only the words.
_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


class Stopped(KeyboardInterrupt):
    """A signal asked the process to end. It unwinds as Ctrl-C does, so drafts are removed."""

    def __init__(self, number: int) -> None:
        self.signal = signal.Signals(number)


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    """Raises `Stopped` on SIGTERM or SIGHUP, unless something else handles or ignores it."""

    def stop(number: int, frame: object) -> None:
        for own in taken:  # `timeout` sends two, and the second would cut the cleaning short.
            signal.signal(own, lambda *_: None)
        raise Stopped(number)

    taken = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP)
        if signal.getsignal(number) == signal.SIG_DFL
        and threading.current_thread() is threading.main_thread()
    ]
    with contextlib.ExitStack() as stack:
        for number in taken:
            stack.callback(signal.signal, number, signal.signal(number, stop))
        yield


def describe(error: BaseException, resumes: bool) -> tuple[str, int] | None:
    """The line and the status, or None for an error that deserves its traceback."""
    kept = " What was finished is kept: run the same command to go on." if resumes else ""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, Stopped):
            return f"stopped by {cause.signal.name}.{kept}", 128 + cause.signal
        if isinstance(cause, KeyboardInterrupt):
            return f"interrupted.{kept}", 130
        full = [words for words in _NO_ROOM if words in str(cause)]
        if full and not isinstance(cause, InputError):  # Which may quote the user's text.
            return f"cannot write: {full[0]}.{kept}", 1
        cause = cause.__context__
    if isinstance(error, InputError | OSError):
        return " ".join(str(error).splitlines()), 2 if isinstance(error, InputError) else 1
    return None
