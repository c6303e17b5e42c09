"""The data behind a page's threshold slider and its list of errors. Neither grows with the rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.metrics.priorities import FALSE_FLAGS, MISSES
from rdi_tf.metrics.scored import FLAGS, Scored

_STOPS = 50
_QUOTED, _QUOTED_OF_A_KIND, _CHARACTERS = 300, 20, 400
_ERRORS = {FALSE_FLAGS: "false_positive", MISSES: "false_negative"}


def slider(rows: Scored, thresholds: Mapping[str, float]) -> dict[str, Any]:
    """For each model and stop, the count of each group's flagged rows: negative, then positive."""
    groups = {name: group for name, group in rows.groups.items() if group.any()}
    sides = [(group & ~rows.positive, group & rows.positive) for group in groups.values()]
    models = []
    for name, threshold in thresholds.items():
        stops = _stops(rows.scores[name], threshold)
        passed = np.searchsorted(stops, rows.scores[name])  # How many stops a score is above.
        flagged = [
            [
                np.bincount(passed[side], minlength=len(stops) + 1)[:0:-1].cumsum()[::-1].tolist()
                for side in pair
            ]
            for pair in sides
        ]
        models.append(
            {"name": name, "stops": stops, "own": stops.index(threshold), "flagged": flagged}
        )
    sizes = [[int(side.sum()) for side in pair] for pair in sides]
    return {"labelled": rows.labelled, "groups": list(groups), "sizes": sizes, "models": models}


def errors_table(
    test: Examples, rows: Scored, thresholds: Mapping[str, float], positions: np.ndarray
) -> pd.DataFrame:
    """Every wrong decision of every model, the most confident of each kind first.

    `positions` are those of the rows in what the user gave, from 0.
    """
    names = np.array([str(name) for name in rows.members], object)
    members, parts = rows.members.to_numpy(bool), []
    for model, threshold in thresholds.items():
        for rate, error in _ERRORS.items():
            wrong = _surest(rows, rate, model, threshold)[: None if rows.labelled else 0]
            kinds, kind = np.unique(members[wrong], axis=0, return_inverse=True)
            identity = np.array([";".join(names[named]) for named in kinds], object)[kind]
            columns = {
                "position": positions[wrong],
                "score": rows.scores[model][wrong],
                "identity": identity,
                "intent": test.intent[wrong],
                "text": np.fromiter(test.text[wrong], object, len(wrong)),
            }
            parts.append(pd.DataFrame({"model": model, "error": error, **columns}))
    return pd.concat(parts, ignore_index=True)


def quoted_errors(test: Examples, rows: Scored, thresholds: Mapping[str, float]) -> dict[str, Any]:
    """The last model's surest errors of each kind, group and intent, and how many there are.

    With no labels, they are its flags.
    """
    *_, last = thresholds
    groups = {name: group for name, group in rows.groups.items() if group.any()}
    intents = {"": groups["all"]} | {i: test.intent == i for i in sorted(set(test.intent) - {""})}
    surest = {rate: _surest(rows, rate, last, thresholds[last]) for rate in rows.rates}
    each = min(max(_QUOTED // (len(surest) * len(groups) * len(intents)), 3), _QUOTED_OF_A_KIND)
    places: dict[int, int] = {}

    def cell(wrong: np.ndarray) -> list[Any]:
        return [len(wrong), [places.setdefault(row, len(places)) for row in wrong[:each].tolist()]]

    cells = [
        [
            [cell(wrong[group[wrong] & intent[wrong]]) for intent in intents.values()]
            for group in groups.values()
        ]
        for wrong in surest.values()
    ]
    kinds = {FALSE_FLAGS: "Harmless, but flagged", MISSES: "Toxic, but missed", FLAGS: "Flagged"}
    return {
        "kinds": [kinds[rate] for rate in surest],
        "groups": list(groups),
        "intents": list(intents),
        "models": list(thresholds),
        "cells": cells,
        "quotes": [
            [_shortened(test.text[row]), [f"{rows.scores[m][row]:.3g}" for m in thresholds]]
            for row in places
        ],
    }


def _surest(rows: Scored, rate: str, model: str, threshold: float) -> np.ndarray:
    counted = np.flatnonzero(rows.counted(rate, model, threshold))
    scores = rows.scores[model][counted]
    return counted[np.argsort(scores if rate == MISSES else -scores, kind="stable")]


def _stops(scores: np.ndarray, own: float) -> list[float]:
    """Round numbers across the scores, and more of them where the scores are dense."""
    dense = np.quantile(scores, np.linspace(0, 1, _STOPS + 1))
    even = np.arange(1, _STOPS) / _STOPS
    near = [float(f"{x:.2g}") if x < 0.5 else round(1 - float(f"{1 - x:.2g}"), 12) for x in dense]
    return sorted({own, *near, *even[(even > dense[0]) & (even < dense[-1])].tolist()})


def _shortened(text: str) -> str:
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]} […]"
