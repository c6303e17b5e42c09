"""Decides whether a candidate may replace a baseline."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from rdi_tf.data.columns import key, quoted
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.metrics.decision import Decision, Rules
from rdi_tf.metrics.gating import decide
from rdi_tf.metrics.results import by_label, read_results
from rdi_tf.metrics.slices import ALL
from rdi_tf.reports.gate import write_decision
from rdi_tf.storage import files, output_folder
from rdi_tf.storage.documents import read_record
from rdi_tf.workflows import gate_files
from rdi_tf.workflows.audit import FORMAT_VERSION, Audit, read_labelled
from rdi_tf.workflows.audit_settings import AuditSettings
from rdi_tf.workflows.classifiers import could_be_model


def gate(
    source: str | None,
    settings: AuditSettings,
    *,
    baseline: str | None,
    candidate: str | None,
    config: str | None,
    out: str | None,
    skip_small: bool,
    confidence: float | None = None,
    strict: bool = False,
    score_column: Sequence[str] = (),
) -> Decision:
    """Compares two classifiers on labelled comments, or two that a run or an audit measured.

    The arguments are the flags of `rdi-tf gate`.
    """
    if confidence is not None and not 0.5 < confidence < 1:
        raise InputError(f"--confidence is {confidence:g}; it must be above 0.5 and below 1.")
    if strict and confidence is None:
        raise InputError("--strict says what to do if --confidence cannot tell; pass both.")
    path = None if config is None else Path(files.local(config))
    if path is not None and not path.is_file():
        raise InputError(f"{config}: no such file.")

    with contextlib.ExitStack() as stack:
        folder = None
        if out is not None:
            folder = stack.enter_context(output_folder.claimed(out, "audit"))
            output_folder.check(folder, settings.overwrite)
        if source is not None and files.is_folder(source):
            writing = AuditSettings(overwrite=settings.overwrite, no_tfma=settings.no_tfma)
            if score_column or settings != writing:
                raise InputError(
                    f"{source} is already measured, so it takes no flag for reading or measuring."
                )
            measured = Path(files.local(source))
            metrics, changes = _stored_tables(measured, needs_intervals=confidence is not None)
            pair = _pair(source, list(metrics["model"].unique()), baseline, candidate)
            rules = _rules(path)
        else:
            if out is None and settings.beam_options is None:  # Nobody would see TFMA's output.
                settings = dataclasses.replace(settings, no_tfma=True)
            audit = _audit(source, settings, baseline, candidate, score_column)
            rules = _rules(path)
            measured = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            evaluation = audit.write(measured, out)
            metrics, changes = evaluation.metrics, evaluation.changes
            _check_labels(metrics, settings)
            pair = _pair("", list(metrics["model"].unique()), None, None)
        decision = decide(
            metrics,
            changes,
            *pair,
            rules,
            confidence=confidence,
            skip_small=skip_small,
            strict=strict,
        )
        if settings.recall is not None:
            decision = dataclasses.replace(decision, notes=[*decision.notes, _recalls(metrics)])
        if folder is not None:
            _write(decision, list(metrics["model"].unique()), measured, folder, settings)
    return decision


def _audit(
    source: str | None,
    settings: AuditSettings,
    baseline: str | None,
    candidate: str | None,
    score_column: Sequence[str],
) -> Audit:
    sides = [*filter(None, (baseline, candidate))]
    scores = _score_files(source, sides, settings, score_column)
    if scores:
        others = [side for side in sides if side not in scores]
        table = gate_files.joined_table(source, scores, others, settings)
        sides = [gate_files.names_of(list(scores)).get(side, side) for side in sides]
    elif source is None:
        raise InputError(
            "name a SOURCE, or a file of scores for each of --baseline and --candidate."
        )
    else:
        table = read_labelled(source, sides, settings)
    if len(sides) < 2:
        raise InputError("name a score column or a model for both --baseline and --candidate.")
    names = list(table.frame.columns)
    columns = [side for side in sides if key(side) in map(key, names)]
    for side in (side for side in sides if side not in columns):
        if gate_files.could_be_scores(side) and not side.endswith(".json"):
            raise InputError(f"{side}: to match its rows with {table.source}'s, pass --id-column.")
        if not could_be_model(side):
            raise InputError(
                f"{side!r} is neither a model nor a column of {table.source}, which has "
                f"{quoted(names)}."
            )
    return Audit(table, sides, columns, settings)


def _score_files(
    source: str | None, sides: list[str], settings: AuditSettings, columns: Sequence[str]
) -> dict[str, str]:
    """The sides that are files of scores, each with its column."""
    paths = [side for side in sides if gate_files.could_be_scores(side)]
    if source is not None:  # Then a .json describes a MODEL, and with no id a name is a column's.
        paths = [path for path in paths if settings.id_column and not path.endswith(".json")]
    if paths and settings.id_column is None:
        raise InputError("to match the rows of files of scores, name their ids with --id-column.")
    if len(set(paths)) < len(paths):
        raise InputError(f"{paths[0]} is named twice. To compare its columns, give it as SOURCE.")
    if len(columns) > len(paths):
        raise InputError("--score-column takes one name, or one for each file of scores.")
    return {path: columns[i % len(columns)] if columns else "score" for i, path in enumerate(paths)}


def _check_labels(metrics: pd.DataFrame, settings: AuditSettings) -> None:
    """An audit may pass over a label that it cannot measure. A gate may not."""
    measured = set(map(key, by_label(metrics)))
    if lacking := [
        name for name in (settings.label_columns or ())[1:] if key(name) not in measured
    ]:
        raise InputError(
            f"{quoted(lacking)} could not be measured: a label needs rows of both classes, and an "
            "output of each MODEL or a column SCORE_LABEL. Or leave it out of --label-columns."
        )


def _recalls(metrics: pd.DataFrame) -> str:
    """Tied scores can keep a model far from the recall that was asked for."""
    main = next(iter(by_label(metrics).values()))
    missed = main.query(f"metric == 'false_negative_rate' and identity == intent == '{ALL}'")
    reached = zip(missed["model"], 1 - missed["value"], strict=True)
    return f"Recall reached: {', '.join(f'{name} {recall:.1%}' for name, recall in reached)}."


def _stored_tables(folder: Path, needs_intervals: bool) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    record = read_record(folder / "audit.json")
    check_format_version(str(folder), record.get("format_version", 1), FORMAT_VERSION)
    if not (folder / "metrics.csv").is_file():
        raise InputError(f"{folder / 'metrics.csv'}: no such file.")
    metrics, changes = read_results(folder / "metrics.csv"), folder / "changes.csv"
    if needs_intervals and not {"low", "high"} <= set(metrics.columns):
        raise InputError(f"{folder / 'metrics.csv'}: --confidence needs its columns low and high.")
    return metrics, read_results(changes) if changes.is_file() else None


def _pair(
    folder: str, names: list[str], baseline: str | None, candidate: str | None
) -> tuple[str, str]:
    pair = baseline or names[0], candidate or names[-1]
    if pair[0] == pair[1] or not set(pair) <= set(names):
        raise InputError(
            f"{folder} measured {quoted(names)}; --baseline and --candidate must be two of them."
        )
    return pair


def _rules(config: Path | None) -> Rules:
    from rdi_tf.tfma.gate_config import read_gate_config, rules_of

    return rules_of(read_gate_config(config))


def _write(
    decision: Decision, models: list[str], measured: Path, out: Path, settings: AuditSettings
) -> None:
    """Puts the decision in `out`, with the report of the `measured` folder, which may be `out`."""
    from rdi_tf.evaluation.writing import folder_name
    from rdi_tf.tfma.gate import write_validation

    output_folder.create(out)
    if not settings.no_tfma:
        for name in (decision.baseline, decision.candidate):
            write_validation(decision, out / "tfma" / folder_name(name, models.index(name) + 1))
    page = measured / "report.html"
    write_decision(decision, out, page.read_text(encoding="utf-8") if page.is_file() else None)
