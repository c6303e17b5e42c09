"""`rdi-tf gate`."""

import dataclasses
from typing import Any

from rdi_tf.cli.parsing import Commands, add_command, add_settings
from rdi_tf.workflows.audit_settings import AuditSettings


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    summary = "exit with 1 if a candidate falls short of a baseline"
    command = add_command(commands, "gate", gate, summary)
    command.add_argument(
        "source",
        metavar="SOURCE",
        help="labelled comments, or a run's or audit's folder",
    )
    for side, place in (("--baseline", "first"), ("--candidate", "last")):
        text = f"a score column or a MODEL, as for audit; default in a folder: its {place}"
        command.add_argument(side, metavar="NAME", help=text)
    command.add_argument(
        "--config",
        metavar="FILE",
        help="a TFMA EvalConfig; default: gate.pbtxt of rdi_tf",
    )
    command.add_argument(
        "--skip-small", action="store_true", help="list slices that are too small, without failing"
    )
    command.add_argument("--out", metavar="DIR", help="keep the audit there")
    add_settings(command, AuditSettings)


def gate(source: str, **options: Any) -> int:
    """Prints the decision, and returns the exit status."""
    from rdi_tf.cli import summary
    from rdi_tf.workflows.gate import gate

    shared = {field.name: options.pop(field.name) for field in dataclasses.fields(AuditSettings)}
    decision = gate(source, AuditSettings(**shared), **options)
    print(summary.decision(decision))
    return 1 if decision.failures else 0
