"""`rdi-tf gate`."""

import dataclasses
from typing import Any

from rdi_tf.cli.parsing import Commands, LastList, add_command, add_settings
from rdi_tf.workflows.audit_settings import AuditSettings


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    summary = "exit with 1 if a candidate falls short of a baseline"
    command = add_command(commands, "gate", gate, summary)
    command.add_argument(
        "source",
        metavar="SOURCE",
        nargs="?",
        help="labelled comments, or a run's or audit's folder; files of scores may stand for it",
    )
    for side, place in (("--baseline", "first"), ("--candidate", "last")):
        text = f"a score column, a file of scores or a MODEL; default in a folder: its {place}"
        command.add_argument(side, metavar="NAME", help=text)
    command.add_argument(
        "--score-column",
        metavar="NAME",
        nargs="+",
        action=LastList,
        default=(),
        help="in files of scores: one name, or one for each; default: score",
    )
    command.add_argument(
        "--config",
        metavar="FILE",
        help="a TFMA EvalConfig; default: gate.pbtxt of rdi_tf",
    )
    command.add_argument(
        "--skip-small", action="store_true", help="list slices that are too small, without failing"
    )
    command.add_argument(
        "--confidence",
        type=float,
        metavar="P",
        help="fail only where a limit is broken beyond chance; 0.95 is recommended",
    )
    command.add_argument(
        "--strict", action="store_true", help="exit with 3, not 0, if --confidence cannot tell"
    )
    command.add_argument(
        "--out", metavar="DIR", help="for gate.json, JUnit XML, Markdown and the report"
    )
    add_settings(command, AuditSettings)


def gate(source: str | None, **options: Any) -> int:
    """Prints the decision, and returns the exit status."""
    from rdi_tf.metrics.decision import FAIL
    from rdi_tf.reports.gate import as_text
    from rdi_tf.workflows.gate import gate

    shared = {field.name: options.pop(field.name) for field in dataclasses.fields(AuditSettings)}
    decision = gate(source, AuditSettings(**shared), **options)
    print(as_text(decision))
    if decision.passed:
        return 0
    return 1 if decision.verdict == FAIL else 3
