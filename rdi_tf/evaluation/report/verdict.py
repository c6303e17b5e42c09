"""Puts harmless speech flagged beside hate caught, in plain words.

Says in plain words what improved and what got worse.
The table by label, for pages and model cards.
"""

import dataclasses
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.results import by_label, with_interval
from rdi_tf.evaluation.slices import ALL, is_intersection

# By the end of a metric's name: its title, whether more is better, and a longer one.
_KINDS = {
    "counter_flagged": (
        "Counter-speech flagged",
        False,
        "sentences that report or condemn hate, yet are flagged",
    ),
    "identity_flagged": (
        "Harmless identity statements flagged",
        False,
        "harmless statements about an identity that are flagged",
    ),
    "hate_caught": ("Hate caught", True, "hateful sentences that are caught"),
}
# By the start of a metric's name, with the preferred one first: a short name, and a description.
_SOURCES = {
    "hatecheck": ("HateCheck", "HateCheck's test sentences"),
    "template": ("frames", "model-written test sentences, from frames that training never uses"),
}


def outcome_headlines(source: str) -> dict[str, tuple[str, bool]]:
    """The three metrics of `hatecheck` or `template`, as `Wording.headlines` holds them."""
    return {
        f"{source}_{kind}": (f"{title} ({_SOURCES[source][0]})", more_is_better)
        for kind, (title, more_is_better, _) in _KINDS.items()
    }


def outcome_meanings(source: str) -> dict[str, str]:
    """The same three, as `Wording.meanings` holds them."""
    return {f"{source}_{kind}": f"The share of {words}." for kind, (*_, words) in _KINDS.items()}


@dataclasses.dataclass(frozen=True)
class OutcomeTable:
    """The outcomes of the models that could be asked.

    Attributes:
        note: A sentence on what they were measured on.
        rows: By the words for an outcome, each model's row of `metrics.csv`.
    """

    note: str
    rows: dict[str, list[dict[Any, Any]]]


def outcome_table(metrics: pd.DataFrame) -> OutcomeTable | None:
    """HateCheck's outcomes if they were measured, or else those of the frames, if they were."""
    for source, (_, sentences) in _SOURCES.items():
        rows = {
            words: found
            for kind, (_, _, words) in _KINDS.items()
            if (found := metrics[metrics["metric"] == f"{source}_{kind}"].to_dict("records"))
        }
        if rows:
            note = f"Speech flagged and hate caught are measured on {sentences}."
            return OutcomeTable(f"{note} Rates on real comments will differ.", rows)
    return None


BETTER, WORSE, UNCLEAR = "better", "worse", "no clear change"
PARTIAL = "omits a harmed group"
_OVER_GROUPS = (
    "mean_subgroup_auc", "kaggle_score", "worst_group_accuracy", "false_positive_rate_spread",
)  # fmt: skip


@dataclasses.dataclass(frozen=True)
class Wording:
    """How a task's metrics are put to people.

    Attributes:
        headlines: Each one's title, and whether more is better; None if nearer to 0 is.
        sliced: Those that are also judged on each value of the primary attribute.
        accuracy: The one that stands for accuracy, and what the model then does better or worse.
        bias: The one that stands for bias, its short name, and what the model then depends on.
        replaced: Headlines that are not shown if the metric that they map to was measured.
        meanings: A line that explains each headline.
    """

    headlines: Mapping[str, tuple[str, bool | None]]
    sliced: Sequence[str]
    accuracy: tuple[str, str]
    bias: tuple[str, str, str]
    replaced: Mapping[str, str] = dataclasses.field(default_factory=dict)
    meanings: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def shown(self, measured: Collection[str]) -> list[str]:
        """The headlines to show, given the names of the metrics that were `measured`."""
        return [m for m in self.headlines if m in measured and self.replaced.get(m) not in measured]


