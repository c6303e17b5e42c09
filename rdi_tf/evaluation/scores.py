"""Gets every score that a measurement needs from one model, in one pass."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.columns import key, quoted
from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluator import Scores, scorer_of
from rdi_tf.scoring.batching import score_lists
from rdi_tf.scoring.function import probabilities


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
    places = _places(test.label_names, scorer.labels)
    notes = _unmatched(name, test.label_names, places)
    if not any(places.values()):
        return ModelScores(score_lists(scorer, texts, name, progress), {}, notes)
    found = score_lists(scorer.label_scores, texts, name, progress)
    main, *others = test.label_names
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
    places = _places(test.label_names, list(scores) if is_table else ())
    notes = _unmatched(name, test.label_names, places)
    if not places:
        return ModelScores({"test": checked(scores)}, {}, notes)
    columns = {label: checked(scores[list(scores)[place]]) for label, place in places.items()}
    if (main := test.label_names[0]) not in columns:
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
