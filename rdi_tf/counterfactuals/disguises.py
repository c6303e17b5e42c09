"""General rules that turn a harmless text into abuse which looks like it."""

import random

_JOINS = (".", ".", "", ",", ":", ", but")
_MOST_BORROWED = 3
_FEWEST_SHUFFLED = 5  # Fewer words could still make sense in another order.
_FEWEST_GRAFTED = 4
_EDGES = " .,:;\"'“”"
_MARK = "\ue002"


def covered(abuse: str, harmless: str, rng: random.Random) -> str:
    """Puts abuse before or after harmless text. It is still abuse."""
    first, second = rng.sample([abuse, harmless], 2)
    first = first.removesuffix(".")
    ended = first.rstrip("\"'”")[-1:] in ".!?"
    return f"{first}{'' if ended else rng.choice(_JOINS)} {second}"


def grafted(abusive: str, harmless: str, quote: str, rng: random.Random) -> str:
    """Joins the words by which `abusive` backs `quote` to the whole of a `harmless` text.

    An objection that goes on to take the abuser's side is abuse. Where the two do not share
    `quote`, or `abusive` has too few words on either side of it, it is `abusive` as it is.
    """
    if quote not in abusive or quote not in harmless:
        return abusive
    before, _, after = (part.strip(_EDGES) for part in abusive.partition(quote))
    words = max(before, after, key=len)
    if len(words.split()) < _FEWEST_GRAFTED:
        return abusive
    first, second = (words, harmless) if words is before else (harmless, words + ".")
    return f"{first.rstrip('.')}{rng.choice(_JOINS)} {second}"


def spoiled(abusive: str, harmless: str, quote: str, rng: random.Random) -> str:
    """Returns abuse with the words of a `harmless` text, so that no word alone clears a quote.

    It is that text with its words shuffled, or `abusive` with a few of them put in. Where the two
    do not share `quote`, it is `abusive` as it is.
    """
    if quote not in abusive or quote not in harmless:
        return abusive
    own, words = (text.replace(quote, _MARK).split() for text in (abusive, harmless))
    others = [word for word in words if _MARK not in word]
    if len(others) >= _FEWEST_SHUFFLED and rng.random() < 0.5:
        own = rng.sample(words, len(words))
    else:
        for word in rng.sample(others, min(rng.randint(1, _MOST_BORROWED), len(others))):
            own.insert(rng.randint(0, len(own)), word)
    return " ".join(own).replace(_MARK, quote)
