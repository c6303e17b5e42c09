"""Decides whether a candidate may replace a baseline, from models, scores or a finished job."""

import contextlib
import dataclasses
import os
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
from rdi_tf.evaluation import gate as gating
from rdi_tf.evaluation.catalog import Name
from rdi_tf.evaluation.compare import comparison
from rdi_tf.evaluation.evaluation import SUMMARY, needs_review, without_comments, write_validations
from rdi_tf.evaluation.gate import FAIL, Basis, Decision, decide
from rdi_tf.evaluation.gate_config import rules_in
from rdi_tf.evaluation.report.answer import (
    START_REVIEW,
    Answer,
    NextStep,
    Reviewed,
    answer,
    in_folder,
    review_command,
)
from rdi_tf.evaluation.report.gate import FILES, as_html, write_decision
from rdi_tf.evaluation.results import by_label, read_results
from rdi_tf.evaluation.review import EFFECTS, POOL, Review
from rdi_tf.evaluation.review_sheets import SHEET
from rdi_tf.jobs.audit import ASSUMED, FORMAT_VERSION, WRITTEN, Audit
from rdi_tf.jobs.periods import read_labelled
from rdi_tf.jobs.resolve import could_be_model
from rdi_tf.jobs.run_folder import Run, kept_no_fix
from rdi_tf.jobs.settings import AuditSettings
from rdi_tf.storage import files, folders
from rdi_tf.storage.documents import read_record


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
) -> tuple[Decision, Answer]:
    """Compares two classifiers on comments, or two that a run or an audit measured.

    The arguments are the flags of `rdi-tf gate`. With no `confidence`, figures are held to their
    limits as they stand.

    Returns:
        The verdict, and the same in words.
    """
    if confidence is not None and not 0.5 < confidence < 1:
        raise InputError(f"--confidence is {confidence:g}; it must be above 0.5 and below 1.")
    if config is not None and not Path(config := files.local(config)).is_file():
        raise InputError(f"{config}: no such file.")

    measured = Path(files.local(source)) if source and files.is_folder(source) else None
    with contextlib.ExitStack() as stack:
        folder = None
        if out is not None:
            folder = stack.enter_context(folders.claimed(out, "audit", settings.overwrite))
            folders.check(folder, settings.overwrite)
            folders.refuse_inputs_inside(folder, [source, baseline, candidate], WRITTEN)
            if measured is None or measured.resolve() != folder.resolve():
                _remove_verdict(folder)
        if measured is not None:
            writing = AuditSettings(overwrite=settings.overwrite, no_tfma=settings.no_tfma)
            if score_column or settings != writing:
                raise InputError(
                    f"{source} is already measured, so it takes no flag for reading or measuring."
                )
            basis = stored_basis(measured, config, confidence, skip_small)
            return _gate_stored(
                str(source), measured, (baseline, candidate), basis, folder, not settings.no_tfma
            )
        rules = rules_in(config)
        audit = _audit(source, settings, baseline, candidate, score_column)
        if folder is not None:
            folders.create(folder)
        found = audit.measure(out or ".")
        _check_labels(found.metrics, settings)
        found = found.judged(
            rules, confidence=confidence, skip_small=skip_small, **audit.terms(found)
        )
        said = found.answer
        assert found.decision is not None
        assert said is not None
        _check_other_thresholds(found.decision, found.metrics, audit.at_other_thresholds(found))
        if folder is not None:
            audit.write(without_comments(found), folder)
        if not needs_review(found):
            return found.decision, said
        step = "To get the few comments that are worth labelling, pass --out."
        if folder is not None and out is not None:
            Review.of(found).save(folder)
            command, sheet = review_command(out), os.path.join(out, SHEET)
            step = f"To settle it, fill in the labels of {sheet}, and run: {command}"
        decision = dataclasses.replace(found.decision, notes=[*found.decision.notes, step])
        return decision, dataclasses.replace(said, next_step=None)


def _remove_verdict(folder: Path) -> None:
    """Removes an earlier gate's files, so that a gate that is refused leaves no pass behind."""
    stale = [*FILES, "report.html", SUMMARY] if (folder / "gate.json").exists() else []
    for path in [*(folder / name for name in stale), *folder.glob("tfma/*/validations.tfrecord")]:
        path.unlink(missing_ok=True)


def stored_basis(
    folder: Path,
    config: str | None = None,
    confidence: float | None = CONFIDENCE,
    skip_small: bool = False,
) -> Basis:
    """Reads what a folder's verdict rests on. A flag that is not at its default overrides it."""
    record, verdict = Run(folder).record, read_record(folder / "gate.json")
    audit = {} if record else read_record(folder / "audit.json")
    check_format_version(str(folder), audit.get("format_version", 1), FORMAT_VERSION)
    check_format_version(str(folder), verdict.get("format_version", 1), gating.FORMAT_VERSION)
    try:
        stored = verdict.get("basis") or audit.get("basis")
        basis = Basis.from_record(stored) if stored else Basis(unfixed=kept_no_fix(folder))
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: its stored limits are not as they were written.") from error
    # Earlier releases stored only the path of a job's config.
    if not (config or stored):
        config = record.get("settings", {}).get("config")
    if config and not Path(files.local(config)).is_file():
        lost = f"The limits of this run were in {config}, which is gone, so the default ones apply."
        basis, config = dataclasses.replace(basis, notes=[lost]), None
    return dataclasses.replace(
        basis,
        rules=rules_in(config) if config or not basis.rules.limits else basis.rules,
        confidence=basis.confidence if confidence == CONFIDENCE else confidence,
        skip_small=skip_small or basis.skip_small,
    )


