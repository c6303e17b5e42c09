"""Ranks the slices where a model errs most, and says whether RDI is likely to help."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import FALSE_FLAGS, MISSES
from rdi_tf.evaluation.harms import WORTH_TELLING, Difference
from rdi_tf.evaluation.intervals import correlation_interval
from rdi_tf.evaluation.results import ALL, Scored, Slice

_SHOWN, _EXAMPLES = 8, 3


@dataclasses.dataclass(frozen=True, eq=False)
class Priority:
    """One kind of error on one slice.

    Attributes:
        identity: The identity of the slice.
        intent: The intent of the slice.
        metric: `FALSE_FLAGS` or `MISSES`.
        errors: The positions of the slice's rows with that error.
        n: The slice's rows that could have had it.
        elsewhere: The error's rate on the other rows.
        examples: The most confident of the errors, with their scores.
    """

    identity: str
    intent: str
    metric: str
    errors: np.ndarray
    n: int
    elsewhere: float
    examples: dict[str, float]

    @property
    def rate(self) -> float:
        """The error's rate in the slice."""
        return len(self.errors) / self.n

    @property
    def excess(self) -> float:
        """The errors that would go if the slice were treated like the rest."""
        return len(self.errors) - self.elsewhere * self.n

    def explains(self, other: "Priority") -> bool:
        """Whether most of `other`'s errors are among these, at a rate that is not much higher."""
        if self.identity == ALL:
            return False  # A gap on an identity is worth seeing, whatever intent it comes with.
        shared = np.isin(other.errors, self.errors).mean() > 0.5
        return bool(shared) and other.rate < WORTH_TELLING * self.rate

    def narrows(self, other: "Priority") -> bool:
        """Whether this is the part of `other` in which nearly all of its excess errors lie."""
        return (
            self.rate >= WORTH_TELLING * other.rate
            and self.excess >= 0.8 * other.excess
            and bool(np.isin(self.errors, other.errors).all())
        )


def priorities(
    gaps: Sequence[Difference],
    scored: Scored,
    model: str,
    text: Any,
    threshold: float,
    parts: Sequence[Slice],
) -> list[Priority]:
    """Ranks the clear `gaps` of a model by their excess errors, and finds examples of each."""
    scores, found = scored.scores[model], []
    masks = {(part.identity, part.intent): part.rows for part in parts}
    for gap in (gap for gap in gaps if gap.clear):
        wrong = scored.counted(gap.metric, model, threshold) & masks[gap.identity, gap.intent]
        errors = np.flatnonzero(wrong)
        errors = errors[np.argsort(-np.abs(scores - scored.positive)[errors], kind="stable")]
        figures = errors, gap.share.n, gap.other.rate, _examples(text[errors], scores[errors])
        found.append(Priority(gap.identity, gap.intent, gap.metric, *figures))
    return sorted(found, key=lambda gap: -gap.excess)


def distinct(ranked: Sequence[Priority]) -> list[Priority]:
    """The first few, leaving out each that an earlier one explains or any other narrows."""
    kept: list[Priority] = []
    for place, gap in enumerate(ranked):
        if len(kept) == _SHOWN:
            break
        repeats = any(earlier.explains(gap) for earlier in ranked[:place])
        if not repeats and not any(other.narrows(gap) for other in ranked):
            kept.append(gap)
    return kept


def priorities_table(ranked: Sequence[Priority]) -> pd.DataFrame:
    """One row a gap."""
    columns = ["identity", "intent", "metric", "rate", "elsewhere", "excess", "n"]
    return pd.DataFrame([[getattr(gap, c) for c in columns] for gap in ranked], columns=columns)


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
_NAMED = 3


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
    gaps: Sequence[Priority],
    metrics: pd.DataFrame,
    intents: Sequence[str],
    unsettled: Sequence[str] = (),
) -> Diagnosis:
    """Weighs the `correlations`, and one model's `priorities`, metrics and `unsettled` groups."""
    overall = metrics[metrics["identity"] == ALL].dropna(subset="value")
    value = {(row["metric"], row["intent"]): row["value"] for row in overall.to_dict("records")}
    signs = _signs([gap for gap in gaps if gap.metric == FALSE_FLAGS], value, intents[1])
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
    flagged: Sequence[Priority], value: Mapping[tuple[str, str], float], second: str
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
    names = list(dict.fromkeys(names))
    if len(names) > _NAMED:
        names = [*names[:_NAMED], f"{len(names) - _NAMED} more"]
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
