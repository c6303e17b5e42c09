"""Applies limits to the comparison of two models.

A check fails if its limit is broken beyond chance, by Bonferroni's correction over all the checks.
It passes if the figure is within its limit and twice the limit is ruled out. Otherwise it cannot
tell. With no confidence, as in the guard, figures are held to their limits as they stand.
"""

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import pandas as pd
import scipy.special

from rdi_tf.data.table import quoted
from rdi_tf.defaults import CONFIDENCE, MIN_ROWS
from rdi_tf.errors import InputError
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import MISSES, RECALL, Name
from rdi_tf.evaluation.compare import Figure, caveats, comparison
from rdi_tf.evaluation.intervals import Z
from rdi_tf.evaluation.metrics import MIN_ROWS_PER_CLASS, SUMMARIES, left_out
from rdi_tf.evaluation.results import ALL, by_label, is_intersection

FORMAT_VERSION = 2
PASS, FAIL, CANNOT_TELL, SKIPPED = "pass", "fail", "cannot tell", "skipped"
# The name in a config of the rows that a slice has.
ROWS = "example_count"
# The share of its caught abuse that an over-flagged group may lose, on top of a limit on misses.
ALLOWANCE = 0.1

# The attributes that pick out slices. A value of None matches any.
SliceSpec = Mapping[str, str | None]


@dataclasses.dataclass(frozen=True)
class Limit:
    """One bound on one metric.

    Attributes:
        metric: A name in `metrics.csv`. The limit holds each of its kinds and thresholds apart.
        kind: `value` bounds the candidate's figure. `absolute` bounds its change, and `relative`
            its change as a share of the baseline's figure.
        at_most: Whether it is an upper bound.
        bound: The number.
        only: The slices that it applies to, or None for all that are checked.
        noise: A change breaks the limit only if it also exceeds this many standard errors.
        own: Whether a user's config asks more here than the default gate does. Such a limit
            blocks the candidate wherever it cannot be checked.
    """

    metric: str
    kind: Literal["value", "absolute", "relative"]
    at_most: bool
    bound: float
    only: SliceSpec | None = None
    noise: float = 0.0
    own: bool = False

    @property
    def base(self) -> str:
        """The metric's name without any kind or threshold."""
        return Name.of(self.metric).base

    @property
    def row_metric(self) -> str:
        """The name in the tables of the figure that it rests on."""
        return _renamed(self.metric, MISSES) if self.base == RECALL else self.metric

    def __str__(self) -> str:
        """The bound in words, such as `at most +0.02`."""
        number = {"value": "{:g}", "absolute": "{:+g}", "relative": "{:+.1%} of the baseline"}
        return f"at {'most' if self.at_most else 'least'} {number[self.kind].format(self.bound)}"


def _renamed(metric: str, base: str) -> str:
    return str(Name.of(metric)._replace(base=base))


@dataclasses.dataclass(frozen=True)
class Rules:
    """The `slices` to check, and the `limits` on them."""

    slices: Sequence[SliceSpec]
    limits: Sequence[Limit]


@dataclasses.dataclass(frozen=True)
class Basis:
    """All that a verdict rests on besides the tables. It is stored, so it can be decided again.

    Attributes:
        rules: The limits in force.
        confidence: None holds figures to their limits with no regard to chance.
        skip_small: Whether a slice that is too small is listed without blocking the candidate.
        unfixed: Whether the guard kept none of the fix.
        alike: Whether the two models have the same thresholds, and agree on many distinct scores.
        assumed: The models whose threshold was not known.
        kept_flagged: The kinds of speech that the team's policy keeps flagged.
        wordings: The wording that each kind of disguise was measured on.
        notes: Sentences on the thresholds.
        changed: For all comments and for each group: its `rows`, and how many of them were
            `flagged_before`, are `newly_flagged` and are `newly_passed`.
        reviewed: The number of chosen labels that the error rates are estimated from, if any.
        unread: Columns of the data that may mark groups, and were not read.
    """

    rules: Rules = Rules((), ())
    confidence: float | None = CONFIDENCE
    skip_small: bool = False
    unfixed: bool = False
    alike: bool = False
    assumed: Sequence[str] = ()
    kept_flagged: Sequence[str] = ()
    wordings: Mapping[str, str] = dataclasses.field(default_factory=dict)
    notes: Sequence[str] = ()
    changed: Mapping[str, Mapping[str, int]] = dataclasses.field(default_factory=dict)
    reviewed: int = 0
    unread: Sequence[str] = ()

    def record(self) -> dict[str, Any]:
        """Returns plain data. A bound is a string, since JSON cannot hold an infinite one."""
        record = dataclasses.asdict(self)
        for limit in record["rules"]["limits"]:
            limit["bound"] = repr(limit["bound"])
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Basis":
        """Reads what `record` returned."""
        limits = [
            Limit(**own | {"bound": float(own["bound"])}) for own in record["rules"]["limits"]
        ]
        return cls(**{**record, "rules": Rules(record["rules"]["slices"], limits)})


