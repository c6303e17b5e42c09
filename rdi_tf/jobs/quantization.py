"""Gates a quantised export against the full one."""

import dataclasses
from pathlib import Path

import pandas as pd

from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.data.comments import read_comments
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.results import by_label, read_results
from rdi_tf.evaluation.slices import ALL, is_intersection
from rdi_tf.jobs.gate import gate
from rdi_tf.jobs.settings import AuditSettings, ExportSettings
from rdi_tf.storage import files

_SHOWN = ("auc", "false_positive_rate", "false_negative_rate", "swap_gap")


@dataclasses.dataclass(frozen=True)
class Comparison:
    """Whether the small model passed, a `report` of that in Markdown, and both models' metrics."""

    passed: bool
    report: str
    metrics: pd.DataFrame


def check_inputs(settings: ExportSettings) -> None:
    """Refuses a bad `--test` or `--config` before the model is converted."""
    intents = load_templates(
        settings.templates, language=settings.language, terms=settings.terms
    ).intents
    read_comments(settings.test, intents=intents, **settings.reading).check_both_classes()

    from rdi_tf.evaluation.gate_config import read_gate_config

    read_gate_config(_config(settings))


def compare(full: Path, small: Path, settings: ExportSettings, scratch: Path) -> Comparison:
    """Audits the two ONNX folders on `settings.test`, in the empty folder `scratch`."""
    decision = gate(
        str(settings.test),
        AuditSettings(no_tfma=True, **settings.changed_reading),
        baseline=str(full),
        candidate=str(small),
        config=str(_config(settings)),
        out=str(scratch),
        skip_small=True,
    )
    metrics = read_results(scratch / "metrics.csv")
    main = next(iter(by_label(metrics).values()))
    main = main[(main["intent"] == ALL) & ~is_intersection(main["identity"])]
    values = main.set_index(["identity", "metric", "model"])["value"]
    rows = [
        (identity, n, [[values.get((identity, m, f.name)) for f in (full, small)] for m in _SHOWN])
        for identity, n in main[main["metric"] == "accuracy"][["identity", "n"]]
        .drop_duplicates()
        .to_numpy()
    ]
    report = render(
        "jobs/quantization.md.jinja",
        decision=decision,
        rows=[(identity, n, [_change(*pair) for pair in pairs]) for identity, n, pairs in rows],
    )
    return Comparison(decision.passed, report.strip(), metrics)


def _config(settings: ExportSettings) -> Path:
    from rdi_tf.evaluation.tfma import FOLDER

    return Path(files.local(settings.config or FOLDER / "quantization.pbtxt"))


def _change(before: float | None, after: float | None) -> str:
    if before is None or after is None or pd.isna(after - before):
        return "not enough data"
    return f"{after:.4f} ({after - before:+.4f})"
