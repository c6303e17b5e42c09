"""A gate's verdict, with its checks and all that it rests on, as `gate.json` stores them."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

from rdi_tf.defaults import CONFIDENCE
from rdi_tf.evaluation.gate.limits import Limit, Rules

FORMAT_VERSION = 2
PASS, FAIL, CANNOT_TELL, SKIPPED = "pass", "fail", "cannot tell", "skipped"
STATUSES = {PASS: 0, FAIL: 1, CANNOT_TELL: 3}  # A command's exit status for each verdict.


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
        stated_cost: Whether an over-flagged group's misses rose past the limit, as they may.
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
        return STATUSES[self.verdict]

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
