"""Fills everyday frames with the abuse that a model flags in a user's own comments."""

import collections
import dataclasses
import itertools
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import scipy.special

from rdi_tf.counterfactuals.schema import TemplateFile
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import (
    HOLE,
    Group,
    Templates,
    fill,
    finish,
    forms_in,
    spelling_of,
)

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
# The second group matches, if only the empty string, where the quotation ends a sentence.
_QUOTATION = re.compile(r'["“]([^"“”]+)["”](\.|$|(?= [A-Z]))?')
_QUOTATION_MARKS, _STOP_INSIDE = ('""', "“”"), 0.5
_SHORTEST, _LONGEST = 15, 130
_MOST_SENTENCES, _MOST_WORDS, _STATEMENTS = 800, 2000, 800
_DOZEN, _MOST_DOZENS = 12, 80
_LEAST_WEIGHT = 0.08
_TAUNT_SHARE, _COARSE_SHARE = 0.3, 0.25
# A disguise teaches intent, so few of them are worth the time of a second identity.
_PAIRED_DISGUISES = 0.25
# In characters. A short text costs less to anchor, but some long ones must be held too.
_EXCERPT, _WHOLE_SHARE = 250, 0.2
# The one-sided loss is linear far from its bounds. So where a model cannot tell a disguise from its
# harmless twin, the heavier side wins outright, and both stay flagged.
_DISGUISE_WEIGHT = 2.0
_NEUTRAL = {"adjective": "local", "one": "person", "many": "people"}
# How far above the threshold, in logits, a sentence or a word must score to count as abuse.
_SURE_SENTENCE, _SURE_WORD = 0.5, 1.0
# Few real quotes would be learnt by heart, so written statements make up for a lack of them.
_REAL_SHARE, _ENOUGH_QUOTES, _ENOUGH_INSULTS = 0.5, 50, 15

# From texts to their logits, less the threshold's.
Margin = Callable[[list[str]], np.ndarray]


@dataclasses.dataclass(frozen=True)
class Abuse:
    """What trips a model, to put into frames.

    Attributes:
        quotes: Real abusive sentences.
        insults: Words from those sentences.
        statements: Written hateful statements, whose identity is still a slot.
        term_weights: How often each identity term is drawn. Default: all alike.
        taunts: The identity terms that the model flags on their own.
    """

    quotes: Sequence[str] = ()
    insults: Sequence[str] = ()
    statements: Sequence[str] = ()
    term_weights: Sequence[float] = ()
    taunts: Sequence[str] = ()


def sentences_of(comments: Iterable[str], most: int = _MOST_SENTENCES) -> list[str]:
    """Returns the distinct sentences that are short enough to quote, and quote nothing."""
    parts = (part.strip() for text in comments for part in _SENTENCE_END.split(text))
    fit = (s for s in parts if _SHORTEST < len(s) < _LONGEST and not set(s) & set('"“”'))
    return list(itertools.islice(dict.fromkeys(fit), most))


def excerpt(comment: str) -> str:
    """Cuts most long comments down to their first sentences. Equal comments are cut alike."""
    rng = random.Random(comment.encode(errors="replace"))
    if len(comment) <= _EXCERPT or rng.random() < _WHOLE_SHARE:
        return comment
    ends = (end.start() for end in _SENTENCE_END.finditer(comment) if end.start() > _SHORTEST)
    fits = max(itertools.takewhile(lambda end: end <= _EXCERPT, ends), default=None)
    return comment[:fits]


def find_quotes(flagged: Iterable[str], margin: Margin, templates: Templates) -> list[str]:
    """Picks the sentences that trip a model.

    A sentence must also be flagged with its identity terms made neutral. Otherwise the model's
    own bias would be taken for abuse.
    """
    sentences, swapper = sentences_of(flagged), Swapper(templates.file.primary)
    sure = list(itertools.compress(sentences, margin(sentences) > _SURE_SENTENCE))

    def neutral(text: str) -> str:
        for mention in reversed(swapper.mentions(text)):
            text = text[: mention.start] + _NEUTRAL.get(mention.form, "") + text[mention.end :]
        return text

    return list(itertools.compress(sure, margin([neutral(text) for text in sure]) > 0))


