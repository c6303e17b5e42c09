"""The data that every model of a study trains on and is tested with."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.identities import with_identities
from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.data.splits import Splits
from rdi_tf.evaluation import results
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.probes import SwapProbe, TemplateProbe
from rdi_tf.evaluation.results import ALL
from rdi_tf.evaluation.statistics import Resamples, threshold_at_recall
from rdi_tf.jobs.inputs import read_splits, training_rows
from rdi_tf.study.config import Config
from rdi_tf.study.suites import read_hatecheck, read_madlibs, sample_rows

SLICE = ["identity", "intent", "functionality"]
# A model's probabilities, by the keys of `Materials.texts`.
Scores = Mapping[str, np.ndarray]


class Materials:
    """Reads and checks all of a study's files, and draws its counterfactual tests once."""

    def __init__(self, config: Config) -> None:
        settings, sample = config.settings, config.sample
        self.recall = settings.recall
        self.templates = templates = load_templates(settings.templates)
        whole = vars(read_splits(settings, templates))
        self.available = {name: len(rows) for name, rows in whole.items()}
        self.splits = Splits(
            **{name: rows[sample_rows(len(rows), sample.get(name))] for name, rows in whole.items()}
        )
        for rows in vars(self.splits).values():
            rows.check_both_classes()
        self.train = {
            name: training_rows(own, self.splits.train, templates)
            for name, own in config.methods.items()
        }
        self.suites = []
        if config.hatecheck:
            self.suites.append(read_hatecheck(config.hatecheck, settings.encoding))
        if config.madlibs:
            self.suites.append(
                read_madlibs(config.madlibs, settings.encoding, templates, sample.get("madlibs"))
            )

        test = self.splits.test
        self._members = with_identities(test, templates).identities >= 0.5
        self._swaps = {
            name: SwapProbe(test, templates, reserved, settings.seed, sample.get("swaps"))
            for name, reserved in (("swaps", False), ("reserved_swaps", True))
        }
        self.texts: dict[str, Sequence[str]] = {
            "validation": list(self.splits.validation.text),
            "test": list(test.text),
            **{name: probe.texts for name, probe in self._swaps.items()},
            **{suite.name: list(suite.text) for suite in self.suites},
        }
        self._frames = None
        if templates.has_reserved:
            self._frames = TemplateProbe(templates, list(self._members.columns), settings.seed)
            self.texts["frames"] = self._frames.texts

    def threshold(self, scores: Scores) -> float:
        """The one that gives the study's recall on validation data."""
        return threshold_at_recall(scores["validation"], self.splits.validation.toxic, self.recall)

    def measure(self, scores: Scores, intent: np.ndarray) -> pd.DataFrame:
        """One model's metrics, given the `intent` of the test comments."""
        threshold, toxic = self.threshold(scores), self.splits.test.toxic
        parts = list(results.slices(self._members, intent, self.templates.intents))
        exact = Resamples(np.arange(len(toxic)), 0, count=0)
        found = measure(scores["test"], toxic, threshold, parts, exact)
        for name, probe in self._swaps.items():
            found += probe.measure(scores["test"], scores[name], threshold, parts)
        if self._frames is not None:
            found += self._frames.measure(scores["frames"], threshold)
        rows = [(m.identity, m.intent, ALL, m.metric, m.draws[0], m.n) for m in found]
        for suite in self.suites:
            figures = suite.measure(scores[suite.name], threshold)
            rows += [(identity, ALL, *rest) for identity, *rest in figures]  # type: ignore[misc]
        return pd.DataFrame(rows, columns=[*SLICE, "metric", "value", "n"])
