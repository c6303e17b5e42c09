"""Declares each command's flags, calls its job, and prints the result."""

import dataclasses
import json
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from rdi_tf.defaults import CIVIL_COMMENTS_URL, CONFIDENCE, DYNAHATE_URL, HATECHECK_URL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.report.answer import in_folder
from rdi_tf.evaluation.report.verdict import headlines, verdict
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.jobs.settings import (
    AuditSettings,
    DebiasSettings,
    ExplainSettings,
    ExportSettings,
    PredictSettings,
    ReviewSettings,
)
from rdi_tf.papers.coref.settings import CorefSettings
from rdi_tf.storage.files import CIVIL_COMMENTS, DYNAHATE

if TYPE_CHECKING:
    from rdi_tf.jobs.fix import Outcome

MODEL_HELP = (
    "a preset, .keras file, run, SavedModel, ONNX export, hf:// classifier, TF Serving address, "
    "API.yaml or FILE.py:FUNCTION"
)

_SIDE_HELP = "a score column, a file of scores or a MODEL; default in a folder: its"

Argument: TypeAlias = tuple[str, dict[str, Any]]
Action: TypeAlias = Callable[..., int | None]
# By a command's name: its function, its summary, its own arguments and its class of settings.
COMMANDS: dict[str, tuple[Action, str, tuple[Argument, ...], type | None]] = {}
_SEVERAL: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}


def _command(
    name: str, summary: str, *arguments: Argument, settings: type | None = None
) -> Callable[[Action], Action]:
    """Declares a command. Its function takes every flag as a keyword, and may return a status."""

    def declare(action: Action) -> Action:
        COMMANDS[name] = action, summary, arguments, settings
        return action

    return declare


def _takes(name: str, metavar: str, text: str, **options: Any) -> Argument:
    return name, {"metavar": metavar, "help": text, **options}


def _switch(name: str, text: str, **options: Any) -> Argument:
    return name, {"action": "store_true", "help": text, **options}


def _out(text: str, metavar: str = "DIR") -> Argument:
    return _takes("--out", metavar, text, required=True)


@_command(
    "audit",
    "measure classifiers that you have, or their stored scores",
    _takes(
        "source",
        "FILE",
        "comments or scores, with labels or without; default: the templates' sentences",
        nargs="?",
    ),
    _out("for the results"),
    _takes("--score-column", "NAME", "the first is the baseline; default: score", **_SEVERAL),
    _takes("--model", "MODEL", MODEL_HELP, **_SEVERAL),
    _takes("--earlier", "FILE", "an earlier period, like FILE, to look for drift from"),
    settings=AuditSettings,
)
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


@_command(
    "debias",
    "turn the model that you serve into a fairer drop-in, with labels or without",
    _takes("model", "MODEL", "a Hugging Face classifier, .keras file or run; with --student, any"),
    _takes("source", "FILE", "the comments that it sees"),
    _out("for the model and its report"),
    settings=DebiasSettings,
)
def debias(model: str, source: str, out: str, **options: Any) -> int:
    """Prints the verdict with some sentences before and after, and returns the gate's status."""
    from rdi_tf.jobs.served import debias

    return _show_fix(debias(model, source, out, DebiasSettings(**options)), out)


def _show_fix(done: "Outcome", out: str) -> int:
    print(in_folder(done.summary.rstrip(), out), *done.remarks, sep="\n")
    print(f"\nReport: {os.path.join(out, 'report.html')}")
    print(f"Model: {done.export}" if done.export else "No model was written for serving.")
    return done.status


@_command(
    "review",
    "judge a fix or a gate by your labels of its review.csv; exits as the gate does",
    _takes("folder", "FOLDER", "the --out of debias, or of a gate without labels"),
    _takes("labelled", "FILE", "its review.csv, with 1 for abuse and 0 for harmless text"),
    settings=ReviewSettings,
)
def review(folder: str, **options: Any) -> int:
    """Prints the verdict and where things are, and returns the gate's status."""
    from rdi_tf.jobs.review import review

    found = review(folder, **options)
    print(found.answer, f"\nReport: {os.path.join(folder, 'report.html')}", sep="\n")
    role = "Rejected model" if found.decision.status == 1 else "Model"
    places = {role: found.model, "Earlier model": found.kept, "To label": found.next_sheet}
    for title, path in places.items():
        print(f"{title}: {path}\n" if path else "", end="")
    return found.decision.status


@_command(
    "explain",
    "show why a comment gets its score",
    _takes("models", "MODEL", MODEL_HELP, nargs="+"),
    _takes("text", "TEXT", "the comment"),
    _switch("--json", "print JSON", dest="as_json"),
    settings=ExplainSettings,
)
def explain(models: list[str], text: str, as_json: bool, **options: Any) -> None:
    """Prints a table, or JSON: one model's record, or a list of several."""
    from rdi_tf.evaluation.explain import side_by_side
    from rdi_tf.jobs.predict import explain_models

    found = explain_models(models, text, ExplainSettings(**options))
    records = [{**own.record(), "model": name} for name, own in found.items()]
    print(json.dumps(records if records[1:] else records[0]) if as_json else side_by_side(found))


