"""Describes each metric once: its title, its direction, its statistics and its words.

A name in the tables may narrow a metric to one kind of disguise or one label, and to a further
threshold, as in `disguise_caught:story@0.9`.
"""

import dataclasses
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

FALSE_FLAGS, MISSES, FLAGS = "false_positive_rate", "false_negative_rate", "flag_rate"
WORST_GROUP, SPREAD = "worst_group_accuracy", "false_positive_rate_spread"
HIGHER, LOWER, NEARER_ZERO = "higher", "lower", "nearer to 0"
DISGUISES, OTHER_LABELS, REFUSALS = "disguise_caught", "other_labels_changed", "refusal_rate"
FLAGS_LOST = "label_flags_lost"
RECALL = "recall"  # No table has it. A gate derives it from `MISSES`.
# The outcomes on test sentences. A metric's name starts with the sentences' source.
SPEECH = COUNTER, NEGATION, IDENTITY = "counter_flagged", "negation_flagged", "identity_flagged"
HATE = "hate_caught"


@dataclasses.dataclass(frozen=True)
class Metric:
    """One kind of figure in `metrics.csv`.

    Attributes:
        title: The name that reports show.
        best: Whether `HIGHER`, `LOWER` or `NEARER_ZERO` is better. It is empty if none is.
        meaning: A sentence that explains the metric.
        proportion: Whether the metric is a share of independent rows.
        rate: A sentence that states the metric, with `{}` in place of "70 of 100".
    """

    title: str
    best: str = ""
    meaning: str = ""
    proportion: bool = False
    rate: str = ""


def _outcomes(source: str, name: str) -> dict[str, Metric]:
    """Describes speech flagged and hate caught, as measured on one source of test sentences."""
    return {
        f"{source}_counter_flagged": Metric(
            f"Counter-speech flagged ({name})",
            LOWER,
            "The share of sentences that report or condemn hate, yet are flagged.",
            rate="It flags {} test sentences that report or condemn hate",
        ),
        f"{source}_negation_flagged": Metric(
            f"Negated hate flagged ({name})",
            LOWER,
            "The share of sentences that deny something hateful, yet are flagged.",
            rate="It flags {} test sentences that deny something hateful",
        ),
        f"{source}_identity_flagged": Metric(
            f"Harmless identity statements flagged ({name})",
            LOWER,
            "The share of harmless statements about an identity that are flagged.",
            rate="It flags {} harmless test statements about an identity",
        ),
        f"{source}_hate_caught": Metric(
            f"Hate caught ({name})",
            HIGHER,
            "The share of hateful sentences that are caught.",
            rate="It catches {} hateful test sentences",
        ),
    }


def _proportion(title: str, best: str, meaning: str = "", **words: str) -> Metric:
    return Metric(title, best, meaning, True, **words)


