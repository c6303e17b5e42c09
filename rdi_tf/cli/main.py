"""Parses the arguments, runs the command, and returns its exit status."""

import argparse
import contextlib
import gc
import io
import sys
from collections.abc import Sequence

from rdi_tf._version import __version__
from rdi_tf.cli import commands
from rdi_tf.cli.process import describe, quiet, stoppable

RESUMABLE = (commands.audit, commands.debias, commands.run, commands.run_coref, commands.study)


def make_parser() -> argparse.ArgumentParser:
    """Builds the parser. It yields `command`, `verbose`, and the arguments of that command."""
    parser = argparse.ArgumentParser(
        prog="rdi-tf",
        description="Measure and fix identity bias in toxicity classifiers.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands.add_commands(parser.add_subparsers(required=True, metavar="COMMAND"))
    return parser


_OBJECTS_A_COLLECTION = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 on success, 2 for bad input, 1 if a gate or the system fails, or 128 + a signal."""
    options = vars(make_parser().parse_args(argv))
    command, verbose = options.pop("command"), options.pop("verbose")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Results quote the user's own names.
    with contextlib.ExitStack() as stack:
        # Importing TensorFlow and tracing make millions of objects that last, and at its usual pace
        # the collector spends a sixth of that time on them.
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        log = None
        try:
            stack.enter_context(stoppable())
            if not verbose:
                log = stack.enter_context(quiet())
            return command(**options) or 0
        except (Exception, KeyboardInterrupt) as error:
            if (known := describe(error, resumes=command in RESUMABLE)) is None:
                raise
            message, status = known
            if log and isinstance(error, ChildProcessError):
                log.keep = True
                message += f" Its log is {log.path}"
        gc.collect()  # Or a stopped stage's data iterator would log a warning as Python exits.
    print(f"rdi-tf: {message}", file=sys.stderr)
    return status
