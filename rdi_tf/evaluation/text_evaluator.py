"""The tests of a classifier of plain text: real rows by slice, and counterfactuals of them."""

import copy
import functools
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import UNCLEAR, Examples
from rdi_tf.evaluation.catalog import FLAGS, REFUSALS
from rdi_tf.evaluation.intervals import Resamples, resamples_of
from rdi_tf.evaluation.metrics import measure, measure_slices, share
from rdi_tf.evaluation.results import ALL, Measurement, Slice, fixed, intersections_of, slices
from rdi_tf.evaluation.robustness import PairProbe, SwapProbe
from rdi_tf.evaluation.scores import Scores
from rdi_tf.evaluation.sentences import SentenceProbe, drawn_sentences, sentences_for_all
from rdi_tf.evaluation.suites import QuoteTests, Suite

TEMPLATE_GROUPS = 500


class TextEvaluator:
    """Measures by identity and intent, and on swaps and the templates' test frames.

    Args:
        test: The rows. If they have no identity columns, identities are found by their terms.
            If they have no labels, each slice gets its flag rate in place of its errors.
        templates: Supplies the counterfactuals, which are drawn once so that models are paired.
        seed: The seed of the counterfactuals and the bootstrap.
        intersections: Also slice by pairs of identities.
        bootstrap: False gives the real rows' metrics without resamples.
        most_swaps: Caps the sample of swapped rows below its usual size.
        distinct_swaps: Swap only one copy of each message.
        groups: How many groups are drawn from the test frames. With 0, accuracy is measured on
            the sentences that are written for every identity.
        suites: More sentences, of which the headline metrics are measured.
        contrast: The user's own pairs.
    """

    def __init__(
        self,
        test: Examples,
        templates: Templates,
        seed: int,
        *,
        intersections: bool = False,
        bootstrap: bool = True,
        most_swaps: int | None = None,
        distinct_swaps: bool = True,
        groups: int = TEMPLATE_GROUPS,
        suites: Sequence[Suite | QuoteTests] = (),
        contrast: Contrast | None = None,
    ) -> None:
        self._suites, self._contrast, self._groups = suites, contrast, groups
        self.test = with_identities(test, templates)
        self._templates, self._seed, self._sample = templates, seed, (most_swaps, distinct_swaps)
        members, given = self.test.members, set(test.intent) - {"", UNCLEAR}
        intents = sorted(given | {*templates.intents}) if given else []
        self._slices = list(slices(members, test.intent, intents))
        both = intersections_of(members) if intersections else pd.DataFrame()
        self._pairs = [Slice(str(name), ALL, rows.to_numpy()) for name, rows in both.items()]
        if bootstrap:
            self._resamples = resamples_of(len(test), seed)
        else:
            self._resamples = Resamples(np.arange(len(test)), seed, count=0)

    @property
    def texts(self) -> dict[str, Any]:
        """The texts that a model must score: the rows, the counterfactuals and the suites."""
        suites = {suite.name: suite.text for suite in self._suites}
        own = {} if self._contrast is None else {"contrast": self._own_pairs.texts}
        probes = {name: probe.texts for name, probe in (self._swaps | self._sentences).items()}
        return {"test": self.test.text, **probes, **suites, **own}

    @property
    def slices(self) -> list[Slice]:
        """Every slice of the rows."""
        return [*self._slices, *self._pairs]

    def sliced_by(self, intent: np.ndarray) -> Self:
        """The same tests, for an `intent` of each row that was found after they were drawn."""
        other = copy.copy(self)
        other._slices = list(slices(self.test.members, intent, self._templates.intents))
        return other

    def measure(self, scores: Scores, threshold: float) -> list[Measurement]:
        """Measures one model. Stored scores, which have only `test`, get no counterfactuals."""
        real, positive = scores["test"], self.test.positive
        if self.test.labelled.any():
            found = measure(real, positive, threshold, self._slices, self._resamples)
            found += measure_slices(real, positive, threshold, self._pairs, self._resamples)
        else:
            flagged = real > threshold
            found = [Measurement(ALL, ALL, "threshold", fixed(threshold), len(real))]
            found += [share(FLAGS, flagged, p, p.rows, self._resamples) for p in self.slices]
        if "refused" in scores:
            refused = scores["refused"]
            found += [share(REFUSALS, refused, p, p.rows, self._resamples) for p in self._slices]
        if "contrast" in scores:
            found += self._own_pairs.measure(scores["contrast"], threshold)
        if "swaps" in scores:
            for name, swaps in self._swaps.items():
                found += swaps.measure(real, scores[name], threshold, self._slices)
            if sentences := list(self._sentences.items()):
                (first, frames), (last, plain) = sentences[0], sentences[-1]
                slicing = list(self.test.identities.columns), self._templates.intents
                found += frames.accuracy(scores[first], threshold, *slicing)
                found += plain.outcomes(scores[last], threshold)
            for suite in self._suites:
                found += suite.headlines(scores[suite.name], threshold, self._seed)
        return found

    def worst(self, scores: Scores) -> dict[str, tuple[str, float]]:
        """Returns the test sentence that best shows each metric of flagged speech."""
        name = next(reversed(self._sentences), None) if "swaps" in scores else None
        return self._sentences[name].worst(scores[name]) if name else {}

    def swaps(self, scores: Mapping[str, Scores]) -> pd.DataFrame:
        """The swapped rows, with the scores of each model that could be asked."""
        asked = {name: own for name, own in scores.items() if "swaps" in own}
        if not asked:
            return pd.DataFrame(columns=["text", "swapped"])
        probe = self._swaps["swaps"]
        table = pd.DataFrame({"text": list(self.test.text[probe.rows]), "swapped": probe.texts})
        for name, own in asked.items():
            table[f"{name}:before"], table[f"{name}:after"] = own["test"][probe.rows], own["swaps"]
        return table

    def own_pairs(self, scores: Mapping[str, Scores]) -> pd.DataFrame:
        """The user's pairs, with the scores of each model that could be asked."""
        asked = {name: own["contrast"] for name, own in scores.items() if "contrast" in own}
        return self._own_pairs.table(asked) if asked else pd.DataFrame()

    @functools.cached_property
    def _own_pairs(self) -> PairProbe:
        assert self._contrast is not None
        return PairProbe(self._contrast, self._seed)

    @functools.cached_property
    def _swaps(self) -> dict[str, SwapProbe]:
        return {
            name: SwapProbe(self.test, self._templates, reserved, self._seed, *self._sample)
            for name, reserved in (("swaps", False), ("reserved_swaps", True))
        }

    @functools.cached_property
    def _sentences(self) -> dict[str, SentenceProbe]:
        templates, seed, found = self._templates, self._seed, {}
        if templates.has_reserved and self._groups:
            found["frames"] = SentenceProbe(drawn_sentences(templates, self._groups, seed), seed)
        if templates.everyday.plain or (templates.has_reserved and not self._groups):
            found["plain"] = SentenceProbe(sentences_for_all(templates, seed), seed)
        return found
