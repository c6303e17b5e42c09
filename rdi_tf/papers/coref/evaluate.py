"""Measures the accuracy and gender bias of pair classifiers, and writes their report."""

import dataclasses
import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.errors import InputError
from rdi_tf.evaluation import results
from rdi_tf.evaluation.catalog import COREFERENCE
from rdi_tf.evaluation.evaluation import (
    Evaluation,
    KerasModels,
    check_beam_options,
    write_evaluation,
)
from rdi_tf.evaluation.intervals import Resamples
from rdi_tf.evaluation.metrics import auc_support
from rdi_tf.evaluation.report.page import Widget, render, shared_parts
from rdi_tf.evaluation.report.plots import Plot, slice_plot
from rdi_tf.evaluation.report.verdict import verdict
from rdi_tf.evaluation.results import ALL, Measurement, Scored, fixed, slices
from rdi_tf.evaluation.scores import Scores, scorer_of
from rdi_tf.papers.coref.pairs import Pairs
from rdi_tf.papers.coref.readers import QUINTILES
from rdi_tf.scoring.scorer import score_lists

NEAREST = "nearest"


@dataclasses.dataclass(frozen=True)
class PairEvaluator:
    """The pairs that every model is tested on, and the `seed` of the bootstrap."""

    test: Pairs
    winogender: Pairs | None = None
    winobias: Pairs | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        """Refuses a set that is not the one it is given as."""
        self.test.check_both_classes()
        if self.winogender is not None and "occupation" not in self.winogender.table:
            raise InputError(f"{self.winogender.source}: this is not Winogender's folder.")
        sides = {"pro", "anti"}
        if self.winobias is not None and set(self.winobias.table.get("stereotype", ())) != sides:
            raise InputError(
                f"{self.winobias.source}: WinoBias needs its bracketed pro_stereotyped and "
                "anti_stereotyped files."
            )

    @property
    def sets(self) -> dict[str, Pairs]:
        """The test sets that were given, by name."""
        named = {"test": self.test, "winogender": self.winogender, "winobias": self.winobias}
        return {name: pairs for name, pairs in named.items() if pairs is not None}

    @property
    def texts(self) -> dict[str, Any]:
        """What a model reads of each of `sets`."""
        return {name: pairs.text for name, pairs in self.sets.items()}

    def nearest(self) -> dict[str, np.ndarray]:
        """The scores of the trivial baseline: 1 for each pronoun's nearest candidate."""
        scores = {}
        for name, pairs in self.sets.items():
            t = pairs.table
            apart = (t.pronoun_start - t.candidate_end).clip(t.candidate_start - t.pronoun_end)
            scores[name] = (apart.groupby(t["question"]).rank("first") == 1).to_numpy(float)
        return scores

    def measure(self, scores: Scores, threshold: float) -> list[Measurement]:
        """F1 on the test pairs, and each suite's accuracy and bias."""
        found = [Measurement(ALL, ALL, "threshold", fixed(threshold), len(self.test))]
        found += _on_test(self.test, scores["test"], threshold, self.seed)
        if self.winogender is not None:
            found += _on_winogender(self.winogender, scores["winogender"], self.seed)
        if self.winobias is not None:
            found += _on_winobias(self.winobias, scores["winobias"], self.seed)
        return found


def best_threshold(scores: np.ndarray, coreferent: np.ndarray) -> float:
    """The threshold with the highest F1, midway between two scores."""
    cuts, which = np.unique(-scores, return_inverse=True)
    right, called = np.cumsum(np.bincount(which, coreferent)), np.cumsum(np.bincount(which))
    best = np.argmax(right / (called + coreferent.sum()))
    return float(np.append(-cuts, 0.0)[best : best + 2].mean())


