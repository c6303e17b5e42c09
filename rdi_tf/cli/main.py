"""Arguments in, exit status out."""

import argparse
import contextlib
import dataclasses
import gc
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rdi_tf
from rdi_tf.cli.failures import describe
from rdi_tf.cli.quiet import quiet
from rdi_tf.coref.settings import CorefSettings
from rdi_tf.data.files import CIVIL_COMMENTS
from rdi_tf.defaults import CIVIL_COMMENTS_URL
from rdi_tf.jobs.audit_settings import AuditSettings
from rdi_tf.jobs.flags import BEAM_HELP
from rdi_tf.jobs.settings import Settings

if TYPE_CHECKING:
    from rdi_tf.jobs.run import Outcome

_MODEL = "a .keras file, run, SavedModel, hf:// classifier, TF Serving address or FILE.py:FUNCTION"


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 on success, 2 for bad input, 1 if a gate or the system fails and 130 on Ctrl-C."""
    options = vars(_parser().parse_args(argv))
    command, verbose = options.pop("command"), options.pop("verbose")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Results quote the user's own names.
    with contextlib.nullcontext() if verbose else quiet():
        try:
            return command(**options) or 0
        except (Exception, KeyboardInterrupt) as error:
            if (known := describe(error, resumes=command in (_run, _run_coref, _study))) is None:
                raise
        gc.collect()  # Or a stopped stage's data iterator would log a warning as Python exits.
    print(f"rdi-tf: {known[0]}", file=sys.stderr)
    return known[1]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rdi-tf",
        description="Measure and fix identity bias in toxicity classifiers.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=rdi_tf.__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, action: Any, summary: str, group: Any = commands) -> argparse.ArgumentParser:
        # An abbreviation would stop working when a later flag shares its prefix.
        command: argparse.ArgumentParser = group.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        command.add_argument("--verbose", action="store_true", help="show the frameworks' logs")
        command.set_defaults(command=action)
        return command

    _add_audit(add("audit", _audit, "measure classifiers that you have, or their stored scores"))
    _add_gate(add("gate", _gate, "exit with 1 if a candidate falls short of a baseline"))
    _add_settings(add("run", _run, "train a classifier, fix it, evaluate and export"), Settings)

    coref = commands.add_parser("coref", help="pronoun coreference", allow_abbrev=False)
    summary = "train a pair classifier, fix its gender bias, evaluate and export"
    within = coref.add_subparsers(required=True, metavar="COMMAND")
    _add_settings(add("run", _run_coref, summary, within), CorefSettings)

    fetch = add("fetch", _fetch, "download a public data set, which FILE may then name")
    fetch.add_argument("name", choices=[CIVIL_COMMENTS])
    fetch.add_argument(
        "--url", default=CIVIL_COMMENTS_URL, help="of a copy of the official archive"
    )

    study = add("study", _study, "compare methods over restarts; run it again to resume")
    study.add_argument("config", type=Path, metavar="CONFIG", help="a YAML file")
    study.add_argument("--out", required=True, metavar="DIR", help="where it is kept")
    study.add_argument(
        "--workers", type=int, default=1, metavar="N", help="models trained at once; default: 1"
    )

    predict = add("predict", _predict, "add a score to each row of a file")
    predict.add_argument("model", metavar="MODEL", help=_MODEL)
    predict.add_argument("source", metavar="FILE", help="comments to score")
    predict.add_argument(
        "--out", required=True, metavar="FILE", help=".csv, .tsv, .jsonl or .parquet"
    )
    predict.add_argument(
        "--text-column", metavar="NAME", help="default: comment_text, text or comment"
    )
    predict.add_argument("--score-column", metavar="NAME", default="score", help="default: score")
    predict.add_argument("--encoding", metavar="NAME", default="utf-8", help="default: utf-8")
    predict.add_argument("--overwrite", action="store_true", help="replace the output if it exists")
    predict.add_argument(
        "--verbatim", action="store_true", help="do not guard cells that look like formulas"
    )
    predict.add_argument("--beam-options", metavar="OPTIONS", help=BEAM_HELP)

    demo = add("demo", _demo, "run the main job on generated comments, in a few minutes")
    demo.add_argument("--out", default="runs/demo", metavar="DIR", help="default: runs/demo")
    demo.add_argument("--backbone", metavar="NAME", help="default: a 2-layer BERT")
    demo.add_argument("--overwrite", action="store_true", help="replace an earlier run in DIR")
    return parser


def _add_audit(audit: argparse.ArgumentParser) -> None:
    audit.add_argument("source", metavar="FILE", help="labelled comments")
    audit.add_argument("--out", required=True, metavar="DIR", help="for the results")
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    audit.add_argument(
        "--score-column",
        metavar="NAME",
        help="the first is the baseline; default: score",
        **several,
    )
    audit.add_argument("--model", metavar="MODEL", help=_MODEL, **several)
    _add_settings(audit, AuditSettings)


def _add_gate(gate: argparse.ArgumentParser) -> None:
    gate.add_argument(
        "source",
        metavar="SOURCE",
        help="labelled comments, or a run's or audit's folder",
    )
    for side, place in (("--baseline", "first"), ("--candidate", "last")):
        text = f"a score column or a MODEL, as for audit; default in a folder: its {place}"
        gate.add_argument(side, metavar="NAME", help=text)
    gate.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help="a TFMA EvalConfig; default: gate.pbtxt of rdi_tf",
    )
    gate.add_argument(
        "--skip-small", action="store_true", help="list slices that are too small, without failing"
    )
    gate.add_argument("--out", metavar="DIR", help="keep the audit there")
    _add_settings(gate, AuditSettings)


def _add_settings(command: argparse.ArgumentParser, settings: type) -> None:
    sections: dict[str, Any] = {}
    for field in dataclasses.fields(settings):
        options = dict(field.metadata)
        section, _ = options.pop("section"), options.pop("rule", None)
        if section not in sections:
            sections[section] = command.add_argument_group(section)
        if field.default is dataclasses.MISSING:
            options["required"] = True
        else:
            options["default"] = field.default
            if field.default is not None and field.default is not False:
                options["help"] += f"; default: {field.default}"
        sections[section].add_argument("--" + field.name.replace("_", "-"), **options)


def _audit(
    source: str, out: str, score_column: list[str], model: list[str], **options: Any
) -> None:
    from rdi_tf.cli import summary
    from rdi_tf.jobs.audit import audit

    evaluation = audit(source, out, score_column, model, AuditSettings(**options))
    print(summary.headlines(evaluation.metrics, evaluation.changes))
    print(summary.advice(evaluation))
    print(f"\nReport: {os.path.join(out, 'report.html')}")


def _gate(source: str, **options: Any) -> int:
    from rdi_tf.cli import summary
    from rdi_tf.jobs.gate import gate

    shared = {field.name: options.pop(field.name) for field in dataclasses.fields(AuditSettings)}
    decision = gate(source, AuditSettings(**shared), **options)
    print(summary.decision(decision))
    return 1 if decision.failures else 0


def _run(**options: Any) -> None:
    from rdi_tf.jobs.run import run

    _show(run(Settings(**options)), options["out"])


def _run_coref(**options: Any) -> None:
    from rdi_tf.jobs.run import run

    _show(run(CorefSettings(**options)), options["out"])


def _fetch(name: str, url: str) -> None:
    from rdi_tf.data.fetch import fetch

    print(f"{name} is in {fetch(url)}.")
    print(f"Pass --train {name}, or as any FILE {name}:train, :validation or :test.")


def _study(**options: Any) -> None:
    from rdi_tf.study.study import study

    print(study(**options))
    print(f"\nReport: {os.path.join(options['out'], 'report.html')}")


def _demo(**options: Any) -> None:
    from rdi_tf.jobs.demo import demo

    outcome = demo(**options)
    print("\nSynthetic data: these figures say nothing about real comments.")
    _show(outcome, options["out"])


def _predict(**options: Any) -> None:
    from rdi_tf.jobs.predict import predict

    rows, guarded = predict(**options)
    print(f"Scored {rows:,} rows: {options['out']}")
    if guarded:
        print(
            f"{guarded:,} cells would run as formulas in a spreadsheet, so each now starts with '. "
            "To keep them as they were, pass --verbatim or write .jsonl or .parquet."
        )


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