@dataclasses.dataclass(frozen=True)
class Check:
    """One limit on one slice of one label.

    Attributes:
        label: The label's name, which is empty where there is only one.
        slice: The slice's attributes. All rows together have none.
        limit: The limit, or None if the check failed for want of the slice or of a fix.
        outcome: `PASS`, `FAIL`, `CANNOT_TELL` or `SKIPPED`.
        cause: The reason for the outcome, in words.
        baseline: The baseline's figure. Here and below, NaN is unknown.
        candidate: The candidate's figure.
        rows: The rows that the figure rests on.
        low: The least that the bounded figure could be, allowing for chance.
        high: The most that it could be.
        rows_needed: About how many `rows` would settle a check that cannot tell.
        measured: Whether a figure was there to judge, as against missing or too small.
        skippable: Whether the slice is merely too small, and the config does not name it.
        within_chance: Whether the figure is past its limit, but by no more than chance explains.
        stated_cost: Whether an over-flagged group's misses rose past the limit, within `ALLOWANCE`.
    """

    label: str
    slice: Mapping[str, str]
    limit: Limit | None
    outcome: str
    cause: str
    baseline: float = math.nan
    candidate: float = math.nan
    rows: int = 0
    low: float = math.nan
    high: float = math.nan
    rows_needed: int | None = None
    measured: bool = False
    skippable: bool = False
    within_chance: bool = False
    stated_cost: bool = False

    @property
    def row_metric(self) -> str:
        """The name in the tables of the figure that it rests on, or an empty string."""
        return self.limit.row_metric if self.limit else ""

    @property
    def where(self) -> str:
        """The label and the slice, in words."""
        part = ", ".join(f"{name}={value}" for name, value in self.slice.items()) or "overall"
        return f"label={self.label}, {part}" if self.label else part


@dataclasses.dataclass(frozen=True)
class Decision:
    """Whether a candidate may replace a baseline, by all the `checks` on this many `slices`.

    `thresholds` holds each model's main one, and `notes` say what the checks left out or assumed.
    Unless it is `labelled`, only the tests that need no labels were run. `unchecked` names the
    metrics whose limits could not be checked.
    """

    baseline: str
    candidate: str
    thresholds: Mapping[str, float]
    slices: int
    checks: Sequence[Check]
    basis: Basis
    notes: Sequence[str] = ()
    labelled: bool = True
    unchecked: Sequence[str] = ()

    def having(self, outcome: str) -> list[Check]:
        """The checks with that outcome."""
        return [check for check in self.checks if check.outcome == outcome]

    @property
    def failures(self) -> list[Check]:
        """The checks that block the candidate."""
        return self.having(FAIL) + self.having(CANNOT_TELL)

    @property
    def passed(self) -> bool:
        """Whether nothing blocks the candidate."""
        return not self.failures

    @property
    def verdict(self) -> str:
        """The worst outcome of any check: `FAIL`, `CANNOT_TELL` or `PASS`."""
        return next((outcome for outcome in (FAIL, CANNOT_TELL) if self.having(outcome)), PASS)

    @property
    def status(self) -> int:
        """The exit status of a command: 0 for a pass, 1 for a failure, and 3 for cannot tell."""
        return {PASS: 0, FAIL: 1, CANNOT_TELL: 3}[self.verdict]

    def record(self) -> dict[str, Any]:
        """The content of `gate.json`."""
        fields = dataclasses.asdict(self, dict_factory=_json_fields)
        first = {"format_version": FORMAT_VERSION, "passed": self.passed, "verdict": self.verdict}
        last = {"confidence": self.basis.confidence, "basis": self.basis.record()}
        return first | fields | last | {"strict": True}  # "Cannot tell" always blocks.


