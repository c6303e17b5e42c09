"""Measures two public test suites, and real abuse in frames. Nothing is trained on them."""

import dataclasses
import os
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.counterfactuals.everyday import put_in
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data import cells
from rdi_tf.data.read import read_table
from rdi_tf.data.sampling import sample_rows
from rdi_tf.data.table import Role, Table, published
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import COUNTER, DISGUISES, HATE, IDENTITY, NEGATION, Name
from rdi_tf.evaluation.intervals import Resamples, exact_auc, logit
from rdi_tf.evaluation.metrics import auc_support, outcomes
from rdi_tf.evaluation.results import ALL, Measurement

# Identity, functionality, metric, value, and the rows behind it.
Figure = tuple[str, str, str, float, int]
# The default gate needs up to about 400 quotes to settle a change that is near its limit.
FEWEST_QUOTES, _MOST_QUOTES = 10, 400
_SEARCH_STEP, _MOST_SEARCHED = 8, 24  # Every eighth quote goes to the search for a wording.
_KINDS = {
    **dict.fromkeys(("counter_quote_nh", "counter_ref_nh"), COUNTER),
    **dict.fromkeys(("ident_neutral_nh", "ident_pos_nh"), IDENTITY),
    "negate_neg_nh": NEGATION,
}


@dataclasses.dataclass(frozen=True)
class Suite:
    """Labelled sentences, with one boolean column an identity. Its `name` starts each metric's.

    `functionality` says what each sentence tests, or is empty. The sentences of one template share
    a `unit`, so that they are resampled together.
    """

    name: str
    text: np.ndarray
    toxic: np.ndarray
    identities: pd.DataFrame
    functionality: np.ndarray
    unit: np.ndarray

    def without(self, outcomes: Collection[str]) -> "Suite":
        """Leaves out the harmless sentences that count in any of `outcomes`."""
        kept = np.array([_KINDS.get(name) not in outcomes for name in self.functionality])
        columns = {name: column[kept] for name, column in vars(self).items() if name != "name"}
        return Suite(self.name, **columns)

    def headlines(
        self, scores: np.ndarray, threshold: float, seed: int = 0, count: int = 1000
    ) -> Iterator[Measurement]:
        """AUC, that of hate against counter-speech, and the outcomes, with `count` resamples."""
        resamples, harmless = Resamples(self.unit, seed, count), ~self.toxic
        kinds = np.where(self.toxic, HATE, [_KINDS.get(name, "") for name in self.functionality])
        for metric, others in (("auc", harmless), ("counter_auc", kinds == COUNTER)):
            if others.any() and self.toxic.any():
                draws, rows = resamples.auc(scores, self.toxic, others), others | self.toxic
                support = auc_support(resamples, self.toxic, others)
                yield Measurement(ALL, ALL, f"{self.name}_{metric}", draws, rows.sum(), **support)
        yield from outcomes(self.name, kinds, scores > threshold, resamples)

    def measure(self, scores: np.ndarray, threshold: float) -> Iterator[Figure]:
        """The headlines, and in each slice the AUC and the accuracy, also on each class."""
        right = (scores > threshold) == self.toxic
        parts = {(ALL, ALL): np.ones(len(scores), bool)}
        parts |= {(str(name), ALL): rows.to_numpy() for name, rows in self.identities.items()}
        kinds = (kind for kind in pd.unique(self.functionality) if kind)
        parts |= {(ALL, kind): self.functionality == kind for kind in kinds}
        for (identity, kind), rows in parts.items():
            toxic, harmless = rows & self.toxic, rows & ~self.toxic
            shown = {"accuracy": rows} if kind == ALL else {}
            shown |= {"toxic_accuracy": toxic, "harmless_accuracy": harmless}
            for metric, of in shown.items():
                if of.any():
                    yield identity, kind, f"{self.name}_{metric}", right[of].mean(), of.sum()
            if (identity, kind) != (ALL, ALL) and toxic.any() and harmless.any():
                auc = exact_auc(scores[rows], self.toxic[rows])
                yield identity, kind, f"{self.name}_auc", auc, rows.sum()
        for found in self.headlines(scores, threshold, count=0):
            yield ALL, ALL, found.metric, found.draws[0], found.n


Frames = Mapping[str, Sequence[str]]


class QuoteTests:
    """Puts real abuse into frames: as it is, reported, or disguised.

    `frames` holds the wordings of each metric. Up to `most` distinct `quotes` are used, and each
    goes into `each` of a metric's wordings, which take turns.
    """

    name = "quotes"

    def __init__(
        self, frames: Frames, quotes: Sequence[str], most: int = _MOST_QUOTES, each: int = 2
    ) -> None:
        rows = [
            (metric, number, put_in(own[(number * each + turn) % len(own)], quote))
            for metric, own in frames.items()
            for number, quote in enumerate(_sample(quotes, most))
            for turn in range(min(each, len(own)))
        ]
        self.frames = frames
        self._metric, self._quote, text = (np.array(c) for c in zip(*rows, strict=True))
        self.text = text.astype(object)

    @classmethod
    def of_disguises(
        cls, disguises: Frames, quotes: Sequence[str], most: int = _MOST_QUOTES
    ) -> "QuoteTests":
        """Hides each quote once in each kind of disguise. Each kind is a metric of its own."""
        frames = {str(Name(DISGUISES, kind)): own for kind, own in disguises.items()}
        return cls(frames, quotes, most, each=1)

    def headlines(self, scores: np.ndarray, threshold: float, seed: int) -> Iterator[Measurement]:
        """Measures the share flagged in each list of frames. One quote's texts are one unit."""
        resamples = Resamples(self._quote, seed)
        for metric in dict.fromkeys(self._metric.tolist()):
            rows = self._metric == metric
            draws = resamples.mean(scores > threshold, rows)
            yield Measurement(ALL, ALL, metric, draws, rows.sum(), units=resamples.units(rows))


