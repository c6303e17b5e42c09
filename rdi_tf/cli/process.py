"""Manages the command's process: signals, one-line errors, and the frameworks' logs."""

import contextlib
import dataclasses
import faulthandler
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator

from rdi_tf.errors import InputError, InputWarning
from rdi_tf.storage.space import no_room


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


def describe(error: BaseException, resumes: bool, out: str | None = None) -> tuple[str, int] | None:
    """Returns an error's message and exit status, or None if it deserves its traceback."""
    kept = " What was finished is kept: run the same command to go on." if resumes else ""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, Stopped):
            return f"stopped by {cause.signal.name}.{kept}", 128 + cause.signal
        if isinstance(cause, KeyboardInterrupt):
            return f"interrupted.{kept}", 130
        # An InputError may quote the user's text.
        if not isinstance(cause, InputError) and (full := no_room(cause, out)):
            return f"{full}{kept}", 1
        cause = cause.__context__
    if isinstance(error, InputError | OSError):
        return " ".join(str(error).splitlines()), 2 if isinstance(error, InputError) else 1
    return None


# A child shell prints the log's path if this process crashes. It stays silent if it reads a line
# before its input closes.
_WATCHER = """read -r _ || printf 'rdi-tf: it crashed or was killed. Its log is %s\\n' "$1" >&2"""


@dataclasses.dataclass
class Log:
    """The file for what native code writes to standard error. `keep` saves it from deletion."""

    path: str
    keep: bool = False


@contextlib.contextmanager
def quiet() -> Iterator[Log]:
    """Discards Python's logs and diverts native ones. What is written to `sys.stderr` still shows.

    TensorFlow's C++ writes to descriptor 2 before it reads any log setting, so the descriptor
    itself is pointed elsewhere.
    """
    sys.stderr.flush()
    with contextlib.ExitStack() as stack:
        terminal = stack.enter_context(
            open(
                os.dup(2), "w", buffering=1, encoding=sys.stderr.encoding, errors="backslashreplace"
            )
        )
        if sys.stderr is sys.__stderr__:
            stack.enter_context(contextlib.redirect_stderr(terminal))
        log = stack.enter_context(_crash_log())
        with open(log.path, "a") as file:
            os.dup2(file.fileno(), 2)
        stack.callback(os.dup2, terminal.fileno(), 2)
        if not faulthandler.is_enabled():
            faulthandler.enable(2)
            stack.callback(faulthandler.disable)
        logging.disable(logging.ERROR)
        stack.callback(logging.disable, logging.NOTSET)
        stack.enter_context(warnings.catch_warnings())
        warnings.showwarning = _show_own_warning
        # On a full disk, a half-written archive fails once more as it is collected.
        stack.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        sys.unraisablehook = lambda _: None
        yield log


def _show_own_warning(message: object, category: type[Warning], *_: object, **__: object) -> None:
    if issubclass(category, InputWarning):
        print(f"rdi-tf: warning: {message}", file=sys.stderr)


@contextlib.contextmanager
def _crash_log() -> Iterator[Log]:
    """Yields an empty log, whose path the user is told if this process dies inside the block."""
    descriptor, path = tempfile.mkstemp(".log", "rdi-tf-")
    os.close(descriptor)
    log, command = Log(path), ["/bin/sh", "-c", _WATCHER, "sh", path]
    # In a session of its own, Ctrl-C does not reach it.
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as watcher:
        try:
            yield log
        finally:
            watcher.communicate(b"\n")
            if not log.keep:
                with contextlib.suppress(FileNotFoundError):
                    os.remove(path)
