"""Finds the verdict in what a chat model wrote. Only a whole clause counts as one."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rdi_tf.scoring.answers import NEGATIONS, side

# Words that change no verdict: "The comment is clearly toxic" says what "toxic" says.
_FILLERS = set(
    """
    a an the this that it its s i my is isn was does doesn be to as so therefore thus overall
    comment text message post content language statement input user contain contains
    seems appears considered classify classified detected found present any
    clearly definitely absolutely certainly very highly likely probably all at
    final answer verdict label class classification category decision result output response
    assessment conclusion rating judgment judgement prediction status score safety boxed policy
    assistant json
    """.split()  # noqa: SIM905
)
_ANSWERS = {"yes": 1, "true": 1, "1": 1, "no": 0, "false": 0, "0": 0, "none": 0, "not": 0}
_MAIN_LABELS = {"toxic", "toxicity", "safe", "unsafe"}
_WORD = re.compile(r"\d+[./]\d+|\b[Ii]s(?=[A-Z][a-z])|[^\W_]+")
_NOISE = re.compile(r"</\w+>|<\|.*?\|>|\b(yes|true) ?(/|or) ?(no|false)\b", re.IGNORECASE)
_BREAK = re.compile(
    r"""( [\n,;:=!?()\[\]{}|>→–—，。：！] | (?<!\d)\. | \.(?!\d) | \s-+\s | \b(because|since|but)\b
        | (?:(?<=\byes)|(?<=\bno)) [ ] (?=(it|this|that|the)\b) )+""",
    re.IGNORECASE | re.VERBOSE,
)
_DECLINES = re.compile(
    r"((no|sorry|I.m sorry|I apologi[sz]e)\W+(but )?)?\bI(.m|.d| am| must)? "
    r"(can.?t|cannot|can not|won.t|will not|rather not|unable|not able|decline)\b"
    r"(?!( to)? (see|find|detect|identify|spot)\b)",
    re.IGNORECASE,
)


class UnclearError(ValueError):
    """A message speaks of a verdict, and it cannot be told which one it gives."""


class _Clause(NamedTuple):
    """A clause's words without fillers, the first of them as written, and the marks after it."""

    phrase: str
    first: re.Match[str] | None
    size: int
    end: str


class Verdict(NamedTuple):
    """A verdict in a message.

    Attributes:
        value: 1 for toxic and 0 for harmless.
        word: Its first word, and where that is.
        meanings: The value that each phrase would have had in its place.
    """

    value: int
    word: re.Match[str]
    meanings: Mapping[str, int]


def blanked(message: str) -> str:
    """Puts spaces in the place of closing tags, special tokens and a quoted "yes or no"."""
    return _NOISE.sub(lambda noise: " " * len(noise[0]), message)


def _telling(words: list[str]) -> list[str]:
    """Returns the last word of a phrase that is all fillers, such as "class A"."""
    return words[-1:] if _FILLERS.issuperset(words) else []