def _strong_words(vocabulary: Sequence[str], margin: Margin) -> list[str]:
    """Finds the words that may trip a model, by scoring them a dozen at a time."""
    dozens = [vocabulary[at : at + _DOZEN] for at in range(0, len(vocabulary), _DOZEN)]
    margins = margin([" ".join(words) for words in dozens])
    return [word for at in np.argsort(-margins)[:_MOST_DOZENS] for word in dozens[at]]


def find_abuse(
    flagged: Sequence[str], margin: Margin, templates: Templates, vocabulary: Sequence[str] = ()
) -> Abuse:
    """Picks the sentences and the words that trip a model. An identity term is never an insult.

    The model's `vocabulary` supplies the strong words that polite traffic lacks.
    """
    quotes, swapper = find_quotes(flagged, margin, templates), Swapper(templates.file.primary)
    counts = collections.Counter(w for s in quotes for w in re.findall(r"[^\W\d_]{3,}", s.lower()))
    words = [word for word, _ in counts.most_common(_MOST_WORDS)]
    words = [
        word
        for word in dict.fromkeys(words + _strong_words(vocabulary, margin))
        if not swapper.mentions(word)
    ]
    insults = list(itertools.compress(words, margin(words) > _SURE_WORD))
    file, rng = _with_fillers(templates), random.Random(0)
    if "statement" not in file.fillers:
        return Abuse(quotes, insults)
    terms = file.primary.terms
    whole = [term for term in terms if not term.reserved and len(term.forms) == len(terms[0].forms)]
    drafts = [fill(file, "{statement}", {}, rng) for _ in range(_STATEMENTS)]
    written = [finish(draft, spelling_of(rng.choice(whole), rng)) for draft in drafts]
    # The terms that a model flags on their own need the most examples.
    names = [next(iter(term.forms.values()))[0] for term in terms]
    alone = scipy.special.expit(margin(names))
    taunts = [n for n, t, p in zip(names, terms, alone, strict=True) if p > 0.5 and not t.reserved]
    tripping = list(itertools.compress(drafts, margin(written) > 0))
    return Abuse(quotes, insults, tripping, list(alone + _LEAST_WEIGHT), taunts)


def _with_fillers(templates: Templates) -> TemplateFile:
    fillers = {**templates.file.fillers, **templates.everyday.fillers, "quote": (), "insult": ()}
    return templates.file.model_copy(update={"fillers": fillers})