def _json_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON has no NaN. A limit's `only` is left out, as its check names the slice."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in fields
        if name not in ("only", "noise", "own")
    }


_ROUNDING = 1e-12  # 0.12 - 0.1 is not quite 0.02.
_FEWEST_FLAGS = 10
_MARGIN = 0.01  # Stands in for "twice the limit" where a limit allows no harm, or bounds a value.


@dataclasses.dataclass(frozen=True)
class _Policy:
    """How checks are judged. `z_fail` and `z_pass` are the critical values of the two outcomes.

    It `counts_rows` if it can say how many more would settle a check, as for a random sample.
    """

    weighs: bool
    skip_small: bool
    counts_rows: bool
    z_fail: float
    z_pass: float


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
        own, absent = _cases(label, rows, rules)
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
    policy = _Policy(confidence is not None, basis.skip_small, not basis.reviewed, z_fail, z_pass)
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
            kept += [dataclasses.replace(limit, metric=_renamed(n, limit.base)) for n in names]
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


def _cases(label: str, table: pd.DataFrame, rules: Rules) -> tuple[list["_Case"], list[Check]]:
    """Pairs each limit with each slice. Also returns a failure for each spec with no slice."""
    specs = [*rules.slices, *(limit.only for limit in rules.limits if limit.only is not None)]
    cases, unmet = [], {tuple(spec.items()): spec for spec in specs}
    rows: dict[Any, Any] = {(r.identity, r.intent, r.metric): r for r in table.itertuples()}
    real = table.assign(both=is_intersection(table["identity"]))
    real = real[real["metric"].isin(["accuracy", catalog.FLAGS])]
    for real_row in real.drop_duplicates(["identity", "intent"]).itertuples():
        named: dict[str, Any] = {"identity": real_row.identity, "intent": real_row.intent}
        part = {name: value for name, value in named.items() if value != ALL}
        rows[*named.values(), ROWS] = _counted(real_row)
        met = [spec for spec in specs if _matches(spec, part)]
        met = [spec for spec in met if not real_row.both or spec["identity"] is not None]
        if not met:
            continue
        unmet = {key: spec for key, spec in unmet.items() if spec not in met}
        required = any(None not in spec.values() for spec in met)
        tightest: dict[Any, Limit] = {}
        for limit in rules.limits:
            if limit.only is None or _matches(limit.only, part):
                kind = limit.metric, limit.kind, limit.at_most, limit.noise
                both = (limit, tightest.get(kind, limit))
                tightest[kind] = (min if limit.at_most else max)(both, key=lambda one: one.bound)
        of_slice = functools.partial(_row, rows, named["identity"], named["intent"])
        of_all = functools.partial(_row, rows, ALL, ALL)
        for limit in tightest.values():
            slack, points = 0.0, 0.0
            if limit.base == (MISSES if limit.at_most else RECALL) and limit.kind != "value":
                slack = _slack(limit.metric, of_slice, of_all)
                if sibling := tightest.get((limit.row_metric, "absolute", True, limit.noise)):
                    points = sibling.bound * (limit.base == RECALL)
            figures = of_slice(limit.metric), of_all(limit.metric)
            cases.append(_Case(label, part, limit, *figures, required, slack, points))
    wanted = ({name: value or "*" for name, value in spec.items()} for spec in unmet.values())
    cause = "missing: the data has no such slice"
    return cases, [Check(label, part, None, FAIL, cause) for part in wanted]


