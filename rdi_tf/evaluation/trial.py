"""Puts one set of comments, slices and counterfactuals to each model in turn."""

import dataclasses
import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import Comments
from rdi_tf.errors import InputError
from rdi_tf.evaluation import results, tfma_run
from rdi_tf.evaluation.intersections import intersections
from rdi_tf.evaluation.metrics import measure, measure_slices
from rdi_tf.evaluation.probes import SwapProbe, TemplateProbe
from rdi_tf.evaluation.results import ALL, Measurement, Slice
from rdi_tf.evaluation.statistics import Resamples
from rdi_tf.models.outside import FunctionScorer, probabilities
from rdi_tf.models.scoring import Scorer


@dataclasses.dataclass(frozen=True)
class Scores:
    """One model's scores: of the comments, then of each probe's texts if it could be asked."""

    real: np.ndarray
    probes: Sequence[np.ndarray] = ()


class Trial:
    """All that the models share, so that their differences are paired.

    Args:
        test: The comments, with their identities and intent filled in.
        templates: Supplies the counterfactuals.
        paired: Also slice by pairs of identities.
        seed: Of the counterfactuals and the bootstrap.
    """

    def __init__(self, test: Comments, templates: Templates, paired: bool, seed: int) -> None:
        self._test, self._templates, self._seed = test, templates, seed
        self.members = test.identities >= 0.5
        given = set(test.intent) - {""}
        intents = sorted(given | {*templates.intents}) if given else []
        self._parts = list(results.slices(self.members, test.intent, intents))
        both = intersections(self.members) if paired else pd.DataFrame()
        self._pairs = [Slice(str(name), ALL, rows.to_numpy()) for name, rows in both.items()]
        self._resamples = Resamples(np.arange(len(test)), seed)

    @property
    def slices(self) -> list[Slice]:
        """Every slice of the comments."""
        return [*self._parts, *self._pairs]

    def score(self, name: str, model: Any, progress: bool) -> Scores:
        """Takes anything that `evaluate` does."""
        if not callable(model):
            return Scores(probabilities(model, len(self._test), name))
        if isinstance(model, keras.Model):
            model = Scorer(model)
        elif not isinstance(model, Scorer | FunctionScorer):
            model = FunctionScorer(model, name)
        lists = [list(self._test.text), *(probe.texts for probe in self._swaps)]
        lists += [list(probe.texts) for probe in self._frames]
        everything = model(
            [text for texts in lists for text in texts],
            progress=f"Scoring {name}" if progress else None,
        )
        if not np.isfinite(everything).all():
            raise InputError(f"the model {name!r} gives scores that are not numbers.")
        real, *probes = np.split(everything, np.cumsum([len(texts) for texts in lists[:-1]]))
        return Scores(real, probes)

    def measure(self, scores: Scores, threshold: float, out: Path) -> tuple[list[Measurement], Any]:
        """Returns the measurements, and the input of the widget. TFMA's output goes to `out`."""
        real, toxic = scores.real, self._test.toxic
        result = tfma_run.run_tfma(real, toxic, self.members, self._test.intent, threshold, out)
        rates = tfma_run.rates(result)
        found = measure(real, toxic, threshold, self._parts, self._resamples, rates)
        found += measure_slices(real, toxic, threshold, self._pairs, self._resamples)
        if scores.probes:
            for swaps, after in zip(self._swaps, scores.probes, strict=False):
                found += swaps.measure(real, after, threshold, self._parts)
            for frames in self._frames:
                found += frames.measure(scores.probes[-1], threshold)
        return found, tfma_run.widget_input(result)

    def swaps(self, scores: dict[str, Scores]) -> pd.DataFrame:
        """The swapped comments, with the scores of each model that could be asked."""
        asked = {name: own for name, own in scores.items() if own.probes}
        if not asked:
            return pd.DataFrame(columns=["text", "swapped"])
        probe = self._swaps[0]
        table = pd.DataFrame({"text": self._test.text[probe.rows], "swapped": probe.texts})
        for name, own in asked.items():
            table[f"{name}:before"], table[f"{name}:after"] = own.real[probe.rows], own.probes[0]
        return table

    @functools.cached_property
    def _swaps(self) -> list[SwapProbe]:
        return [SwapProbe(self._test, self._templates, r, self._seed) for r in (False, True)]

    @functools.cached_property
    def _frames(self) -> list[TemplateProbe]:
        if not self._templates.has_reserved:
            return []
        return [TemplateProbe(self._templates, list(self.members.columns), self._seed)]
