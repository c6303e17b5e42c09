"""Keeps the frameworks' logging off the user's terminal."""

import contextlib
import logging
import os
import sys
import warnings
from collections.abc import Iterator


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Discards native and Python logs. What is written to `sys.stderr` still shows.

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
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        stack.callback(os.dup2, terminal.fileno(), 2)
        logging.disable(logging.ERROR)
        stack.callback(logging.disable, logging.NOTSET)
        stack.enter_context(warnings.catch_warnings())
        warnings.showwarning = lambda *_, **__: None
        # On a full disk, a half-written archive fails once more as it is collected.
        stack.callback(setattr, sys, "unraisablehook", sys.unraisablehook)
        sys.unraisablehook = lambda _: None
        yield
