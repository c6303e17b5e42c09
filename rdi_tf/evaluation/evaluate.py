"""Measures models side by side. `evaluate` also writes the evidence."""

import dataclasses
import functools
import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import Evaluation as Evaluation
from rdi_tf.evaluation.evaluation import KerasModels, Scored
from rdi_tf.evaluation.evaluator import Scores, score_texts
from rdi_tf.evaluation.suites import Suite, read_hatecheck
from rdi_tf.evaluation.text_evaluator import TextEvaluator
from rdi_tf.evaluation.writing import check_beam_options, write_evaluation
from rdi_tf.metrics import priorities, results
from rdi_tf.metrics.bootstrap import threshold_at_recall
from rdi_tf.metrics.choice import Choice
from rdi_tf.metrics.diagnosis import correlations, diagnose
from rdi_tf.reports.report import render_report
from rdi_tf.reports.top_words import top_words
from rdi_tf.scoring.function import probabilities


class IntentSource(Protocol):
    """What is needed of an `IntentClassifier`."""

    def intent_of(self, comments: Examples, *, progress: bool = False) -> np.ndarray:
        """Each row's intent: its own where the data gives one, and predicted elsewhere."""


def choose_threshold(scores: np.ndarray, validation: Examples, recall: float = RECALL) -> float:
    """The threshold at which `scores` catch `recall` of the toxic comments of `validation`.

    Models are compared at equal recall, because one that merely scores everything lower would
    otherwise seem to have fewer false positives.
    """
    _check_recall(recall)
    if np.shape(scores) != (len(validation),) or not np.isfinite(scores).all():
        raise InputError(f"`scores` must be {len(validation)} finite numbers, one a comment.")
    validation.check_both_classes()
    return threshold_at_recall(np.asarray(scores), validation.positive, recall)


