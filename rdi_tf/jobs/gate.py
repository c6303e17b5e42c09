"""Decides whether a candidate may replace a baseline, from models, scores or a finished job."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

import numpy as np
import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.comments import scored_table
from rdi_tf.data.join import join, matching_rows
from rdi_tf.data.opening import file_format
from rdi_tf.data.table import Reading, Role, Table, key, quoted, text_role
from rdi_tf.defaults import CONFIDENCE
from rdi_tf.errors import InputError, check_format_version
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.compare import comparison
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.evaluation.gate import FAIL, Decision, Rules, decide
from rdi_tf.evaluation.intervals import Resamples
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.report.gate import FILES, write_decision
from rdi_tf.evaluation.results import (
    ALL,
    by_label,
    changes_table,
    metrics_table,
    read_results,
    slices,
)
from rdi_tf.jobs.audit import FORMAT_VERSION, WRITTEN, Audit
from rdi_tf.jobs.periods import read_labelled, unread_flags
from rdi_tf.jobs.resolve import could_be_model
from rdi_tf.jobs.run_folder import Run, kept_no_fix
from rdi_tf.jobs.settings import AuditSettings
from rdi_tf.storage import files, folders
from rdi_tf.storage.documents import read_record

_ON_THRESHOLDS = ("A threshold of", "The threshold of")
_OTHER_THRESHOLDS = (0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95)


def gate(
    source: str | None,
    settings: AuditSettings,
    *,
    baseline: str | None,
    candidate: str | None,
    config: str | None,
    out: str | None,
    skip_small: bool,
    confidence: float | None = CONFIDENCE,
    score_column: Sequence[str] = (),
) -> Decision:
    """Compares two classifiers on labelled comments, or two that a run or an audit measured.

    The arguments are the flags of `rdi-tf gate`. With no `confidence`, figures are held to their
    limits as they stand.
    """
    if confidence is not None and not 0.5 < confidence < 1:
        raise InputError(f"--confidence is {confidence:g}; it must be above 0.5 and below 1.")
    if config is not None and not Path(config := files.local(config)).is_file():
        raise InputError(f"{config}: no such file.")

    with contextlib.ExitStack() as stack:
        folder = audit = None
        if out is not None:
            folder = stack.enter_context(folders.claimed(out, "audit", settings.overwrite))
            folders.check(folder, settings.overwrite)
            folders.refuse_inputs_inside(folder, [source, baseline, candidate], WRITTEN)
            for name in FILES:  # A gate that is refused must not leave an earlier pass behind.
                (folder / name).unlink(missing_ok=True)
        if source is not None and files.is_folder(source):
            writing = AuditSettings(overwrite=settings.overwrite, no_tfma=settings.no_tfma)
            if score_column or settings != writing:
                raise InputError(
                    f"{source} is already measured, so it takes no flag for reading or measuring."
                )
            measured = Path(files.local(source))
            metrics, changes = _stored_tables(measured)
            pair = _pair(source, list(metrics["model"].unique()), baseline, candidate)
            rules, notes = rules_in(config), []
        else:
            if out is None and settings.beam_options is None:  # Nobody would see TFMA's output.
                settings = dataclasses.replace(settings, no_tfma=True)
            audit = _audit(source, settings, baseline, candidate, score_column)
            rules = rules_in(config)
            measured = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
            evaluation = audit.write(measured, out)
            metrics, changes = evaluation.metrics, evaluation.changes
            _check_labels(metrics, settings)
            pair = _pair("", list(metrics["model"].unique()), None, None)
            notes = [note for note in evaluation.notes if note.startswith(_ON_THRESHOLDS)]
        decision = decide(
            metrics,
            changes,
            *pair,
            rules,
            confidence=confidence,
            skip_small=skip_small,
        )
        if audit is not None and _are_one_model(evaluation, *pair):
            decision = decision.between_equals()
        if audit is None and kept_no_fix(measured):
            decision = decision.with_no_fix()
        if decision.passed and audit is not None and audit.assumed:
            _check_other_thresholds(evaluation, audit.assumed, rules, confidence)
        notes = notes if settings.recall is None else [_recalls(metrics)]
        decision = dataclasses.replace(decision, notes=[*decision.notes, *notes])
        if folder is not None:
            table = comparison(metrics, changes, *pair)
            _write(decision, table, list(metrics["model"].unique()), measured, folder, settings)
    return decision


def _are_one_model(evaluation: Evaluation, old: str, new: str) -> bool:
    """Whether two models with one label have the same threshold, and score every row alike."""
    rows, cuts = evaluation.scored, evaluation.thresholds
    alike = rows is not None and np.array_equal(rows.scores[old], rows.scores[new])
    return alike and cuts[old] == cuts[new] and len(by_label(evaluation.metrics)) == 1


def _check_other_thresholds(
    evaluation: Evaluation, assumed: Sequence[str], rules: Rules, confidence: float | None
) -> None:
    """Refuses a pass that hangs on an assumed threshold, since at another the candidate fails."""
    rows = evaluation.scored
    assert rows is not None
    parts = list(slices(rows.members, rows.intent, ()))
    rates = Rules(rules.slices, [own for own in rules.limits if own.metric in rows.rates])
    exact = Resamples(np.arange(len(rows.positive)), 0, count=0)
    # The chance of a false alarm is shared among the thresholds.
    sure = 1 - (1 - (confidence or CONFIDENCE)) / len(_OTHER_THRESHOLDS)
    for cut in _OTHER_THRESHOLDS:
        cuts = evaluation.thresholds | dict.fromkeys(assumed, cut)
        measured = {
            n: measure(rows.scores[n], rows.positive, t, parts, exact) for n, t in cuts.items()
        }
        old, new = cuts
        tables = metrics_table(measured), changes_table(measured)
        failures = decide(*tables, old, new, rates, confidence=sure).having(FAIL)
        if failure := next((check for check in failures if check.measured), None):
            raise InputError(
                f"the verdict depends on the threshold, which is not known. It passes at 0.5, but "
                f"at {cut:g}, on {failure.where}, {failure.cause}. Pass --threshold or --recall."
            )


def gate_folder(folder: Path, config: str | None, choice: Choice | None) -> Decision:
    """Gates the first and last models that a job measured in `folder`, and writes the verdict.

    If the guard's `choice` kept no fix, the gate fails, although the two models are alike.
    """
    metrics, changes = read_results(folder / "metrics.csv"), read_results(folder / "changes.csv")
    old, new = _pair(str(folder), list(metrics["model"].unique()), None, None)
    decision = decide(metrics, changes, old, new, rules_in(config), confidence=CONFIDENCE)
    if choice is not None and not choice.met:
        decision = decision.with_no_fix()
    page = (folder / "report.html").read_text(encoding="utf-8")
    write_decision(decision, comparison(metrics, changes, old, new), folder, page)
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
        table = joined_table(source, scores, others, settings)
        sides = [names_of(list(scores)).get(side, side) for side in sides]
    elif source is None:
        raise InputError(
            "name a SOURCE, or a file of scores for each of --baseline and --candidate."
        )
    else:
        table = read_labelled(source, sides, settings)
        if settings.identity_columns is None and (groups := unread_flags(source, sides, settings)):
            raise InputError(
                f"{source}: {quoted(groups)} may mark groups, which the gate would not check. Name "
                "every group's column with --identity-columns."
            )
    if len(sides) < 2:
        raise InputError("name a score column or a model for both --baseline and --candidate.")
    names = list(table.frame.columns)
    columns = [side for side in sides if key(side) in map(key, names)]
    for side in (side for side in sides if side not in columns):
        if could_be_scores(side) and not side.endswith(".json"):
            raise InputError(f"{side}: to match its rows with {table.source}'s, pass --id-column.")
        if not could_be_model(side):
            raise InputError(
                f"{side!r} is neither a model nor a column of {table.source}, which has "
                f"{quoted(names)}."
            )
    return Audit(table, sides, columns, settings, for_gate=True)


def _score_files(
    source: str | None, sides: list[str], settings: AuditSettings, columns: Sequence[str]
) -> dict[str, str]:
    """The sides that are files of scores, each with its column."""
    paths = [side for side in sides if could_be_scores(side)]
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


def _stored_tables(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    if not Run(folder).record:
        record = read_record(folder / "audit.json")
        check_format_version(str(folder), record.get("format_version", 1), FORMAT_VERSION)
    if not (folder / "metrics.csv").is_file():
        raise InputError(f"{folder / 'metrics.csv'}: no such file.")
    metrics, changes = read_results(folder / "metrics.csv"), folder / "changes.csv"
    if not {"low", "high"} <= set(metrics.columns):
        raise InputError(f"{folder / 'metrics.csv'}: the gate needs its columns low and high.")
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


def rules_in(config: str | None) -> Rules:
    """Reads the limits of a gate's config, or the default ones."""
    from rdi_tf.evaluation.gate_config import read_gate_config, rules_of

    return rules_of(read_gate_config(None if config is None else Path(files.local(config))))


