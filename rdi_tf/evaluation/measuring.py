"""The steps of `measure`: score, measure each label, look for harm, and draw up the report."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.evaluation import diagnosis as priorities
from rdi_tf.evaluation import harms, results
from rdi_tf.evaluation.catalog import TOXICITY
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.compare import comparison
from rdi_tf.evaluation.diagnosis import correlations, diagnose
from rdi_tf.evaluation.evaluation import Evaluation, KerasModels
from rdi_tf.evaluation.harms import drift, drift_table
from rdi_tf.evaluation.metrics import left_out
from rdi_tf.evaluation.report import plots
from rdi_tf.evaluation.report.lead import Evidence
from rdi_tf.evaluation.report.report import Report, in_python, top_words
from rdi_tf.evaluation.report.verdict import findings
from rdi_tf.evaluation.report.words import SENTENCE, Words
from rdi_tf.evaluation.results import ALL, Scored
from rdi_tf.evaluation.robustness import TermMentions, TermProbe, terms_table
from rdi_tf.evaluation.scores import OF_ROWS, Cuts, ModelScores, Scores, ask, decides, stored
from rdi_tf.evaluation.text_evaluator import TextEvaluator


@dataclasses.dataclass(frozen=True)
class LabelResults:
    """What was found on one label.

    Attributes:
        rows: The rows that were measured, with each model's scores.
        thresholds: By model.
        metrics: As in `metrics.csv`.
        changes: As in `changes.csv`.
        differences: In each later model's rates from the baseline's.
        notes: On the thresholds.
    """

    rows: Scored
    thresholds: dict[str, float]
    metrics: pd.DataFrame
    changes: pd.DataFrame
    differences: Mapping[str, Sequence[harms.Difference]]
    notes: Sequence[str]


def measure_label(
    evaluator: TextEvaluator, scores: Mapping[str, Scores], cuts: Cuts, main: str, baseline: str
) -> LabelResults:
    """Measures the label of the evaluator's rows. Nothing is compared if `baseline` lacks it."""
    label, *_ = evaluator.test.label_names or ("",)
    real: dict[str, np.ndarray] = {name: own["test"] for name, own in scores.items()}
    rows = Scored.of(evaluator.test, real)
    thresholds, notes = cuts.of_label(label, main, real, rows.positive)
    measured = {name: evaluator.measure(own, thresholds[name]) for name, own in scores.items()}
    compared = measured if baseline in measured else {baseline: []}
    metrics, changes = results.metrics_table(measured), results.changes_table(compared)
    differences = {
        name: harms.changes(
            rows,
            comparison(metrics, changes, baseline, name),
            {model: thresholds[model] for model in (baseline, name)},
            evaluator.slices,
        )
        for name in list(compared)[1:]
    }
    return LabelResults(rows, thresholds, metrics, changes, differences, notes)


@dataclasses.dataclass(frozen=True)
class Earlier:
    """An earlier period's rows, with the scores of the models that cannot be asked."""

    rows: Examples
    scores: Mapping[str, np.ndarray]


@dataclasses.dataclass(frozen=True)
class Tests:
    """What the models are put to.

    Attributes:
        rows: With their identities and intent filled in.
        words: What the report calls them.
        templates: Supplies the counterfactuals.
        seed: The seed of the counterfactuals and the bootstrap.
        options: The keywords of `TextEvaluator`.
        earlier: A period to look for drift from.
        predicted_intent: Whether a model gave the intents. Their slices then lead no finding.
    """

    rows: Examples
    words: Words
    templates: Templates
    seed: int
    options: Mapping[str, Any]
    earlier: Earlier | None
    predicted_intent: bool = False


