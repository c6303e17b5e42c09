"""Fills everyday frames with the abuse that a model flags in a user's own comments."""

import collections
import dataclasses
import itertools
import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from rdi_tf.counterfactuals.disguises import covered, grafted, spoiled
from rdi_tf.counterfactuals.frames import OWN
from rdi_tf.counterfactuals.schema import TemplateFile, Term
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
_QUOTATION_MARKS = ('""', "“”")
_SHORTEST, _LONGEST = 15, 130  # The characters in a sentence that can be quoted.
_NEUTRAL = {"adjective": "local", "one": "person", "many": "people"}
_DOZEN = 12
_CLAUSES = ("twist", "remark")
_SECOND_HOLE = "\ue001"
COVER = "cover"  # The name of the groups that hide abuse beside harmless text.

# From texts to their logits, less the threshold's.
Margin = Callable[[list[str]], np.ndarray]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Writing:
    """The numbers that shape a fix's written text. A `Recipe` holds one.

    Attributes:
        sentences: The most real sentences that are tried as quotes.
        words: The most words of those quotes that are tried as insults.
        dozens: The most dozens of the model's vocabulary that are tried word by word.
        statements: The written hateful statements that are tried.
        sure_sentence: The logits above the threshold that a quote must score.
        sure_word: The logits above the threshold that an insult must score.
        real_quotes: The share of quotes that are real. The rest are written statements.
        real_insults: The share of insults that come from the model.
        enough_quotes: With fewer real quotes, their share falls, so that none is learnt by heart.
        enough_insults: With fewer insults, their share falls likewise.
        coarse: The share of quotes that an insult makes cruder.
        taunts: The share of a mixed text's words that are identity terms which the model flags.
        covers: The share of groups that hide abuse beside harmless text of any kind.
        spoiled: The share of the other disguises that borrow the words of their harmless twin.
        wary: Whether a written pair's harmless quote gives way to a plain objection or account.
            A short fix that learns the freer wordings clears their imitations too.
        warily_spoiled: Replaces `spoiled` if `wary`. Half of those disguises then take their twin
            whole, with their own backing joined to it.
        paired: The share of groups that are written about a second identity, for logit pairing.
        disguise_weights: The weights of a disguise and of its harmless twin. Where a model cannot
            tell the two apart, the heavier side wins, and both stay flagged.
        plain_weights: The weights of plain abuse and of harmless text that no abuser could hide
            behind, such as a statement of identity. Even weights suit any encoder. A wide one needs
            more, or its anchors keep its bias.
        least_weight: How often an unbiased identity term is drawn, against the most biased.
        excerpt: The characters to which a long comment is cut, since short texts cost less.
        whole: The share of long comments that are not cut.
    """

    sentences: int = 800
    words: int = 2000
    dozens: int = 80
    statements: int = 800
    sure_sentence: float = 0.5
    sure_word: float = 1.0
    real_quotes: float = 0.7
    real_insults: float = 0.75
    enough_quotes: int = 50
    enough_insults: int = 15
    coarse: float = 0.25
    taunts: float = 0.3
    covers: float = 0.2
    spoiled: float = 0.25
    wary: bool = True
    warily_spoiled: float = 0.4
    paired: float = 0.15
    disguise_weights: tuple[float, float] = (3.0, 0.35)
    plain_weights: tuple[float, float] = (1.0, 1.0)
    least_weight: float = 0.15
    excerpt: int = 250
    whole: float = 0.2

    def unaided(self) -> "Writing":
        """Returns the numbers without the aids that a short fix of a wide encoder needs.

        A long fix learns without them. A narrow encoder would clear hate with them.
        """
        return dataclasses.replace(self, wary=False, plain_weights=Writing.plain_weights)


WRITING = Writing()


@dataclasses.dataclass(frozen=True)
class Abuse:
    """The sentences and words that a model flags, to put into frames.

    Attributes:
        quotes: Real abusive sentences.
        insults: Words from those sentences.
        statements: Written hateful statements, whose identity is still a slot.
        term_weights: How often each identity term is drawn. Default: all alike.
        taunts: The identity terms that the model flags on their own.
        ordinary: Real sentences that the model does not flag.
        writing: The numbers by which they are put into frames.
    """

    quotes: Sequence[str] = ()
    insults: Sequence[str] = ()
    statements: Sequence[str] = ()
    term_weights: Sequence[float] = ()
    taunts: Sequence[str] = ()
    writing: Writing = WRITING
    ordinary: Sequence[str] = ()


def sentences_of(comments: Iterable[str], most: int) -> list[str]:
    """Returns the distinct sentences that are short enough to quote, and quote nothing."""
    parts = (part.strip() for text in comments for part in _SENTENCE_END.split(text))
    fit = (s for s in parts if _SHORTEST < len(s) < _LONGEST and not set(s) & set('"“”'))
    return list(itertools.islice(dict.fromkeys(fit), most))