def _write(
    decision: Decision,
    table: pd.DataFrame,
    models: list[str],
    measured: Path,
    out: Path,
    settings: AuditSettings,
) -> None:
    """Puts the decision in `out`, with the report of the `measured` folder, which may be `out`."""
    from rdi_tf.evaluation.evaluation import folder_name
    from rdi_tf.evaluation.gate_config import write_validation

    folders.create(out)
    if not settings.no_tfma:
        for name in (decision.baseline, decision.candidate):
            write_validation(decision, out / "tfma" / folder_name(name, models.index(name) + 1))
    page = measured / "report.html"
    write_decision(
        decision, table, out, page.read_text(encoding="utf-8") if page.is_file() else None
    )


_TABLES = ("csv", "tsv", "txt", "zip", "bz2", "xz", "xlsx", "parquet", "jsonl", "tfrecord")


def could_be_scores(given: str) -> bool:
    """Whether `given` is named like a table."""
    return file_format(given) in _TABLES and not given.startswith(("http://", "https://"))


def names_of(paths: Sequence[str]) -> dict[str, str]:
    """What the results call each file: its own name, or its path if two have the same."""
    short = [PurePath(path).name for path in paths]
    return dict(
        zip(paths, short if len(set(map(key, short))) == len(short) else paths, strict=True)
    )


