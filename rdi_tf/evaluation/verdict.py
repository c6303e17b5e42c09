"""Says in plain words what improved and what got worse."""

import dataclasses

import pandas as pd

from rdi_tf.evaluation.intersections import is_intersection
from rdi_tf.evaluation.results import ALL

# Metric: its name for people, and whether more is better.
HEADLINES = {
    "auc": ("AUC", True),
    "mean_subgroup_auc": ("Mean subgroup AUC", True),
    "kaggle_score": ("Kaggle score", True),
    "worst_group_accuracy": ("Worst-group accuracy", True),
    "false_positive_rate": ("False positive rate", False),
    "false_negative_rate": ("False negative rate", False),
    "identity_false_positive_rate": ("False positives, identity named", False),
    "identity_false_negative_rate": ("False negatives, identity named", False),
    "false_positive_rate_spread": ("Spread of false positive rates", False),
    "swap_gap": ("Identity-swap gap", False),
    "swap_flip_rate": ("Decisions flipped by a swap", False),
    "reserved_swap_gap": ("Swap gap on unseen terms", False),
    "template_auc": ("AUC on unseen frames", True),
    "template_accuracy": ("Accuracy on unseen frames", True),
}
BY_IDENTITY = ("auc", "false_positive_rate", "false_negative_rate")
BETTER, WORSE, UNCLEAR = "better", "worse", "no clear change"


@dataclasses.dataclass(frozen=True)
class Finding:
    """One metric, on all rows or one identity, of the first model and the last."""

    metric: str
    identity: str
    before: float
    after: float
    low: float
    high: float

    @property
    def title(self) -> str:
        """The metric's name for people."""
        return HEADLINES[self.metric][0]

    @property
    def outcome(self) -> str:
        """Better or worse only if the change shows in three decimals and is beyond noise."""
        if abs(self.after - self.before) < 0.001 or not (self.low > 0 or self.high < 0):
            return UNCLEAR
        return BETTER if (self.low > 0) == HEADLINES[self.metric][1] else WORSE


def findings(metrics: pd.DataFrame, changes: pd.DataFrame) -> list[Finding]:
    """The headline metrics, then each identity's, wherever there is a value."""
    first, last = metrics["model"].iloc[[0, -1]]

    def of(table: pd.DataFrame, model: str) -> dict[tuple[str, str], dict[str, float]]:
        rows = table[(table["model"] == model) & (table["intent"] == ALL)].dropna(subset="value")
        return {(r["identity"], r["metric"]): r for r in rows.to_dict("records")}  # type: ignore[misc]

    before, after, change = of(metrics, first), of(metrics, last), of(changes, last)
    named = metrics["identity"]
    groups = named[(named != ALL) & ~is_intersection(named)].unique()
    keys = [(ALL, m) for m in HEADLINES] + [(name, m) for m in BY_IDENTITY for name in groups]
    return [
        Finding(
            key[1],
            key[0],
            before[key]["value"],
            after[key]["value"],
            *(change.get(key, {}).get(end, float("nan")) for end in ("low", "high")),
        )
        for key in keys
        if key in before and key in after
    ]


def verdict(found: list[Finding], first: str, last: str) -> str:
    """Two or three sentences, which weigh robustness against accuracy."""
    overall = {f.metric: f for f in found if f.identity == ALL}
    if "auc" not in overall:
        return "There are too few test comments to judge by."
    auc, gap = overall["auc"], overall.get("swap_gap")
    if first == last:
        moves = f" Swapping an identity moves its score by {gap.after:.3f}." if gap else ""
        return f"{last} has an AUC of {auc.after:.3f}.{moves}"
    words = {
        BETTER: ("depends less on which identity a comment names", "ranks comments better"),
        WORSE: ("depends more on which identity a comment names", "ranks comments worse"),
        UNCLEAR: (
            "shows no clear change in its reliance on identity",
            "ranks comments about as well",
        ),
    }
    accuracy = f"{words[auc.outcome][1]} (AUC {auc.before:.3f} to {auc.after:.3f})"
    if gap is None:
        summary = f"{last} {accuracy}. They were not compared on identity swaps."
    else:
        link = "but" if {auc.outcome, gap.outcome} == {BETTER, WORSE} else "and"
        robustness = f"{words[gap.outcome][0]} (swap gap {gap.before:.3f} to {gap.after:.3f})"
        summary = f"{last} {robustness}, {link} {accuracy}."
    better, worse = (sum(f.outcome == outcome for f in found) for outcome in (BETTER, WORSE))
    return (
        f"Against {first}, {summary} Of {len(found)} measures, {better} improved and "
        f"{worse} got worse."
    )