def _row(rows: Mapping[Any, Any], identity: str, intent: str, metric: str) -> Any:
    """Finds a row of the comparison, or None. That of recall is the misses' turned around."""
    if Name.of(metric).base != RECALL:
        return rows.get((identity, intent, metric))
    if (row := rows.get((identity, intent, _renamed(metric, MISSES)))) is None:
        return None
    turned = {"change": -row.change, "low": -row.high, "high": -row.low}
    for side in ("before", "after"):
        value, low, high = (getattr(row, side + end) for end in ("", "_low", "_high"))
        turned |= {side: 1 - value, f"{side}_low": 1 - high, f"{side}_high": 1 - low}
    return row._replace(**turned)


def _slack(metric: str, of_slice: Callable[[str], Any], of_all: Callable[[str], Any]) -> float:
    """Returns how far a group's misses may rise as the cost of removing a bias against it.

    A biased model flags more of a group's abuse along with more of its harmless comments. If those
    were clearly flagged more than all comments are, and are now clearly flagged less than before,
    the misses may rise towards everyone else's, by up to `ALLOWANCE` of what was caught.
    """
    names = _renamed(metric, MISSES), _renamed(metric, catalog.FALSE_FLAGS)
    misses, flags, all_misses, all_flags = found = [
        of(name) for of in (of_slice, of_all) for name in names
    ]
    if None in found or misses.n >= all_misses.n:
        return 0.0
    others = min(
        (all_misses.n * whole - misses.n * own) / (all_misses.n - misses.n)
        for whole, own in ((all_misses.before, misses.before), (all_misses.after, misses.after))
    )
    if flags.before_low > all_flags.before_high and flags.high < 0 and others > misses.before:
        return float(min(others - misses.before, ALLOWANCE * (1 - misses.before)))
    return 0.0


def _counted(row: Any) -> Any:
    """Turns a slice's row of the comparison into one whose figure is its number of rows."""
    unknown = [name for name in row._fields if name.endswith(("low", "high"))]
    return row._replace(before=row.n, after=row.n, change=0, **dict.fromkeys(unknown, math.nan))


def _matches(spec: SliceSpec, part: Mapping[str, str]) -> bool:
    return set(spec) == set(part) and all(spec[name] in (None, part[name]) for name in spec)


