"""The little English that rendering and swapping need."""

import re

_VOWEL_SOUND = re.compile(
    r"(?!eu|ewe|one\b|once|uk|uga|uni(?![mnd])|u[rst][aeiou])[aeiou]|hon[eo]|hour|heir"
)
_INITIALS = re.compile(r"[A-Z]{2,3}\b|[B-DF-HJ-NP-TV-XZ]{4}")
_LETTERS_READ_WITH_A_VOWEL = "AEFHILMNORSX"


def article(following: str) -> str:
    """`a` or `an`, by the sound that `following` starts with."""
    word = following.lstrip(" \"'“‘(")
    if _INITIALS.match(word):
        return "an" if word[0] in _LETTERS_READ_WITH_A_VOWEL else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def capitalise(text: str) -> str:
    """Upper-cases the first letter, and unlike `str.capitalize` leaves the rest alone."""
    return text[:1].upper() + text[1:]
