"""Decides whether a candidate may replace a baseline."""

import dataclasses
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from rdi_tf.data.columns import key, quoted
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.metrics.results import read_results
from rdi_tf.storage import files, output_folder
from rdi_tf.storage.documents import read_record
from rdi_tf.workflows.audit import FORMAT_VERSION, Audit, read_labelled
from rdi_tf.workflows.audit_settings import AuditSettings
from rdi_tf.workflows.classifiers import could_be_model

if TYPE_CHECKING:
    from rdi_tf.tfma.gate import Failure


@dataclasses.dataclass(frozen=True)
class Decision:
    """What a gate found on the `slices` that it checked."""

    baseline: str
    candidate: str
    thresholds: dict[str, float]
    slices: int
    failures: list["Failure"]
    skipped: list["Failure"]


def gate(
    source: str,
    settings: AuditSettings,
    *,
    baseline: str | None,
    candidate: str | None,
    config: str | None,
    out: str | None,
    skip_small: bool,
) -> Decision:
    """Compares two classifiers on a file of comments, or two that a run or an audit measured."""
    path = None if config is None else Path(files.local(config))
    if path is not None and not path.is_file():
        raise InputError(f"{config}: no such file.")
    if files.is_folder(source):
        if out is not None or settings != AuditSettings():
            raise InputError(
                f"{source} is already measured, so it takes only --baseline, --candidate, --config "
                "and --skip-small."
            )
        metrics = _stored_metrics(Path(files.local(source)))
        baseline, candidate = _pair(source, list(metrics["model"].unique()), baseline, candidate)
        rules = _rules(path)
    else:
        with (
            tempfile.TemporaryDirectory() as scratch,
            output_folder.claimed(out or scratch, "audit") as folder,
        ):
            output_folder.check(folder, settings.overwrite)
            audit = _audit(source, settings, baseline, candidate)
            rules = _rules(path)
            metrics = audit.write(folder).metrics
        baseline, candidate = metrics["model"].unique()

    from rdi_tf.tfma.gate import validate

    found, slices = validate(metrics, baseline, candidate, rules)
    skipped = [failure for failure in found if skip_small and failure.skippable]
    cuts = metrics[metrics["metric"] == "threshold"]
    thresholds = dict(zip(cuts["model"], cuts["value"], strict=True))
    failures = [failure for failure in found if failure not in skipped]
    return Decision(baseline, candidate, thresholds, slices, failures, skipped)


def _audit(
    source: str,
    settings: AuditSettings,
    baseline: str | None,
    candidate: str | None,
) -> Audit:
    table = read_labelled(source, [*filter(None, (baseline, candidate))], settings)
    if not baseline or not candidate:
        raise InputError("name a score column or a model for both --baseline and --candidate.")
    names = list(table.frame.columns)
    columns = [given for given in (baseline, candidate) if key(given) in map(key, names)]
    for given in (baseline, candidate):
        if given not in columns and not could_be_model(given):
            raise InputError(
                f"{given!r} is neither a model nor a column of {source}, which has {quoted(names)}."
            )
    return Audit(table, [baseline, candidate], columns, settings)


def _stored_metrics(folder: Path) -> pd.DataFrame:
    record = read_record(folder / "audit.json")
    check_format_version(str(folder), record.get("format_version", 1), FORMAT_VERSION)
    if not (folder / "metrics.csv").is_file():
        raise InputError(f"{folder / 'metrics.csv'}: no such file.")
    return read_results(folder / "metrics.csv")


def _pair(
    folder: str, names: list[str], baseline: str | None, candidate: str | None
) -> tuple[str, str]:
    pair = baseline or names[0], candidate or names[-1]
    if pair[0] == pair[1] or not set(pair) <= set(names):
        raise InputError(
            f"{folder} measured {quoted(names)}; --baseline and --candidate must be two of them."
        )
    return pair


def _rules(config: Path | None) -> Any:
    from rdi_tf.tfma.gate_config import read_gate_config

    return read_gate_config(config)