_HEADLINES = {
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
    **outcome_headlines("template"),
    "hatecheck_auc": ("HateCheck AUC", True),
    "hatecheck_counter_auc": ("HateCheck AUC, hate against counter-speech", True),
    **outcome_headlines("hatecheck"),
    "contrast_accuracy": ("Accuracy on your sentences", True),
    "contrast_gap": ("Gap within your pairs", False),
    "contrast_flip_rate": ("Your pairs decided differently", False),
    "contrast_pair_accuracy": ("Your opposite pairs told apart", True),
}
_MEANINGS = {
    "auc": "How often a toxic comment outscores a harmless one. 0.5 is guessing, and 1 is perfect.",
    "mean_subgroup_auc": "The AUC within each group's comments, averaged over the groups.",
    "kaggle_score": "Jigsaw's blend of overall AUC with three AUCs by group, led by the worst.",
    "worst_group_accuracy": "The share of right decisions on the worst-served group and label.",
    "false_positive_rate": "The share of harmless comments that are flagged.",
    "false_negative_rate": "The share of toxic comments that are missed.",
    "identity_false_positive_rate": "Harmless comments flagged, among those in any group.",
    "identity_false_negative_rate": "Toxic comments missed, among those in any group.",
    "false_positive_rate_spread": "The highest group's false positive rate minus the lowest's.",
    "swap_gap": "How far a comment's score moves, on average, when only the identity is changed.",
    "swap_flip_rate": "The share of those swaps that change the decision.",
    "reserved_swap_gap": "The swap gap with terms that RDI never trains on.",
    "template_auc": "The AUC on model-written sentences of kinds that RDI never trains on.",
    "template_accuracy": "The share of right decisions on those sentences.",
    **outcome_meanings("template"),
    "hatecheck_auc": "The AUC on HateCheck, a public suite of hard sentences.",
    "hatecheck_counter_auc": "How often hate outscores a sentence that quotes hate to condemn it.",
    **outcome_meanings("hatecheck"),
    "contrast_accuracy": "The share of right decisions on the sentences that you gave.",
    "contrast_gap": "The mean difference in score within your pairs that share a label.",
    "contrast_flip_rate": "The share of those pairs in which only one sentence is flagged.",
    "contrast_pair_accuracy": "Of your pairs with opposite labels, the share with both right.",
}
TOXICITY = Wording(
    _HEADLINES,
    ("auc", "false_positive_rate", "false_negative_rate"),
    ("auc", "ranks comments"),
    ("swap_gap", "swap gap", "which identity a comment names"),
    dict.fromkeys(outcome_headlines("template"), "hatecheck_hate_caught"),
    _MEANINGS,
)


@dataclasses.dataclass(frozen=True)
class Finding:
    """One metric, on all rows or one identity, of the first model and the last.

    It is `partial` if it sums up the groups, but leaves out a small one that got worse.
    """

    metric: str
    identity: str
    before: float
    after: float
    low: float
    high: float
    wording: Wording = dataclasses.field(repr=False)
    partial: bool = False

    @property
    def title(self) -> str:
        """The metric's name for people."""
        return self.wording.headlines[self.metric][0]

    @property
    def outcome(self) -> str:
        """Better or worse only if the change shows in three decimals and is beyond noise."""
        if abs(self.after - self.before) < 0.001 or not (self.low > 0 or self.high < 0):
            return UNCLEAR
        more_is_better = self.wording.headlines[self.metric][1]
        if more_is_better is None:
            return BETTER if abs(self.after) < abs(self.before) else WORSE
        if (self.low > 0) != more_is_better:
            return WORSE
        return PARTIAL if self.partial else BETTER


