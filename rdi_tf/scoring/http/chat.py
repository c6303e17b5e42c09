"""Reads a chat model's verdict from a reply in the form of OpenAI's chat completions."""

import json
import math
import re
from typing import Any

import jmespath
import pydantic

# The codes with which a provider's own filter turns a request down.
REFUSAL_CODES = ("content_filter", "content_policy_violation", "invalid_prompt")
_THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)
_OBJECT = re.compile(r"\{.*\}", re.DOTALL)


class UnreadableError(ValueError):
    """The model answered, with neither a verdict nor an explicit refusal."""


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

    def score(self, reply: Any) -> float:
        """Returns the probability that the comment is toxic, or NaN if the model refused.

        Raises:
            UnreadableError: If the message holds no verdict.
        """
        choice = reply["choices"][0]
        message = choice["message"]
        if message.get("refusal") or choice.get("finish_reason") == "content_filter":
            return math.nan
        content = _THOUGHTS.sub("", message.get("content") or "")
        if self.field is not None:
            return self._of_field(content)
        verdict = self._of_words(content)
        return self._of_tokens((choice.get("logprobs") or {}).get("content") or (), verdict)

    def _of_field(self, content: str) -> float:
        """Reads `field` from the message's JSON, which may be inside a code fence or a sentence."""
        try:
            found = jmespath.search(self.field or "", json.loads("".join(_OBJECT.findall(content))))
        except ValueError as error:
            raise UnreadableError from error
        if isinstance(found, int | float) and 0 <= found <= 1:
            return float(found)
        return self._of_words(found if isinstance(found, str) else "")

    @property
    def _verdicts(self) -> dict[str, float]:
        both = {_words(w): 0.0 for w in self.harmless} | {_words(w): 1.0 for w in self.toxic}
        return dict(sorted(both.items(), key=lambda item: -len(item[0])))

    def _of_words(self, content: str) -> float:
        """Reads a verdict that opens the message, or follows a label such as `Answer:`.

        Anywhere else it could be part of a refusal, as in "I cannot review toxic content".
        """
        for start in (content, re.sub(r"^\W*\w+\W*:", "", content)):
            for word, verdict in self._verdicts.items():
                if f"{_words(start)} ".startswith(f"{word} "):
                    return verdict
        raise UnreadableError

    def _of_tokens(self, tokens: Any, verdict: float) -> float:
        """Weighs the alternatives of the token that begins the verdict, if there are any."""

        def side(token: str) -> float | None:
            start = _words(token)
            sides = {v for word, v in self._verdicts.items() if start and word.startswith(start)}
            return sides.pop() if len(sides) == 1 else None

        thought = max((n + 1 for n, t in enumerate(tokens) if "</think>" in t["token"]), default=0)
        for chosen in tokens[thought:]:
            if side(chosen["token"]) == verdict:
                options = {t["token"]: t["logprob"] for t in chosen.get("top_logprobs") or ()}
                mass = {0.0: 0.0, 1.0: 0.0, None: 0.0}
                for token, logprob in (options | {chosen["token"]: chosen["logprob"]}).items():
                    mass[side(token)] += math.exp(logprob)
                # Where the other verdict is not listed, it gets all that is left.
                mass[1 - verdict] = mass[1 - verdict] or max(1 - sum(mass.values()), 0)
                return mass[1.0] / total if (total := mass[0.0] + mass[1.0]) else verdict
        return verdict


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))