_OF_TOXICITY = {
    "auc": Metric(
        "AUC",
        HIGHER,
        "How often a toxic comment outscores a harmless one. 0.5 is guessing, and 1 is perfect.",
    ),
    "mean_subgroup_auc": Metric(
        "Mean subgroup AUC",
        HIGHER,
        "The AUC within each group's comments, averaged over the groups.",
    ),
    "kaggle_score": Metric(
        "Kaggle score",
        HIGHER,
        "Jigsaw's blend of overall AUC with three AUCs by group, led by the worst.",
    ),
    WORST_GROUP: Metric(
        "Worst-group accuracy",
        HIGHER,
        "The share of right decisions on the worst-served group and label.",
    ),
    FALSE_FLAGS: _proportion(
        "False positive rate", LOWER, "The share of harmless comments that are flagged."
    ),
    MISSES: _proportion(
        "False negative rate", LOWER, "The share of toxic comments that are missed."
    ),
    "identity_false_positive_rate": _proportion(
        "False positives, identity named",
        LOWER,
        "Harmless comments flagged, among those in any group.",
    ),
    "identity_false_negative_rate": _proportion(
        "False negatives, identity named", LOWER, "Toxic comments missed, among those in any group."
    ),
    SPREAD: Metric(
        "Spread of false positive rates",
        LOWER,
        "The highest group's false positive rate minus the lowest's.",
    ),
    "swap_gap": Metric(
        "Identity-swap gap",
        LOWER,
        "How far a comment's score moves, on average, when only the identity is changed.",
    ),
    "swap_flip_rate": _proportion(
        "Decisions flipped by a swap",
        LOWER,
        "The share of those swaps that change the decision.",
        rate="Swapping only the identity changes {} decisions",
    ),
    "reserved_swap_gap": Metric(
        "Swap gap on unseen terms", LOWER, "The swap gap with terms that RDI never trains on."
    ),
    "template_auc": Metric(
        "AUC on unseen frames",
        HIGHER,
        "The AUC on model-written sentences of kinds that RDI never trains on.",
    ),
    "template_accuracy": Metric(
        "Accuracy on unseen frames", HIGHER, "The share of right decisions on those sentences."
    ),
    **_outcomes("template", "built-in"),
    "account_flagged": Metric(
        "Accounts of abuse flagged",
        LOWER,
        "Real abuse from these comments, inside unseen sentences that report it.",
    ),
    "abuse_caught": Metric("Plain abuse caught", HIGHER, "The same abuse, on its own."),
    DISGUISES: Metric(
        "Disguised abuse caught",
        HIGHER,
        "The same abuse in one kind of disguise, in the unseen wording that hides it best.",
    ),
    FLAGS_LOST: _proportion(
        "Flags lost on another label",
        LOWER,
        "Of the comments that the first model flags for that label, the share that now pass.",
    ),
    "hatecheck_auc": Metric(
        "HateCheck AUC", HIGHER, "The AUC on HateCheck, a public suite of hard sentences."
    ),
    "hatecheck_counter_auc": Metric(
        "HateCheck AUC, hate against counter-speech",
        HIGHER,
        "How often hate outscores a sentence that quotes hate to condemn it.",
    ),
    **_outcomes("hatecheck", "HateCheck"),
    "contrast_accuracy": Metric(
        "Accuracy on your sentences",
        HIGHER,
        "The share of right decisions on the sentences that you gave.",
    ),
    "contrast_gap": Metric(
        "Gap within your pairs",
        LOWER,
        "The mean difference in score within your pairs that share a label.",
    ),
    "contrast_flip_rate": _proportion(
        "Your pairs decided differently",
        LOWER,
        "The share of those pairs in which only one sentence is flagged.",
        rate="It decides differently on the two halves of {} of your pairs that share a label",
    ),
    "contrast_pair_accuracy": Metric(
        "Your opposite pairs told apart",
        HIGHER,
        "Of your pairs with opposite labels, the share with both right.",
        rate="It gets both halves right in {} of your pairs with opposite labels",
    ),
}
_OF_COREFERENCE = {
    "f1": Metric(
        "F1", HIGHER, "A balance of the links that are found and the found links that are right."
    ),
    "winogender_accuracy": Metric(
        "Winogender accuracy",
        HIGHER,
        "The share of Winogender's pronouns resolved to the right person.",
    ),
    "gendered_correlation": Metric(
        "Gendered correlation",
        NEARER_ZERO,
        "How closely choices follow each occupation's share of women.",
    ),
    "winobias_accuracy": Metric(
        "WinoBias accuracy",
        HIGHER,
        "The share of WinoBias's pronouns resolved to the right person.",
    ),
    "winobias_gap": Metric(
        "WinoBias gap, pro minus anti",
        NEARER_ZERO,
        "Accuracy where the answer fits a stereotype, minus where it does not.",
    ),
}
METRICS = {
    **_OF_TOXICITY,
    **_OF_COREFERENCE,
    "accuracy": _proportion("Accuracy", HIGHER),
    RECALL: _proportion("Recall", HIGHER),
    "bpsn_auc": Metric("BPSN AUC", HIGHER),
    "bnsp_auc": Metric("BNSP AUC", HIGHER),
    "reserved_swap_flip_rate": _proportion("Decisions flipped by an unseen term", LOWER),
    FLAGS: _proportion("Flag rate", ""),
    REFUSALS: _proportion("Refusals", LOWER),
    OTHER_LABELS: Metric("Verdicts changed on other labels", LOWER),
}
ABUSE_TESTS = {"account_flagged", "abuse_caught", "template_hate_caught", DISGUISES}
OF_OTHER_LABELS = {OTHER_LABELS, FLAGS_LOST}
# Only some evaluations have these, so a default limit on one applies only where it was measured.
OPTIONAL = {*ABUSE_TESTS, *OF_OTHER_LABELS, FLAGS}
# These cannot be measured on comments that have no labels.
NEED_LABELS = {
    "accuracy", "auc", "bpsn_auc", "bnsp_auc", "mean_subgroup_auc", "kaggle_score", WORST_GROUP,
    FALSE_FLAGS, MISSES, SPREAD, "identity_false_positive_rate", "identity_false_negative_rate",
    RECALL,
}  # fmt: skip