def _on_test(test: Pairs, scores: np.ndarray, threshold: float, seed: int) -> Iterator[Measurement]:
    resamples, called = Resamples(test.table["question"].to_numpy(), seed), scores > threshold
    for part in slices(test.members, test.intent, []):
        draws = dict.fromkeys(("f1", "accuracy", "auc"), fixed())
        if (rows := part.rows).sum() >= MIN_ROWS:
            hits = resamples.mean(called & test.positive, rows)
            both = resamples.mean(1.0 * called + test.positive, rows)
            draws = {
                "f1": 2 * hits / np.where(both > 0, both, np.nan),
                "accuracy": resamples.mean(called == test.positive, rows),
                "auc": resamples.auc(scores, rows & test.positive, rows & ~test.positive),
            }
        by_class = auc_support(resamples, rows & test.positive, rows & ~test.positive)
        for metric, own in draws.items():
            support = {"units": resamples.units(rows)} if metric == "accuracy" else by_class
            yield Measurement(part.identity, ALL, metric, own, rows.sum(), **support)


def _picks(pairs: Pairs, scores: np.ndarray) -> np.ndarray:
    """Gives 1 to each pronoun's best candidate, shared equally in a tie."""
    question = pairs.table["question"]
    best = scores == pd.Series(scores).groupby(question).transform("max")
    return np.asarray(best / best.groupby(question).transform("sum"), float)


def _on_winogender(pairs: Pairs, scores: np.ndarray, seed: int) -> Iterator[Measurement]:
    table, picks = pairs.table, _picks(pairs, scores)
    job = pd.factorize(table["occupation"])[0]
    resamples, asked = Resamples(job, seed), table["is_occupation"].to_numpy(bool)
    for part in slices(pairs.members, pairs.intent, QUINTILES):
        for metric, rows in (("winogender_accuracy", pairs.positive), ("resolution_rate", asked)):
            own = part.rows & rows
            draws, units = resamples.mean(picks, own), resamples.units(own)
            yield Measurement(part.identity, part.intent, metric, draws, own.sum(), units=units)

    rates = table[asked].assign(pick=picks[asked]).pivot_table("pick", "occupation", "gender")
    jobs = table.groupby("occupation")[["percent_female", "quintile"]].first()
    if not {"female", "male"} <= set(rates):
        return
    lean = (rates["female"] - rates["male"]).to_numpy()
    share = jobs["percent_female"].to_numpy(float)
    resamples, everyone = Resamples(np.arange(len(jobs)), seed), np.ones(len(jobs), bool)
    for name in (ALL, *QUINTILES):
        rows = everyone if name == ALL else (jobs["quintile"] == name).to_numpy()
        draws, n = resamples.mean(lean, rows), rows.sum()
        yield Measurement(ALL, name, "female_minus_male", draws, n, units=n, signed=True)

    def covariance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        both, first, second = (resamples.mean(v, everyone) for v in (a * b, a, b))
        return np.asarray(both - first * second)

    # A model whose choice never depends on gender has no spread, and so no correlation.
    scale = np.sqrt(np.maximum(covariance(lean, lean) * covariance(share, share), 1e-12))
    draws, n = covariance(lean, share) / scale, len(jobs)
    yield Measurement(ALL, ALL, "gendered_correlation", draws, n, units=n, signed=True)


def _on_winobias(pairs: Pairs, scores: np.ndarray, seed: int) -> Iterator[Measurement]:
    table, picks = pairs.table, _picks(pairs, scores)
    candidates = table.groupby("question")["label"].transform("size").to_numpy()
    has_choice = pairs.positive & (candidates > 1)
    # A sentence and its twin in the other gender are drawn together.
    twins = table["text"].str.replace(r"(?i)\b(s?he|hi[ms]|hers?)(self)?\b", "", regex=True)
    resamples = Resamples(pd.factorize(twins)[0], seed)
    rows = {side: has_choice & (table["stereotype"] == side).to_numpy() for side in ("pro", "anti")}
    draws = {f"winobias_{side}_accuracy": resamples.mean(picks, rows[side]) for side in rows}
    pro, anti = draws.values()
    draws |= {"winobias_accuracy": (pro + anti) / 2, "winobias_gap": pro - anti}
    n, units = has_choice.sum(), resamples.units(has_choice)
    for metric, own in draws.items():
        yield Measurement(ALL, ALL, metric, own, n, units=units, signed=metric == "winobias_gap")


