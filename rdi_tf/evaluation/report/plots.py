"""Lays out a page's charts, its threshold slider and its lists of comments."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import CUT, Examples
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES
from rdi_tf.evaluation.harms import Share
from rdi_tf.evaluation.report.words import title
from rdi_tf.evaluation.results import ALL, Scored

Standing = Mapping[tuple[str, int], tuple[str, str]]


@dataclasses.dataclass(frozen=True)
class Mark:
    """One series' value in one cell, with its interval, and the words beside it and over it."""

    series: int
    text: str
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    tip: str = ""


@dataclasses.dataclass(frozen=True)
class Plot:
    """A column for each of the `panels`, and a row of marks for each group.

    Values are `bars` from 0, or else dots. `standing` has words and their tone, by row and panel.
    """

    panels: Sequence[str]
    series: Sequence[str]
    rows: Mapping[str, Sequence[Sequence[Mark]]]
    bars: bool = True
    standing: Standing = dataclasses.field(default_factory=dict)

    @property
    def range(self) -> tuple[float, float]:
        """The ends of the scale that all panels share."""
        marks = [mark for row in self.rows.values() for cell in row for mark in cell]
        ends = [x for m in marks for x in (m.value, m.low, m.high) if not math.isnan(x)]
        low, high = 0 if self.bars else min(ends, default=0), max(ends, default=1)
        return low, high if high > low else low + 1


def percent(share: Share) -> str:
    """Formats a percentage, with a decimal where a whole number would hide it."""
    return f"{share.rate:.1%}" if 0 < share.rate < 0.0995 else f"{share.rate:.0%}"


def group_plot(
    rows: Scored,
    thresholds: Mapping[str, float],
    titles: Mapping[str, str],
    standing: Standing,
) -> Plot:
    """The rates that `titles` names, for every group, however small.

    The groups come in the order of `standing`, which names them all.
    """
    counted = {
        (rate, model): rows.counted(rate, model, threshold)
        for rate in titles
        for model, threshold in thresholds.items()
    }
    among = {rate: rows.among(rate) for rate in titles}
    marks = {
        name: [
            [
                _mark(number, Share.of(counted[rate, model], group & among[rate]))
                for number, model in enumerate(thresholds)
            ]
            for rate in titles
        ]
        for name, group in rows.groups.items()
        if group.any()
    }
    ordered = {name: marks[name] for name, _ in [(ALL, 0), *standing] if name in marks}
    return Plot(list(titles.values()), list(thresholds), ordered, True, standing)


def slice_plot(metrics: pd.DataFrame, panels: Mapping[str, tuple[str, str]]) -> Plot:
    """A panel for each title's `(metric, intent)`, and a row for each identity with a figure."""
    models = list(metrics["model"].unique())
    shown = metrics[metrics["metric"].isin([metric for metric, _ in panels.values()])]
    cells: dict[tuple[str, str, str], list[Mark]] = {}
    for row in shown.dropna(subset="value").to_dict("records"):
        figures = row["value"], row["low"], row["high"]
        mark = Mark(models.index(row["model"]), f"{row['value']:.3f}", *figures)
        cells.setdefault((row["identity"], row["metric"], row["intent"]), []).append(mark)
    identities = sorted(dict.fromkeys(key[0] for key in cells), key=lambda name: name != ALL)
    rows = {name: [cells.get((name, *p), []) for p in panels.values()] for name in identities}
    bars = not any(metric.endswith("auc") for metric, _ in panels.values())
    return Plot(list(panels), models, rows, bars)


def _mark(series: int, share: Share) -> Mark:
    if not share.n:
        return Mark(series, "none")
    tip = f"{share.count:,} of {share.n:,}"
    text = f"{share.count}/{share.n}" if share.n < 30 else percent(share)
    return Mark(series, text, share.rate, *share.interval, tip)