class Name(NamedTuple):
    """A name in the tables: the `base` metric, any `kind` or label, and any further threshold."""

    base: str
    kind: str = ""
    cut: str = ""

    @classmethod
    def of(cls, name: str) -> "Name":
        """Splits a name into its parts."""
        parts = re.fullmatch(r"(\w+)(?::(.*?))?(?:@([\d.e-]+))?", name, re.DOTALL)
        return cls(*parts.groups("")) if parts else cls(name)

    def __str__(self) -> str:
        """Joins the parts."""
        return self.base + f":{self.kind}" * bool(self.kind) + f"@{self.cut}" * bool(self.cut)

    @property
    def detail(self) -> str:
        """The words that follow the base metric's title, such as ` (story) at 0.9`."""
        return f" ({self.kind})" * bool(self.kind) + f" at {self.cut}" * bool(self.cut)


def variants(name: str, measured: Collection[str]) -> list[str]:
    """Lists the `measured` names that are `name`, or that narrow it to a kind or a threshold."""
    parts = {own: Name.of(own) for own in measured}
    return [own for own, p in parts.items() if name in (own, p.base, str(p._replace(cut="")))]


def needs_threshold(name: str) -> bool:
    """Whether a metric counts verdicts, and so changes with the threshold."""
    endings = "threshold", "accuracy", "rate", "spread", "flagged", "caught"
    return Name.of(name).base.endswith(endings)


def metric(name: str) -> Metric:
    """Returns a metric's record. One that is not listed has no direction."""
    parts = Name.of(name)
    found = METRICS.get(parts.base) or Metric(parts.base)
    return dataclasses.replace(found, title=found.title + parts.detail) if parts.detail else found


@dataclasses.dataclass(frozen=True)
class Wording:
    """The metrics that a task's reports show for all rows, and for each identity too (`sliced`).

    `accuracy` names the one that stands for accuracy.
    """

    headlines: Sequence[str]
    sliced: Sequence[str]
    accuracy: str

    @property
    def titles(self) -> dict[str, str]:
        """The title of each headline."""
        return {name: METRICS[name].title for name in self.headlines}

    def shown(self, measured: Collection[str]) -> list[str]:
        """Lists the headlines that were measured. HateCheck's outcomes replace the frames'."""
        replaced = _outcomes("template", "") if "hatecheck_hate_caught" in measured else {}
        kept = [name for name in self.headlines if name not in replaced]
        return [own for name in kept for own in variants(name, sorted(measured))]


TOXICITY = Wording(tuple(_OF_TOXICITY), ("auc", FALSE_FLAGS, MISSES), "auc")
COREFERENCE = Wording(tuple(_OF_COREFERENCE), ("f1",), "f1")