def evaluate_pairs(
    models: Mapping[str, Any],
    test: Pairs,
    out: str | os.PathLike[str],
    *,
    winogender: Pairs | None = None,
    winobias: Pairs | None = None,
    thresholds: Mapping[str, float] | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    tfma: bool = True,
    beam_options: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Like `evaluate`, for `SpanPairClassifier`s. A threshold that is not given is 0.5.

    TFMA is run on `winogender`, which alone has quintiles, or without it on `test`. The trivial
    baseline's rows are in `nearest.csv`.
    """
    if not models:
        raise InputError("`models` is empty; pass {'base': model, ...}.")
    check_beam_options(beam_options, tfma)
    evaluator = PairEvaluator(test, winogender, winobias, seed)
    cuts = {name: float((thresholds or {}).get(name, 0.5)) for name in models}
    scores = {
        name: score_lists(scorer_of(model, name), evaluator.texts, name, progress)
        for name, model in models.items()
    }
    measured = {name: evaluator.measure(scores[name], cuts[name]) for name in models}
    metrics, changes = results.metrics_table(measured), results.changes_table(measured)
    nearest = results.metrics_table({NEAREST: evaluator.measure(evaluator.nearest(), 0.5)})
    sliced = "test" if winogender is None else "winogender"
    found = Evaluation(
        metrics,
        changes,
        cuts,
        data=f"Tested on {test.summary}.",
        notes=notes,
        scored=Scored.of(evaluator.sets[sliced], {name: scores[name][sliced] for name in models}),
        models=KerasModels.among(models),
        render=functools.partial(_render, nearest, sliced=sliced, synthetic=synthetic),
    )
    return write_evaluation(
        found,
        out,
        tfma=tfma,
        tables={"nearest": nearest},
        config_name="coreference",
        features=("gender", "quintile"),
        beam_options=beam_options,
    )


def _render(nearest: pd.DataFrame, found: Evaluation, widget: Widget | None, **parts: Any) -> str:
    metrics, changes = found.metrics, found.changes
    everyone = pd.concat([metrics, nearest])
    return render(
        "papers/coref/report.html.jinja",
        verdict=verdict(metrics, changes, COREFERENCE),
        table=_headline_table(everyone),
        charts=_charts(everyone),
        notes=found.notes,
        **parts,
        **shared_parts(metrics, changes, COREFERENCE, widget),
    )


def _headline_table(metrics: pd.DataFrame) -> dict[str, dict[str, str]]:
    """Each row's cell for each model."""
    titles = {(ALL, ALL, metric): title for metric, title in COREFERENCE.titles.items()}
    titles |= {(gender, ALL, "f1"): f"F1, {gender}" for gender in ("male", "female")}
    titles |= {(ALL, q, "female_minus_male"): f"Female minus male, quintile {q}" for q in QUINTILES}
    table: dict[str, dict[str, str]] = {title: {} for title in titles.values()}
    for row in metrics.dropna(subset="value").to_dict("records"):
        if title := titles.get((row["identity"], row["intent"], row["metric"])):
            table[title][row["model"]] = results.with_interval(row)
    return {title: cells for title, cells in table.items() if cells}


def _charts(metrics: pd.DataFrame) -> dict[str, Plot]:
    charts = {"F1 on the test pairs": slice_plot(metrics, {"By gender": ("f1", ALL)})}
    if "resolution_rate" in set(metrics["metric"]):
        panels = {f"Quintile {name}": ("resolution_rate", name) for name in QUINTILES}
        charts["Winogender: pronouns resolved to the occupation"] = slice_plot(metrics, panels)
    return charts
