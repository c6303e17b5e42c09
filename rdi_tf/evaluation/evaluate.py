"""Evaluates models side by side, and writes the evidence."""

import dataclasses
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import keras
import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.identities import with_identities
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import Comments
from rdi_tf.data.writing import write_table
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation import results, tfma_run
from rdi_tf.evaluation.drivers import flag_drivers
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.probes import SwapProbe, TemplateProbe
from rdi_tf.evaluation.report import write_report
from rdi_tf.evaluation.statistics import Resamples, threshold_at_recall
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.scoring import Scorer


@dataclasses.dataclass(frozen=True)
class Evaluation:
    """What `evaluate` measured.

    Attributes:
        metrics: The table of `metrics.csv`.
        changes: The same columns, for each later model minus the first.
        thresholds: By model. A comment is flagged when its score is above it.
    """

    metrics: pd.DataFrame
    changes: pd.DataFrame
    thresholds: dict[str, float]


def choose_threshold(scores: np.ndarray, validation: Comments, recall: float = RECALL) -> float:
    """The threshold at which `scores` catch `recall` of the toxic comments of `validation`.

    Models are compared at equal recall, because one that merely scores everything lower would
    otherwise seem to have fewer false positives.
    """
    if not 0 < recall <= 1:
        raise InputError(f"`recall` is {recall}; it must be above 0 and at most 1.")
    if np.shape(scores) != (len(validation),) or not np.isfinite(scores).all():
        raise InputError(f"`scores` must be {len(validation)} finite numbers, one a comment.")
    validation.check_both_classes()
    return threshold_at_recall(np.asarray(scores), validation.toxic, recall)


def evaluate(
    models: Mapping[str, keras.Model],
    test: Comments,
    out: str | os.PathLike[str],
    *,
    thresholds: Mapping[str, float],
    intent_classifier: IntentClassifier | None = None,
    templates: Templates | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Scores `test`, and writes `metrics.csv`, `changes.csv`, `tfma/` and `report.html` to `out`.

    Args:
        models: Models from strings to a logit, by name. The first is the baseline, and the report's
            verdict is on the last.
        test: Comments that nothing was trained or tuned on.
        out: A folder. Files of those names in it are replaced.
        thresholds: By model name; see `choose_threshold`.
        intent_classifier: Supplies the intent of comments that have none.
        templates: Supplies the counterfactuals. Default: the built-in set.
        notes: Sentences for the report to show.
        synthetic: Marks the report as made from generated comments.
        seed: Of the counterfactuals and the bootstrap.
        progress: Show progress bars.
    """
    _check(models, thresholds)
    test.check_both_classes()
    out, templates, notes = Path(out), templates or load_templates(), list(notes)
    members = with_identities(test, templates).identities >= 0.5
    if test.identities.columns.empty:
        notes.append("The data has no identity columns, so identities were found by their terms.")
    intent = test.intent
    if intent_classifier is not None:
        intent = intent_classifier.intent_of(test, progress=progress)
    parts = list(results.slices(members, intent, sorted(set(intent) - {""} | {*templates.intents})))
    resamples = Resamples(np.arange(len(test)), seed)
    swaps = [SwapProbe(test, templates, reserved, seed) for reserved in (False, True)]
    frames = (
        TemplateProbe(templates, list(members.columns), seed) if templates.has_reserved else None
    )
    lists = [list(test.text), swaps[0].texts, swaps[1].texts, list(frames.texts if frames else ())]
    pairs = pd.DataFrame({"text": test.text[swaps[0].rows], "swapped": swaps[0].texts})

    measured, widget, drivers = {}, {}, {}
    for name, model in models.items():
        everything = Scorer(model)(
            [text for texts in lists for text in texts],
            progress=f"Scoring {name}" if progress else None,
        )
        if not np.isfinite(everything).all():
            raise InputError(f"the model {name!r} gives scores that are not numbers.")
        scores, *swapped, framed = np.split(everything, np.cumsum([len(x) for x in lists[:-1]]))
        threshold = float(thresholds[name])
        result = tfma_run.run_tfma(
            scores, test.toxic, members, intent, threshold, out / "tfma" / name
        )
        found = measure(scores, test.toxic, threshold, parts, resamples, tfma_run.rates(result))
        for probe, after in zip(swaps, swapped, strict=True):
            found += probe.measure(scores, after, threshold, parts)
        if frames:
            found += frames.measure(framed, threshold)
        measured[name], widget[name] = found, tfma_run.widget_input(result)
        pairs[f"{name}:before"], pairs[f"{name}:after"] = scores[swaps[0].rows], swapped[0]
        drivers[name] = flag_drivers(model, test, scores, threshold)

    evaluation = Evaluation(
        results.metrics_table(measured),
        results.changes_table(measured),
        {name: float(thresholds[name]) for name in models},
    )
    write_table(evaluation.metrics, out / "metrics.csv")
    write_table(evaluation.changes, out / "changes.csv")
    write_report(
        out / "report.html",
        evaluation.metrics,
        evaluation.changes,
        pairs=pairs,
        drivers=drivers,
        widget=widget,
        notes=notes,
        synthetic=synthetic,
    )
    return evaluation


def _check(models: Mapping[str, keras.Model], thresholds: Mapping[str, float]) -> None:
    if not models:
        raise InputError("`models` is empty; pass {'base': model, ...}.")
    for name in models:
        if not re.fullmatch(r"\w[\w.+ -]*", name):
            raise InputError(f"the model name {name!r} names a folder: use letters and digits.")
        if not 0 <= thresholds.get(name, -1) <= 1:
            raise InputError(f"`thresholds` needs a probability for {name!r}; got {thresholds}.")
