"""Holds a candidate's figures to limits, as they stand or with regard to chance.

With a confidence, a check fails if its limit is broken beyond chance, by Bonferroni's correction
over all the checks. Otherwise it passes if twice the limit is ruled out, and else it cannot tell.
"""

import dataclasses
import functools
import math
from collections.abc import Mapping
from typing import Any

import pandas as pd
import scipy.special

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.compare import Comparison, Figure, Key, is_share
from rdi_tf.evaluation.decision import (
    CANNOT_TELL,
    FAIL,
    PASS,
    ROWS,
    SKIPPED,
    Check,
    Decision,
    Limit,
    Rules,
    SliceSpec,
)
from rdi_tf.evaluation.intervals import Z
from rdi_tf.evaluation.metrics import MIN_ROWS_PER_CLASS, SUMMARIES, left_out
from rdi_tf.evaluation.results import by_label
from rdi_tf.evaluation.slices import ALL

_USUAL_CONFIDENCE = 0.95  # With none given, what "within chance" and "beyond doubt" mean.
_ROUNDING = 1e-12  # 0.12 - 0.1 is not quite 0.02.
_MARGIN = 0.01  # Stands in for "twice the limit" where a limit allows no harm, or bounds a value.


@dataclasses.dataclass(frozen=True)
class _Policy:
    """How to judge. A failure needs `sure` standard errors, and a pass `clear`."""

    weighs: bool
    skip_small: bool
    sure: float
    clear: float


def decide(
    metrics: pd.DataFrame,
    changes: pd.DataFrame | None,
    baseline: str,
    candidate: str,
    rules: Rules,
    *,
    confidence: float | None = None,
    skip_small: bool = False,
    strict: bool = False,
) -> Decision:
    """Checks every label in the tables of `metrics.csv` and `changes.csv`."""
    tables, paired = by_label(metrics), {} if changes is None else by_label(changes)
    pairs = {
        label: Comparison(table, paired.get(label), baseline, candidate)
        for label, table in tables.items()
    }
    main = next(iter(pairs.values()))
    cases, missing, notes = [], [], []
    for label, pair in pairs.items():
        limited = {limit.metric for limit in rules.limits}
        unmeasured = (main.metrics - pair.metrics) & limited
        own, absent = _cases(label, pair, rules)
        cases += [case for case in own if case.limit.metric not in unmeasured]
        missing += absent
        said = [left_out(tables[label], [metric for metric in SUMMARIES if metric in limited])]
        said += [f"{metric} is measured on the main label only." for metric in sorted(unmeasured)]
        notes += [f"label={label}: {note}" if label else note for note in said if note]
    if confidence is not None and not main.paired:
        notes.append(
            f"{candidate} was not compared with {baseline} row by row, so chance is overstated. "
            "For a sharper test, audit the two alone."
        )
    if confidence is not None and main.is_dated:
        notes.append(
            "An earlier release stored these intervals. Those of a small group's AUC, the worst "
            "group and the spread are too narrow: to rely on them, audit the models again."
        )

    doubt = 1 - (confidence or _USUAL_CONFIDENCE)
    tests = max(sum(not math.isnan(case.harm.low) for case in cases), 1)
    sure, clear = (float(-scipy.special.ndtri(tail)) for tail in (doubt / tests, doubt))
    policy = _Policy(confidence is not None, skip_small, sure, clear)
    checks = [case.check(policy, baseline, candidate) for case in cases] + missing
    thresholds = {
        model: figures[ALL, ALL, "threshold"].value
        for model, figures in ((baseline, main.before), (candidate, main.after))
    }
    slices = len({tuple(case.part.items()) for case in cases})
    return Decision(baseline, candidate, thresholds, slices, checks, confidence, strict, notes)


def _cases(label: str, pair: Comparison, rules: Rules) -> tuple[list["_Case"], list[Check]]:
    """Each limit on each slice, and a failure for each spec that matches no slice."""
    specs = [*rules.slices, *(limit.only for limit in rules.limits if limit.only is not None)]
    cases, unmet = [], {tuple(spec.items()): spec for spec in specs}
    for part, is_intersection in pair.slices():
        met = [spec for spec in specs if _matches(spec, part)]
        met = [spec for spec in met if not is_intersection or spec["identity"] is not None]
        if not met:
            continue
        unmet = {key: spec for key, spec in unmet.items() if spec not in met}
        required = any(None not in spec.values() for spec in met)
        tightest: dict[Any, Limit] = {}
        for limit in rules.limits:
            if limit.only is None or _matches(limit.only, part):
                kind = limit.metric, limit.kind, limit.at_most
                both = (limit, tightest.get(kind, limit))
                tightest[kind] = (min if limit.at_most else max)(both, key=lambda one: one.bound)
        cases += [_Case(label, part, limit, pair, required) for limit in tightest.values()]
    wanted = ({name: value or "*" for name, value in spec.items()} for spec in unmet.values())
    cause = "missing: the data has no such slice"
    return cases, [Check(label, part, None, FAIL, cause) for part in wanted]


def _matches(spec: SliceSpec, part: Mapping[str, str]) -> bool:
    return set(spec) == set(part) and all(spec[name] in (None, part[name]) for name in spec)