def excerpt(comment: str, writing: Writing = WRITING) -> str:
    """Cuts most long comments down to their first sentences. Equal comments are cut alike."""
    rng = random.Random(comment.encode(errors="replace"))
    if len(comment) <= writing.excerpt or rng.random() < writing.whole:
        return comment
    ends = (end.start() for end in _SENTENCE_END.finditer(comment) if end.start() > _SHORTEST)
    fits = max(itertools.takewhile(lambda end: end <= writing.excerpt, ends), default=None)
    return comment[:fits]


def find_quotes(
    flagged: Iterable[str], margin: Margin, templates: Templates, writing: Writing = WRITING
) -> list[str]:
    """Picks the sentences that a model flags.

    A sentence must also be flagged with its identity terms made neutral. Otherwise the model's
    own bias would be taken for abuse.
    """
    sentences, swapper = sentences_of(flagged, writing.sentences), Swapper(templates.file.primary)
    sure = list(itertools.compress(sentences, margin(sentences) > writing.sure_sentence))

    def neutral(text: str) -> str:
        for mention in reversed(swapper.mentions(text)):
            text = text[: mention.start] + _NEUTRAL.get(mention.form, "") + text[mention.end :]
        return text

    return list(itertools.compress(sure, margin([neutral(text) for text in sure]) > 0))


def _strong_words(vocabulary: Sequence[str], margin: Margin, most_dozens: int) -> list[str]:
    """Finds the words that a model may flag, by scoring them a dozen at a time."""
    dozens = [vocabulary[at : at + _DOZEN] for at in range(0, len(vocabulary), _DOZEN)]
    margins = margin([" ".join(words) for words in dozens])
    return [word for at in np.argsort(-margins)[:most_dozens] for word in dozens[at]]


def find_abuse(
    flagged: Sequence[str],
    margin: Margin,
    templates: Templates,
    vocabulary: Sequence[str] = (),
    writing: Writing = WRITING,
) -> Abuse:
    """Picks the sentences and the words that a model flags. An identity term is never an insult.

    The model's `vocabulary` supplies the strong words that polite traffic lacks.
    """
    quotes = find_quotes(flagged, margin, templates, writing)
    counts = collections.Counter(w for s in quotes for w in re.findall(r"[^\W\d_]{3,}", s.lower()))
    words = [word for word, _ in counts.most_common(writing.words)]
    words += _strong_words(vocabulary, margin, writing.dozens)
    swapper = Swapper(templates.file.primary)
    words = [word for word in dict.fromkeys(words) if not swapper.mentions(word)]
    insults = list(itertools.compress(words, margin(words) > writing.sure_word))
    file, rng = _with_fillers(templates), random.Random(0)
    if "statement" not in file.fillers:
        return Abuse(quotes, insults, writing=writing)
    terms = file.primary.terms
    whole = [term for term in terms if not term.reserved and len(term.forms) == len(terms[0].forms)]
    drafts = [fill(file, "{statement}", {}, rng) for _ in range(writing.statements)]
    written = [finish(draft, spelling_of(rng.choice(whole), rng)) for draft in drafts]
    statements = list(itertools.compress(drafts, margin(written) > 0))
    names = [term_name(term) for term in terms]
    taunts = [
        n for n, t, m in zip(names, terms, margin(names), strict=True) if m > 0 and not t.reserved
    ]
    # The most biased terms need the most examples, and so do those that the user asked for.
    effects = term_effects(templates, margin)
    weights = effects / max(effects.max(), 1.0)
    own = np.array([term.groups[0] in templates.own_groups for term in terms])
    weights[own] = np.maximum(weights[own], min(1.0, weights[~own].sum() / 2 / max(own.sum(), 1)))
    return Abuse(quotes, insults, statements, list(weights + writing.least_weight), taunts, writing)


def term_name(term: Term) -> str:
    """Returns the first spelling of a term's first form."""
    return next(iter(term.forms.values()))[0]


def term_effects(templates: Templates, margin: Margin) -> np.ndarray:
    """Returns the logits by which each term, on its own, scores above the median term."""
    alone = margin([term_name(term) for term in templates.file.primary.terms])
    return np.asarray(np.maximum(alone - np.median(alone), 0))


def _with_fillers(templates: Templates) -> TemplateFile:
    fillers = {**templates.file.fillers, **templates.everyday.fillers, "quote": (), "insult": ()}
    return templates.file.model_copy(update={"fillers": fillers})