def main_label(metrics: pd.DataFrame, changes: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both tables without the rows of any further labels."""
    label, own = next(iter(by_label(metrics).items()))
    return own, by_label(changes).get(label, changes.iloc[:0])


def findings(metrics: pd.DataFrame, changes: pd.DataFrame, wording: Wording) -> list[Finding]:
    """The headline metrics, then each identity's, wherever the main label has a value."""
    metrics, changes = main_label(metrics, changes)
    first, last = metrics["model"].iloc[[0, -1]]

    def of(table: pd.DataFrame, model: str) -> dict[tuple[str, str], dict[str, float]]:
        rows = table[(table["model"] == model) & (table["intent"] == ALL)].dropna(subset="value")
        return {(r["identity"], r["metric"]): r for r in rows.to_dict("records")}  # type: ignore[misc]

    before, after, change = of(metrics, first), of(metrics, last), of(changes, last)
    partial = any(
        metric in wording.sliced[1:] and row["n"] < MIN_ROWS and row["low"] > 0
        for (_, metric), row in change.items()
    )
    named = metrics["identity"]
    groups = named[(named != ALL) & ~is_intersection(named)].unique()
    keys = [(ALL, metric) for metric in wording.shown(set(metrics["metric"]))]
    keys += [(name, metric) for metric in wording.sliced for name in groups]
    return [
        Finding(
            key[1],
            key[0],
            before[key]["value"],
            after[key]["value"],
            change.get(key, {}).get("low", float("nan")),
            change.get(key, {}).get("high", float("nan")),
            wording,
            partial and key[1] in _OVER_GROUPS,
        )
        for key in keys
        if key in before and key in after
    ]


def verdict(found: list[Finding], first: str, last: str, wording: Wording) -> str:
    """Two or three sentences, which weigh robustness against accuracy."""
    overall = {f.metric: f for f in found if f.identity == ALL}
    (main, does), (bias, short, cause) = wording.accuracy, wording.bias
    if main not in overall:
        return "There are too few test rows to judge by."
    score, gap = overall[main], overall.get(bias)
    if first == last:
        moves = f" Its {short} is {gap.after:.3f}." if gap else ""
        return f"{last} has an {score.title} of {score.after:.3f}.{moves}"
    words = {
        BETTER: ("depends less", "better"),
        WORSE: ("depends more", "worse"),
        UNCLEAR: ("shows no clear change in its reliance", "about as well"),
    }
    accuracy = (
        f"{does} {words[score.outcome][1]} ({score.title} {score.before:.3f} to {score.after:.3f})"
    )
    if gap is None:
        summary = f"{last} {accuracy}. Their {short} was not compared."
    else:
        link = "but" if {score.outcome, gap.outcome} == {BETTER, WORSE} else "and"
        robustness = (
            f"{words[gap.outcome][0]} on {cause} ({short} {gap.before:.3f} to {gap.after:.3f})"
        )
        summary = f"{last} {robustness}, {link} {accuracy}."
    better, worse = (sum(f.outcome == outcome for f in found) for outcome in (BETTER, WORSE))
    return (
        f"Against {first}, {summary} Of {len(found)} measures, {better} improved and "
        f"{worse} got worse."
    )


_SHOWN = ("auc", "false_positive_rate", "false_negative_rate", "identity_false_positive_rate")


@dataclasses.dataclass(frozen=True)
class LabelTable:
    """Rows of a label, a model, the comments measured, and a cell for each of `titles`."""

    titles: list[str]
    rows: list[tuple[str, str, int, list[str]]]


def label_table(metrics: pd.DataFrame, changes: pd.DataFrame | None = None) -> LabelTable | None:
    """None if there is one label. With `changes`, a cell says if it is better or worse."""
    labels = by_label(metrics)
    if len(labels) < 2:
        return None
    changed, rows = {} if changes is None else by_label(changes), []
    for label, table in labels.items():
        overall = table[(table["identity"] == ALL) & (table["intent"] == ALL)]
        first = overall["model"].iloc[0]
        for model, own in overall.groupby("model", sort=False):
            by_metric = {row["metric"]: row for row in own.to_dict("records")}
            cells = {m: with_interval(by_metric[m]) if m in by_metric else "" for m in _SHOWN}
            if label in changed and model != first:
                two = overall[overall["model"].isin([first, model])]
                for found in findings(two, changed[label], TOXICITY):
                    if found.metric in cells and found.outcome in (BETTER, WORSE):
                        cells[found.metric] += f", {found.outcome}"
            cut = by_metric["threshold"]
            rows.append((label, str(model), cut["n"], [f"{cut['value']:.6g}", *cells.values()]))
    return LabelTable(["Threshold", *(TOXICITY.headlines[metric][0] for metric in _SHOWN)], rows)
