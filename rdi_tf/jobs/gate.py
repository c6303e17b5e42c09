"""Decides whether a candidate may replace a baseline."""

import dataclasses
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdi_tf.data.columns import Role, key, quoted
from rdi_tf.data.documents import read_record
from rdi_tf.data.tables import read_table
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.audit import FORMAT_VERSION, Audit, read_labelled
from rdi_tf.jobs.audit_settings import AuditSettings
from rdi_tf.jobs.classifiers import could_be_model

if TYPE_CHECKING:
    from rdi_tf.evaluation.gate import Failure


@dataclasses.dataclass(frozen=True)
class Decision:
    """What a gate found on the `slices` that it held."""

    baseline: str
    candidate: str
    thresholds: dict[str, float]
    slices: int
    failures: list["Failure"]
    skipped: list["Failure"]


def gate(
    source: Path,
    settings: AuditSettings,
    *,
    baseline: str | None,
    candidate: str | None,
    config: Path | None,
    out: Path | None,
    skip_small: bool,
) -> Decision:
    """Holds two classifiers on a file of comments, or two that a run or an audit measured."""
    if config is not None and not config.is_file():
        raise InputError(f"{config}: no such file.")
    if source.is_dir():
        if out is not None or settings != AuditSettings():
            raise InputError(
                f"{source} is already measured, so it takes only --baseline, --candidate, --config "
                "and --skip-small."
            )
        metrics = _stored_metrics(source)
        baseline, candidate = _pair(source, list(metrics["model"].unique()), baseline, candidate)
        rules = _rules(config)
    else:
        audit = _audit(source, settings, baseline, candidate, out)
        rules = _rules(config)
        with tempfile.TemporaryDirectory() as scratch:
            metrics = audit.write(out or Path(scratch)).metrics
        baseline, candidate = metrics["model"].unique()

    from rdi_tf.evaluation.gate import validate

    found, slices = validate(metrics, baseline, candidate, rules)
    skipped = [failure for failure in found if skip_small and failure.skippable]
    cuts = metrics[metrics["metric"] == "threshold"]
    thresholds = dict(zip(cuts["model"], cuts["value"], strict=True))
    failures = [failure for failure in found if failure not in skipped]
    return Decision(baseline, candidate, thresholds, slices, failures, skipped)


def _audit(
    source: Path,
    settings: AuditSettings,
    baseline: str | None,
    candidate: str | None,
    out: Path | None,
) -> Audit:
    if out is not None:
        run_folder.check(out, settings.overwrite)
    table = read_labelled(source, settings)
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
    table = read_table(folder / "metrics.csv", Role("metric", ("metric",))).frame
    try:
        value, n = table["value"].replace("", "nan").to_numpy(float), table["n"].to_numpy(np.int64)
        return table[["model", "identity", "intent", "metric"]].assign(value=value, n=n)
    except (KeyError, ValueError) as error:
        raise InputError(f"{folder}: its metrics.csv is not as it was written: {error}") from error


def _pair(
    folder: Path, names: list[str], baseline: str | None, candidate: str | None
) -> tuple[str, str]:
    pair = baseline or names[0], candidate or names[-1]
    if pair[0] == pair[1] or not set(pair) <= set(names):
        raise InputError(
            f"{folder} measured {quoted(names)}; --baseline and --candidate must be two of them."
        )
    return pair


def _rules(config: Path | None) -> Any:
    from rdi_tf.evaluation.gate_config import read_gate_config

    return read_gate_config(config)
