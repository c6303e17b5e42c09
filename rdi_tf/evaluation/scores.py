"""Gets each model's scores and thresholds for each label of a measurement."""

import dataclasses
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.data.table import key, quoted
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.scoring.answers import Reader
from rdi_tf.scoring.scorer import BatchScorer, FunctionScorer, score_lists

# One model's probabilities, by the keys of an evaluator's `texts`.
Scores = Mapping[str, np.ndarray]
# The keys whose values have one entry for each test row.
OF_ROWS = ("test", "refused")


def decides(model: Any) -> bool:
    """Whether a model gives its own decisions, and so has a `threshold` once it has been asked."""
    return isinstance(model, BatchScorer) and model.decides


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
        others: Of `test`, for each further output, by the data's name for it if it has one.
        notes: On labels that could not be matched.
    """

    main: Scores
    others: Mapping[str, np.ndarray]
    notes: Sequence[str]

    def __getitem__(self, rows: Any) -> "ModelScores":
        """Selects some of the test rows, and keeps the scores of all other texts."""
        main = {kind: own[rows] if kind in OF_ROWS else own for kind, own in self.main.items()}
        return ModelScores(main, {n: own[rows] for n, own in self.others.items()}, self.notes)


def ask(
    name: str, scorer: BatchScorer, test: Examples, texts: Mapping[str, Any], progress: bool
) -> ModelScores:
    """Scores `texts`. Any list that is called `test` holds the text of the rows `test`."""
    labels = test.labels_among(scorer.labels)
    places = _places(labels, scorer.labels)
    main, others = places.get(labels[0], 0) if labels else 0, {}
    if any(places.values()) or (len(scorer.labels) > 1 and not scorer.metered):
        wide = score_lists(scorer.label_scores, texts, name, progress)
        found = {kind: scores[:, main] for kind, scores in wide.items()}
        named = dict(enumerate(scorer.labels)) | {place: n for n, place in places.items()}
        if "test" in texts:
            others = {n: wide["test"][:, place] for place, n in named.items() if place != main}
    else:
        found = score_lists(scorer, texts, name, progress)
    if scorer.refused is not None and "test" in texts:
        found["refused"] = np.array([text in scorer.refused for text in test.text], bool)
    return ModelScores(found, others, _unmatched(name, labels, places))


def stored(name: str, scores: Any, test: Examples) -> ModelScores:
    """Takes the main label's probabilities, or a table with a column for each label."""

    def checked(column: Any) -> np.ndarray:
        return Reader(name)(test.align(column, f"the scores of {name!r}"), len(test))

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


# By model: one or several for the main label, or one for each label by its name.
Thresholds = Mapping[str, float | Sequence[float] | Mapping[str, float]]
_NEAR = 0.01


def check_recall(recall: float) -> None:
    """Refuses what is not a share."""
    if not 0 < recall <= 1:
        raise InputError(f"`recall` is {recall}; it must be above 0 and at most 1.")


@dataclasses.dataclass(frozen=True)
class Cuts:
    """The thresholds of a measurement: those `given` by the caller, or else set by `recall`.

    `of_outputs` holds the caller's thresholds for further outputs, by model and then by label.
    `found` holds those that models revealed when they were asked.
    """

    given: Thresholds
    recall: float | None
    of_outputs: Mapping[str, Mapping[str, float]] = dataclasses.field(default_factory=dict)
    found: Mapping[str, float] = dataclasses.field(default_factory=dict)

    def check(self, models: Mapping[str, Any], test: Examples) -> None:
        """Refuses, before any model is scored, what would leave one with no threshold."""
        main, *_ = labels = test.label_names or ("",)
        if self.recall is not None:
            check_recall(self.recall)
        if len({len(self.further(name)) for name in models}) > 1:
            raise InputError(f"`thresholds` needs as many for each model; got {self.given}.")
        for name in [name for name, model in models.items() if not decides(model)]:
            own = self._of(name, main)
            if unknown := [label for label in own if label not in labels]:
                raise InputError(
                    f"`thresholds` has {quoted(unknown)} for {name!r}, and the labels of "
                    f"{test.source} are {quoted(test.label_names) or 'one, with no name'}."
                )
            missing = main not in own and self.recall is None
            if missing or not all(0 <= cut <= 1 for cut in (*own.values(), *self.further(name))):
                raise InputError(
                    f"`thresholds` needs a probability for {name!r}; got {self.given}."
                )
            if not all(0 <= cut <= 1 for cut in self.of_outputs.get(name, {}).values()):
                raise InputError(f"`label_thresholds` needs probabilities; got {self.of_outputs}.")
            if main not in own and not test.labelled.any():
                raise InputError(f"{test.source} has no labels, so no recall can set a threshold.")

    def further(self, model: str) -> list[float]:
        """Returns a model's thresholds for the main label, after its first."""
        own: Any = self.given.get(model, {})
        return [] if isinstance(own, Mapping) else np.ravel(own)[1:].tolist()

    def of_output(self, model: str, label: str) -> float | None:
        """Returns the threshold that was given for one of a model's further outputs."""
        own = self.given.get(model)
        cuts = {**self.of_outputs.get(model, {}), **(own if isinstance(own, Mapping) else {})}
        return {key(name): float(cut) for name, cut in cuts.items()}.get(key(label))

    def of_label(
        self, label: str, main: str, scores: Mapping[str, np.ndarray], positive: np.ndarray
    ) -> tuple[dict[str, float], list[str]]:
        """Each model's threshold for `label`, and notes on those that were not given."""
        found, notes, reached = {}, [], []
        for name, own in scores.items():
            given, whose = self._of(name, main), name if label == main else f"{name} for {label!r}"
            cut = given.get(main) if label == main else self.of_output(name, label)
            if cut is not None:
                found[name] = float(cut)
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
        return own if isinstance(own, Mapping) else dict(zip([main], np.ravel(own), strict=False))
