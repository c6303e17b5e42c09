"""The commands' flags and help."""

import argparse
import dataclasses
from typing import Any

from rdi_tf._version import __version__
from rdi_tf.cli import commands
from rdi_tf.defaults import CIVIL_COMMENTS_URL
from rdi_tf.storage.files import CIVIL_COMMENTS, DYNAHATE
from rdi_tf.tasks.coref.settings import CorefSettings
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.workflows.audit_settings import AuditSettings
from rdi_tf.workflows.flags import BEAM_HELP

_MODEL = "a .keras file, run, SavedModel, hf:// classifier, TF Serving address or FILE.py:FUNCTION"


def make_parser() -> argparse.ArgumentParser:
    """Its result holds `command`, `verbose`, and the arguments of that command."""
    parser = argparse.ArgumentParser(
        prog="rdi-tf",
        description="Measure and fix identity bias in toxicity classifiers.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    top = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, action: Any, summary: str, group: Any = top) -> argparse.ArgumentParser:
        # An abbreviation would stop working when a later flag shares its prefix.
        command: argparse.ArgumentParser = group.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        command.add_argument("--verbose", action="store_true", help="show the frameworks' logs")
        command.set_defaults(command=action)
        return command

    _add_audit(
        add("audit", commands.audit, "measure classifiers that you have, or their stored scores")
    )
    _add_gate(add("gate", commands.gate, "exit with 1 if a candidate falls short of a baseline"))
    _add_settings(
        add("run", commands.run, "train a classifier, fix it, evaluate and export"), Settings
    )

    dial = add("dial", commands.dial, "take another point on a run's curve, with no training")
    dial.add_argument("source", metavar="RUN", help="the folder of a finished run")
    dial.add_argument(
        "--strength", type=float, required=True, metavar="N", help="the share of the fix to keep"
    )
    dial.add_argument("--out", required=True, metavar="DIR", help="for a run's files at that point")
    dial.add_argument("--overwrite", action="store_true", help="replace another run in DIR")

    coref = top.add_parser("coref", help="pronoun coreference", allow_abbrev=False)
    summary = "train a pair classifier, fix its gender bias, evaluate and export"
    within = coref.add_subparsers(required=True, metavar="COMMAND")
    _add_settings(add("run", commands.run_coref, summary, within), CorefSettings)

    fetch = add("fetch", commands.fetch, "download a public data set, which FILE may then name")
    fetch.add_argument("name", choices=[CIVIL_COMMENTS, DYNAHATE])
    fetch.add_argument(
        "--url",
        default=CIVIL_COMMENTS_URL,
        help="of a copy of the official archive or CSV, or its path",
    )
    fetch.add_argument(
        "--hatecheck-url",
        metavar="URL",
        help=f"the same for HateCheck's test_suite_cases.csv, whose rows {DYNAHATE} leaves out",
    )

    study = add("study", commands.study, "compare methods over restarts; run it again to resume")
    study.add_argument("config", metavar="CONFIG", help="a YAML file")
    study.add_argument("--out", required=True, metavar="DIR", help="where it is kept")
    study.add_argument(
        "--workers", type=int, default=1, metavar="N", help="models trained at once; default: 1"
    )

    predict = add("predict", commands.predict, "add a score to each row of a file")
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

    demo = add("demo", commands.demo, "run the main job on generated comments, in a few minutes")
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
