"""Puts one set of comments, slices and counterfactuals to each model in turn."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.metrics.bootstrap import resamples_of
from rdi_tf.metrics.classification import measure, measure_slices
from rdi_tf.metrics.counterfactual import Probes
from rdi_tf.metrics.results import Measurement
from rdi_tf.metrics.slices import ALL, Slice, intersections, slices
from rdi_tf.models.scorer import Scorer
from rdi_tf.scoring.batching import score_lists
from rdi_tf.scoring.function import FunctionScorer, probabilities
from rdi_tf.tfma import run as tfma_run

# One model's probabilities: of the comments as `test`, and of the probes if it could be asked.
Scores = Mapping[str, np.ndarray]


class Examination:
    """All that the models share, so that their differences are paired.

    Args:
        test: The comments, with their identities and intent filled in.
        templates: Supplies the counterfactuals.
        paired: Also slice by pairs of identities.
        seed: Of the counterfactuals and the bootstrap.
    """

    def __init__(self, test: Examples, templates: Templates, paired: bool, seed: int) -> None:
        self._test, self._templates, self._seed = test, templates, seed
        self.members = test.members
        given = set(test.intent) - {""}
        intents = sorted(given | {*templates.intents}) if given else []
        self._parts = list(slices(self.members, test.intent, intents))
        both = intersections(self.members) if paired else pd.DataFrame()
        self._pairs = [Slice(str(name), ALL, rows.to_numpy()) for name, rows in both.items()]
        self._resamples = resamples_of(len(test), seed)

    @property
    def slices(self) -> list[Slice]:
        """Every slice of the comments."""
        return [*self._parts, *self._pairs]

    def score(self, name: str, model: Any, progress: bool) -> Scores:
        """Takes anything that `evaluate` does."""
        if not callable(model):
            return {"test": probabilities(model, len(self._test), name)}
        if isinstance(model, keras.Model):
            model = Scorer(model)
        elif not isinstance(model, Scorer | FunctionScorer):
            model = FunctionScorer(model, name)
        return score_lists(model, {"test": self._test.text, **self._probes.texts}, name, progress)

    def measure(
        self, scores: Scores, threshold: float, out: Path, beam_options: str | None
    ) -> tuple[list[Measurement], Any]:
        """Returns the measurements, and the input of the widget. TFMA's output goes to `out`."""
        real, toxic, intent = scores["test"], self._test.positive, self._test.intent
        result = tfma_run.run_tfma(
            real, toxic, self.members, intent, threshold, out, beam_options=beam_options
        )
        rates = tfma_run.rates(result)
        found = measure(real, toxic, threshold, self._parts, self._resamples, rates)
        found += measure_slices(real, toxic, threshold, self._pairs, self._resamples)
        if "swaps" in scores:
            found += self._probes.measure(scores, threshold, self._parts)
        return found, tfma_run.widget_input(result)

    def swaps(self, scores: dict[str, Scores]) -> pd.DataFrame:
        """The swapped comments, with the scores of each model that could be asked."""
        asked = {name: own for name, own in scores.items() if "swaps" in own}
        if not asked:
            return pd.DataFrame(columns=["text", "swapped"])
        probe = self._probes.swaps
        table = pd.DataFrame({"text": list(self._test.text[probe.rows]), "swapped": probe.texts})
        for name, own in asked.items():
            table[f"{name}:before"], table[f"{name}:after"] = own["test"][probe.rows], own["swaps"]
        return table

    @functools.cached_property
    def _probes(self) -> Probes:
        return Probes(self._test, self._templates, self._seed)