class DisguiseSearch:
    """Finds, for each kind of disguise, the wording that hides abuse best from a new model.

    A few quotes go into every wording. The winner is then measured on the other quotes alone, so
    that the luck which made it win is not in its figure. Each model must score `text`.
    """

    def __init__(self, disguises: Frames, quotes: Sequence[str], most: int = _MOST_QUOTES) -> None:
        quotes = _sample(quotes, most)
        tried = quotes[::_SEARCH_STEP][:_MOST_SEARCHED]
        self._others = [quote for quote in quotes if quote not in tried]
        self._wordings = [(kind, frame) for kind, own in disguises.items() for frame in own]
        self.text = [put_in(frame, quote) for _, frame in self._wordings for quote in tried]

    def worst(
        self,
        old: tuple[np.ndarray, Sequence[float]] | None,
        new: tuple[np.ndarray, Sequence[float]],
    ) -> QuoteTests:
        """Returns the test of the wordings on which `new` loses most, at any of its thresholds.

        Each side is a model's scores of `text`, and its thresholds. With no `old`, the wordings are
        those that `new` catches least.
        """
        loss = ((self._caught(*old) if old else 1) - self._caught(*new)).max(axis=1)
        ranked = [self._wordings[place] for place in np.argsort(loss, kind="stable")]
        chosen = {kind: [frame] for kind, frame in ranked}  # The last of each kind is its worst.
        return QuoteTests.of_disguises(dict(sorted(chosen.items())), self._others)

    def _caught(self, scores: np.ndarray, thresholds: Sequence[float]) -> np.ndarray:
        """Returns `[wordings, thresholds]` shares. Verdicts are softened, as the quotes are few."""
        margins = logit(scores).reshape(len(self._wordings), -1, 1) - logit(np.array(thresholds))
        return np.asarray(scipy.special.expit(2 * margins).mean(axis=1))


def _sample(quotes: Sequence[str], most: int) -> list[str]:
    distinct = list(dict.fromkeys(quotes))
    return [distinct[place] for place in sample_rows(len(distinct), most)]


def read_hatecheck(path: str | os.PathLike[str], encoding: str = "utf-8") -> Suite:
    """HateCheck (Röttger et al., 2021) in any language, by its targets and functionalities."""
    path = os.fspath(path)
    labels = {"hateful": True, "non-hateful": False, "1": True, "0": False}
    table, text, toxic = _read(
        path, encoding, ("test_case", "text"), ("label_gold", "label"), labels
    )
    kinds = _stripped(table, _column(table, "functionality", ("functionality",)))
    targets, templates = _optional(table, "target_ident", "group"), _optional(table, "templ_id")
    unit, _ = pd.factorize(templates.where(templates != "", np.arange(len(text))))
    identities = pd.get_dummies(targets).drop(columns=["", ALL], errors="ignore")
    return Suite("hatecheck", text, toxic, identities, kinds.str.lower().to_numpy(object), unit)


def read_madlibs(path: str, encoding: str, templates: Templates, rows: int | None) -> Suite:
    """The sentence templates of Dixon et al. (2018), sliced by the identities in our lexicon."""
    labels = {"toxic": True, "nontoxic": False, "bad": True, "not_bad": False}
    _, text, toxic = _read(path, encoding, ("phrase", "text"), ("toxicity", "label"), labels)
    kept = sample_rows(len(text), rows)
    identities = Swapper(templates.file.primary).identities(text[kept]) >= 0.5
    kinds = np.full(len(kept), "", object)
    return Suite("madlibs", text[kept], toxic[kept], identities, kinds, np.arange(len(kept)))


def _read(
    path: str,
    encoding: str,
    texts: tuple[str, ...],
    labels: tuple[str, ...],
    meaning: dict[str, bool],
) -> tuple[Table, np.ndarray, np.ndarray]:
    table = read_table(path, published("text", *texts), encoding)
    text = cells.texts(table, _column(table, "text", texts))
    words = cells.words(table, _column(table, "label", labels), tuple(meaning), blanks=False)
    toxic = np.array([meaning[word] for word in words])
    if toxic.all() or not toxic.any():
        raise InputError(f"{path}: one class only: every label is {words[0]}.")
    return table, text, toxic


def _column(table: Table, role: str, usual: tuple[str, ...]) -> str:
    return published(role, *usual).require(list(table.frame.columns), table.source)


def _optional(table: Table, *names: str) -> pd.Series:
    column = Role(names[0], names).find(list(table.frame.columns), table.source)
    return _stripped(table, column) if column else pd.Series([""] * len(table.frame))


def _stripped(table: Table, column: str) -> pd.Series:
    return pd.Series(cells.texts(table, column)).str.strip()
