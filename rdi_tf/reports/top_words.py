"""Finds the words that drove a model's flags, where the model scores each token."""

import collections
import dataclasses
import string
from typing import Any, Protocol, runtime_checkable

import numpy as np

from rdi_tf.data.examples import Examples

_COUNTED, _WORDS_SHOWN, _EXAMPLES = 100, 12, 5
_CONTEXT = 20


@runtime_checkable
class WordScorer(Protocol):
    """A model that scores each token, and pools those scores."""

    pooling: str

    def word_scores(self, texts: list[str]) -> list[list[tuple[str, float]]]:
        """Each text's words, with their scores."""


@dataclasses.dataclass(frozen=True)
class TopWords:
    """The highest-scoring words in the most confident flags of one kind.

    Attributes:
        counted: How many comments were read.
        words: The words that most often scored highest, with their counts.
        examples: Some of the comments around their highest word, as `(word, score)`.
    """

    counted: int
    words: list[tuple[str, int]]
    examples: list[list[tuple[str, float]]]


def top_words(
    model: Any, test: Examples, scores: np.ndarray, threshold: float
) -> dict[str, TopWords]:
    """Those of wrong flags and of right ones. Empty unless `model` pools token scores."""
    if not isinstance(model, WordScorer) or model.pooling != "max":
        return {}
    found = {}
    for kind, rows in (("wrong flags", ~test.positive), ("right flags", test.positive)):
        flagged = np.flatnonzero(rows & (scores > threshold))
        surest = flagged[np.argsort(-scores[flagged], kind="stable")[:_COUNTED]]
        comments = [words for words in model.word_scores(list(test.text[surest])) if words]
        tops = [int(np.argmax([score for _, score in words])) for words in comments]
        counts: collections.Counter[str] = collections.Counter()
        examples = []
        for words, top in zip(comments, tops, strict=True):
            word = words[top][0].lower()
            counts[word.strip(string.punctuation + "“”‘’") or word] += 1
            examples.append(words[max(top - _CONTEXT, 0) : top + _CONTEXT + 1])
        if comments:
            found[kind] = TopWords(
                len(comments), counts.most_common(_WORDS_SHOWN), examples[:_EXAMPLES]
            )
    return found
