"""Puts harmless speech flagged beside hate caught, in plain words."""

import dataclasses
from typing import Any

import pandas as pd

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
