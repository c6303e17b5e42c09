"""Feeds batches of text to any classifier, and checks the probabilities that it returns."""

import abc
import collections
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import tqdm

from rdi_tf.data.table import Texts
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.scoring.answers import Reader

# Memory grows with a batch's tokens, so very long comments go a few at a time.
MOST_CHARACTERS = 100_000
_WINDOW = 50_000


class BatchScorer(abc.ABC):
    """A classifier that takes any number of texts, and batches them itself.

    Attributes:
        labels: The names of its outputs, the main one first. A lone output needs no name.
        metered: Whether calls may cost money, so that it should be given all its texts at once.
        decides: Whether its replies hold its own decisions, from which it learns its `threshold`.
        refused: The texts that it has refused to judge. None if it never refuses.
    """

    labels: Sequence[str] = ()
    metered = False
    decides = False
    refused: set[str] | None = None

    def __call__(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns the main label's probabilities, in order."""
        return self.label_scores(texts, batch_size, progress)[:, 0]

    @abc.abstractmethod
    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. `progress` is the title of a progress bar, if any.

        A scorer that was made with a batch size uses that one.
        """

    def announce(self, texts: int, rounds: int) -> None:  # noqa: B027  A local model costs nothing.
        """Says what a job may cost, if it asks for up to so many `texts` in so many `rounds`."""


def score_in_batches(
    score: Callable[[list[str]], np.ndarray],
    texts: Any,
    size: int,
    progress: str | None,
    characters: int = MOST_CHARACTERS,
) -> np.ndarray:
    """Scores each distinct text of a window once, beside others of its length.

    Returns the scores in order: `[n]`, or `[n, k]` if `score` gives `k` a text and there is a text.
    A batch has at most `size` texts and about `characters`. `progress` titles a progress bar.
    """
    found = np.empty(0, np.float64)
    with tqdm.tqdm(total=len(texts), desc=progress, disable=not progress) as bar:
        for start in range(0, len(texts), _WINDOW):
            window = list(texts[start : start + _WINDOW])
            counts, scores = collections.Counter(window), {}
            for batch in _batches(sorted(counts, key=len), size, characters):
                scores.update(dict(zip(batch, score(batch), strict=True)))
                bar.update(sum(counts[text] for text in batch))
            if not start:
                found = np.empty((len(texts), *np.shape(scores[window[0]])), np.float64)
            found[start : start + _WINDOW] = [scores[text] for text in window]
    return found


def score_lists(
    scorer: Callable[..., np.ndarray], lists: Mapping[str, Any], name: str, progress: bool
) -> dict[str, np.ndarray]:
    """Scores each of `lists` with the model called `name`, and refuses what is not a number."""
    title = f"Scoring {name}" if progress else None
    metered = isinstance(scorer, BatchScorer) and scorer.metered
    long = {key: texts for key, texts in lists.items() if len(texts) > _WINDOW and not metered}
    scores = {key: scorer(texts, progress=title) for key, texts in long.items()}
    # The user's rows go first, so that a message about a text can give its row.
    rest = {key: lists[key] for key in sorted(lists, key="test".__ne__) if key not in long}
    together = scorer([text for texts in rest.values() for text in texts], progress=title)
    scores |= dict(
        zip(rest, np.split(together, np.cumsum([*map(len, rest.values())])), strict=False)
    )
    if not all(np.isfinite(part).all() for part in scores.values()):
        raise InputError(f"the model {name!r} gives scores that are not numbers.")
    return {key: scores[key] for key in lists}


def indexable(texts: Iterable[str]) -> Any:
    """Returns `texts` as a list, unless they are on disk, where they stay."""
    return texts if isinstance(texts, Texts) else list(texts)


def checked_texts(texts: Iterable[str], kinds: Any = str) -> Any:
    """Returns `indexable(texts)`, and refuses a lone string or an item that is not of `kinds`."""
    if isinstance(texts, str):
        raise InputError("`texts` is one string; pass a list of them.")
    rows = indexable(texts)
    for position, text in enumerate(rows if isinstance(rows, list) else ()):
        if not isinstance(text, kinds):
            raise InputError(f"`texts[{position}]` is {text!r}, which is not a string.")
    return rows


def _batches(shortest_first: list[str], size: int, characters: int) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in shortest_first:
        if batch and (len(batch) == size or (len(batch) + 1) * len(text) > characters):
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


class FunctionScorer(BatchScorer):
    """Calls a function on batches of distinct texts, and checks each answer.

    The function may return anything that a `Reader` takes. Messages call it `name`.
    """

    def __init__(
        self, function: Callable[[list[str]], Any], name: str, batch_size: int = BATCH_SIZE
    ) -> None:
        self._function, self._name, self._batch_size = function, name, batch_size
        self._read = Reader(name)

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. With `labels`, it reads our exports' outputs."""
        return self._scores(texts, progress, self.labels)

    def announce(self, texts: int, rounds: int) -> None:
        """Says how many texts the function may be given, since it may pay for each."""
        print(f"{self._name}: it will be asked to score at most {texts:,} texts.", file=sys.stderr)

    def _scores(
        self, texts: Iterable[str], progress: str | None, labels: Sequence[str]
    ) -> np.ndarray:
        names = ["score", *(f"score_{label}" for label in labels[1:])]

        def score(batch: list[str]) -> np.ndarray:
            answer = self._function(list(batch))
            columns = [_output(answer, name) for name in names] if labels else [answer]
            return np.stack([self._read(column, len(batch)) for column in columns], axis=1)

        scores = score_in_batches(score, indexable(texts), self._batch_size, progress)
        return scores.reshape(-1, len(names))


def _output(answer: Any, name: str) -> Any:
    return answer[name] if isinstance(answer, Mapping) else [row.get(name) for row in answer]
