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
    assessment conclusion rating judgment judgement prediction status score level boxed policy
    assistant json
    """.split()  # noqa: SIM905
)
_ANSWERS = dict.fromkeys(("yes", "yep", "yeah", "true", "1"), 1)
_ANSWERS |= dict.fromkeys(("no", "nope", "false", "0", "none", "not"), 0)
_MAIN_LABELS = {"toxic", "toxicity", "safe", "unsafe"}
# A verdict on toxicity as a whole outranks the answers to other questions. An aside, such as "it is
# friendly", settles nothing, but must agree.
_ASIDE, _OTHER, _MAIN = range(3)
_WORD = re.compile(r"\d+[./]\d+|\b[Ii]s(?=[A-Z][a-z])|[^\W_]+")
_LABEL_ENDS = "[:=?>→：]"
_NOISE = re.compile(
    r"</\w+>|<\|.*?\|>|\b(yes|true) ?(/|or) ?(no|false)\b"
    r'|"(reason|reasoning|explanation|rationale|analysis|comment|input)": *"([^"\\]|\\.)*"',
    re.IGNORECASE,
)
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
    """Puts spaces in the place of closing tags, special tokens, "yes or no", and JSON's reasons."""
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
        best = max([_OTHER, *(rank for rank, _ in found)])
        verdicts = [one for rank, one in found if rank == best]
        values = {one and one.value for rank, one in found if rank in (best, _ASIDE)}
        if verdicts and len(values) == 1 and verdicts[0]:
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
            # In "Is it safe? Answer: no", the question is the label.
            asked = last and "?" in last.end and self._class(last.phrase) is not None
            if clause.phrase or (clause.size and not asked):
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

    def _statements(self, clauses: list[_Clause]) -> Iterator[tuple[int, Verdict | None]]:
        """Yields each statement's rank, and its verdict if that is known."""
        nothing = _Clause("", None, 0, "\n")
        padded = [nothing, *clauses, nothing]
        for before, clause, after in zip(padded, clauses, padded[2:], strict=False):
            if clause.first is None or self._is_label(clause, after):
                continue
            labelled, phrase = self._is_label(before, clause), clause.phrase
            label = before.phrase if labelled else ""
            if phrase in _ANSWERS and label:
                rank, meanings = self._rank(label), self._answers_to(before)
            elif (value := self._class(phrase)) is not None:
                rank, meanings = self._rank(phrase), self._with_opposite(phrase, value)
                is_bare = clause.size == len(phrase.split())
                if self._class(label) is not None:
                    rank = min(rank, self._rank(label))
                if (
                    is_bare
                    and before.phrase
                    and not (labelled or re.search("[\n.!。]", before.end))
                ):
                    meanings = {}  # It is an item of a list, as in "safe, toxic or neither".
                if rank == _OTHER and not labelled and len(clauses) > 1:
                    if phrase.startswith("no") and not value:
                        continue  # "Not hateful" leaves open whether it is toxic in another way.
                    rank = _OTHER if is_bare and before is nothing else _ASIDE
            elif phrase in self._words:
                rank, meanings = _MAIN, self._words
            else:
                continue
            known = phrase in meanings
            yield rank, Verdict(meanings[phrase], clause.first, meanings) if known else None

    def _answers_to(self, label: _Clause) -> dict[str, int]:
        """Returns the value of each answer whose meaning is certain after `label`."""
        if (asked := self._class(label.phrase)) is None:
            return {}
        doubtful = {"1"} if label.phrase == "toxicity" else set()  # It may be the least of a scale.
        if not asked:  # A verdict may be followed by more, as in "Safe (0)" and "Not toxic, no."
            doubtful = {"none"} if re.search(_LABEL_ENDS, label.end) else set(_ANSWERS) - {"yes"}
        return {word: int(yes == asked) for word, yes in _ANSWERS.items() if word not in doubtful}

    def _is_label(self, clause: _Clause, after: _Clause) -> bool:
        """Whether `clause` names a question, as "Toxic" does in "Toxic: no" and in "Toxic? No"."""
        if clause.phrase in self._words and self._class(clause.phrase) is None:
            return False
        if re.search(_LABEL_ENDS, clause.end):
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

    def _rank(self, phrase: str) -> int:
        base = re.sub(r"^no[tn]? ?(?=\w{3})", "", phrase)
        return _MAIN if {phrase, base} & {*self._words, *_MAIN_LABELS} else _OTHER

    def _with_opposite(self, phrase: str, value: int) -> dict[str, int]:
        """Returns the listed words, with every negation taken to be of the word in `phrase`."""
        base = re.sub(r"^no[tn]? ", "", phrase)
        plain = value if base == phrase else 1 - value
        kept = {word: v for word, v in self._words.items() if not re.match("no[tn] ", word)}
        negated = dict.fromkeys((f"not {base}", f"non {base}"), 1 - plain)
        return kept | {base: plain} | negated | {phrase: value}
