"""Gets each model's scores and thresholds for each label of a measurement."""

import dataclasses
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.data.table import key, quoted
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.evaluation.results import Measurement
from rdi_tf.scoring.scorer import BatchScorer, FunctionScorer, probabilities, score_lists

# One model's probabilities, by the keys of `Evaluator.texts`.
Scores = Mapping[str, np.ndarray]
# The keys whose values have one entry for each test row.
OF_ROWS = ("test", "refused")


def decides(model: Any) -> bool:
    """Whether a model gives its own decisions, and so has a `threshold` once it has been asked."""
    return isinstance(model, BatchScorer) and model.decides


class Evaluator(Protocol):
    """A task's tests. They and their resamples are drawn once, so that models are paired."""

    @property
    def texts(self) -> Mapping[str, Any]:
        """The lists of strings that a model must score, by name. The first is `test`."""

    def measure(self, scores: Scores, threshold: float) -> list[Measurement]:
        """One model's metrics on every slice."""


def score_texts(evaluator: Evaluator, name: str, model: Any, progress: bool) -> Scores:
    """Scores the evaluator's texts with a Keras model, or a function from strings to scores."""
    return score_lists(scorer_of(model, name), evaluator.texts, name, progress)


def scorer_of(model: Any, name: str) -> BatchScorer:
    """Takes a Keras model, a function from strings to scores, or a scorer."""
    if is_keras_model(model):
        from rdi_tf.models.scorer import Scorer

        return Scorer(model)
    return model if isinstance(model, BatchScorer) else FunctionScorer(model, name)


def is_keras_model(model: Any) -> bool:
    """Answers without importing Keras: whoever has such a model has imported it."""
    return "keras" in sys.modules and isinstance(model, sys.modules["keras"].Model)


@dataclasses.dataclass(frozen=True)
class ModelScores:
    """One model's probabilities.

    Attributes:
        main: Of the main label, for each list of texts. Stored scores have `test` alone.
        others: Of `test`, for each further label of the data that the model has.
        notes: On labels that could not be matched.
    """

    main: Scores
    others: Mapping[str, np.ndarray]
    notes: Sequence[str]


def ask(
    name: str, model: Any, test: Examples, texts: Mapping[str, Any], progress: bool
) -> ModelScores:
    """Scores `texts`, of which `test` holds the text of those rows."""
    scorer = scorer_of(model, name)
    labels = test.labels_among(scorer.labels)
    places = _places(labels, scorer.labels)
    notes = _unmatched(name, labels, places)
    if not any(places.values()):
        found = score_lists(scorer, texts, name, progress)
        if scorer.refused is not None:
            found["refused"] = np.array([text in scorer.refused for text in test.text], bool)
        return ModelScores(found, {}, notes)
    found = score_lists(scorer.label_scores, texts, name, progress)
    main, *others = labels
    return ModelScores(
        {kind: scores[:, places.get(main, 0)] for kind, scores in found.items()},
        {label: found["test"][:, places[label]] for label in others if label in places},
        notes,
    )


def stored(name: str, scores: Any, test: Examples) -> ModelScores:
    """Takes the main label's probabilities, or a table with a column for each label."""

    def checked(column: Any) -> np.ndarray:
        return probabilities(test.align(column, f"the scores of {name!r}"), len(test), name)

    is_table = isinstance(scores, pd.DataFrame | Mapping)
    outputs = [str(column) for column in scores] if is_table else []
    labels = test.labels_among(outputs)
    places = _places(labels, outputs)
    notes = _unmatched(name, labels, places)
    if not places:
        return ModelScores({"test": checked(scores)}, {}, notes)
    columns = {label: checked(scores[list(scores)[place]]) for label, place in places.items()}
    if (main := labels[0]) not in columns:
        raise InputError(f"the scores of {name!r} have no column for the main label, {main!r}.")
    return ModelScores({"test": columns.pop(main)}, columns, notes)


def _places(labels: Sequence[str], outputs: Sequence[str]) -> dict[str, int]:
    """Which of a model's outputs is each label's."""
    places = {key(output): place for place, output in enumerate(outputs)}
    return {label: places[key(label)] for label in labels if key(label) in places}


def _unmatched(name: str, labels: Sequence[str], places: Mapping[str, int]) -> list[str]:
    notes = []
    if len(labels) > 1 and labels[0] not in places:
        notes.append(f"The main score of {name} was taken as that of the label {labels[0]!r}.")
    if absent := [label for label in labels[1:] if label not in places]:
        notes.append(f"{name} has no score for {quoted(absent)}, and was not measured there.")
    return notes


# By model: one for the main label, or one for each label by its name.
Thresholds = Mapping[str, float | Mapping[str, float]]
_NEAR = 0.01


def check_recall(recall: float) -> None:
    """Refuses what is not a share."""
    if not 0 < recall <= 1:
        raise InputError(f"`recall` is {recall}; it must be above 0 and at most 1.")


@dataclasses.dataclass(frozen=True)
class Cuts:
    """The thresholds that were `given`, the `recall` that sets others, and those `found` since."""

    given: Thresholds
    recall: float | None
    found: Mapping[str, float] = dataclasses.field(default_factory=dict)

    def check(self, models: Iterable[str], test: Examples) -> None:
        """Refuses, before any model is scored, what would leave one with no threshold."""
        main, *_ = labels = test.label_names or ("",)
        if self.recall is not None:
            check_recall(self.recall)
        for name in models:
            own = self._of(name, main)
            if unknown := [label for label in own if label not in labels]:
                raise InputError(
                    f"`thresholds` has {quoted(unknown)} for {name!r}, and the labels of "
                    f"{test.source} are {quoted(test.label_names) or 'one, with no name'}."
                )
            missing = main not in own and self.recall is None
            if missing or not all(0 <= value <= 1 for value in own.values()):
                raise InputError(
                    f"`thresholds` needs a probability for {name!r}; got {self.given}."
                )
            if main not in own and not test.labelled.any():
                raise InputError(f"{test.source} has no labels, so no recall can set a threshold.")

    def of_label(
        self, label: str, main: str, scores: Mapping[str, np.ndarray], positive: np.ndarray
    ) -> tuple[dict[str, float], list[str]]:
        """Each model's threshold for `label`, and notes on those that were not given."""
        found, notes, reached = {}, [], []
        for name, own in scores.items():
            given, whose = self._of(name, main), name if label == main else f"{name} for {label!r}"
            if label in given:
                found[name] = float(given[label])
            elif self.recall is None:
                found[name] = float(given[main])
                notes.append(f"The threshold of {whose} is that of its main label.")
            else:
                found[name] = threshold_at_recall(own, positive, self.recall)
                reached.append(float(np.mean(own[positive] > found[name])))
                note = f"The threshold of {whose} gives {reached[-1]:.0%} recall on these comments"
                if abs(reached[-1] - self.recall) > max(_NEAR, 1 / positive.sum()):
                    note += ": tied scores rule out the recall that was asked for"
                notes.append(f"{note}.")
        if reached and max(reached) - min(reached) > _NEAR:
            notes.append("So they are not at equal recall. Compare them by AUC.")
        return found, notes

    def _of(self, model: str, main: str) -> Mapping[str, float]:
        own = self.given.get(model, self.found.get(model, {}) if self.recall is None else {})
        return own if isinstance(own, Mapping) else {main: own}