def joined_table(
    source: str | None, scores: Mapping[str, str], columns: Sequence[str], settings: AuditSettings
) -> Table:
    """One table, with each file's scores in a column that has the file's name.

    Labels and groups may be in any of the files, and must be the same wherever they are repeated.

    Args:
        source: A file of comments, if there is one apart from the scores.
        scores: Each file of scores, and its column.
        columns: Score columns that `source` may hold itself.
        settings: How to read them all.
    """
    assert settings.id_column is not None
    suffixes = ["", *(f"_{label}" for label in settings.label_columns or ())]
    wanted = {path: [column + suffix for suffix in suffixes] for path, column in scores.items()}
    no_text = settings.reading | {"text_column": ""}
    tables = {path: scored_table(path, wanted[path], **no_text) for path in scores}
    if source is None:
        text = text_role(settings.text_column).keys
        source = max(tables, key=lambda path: any(key(n) in text for n in tables[path].frame))
    own = [column + suffix for column in columns for suffix in suffixes]
    whole = scored_table(source, [*own, *wanted.get(source, ())], **settings.reading)
    whole = _without(whole, wanted.get(source, ()))
    for path, name in names_of(list(scores)).items():
        table = tables[path]
        present = {key(column): column for column in table.frame.columns}
        taken = {
            present[key(column)]: name + suffix
            for column, suffix in zip(wanted[path], suffixes, strict=True)
            if key(column) in present
        }
        if not taken:
            raise Role("score", (), scores[path]).missing(list(table.frame.columns), table.source)
        ours, theirs = (_facts(one, settings) for one in (whole, _without(table, wanted[path])))
        rows = matching_rows(whole, table, settings.id_column)
        for fact in (fact for fact in theirs if fact in ours):
            _check_same(whole, ours[fact], table, theirs[fact], rows)
        taken |= {column: column for fact, column in theirs.items() if fact not in ours}
        whole = join(whole, table, settings.id_column, taken)
    return whole


def _without(table: Table, columns: Sequence[str]) -> Table:
    unwanted = [name for name in table.frame.columns if key(name) in map(key, columns)]
    return dataclasses.replace(table, frame=table.frame.drop(columns=unwanted))


def _facts(table: Table, settings: AuditSettings) -> dict[str, str]:
    """The columns of labels, groups and intent, by a name that does not depend on the file."""
    reading = Reading(**settings.reading)
    used = set(map(key, reading.columns)) - {key(settings.id_column), "split"}
    label = reading.labels[0].keys
    return {"" if key(n) in label else key(n): n for n in table.frame.columns if key(n) in used}


def _check_same(left: Table, own: str, right: Table, other: str, rows: np.ndarray) -> None:
    first, second = _comparable(left.frame[own]), _comparable(right.frame[other])[rows]
    if (differs := first != second).any():
        at = int(np.argmax(differs))
        cause = (
            f"differs from {left.place(at)}, which has the same id. {differs.sum():,} of "
            f"{len(rows):,} rows differ, and both files must describe the same comments"
        )
        raise cells.cell_error(right, other, int(rows[at]), cause)


def _comparable(column: pd.Series) -> np.ndarray:
    """Cells in a form that no file format changes: `1`, `1.0` and `True` are equal."""
    given = column.astype(object).where(column.notna(), "")
    words = given.map(lambda cell: str(cell).strip().lower())
    numbers = pd.to_numeric(words.replace({"true": "1", "false": "0"}), errors="coerce").round(6)
    return words.where(numbers.isna(), numbers).to_numpy(object)