@dataclasses.dataclass(frozen=True)
class _Case:
    """One limit on one slice. It is `required` if the config gives the slice no wildcard."""

    label: str
    part: Mapping[str, str]
    limit: Limit
    pair: Comparison
    required: bool

    @property
    def key(self) -> Key:
        return self.part.get("identity", ALL), self.part.get("intent", ALL), self.limit.metric

    @functools.cached_property
    def harm(self) -> Figure:
        """What the limit bounds, with the sign that makes more of it worse."""
        if self.limit.kind == "value":
            figure = self.pair.after.get(self.key, Figure())
        else:
            figure = self.pair.change(self.key)
        return figure if self.limit.at_most else -figure

    def allowed(self, z: float = 0) -> float:
        """The most `harm` that the limit allows, if the baseline may be off by `z` errors."""
        bound = self.limit.bound if self.limit.at_most else -self.limit.bound
        if self.limit.kind != "relative":
            return bound
        before = self.pair.before.get(self.key, Figure())
        if z and math.isnan(before.value) and is_share(self.limit.metric):
            return max(bound, 0)  # A rate that was too small to store is at most 1.
        values = [before.value, *([before.below(z), before.above(z)] if z else [])]
        return max(bound * abs(value) for value in values)

    @property
    def margin(self) -> float:
        """How far past the limit a harm must be for the gate to promise to catch it."""
        return self.allowed() if self.limit.kind != "value" and self.allowed() > 0 else _MARGIN

    def check(self, policy: _Policy, baseline: str, candidate: str) -> Check:
        before, after = (side.get(self.key) for side in (self.pair.before, self.pair.after))
        made = functools.partial(Check, self.label, self.part, self.limit)
        if after is None or (before is None and self.limit.kind != "value"):
            model = candidate if after is None else baseline
            return made(FAIL, f"missing: {self.limit.metric} is not measured here for {model}")
        before = before or Figure()
        least, most = self.harm.below(policy.sure), self.harm.above(policy.clear)
        bounded = self.harm if self.limit.at_most else -self.harm
        low, high = bounded.below(policy.sure), bounded.above(policy.sure)
        made = functools.partial(
            made, baseline=before.value, candidate=after.value, rows=after.n, low=low, high=high
        )
        beyond_doubt = least > self.allowed(policy.sure)
        known = not math.isnan(self.harm.value + after.value)
        if not known or (after.n < MIN_ROWS and self.limit.metric != ROWS):
            if beyond_doubt:
                cause = f"{self._words()}. On only {after.n} rows, that is still beyond doubt"
                return made(FAIL, cause, measured=True)
            return made(**self._too_small(policy, after.n))

        crossed = self.harm.value > self.allowed() + _ROUNDING
        if math.isnan(least):
            return made(FAIL if crossed else PASS, self._words(), measured=True)
        fails = crossed and (beyond_doubt or not policy.weighs)
        made = functools.partial(made, measured=True, within_chance=crossed and not beyond_doubt)
        if fails or not policy.weighs or most < self.allowed() + self.margin:
            return made(FAIL if fails else PASS, self._words())
        return made(CANNOT_TELL, self._words(), rows_needed=self._rows_needed(policy))

    def _too_small(self, policy: _Policy, rows: int) -> dict[str, Any]:
        metric = self.limit.metric
        need = f", {MIN_ROWS_PER_CLASS} of each class" if metric.endswith("auc") else ""
        cause = f"too small: {metric} has {rows} rows and needs {MIN_ROWS}{need}"
        found = {"cause": cause, "skippable": not self.required}
        if policy.skip_small and not self.required:
            return found | {"outcome": SKIPPED}
        if not policy.weighs or (self.required and self.part):
            return found | {"outcome": FAIL}
        overall = dataclasses.replace(self, part={})  # Its own rows are too few to extrapolate.
        return found | {"outcome": CANNOT_TELL, "rows_needed": overall._rows_needed(policy)}

    def _rows_needed(self, policy: _Policy) -> int | None:
        """The rows at which a harm of limit plus margin lies `sure + clear` errors from it."""
        harm = self.harm
        variance = harm.n * ((harm.high - harm.low) / 2 / Z) ** 2
        if is_share(self.limit.metric):  # More harm is more changed rows, and so more noise.
            variance += max(self.allowed() + self.margin - harm.value, 0)
        rows = variance * ((policy.sure + policy.clear) / self.margin) ** 2
        if math.isnan(rows):
            return None
        rows = max(rows, MIN_ROWS, harm.n + 1 if self.part else 0)
        unit = 10 ** (len(str(int(rows))) - 2)
        return int(math.ceil(rows / unit) * unit)

    def _words(self) -> str:
        metric, after = self.limit.metric, self.pair.after[self.key].value
        if self.limit.kind == "value":
            return f"{metric} is {after:.4g}; it must be {self.limit}"
        change = self.pair.change(self.key).value + 0.0
        moved = f"went from {self.pair.before[self.key].value:.4f} to {after:.4f} ({change:+.4f})"
        if math.isnan(after):
            moved = f"changed by {change:+.4f}"
        return f"{metric} {moved}; the change must be {self.limit}"
