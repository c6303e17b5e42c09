"""Declares each command's flags, calls its job, and prints the result."""

import argparse
import dataclasses
import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from rdi_tf.defaults import CIVIL_COMMENTS_URL, CONFIDENCE, DYNAHATE_URL, HATECHECK_URL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.report.verdict import headlines, verdict
from rdi_tf.jobs.flags import spelling
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.jobs.settings import (
    AuditSettings,
    DebiasSettings,
    ExplainSettings,
    ExportSettings,
    PredictSettings,
)
from rdi_tf.papers.coref.settings import CorefSettings
from rdi_tf.storage.files import CIVIL_COMMENTS, DYNAHATE

if TYPE_CHECKING:
    from rdi_tf.jobs.fix import Outcome

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

MODEL_HELP = (
    "a .keras file, run, SavedModel, ONNX export, hf:// classifier, TF Serving address, "
    "API.yaml or FILE.py:FUNCTION"
)


class _Once(argparse.Action):
    """Stores a value. A second file, name or model for one flag is refused, and not dropped."""

    def __call__(self, parser: Any, found: Any, value: Any, flag: str | None = None) -> None:
        earlier = getattr(found, self.dest)
        if self.metavar in ("FILE", "NAME", "MODEL") and earlier not in (self.default, value):
            parser.error(f"{flag} takes one value, and was given {earlier} and {value}.")
        setattr(found, self.dest, value)


def add_command(
    commands: Commands, name: str, action: Callable[..., int | None], summary: str
) -> argparse.ArgumentParser:
    """`action` takes the command's arguments as keywords, and may return an exit status."""
    # An abbreviation would stop working when a later flag shares its prefix.
    command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    command.register("action", None, _Once)
    command.add_argument("--verbose", action="store_true", help="show the frameworks' logs")
    command.set_defaults(command=action)
    return command


def add_settings(command: argparse.ArgumentParser, settings: type) -> None:
    """Adds a flag for each field of the dataclass `settings`."""
    sections: dict[str, Any] = {}
    for field in dataclasses.fields(settings):
        options = dict(field.metadata)
        section, _ = options.pop("section"), options.pop("rule", None)
        options.pop("spelling", None)
        if options.get("nargs") == "+":
            options["action"] = "extend"
        if section not in sections:
            sections[section] = command.add_argument_group(section)
        if field.default is dataclasses.MISSING:
            options["required"] = True
        else:
            options["default"] = field.default
            if field.default is not None and field.default is not False:
                options["help"] += f"; default: {field.default}"
        sections[section].add_argument(spelling(field), dest=field.name, **options)


def _add_audit(commands: Commands) -> None:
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
    """Prints who is wronged, then the measures, the notes and the next command."""
    from rdi_tf.evaluation.catalog import TOXICITY
    from rdi_tf.jobs.audit import audit

    found = audit(source, out, score_column, model, AuditSettings(**options), earlier)
    opening, _, next_step = found.summary.rpartition("\n\n")
    print(opening, headlines(found.metrics, found.changes, TOXICITY), sep="\n")
    print(*filter(None, [found.diagnosis, *found.notes]), sep="\n")
    print(f"\nReport: {os.path.join(out, 'report.html')}", next_step, sep="\n")


def _add_debias(commands: Commands) -> None:
    summary = "turn the model that you serve into a fairer drop-in, with labels or without"
    command = add_command(commands, "debias", debias, summary)
    command.add_argument(
        "model", metavar="MODEL", help="a Hugging Face classifier, a .keras file or a run"
    )
    command.add_argument("source", metavar="FILE", help="the comments that it sees")
    command.add_argument("--out", required=True, metavar="DIR", help="for the model and its report")
    add_settings(command, DebiasSettings)


