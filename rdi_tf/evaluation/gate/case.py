"""Judges one limit on one slice.

A check fails if its limit is broken beyond chance, by Bonferroni's correction over all the checks.
It passes if the figure is within its limit and twice the limit is ruled out. Otherwise it cannot
tell. With no confidence, as in the guard, figures are held to their limits as they stand.
"""

import dataclasses
import functools
import math
from collections.abc import Mapping
from typing import Any

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.gate.decision import CANNOT_TELL, FAIL, PASS, SKIPPED, Check
from rdi_tf.evaluation.gate.limits import ROWS, Limit
from rdi_tf.evaluation.intervals import Figure, Z
from rdi_tf.evaluation.metrics import MIN_ROWS_PER_CLASS

_ROUNDING = 1e-12  # 0.12 - 0.1 is not quite 0.02.
_FEWEST_FLAGS = 10
_MARGIN = 0.01  # Stands in for "twice the limit" where a limit allows no harm, or bounds a value.


@dataclasses.dataclass(frozen=True)
class Policy:
    """How checks are judged. `z_fail` and `z_pass` are the critical values of the two outcomes.

    If `reviewed`, the error rates are estimates from chosen labels. Their changes are then told
    without their levels, which are far less sure, and no count of rows would settle a check.
    """

    weighs: bool
    skip_small: bool
    reviewed: bool
    z_fail: float
    z_pass: float


@dataclasses.dataclass(frozen=True)
class Case:
    """One limit on one slice.

    `row` is the comparison's, or None if neither model has the metric there, and `overall` is
    the same metric's on all rows. The slice is `required` if the config names it with no wildcard.
    `slack` is how far an over-flagged group's misses may rise. For a limit on recall, `points` is
    any limit on the rise in the same misses.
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

    def check(self, policy: Policy, candidate: str) -> Check:
        """Gives the outcome. `candidate` is the name of the new model."""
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
        words = self._words(policy.reviewed and self.limit.base in catalog.NEED_LABELS)
        beyond_doubt = least > self.allowed(policy.z_fail)
        crossed = self.harm.value > self.allowed() + _ROUNDING
        known = not math.isnan(self.harm.value + row.after)
        if not known or (row.n < MIN_ROWS and self.limit.metric != ROWS):
            if beyond_doubt:
                cause = f"{words}. On only {row.n} rows, that is still beyond doubt"
                return made(FAIL, cause, measured=True)
            if self._of_flags:  # With fewer flags still, losing any one would cross the limit.
                crossed = crossed and row.n >= _FEWEST_FLAGS
                cause = f"{words}, but {row.n} flags are too few to be sure"
                return made(CANNOT_TELL if crossed else SKIPPED, cause, measured=crossed)
            return made(**self._too_small(policy, row.n))

        if self.limit.noise:
            crossed = crossed and self.harm.below(self.limit.noise) > 0
        if math.isnan(least):
            return made(FAIL if crossed else PASS, words, measured=True)
        cost = not crossed and bool(self.allowance) and self.harm.value > self.bound() + _ROUNDING
        chance = crossed and not beyond_doubt
        made = functools.partial(made, measured=True, within_chance=chance, stated_cost=cost)
        if crossed and (beyond_doubt or not policy.weighs):
            return made(FAIL, words)
        if not policy.weighs or most < self.allowed() + self.margin:
            return made(CANNOT_TELL if crossed else PASS, words)
        return made(CANNOT_TELL, words, rows_needed=self._rows_needed(policy))

    def _too_small(self, policy: Policy, rows: int) -> dict[str, Any]:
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

    def _rows_needed(self, policy: Policy) -> int | None:
        """Estimates the rows needed to tell a harm at the limit from one a `margin` past it."""
        harm = self.harm
        variance = harm.n * ((harm.high - harm.low) / 2 / Z) ** 2
        # More harm is more changed rows, and so more noise.
        if catalog.metric(self.limit.metric).proportion:
            variance += max(self.allowed() + self.margin - harm.value, 0)
        rows = variance * ((policy.z_fail + policy.z_pass) / self.margin) ** 2
        if math.isnan(rows) or policy.reviewed:
            return None
        rows = max(rows, MIN_ROWS, harm.n + 1 if self.part else 0)
        unit = 10 ** (len(str(int(rows))) - 2)
        return int(math.ceil(rows / unit) * unit)

    def _words(self, estimated: bool) -> str:
        metric, row = self.limit.metric, self.row
        if self.limit.kind == "value":
            span = f" ({row.after_low:.4g} to {row.after_high:.4g})" * estimated
            return f"{metric} is {row.after:.4g}{span}; it must be {self.limit}"
        change = row.change + 0.0
        moved = f"went from {row.before:.4f} to {row.after:.4f} ({change:+.4f})"
        if estimated or math.isnan(row.after):
            moved = (
                f"changed by {change:+.4f}" + f" ({row.low:+.4f} to {row.high:+.4f})" * estimated
            )
        spared = f", plus {self.allowance:.4f} for an over-flagged group" * bool(self.allowance)
        return f"{metric} {moved}; the change must be {self.limit}{spared}"
