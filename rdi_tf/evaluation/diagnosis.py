"""Ranks the slices where a model errs most, and says whether RDI is likely to help."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import FALSE_FLAGS, MISSES
from rdi_tf.evaluation.harms import Difference
from rdi_tf.evaluation.intervals import correlation_interval
from rdi_tf.evaluation.report.words import listed, people
from rdi_tf.evaluation.results import ALL, Scored, Slice

_EXAMPLES, _NEARLY_ALL = 3, 0.8


@dataclasses.dataclass(frozen=True, eq=False)
class Priority:
    """A clear `gap`, the positions of its `errors`, and the surest as `examples` with scores."""

    gap: Difference
    errors: np.ndarray
    examples: dict[str, float]

    @property
    def excess(self) -> float:
        """The errors that would go if the slice were treated like the rest."""
        return self.gap.size * self.gap.share.n

    def accounts_for(self, other: "Priority") -> bool:
        """Whether this group holds most of `other`'s errors, at a higher rate."""
        worse = self.gap.share.rate > other.gap.share.rate and self.gap.identity != ALL
        shared = np.isin(other.errors, self.errors).mean() > 0.5
        return bool(worse and shared and self.excess >= _NEARLY_ALL * other.excess)


def priorities(
    gaps: Sequence[Difference],
    scored: Scored,
    model: str,
    text: Any,
    threshold: float,
    parts: Sequence[Slice],
) -> list[Priority]:
    """Ranks the clear `gaps` of a model by their excess errors, and finds examples of each.

    A gap is left out if a group with a higher rate accounts for it.
    """
    scores, found = scored.scores[model], []
    masks = {(part.identity, part.intent): part.rows for part in parts}
    for gap in (gap for gap in gaps if gap.clear):
        errors = scored.surest(gap.metric, model, threshold)
        errors = errors[masks[gap.identity, gap.intent][errors]]
        found.append(Priority(gap, errors, _examples(text[errors], scores[errors])))
    kept = [one for one in found if not any(other.accounts_for(one) for other in found)]
    return sorted(kept, key=lambda one: -one.excess)


def priorities_table(ranked: Sequence[Priority]) -> pd.DataFrame:
    """Returns the table of `priorities.csv`, which has a row for each gap."""
    rows = [
        (gap.identity, gap.intent, gap.metric, gap.share.rate, gap.other.rate, excess, gap.share.n)
        for gap, excess in ((one.gap, one.excess) for one in ranked)
    ]
    columns = ["identity", "intent", "metric", "rate", "elsewhere", "excess", "n"]
    return pd.DataFrame(rows, columns=columns)