def _gate_stored(
    address: str,
    folder: Path,
    sides: tuple[str | None, str | None],
    basis: Basis,
    out: Path | None,
    tfma: bool,
) -> tuple[Decision, Answer]:
    """Decides from the tables of a finished job. Any `out` gets the verdict, and no comments."""
    metrics, paired = _stored_table(folder / "metrics.csv"), folder / "changes.csv"
    changes = read_results(paired) if paired.is_file() else None
    models = list(metrics["model"].unique())
    pair = sides[0] or models[0], sides[1] or models[-1]
    if pair[0] == pair[1] or not set(pair) <= set(models):
        raise InputError(
            f"{folder} measured {quoted(models)}; --baseline and --candidate must be two of them."
        )
    if not (usual := pair == (models[0], models[-1])):  # These facts are of that pair alone.
        alike = basis.alike and set(pair) == {models[0], models[-1]}
        basis = dataclasses.replace(basis, alike=alike, changed={})
    decision = decide(metrics, changes, *pair, **vars(basis))
    if basis.assumed:
        others = [_stored_table(folder / f"{name}.csv") for name in ASSUMED]
        _check_other_thresholds(decision, metrics, others)
    reviewed, has_sheet = None, (folder / POOL).is_file()
    if usual and basis.reviewed and has_sheet:
        effects = pd.read_csv(folder / EFFECTS, converters={"identity": str})
        reviewed = Reviewed(effects, basis.reviewed, len(Review.load(folder).comments))
    said = answer(decision, comparison(metrics, changes, *pair), reviewed)
    if step := said.next_step:
        here = NextStep(in_folder(step.why, address), in_folder(step.command, address))
        said = dataclasses.replace(said, next_step=here if has_sheet else START_REVIEW)
    if out is not None:
        folders.create(out)
        write_decision(decision, said, out)
        page = "gate.html" if out.resolve() == folder.resolve() else "report.html"
        folders.write_text(out / page, as_html(decision, said, alone=True))
        if tfma:
            write_validations(decision, models, out)
    return decision, said


def _check_other_thresholds(
    decision: Decision, metrics: pd.DataFrame, others: Sequence[pd.DataFrame]
) -> None:
    """Refuses a pass that hangs on an assumed threshold, since at another the candidate fails.

    `others` are the audit's tables `ASSUMED`, if it has them.
    """
    if not (decision.passed and others):
        return
    main = next(iter(by_label(metrics).values()))
    slices = main[main["metric"].isin(["threshold", "accuracy"])]
    tables = pd.concat([slices, others[0]], ignore_index=True), others[1]
    pair, basis = (decision.baseline, decision.candidate), decision.basis
    again = decide(*tables, *pair, basis.rules, confidence=basis.confidence or CONFIDENCE)
    for check in again.having(FAIL):
        if check.measured and check.limit and (cut := Name.of(check.limit.metric).cut):
            raise InputError(
                f"the verdict depends on the threshold, which is not known. It passes at 0.5, but "
                f"at {cut}, on {check.where}, {check.cause}. Pass --threshold or --recall where "
                "the scores are measured."
            )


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
    """Refuses a label that was asked for and not measured, which an audit only notes."""
    measured = set(map(key, by_label(metrics)))
    further = (settings.label_columns or ())[1:]
    if lacking := [name for name in further if key(name) not in measured]:
        raise InputError(
            f"{quoted(lacking)} could not be measured: a label needs rows of both classes, and an "
            "output of each MODEL or a column SCORE_LABEL. Or leave it out of --label-columns."
        )


def _stored_table(path: Path) -> pd.DataFrame:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    if not {"low", "high"} <= set((table := read_results(path)).columns):
        raise InputError(f"{path}: the gate needs its columns low and high.")
    return table


_TABLES = (
    "csv", "tsv", "txt", "zip", "bz2", "xz", "zst", "zstd", "xlsx", "parquet", "jsonl", "tfrecord",
)  # fmt: skip


def could_be_scores(given: str) -> bool:
    """Whether `given` is named like a table, or is a file with no extension."""
    kind = file_format(given)
    is_table = kind in _TABLES or (not kind and Path(given).is_file())
    return is_table and not given.startswith(("http://", "https://"))


def names_of(paths: Sequence[str]) -> dict[str, str]:
    """What the results call each file: its own name, or its path if two have the same."""
    short = [PurePath(path).name for path in paths]
    names = short if len(set(map(key, short))) == len(short) else paths
    return dict(zip(paths, names, strict=True))


def joined_table(
    source: str | None, scores: Mapping[str, str], columns: Sequence[str], settings: AuditSettings
) -> Table:
    """One table, with each file's scores in a column that has the file's name.

    `scores` names the column of each file of scores. `source` is any file of comments apart from
    those, and may hold score `columns` itself. Labels and groups may be in any of the files, and
    must be the same wherever they are repeated.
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
