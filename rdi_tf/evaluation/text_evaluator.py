"""The tests of a classifier of plain text: real rows by slice, and counterfactuals of them."""

import copy
import dataclasses
import functools
import itertools
import random
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.schema import SLOT, Term
from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates, draft, finish, forms_in
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import UNCLEAR, Examples
from rdi_tf.evaluation.catalog import FLAGS
from rdi_tf.evaluation.intervals import Resamples, resamples_of
from rdi_tf.evaluation.metrics import measure, measure_slices, share
from rdi_tf.evaluation.results import Measurement, fixed
from rdi_tf.evaluation.robustness import PairProbe, Probes
from rdi_tf.evaluation.scores import Evaluator, Scores
from rdi_tf.evaluation.slices import ALL, Slice, intersections_of, slices
from rdi_tf.evaluation.suites import QuoteTests, Suite


class TextEvaluator(Evaluator):
    """Measures by identity and intent, and on swaps and the templates' test frames.

    Args:
        test: The rows. If they have no identity columns, identities are found by their terms.
            If they have no labels, each slice gets its flag rate in place of its errors.
        templates: Supplies the counterfactuals.
        seed: The seed of the counterfactuals and the bootstrap.
        intersections: Also slice by pairs of identities.
        bootstrap: False gives the real rows' metrics without resamples.
        most_swaps: Caps the sample of swapped rows below its usual size.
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
        suites: Sequence[Suite | QuoteTests] = (),
        contrast: Contrast | None = None,
    ) -> None:
        self._suites, self._contrast = suites, contrast
        self.test = with_identities(test, templates)
        self._templates, self._seed, self._most_swaps = templates, seed, most_swaps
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
        """The rows' own text, then the counterfactuals and the suites."""
        suites = {suite.name: suite.text for suite in self._suites}
        own = {} if self._contrast is None else {"contrast": self._own_pairs.texts}
        return {"test": self.test.text, **self._probes.texts, **suites, **own}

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
        """Scores of `test` alone, such as stored ones, get no counterfactual metrics."""
        real, positive = scores["test"], self.test.positive
        if self.test.labelled.any():
            found = measure(real, positive, threshold, self._slices, self._resamples)
            found += measure_slices(real, positive, threshold, self._pairs, self._resamples)
        else:
            flagged = real > threshold
            found = [Measurement(ALL, ALL, "threshold", fixed(threshold), len(real))]
            found += [share(FLAGS, flagged, p, p.rows, self._resamples) for p in self.slices]
        if "contrast" in scores:
            found += self._own_pairs.measure(scores["contrast"], threshold)
        if "swaps" in scores:
            found += self._probes.measure(scores, threshold, self._slices)
            for suite in self._suites:
                found += suite.headlines(scores[suite.name], threshold, self._seed)
        return found

    def swaps(self, scores: Mapping[str, Scores]) -> pd.DataFrame:
        """The swapped rows, with the scores of each model that could be asked."""
        asked = {name: own for name, own in scores.items() if "swaps" in own}
        if not asked:
            return pd.DataFrame(columns=["text", "swapped"])
        probe = self._probes.swaps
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
    def _probes(self) -> Probes:
        return Probes(self.test, self._templates, self._seed, self._most_swaps)


_DRAFTS = 60


def template_sentences(templates: Templates, seed: int) -> Comments:
    """The same sentences about every identity, so that a model blind to it shows no gap at all.

    They come from the test frames, if there are any. An identity's terms take turns.
    """
    file, rng = templates.file, random.Random(seed)
    frames = [frame for frame in file.frames.values() if frame.reserved == "test"]
    frames = frames or list(file.frames.values())
    identities: dict[str, list[Term]] = {}
    for term in file.primary.terms:
        identities.setdefault(term.groups[0], []).append(term)
    rows = []
    for turn, frame in zip(range(_DRAFTS), itertools.cycle(rng.sample(frames, len(frames)))):
        for wording, label, intent in zip(*draft(file, frame, rng), templates.intents, strict=True):
            if file.primary.name not in {slot[1].lower() for slot in SLOT.finditer(wording)}:
                continue
            for identity, terms in identities.items():
                fit = [term for term in terms if forms_in([wording]) <= term.forms.keys()]
                if not fit:  # A user's own term may lack the form.
                    continue
                forms = fit[turn % len(fit)].forms
                text = finish(wording, {form: options[0] for form, options in forms.items()})
                rows.append((text, label, intent, identity))
    table = pd.DataFrame(rows, columns=["text", "label", "intent", "identity"])
    sentences = read_comments(table.drop(columns="identity"), intents=templates.intents)
    return dataclasses.replace(
        sentences,
        source="the templates",
        identities=pd.get_dummies(table["identity"], dtype="float32"),
        identity_source="the templates",
    )
