"""Describes signatures and flags as plain data."""

import argparse
import inspect


def parameters(function):
    """Each as `name: kind` or `name: kind = default`, in order."""
    return [
        f"{p.name}: {p.kind.name}" + ("" if p.default is p.empty else f" = {p.default!r}")
        for p in inspect.signature(function).parameters.values()
    ]


def commands(parser, name="rdi-tf"):
    """The arguments of `parser` and of every command under it. Positional ones go by place."""
    found, places = {name: {}}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, command in action.choices.items():
                found |= commands(command, f"{name} {word}")
            continue
        places += not action.option_strings
        for flag in action.option_strings or [f"argument {places}"]:
            found[name][flag] = {
                "default": action.default,
                "nargs": action.nargs,
                "choices": action.choices and list(action.choices),
                "required": action.required,
                "accumulates": isinstance(action, argparse._AppendAction),
            }
    return found
