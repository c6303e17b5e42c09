"""Settles each model's threshold for each label."""

import dataclasses
from collections.abc import Iterable, Mapping

import numpy as np

from rdi_tf.data.columns import quoted
from rdi_tf.data.examples import Examples
from rdi_tf.errors import InputError
from rdi_tf.metrics.bootstrap import threshold_at_recall

# By model: one for the main label, or one for each label by its name.
Thresholds = Mapping[str, float | Mapping[str, float]]
_NEAR = 0.01


def check_recall(recall: float) -> None:
    """Refuses what is not a share."""
    if not 0 < recall <= 1:
        raise InputError(f"`recall` is {recall}; it must be above 0 and at most 1.")


@dataclasses.dataclass(frozen=True)
class Cuts:
    """The thresholds that were `given`, and the `recall` that sets the others."""

    given: Thresholds
    recall: float | None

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
        own = self.given.get(model, {})
        return own if isinstance(own, Mapping) else {main: own}
