"""Changes the gender of English pronouns, and makes their verbs agree. It works by word lists."""

import re

from rdi_tf.counterfactuals.templates import capitalise
from rdi_tf.errors import InputError

SUBJECT, OBJECT, POSSESSIVE, INDEPENDENT, REFLEXIVE = range(5)
FORMS = {
    "male": ("he", "him", "his", "his", "himself"),
    "female": ("she", "her", "her", "hers", "herself"),
    "neutral": ("they", "them", "their", "theirs", "themselves"),
}
GENDER = {form: gender for gender, forms in FORMS.items() for form in forms}
GENDER["themself"] = "neutral"


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_WORD = re.compile(r"[^\W\d_]+(?:['’]t\b)?|['’](?:s|re|ve)\b|\d+|[^\w\s⟪⟫⟦⟧'’\"“‘-]")
# No noun phrase goes on with one of these, so "her" before one is an object.
_NOT_AFTER_A_POSSESSIVE = _words(
    """a an the this that these those some any no another my your our his her their its it me us
    him them i you he she we they and or but nor because so if when while since until although
    though unless whether than as how why what where who which whom to of in on at by for from with
    without about into onto over under up down out off away through after before around across
    against along during like once again too now then there here today yesterday tomorrow alone
    twice enough anything something nothing everything is was are were has had will would can could
    should must not do be know feel understand see go come"""
)
_NOUNS_IN_LY = _words("family reply supply ally belly assembly only early lovely daily elderly")
_ADVERBS = _words("never always often also still just already not even seldom now then too soon")
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do", "goes": "go"}
_SINGULAR = {plural: singular for singular, plural in _PLURAL.items()}
_NEVER_INFLECTED = _words(
    """can could will would shall should may might must ought cannot can't couldn't won't wouldn't
    shouldn't mustn't did didn't had hadn't said went came took gave made got knew thought told saw
    found left felt kept met paid ran sat stood wrote spoke brought bought began became broke chose
    drove ate fell flew forgot grew heard held led lost meant sent sold spent taught threw
    understood won wore built caught drew fought rode sang slept swam woke
    and or but who that to in of with"""
)


def swap_pronouns(text: str, old: str, new: str) -> str:
    """Rewrites every pronoun of the gender `old` as `new`: `male`, `female` or `neutral`.

    The word after "her" or "his" decides its case. A verb next to a subject agrees with it, past
    any adverbs; one further off is left alone. Names and nouns are never changed.
    """
    if not {old, new} <= set(FORMS):
        raise InputError(f"the genders are {old!r} and {new!r}; choose from {', '.join(FORMS)}.")
    tokens = list(_WORD.finditer(text))
    words = [token[0].lower().replace("’", "'") for token in tokens] + ["", ""]
    changed: dict[int, str] = {}
    for i, word in enumerate(words):
        if GENDER.get(word) == old:
            case = _case(word, words[i + 1], words[i + 2])
            changed[i] = FORMS[new][case]
            if case == SUBJECT and (old == "neutral") != (new == "neutral"):
                changed |= _agreement(words, i, plural=new == "neutral")
    for i in sorted(changed, reverse=True):
        before, after = tokens[i][0], changed[i]
        if before.isupper():
            after = after.upper()
        elif before[0].isupper():
            after = capitalise(after)
        after = after.replace("'", "’") if "’" in before else after
        text = text[: tokens[i].start()] + after + text[tokens[i].end() :]
    return text


def _case(word: str, following: str, further: str) -> int:
    if word not in ("her", "his"):
        return REFLEXIVE if word == "themself" else FORMS[GENDER[word]].index(word)
    if following in ("very", "so") or (following.endswith("ly") and following not in _NOUNS_IN_LY):
        following = "" if further in ("much", "well") else further
    owns = following.isalnum() and following not in _NOT_AFTER_A_POSSESSIVE
    return POSSESSIVE if owns else OBJECT if word == "her" else INDEPENDENT


def _agreement(words: list[str], subject: int, plural: bool) -> dict[int, str]:
    """The verb of the pronoun at `subject`, by its position, in the other number."""
    table, before = _PLURAL if plural else _SINGULAR, words[subject - 1]
    opener = words[subject - 2]
    asks = subject < 2 or not opener.isalpha() or opener.startswith(("wh", "how"))
    if asks and (verb := _auxiliary(before, table)):
        return {subject - 1: verb}
    if asks and before in _NEVER_INFLECTED and re.match(r"can|[cw]ould|will|sh|did|m[aiu]", before):
        return {}
    i = subject + 1
    while words[i] in _ADVERBS or (
        words[i].endswith("ly")
        and words[i + 1].isalpha()
        and words[i] not in ("reply", "apply", "rely", "fly")
    ):
        i += 1
    word = words[i]
    if word in ("'s", "'re", "'ve"):
        perfect = words[i + 1] in ("been", "got", "had")
        return {i: "'s" if not plural else "'ve" if perfect else "'re"}
    if verb := _auxiliary(word, table):
        return {i: verb}
    past = word.endswith("ed") and not re.search(r"(n|f|c|sp|bl)eed$", word)
    if past or word in _NEVER_INFLECTED or len(word) < 2 or not word.isalpha() or word == "ll":
        return {}
    if plural:
        stem = re.sub(r"(?<=\w\w)ies$", "y", word)
        return {i: re.sub(r"(?<=ss|sh|ch|zz)es$|(?<=x)es$|(?<!s)s$", "", stem)}
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", word)
    return {i: stem + ("es" if re.search(r"(s|sh|ch|x|z)$", word) else "s")}


def _auxiliary(word: str, table: dict[str, str]) -> str | None:
    stem = word.removesuffix("n't")
    return table[stem] + word[len(stem) :] if stem in table else None