@_command(
    "gate",
    "exit with 1 if a candidate falls short of a baseline, or 3 if it cannot tell",
    _takes(
        "source",
        "SOURCE",
        "comments, or a run's or audit's folder; files of scores may stand for it",
        nargs="?",
    ),
    _takes("--baseline", "NAME", f"{_SIDE_HELP} first"),
    _takes("--candidate", "NAME", f"{_SIDE_HELP} last"),
    _takes(
        "--score-column",
        "NAME",
        "in files of scores: one name, or one for each; default: score",
        **_SEVERAL,
    ),
    _takes("--config", "FILE", "a TFMA EvalConfig; default: gate.pbtxt of rdi_tf"),
    _switch("--skip-small", "list slices that are too small, without failing"),
    _takes(
        "--confidence",
        "P",
        f"how sure it must be that a limit is broken, or is not; default: {CONFIDENCE}",
        type=float,
        default=CONFIDENCE,
    ),
    _takes("--out", "DIR", "for gate.json, JUnit XML, Markdown and the report"),
    settings=AuditSettings,
)
def gate(source: str | None, **options: Any) -> int:
    """Prints the checks and then the answer in words, and returns the exit status."""
    from rdi_tf.evaluation.report.gate import as_text
    from rdi_tf.jobs.gate import gate

    shared = {field.name: options.pop(field.name) for field in dataclasses.fields(AuditSettings)}
    decision, answer = gate(source, AuditSettings(**shared), **options)
    print(as_text(decision, answer))
    return decision.status


@_command("run", "train a classifier, fix it, evaluate and export", settings=Settings)
def run(**options: Any) -> int:
    """Trains a base model, fixes it, and prints the verdict."""
    from rdi_tf.jobs.run import run
    from rdi_tf.jobs.tasks import Toxicity

    return _show(run(Toxicity, Settings(**options)), options["out"])


@_command(
    "dial",
    "take another point on a run's curve, with no training",
    _takes("source", "RUN", "the folder of a finished run"),
    _takes("--share", "N", "the share of the fix to keep", type=float, required=True),
    _out("for a run's files at that point"),
    _switch("--overwrite", "replace another run in DIR"),
)
def dial(**options: Any) -> int:
    """Measures and exports a finished run at another strength."""
    from rdi_tf.jobs.run import dial

    return _show(dial(**options), options["out"])


@_command(
    "demo",
    "fix a small model on generated comments, in a few minutes",
    _takes("--out", "DIR", "default: runs/demo", default="runs/demo"),
    _takes("--backbone", "NAME", "default: ms-marco-MiniLM-L6"),
    _takes("--seed", "N", "default: 0", type=int, default=0),
    _switch("--overwrite", "replace an earlier run in DIR"),
)
def demo(**options: Any) -> int:
    """Fixes a model that was trained on biased, generated comments, and serves it."""
    from rdi_tf.jobs.demo import demo

    outcome = demo(**options)
    print("\nSynthetic data: these figures say nothing about real comments.")
    _show_fix(outcome, options["out"])
    return 0  # Nobody ships this model.


@_command(
    "coref run",
    "train a pair classifier, fix its gender bias, evaluate and export",
    settings=CorefSettings,
)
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


@_command(
    "export",
    "write a model for TF Serving, Transformers or ONNX Runtime",
    _takes("model", "MODEL", "a run's folder, a .keras file or a Hugging Face classifier"),
    _out("for the export"),
    settings=ExportSettings,
)
def export(model: str, out: str, **options: Any) -> int:
    """Prints what was written. Returns 1 if a quantised model fails its gate."""
    from rdi_tf.jobs.export import export

    done = export(model, out, ExportSettings(**options))
    last = f"Wrote {done.path}, with the threshold {done.threshold:.6g}."
    lines = [done.report, *done.notes, last if done.path else "Nothing was written."]
    print(*filter(None, lines), sep="\n")
    return 0 if done.path else 1


@_command(
    "predict",
    "add a score to each row of a file",
    _takes("model", "MODEL", MODEL_HELP),
    _takes("source", "FILE", "comments to score"),
    _out(".csv, .tsv, .jsonl or .parquet", "FILE"),
    settings=PredictSettings,
)
def predict(model: str, source: str, out: str, **options: Any) -> None:
    """Says how many rows were scored, and how many cells guarded."""
    from rdi_tf.jobs.predict import predict

    rows, guarded = predict(model, source, out, PredictSettings(**options))
    print(f"Scored {rows:,} rows: {out}")
    if guarded:
        print(
            f"{guarded:,} cells would act in a spreadsheet or a terminal, so formulas now start "
            "with ' and control characters are replaced. To keep them as they were, pass "
            "--verbatim or write .jsonl or .parquet."
        )


@_command(
    "fetch",
    "download a public data set, which FILE may then name",
    ("name", {"choices": [CIVIL_COMMENTS, DYNAHATE]}),
    _takes(
        "--url",
        "URL",
        "of a copy of the official archive or CSV, or its path",
        default=CIVIL_COMMENTS_URL,
    ),
    _takes(
        "--hatecheck-url",
        "URL",
        f"the same for HateCheck's test_suite_cases.csv, whose rows {DYNAHATE} leaves out",
    ),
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


@_command(
    "study",
    "compare methods over restarts; run it again to resume",
    _takes("config", "CONFIG", "a YAML file"),
    _out("where it is kept"),
    _takes("--workers", "N", "models trained at once; default: 1", type=int, default=1),
)
def study(**options: Any) -> None:
    """Prints the table and the verdict."""
    from rdi_tf.papers.study.study import study
    from rdi_tf.papers.study.suites import TASKS

    print(study(TASKS, **options))
    print(f"\nReport: {os.path.join(options['out'], 'report.html')}")
