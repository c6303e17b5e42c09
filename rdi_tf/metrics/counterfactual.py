"""Counterfactual tests. Each is drawn once and then put to every model."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates, draw_groups
from rdi_tf.data.comments import INTENTS
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.metrics.bootstrap import Resamples
from rdi_tf.metrics.classification import auc_support, share
from rdi_tf.metrics.outcomes import Outcomes
from rdi_tf.metrics.results import Measurement, fixed
from rdi_tf.metrics.slices import ALL, Slice, slices

_TEMPLATE_GROUPS = 500
_MOST_SWAPS = {False: 2500, True: 600}


class Probes:
    """Both kinds of swap and the test frames, for `test` with its identities filled in.

    Attributes:
        swaps: For the terms that training writes.
        texts: What a model must score, by name.
    """

    def __init__(
        self, test: Examples, templates: Templates, seed: int, most_swaps: int | None = None
    ) -> None:
        self.swaps, self._reserved = (
            SwapProbe(test, templates, reserved, seed, most_swaps) for reserved in (False, True)
        )
        self.texts: dict[str, Sequence[str]] = {
            "swaps": self.swaps.texts,
            "reserved_swaps": self._reserved.texts,
        }
        self._frames = None
        if templates.has_reserved:
            self._frames = TemplateProbe(templates, list(test.identities.columns), seed)
            self.texts["frames"] = self._frames.texts

    def measure(
        self, scores: Mapping[str, np.ndarray], threshold: float, parts: Sequence[Slice]
    ) -> Iterator[Measurement]:
        """Measures the `scores` of `texts`, and of the comments as `test`."""
        yield from self.swaps.measure(scores["test"], scores["swaps"], threshold, parts)
        yield from self._reserved.measure(
            scores["test"], scores["reserved_swaps"], threshold, parts
        )
        if self._frames is not None:
            yield from self._frames.measure(scores["frames"], threshold)


class TemplateProbe:
    """Accuracy on the test frames, over every identity and intent, and their outcomes."""

    def __init__(self, templates: Templates, identities: Sequence[str], seed: int) -> None:
        groups = itertools.islice(draw_groups(templates, seed, "test"), _TEMPLATE_GROUPS)
        cells = [
            (text, label, intent, term)
            for group in groups
            for term, texts in zip(group.terms, group.text, strict=True)
            for text, label, intent in zip(texts, group.labels, templates.intents, strict=True)
        ]
        self.texts, labels, intent, terms = zip(*cells, strict=True)
        self._toxic = np.array(labels, bool)
        names = [term.columns(identities) for term in terms]
        if not any(names):
            names = [[term.groups[0]] for term in terms]
        named = dict.fromkeys([*identities, *sorted(set().union(*names))])
        members = pd.DataFrame({name: [name in row for row in names] for name in named})
        members = members.loc[:, members.any()]
        self._slices = list(slices(members, np.array(intent), templates.intents))
        self._resamples = Resamples(np.arange(len(cells)) // 4, seed)
        self._outcomes = None
        if set(templates.intents) == set(INTENTS):  # Only then is there counter-speech.
            pairs = self._toxic.reshape(-1, 2)
            abusive = np.repeat(pairs[:, templates.intents.index("directed")], 2)
            harmless = np.repeat(~pairs.any(axis=1), 2)
            self._outcomes = Outcomes(abusive & ~self._toxic, harmless, self._toxic)

    def measure(self, scores: np.ndarray, threshold: float) -> Iterator[Measurement]:
        """Measures the `scores` of `texts`."""
        right = (scores > threshold) == self._toxic
        for part in self._slices:
            yield _mean("template_accuracy", right, part, self._resamples)
        if 0 < self._toxic.sum() < len(scores):
            draws = self._resamples.auc(scores, self._toxic, ~self._toxic)
            support = auc_support(self._resamples, self._toxic, ~self._toxic)
            yield Measurement(ALL, ALL, "template_auc", draws, len(scores), **support)
        if self._outcomes is not None:
            yield from self._outcomes.measure("template", scores > threshold, self._resamples)


class SwapProbe:
    """What changes when a real non-toxic comment names other identities.

    Args:
        test: The comments. A seeded sample of those that can be swapped is used.
        templates: Supplies the terms.
        reserved: Swap in terms that training never writes.
        seed: Of the sample and the new terms.
        most: Caps the sample below its usual size.
    """

    def __init__(
        self,
        test: Examples,
        templates: Templates,
        reserved: bool,
        seed: int,
        most: int | None = None,
    ) -> None:
        size = min(most or _MOST_SWAPS[reserved], _MOST_SWAPS[reserved])
        swapper, rng = Swapper(templates.file.primary), random.Random(seed)
        order = np.random.default_rng(seed).permutation(np.flatnonzero(~test.positive))
        tried = ((row, swapper.swap(test.text[row], rng, reserved=reserved)) for row in order)
        pairs = dict(itertools.islice((p for p in tried if p[1]), size))
        self.rows = np.array(list(pairs), int)
        self.texts = [str(text) for text in pairs.values()]
        self._prefix = "reserved_swap" if reserved else "swap"
        self._resamples = Resamples(np.arange(len(pairs)), seed)

    def measure(
        self, before: np.ndarray, after: np.ndarray, threshold: float, parts: Sequence[Slice]
    ) -> Iterator[Measurement]:
        """Measures the scores of all test rows, `before`, against those of `texts`, `after`."""
        before = before[self.rows]
        gap, flipped = np.abs(after - before), (after > threshold) != (before > threshold)
        for whole in parts:
            part = Slice(whole.identity, whole.intent, whole.rows[self.rows])
            yield _mean(f"{self._prefix}_gap", gap, part, self._resamples, gap.max(initial=0) / 2)
            yield share(f"{self._prefix}_flip_rate", flipped, part, part.rows, self._resamples)


def _mean(
    metric: str, values: np.ndarray, part: Slice, resamples: Resamples, step: float = 1
) -> Measurement:
    rows, units = part.rows.sum(), resamples.units(part.rows)
    draws = resamples.mean(values, part.rows) if rows >= MIN_ROWS else fixed()
    return Measurement(part.identity, part.intent, metric, draws, rows, units=units, step=step)
