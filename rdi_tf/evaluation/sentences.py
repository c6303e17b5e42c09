"""Writes the built-in test sentences, and measures a model on them."""

import dataclasses
import itertools
import random
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.schema import SLOT, Term
from rdi_tf.counterfactuals.templates import Templates, draft, draw_groups, finish, forms_in
from rdi_tf.data.comments import INTENTS, Comments, read_comments
from rdi_tf.evaluation.catalog import COUNTER, HATE, IDENTITY, SPEECH
from rdi_tf.evaluation.intervals import Resamples
from rdi_tf.evaluation.metrics import auc_support, mean_on, outcomes
from rdi_tf.evaluation.results import ALL, Measurement, slices

# `kind` names the outcome that a sentence counts in, if any. A `unit` is resampled whole.
_COLUMNS = ["text", "label", "intent", "term", "kind", "unit"]
_DRAFTS = 60


def drawn_sentences(templates: Templates, groups: int, seed: int) -> pd.DataFrame:
    """Draws `groups` groups from the test frames."""
    rows = []
    for unit, group in enumerate(itertools.islice(draw_groups(templates, seed, "test"), groups)):
        kinds = _kinds(group.labels, templates.intents)
        for term, texts in zip(group.terms, group.text, strict=True):
            cells = zip(texts, group.labels, templates.intents, kinds, strict=True)
            rows += [(text, label, intent, term, kind, unit) for text, label, intent, kind in cells]
    if "quotes" in templates.everyday.kept_flagged:  # The team wants these flagged.
        rows = [row for row in rows if row[_COLUMNS.index("kind")] != COUNTER]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _kinds(labels: Sequence[int], intents: Sequence[str]) -> list[str]:
    """Names the outcome that each sentence counts in. Other tasks' sentences count in none."""
    if set(intents) != set(INTENTS):
        return ["", ""]
    harmless = COUNTER if labels[intents.index("directed")] else "" if any(labels) else IDENTITY
    return [HATE if label else harmless for label in labels]


def sentences_for_all(templates: Templates, seed: int) -> pd.DataFrame:
    """Writes the same sentences about every identity, so a model blind to it shows no gap at all.

    They are the plain sentences, or else drafts of the test frames. An identity's terms take turns.
    """
    identities: dict[str, list[Term]] = {}
    for term in templates.file.primary.terms:
        identities.setdefault(term.groups[0], []).append(term)
    rows: list[tuple[object, ...]] = []
    for turn, (wording, label, intent, kind) in enumerate(_wordings(templates, seed)):
        for terms in identities.values():
            # A user's own term may lack the form.
            if fit := [term for term in terms if forms_in([wording]) <= term.forms.keys()]:
                term = fit[turn % len(fit)]
                text = finish(wording, {form: options[0] for form, options in term.forms.items()})
                rows.append((text, label, intent, term, kind, len(rows)))
    return pd.DataFrame(rows, columns=_COLUMNS).drop_duplicates("text", ignore_index=True)


def _wordings(templates: Templates, seed: int) -> Iterator[tuple[str, int, str, str]]:
    for kind, wordings in templates.everyday.plain.items():
        yield from ((w, int(kind == HATE), INTENTS[kind == COUNTER], kind) for w in wordings)
    if templates.everyday.plain:
        return
    file, rng = templates.file, random.Random(seed)
    frames = [frame for frame in file.frames.values() if frame.reserved == "test"]
    frames = frames or list(file.frames.values())
    for frame in itertools.islice(itertools.cycle(rng.sample(frames, len(frames))), _DRAFTS):
        wordings, labels = draft(file, frame, rng)
        kinds = _kinds(labels, templates.intents)
        for cell in zip(wordings, labels, templates.intents, kinds, strict=True):
            if file.primary.name in {slot[1].lower() for slot in SLOT.finditer(cell[0])}:
                yield cell


def as_comments(sentences: pd.DataFrame, intents: Sequence[str]) -> Comments:
    """Makes test sentences stand in for a user's comments."""
    groups = sentences["term"].map(lambda term: term.groups[0])
    return dataclasses.replace(
        read_comments(sentences[["text", "label", "intent"]], intents=intents),
        source="the templates",
        identities=pd.get_dummies(groups, dtype="float32"),
        identity_source="the templates",
    )


class SentenceProbe:
    """Measures a model on a table of test sentences, which `texts` lists. A repeat counts once."""

    def __init__(self, sentences: pd.DataFrame, seed: int) -> None:
        self.texts = list(sentences["text"])
        self._distinct = ~sentences.duplicated("text").to_numpy()
        self._sentences = sentences = sentences[self._distinct]
        self._kinds = sentences["kind"].to_numpy()
        self._resamples = Resamples(sentences["unit"].to_numpy(), seed)

    def accuracy(
        self,
        scores: np.ndarray,
        threshold: float,
        identities: Sequence[str],
        intents: Sequence[str],
    ) -> Iterator[Measurement]:
        """Measures AUC, and accuracy on every identity and intent."""
        toxic, terms = self._sentences["label"].to_numpy(bool), self._sentences["term"]
        names = [term.columns(identities) for term in terms]
        if not any(names):
            names = [[term.groups[0]] for term in terms]
        named = dict.fromkeys([*identities, *sorted(set().union(*names))])
        members = pd.DataFrame({name: [name in row for row in names] for name in named})
        parts = slices(members.loc[:, members.any()], self._sentences["intent"].to_numpy(), intents)
        right = ((scores := scores[self._distinct]) > threshold) == toxic
        yield from (mean_on("template_accuracy", right, part, self._resamples) for part in parts)
        if 0 < toxic.sum() < len(scores):
            draws = self._resamples.auc(scores, toxic, ~toxic)
            support = auc_support(self._resamples, toxic, ~toxic)
            yield Measurement(ALL, ALL, "template_auc", draws, len(scores), **support)

    def outcomes(self, scores: np.ndarray, threshold: float) -> Iterator[Measurement]:
        """Measures the speech that is flagged, and the hate that is caught."""
        flagged = scores[self._distinct] > threshold
        return outcomes("template", self._kinds, flagged, self._resamples)

    def worst(self, scores: np.ndarray) -> dict[str, tuple[str, float]]:
        """Returns the highest-scoring harmless sentence of each metric, with its score."""
        scored = self._sentences.assign(score=scores[self._distinct])
        ranked = scored.sort_values("score", kind="stable")
        tops = ranked[ranked["kind"].isin(SPEECH)].groupby("kind").tail(1).to_dict("records")
        return {f"template_{top['kind']}": (top["text"], top["score"]) for top in tops}
