"""Parses the arguments, runs the command, and returns its exit status."""

import argparse
import atexit
import contextlib
import dataclasses
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

from rdi_tf._version import __version__
from rdi_tf.cli import commands
from rdi_tf.cli.process import describe, quiet, stoppable
from rdi_tf.jobs.flags import spelling
from rdi_tf.storage.resuming import resumable

RESUMABLE = (commands.audit, commands.debias, commands.run, commands.run_coref, commands.study)


class _Once(argparse.Action):
    """Stores a value. A second file, name or model for one flag is refused, and not dropped."""

    def __call__(self, parser: Any, found: Any, value: Any, flag: str | None = None) -> None:
        earlier = getattr(found, self.dest)
        if self.metavar in ("FILE", "NAME", "MODEL") and earlier not in (self.default, value):
            parser.error(f"{flag} takes one value, and was given {earlier} and {value}.")
        setattr(found, self.dest, value)


def _add_settings(command: argparse.ArgumentParser, settings: type) -> None:
    """Adds a flag for each field of the dataclass `settings`."""
    sections: dict[str, Any] = {}
    for field in dataclasses.fields(settings):
        options = dict(field.metadata)
        section, _ = options.pop("section"), options.pop("rule", None)
        options.pop("spelling", None)
        if options.get("nargs") == "+":
            options["action"] = "extend"
        if section not in sections:
            sections[section] = command.add_argument_group(section)
        if field.default is dataclasses.MISSING:
            options["required"] = True
        else:
            options["default"] = field.default
            if field.default is not None and field.default is not False:
                options["help"] += f"; default: {field.default}"
        sections[section].add_argument(spelling(field), dest=field.name, **options)


def make_parser() -> argparse.ArgumentParser:
    """Builds the parser. It yields `command`, `verbose`, and the arguments of that command."""
    parser = argparse.ArgumentParser(
        prog="rdi-tf",
        description="Measure and fix identity bias in toxicity classifiers.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    top = parser.add_subparsers(required=True, metavar="COMMAND")
    for words, (action, summary, arguments, settings) in commands.COMMANDS.items():
        level, (*group, name) = top, words.split()
        if group:
            outer = top.add_parser(group[0], help="pronoun coreference", allow_abbrev=False)
            level = outer.add_subparsers(required=True, metavar="COMMAND")
        # An abbreviation would stop working when a later flag shares its prefix.
        command = level.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.register("action", None, _Once)
        command.add_argument("--verbose", action="store_true", help="show the frameworks' logs")
        command.set_defaults(command=action)
        for flag, options in arguments:
            command.add_argument(flag, **options)
        if settings:
            _add_settings(command, settings)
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
        atexit.register(gc.freeze)  # Or exiting spends a second collecting TensorFlow's objects.
        log, out = None, options.get("out") or options.get("folder")
        try:
            stack.enter_context(stoppable())
            if not verbose:
                log = stack.enter_context(quiet())
            place = out or options.get("source")
            with resumable(place and [command.__name__, os.path.abspath(place)]):
                return command(**options) or 0
        except (Exception, KeyboardInterrupt) as error:
            if (known := describe(error, command in RESUMABLE, out)) is None:
                raise
            message, status = known
            if log and isinstance(error, ChildProcessError):
                log.keep = True
                message += f" Its log is {log.path}"
        gc.collect()  # Or a stopped stage's data iterator would log a warning as Python exits.
    print(f"rdi-tf: {message}", file=sys.stderr)
    return status
