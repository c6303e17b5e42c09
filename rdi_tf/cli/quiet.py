"""Keeps the frameworks' logging off the user's terminal, and in a file in case of a crash."""

import contextlib
import dataclasses
import faulthandler
import logging
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator

# A process that aborts or is killed can say nothing, so a shell waits to say it. It is silent
# if it reads a line before its input closes.
_WATCHER = """read -r _ || printf 'rdi-tf: it crashed or was killed. Its log is %s\\n' "$1" >&2"""


@dataclasses.dataclass
class Log:
    """The file that takes what native code writes to standard error. It goes unless `keep`."""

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
        warnings.showwarning = lambda *_, **__: None
        # On a full disk, a half-written archive fails once more as it is collected.
        stack.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        sys.unraisablehook = lambda _: None
        yield log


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
