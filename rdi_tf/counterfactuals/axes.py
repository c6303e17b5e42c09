"""Chooses swaps that a reader would accept, by the lists under a template file's `axes`."""

import itertools
import random
import re

from rdi_tf.counterfactuals.mentions import ADJECTIVE, Mention, Words, before, words_of
from rdi_tf.counterfactuals.schema import Axis, Particulars, Primary, Term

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
        """Whether `sentence` is about particular people or events. `mentions` are not names."""
        if self._rules.figures and _FIGURE.search(sentence[0]):
            return True
        if self._words.within(words_of(sentence[0])):
            return True
        return self._rules.names_except is not None and any(
            not self._common.begin(word[1])
            and not any(m.start <= word.start(1) < m.end for m in mentions)
            for word in _CAPITALISED.finditer(sentence.string, *sentence.span())
        )


_PHRASE_ENDS = re.compile(
    r"\s*($|[^\w\s-]|--|- |(and|or|but|nor|is|are|was|were|in|on|at|to|as|so|if|for|with|from|"
    r"than|then|because|who|that|when|i|you|he|she|we|they|it|does|doesn|has|too|either)\b)",
    re.I,
)
_VERB = re.compile(r" (is|was|has|does|doesn)\b")
_SHORT = 4  # "men" is inside too many words.
_STANDS_FOR_A_NOUN = re.compile(r"(^|[.!?]|\b(an?|the|of|for|against|to|by|with|on|in))\s*$", re.I)


class AxisRules:
    """Changes one of the groups that a comment names on an axis to one that it does not name."""

    def __init__(self, primary: Primary, axis: Axis) -> None:
        self._terms, self._alone, self._majority = primary.terms, axis.alone, set(axis.majority)
        self._targets: dict[str, list[str]] = {}
        for swap in axis.swaps:
            for name in swap.replace:
                self._targets.setdefault(name, []).extend(swap.by)
        self._by_name = {term.name: term for term in primary.terms}
        self._members = {name for swap in axis.swaps for name in (*swap.replace, *swap.by)}
        self._ties = [(set(tie.terms) or self._members, Words(tie.words)) for tie in axis.ties]
        self._nearby = [(set(tie.terms) or self._members, Words(tie.nearby)) for tie in axis.ties]
        self._anywhere, self._english = axis.anywhere, primary.grammar is None
        conjunctions = primary.grammar.conjunctions if primary.grammar else ("and", "or", "nor")
        self._joins = re.compile(
            rf"\s*[,/&]\s*|,? ({'|'.join(map(re.escape, conjunctions))}) ", re.I
        )
        self._particulars = ParticularRules(primary)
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
        tied = _tied(self._ties, text) if named else set()
        if len(named) > 1 and tied & {self._terms[m.term].name for m in mentions}:
            return {}
        options = []
        for own in named.values():
            source = self._terms[own[0].term]
            if source.name in tied or (source.reserved and not reserved):
                continue
            # What is said to set two groups apart holds for no third.
            compared = len(named) > 1 and not self._anywhere
            if compared and not all(self._in_a_list(text, m, mentions) for m in own):
                continue
            for target in self._that_suit(text, own, mentions):
                free = target.name not in tied and target.groups[0] not in named
                if free and target.reserved == reserved:
                    spellings = [_that_fit(text, m, target) for m in own]
                    if all(spellings):
                        options.append(dict(zip(own, spellings, strict=True)))
        if not options:
            return {}
        chosen, place = rng.choice(options), rng.random()
        return {mention: new[int(place * len(new))] for mention, new in chosen.items()}

    def _that_suit(self, text: str, own: list[Mention], mentions: list[Mention]) -> list[Term]:
        """The terms that could stand in the sentences of `own`, which name one group."""
        name = self._terms[own[0].term].name
        if any(m.term != own[0].term for m in own):
            return []  # "gays and lesbians" would become one word twice.
        if self._anywhere:
            return [self._by_name[new] for new in self._targets.get(name, ())]
        if any(self._in_a_fixed_phrase(text, m) for m in own):
            return []
        if any(_is_left_behind(text, m.spelling, mentions) for m in own):
            return []
        sentences = sentences_of(text, own)
        barred = _tied(self._nearby, " ".join(sentence[0] for sentence in sentences))
        if name in barred or any(self._particulars.hold(s, mentions) for s in sentences):
            return []
        others = [mention for mention in mentions if mention not in own]
        if any(s.start() <= m.start < s.end() for s in sentences for m in others):
            barred |= self._majority
        return [self._by_name[new] for new in self._targets.get(name, ()) if new not in barred]

    def _in_a_fixed_phrase(self, text: str, mention: Mention) -> bool:
        """Whether a mention may be in a fixed phrase: an adjective before an unlisted noun."""
        if not self._english:
            attributive = mention.form.startswith(f"{ADJECTIVE}_")
            compound = "-" in text[max(mention.start - 1, 0) : mention.end + 1]
            return compound or (attributive and not self._nouns.follow(text, mention.end))
        if mention.form != ADJECTIVE or self._nouns.follow(text, mention.end):
            return False
        preceding = before(text, mention.start)
        if mention.spelling != text[mention.start : mention.end] and _VERB.match(text, mention.end):
            return not preceding.lower().endswith("being ")  # "Black has" is a surname.
        ends = _PHRASE_ENDS.match(text, mention.end)
        return not ends or bool(_STANDS_FOR_A_NOUN.search(preceding))

    def _in_a_list(self, text: str, mention: Mention, mentions: list[Mention]) -> bool:
        return any(
            mention in (first, second) and self._joins.fullmatch(text, first.end, second.start)
            for first, second in itertools.pairwise(mentions)
        )


def _is_left_behind(text: str, spelling: str, mentions: list[Mention]) -> bool:
    """Whether `spelling` is also inside an address or a longer word, such as "whitelash"."""
    return len(spelling) > _SHORT and any(
        (found["before"] or found["after"])
        and not any(m.start <= found.start("term") < m.end for m in mentions)
        for found in re.finditer(
            rf"(?P<before>[\w/-])?(?P<term>{re.escape(spelling)})(?P<after>\w)?", text, re.I
        )
    )


def _tied(ties: list[tuple[set[str], Words]], text: str) -> set[str]:
    words = words_of(text)
    return {name for names, tie in ties if tie.within(words) for name in names}


def _that_fit(text: str, mention: Mention, term: Term) -> list[str]:
    """The spellings of `term` that are right in any form `mention` may be of."""
    hashtag = before(text, mention.start).endswith("#")  # It must stay one word.
    return [
        spelling
        for spelling in term.forms.get(mention.form, ())
        if (spelling.isalnum() or not hashtag)
        and all(spelling in term.forms.get(form, ()) for form in mention.other_forms)
    ]
