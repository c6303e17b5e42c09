"""Declares a command and its flags."""

import argparse
import dataclasses
from collections.abc import Callable
from typing import Any, TypeAlias

from rdi_tf.jobs.flags import spelling

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

MODEL_HELP = (
    "a .keras file, run, SavedModel, ONNX export, hf:// classifier, TF Serving address, "
    "API.yaml or FILE.py:FUNCTION"
)


class _Once(argparse.Action):
    """Stores a value. A second file, name or model for one flag is refused, and not dropped."""

    def __call__(self, parser: Any, found: Any, value: Any, flag: str | None = None) -> None:
        earlier = getattr(found, self.dest)
        if self.metavar in ("FILE", "NAME", "MODEL") and earlier not in (self.default, value):
            parser.error(f"{flag} takes one value, and was given {earlier} and {value}.")
        setattr(found, self.dest, value)


def add_command(
    commands: Commands, name: str, action: Callable[..., int | None], summary: str
) -> argparse.ArgumentParser:
    """`action` takes the command's arguments as keywords, and may return an exit status."""
    # An abbreviation would stop working when a later flag shares its prefix.
    command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    command.register("action", None, _Once)
    command.add_argument("--verbose", action="store_true", help="show the frameworks' logs")
    command.set_defaults(command=action)
    return command


def add_settings(command: argparse.ArgumentParser, settings: type) -> None:
    """Adds a flag for each field of the dataclass `settings`."""
    sections: dict[str, Any] = {}
    for field in dataclasses.fields(settings):
        options = dict(field.metadata)
        section, _ = options.pop("section"), options.pop("rule", None)
        options.pop("spelling", None)
        options.pop("stored_default", None)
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