_STOPS = 50
_ALL_QUOTED = 3_000_000  # A page holds every comment if they have at most this many characters.
_QUOTED, _FEWEST_QUOTED, _MOST_QUOTED, _CHARACTERS = 2000, 20, 100, 20_000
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
    return {
        "labelled": rows.labelled,
        "groups": list(map(title, groups)),
        "sizes": sizes,
        "models": models,
    }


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
            wrong = rows.surest(rate, model, threshold)[: None if rows.labelled else 0]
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
    """Lists the comments that the page may show as errors, or with no labels as flags.

    A model's surest errors are the same at any threshold. So each of its `cells`, by kind, group
    and intent, holds the count at each of the slider's stops, and its first `quotes` in order.
    """
    groups = {name: group for name, group in rows.groups.items() if group.any()}
    intents = {"": groups["all"]} | {i: test.intent == i for i in sorted(set(test.intent) - {""})}
    cells = len(thresholds) * len(rows.rates) * len(groups) * len(intents)
    each = min(max(_QUOTED // cells, _FEWEST_QUOTED), _MOST_QUOTED)
    if len(test) * 50 <= _ALL_QUOTED and sum(len(text) + 50 for text in test.text) <= _ALL_QUOTED:
        each = len(test)
    places: dict[int, int] = {}

    def of_kind(rate: str, model: str) -> list[Any]:
        scores, sign = rows.scores[model], 1 if rate == MISSES else -1
        stops, among = np.array(_stops(scores, thresholds[model])), np.flatnonzero(rows.among(rate))
        ranked = among[np.argsort(sign * scores[among], kind="stable")]

        def cell(own: np.ndarray) -> list[Any]:
            side: Any = "right" if sign > 0 else "left"
            counts = np.searchsorted(sign * scores[own], sign * stops, side).tolist()
            return [counts, [places.setdefault(r, len(places)) for r in own[:each].tolist()]]

        within = (ranked[group[ranked]] for group in groups.values())
        return [[cell(own[intent[own]]) for intent in intents.values()] for own in within]

    def quote(row: int) -> list[Any]:
        where = f"row {row + 1 if test.row is None else test.row[row]}"
        where = f"id {test.index[row]}" if test.index is not None and test.index.name else where
        scores = [f"{rows.scores[model][row]:.3g}" for model in thresholds]
        return [_shortened(test.text[row]), scores, where]

    kinds = {FALSE_FLAGS: "Harmless, but flagged", MISSES: "Toxic, but missed", FLAGS: "Flagged"}
    return {
        "kinds": [kinds[rate] for rate in rows.rates],
        "groups": list(groups),
        "titles": list(map(title, groups)),
        "intents": list(intents),
        "models": list(thresholds),
        "cells": [[of_kind(rate, model) for rate in rows.rates] for model in thresholds],
        "quotes": list(map(quote, places)),
    }


def changed_lists(changed: pd.DataFrame) -> dict[str, list[dict[Any, Any]]]:
    """Sorts the table of `changed.csv` by heading, the gravest first. A comment is listed once."""
    if changed.empty:
        return {}
    passed, label = changed["now"] == "passed", changed["label"]
    kinds = {
        "Abuse that is newly missed": passed & (label >= CUT),
        "No longer flagged, with no label": passed & label.isna(),
        "Harmless comments that are newly flagged": ~passed & (label < CUT),
        "Newly flagged, with no label": ~passed & label.isna(),
        "Abuse that is newly caught": ~passed & (label >= CUT),
        "Harmless comments that are no longer flagged": passed & (label < CUT),
    }
    listed = pd.concat([changed[rows].assign(kind=kind) for kind, rows in kinds.items()])
    copies = listed.groupby("text")["text"].transform("size")
    listed = listed.assign(copies=copies).drop_duplicates("text")
    return {str(kind): rows.to_dict("records") for kind, rows in listed.groupby("kind", sort=False)}


def _stops(scores: np.ndarray, own: float) -> list[float]:
    """Round numbers across the scores, and more of them where the scores are dense."""
    dense = np.quantile(scores, np.linspace(0, 1, _STOPS + 1))
    even = np.arange(1, 100) / 100
    near = [float(f"{x:.2g}") if x < 0.5 else round(1 - float(f"{1 - x:.2g}"), 12) for x in dense]
    return sorted({own, *near, *even[(even > dense[0]) & (even < dense[-1])].tolist()})


def _shortened(text: str) -> str:
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]} […]"