def measure(
    models: Mapping[str, Any],
    test: Examples,
    *,
    thresholds: Mapping[str, float] | None = None,
    recall: float | None = None,
    intent_classifier: IntentSource | None = None,
    templates: Templates | None = None,
    hatecheck: str | os.PathLike[str] | Suite | None = None,
    intersections: bool = False,
    choice: Choice | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Scores `test` and counterfactuals of it, and returns the tables. It writes nothing.

    Stored scores and functions are measured without importing TensorFlow.

    Args:
        models: By name: a Keras model from strings to a logit, a function from a list of strings to
            probabilities, or the probabilities of `test` themselves, which get no counterfactual
            tests. The first is the baseline, and the report's verdict is on the last.
        test: Comments that nothing was trained or tuned on.
        thresholds: By model name; see `choose_threshold`.
        recall: A model that has no threshold gets the one that gives this recall on `test`.
        intent_classifier: An `IntentClassifier`, to supply the intent of comments that have none.
        templates: Supplies the counterfactuals. Default: the built-in set.
        hatecheck: The path of HateCheck's `test_suite_cases.csv`. The report then gives speech
            flagged and hate caught on its sentences, in place of the templates' test frames.
        intersections: Also slice by the commonest pairs of identities, as `a & b`.
        choice: What `guard` returned, for the report to show its trade-off curve.
        notes: Sentences for the report to show.
        synthetic: Marks the report as made from generated comments.
        seed: Of the counterfactuals and the bootstrap.
        progress: Show progress bars.
    """
    given = thresholds or {}
    _check(models, given, recall)
    test.check_both_classes()
    templates = templates or load_templates()
    notes = [*notes, _where_identities_are_from(test)]
    suites = []
    if hatecheck is not None:
        stored = [name for name, model in models.items() if not callable(model)]
        if len(stored) == len(models):
            raise InputError("`hatecheck` needs a model to ask, and `models` has only scores.")
        if stored:
            notes.append(f"HateCheck was not put to stored scores: {', '.join(stored)}.")
        suites.append(hatecheck if isinstance(hatecheck, Suite) else read_hatecheck(hatecheck))
    if intent_classifier is not None:
        intent = intent_classifier.intent_of(test, progress=progress)
        test = dataclasses.replace(test, intent=intent)
    evaluator = TextEvaluator(test, templates, seed, intersections=intersections, suites=suites)
    test = evaluator.test

    scores: dict[str, Scores] = {}
    cuts, measured, words = {}, {}, {}
    for name, model in models.items():
        if callable(model):
            scores[name] = score_texts(evaluator, name, model, progress)
        else:
            scores[name] = {"test": probabilities(model, len(test), name)}
    for name, own in scores.items():
        if name in given:
            cuts[name] = float(given[name])
        elif recall is not None:
            cuts[name] = choose_threshold(own["test"], test, recall)
            notes.append(f"The threshold of {name} gives {recall:.0%} recall on these comments.")
        measured[name] = evaluator.measure(own, cuts[name])
        words[name] = top_words(models[name], test, own["test"], cuts[name])
    metrics, changes = results.metrics_table(measured), results.changes_table(measured)

    *_, last = models
    gaps = priorities.priorities(scores[last]["test"], test, cuts[last], evaluator.slices)
    links = correlations(test.members, test.positive, test.intent, templates.intents[1])
    shown = priorities.distinct(gaps)
    diagnosis = diagnose(links, shown, metrics[metrics["model"] == last], templates.intents)
    swaps = evaluator.swaps(scores)
    data = f"Tested on {test.summary}."
    if synthetic:
        data = f"Tested on {test.summary}, which were generated."
    render = functools.partial(
        render_report,
        metrics,
        changes,
        pairs=swaps,
        gaps=shown,
        diagnosis=diagnosis,
        links=links,
        top_words=words,
        choice=choice,
        notes=notes,
        synthetic=synthetic,
    )
    return Evaluation(
        metrics,
        changes,
        cuts,
        priorities=priorities.priorities_table(gaps),
        correlations=links,
        swaps=swaps,
        diagnosis=diagnosis.answer,
        data=data,
        notes=notes,
        scored=Scored.of(test, {name: own["test"] for name, own in scores.items()}),
        models=KerasModels.among(models),
        render=render,
    )


def evaluate(
    models: Mapping[str, Any],
    test: Examples,
    out: str | os.PathLike[str],
    *,
    thresholds: Mapping[str, float] | None = None,
    recall: float | None = None,
    intent_classifier: IntentSource | None = None,
    templates: Templates | None = None,
    hatecheck: str | os.PathLike[str] | Suite | None = None,
    intersections: bool = False,
    choice: Choice | None = None,
    tfma: bool = True,
    beam_options: str | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Calls `measure`, and writes `metrics.csv`, `changes.csv`, `tfma/` and `report.html`.

    `out` is a folder, in which files of those names are replaced. With `tfma=False`, TFMA is not
    imported: there is no `tfma/`, and the page has no Fairness Indicators widget. `beam_options`
    are Apache Beam's pipeline options for TFMA, as on a command line. The other arguments are
    those of `measure`.
    """
    check_beam_options(beam_options, tfma)
    found = measure(
        models,
        test,
        thresholds=thresholds,
        recall=recall,
        intent_classifier=intent_classifier,
        templates=templates,
        hatecheck=hatecheck,
        intersections=intersections,
        choice=choice,
        notes=notes,
        synthetic=synthetic,
        seed=seed,
        progress=progress,
    )
    return write_evaluation(found, out, tfma=tfma, beam_options=beam_options)


def _check(
    models: Mapping[str, Any], thresholds: Mapping[str, float], recall: float | None
) -> None:
    if not models:
        raise InputError("`models` is empty; pass {'base': model, ...}.")
    if recall is not None:
        _check_recall(recall)
    for name in models:
        if (name in thresholds or recall is None) and not 0 <= thresholds.get(name, -1) <= 1:
            raise InputError(f"`thresholds` needs a probability for {name!r}; got {thresholds}.")


def _check_recall(recall: float) -> None:
    if not 0 < recall <= 1:
        raise InputError(f"`recall` is {recall}; it must be above 0 and at most 1.")


def _where_identities_are_from(test: Examples) -> str:
    if test.identities.columns.empty:
        return "The data has no identity columns, so identities were found by their terms."
    return f"Identities come from {test.identity_source}."
