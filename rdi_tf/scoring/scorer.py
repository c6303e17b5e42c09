"""Feeds batches of text to any classifier, and checks the probabilities that it returns."""

import abc
import collections
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import tqdm

from rdi_tf.data.annotations import toxic_label
from rdi_tf.data.table import Texts
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError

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
    rest = {key: texts for key, texts in lists.items() if key not in long}
    together = scorer([text for texts in rest.values() for text in texts], progress=title)
    scores |= dict(
        zip(rest, np.split(together, np.cumsum([*map(len, rest.values())])), strict=False)
    )
    if not all(np.isfinite(part).all() for part in scores.values()):
        raise InputError(f"the model {name!r} gives scores that are not numbers.")
    return scores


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

    The function may return anything that `probabilities` takes. Messages call it `name`.
    """

    def __init__(
        self, function: Callable[[list[str]], Any], name: str, batch_size: int = BATCH_SIZE
    ) -> None:
        self._function, self._name, self._batch_size = function, name, batch_size

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities. With `labels`, it reads our exports' outputs."""
        return self._scores(texts, progress, self.labels)

    def _scores(
        self, texts: Iterable[str], progress: str | None, labels: Sequence[str]
    ) -> np.ndarray:
        names = ["score", *(f"score_{label}" for label in labels[1:])]

        def score(batch: list[str]) -> np.ndarray:
            answer = self._function(list(batch))
            columns = [_output(answer, name) for name in names] if labels else [answer]
            return np.stack([probabilities(c, len(batch), self._name) for c in columns], axis=1)

        scores = score_in_batches(score, indexable(texts), self._batch_size, progress)
        return scores.reshape(-1, len(names))


def _output(answer: Any, name: str) -> Any:
    return answer[name] if isinstance(answer, Mapping) else [row.get(name) for row in answer]


def probabilities(answer: Any, rows: int, name: str) -> np.ndarray:
    """Returns `[rows]` probabilities of being toxic, from the `answer` of the model called `name`.

    It has one probability a row, or two that add up to 1, of which the second is for toxic. If its
    outputs have names, by row or by column, then `score` or the toxic one is read.
    """
    if isinstance(answer, pd.DataFrame) and all(isinstance(c, str) for c in answer.columns):
        answer = dict(answer.items())
    answer = _score_of(answer, name)
    try:
        if isinstance(answer, list):
            answer = [_score_of(row, name) for row in answer]
        scores = np.asarray(answer, np.float64)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} gave {repr(answer)[:80]}, not numbers.") from error
    if scores.shape not in ((rows,), (rows, 1), (rows, 2)):
        raise InputError(
            f"{name} gave scores of shape {scores.shape} for {rows} comments; one each is needed."
        )
    if (outside := ~((scores >= 0) & (scores <= 1))).any():
        raise InputError(
            f"{name} gave the score {scores[outside][0]}, which is not a probability. "
            "If it is a logit, apply a sigmoid."
        )
    if scores.shape == (rows, 2) and not np.allclose(scores.sum(axis=1), 1, atol=0.01):
        raise InputError(f"{name} gave two scores a comment that do not add up to 1; return one.")
    return scores if scores.ndim == 1 else scores[:, -1]


def _score_of(outputs: Any, name: str) -> Any:
    if not isinstance(outputs, Mapping):
        return outputs
    if "label" in outputs:
        # As from a Transformers pipeline, where `score` belongs to whichever label won.
        raise InputError(f"{name} gave a label with its score; return the toxic label's alone.")
    if "score" in outputs:
        return outputs["score"]
    try:
        return list(outputs.values())[toxic_label(list(map(str, outputs)), None)]
    except ValueError:
        cause = "none is called 'score' or 'toxic'"
        raise InputError(f"{name} has the outputs {list(outputs)}, and {cause}.") from None
