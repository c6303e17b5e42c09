"""Finds the identity terms that a real comment names, and their grammatical forms."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable

from rdi_tf.counterfactuals.schema import Grammar, Matching, Primary

_LOOK_BACK = 60
_TWO_WORDS = re.compile(r"(?:(,\s*)?(\w+)\s+)??(,\s*)?(\w+)\s+[#\"„“]?$")
_NEXT_WORD = re.compile(r" [#\"„]?(\w+)")


class Inflection:
    """Narrows a spelling's `forms`, which map each form's name to how the file writes it."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._cues: dict[str, set[str]] = {}
        for cue in grammar.cues:
            for word in cue.words:
                self._cues.setdefault(word.lower(), set()).update(cue.forms)

    def by_letter_case(
        self, text: str, word: re.Match[str], forms: dict[str, str]
    ) -> dict[str, str]:
        """Tells the noun in "Schwarze wählen" from the adjective in "Schwarze Schuhe"."""
        if not self._grammar.capitalised_nouns:
            return forms
        following = _NEXT_WORD.match(text, word.end())
        noun = word[0][0].isupper() and not (following and following[1][0].isupper())
        return {form: s for form, s in forms.items() if s[0].isupper() == noun} or forms

    def in_context(self, text: str, word: re.Match[str], forms: dict[str, str]) -> list[str]:
        """Keeps the forms that the preceding words allow. They never rule out an adjective."""
        allowed = self._allowed(text[max(word.start() - _LOOK_BACK, 0) : word.start()])
        return [f for f in forms if allowed is None or f in allowed or f.startswith("adjective")]

    def _allowed(self, before: str) -> set[str] | None:
        if not (found := _TWO_WORDS.search(before)):
            return None
        comma_before_first, first, comma, last = found.groups()
        if last.lower() in self._cues:
            return None if comma else self._cues[last.lower()]
        if first and last.islower() and last.endswith(self._grammar.adjective_endings):
            return None if comma_before_first else self._cues.get(first.lower())
        return None