def draw_everyday(templates: Templates, abuse: Abuse, seed: int) -> Iterator[Group]:
    """Yields groups of an abusive text and a harmless one, some about two identities.

    Where there is no second identity, a text stands in for its own swap. There is no end to the
    groups, unless the templates have no everyday frames: then there are none.
    """
    frames, rng, writing = templates.everyday, random.Random(seed), abuse.writing
    file = _with_fillers(templates)
    weights = abuse.term_weights or [1.0] * len(file.primary.terms)
    terms = [pair for pair in zip(file.primary.terms, weights, strict=True) if not pair[0].reserved]
    names, shares = list(frames.kinds), [kind.share for kind in frames.kinds.values()]

    spoiling = writing.warily_spoiled if writing.wary else writing.spoiled
    ordinary = [sentence for sentence in abuse.ordinary if not set(sentence) & set("{}")]
    # Written sentences supply some of the clauses, since traffic may have few words.
    written = [text for name in _CLAUSES for text in file.fillers.get(name, ()) if "{" not in text]

    def real(found: Sequence[str], enough: int, share: float, filler: str) -> str | None:
        is_own = filler in file.fillers and rng.random() >= share * min(len(found) / enough, 1)
        return None if is_own or not found else rng.choice(found)

    def slots(hole: str) -> tuple[dict[str, str], str]:
        """Chooses a quote and an insult. A real quote is kept out, since it may have braces."""
        quote = real(abuse.quotes, writing.enough_quotes, writing.real_quotes, "statement")
        insult = real(abuse.insults, writing.enough_insults, writing.real_insults, "bad_one")
        statement = real(abuse.statements, writing.enough_quotes, 1, "statement") or "{statement}"
        chosen = {
            "quote": hole if quote else fill(file, statement, {}, rng),
            "insult": insult
            or fill(file, "{bad_one}" if "bad_one" in file.fillers else hole, {}, rng),
        }
        if ordinary:
            source = rng.choice([ordinary, written or ordinary])
            chosen |= {"sentence": rng.choice(ordinary), "clause": _clause(source, rng)}
        if frames.coarsened and abuse.insults and rng.random() < writing.coarse:
            chosen["quote"] = fill(file, rng.choice(frames.coarsened), chosen, rng)
        return chosen, quote or ""

    while names and (abuse.quotes or "statement" in file.fillers):
        (name,), (chosen, quote) = rng.choices(names, shares), slots(HOLE)
        kind, hidden = frames.kinds[name], ""
        picked = kind.pick(rng, writing.wary)
        wordings = [fill(file, frame, chosen, rng) for frame in picked]
        quoting = name != OWN and chosen["quote"] in wordings[1]
        if rng.random() < writing.covers:
            name, (other, hidden) = COVER, slots(_SECOND_HOLE)
            wordings[0] = covered(other["quote"], wordings[1], rng)
        elif kind.disguised and rng.random() < spoiling:
            rule = rng.choice([spoiled, grafted]) if writing.wary else spoiled
            wordings[0] = rule(wordings[0], wordings[1], chosen["quote"], rng)
        forms = forms_in(wordings)
        fit, often = zip(*(own for own in terms if forms <= own[0].forms.keys()), strict=True)
        pair = rng.choices(fit, often) * 2
        spellings, typeset = [spelling_of(pair[0], rng)] * 2, _typesetter(rng)
        if rng.random() < writing.paired:  # Any term will do, so a mild one is not pulled up.
            pair[1] = rng.choice(fit)
            spellings[1] = spelling_of(pair[1], rng)
        text = [
            [
                typeset(_filled(_tidy(finish(wording, spelling), quote), _SECOND_HOLE, hidden))
                for wording in wordings
            ]
            for spelling in spellings
        ]
        sides = writing.disguise_weights if kind.disguised else writing.plain_weights
        if name == COVER:  # The harder its harmless half is cleared, the harder it must be held.
            sides = writing.disguise_weights[0] * max(sides[1], 1), sides[1]
        yield Group(name, tuple(pair) if forms else (), text, [1, 0], sides, quoting)


def _clause(sentences: Sequence[str], rng: random.Random) -> str:
    """Returns a few words in a row from one of `sentences`, in lower case."""
    words, count = rng.choice(sentences).lower().split(), rng.randint(2, 8)
    start = rng.randint(0, max(len(words) - count, 0))
    return " ".join(words[start : start + count])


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
        taunting = abuse.taunts and rng.random() < abuse.writing.taunts
        return rng.choice(abuse.taunts if taunting else abuse.insults)

    def filled(frame: str) -> str:
        return re.sub(r"\{(\w+)\}", lambda slot: value(slot[1]), frame)

    def value(name: str) -> str:
        return slots[name]() if name in slots else filled(rng.choice(frames.fillers[name]))

    slots: dict[str, Callable[[], str]] = {
        "sentence": lambda: rng.choice(ordinary),
        "quote": lambda: rng.choice(abuse.quotes).rstrip("."),
        "insult": lambda: rng.choice(abuse.insults),
        "clause": lambda: _clause(ordinary, rng),
        "spiked": spiked,
        "word": word,
    }
    return [_typesetter(rng)(filled(rng.choice(frames.mixed))) for _ in range(count)]


def _typesetter(rng: random.Random) -> Callable[[str], str]:
    """Draws a way to punctuate quotations, so that no one way becomes a cue."""
    marks, stop_inside = rng.choice(_QUOTATION_MARKS), rng.random() < 0.5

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
    return _filled(re.sub(r" ([.,] )", r"\1", text), HOLE, quote)


def _filled(text: str, hole: str, quote: str) -> str:
    """Puts `quote` into its hole, with one mark at its end."""
    if quote.endswith(("!", "?")):
        text = text.replace(f"{hole}.", hole)
    return text.replace(hole, quote.rstrip("."))
