"""Evaluates models side by side, and writes the evidence."""

import dataclasses
import html
import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.write import write_table
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.examination import Examination
from rdi_tf.metrics import priorities, results
from rdi_tf.metrics.bootstrap import threshold_at_recall
from rdi_tf.metrics.diagnosis import correlations, diagnose
from rdi_tf.reports.drivers import flag_drivers
from rdi_tf.reports.report import write_report
from rdi_tf.scoring.pipeline import pipeline_options
from rdi_tf.storage.mirror import mirrored
from rdi_tf.tfma.tensorboard import point_tensorboard_at

if TYPE_CHECKING:
    from rdi_tf.metrics.choice import Choice
    from rdi_tf.models.intent import IntentClassifier


@dataclasses.dataclass(frozen=True)
class Evaluation:
    """What `evaluate` measured. In a notebook, it displays as the report.

    Attributes:
        metrics: The table of `metrics.csv`.
        changes: The same columns, for each later model minus the first.
        thresholds: By model. A comment is flagged when its score is above it.
        priorities: Where the last model errs more often than elsewhere, the worst first.
        correlations: Of identity, label and intent in the comments.
        swaps: Comments and their swapped copies, with each model's scores.
        diagnosis: Whether RDI is likely to help the last model.
        data: A sentence on the comments.
        notes: Those that the report shows.
        report: The page.
    """

    metrics: pd.DataFrame
    changes: pd.DataFrame
    thresholds: dict[str, float]
    priorities: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    correlations: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    swaps: pd.DataFrame = dataclasses.field(default_factory=pd.DataFrame, repr=False)
    diagnosis: str = ""
    data: str = ""
    notes: Sequence[str] = dataclasses.field(default=(), repr=False)
    report: str = dataclasses.field(default="", repr=False)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" style="width: 100%; height: 800px; border: 0" '
            f'srcdoc="{html.escape(self.report)}"></iframe>'
        )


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


def evaluate(
    models: Mapping[str, Any],
    test: Examples,
    out: str | os.PathLike[str],
    *,
    thresholds: Mapping[str, float] | None = None,
    recall: float | None = None,
    intent_classifier: "IntentClassifier | None" = None,
    templates: Templates | None = None,
    intersections: bool = False,
    choice: "Choice | None" = None,
    beam_options: str | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    progress: bool = False,
) -> Evaluation:
    """Scores `test`, and writes `metrics.csv`, `changes.csv`, `tfma/` and `report.html` to `out`.

    Args:
        models: By name: a Keras model from strings to a logit, a function from a list of strings to
            probabilities, or the probabilities of `test` themselves, which get no counterfactual
            tests. The first is the baseline, and the report's verdict is on the last.
        test: Comments that nothing was trained or tuned on.
        out: A folder. Files of those names in it are replaced.
        thresholds: By model name; see `choose_threshold`.
        recall: A model that has no threshold gets the one that gives this recall on `test`.
        intent_classifier: Supplies the intent of comments that have none.
        templates: Supplies the counterfactuals. Default: the built-in set.
        intersections: Also slice by the commonest pairs of identities, as `a & b`.
        choice: What `guard` returned, for the report to show its trade-off curve.
        beam_options: Apache Beam's pipeline options for TFMA, as on a command line.
        notes: Sentences for the report to show.
        synthetic: Marks the report as made from generated comments.
        seed: Of the counterfactuals and the bootstrap.
        progress: Show progress bars.
    """
    given = thresholds or {}
    pipeline_options(beam_options)
    _check(models, given, recall)
    test.check_both_classes()
    templates = templates or load_templates()
    notes = [*notes, _where_identities_are_from(test)]
    test = with_identities(test, templates)
    if intent_classifier is not None:
        intent = intent_classifier.intent_of(test, progress=progress)
        test = dataclasses.replace(test, intent=intent)
    exam = Examination(test, templates, intersections, seed)
    scores = {name: exam.score(name, model, progress) for name, model in models.items()}

    with mirrored(out) as root:
        cuts, measured, widget, drivers = {}, {}, {}, {}
        for number, (name, own) in enumerate(scores.items(), 1):
            if name in given:
                cuts[name] = float(given[name])
            elif recall is not None:
                cuts[name] = choose_threshold(own["test"], test, recall)
                notes.append(
                    f"The threshold of {name} gives {recall:.0%} recall on these comments."
                )
            folder = root / "tfma" / folder_name(name, number)
            measured[name], widget[name] = exam.measure(own, cuts[name], folder, beam_options)
            point_tensorboard_at(folder)
            drivers[name] = flag_drivers(models[name], test, own["test"], cuts[name])
        metrics, changes = results.metrics_table(measured), results.changes_table(measured)
        write_table(metrics, root / "metrics.csv")
        write_table(changes, root / "changes.csv")

        *_, last = models
        gaps = priorities.priorities(scores[last]["test"], test, cuts[last], exam.slices)
        links = correlations(exam.members, test.positive, test.intent, templates.intents[1])
        shown = priorities.distinct(gaps)
        diagnosis = diagnose(links, shown, metrics[metrics["model"] == last], templates.intents)
        swaps = exam.swaps(scores)
        report = write_report(
            root / "report.html",
            metrics,
            changes,
            pairs=swaps,
            gaps=shown,
            diagnosis=diagnosis,
            links=links,
            drivers=drivers,
            widget=widget,
            choice=choice,
            notes=notes,
            synthetic=synthetic,
        )
    data = f"Tested on {test.summary}{', which were generated' * synthetic}."
    table = priorities.priorities_table(gaps)
    return Evaluation(
        metrics, changes, cuts, table, links, swaps, diagnosis.answer, data, notes, report
    )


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


def folder_name(name: str, number: int) -> str:
    """A model's own name, unless a path could not hold it."""
    if re.fullmatch(r"\w[\w.+ -]{0,99}", name):
        return name
    return "_".join([*re.findall(r"\w+", name[:60]), f"({number})"])