def debias(model: str, source: str, out: str, **options: Any) -> int:
    """Prints the verdict with some sentences before and after, and returns the gate's status."""
    from rdi_tf.jobs.served import debias

    done = debias(model, source, out, DebiasSettings(**options))
    print(done.summary.rstrip(), *done.remarks, sep="\n")
    print(f"\nReport: {os.path.join(out, 'report.html')}")
    print(f"Model: {done.export}" if done.export else "No model was written.")
    return done.status


def _add_explain(commands: Commands) -> None:
    command = add_command(commands, "explain", explain, "show why a comment gets its score")
    command.add_argument("models", metavar="MODEL", nargs="+", help=MODEL_HELP)
    command.add_argument("text", metavar="TEXT", help="the comment")
    command.add_argument("--json", dest="as_json", action="store_true", help="print JSON")
    add_settings(command, ExplainSettings)


def explain(models: list[str], text: str, as_json: bool, **options: Any) -> None:
    """Prints a table, or JSON: one model's record, or a list of several."""
    from rdi_tf.evaluation.explain import side_by_side
    from rdi_tf.jobs.predict import explain_models

    found = explain_models(models, text, ExplainSettings(**options))
    records = [{**own.record(), "model": name} for name, own in found.items()]
    print(json.dumps(records if records[1:] else records[0]) if as_json else side_by_side(found))


def _add_gate(commands: Commands) -> None:
    summary = "exit with 1 if a candidate falls short of a baseline, or 3 if it cannot tell"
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
        action="extend",
        default=[],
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
        default=CONFIDENCE,
        metavar="P",
        help=f"how sure it must be that a limit is broken, or is not; default: {CONFIDENCE}",
    )
    command.add_argument(
        "--out", metavar="DIR", help="for gate.json, JUnit XML, Markdown and the report"
    )
    add_settings(command, AuditSettings)


def gate(source: str | None, **options: Any) -> int:
    """Prints the decision, and returns the exit status."""
    from rdi_tf.evaluation.report.gate import as_text
    from rdi_tf.jobs.gate import gate

    shared = {field.name: options.pop(field.name) for field in dataclasses.fields(AuditSettings)}
    decision = gate(source, AuditSettings(**shared), **options)
    print(as_text(decision))
    return decision.status