def _examples(texts: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    found: dict[str, float] = {}
    for text, score in zip(texts, scores, strict=True):
        if len(found) == _EXAMPLES:
            break
        if text.strip():
            found.setdefault(text, score)
    return found


TOXIC = "toxic"
_COLUMNS = ["group", "outcome", "share", "elsewhere", "correlation", "low", "high", "n"]
_WEAKEST_CORRELATION = 0.05
_FEWEST_FLIPS = 0.02
_POOR_ACCURACY = 0.8


@dataclasses.dataclass(frozen=True)
class Diagnosis:
    """Whether RDI is likely to help, in a sentence, and the reasons."""

    answer: str
    in_the_model: list[str]
    in_the_data: list[str]


def correlations(
    members: pd.DataFrame, toxic: np.ndarray, intent: np.ndarray, second: str
) -> pd.DataFrame:
    """Each identity against the label and against the `second` intent, and that against the label.

    `share` is how often the `outcome` occurs in the `group` of `n` rows, and `elsewhere` how often
    outside it. `correlation` is Pearson's, with a 95% interval. Unknown intent is left out.
    """
    everyone, known, is_second = np.ones(len(toxic), bool), intent != "", intent == second
    pairs = [(second, is_second, TOXIC, toxic, known)]
    for name in members.columns:
        group = members[name].to_numpy()
        pairs += [(name, group, TOXIC, toxic, everyone), (name, group, second, is_second, known)]
    table = []
    for name, group, outcome, occurs, rows in pairs:
        x, y = group[rows], occurs[rows]
        if min(x.sum(), (~x).sum()) >= MIN_ROWS and 0 < y.sum() < len(y):
            counts = np.bincount(2 * x + y, minlength=4).reshape(2, 2)
            shares = y[x].mean(), y[~x].mean()
            table.append((name, outcome, *shares, *correlation_interval(counts), x.sum()))
    return pd.DataFrame(table, columns=_COLUMNS)


def diagnose(
    links: pd.DataFrame,
    gaps: Sequence[Difference],
    metrics: pd.DataFrame,
    intents: Sequence[str],
    unsettled: Sequence[str] = (),
) -> Diagnosis:
    """Weighs the `correlations`, and one model's `gaps`, metrics and `unsettled` groups."""
    overall = metrics[metrics["identity"] == ALL].dropna(subset="value")
    value = {(row["metric"], row["intent"]): row["value"] for row in overall.to_dict("records")}
    signs = _signs([g for g in gaps if g.clear and g.metric == FALSE_FLAGS], value, intents[1])
    probed = ("swap_flip_rate", ALL) in value
    errors = [value.get((metric, ALL)) for metric in (FALSE_FLAGS, MISSES)]
    if errors in ([0, 1], [1, 0]):
        signs = []
        answer = "It flags every comment or none, so its threshold hides any bias. Set another."
    elif signs:
        answer = "RDI is likely to help: the model shows the kind of bias that it trains out."
    elif unsettled or (("false_positive_rate_spread", ALL) not in value and not probed):
        answer = (
            f"Cannot tell: too few harmless comments name {_listed(unsettled) or 'an identity'}."
        )
    else:
        answer = "There is little sign of the bias that RDI trains out."
    if not probed:
        answer += " Without swaps, the effect of a name cannot be told from that of its topic."
    return Diagnosis(answer, signs, _links(links, intents[1]))


def _signs(
    flagged: Sequence[Difference], value: Mapping[tuple[str, str], float], second: str
) -> list[str]:
    signs = []
    if names := _listed(gap.identity for gap in flagged if gap.identity != ALL):
        signs.append(f"Harmless comments are flagged more often when they name {names}.")
    if any((gap.identity, gap.intent) == (ALL, second) for gap in flagged):
        signs.append(f"Harmless comments are flagged more often when they are {second}.")
    if (flips := value.get(("swap_flip_rate", ALL), 0)) >= _FEWEST_FLIPS:
        signs.append(f"Swapping the identity alone flips {flips:.1%} of decisions.")
    if (flags := value.get(("template_counter_flagged", ALL), 0)) > 1 - _POOR_ACCURACY:
        signs.append(f"It flags {flags:.0%} of test sentences that report or condemn hate.")
    elif (accuracy := value.get(("template_accuracy", second), 1)) < _POOR_ACCURACY:
        signs.append(f"It is right on only {accuracy:.0%} of {second} template sentences.")
    return signs


def _links(links: pd.DataFrame, second: str) -> list[str]:
    clear = links[(links["low"] * links["high"] > 0) & (links["group"] != second)]
    clear = clear[clear["correlation"].abs() >= _WEAKEST_CORRELATION]
    clear = clear.sort_values("correlation", key=abs, ascending=False)
    said = []
    for outcome in (TOXIC, second):
        rows = clear[clear["outcome"] == outcome]
        for word, side in (("more", rows["correlation"] > 0), ("less", rows["correlation"] < 0)):
            if names := _listed(rows.loc[side, "group"]):
                said.append(f"Comments that name {names} are {outcome} {word} often than others.")
        if rows.empty and outcome in set(links.loc[links["group"] != second, "outcome"]):
            said.append(f"No identity is clearly linked with being {outcome}.")
    return said


def _listed(names: Iterable[str]) -> str:
    return listed(map(people, dict.fromkeys(names)), conjunction="or")
