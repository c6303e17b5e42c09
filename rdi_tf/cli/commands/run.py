"""The commands that write a run: `run`, `dial`, `demo` and `coref run`."""

import os
from typing import TYPE_CHECKING, Any

from rdi_tf.cli.parsing import Commands, add_command, add_settings
from rdi_tf.tasks.coref.settings import CorefSettings
from rdi_tf.tasks.toxicity.settings import Settings

if TYPE_CHECKING:
    from rdi_tf.workflows.run.run import Outcome


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    summary = "train a classifier, fix it, evaluate and export"
    add_settings(add_command(commands, "run", run, summary), Settings)

    command = add_command(
        commands, "dial", dial, "take another point on a run's curve, with no training"
    )
    command.add_argument("source", metavar="RUN", help="the folder of a finished run")
    command.add_argument(
        "--strength", type=float, required=True, metavar="N", help="the share of the fix to keep"
    )
    command.add_argument(
        "--out", required=True, metavar="DIR", help="for a run's files at that point"
    )
    command.add_argument("--overwrite", action="store_true", help="replace another run in DIR")

    command = add_command(
        commands, "demo", demo, "run the main job on generated comments, in a few minutes"
    )
    command.add_argument("--out", default="runs/demo", metavar="DIR", help="default: runs/demo")
    command.add_argument("--backbone", metavar="NAME", help="default: a 2-layer BERT")
    command.add_argument("--overwrite", action="store_true", help="replace an earlier run in DIR")

    coref = commands.add_parser("coref", help="pronoun coreference", allow_abbrev=False)
    summary = "train a pair classifier, fix its gender bias, evaluate and export"
    within = coref.add_subparsers(required=True, metavar="COMMAND")
    add_settings(add_command(within, "run", run_coref, summary), CorefSettings)


def run(**options: Any) -> None:
    """The main job."""
    from rdi_tf.tasks.toxicity.task import Toxicity
    from rdi_tf.workflows.run.run import run

    _show(run(Toxicity, Settings(**options)), options["out"])


def dial(**options: Any) -> None:
    """The main job's report and export, at another strength."""
    from rdi_tf.tasks.toxicity.task import Toxicity
    from rdi_tf.workflows.run.dial import dial

    _show(dial(Toxicity, Settings, **options), options["out"])


def demo(**options: Any) -> None:
    """The main job, on generated comments."""
    from rdi_tf.tasks.toxicity.demo import demo

    outcome = demo(**options)
    print("\nSynthetic data: these figures say nothing about real comments.")
    _show(outcome, options["out"])


def run_coref(**options: Any) -> None:
    """The same job, for coreference."""
    from rdi_tf.tasks.coref.task import Coreference
    from rdi_tf.workflows.run.run import run

    _show(run(Coreference, CorefSettings(**options)), options["out"])


def _show(outcome: "Outcome | None", out: str) -> None:
    from rdi_tf.cli import summary

    if outcome is None:
        print("This worker is done. The chief writes the results.")
        return
    print(outcome.summary, end="")
    print(
        summary.headlines(outcome.metrics, outcome.changes, outcome.wording),
        *outcome.remarks,
        sep="\n",
    )
    print(f"\nReport: {os.path.join(out, 'report.html')}\nExport: {outcome.export}")
