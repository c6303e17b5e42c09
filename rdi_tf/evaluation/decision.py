"""What a gate asks and what it found, as plain data."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal

FORMAT_VERSION = 1
PASS, FAIL, CANNOT_TELL, SKIPPED = "pass", "fail", "cannot tell", "skipped"
# The name in a config of the rows that a slice has.
ROWS = "example_count"

# The attributes that pick out slices. A value of None matches any.
SliceSpec = Mapping[str, str | None]


@dataclasses.dataclass(frozen=True)
class Limit:
    """One bound on one metric.

    Attributes:
        metric: As in `metrics.csv`.
        kind: It bounds the candidate's `value`, or its change: `absolute`, or `relative` to the
            baseline's value.
        at_most: Whether it is an upper bound.
        bound: The number.
        only: The slices that it applies to, or None for all that are checked.
        noise: A change breaks the limit only if it also exceeds this many standard errors.
    """

    metric: str
    kind: Literal["value", "absolute", "relative"]
    at_most: bool
    bound: float
    only: SliceSpec | None = None
    noise: float = 0.0

    def __str__(self) -> str:
        """The bound in words, such as `at most +0.02`."""
        number = {"value": "{:g}", "absolute": "{:+g}", "relative": "{:+.1%} of the baseline"}
        return f"at {'most' if self.at_most else 'least'} {number[self.kind].format(self.bound)}"


@dataclasses.dataclass(frozen=True)
class Rules:
    """The `slices` to check, and the `limits` on them."""

    slices: Sequence[SliceSpec]
    limits: Sequence[Limit]


@dataclasses.dataclass(frozen=True)
class Check:
    """One limit on one slice of one label.

    Attributes:
        label: Empty where there is only one.
        slice: Its attributes; none for all rows together.
        limit: None if the slice itself is missing.
        outcome: `PASS`, `FAIL`, `CANNOT_TELL` or `SKIPPED`.
        cause: In words.
        baseline: The baseline's figure. Here and below, NaN is unknown.
        candidate: The candidate's figure.
        rows: The rows that the figure rests on.
        low: With `high`, how far chance could have moved what the limit bounds.
        high: See `low`.
        rows_needed: About how many `rows` would settle a check that cannot tell.
        measured: Whether a figure was there to judge, as against missing or too small.
        skippable: Whether the slice is merely too small, and the config does not name it.
        within_chance: Whether the figure is past its limit by no more than chance explains.
        stated_cost: Whether a group's misses rose past the limit, but only towards everyone else's.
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
    def where(self) -> str:
        """The label and the slice, in words."""
        part = ", ".join(f"{name}={value}" for name, value in self.slice.items()) or "overall"
        return f"label={self.label}, {part}" if self.label else part


@dataclasses.dataclass(frozen=True)
class Decision:
    """Whether a candidate may replace a baseline.

    Attributes:
        baseline: Its name.
        candidate: Its name.
        thresholds: Each one's, for the main label.
        slices: How many were checked.
        checks: All of them, passed or not.
        confidence: None if figures were held to their limits with no regard to chance.
        notes: What the checks left out or assumed.
    """

    baseline: str
    candidate: str
    thresholds: Mapping[str, float]
    slices: int
    checks: Sequence[Check]
    confidence: float | None = None
    notes: Sequence[str] = ()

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
        return first | fields | {"strict": True}  # "Cannot tell" always blocks the candidate.


def _json_fields(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON has no NaN. A limit's `only` is left out, as its check names the slice."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in fields
        if name not in ("only", "noise")
    }