def _add_run(commands: Commands) -> None:
    summary = "train a classifier, fix it, evaluate and export"
    add_settings(add_command(commands, "run", run, summary), Settings)

    command = add_command(
        commands, "dial", dial, "take another point on a run's curve, with no training"
    )
    command.add_argument("source", metavar="RUN", help="the folder of a finished run")
    command.add_argument(
        "--share", type=float, required=True, metavar="N", help="the share of the fix to keep"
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


def run(**options: Any) -> int:
    """Trains a base model, fixes it, and prints the verdict."""
    from rdi_tf.jobs.run import run
    from rdi_tf.jobs.tasks import Toxicity

    return _show(run(Toxicity, Settings(**options)), options["out"])


def dial(**options: Any) -> int:
    """Measures and exports a finished run at another strength."""
    from rdi_tf.jobs.run import dial

    return _show(dial(**options), options["out"])


def demo(**options: Any) -> int:
    """Runs the main job on generated comments. Nobody ships this model, so any verdict gives 0."""
    from rdi_tf.jobs.demo import demo

    outcome = demo(**options)
    print("\nSynthetic data: these figures say nothing about real comments.")
    _show(outcome, options["out"])
    return 0


def run_coref(**options: Any) -> int:
    """Trains a pair classifier, fixes it, and prints the results."""
    from rdi_tf.jobs.run import run
    from rdi_tf.papers.coref.task import Coreference

    return _show(run(Coreference, CorefSettings(**options)), options["out"])


def _show(outcome: "Outcome | None", out: str) -> int:
    if outcome is None:
        print("This worker is done. The chief writes the results.")
        return 0
    tables = outcome.metrics, outcome.changes, outcome.wording
    print(outcome.summary or verdict(*tables), end="")
    print(headlines(*tables), *outcome.remarks, sep="\n")
    print(f"\nReport: {os.path.join(out, 'report.html')}")
    print(f"Export: {outcome.export}" if outcome.export else "Nothing was exported for serving.")
    return outcome.status


def _add_export(commands: Commands) -> None:
    summary = "write a model for TF Serving, Transformers or ONNX Runtime"
    command = add_command(commands, "export", export, summary)
    command.add_argument(
        "model", metavar="MODEL", help="a run's folder, a .keras file or a Hugging Face classifier"
    )
    command.add_argument("--out", required=True, metavar="DIR", help="for the export")
    add_settings(command, ExportSettings)


def export(model: str, out: str, **options: Any) -> int:
    """Prints what was written. Returns 1 if a quantised model fails its gate."""
    from rdi_tf.jobs.export import export

    done = export(model, out, ExportSettings(**options))
    last = f"Wrote {done.path}, with the threshold {done.threshold:.6g}."
    lines = [done.report, *done.notes, last if done.path else "Nothing was written."]
    print(*filter(None, lines), sep="\n")
    return 0 if done.path else 1


def _add_predict(commands: Commands) -> None:
    command = add_command(commands, "predict", predict, "add a score to each row of a file")
    command.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    command.add_argument("source", metavar="FILE", help="comments to score")
    command.add_argument(
        "--out", required=True, metavar="FILE", help=".csv, .tsv, .jsonl or .parquet"
    )
    add_settings(command, PredictSettings)


def predict(model: str, source: str, out: str, **options: Any) -> None:
    """Says how many rows were scored, and how many cells guarded."""
    from rdi_tf.jobs.predict import predict

    rows, guarded = predict(model, source, out, PredictSettings(**options))
    print(f"Scored {rows:,} rows: {out}")
    if guarded:
        print(
            f"{guarded:,} cells would run as formulas in a spreadsheet, so each now starts with '. "
            "To keep them as they were, pass --verbatim or write .jsonl or .parquet."
        )


def _add_fetch(commands: Commands) -> None:
    command = add_command(
        commands, "fetch", fetch, "download a public data set, which FILE may then name"
    )
    command.add_argument("name", choices=[CIVIL_COMMENTS, DYNAHATE])
    command.add_argument(
        "--url",
        default=CIVIL_COMMENTS_URL,
        help="of a copy of the official archive or CSV, or its path",
    )
    command.add_argument(
        "--hatecheck-url",
        metavar="URL",
        help=f"the same for HateCheck's test_suite_cases.csv, whose rows {DYNAHATE} leaves out",
    )


def fetch(name: str, url: str, hatecheck_url: str | None) -> None:
    """Says where the data is, and how to name it."""
    from rdi_tf.jobs import fetch as public

    if name == DYNAHATE:
        own = DYNAHATE_URL if url == CIVIL_COMMENTS_URL else url  # The latter is the default.
        folder = public.fetch_dynahate(own, hatecheck_url or HATECHECK_URL)
        flag = "--contrast"
    elif hatecheck_url is not None:
        raise InputError(f"--hatecheck-url is only for {DYNAHATE}.")
    else:
        folder, flag = public.fetch_civil_comments(url), "--train"
    print(f"{name} is in {folder}.")
    print(f"Pass {flag} {name}, or as any FILE {name}:train, :validation or :test.")


def _add_study(commands: Commands) -> None:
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
    from rdi_tf.papers.study.study import study
    from rdi_tf.papers.study.suites import TASKS

    print(study(TASKS, **options))
    print(f"\nReport: {os.path.join(options['out'], 'report.html')}")


def add_commands(commands: Commands) -> None:
    """Declares every command and its flags."""
    for add in (
        _add_audit,
        _add_debias,
        _add_explain,
        _add_gate,
        _add_run,
        _add_export,
        _add_predict,
        _add_fetch,
        _add_study,
    ):
        add(commands)
