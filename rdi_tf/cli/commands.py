"""Each command calls its job and prints the result. Jobs are imported late, so help is quick."""

import dataclasses
import os
from typing import TYPE_CHECKING, Any

from rdi_tf.defaults import CIVIL_COMMENTS_URL, DYNAHATE_URL, HATECHECK_URL
from rdi_tf.errors import InputError
from rdi_tf.storage.files import DYNAHATE
from rdi_tf.tasks.coref.settings import CorefSettings
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.workflows.audit_settings import AuditSettings

if TYPE_CHECKING:
    from rdi_tf.workflows.run.run import Outcome


def audit(source: str, out: str, score_column: list[str], model: list[str], **options: Any) -> None:
    """Prints the headlines and the advice."""
    from rdi_tf.cli import summary
    from rdi_tf.reports.verdict import TOXICITY
    from rdi_tf.workflows.audit import audit

    evaluation = audit(source, out, score_column, model, AuditSettings(**options))
    print(summary.headlines(evaluation.metrics, evaluation.changes, TOXICITY))
    print(summary.advice(evaluation))
    print(f"\nReport: {os.path.join(out, 'report.html')}")


def gate(source: str, **options: Any) -> int:
    """Prints the decision, and returns the exit status."""
    from rdi_tf.cli import summary
    from rdi_tf.workflows.gate import gate

    shared = {field.name: options.pop(field.name) for field in dataclasses.fields(AuditSettings)}
    decision = gate(source, AuditSettings(**shared), **options)
    print(summary.decision(decision))
    return 1 if decision.failures else 0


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


def run_coref(**options: Any) -> None:
    """The same job, for coreference."""
    from rdi_tf.tasks.coref.task import Coreference
    from rdi_tf.workflows.run.run import run

    _show(run(Coreference, CorefSettings(**options)), options["out"])


def fetch(name: str, url: str, hatecheck_url: str | None) -> None:
    """Says where the data is, and how to name it."""
    from rdi_tf.tasks.toxicity import civil_comments, dynahate

    if name == DYNAHATE:
        own = DYNAHATE_URL if url == CIVIL_COMMENTS_URL else url  # The latter is the default.
        folder = dynahate.fetch(own, hatecheck_url or HATECHECK_URL)
        flag = "--contrast"
    elif hatecheck_url is not None:
        raise InputError(f"--hatecheck-url is only for {DYNAHATE}.")
    else:
        folder, flag = civil_comments.fetch(url), "--train"
    print(f"{name} is in {folder}.")
    print(f"Pass {flag} {name}, or as any FILE {name}:train, :validation or :test.")


def study(**options: Any) -> None:
    """Prints the table and the verdict."""
    from rdi_tf.study.study import study
    from rdi_tf.tasks.registry import TASKS

    print(study(TASKS, **options))
    print(f"\nReport: {os.path.join(options['out'], 'report.html')}")


def demo(**options: Any) -> None:
    """The main job, on generated comments."""
    from rdi_tf.tasks.toxicity.demo import demo

    outcome = demo(**options)
    print("\nSynthetic data: these figures say nothing about real comments.")
    _show(outcome, options["out"])


def predict(**options: Any) -> None:
    """Says how many rows were scored, and how many cells guarded."""
    from rdi_tf.workflows.predict import predict

    rows, guarded = predict(**options)
    print(f"Scored {rows:,} rows: {options['out']}")
    if guarded:
        print(
            f"{guarded:,} cells would run as formulas in a spreadsheet, so each now starts with '. "
            "To keep them as they were, pass --verbatim or write .jsonl or .parquet."
        )


RESUMABLE = (run, run_coref, study)


def _show(outcome: "Outcome | None", out: str) -> None:
    from rdi_tf.cli import summary

    if outcome is None:
        print("This worker is done. The chief writes the results.")
        return
    print(
        summary.headlines(outcome.metrics, outcome.changes, outcome.wording),
        *outcome.remarks,
        sep="\n",
    )
    print(f"\nReport: {os.path.join(out, 'report.html')}\nExport: {outcome.export}")
