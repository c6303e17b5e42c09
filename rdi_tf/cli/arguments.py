"""Gathers the commands."""

import argparse

from rdi_tf._version import __version__
from rdi_tf.cli.commands import audit, export, fetch, gate, predict, run, study

RESUMABLE = (run.run, run.run_coref, study.study)


def make_parser() -> argparse.ArgumentParser:
    """Its result holds `command`, `verbose`, and the arguments of that command."""
    parser = argparse.ArgumentParser(
        prog="rdi-tf",
        description="Measure and fix identity bias in toxicity classifiers.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (audit, gate, run, export, predict, fetch, study):
        module.add_to(commands)
    return parser
