"""Chooses swaps that a reader would accept, by the lists under a template file's `axes`."""

import random
import re

from rdi_tf.counterfactuals.mentions import ADJECTIVE, Mention, Words, before, words_of
from rdi_tf.counterfactuals.schema import Axis, Primary

_PHRASE_ENDS = re.compile(
    r"\s*($|[^\w\s-]|--|- |(and|or|but|nor|is|are|was|were|in|on|at|to|as|so|if|for|with|from|"
    r"than|then|because|who|that|when|i|you|he|she|we|they|it|does|doesn|has|too|either)\b)",
    re.I,
)
_STANDS_FOR_A_NOUN = re.compile(r"(^|[.!?]|\b(the|of|for|against|to|by|with|on|in))\s*$", re.I)


class AxisRules:
    """Changes one of the groups that a comment names on an axis to one that it does not name."""

    def __init__(self, primary: Primary, axis: Axis) -> None:
        self._terms, self._alone = primary.terms, axis.alone
        self._targets: dict[str, list[str]] = {}
        for swap in axis.swaps:
            for name in swap.replace:
                self._targets.setdefault(name, []).extend(swap.by)
        self._by_name = {term.name: term for term in primary.terms}
        self._members = {name for swap in axis.swaps for name in (*swap.replace, *swap.by)}
        self._ties = [(set(tie.terms) or self._members, Words(tie.words)) for tie in axis.ties]
        self._nouns = Words([*primary.people, *primary.swap_before, *axis.swap_before])

    def choose(
        self, text: str, mentions: list[Mention], rng: random.Random, reserved: bool
    ) -> dict[Mention, str]:
        """The new spelling of each mention to change; empty if no swap would be sensible."""
        named: dict[str, list[Mention]] = {}
        for mention in mentions:
            if (term := self._terms[mention.term]).name in self._members:
                named.setdefault(term.groups[0], []).append(mention)
            elif self._alone:
                return {}
        if not named:
            return {}
        words = words_of(text)
        tied = {name for names, tie in self._ties if tie.within(words) for name in names}
        options = []
        for own in named.values():
            source = self._terms[own[0].term]
            if source.name in tied or (source.reserved and not reserved):
                continue
            # "gays and lesbians" would become one word twice.
            if any(m.term != own[0].term or self._in_a_fixed_phrase(text, m) for m in own):
                continue
            for name in self._targets.get(source.name, ()):
                target = self._by_name[name]
                if target.reserved == reserved and name not in tied:
                    spellings = [_that_fit(text, m, target.forms.get(m.form, ())) for m in own]
                    if target.groups[0] not in named and all(spellings):
                        options.append(dict(zip(own, spellings, strict=True)))
        if not options:
            return {}
        return {mention: rng.choice(new) for mention, new in rng.choice(options).items()}

    def _in_a_fixed_phrase(self, text: str, mention: Mention) -> bool:
        """An adjective may be, unless it ends its phrase or its noun suits any group."""
        if mention.form != ADJECTIVE or self._nouns.follow(text, mention.end):
            return False
        ends = _PHRASE_ENDS.match(text, mention.end)
        return not ends or bool(_STANDS_FOR_A_NOUN.search(before(text, mention.start)))


def _that_fit(text: str, mention: Mention, spellings: tuple[str, ...]) -> list[str]:
    """A hashtag must stay one word."""
    hashtag = before(text, mention.start).endswith("#")
    return [spelling for spelling in spellings if spelling.isalnum() or not hashtag]
