"""Reads a chat model's verdict from a reply in the form of OpenAI's chat completions."""

import math
import re
from collections.abc import Sequence
from typing import Any

import jmespath
import pydantic

from rdi_tf.scoring.answers import Reader, parse, side, words_of
from rdi_tf.scoring.http.verdicts import UnclearError, Verdict, Wording, blanked

# The codes with which a provider's own filter turns a request down.
REFUSAL_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
# All up to the last end of reasoning, which a chat template may have opened, or an unended one.
_THOUGHTS = re.compile(
    r"\A.*(</(think|thinking|thought|reasoning)>|\[/THINK]|<\|channel\|>final(<\|message\|>)?"
    r"|assistantfinal)|(<(think|thinking|thought|reasoning)>|\[THINK]|<\|channel\|>analysis).*",
    re.DOTALL | re.IGNORECASE,
)
_OBJECT = re.compile(r"\{.*\}", re.DOTALL)
_MOST_SILENT, _CLEAR_FOR_EACH_UNCLEAR = 30, 10


class ReplyError(ValueError):
    """A reply shows that the description must change. The message says how."""


class Chat(pydantic.BaseModel, extra="forbid", frozen=True):
    """How a model words its verdict. docs/http.md describes each key."""

    toxic: list[str] = ["yes", "true", "toxic", "unsafe"]
    harmless: list[str] = ["no", "false", "not toxic", "non-toxic", "safe"]
    field: str | None = None
    refusal_score: float = pydantic.Field(1.0, ge=0, le=1)

    @pydantic.field_validator("toxic", "harmless", mode="before")
    @classmethod
    def _as_words(cls, given: Any) -> list[str]:
        return [_words(str(word)) for word in (given if isinstance(given, list) else [given])]

    @pydantic.model_validator(mode="after")
    def _check(self) -> "Chat":
        if self.field is not None:
            jmespath.compile(self.field)
        if not all([*self.toxic, *self.harmless]) or set(self.toxic) & set(self.harmless):
            raise ValueError("toxic and harmless must each list words, and share none")
        return self


class ChatReader:
    """Reads one model's replies. `weighed` says whether its request asks for log-probabilities.

    Attributes:
        answered: How many verdicts the model is known to have given.
        plain: Whether every reply so far was a verdict of one word.
    """

    def __init__(self, chat: Chat, weighed: bool) -> None:
        self._field, self._weighed = chat.field, weighed
        self._wording = Wording(dict.fromkeys(chat.harmless, 0) | dict.fromkeys(chat.toxic, 1))
        self._reader = Reader(f"the field {chat.field}")
        self.answered = self._silent = self._unclear = 0
        self.plain = True

    def __call__(self, reply: Any) -> float:
        """Returns the probability that the comment is toxic, or NaN if there is no verdict.

        Raises:
            ReplyError: If replies are cut short, often unclear, or never hold a verdict.
        """
        choice = reply["choices"][0]
        message, cut = choice["message"], choice.get("finish_reason") == "length"
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            return math.nan
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        self.plain &= len(_words(content).split()) <= 1
        try:
            score = self._score(content, choice.get("logprobs") or {}, cut)
        except UnclearError:
            score, self._unclear = None, self._unclear + 1
            if not cut and self.answered < self._unclear * _CLEAR_FOR_EACH_UNCLEAR:
                raise ReplyError(
                    "a reply has no one clear verdict. Ask for a single word, or set toxic, "
                    "harmless or field in chat."
                ) from None
        if score is not None:
            self.answered += 1
            return score
        if cut:
            raise ReplyError("a reply reached its length limit before a verdict. Raise max_tokens.")
        self._silent += 1
        if not self.answered and self._silent >= _MOST_SILENT:
            raise ReplyError(
                f"none of {self._silent} replies had a verdict. Check the keys of chat."
            )
        return math.nan

    def _score(self, content: str, logprobs: Any, cut: bool) -> float | None:
        content = _THOUGHTS.sub("", content)
        if self._field is not None:
            return self._of_field(content, self._field)
        if (verdict := self._wording.read(content, cut=cut)) is None:
            return None
        if tokens := logprobs.get("content"):
            return _share(verdict, tokens)
        if self._weighed:
            raise ReplyError(
                "the request asks for logprobs, and the server gave none. Leave them out, and set "
                '"temperature": 0, or verdicts would vary by chance.'
            )
        return verdict.value

    def _of_field(self, content: str, field: str) -> float | None:
        """Reads `field` from the message's JSON, which may be inside a code fence or a sentence."""
        try:
            document = parse("".join(_OBJECT.findall(content)))
        except ValueError:
            document = None
        if (found := jmespath.search(field, document)) is None:
            if document is None and self._wording.read(content) is None:
                return None
            raise UnclearError
        if not isinstance(found, str | bool) or re.fullmatch(r"\d*\.\d+", str(found)):
            return float(self._reader.at(document, field, 1)[0])
        name = " ".join(words_of(field.rpartition(".")[2]))
        verdict = self._wording.read(str(found) if side(name) is None else f"{name}: {found}")
        if verdict is None:
            raise UnclearError
        return verdict.value


def _share(verdict: Verdict, tokens: Sequence[Any]) -> float:
    """Weighs the alternatives of the token that settles the verdict.

    Tokens may include reasoning that the message lacks, so the verdict is found from the end.
    """

    def meaning(text: str, shortest: int = 1) -> int | None:
        start = _words(text)
        begun = verdict.meanings.items() if len(start) >= shortest else ()
        sides = {value for phrase, value in begun if phrase.startswith(start)}
        return verdict.meanings.get(start, sides.pop() if len(sides) == 1 else None)

    word, texts = verdict.word, [_plain(token["token"]) for token in tokens]
    later = word.string.count(word[0], word.start())
    before = blanked("".join(texts)).rsplit(word[0], later)
    if len(before) <= later:
        raise ReplyError("the tokens of logprobs do not spell the message's verdict.")
    start, so_far = len(before[0]), ""
    for chosen, text in zip(tokens, texts, strict=True):
        if (start := start - len(text)) >= 0:
            continue
        if meaning(so_far + text) == verdict.value:
            # Beside a whole "No", a "To" begins a sentence, and not the word "toxic".
            shortest = 3 if _words(text) in ("yes", "no", "true", "false") else 1
            options = {t["token"]: t["logprob"] for t in chosen.get("top_logprobs") or ()}
            mass: dict[int | None, float] = {0: 0.0, 1: 0.0, None: 0.0}
            for token, logprob in (options | {chosen["token"]: chosen["logprob"]}).items():
                mass[meaning(so_far + _plain(token), shortest)] += math.exp(logprob)
            # Where the other verdict is not listed, it gets all that is left.
            mass[1 - verdict.value] = mass[1 - verdict.value] or max(1 - sum(mass.values()), 0)
            return mass[1] / total if (total := mass[0] + mass[1]) else verdict.value
        so_far += text
    return verdict.value


def _plain(token: str) -> str:
    """Replaces the marks with which some servers show a token's white space."""
    return re.sub("[ĠĊ]", " ", token)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))
