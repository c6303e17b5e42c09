"""`rdi-tf study`."""

import os
from typing import Any

from rdi_tf.cli.parsing import Commands, add_command


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    command = add_command(
        commands, "study", study, "compare methods over restarts; run it again to resume"
    )
    command.add_argument("config", metavar="CONFIG", help="a YAML file")
    command.add_argument("--out", required=True, metavar="DIR", help="where it is kept")
    command.add_argument(
        "--workers", type=int, default=1, metavar="N", help="models trained at once; default: 1"
    )


def study(**options: Any) -> None:
    """Prints the table and the verdict."""
    from rdi_tf.study.study import study
    from rdi_tf.tasks.registry import TASKS

    print(study(TASKS, **options))
    print(f"\nReport: {os.path.join(options['out'], 'report.html')}")