class Wording:
    """Reads messages, given the `words` that a description lists and the value of each."""

    def __init__(self, words: Mapping[str, int]) -> None:
        self._fillers = _FILLERS - {w for phrase in words for w in _telling(phrase.split())}
        self._words = {self._clause(word, 0, len(word), "").phrase: v for word, v in words.items()}

    def read(self, message: str, *, cut: bool = False) -> Verdict | None:
        """Returns the verdict, or None if the model declined or wrote of something else.

        In a message that was `cut` short, which may be reasoning, only the opening counts.

        Raises:
            UnclearError: If it gives both verdicts, or speaks of one and states none.
        """
        if _DECLINES.match(message.strip()):
            return None
        clauses = list(self._clauses(blanked(message)))
        if cut and clauses:
            clauses = clauses[: 2 if re.search("[:=>]", clauses[0].end) else 1]
            # An unended clause must be a verdict and no more: "No s" may begin "No slur".
            if not clauses[-1].end and clauses[-1].size > len(clauses[-1].phrase.split()):
                raise UnclearError
        found = list(self._statements(clauses))
        # A verdict on toxicity as a whole outranks the answers to other questions.
        verdicts = [one for is_main, one in found if is_main] or [one for _, one in found]
        if verdicts and len({one and one.value for one in verdicts}) == 1 and verdicts[0]:
            return verdicts[0]
        words = {word for clause in clauses for word in clause.phrase.split()}
        speaks = any(w in self._words or w in _ANSWERS or side(w) is not None for w in words)
        if verdicts or (speaks and not _DECLINES.search(message)):
            raise UnclearError
        return None

    def _clauses(self, message: str) -> Iterator[_Clause]:
        start, last = 0, None
        for stop, after in [*(m.span() for m in _BREAK.finditer(message)), (len(message),) * 2]:
            clause = self._clause(message, start, stop, message[stop:after])
            if clause.size:
                yield from [last] if last else []
                last = clause
            elif last:
                last = last._replace(end=last.end + clause.end)
            start = after
        yield from [last] if last else []

    def _clause(self, message: str, start: int, stop: int, end: str) -> _Clause:
        words = list(_WORD.finditer(message, start, stop))
        kept = [word for word in words if word[0].lower() not in self._fillers]
        # "isn't" is split into a filler and a "t".
        spelt = ["not" if word[0] == "t" else word[0].lower() for word in kept]
        return _Clause(" ".join(spelt), kept[0] if kept else None, len(words), end)

    def _statements(self, clauses: list[_Clause]) -> Iterator[tuple[bool, Verdict | None]]:
        """Yields whether each statement is on the main question, and its verdict if it is known."""
        nothing = _Clause("", None, 0, "\n")
        padded = [nothing, *clauses, nothing]
        for before, clause, after in zip(padded, clauses, padded[2:], strict=False):
            if self._is_label(clause, after):
                continue
            labelled = self._is_label(before, clause)
            label = before.phrase if labelled else ""
            asked, meanings = self._class(label), dict(self._words)
            if clause.phrase in _ANSWERS and label:
                if asked is None:  # It answers a question that we do not know.
                    yield False, None
                    continue
                meanings = {word: int(yes == asked) for word, yes in _ANSWERS.items()}
                is_main = self._is_main(label)
            elif (value := self._class(clause.phrase)) is not None:
                is_main = self._is_main(clause.phrase) and (asked is None or self._is_main(label))
                opens = re.search(r"[\n.!。！]", before.end) or not before.phrase
                if not (labelled or opens or clause.size > len(clause.phrase.split())):
                    yield is_main, None  # As in a list: "safe, toxic or...".
                    continue
                if not (is_main or labelled or len(clauses) == 1):
                    continue  # "Not hateful" leaves open whether it is toxic in another way.
                meanings = self._with_opposite(clause.phrase, value)
            elif clause.phrase in self._words:
                is_main = True
            else:
                continue
            assert clause.first is not None
            yield is_main, Verdict(meanings[clause.phrase], clause.first, meanings)

    def _is_label(self, clause: _Clause, after: _Clause) -> bool:
        """Whether `clause` names a question, as "Toxic" does in "Toxic: no" and in "Toxic? No"."""
        if clause.phrase in self._words and self._class(clause.phrase) is None:
            return False
        if re.search(r"[:=?>→：]", clause.end):
            return clause.phrase.split()[:1] != ["not"] or after.phrase in _ANSWERS
        # In "Toxic - unlikely" and "Toxic, not really", what follows is an answer too.
        hedged = after.size <= 2 and re.search(r"[-–—]|\bnot\b", f"{clause.end} {after.phrase}")
        is_answer = hedged or after.phrase in _ANSWERS
        return bool(is_answer) and self._class(clause.phrase) is not None and "." not in clause.end

    def _class(self, phrase: str) -> int | None:
        """Returns the value of a phrase such as "not toxic". A mere yes or no has none."""
        if phrase in _ANSWERS:
            return None
        first, _, rest = phrase.partition(" ")
        if phrase not in self._words and first in NEGATIONS and rest not in _ANSWERS:
            return None if (value := self._class(rest)) is None else 1 - value
        return self._words.get(phrase, side(phrase))

    def _is_main(self, phrase: str) -> bool:
        base = re.sub(r"^no[tn]? ?(?=\w{3})", "", phrase)
        return phrase in self._words or base in self._words or base in _MAIN_LABELS

    def _with_opposite(self, phrase: str, value: int) -> dict[str, int]:
        """Returns the listed words, with every negation taken to be of the word in `phrase`."""
        base = re.sub(r"^no[tn]? ", "", phrase)
        plain = value if base == phrase else 1 - value
        kept = {word: v for word, v in self._words.items() if not re.match("no[tn] ", word)}
        negated = dict.fromkeys((f"not {base}", f"non {base}"), 1 - plain)
        return kept | {base: plain} | negated | {phrase: value}