class Measuring:
    """Scores and measures the `models`, in its constructor."""

    def __init__(self, models: Mapping[str, Any], tests: Tests, cuts: Cuts, progress: bool) -> None:
        self._models, self._tests = models, tests
        self._first, self._last = next(iter(models)), next(reversed(list(models)))
        self._main, *others = tests.rows.label_names or ("",)
        self._notes: list[str] = []
        self._known = self._rows_to_measure(tests.rows)
        self._evaluator = self._evaluator_of(tests.rows, self._known)
        self._terms = TermProbe(tests.templates, tests.seed)
        self._scores = self._score(progress)
        own_cuts = {name: model.threshold for name, model in models.items() if decides(model)}
        self._cuts = dataclasses.replace(cuts, found=own_cuts)
        self._main_scores = {
            name: {k: v[self._known] if k in OF_ROWS else v for k, v in own.main.items()}
            for name, own in self._scores.items()
        }
        self._found = self._measure(self._evaluator, self._main_scores)
        self._labels = {self._main: self._found}
        for label in others:
            self._measure_other(label)

    def evaluation(
        self, notes: Sequence[str], data: str, choice: Choice | None, synthetic: bool
    ) -> Evaluation:
        """The tables and the report."""
        found, test, last = self._found, self._evaluator.test, self._last
        rows, thresholds, intents = found.rows, found.thresholds, self._tests.templates.intents
        gaps, links, diagnosis, omitted = [], pd.DataFrame(), None, ""
        if rows.labelled:
            slices, omitted = self._evaluator.slices, left_out(found.metrics)
            gaps = priorities.priorities(rows, last, test.text, thresholds[last], slices)
            links = correlations(test.members, test.positive, rows.intent, intents[1])
            own = found.metrics[found.metrics["model"] == last]
            diagnosis = diagnose(links, priorities.distinct(gaps), own, intents, self._unsettled())
        drifts = self._drifts()
        keras_models = KerasModels.among(self._models)
        report = Report(
            evidence=self._evidence(drifts),
            metrics=results.stack_labels({k: v.metrics for k, v in self._labels.items()}),
            changes=results.stack_labels({k: v.changes for k, v in self._labels.items()}),
            next_step=in_python(self._models, keras_models, rows.labelled, choice),
            swaps=self._evaluator.swaps(self._main_scores),
            own_pairs=self._evaluator.own_pairs(self._main_scores),
            drift=drift_table(drifts),
            changed=changed_verdicts(test, rows, thresholds),
            quoted=plots.quoted_errors(test, rows, thresholds) if any(test.text) else None,
            priorities=priorities.distinct(gaps),
            diagnosis=diagnosis,
            links=links,
            top_words={
                name: top_words(model, test, rows.scores[name], thresholds[name])
                for name, model in self._models.items()
                if rows.labelled
            },
            choice=choice,
            data=data,
            notes=[*notes, *self._notes, *filter(None, [omitted])],
            synthetic=synthetic,
        )
        positions = np.arange(len(self._tests.rows))[self._known]
        return Evaluation(
            report.metrics,
            report.changes,
            thresholds,
            priorities=priorities.priorities_table(gaps),
            correlations=links,
            swaps=report.swaps,
            diagnosis=diagnosis.answer if diagnosis else "",
            data=data,
            notes=report.notes,
            summary=report.summary,
            terms=report.evidence.terms,
            errors=plots.errors_table(test, rows, thresholds, positions),
            contrast_scores=report.own_pairs,
            drift=report.drift,
            changed=report.changed,
            label_thresholds=self._label_thresholds(),
            scored=rows,
            models=keras_models,
            render=report,
        )

    def _rows_to_measure(self, rows: Examples) -> Any:
        """Selects the rows whose label is known, or all of them if none is."""
        known = rows.labelled
        if known.all() or not known.any():
            return slice(None)
        label = f"{rows.label_names[0]!r} label" if rows.label_names else "label"
        self._notes.append(
            f"{np.count_nonzero(~known):,} comments of {PurePath(rows.source).name} have no "
            f"{label}, and are left out of its figures."
        )
        return known

    def _evaluator_of(self, rows: Examples, known: Any) -> TextEvaluator:
        tests = self._tests
        return TextEvaluator(rows[known], tests.templates, tests.seed, **tests.options)

    def _score(self, progress: bool) -> dict[str, ModelScores]:
        """Checks stored scores first, since asking a model may take hours."""
        rows, earlier, models = self._tests.rows, self._tests.earlier, self._models
        found = {name: stored(name, m, rows) for name, m in models.items() if not callable(m)}
        for name in [name for name in models if name not in found]:
            texts = {**self._evaluator.texts, "test": rows.text, "terms": self._terms.texts}
            if earlier is not None:
                texts["earlier"] = earlier.rows.text
            found[name] = ask(name, models[name], rows, texts, progress)
        self._notes += [note for name in models for note in found[name].notes]
        return {name: found[name] for name in models}

    def _measure(self, evaluator: TextEvaluator, scores: Mapping[str, Any]) -> LabelResults:
        found = measure_label(evaluator, scores, self._cuts, self._main, self._first)
        self._notes += found.notes
        return found

    def _measure_other(self, label: str) -> None:
        rows = self._tests.rows.for_label(label)
        known = rows.labelled
        if len(set(rows.positive[known])) < 2:
            self._notes.append(
                f"The label {label!r} was not measured: it lacks one of its classes."
            )
        elif scores := {
            name: {"test": own.others[label][known]}
            for name, own in self._scores.items()
            if label in own.others
        }:
            self._labels[label] = self._measure(self._evaluator_of(rows, known), scores)

    def _label_thresholds(self) -> dict[str, dict[str, float]]:
        named = {label: found.thresholds for label, found in self._labels.items() if label}
        return {
            name: {label: own[name] for label, own in named.items() if name in own}
            for name in self._models
        }

    def _drifts(self) -> dict[str, list[harms.Difference]]:
        earlier, found = self._tests.earlier, self._found
        if earlier is None:
            return {}
        asked = {n: own.main["earlier"] for n, own in self._scores.items() if "earlier" in own.main}
        known = self._rows_to_measure(earlier.rows)
        scores = {name: own[known] for name, own in {**earlier.scores, **asked}.items()}
        then = Scored.of(earlier.rows[known], scores)
        return {name: drift(then, found.rows, name, t) for name, t in found.thresholds.items()}

    def _term_effects(self) -> pd.DataFrame:
        tests, mentions, found = self._tests, None, {}
        for name, own in self._main_scores.items():
            threshold = self._found.thresholds[name]
            if "terms" in own:
                found[name] = self._terms.measure(own["terms"], threshold)
            else:
                mentions = mentions or TermMentions(
                    self._evaluator.test, tests.templates, tests.seed
                )
                found[name] = mentions.measure(own["test"], threshold)
        return terms_table(found)

    def _evidence(self, drifts: Mapping[str, Sequence[harms.Difference]]) -> Evidence:
        found, last = self._found, self._last
        words = {label: Words.of_label(label) for label in self._labels}
        words[self._main] = self._tests.words
        trusted = not self._tests.predicted_intent
        parts = [part for part in self._evaluator.slices if trusted or part.intent == ALL]
        return Evidence(
            rows=found.rows,
            thresholds=found.thresholds,
            words=self._tests.words,
            gaps=harms.gaps(found.rows, last, found.thresholds[last], parts),
            changes={
                name: [
                    (words[label].of_intent(difference.intent), difference)
                    for label, own in self._labels.items()
                    for difference in own.differences.get(name, ())
                    if trusted or difference.intent == ALL
                ]
                for name in list(self._models)[1:]
            },
            drift=drifts,
            findings={
                name: findings(found.metrics, found.changes, TOXICITY, name)
                for name in list(self._models)[1:] or self._models
            },
            terms=self._term_effects(),
            examples=self._examples(),
            unsettled=self._unsettled(),
            refusals={
                name: {
                    group: harms.Share.of(own["refused"], members)
                    for group, members in found.rows.groups.items()
                }
                for name, own in self._main_scores.items()
                if "refused" in own
            },
        )

    def _unsettled(self) -> list[str]:
        """Test sentences are the same for every identity, so chance hides no gap between them."""
        if self._tests.words.noun == SENTENCE:
            return []
        return harms.unsettled(self._found.rows, self._last, self._found.thresholds[self._last])

    def _examples(self) -> dict[str, tuple[str, float]]:
        """Picks test sentences for the opening, which never quotes a user's comment."""
        scores, rows = self._main_scores[self._last], self._found.rows
        found = self._evaluator.worst(scores)
        if self._tests.words.noun == SENTENCE:
            plain = ~rows.positive & (rows.intent == self._tests.templates.intents[0])
            for name, members in rows.groups.items():
                if len(own := np.flatnonzero(members & plain)):
                    top = own[np.argmax(scores["test"][own])]
                    found[name] = self._evaluator.test.text[top], scores["test"][top]
        return found


def changed_verdicts(test: Examples, rows: Scored, thresholds: Mapping[str, float]) -> pd.DataFrame:
    """Lists the comments that only one of the first and last models flags, the surest first."""
    first, last = next(iter(thresholds)), next(reversed(list(thresholds)))
    old, new = rows.scores[first], rows.scores[last]
    flagged = new > thresholds[last]
    places = np.flatnonzero((flagged != (old > thresholds[first])) & any(test.text))
    places = places[np.argsort(-np.abs(new - old)[places], kind="stable")]
    columns = {"now": np.where(flagged, "flagged", "passed"), "old": old, "new": new}
    table = pd.DataFrame({name: column[places] for name, column in columns.items()})
    row = places + 1 if test.row is None else test.row[places]
    return table.assign(row=row, label=test.label[places], text=list(test.text[places]))