@dataclasses.dataclass(frozen=True)
class _Case:
    """One limit on one slice.

    `row` is the comparison's, or None if neither model has the metric there, and `overall` is
    the same metric's on all rows. The slice is `required` if the config names it with no wildcard.
    `slack` is the most that `_slack` allows. For a limit on recall, `points` is any limit on the
    rise in the same misses.
    """

    label: str
    part: Mapping[str, str]
    limit: Limit
    row: Any
    overall: Any
    required: bool
    slack: float = 0.0
    points: float = 0.0

    @functools.cached_property
    def harm(self) -> Figure:
        """What the limit bounds, with the sign that makes more of it worse."""
        if (row := self.row) is None:
            return Figure()
        if self.limit.kind == "value":
            figure = Figure(row.after, row.after_low, row.after_high, row.n)
        else:
            figure = Figure(row.change, row.low, row.high, row.n)
        return figure if self.limit.at_most else -figure

    def bound(self, z: float = 0) -> float:
        """Returns the limit as a harm, if the baseline may be off by `z` standard errors."""
        bound = self.limit.bound if self.limit.at_most else -self.limit.bound
        if self.limit.kind != "relative":
            return bound
        before = Figure(self.row.before, self.row.before_low, self.row.before_high)
        if z and math.isnan(before.value) and catalog.metric(self.limit.metric).proportion:
            return max(bound, 0)  # A rate that was too small to store is at most 1.
        values = [before.value, *([before.below(z), before.above(z)] if z else [])]
        return max(bound * abs(value) for value in values)

    @property
    def allowance(self) -> float:
        """The slack, cut to twice the limit, so that a strict limit stays strict."""
        return self.slack and min(self.slack, max(2 * self.bound(), 0))

    def allowed(self, z: float = 0) -> float:
        """Returns the most harm allowed, with the baseline as in `bound`."""
        return self.bound(z) + self.allowance

    @property
    def margin(self) -> float:
        """How far past the limit a harm must be for the gate to promise to catch it.

        A limit on recall asks for no more evidence than the one on the same misses does.
        """
        margin = max(self.bound(), 2 * self.points - self.bound() if self.points else 0)
        return margin if (self.limit.kind != "value" or self._of_flags) and margin > 0 else _MARGIN

    @property
    def _of_flags(self) -> bool:
        """Whether the figure is the share of a label's flags lost, which is a change in itself."""
        return self.limit.base == catalog.FLAGS_LOST

    def check(self, policy: _Policy, candidate: str) -> Check:
        made = functools.partial(Check, self.label, self.part, self.limit)
        row = self.row
        model = candidate if row is None else row.missing
        if model == candidate or (model and self.limit.kind != "value"):
            return made(FAIL, f"missing: {self.limit.metric} is not measured here for {model}")
        least, most = self.harm.below(policy.z_fail), self.harm.above(policy.z_pass)
        bounded = self.harm if self.limit.at_most else -self.harm
        low, high = bounded.below(policy.z_fail), bounded.above(policy.z_fail)
        made = functools.partial(
            made, baseline=row.before, candidate=row.after, rows=row.n, low=low, high=high
        )
        beyond_doubt = least > self.allowed(policy.z_fail)
        crossed = self.harm.value > self.allowed() + _ROUNDING
        known = not math.isnan(self.harm.value + row.after)
        if not known or (row.n < MIN_ROWS and self.limit.metric != ROWS):
            if beyond_doubt:
                cause = f"{self._words()}. On only {row.n} rows, that is still beyond doubt"
                return made(FAIL, cause, measured=True)
            if self._of_flags:  # With fewer flags still, losing any one would cross the limit.
                crossed = crossed and row.n >= _FEWEST_FLAGS
                cause = f"{self._words()}, but {row.n} flags are too few to be sure"
                return made(CANNOT_TELL if crossed else SKIPPED, cause, measured=crossed)
            return made(**self._too_small(policy, row.n))

        if self.limit.noise:
            crossed = crossed and self.harm.below(self.limit.noise) > 0
        if math.isnan(least):
            return made(FAIL if crossed else PASS, self._words(), measured=True)
        cost = not crossed and bool(self.allowance) and self.harm.value > self.bound() + _ROUNDING
        chance = crossed and not beyond_doubt
        made = functools.partial(made, measured=True, within_chance=chance, stated_cost=cost)
        if crossed and (beyond_doubt or not policy.weighs):
            return made(FAIL, self._words())
        if not policy.weighs or most < self.allowed() + self.margin:
            return made(CANNOT_TELL if crossed else PASS, self._words())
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
        # The slice's own rows are too few to extrapolate from.
        overall = dataclasses.replace(self, part={}, row=self.overall)
        return found | {"outcome": CANNOT_TELL, "rows_needed": overall._rows_needed(policy)}

    def _rows_needed(self, policy: _Policy) -> int | None:
        """Estimates the rows needed to tell a harm at the limit from one a `margin` past it."""
        harm = self.harm
        variance = harm.n * ((harm.high - harm.low) / 2 / Z) ** 2
        # More harm is more changed rows, and so more noise.
        if catalog.metric(self.limit.metric).proportion:
            variance += max(self.allowed() + self.margin - harm.value, 0)
        rows = variance * ((policy.z_fail + policy.z_pass) / self.margin) ** 2
        if math.isnan(rows) or not policy.counts_rows:
            return None
        rows = max(rows, MIN_ROWS, harm.n + 1 if self.part else 0)
        unit = 10 ** (len(str(int(rows))) - 2)
        return int(math.ceil(rows / unit) * unit)

    def _words(self) -> str:
        metric, after = self.limit.metric, self.row.after
        if self.limit.kind == "value":
            return f"{metric} is {after:.4g}; it must be {self.limit}"
        change = self.row.change + 0.0
        moved = f"went from {self.row.before:.4f} to {after:.4f} ({change:+.4f})"
        if math.isnan(after):
            moved = f"changed by {change:+.4f}"
        spared = f", plus {self.allowance:.4f} for an over-flagged group" * bool(self.allowance)
        return f"{metric} {moved}; the change must be {self.limit}{spared}"