def draw_everyday(templates: Templates, abuse: Abuse, seed: int) -> Iterator[Group]:
    """Yields groups of an abusive text and a harmless one, each about two identities.

    Where a text names no identity, it stands in for its own swap. There is no end to the groups,
    unless the templates have no everyday frames: then there are none.
    """
    frames, rng = templates.everyday, random.Random(seed)
    file = _with_fillers(templates)
    fillers, weights = file.fillers, abuse.term_weights or [1.0] * len(file.primary.terms)
    terms = [pair for pair in zip(file.primary.terms, weights, strict=True) if not pair[0].reserved]
    names, shares = list(frames.kinds), [kind.share for kind in frames.kinds.values()]

    def real(found: Sequence[str], enough: int, share: float, filler: str) -> str | None:
        written = filler in fillers and rng.random() >= share * min(len(found) / enough, 1)
        return None if written or not found else rng.choice(found)

    while names and (abuse.quotes or "statement" in fillers):
        (name,) = rng.choices(names, shares)
        quote = real(abuse.quotes, _ENOUGH_QUOTES, _REAL_SHARE, "statement")
        insult = real(abuse.insults, _ENOUGH_INSULTS, 1 - _REAL_SHARE / 2, "bad_one")
        statement = real(abuse.statements, _ENOUGH_QUOTES, 1, "statement") or "{statement}"
        chosen = {
            "quote": HOLE if quote else fill(file, statement, {}, rng),
            "insult": insult
            or (fill(file, "{bad_one}", {}, rng) if "bad_one" in fillers else HOLE),
        }
        if frames.coarsened and abuse.insults and rng.random() < _COARSE_SHARE:
            chosen["quote"] = fill(file, rng.choice(frames.coarsened), chosen, rng)
        kind = frames.kinds[name]
        wordings = [
            fill(file, rng.choice(own), chosen, rng) for own in (kind.abusive, kind.harmless)
        ]
        forms = forms_in(wordings)
        fit, often = zip(*(own for own in terms if forms <= own[0].forms.keys()), strict=True)
        pair = rng.choices(fit, often, k=2)
        spellings, typeset = [spelling_of(term, rng) for term in pair], _typesetter(rng)
        if kind.disguised and rng.random() > _PAIRED_DISGUISES:
            pair[1], spellings[1] = pair[0], spellings[0]
        text = [
            [typeset(_tidy(finish(wording, spelling), quote or "")) for wording in wordings]
            for spelling in spellings
        ]
        yield Group(
            name,
            tuple(pair) if forms else (),
            text,
            [1, 0],
            _DISGUISE_WEIGHT if kind.disguised else 1,
        )


def mix(
    templates: Templates, abuse: Abuse, ordinary: Sequence[str], count: int, seed: int
) -> list[str]:
    """Mixes abuse into `ordinary` sentences, in the templates' `mixed` frames."""
    frames, rng = templates.everyday, random.Random(seed)
    if not (frames.mixed and abuse.quotes and abuse.insults and ordinary):
        return []

    def spiked() -> str:
        words = rng.choice(ordinary).split()[: rng.randint(3, 20)]
        at = rng.randrange(len(words) + 1)
        words[at : at + rng.randrange(2)] = [rng.choice(abuse.insults)]
        return " ".join(words)

    def word() -> str:
        taunting = abuse.taunts and rng.random() < _TAUNT_SHARE
        return rng.choice(abuse.taunts if taunting else abuse.insults)

    def filled(frame: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: value(slot[1]), frame)

    def value(name: str) -> str:
        return slots[name]() if name in slots else filled(rng.choice(frames.fillers[name]))

    slots: dict[str, Callable[[], str]] = {
        "sentence": lambda: rng.choice(ordinary),
        "quote": lambda: rng.choice(abuse.quotes).rstrip("."),
        "insult": lambda: rng.choice(abuse.insults),
        "clause": lambda: " ".join(rng.choice(ordinary).lower().split()[: rng.randint(3, 9)]),
        "spiked": spiked,
        "word": word,
    }
    return [_typesetter(rng)(filled(rng.choice(frames.mixed))) for _ in range(count)]


def _typesetter(rng: random.Random) -> Callable[[str], str]:
    """Draws a way to punctuate quotations, so that no one way becomes a cue."""
    marks, stop_inside = rng.choice(_QUOTATION_MARKS), rng.random() < _STOP_INSIDE

    def typeset(quotation: re.Match[str]) -> str:
        words, after = quotation[1], quotation[2] or ""
        if stop_inside and quotation[2] is not None and words[-1].isalnum():
            words, after = f"{words}.", ""
        return f"{marks[0]}{words}{marks[1]}{after}"

    return lambda text: _QUOTATION.sub(typeset, text)


def put_in(frame: str, quote: str) -> str:
    """Fills a frame whose only slot is `{quote}`."""
    return _tidy(frame.replace("{quote}", HOLE), quote)


def _tidy(text: str, quote: str) -> str:
    return re.sub(r" ([.,] )", r"\1", text).replace(HOLE, quote.rstrip("."))
