"""Works out which limits can be checked, checks them on every label, and gives the verdict."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
import scipy.special

from rdi_tf.data.table import quoted
from rdi_tf.defaults import CONFIDENCE
from rdi_tf.errors import InputError
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import MISSES, Name
from rdi_tf.evaluation.compare import caveats, comparison
from rdi_tf.evaluation.gate.case import Policy
from rdi_tf.evaluation.gate.decision import CANNOT_TELL, FAIL, PASS, Basis, Check, Decision
from rdi_tf.evaluation.gate.limits import Rules, renamed
from rdi_tf.evaluation.gate.pairing import cases_of
from rdi_tf.evaluation.metrics import SUMMARIES, left_out
from rdi_tf.evaluation.results import by_label


def decide(
    metrics: pd.DataFrame,
    changes: pd.DataFrame | None,
    baseline: str,
    candidate: str,
    rules: Rules,
    *,
    confidence: float | None = None,
    **facts: Any,
) -> Decision:
    """Checks every label in the tables of `metrics.csv` and `changes.csv`.

    `rules`, `confidence` and `facts` are the fields of `Basis`.
    """
    basis = Basis(rules, confidence, **facts)
    refuse_unread(basis.unread)
    table = comparison(metrics, changes, baseline, candidate)
    labels = {str(label): rows for label, rows in table.groupby("label", sort=False)}
    main = next(iter(labels.values()))
    measured = set(main.loc[main["missing"] == "", "metric"])
    labelled = bool(measured & {"accuracy", MISSES})
    rules, unchecked, missing = _in_force(basis, measured, labelled)
    cases, limited, notes = [], {limit.row_metric for limit in rules.limits}, []
    if unchecked:
        only_labels = not labelled and set(unchecked) <= catalog.NEED_LABELS
        cause = "With no labels" if only_labels else "For want of labels or of a model to ask"
        notes.append(f"{cause}, these were not checked: {', '.join(unchecked)}.")
    for label, rows in labels.items():
        unmeasured = (set(main["metric"]) - set(rows["metric"])) & limited
        own, absent = cases_of(label, rows, rules)
        cases += [case for case in own if case.limit.row_metric not in unmeasured]
        missing += absent
        said = [left_out(by_label(metrics)[label], [name for name in SUMMARIES if name in limited])]
        said += [
            f"{name} is measured on the main label only."
            for name in sorted(unmeasured)
            if Name.of(name) == Name(name) and name not in catalog.OPTIONAL
        ]
        notes += [f"label={label}: {note}" if label else note for note in said if note]
    if confidence is not None and not basis.reviewed:
        notes += caveats(metrics, changes, baseline, candidate)

    doubt = 1 - (confidence or CONFIDENCE)
    # Two limits on the same misses are one test.
    tests = max(sum(not (math.isnan(case.harm.low) or case.points) for case in cases), 1)
    z_fail, z_pass = (float(-scipy.special.ndtri(tail)) for tail in (doubt / tests, doubt))
    policy = Policy(confidence is not None, basis.skip_small, bool(basis.reviewed), z_fail, z_pass)
    checks = [case.check(policy, candidate) for case in cases] + missing
    checks = checks or [Check("", {}, None, FAIL, "missing: nothing that has a limit was measured")]
    if basis.alike:
        checks = [_between_equals(check) for check in checks]
        notes.append("The two have the same score on every row, so they are taken to be one model.")
    if basis.unfixed:
        cause = "the guard kept none of the fix, so nothing changed"
        checks.insert(0, Check("", {}, None, FAIL, cause))
    cut = main[main["metric"] == "threshold"].iloc[0]
    thresholds = {baseline: float(cut["before"]), candidate: float(cut["after"])}
    slices = len({tuple(case.part.items()) for case in cases})
    notes += basis.notes
    return Decision(
        baseline, candidate, thresholds, slices, checks, basis, notes, labelled, unchecked
    )


def refuse_unread(columns: Sequence[str]) -> None:
    """Refuses to judge comments whose `columns` may mark groups that nothing has measured."""
    if columns:
        raise InputError(
            f"{quoted(columns)} may mark groups, which the gate would not check. Where the "
            "comments are read, name every group's column with --identity-columns, or pass it '' "
            "to find groups by their terms."
        )


def _in_force(
    basis: Basis, measured: set[str], labelled: bool
) -> tuple[Rules, list[str], list[Check]]:
    """Sorts the limits by whether they can be checked.

    Returns:
        The rules with one limit for each measured name, the metrics of the other limits, and a
        check that blocks the candidate if any of those is too important to go without.
    """
    # With no labels, the tests on real abuse stand in for the error rates.
    excused = labelled or bool(catalog.variants(catalog.DISGUISES, measured))
    kept, unchecked, needed = [], set(), set()
    for limit in basis.rules.limits:
        if basis.reviewed and limit.metric == catalog.FLAGS and not limit.own:
            continue  # It stood in for the false flags, which are now known.
        if names := catalog.variants(limit.row_metric, sorted(measured)):
            kept += [dataclasses.replace(limit, metric=renamed(n, limit.base)) for n in names]
        elif limit.base in catalog.NEED_LABELS and (basis.reviewed or not labelled):
            unchecked.add(limit.metric)
            needed |= {limit.metric} if limit.own or not excused else set()
        elif limit.metric in catalog.OPTIONAL and not limit.own:
            unchecked |= {limit.metric} & catalog.ABUSE_TESTS
        elif limit.metric not in catalog.OF_OTHER_LABELS:
            kept.append(limit)  # Unless it is `ROWS`, it fails as missing.
    slices = basis.rules.slices
    if not labelled and all(limit.only is not None for limit in kept):
        slices = [spec for spec in slices if None not in spec.values()]
    cause = f"not checked: the limits on {', '.join(sorted(needed))} need labelled comments"
    blocking = [Check("", {}, None, CANNOT_TELL, cause)] if needed else []
    return Rules(slices, kept), sorted(unchecked), blocking


def _between_equals(check: Check) -> Check:
    """Passes a change of 0 that was left to chance, since a model cannot differ from itself."""
    limit = check.limit
    allows_none = limit and limit.kind != "value" and limit.bound * (2 * limit.at_most - 1) >= 0
    unchanged = check.measured and check.baseline == check.candidate
    if check.outcome == CANNOT_TELL and allows_none and unchanged:
        return dataclasses.replace(check, outcome=PASS, rows_needed=None)
    return check