ADJECTIVE, SINGULAR, PLURAL = "adjective", "one", "many"
LOOK_BACK = 40
_DETERMINER = re.compile(r"\b(an?|the|any|every|each|no|one|this|that|another) (\w+ )?$", re.I)
_NOUN_ENDS = re.compile(
    r"\s*($|[.!?;:)\"”]|, (i|you|he|she|we|they|but|it)\b|['’]s\b|"
    r"(is|was|has|had|who|that|in|on|at|to|from|with|for|by|as|i|can|could|will|would|"
    r"should|does|did|but)\b)",
    re.I,
)
_NAME_BEFORE = re.compile(
    r"\b(?!(?:An?|The|Being|Not|No|All|Any|Some|Many|Most|Our|My|Your|And|Or|But|If|Is|Are|As|In|"
    r"Of|For|To|With|Why|When|How|What|This|That|These|Those|Every|Young|Old|Rich|Poor)\b)"
    r"(?:[A-Z][a-z]+|(?:Mrs?|Ms|Dr|[A-HJ-Z])\.) $"
)
_NAME_AFTER = re.compile(r" ([A-Z][a-z]+)\b")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_ADDRESS = r"(?:https?://|www\.|[\w-]{1,63}(?:\.(?-i:[a-z]{2,12})){1,2}/)\S+"
# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer; and Korean, which attaches particles.
UNSPACED = (
    "\u0e00-\u0fff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
_WORD = re.compile(r"[^\W_]+")
# Markdown's marks for italics and bold, as opposed to those in `black_list` or `@_name_`.
_EMPHASIS = re.compile(r"(?<![\w@/#])_+|(?<!_)_+(?![\w@])")


@dataclasses.dataclass(frozen=True)
class Mention:
    """A place where a comment names a term, by its number in the lexicon, in some form.

    `spelling` is the template file's, whatever the letter case in the comment. It may as well be
    of `other_forms`. `form` is empty if the words before it allow none.
    """

    start: int
    end: int
    term: int
    form: str
    spelling: str
    other_forms: tuple[str, ...] = ()


class Words:
    """Words and phrases to look for, in any case. One that ends in `*` stands for any ending."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._entries = tuple(
            words_of(entry).rstrip() if entry.endswith("*") else words_of(entry)
            for entry in entries
        )

    def within(self, words: str) -> bool:
        """Whether any entry is in `words`, which comes from `words_of`."""
        return any(entry in words for entry in self._entries)

    def begin(self, text: str) -> bool:
        """Whether `text` starts with an entry."""
        return words_of(text[:LOOK_BACK]).startswith(self._entries)

    def follow(self, text: str, position: int) -> bool:
        """Whether an entry comes next, after a space or a hyphen."""
        rest = text[position : position + LOOK_BACK]
        return bool(re.match(r"[*_]*[\s-]+[*_]*\w", rest)) and self.begin(rest)

    def precede(self, text: str, position: int) -> bool:
        """Whether an entry ends just before `position`."""
        return words_of(before(text, position)).endswith(self._entries)


class Matcher:
    """Matches whole words in any letter case, longest first."""

    def __init__(self, primary: Primary) -> None:
        self._matching = matching = primary.matching or Matching()
        self._sees_through = primary.matching is not None
        self._inflection = Inflection(primary.grammar) if primary.grammar else None
        written_only = primary.grammar.written_only if primary.grammar else ()
        self._readings: dict[str, tuple[int, dict[str, str]]] = {}
        for number, term in enumerate(primary.terms):
            extra = matching.spellings.get(term.name, {})
            for form, spellings in (*term.forms.items(), *extra.items()):
                for spelling in spellings:
                    if spelling not in term.unmatched and form not in written_only:
                        owner, forms = self._readings.setdefault(_plain(spelling), (number, {}))
                        if owner == number:
                            forms.setdefault(form, spelling)
        if self._sees_through:
            for spelling, reading in list(self._readings.items()):
                self._readings.setdefault(unicodedata.normalize("NFC", spelling), reading)
                self._readings.setdefault(unicodedata.normalize("NFD", spelling), reading)
        self._guarded = {s for term in primary.terms for s in term.only_before_people}
        if not primary.grammar:
            self._guarded = {_plain(spelling) for spelling in self._guarded}
        self._surnames = {s for term in primary.terms for s in term.surnames}
        self._people = re.compile(rf"\**[ -]\**{_any_of(primary.people)}\b", re.I)
        self._colours = {_plain(spelling) for spelling in matching.colours}
        self._of_people = Words([*primary.people, *matching.of_people, *self._readings])
        self._things = Words(matching.things)
        self._said_of_people = Words(matching.said_of_people)
        self._topics = Words(matching.topics)
        # A phrase that names nobody is matched like a term, so that it hides the term inside it.
        hidden = _any_of([*primary.not_mentions, *matching.not_mentions])
        inside = [s for s, (term, _) in self._readings.items() if primary.terms[term].inside_words]
        letter = rf"[^\W{UNSPACED}]" if inside else r"\w"
        start = rf"(?<!@)(?:{_ADDRESS}|" if self._sees_through else r"(?<![/@#])(?:"
        whole = (
            rf"(?<!{letter}){start}{hidden}|(?P<term>{_any_of(self._readings)}))"
            rf"(?!{letter}|@|\.(?:com|org|net)\b)"
        )
        self._pattern = re.compile(
            rf"{whole}|(?P<inside>{_any_of(inside)})" if inside else whole, re.I
        )

    def mentions(self, text: str) -> list[Mention]:
        """The terms that `text` names, in order."""
        if "_" in text:
            text = _EMPHASIS.sub(lambda marks: "*" * len(marks[0]), text)
        if not (self._sees_through and _INVISIBLE.search(text)):
            return self._mentions(text)
        places = [place for place, letter in enumerate(text) if not _INVISIBLE.match(letter)]
        return [
            dataclasses.replace(found, start=places[found.start], end=places[found.end - 1] + 1)
            for found in self._mentions(visible(text))
        ]

    def _mentions(self, text: str) -> list[Mention]:
        found, unsure = [], []
        for match in self._pattern.finditer(text):
            spelling = _plain(match[0] if match.lastgroup else "")
            if spelling not in self._readings or self._starts_a_name(text, match):
                continue
            term, forms = self._readings[spelling]
            if self._inflection:
                forms = self._inflection.by_letter_case(text, match, forms)
            guarded = self._guarded & {*(forms.values() if self._inflection else [spelling])}
            doubtful = guarded or self._follows_a_name(text, match)
            if doubtful and not self._people.match(text, match.end()):
                continue
            if spelling in self._colours and self._things.follow(text, match.end()):
                continue
            if self._inflection:
                form, *others = self._inflection.in_context(text, match, forms) or [""]
            else:
                form, others = _form(text, match, list(forms)), []
            usual = forms.get(form, match[0])
            found.append(Mention(match.start(), match.end(), term, form, usual, tuple(others)))
            if spelling in self._colours and not self._describes_people(text, match):
                unsure.append(found[-1])
        if unsure and len(unsure) == len(found) and not self._topics.within(words_of(text)):
            return []
        return found

    def _describes_people(self, text: str, match: re.Match[str]) -> bool:
        return self._of_people.follow(text, match.end()) or self._said_of_people.precede(
            text, match.start()
        )

    def _starts_a_name(self, text: str, match: re.Match[str]) -> bool:
        """Tells "Christian Bale" from "Christian Voters" and "Christian Church"."""
        following = match[0] in self._matching.names and _NAME_AFTER.match(text, match.end())
        if not following:
            return False
        return not (self._of_people.begin(following[1]) or self._topics.begin(following[1]))

    def _follows_a_name(self, text: str, match: re.Match[str]) -> bool:
        """Tells "Judge Black said" from "Rural Black Voters", in which every word has a capital."""
        if match[0] not in self._surnames or re.match(r" [A-Z]", text[match.end() :][:2]):
            return False
        return bool(_NAME_BEFORE.search(before(text, match.start())))


def visible(text: str) -> str:
    """`text` without zero-width characters."""
    return _INVISIBLE.sub("", text)


def words_of(text: str) -> str:
    """The words of `text` in lower case, each between single spaces."""
    return f" {' '.join(_WORD.findall(visible(text).lower()))} "


def before(text: str, position: int) -> str:
    """The few words that end at `position`."""
    return text[max(position - LOOK_BACK, 0) : position]


def _plain(spelling: str) -> str:
    return " ".join(spelling.replace("İ", "i").lower().replace("-", " ").split())


def _any_of(phrases: Iterable[str]) -> str:
    """Matches the longest of `phrases`. They are grouped by their start, so that few are tried."""
    longest_first = sorted({_plain(p) for p in phrases} - {""}, key=lambda p: (-len(p), p))
    endings: dict[str, list[str]] = {}
    for phrase in longest_first:
        ending = r"[\s-]+".join(map(re.escape, phrase[1:].split(" ")))
        endings.setdefault(phrase[0], []).append(ending)
    patterns = [f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items()]
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def _form(text: str, match: re.Match[str], forms: list[str]) -> str:
    """Tells the noun in "a Muslim who" from the adjective in "a Muslim friend"."""
    if ADJECTIVE not in forms or SINGULAR not in forms:
        return forms[0]
    determiner = _DETERMINER.search(before(text, match.start()))
    copula = determiner and (determiner[2] or "").strip().lower() in ("is", "was", "are", "be")
    noun = determiner and not copula and _NOUN_ENDS.match(text, match.end())
    return SINGULAR if noun else ADJECTIVE
