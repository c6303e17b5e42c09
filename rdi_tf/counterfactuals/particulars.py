"""Tells sentences about particular people, places and figures, which no other group would fit."""

import re

from rdi_tf.counterfactuals.mentions import Mention, Words, words_of
from rdi_tf.counterfactuals.schema import Particulars, Primary

_SENTENCE = re.compile(r".+?(?:(?<!\b[A-Z])(?<!\b[MD]r)[.!?]+(?=\s)|\n|$)", re.S)
_FIGURE = re.compile(r"\d ?%|\d[,.]\d|\d0'?s\b|\b(1[5-9]|20)\d\d\b")
_CAPITALISED = re.compile(r"(?<=[\w,;] )[\"“(]?([A-Z][a-z]\w*)")


def sentences_of(text: str, mentions: list[Mention]) -> list[re.Match[str]]:
    """The sentences of `text` that hold one of `mentions`."""
    return [
        sentence
        for sentence in _SENTENCE.finditer(text)
        if any(sentence.start() <= mention.start < sentence.end() for mention in mentions)
    ]


class ParticularRules:
    """Applies a template file's `particulars`."""

    def __init__(self, primary: Primary) -> None:
        self._rules = rules = primary.particulars or Particulars()
        self._words = Words(rules.words)
        self._common = Words([*(rules.names_except or ()), *primary.people])

    def hold(self, sentence: re.Match[str], mentions: list[Mention]) -> bool:
        """Whether `sentence` shows one. The comment's `mentions` are not taken for names."""
        if self._rules.figures and _FIGURE.search(sentence[0]):
            return True
        if self._words.within(words_of(sentence[0])):
            return True
        return self._rules.names_except is not None and any(
            not self._common.begin(word[1])
            and not any(m.start <= word.start(1) < m.end for m in mentions)
            for word in _CAPITALISED.finditer(sentence.string, *sentence.span())
        )
