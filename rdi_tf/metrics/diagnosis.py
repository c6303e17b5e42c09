"""Says whether the data has, and the model uses, the shortcuts that RDI removes."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.metrics.intervals import correlation_interval
from rdi_tf.metrics.priorities import FALSE_FLAGS, MISSES, Priority
from rdi_tf.metrics.slices import ALL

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
) -> Diagnosis:
    """Weighs the `correlations`, and one model's `priorities` and rows of `metrics.csv`."""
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
    elif ("false_positive_rate_spread", ALL) not in value and not probed:
        answer = "There are too few harmless comments that name an identity to tell."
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
    if (accuracy := value.get(("template_accuracy", second), 1)) < _POOR_ACCURACY:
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
