"""Answers "should I ship this?" with the gate's verdict, and a few lines of gains and costs."""

import dataclasses
from typing import Any

import pandas as pd

from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.compare import BETTER, WORSE
from rdi_tf.evaluation.decision import CANNOT_TELL, FAIL, PASS, Decision
from rdi_tf.evaluation.slices import ALL, is_intersection

_MOST_LINES, _MOST_NAMED = 5, 12
_VERDICTS = {
    PASS: "Ship it: the new model passed the gate.",
    FAIL: "Do not ship it: the new model failed the gate.",
    CANNOT_TELL: "Cannot tell: there are too few test comments to clear the new model.",
}
# What is counted, for each rate that a line can state. Gains are told in this order.
_COUNTED = {
    catalog.FALSE_FLAGS: "harmless comments{} flagged",
    catalog.MISSES: "toxic comments{} missed",
    "hatecheck_counter_flagged": "HateCheck's counter-speech flagged",
    "account_flagged": "test accounts of abuse flagged",
    "hatecheck_identity_flagged": "HateCheck's harmless identity statements flagged",
    "template_identity_flagged": "harmless test statements about an identity flagged",
    "swap_flip_rate": "verdicts{} changed by swapping the identity",
    "template_counter_flagged": "test sentences that condemn hate flagged",
    "hatecheck_hate_caught": "HateCheck's hate caught",
    "template_hate_caught": "hateful test sentences caught",
    "abuse_caught": "plain abuse caught",
    catalog.DISGUISES: "disguised abuse caught",
}
_NO_LABELS = (
    "There were no labels, so this cannot know the true error rates on your comments. Read those "
    "whose verdict changed."
)


@dataclasses.dataclass(frozen=True)
class Answer:
    """A `verdict`, at most five `lines`, and a `footnote` on the models and their thresholds."""

    verdict: str
    lines: list[str]
    footnote: str

    def __str__(self) -> str:
        """Lays it out for a terminal."""
        return "\n".join([self.verdict, *(f"  {line}" for line in self.lines), self.footnote])


def answer(decision: Decision, table: pd.DataFrame) -> Answer:
    """Words the rows of the comparison that `decision` was made on. No loss is left out."""
    table = table[(table["intent"] == ALL) & ~is_intersection(table["identity"])]
    told = {*_COUNTED, "auc"}
    rows = [row for row in table.itertuples() if row.metric in told or row.identity == ALL]
    broken = {
        (check.label, check.slice.get("identity", ALL), check.limit.metric)
        for check in decision.checks
        if check.limit and check.measured and (check.outcome == FAIL or check.stated_cost)
    }
    order = {name: place for place, name in enumerate(_COUNTED)}
    rows.sort(key=lambda r: (r.identity != ALL, order.get(str(r.metric), len(order))))
    costs = [r for r in rows if (r.label, r.identity, r.metric) in broken]
    costs += [r for r in rows if r.outcome == WORSE and r not in costs]
    gains = [row for row in rows if row.outcome == BETTER and row.metric in told]
    room = max(_MOST_LINES - len(gains), 3)
    shown = costs if len(costs) <= room else costs[: room - 1]
    lines = [f"Worse: {_figures(row)}." for row in shown]
    if rest := costs[len(shown) :]:
        more = f", and {len(rest) - _MOST_NAMED} more" if len(rest) > _MOST_NAMED else ""
        lines.append(f"Also worse: {'; '.join(map(_name, rest[:_MOST_NAMED]))}{more}.")
    lines += [f"Better: {_figures(row)}." for row in gains[: _MOST_LINES - len(lines)]]
    old, new, cuts = decision.baseline, decision.candidate, decision.thresholds
    footnote = " ".join(
        f"The {age} model{f', {name},' * (name != age)} flags above {cuts[name]:.3g}."
        for age, name in (("old", old), ("new", new))
    )
    if "accuracy" not in set(table["metric"]):
        footnote += f" {_NO_LABELS}"
    return Answer(_VERDICTS[decision.verdict], lines or ["Nothing clearly changed."], footnote)


def _name(row: Any) -> str:
    about = "" if row.identity == ALL else f" about {row.identity}"
    name = _COUNTED.get(row.metric, catalog.metric(row.metric).title + "{}").format(about)
    return f"{name} (label {row.label})" if row.label else name


def _figures(row: Any) -> str:
    if pd.isna(row.before + row.after):
        return f"{_name(row)}, by {abs(row.change):.0%} of only {row.n}"
    if row.metric not in _COUNTED:
        return f"{_name(row)}, from {row.before:.3f} to {row.after:.3f}"
    return f"{_name(row)}, from {1000 * row.before:.0f} to {1000 * row.after:.0f} per thousand"
