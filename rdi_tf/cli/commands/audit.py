"""`rdi-tf audit`."""

import os
from typing import Any

from rdi_tf.cli.parsing import MODEL_HELP, Commands, add_command, add_settings
from rdi_tf.workflows.audit_settings import AuditSettings


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    summary = "measure classifiers that you have, or their stored scores"
    command = add_command(commands, "audit", audit, summary)
    command.add_argument(
        "source",
        nargs="?",
        metavar="FILE",
        help="comments or scores, with labels or without; default: the templates' sentences",
    )
    command.add_argument("--out", required=True, metavar="DIR", help="for the results")
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    command.add_argument(
        "--score-column",
        metavar="NAME",
        help="the first is the baseline; default: score",
        **several,
    )
    command.add_argument("--model", metavar="MODEL", help=MODEL_HELP, **several)
    command.add_argument(
        "--earlier", metavar="FILE", help="an earlier period, like FILE, to look for drift from"
    )
    add_settings(command, AuditSettings)


def audit(
    source: str | None,
    out: str,
    score_column: list[str],
    model: list[str],
    earlier: str | None,
    **options: Any,
) -> None:
    """Prints who is wronged, then the measures and the notes."""
    from rdi_tf.cli import summary
    from rdi_tf.reports.verdict import TOXICITY
    from rdi_tf.workflows.audit import audit

    found = audit(source, out, score_column, model, AuditSettings(**options), earlier)
    print(found.summary)
    print(summary.headlines(found.metrics, found.changes, TOXICITY))
    print(*filter(None, [found.diagnosis, *found.notes]), sep="\n")
    print(f"\nReport: {os.path.join(out, 'report.html')}")
