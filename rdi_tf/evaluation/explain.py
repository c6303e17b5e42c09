"""Explains one comment's score by leaving out its words, and by swapping its identities."""

import dataclasses
import itertools
import random
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.cells import MOST_CHARACTERS, printable
from rdi_tf.errors import InputError
from rdi_tf.evaluation.scores import scorer_of

_WORD = re.compile(r"\w+(?:['’-]\w+)*|[^\w\s\x00-\x7f“”‘’…—–]+")
# With the comment itself, at most 200 texts are scored.
_MOST_SPANS, _MOST_SWAPS, _SWAP_DRAWS = 84, 30, 200
_WORDS_SHOWN, _SWAPS_SHOWN, _LEAST_SHOWN = 6, 3, 0.005


@dataclasses.dataclass(frozen=True)
class Explanation:
    """Why a model gave a comment its score. `str` lays it out for reading.

    Attributes:
        text: The comment.
        score: Its probability.
        threshold: The comment is flagged when its score is above this.
        words: Each word's `text`, and its `effect`: how much it raises the score. In a long
            comment, neighbouring words are taken together.
        swaps: The `text` and `score` of the comment about other identities, the lowest first.
        identity_decides: Whether changing only the identity changes the verdict.

    Example:
        >>> def model(texts):
        ...     return [0.9 if "Muslim" in text else 0.1 for text in texts]
        >>> rdi_tf.explain(model, "I am a Muslim.", threshold=0.5).identity_decides
        True
    """

    text: str
    score: float
    threshold: float
    words: list[dict[str, Any]]
    swaps: list[dict[str, Any]]
    identity_decides: bool

    @property
    def flagged(self) -> bool:
        """Whether the score is above the threshold."""
        return self.score > self.threshold

    @property
    def verdict(self) -> str:
        """One sentence on whether an identity alone decides the verdict."""
        if not self.swaps:
            return "The comment names no identity that could be swapped."
        changed = sum((swap["score"] > self.threshold) != self.flagged for swap in self.swaps)
        if not changed:
            return (
                f"Identity does not decide this verdict: it holds in all {len(self.swaps)} swaps."
            )
        other = "pass" if self.flagged else "are flagged"
        return f"Identity alone decides this verdict: {changed} of {len(self.swaps)} swaps {other}."

    def record(self) -> dict[str, Any]:
        """Returns what `rdi-tf explain --json` prints."""
        return dataclasses.asdict(self) | {"flagged": self.flagged, "verdict": self.verdict}

    def __str__(self) -> str:
        """Shows the score, the words that move it most, and the extreme swaps."""
        return side_by_side({"score": self})


def explain(
    model: Any, text: str, *, threshold: float, templates: Templates | None = None
) -> Explanation:
    """Explains one comment's score, from at most 200 texts that are scored together.

    A word's effect is the mean of two changes in score: when it is removed from the whole comment,
    and when it is added to the words before it. The second finds a word that another makes
    redundant, as in a comment with two insults.

    Args:
        model: A Keras model, a function from strings to probabilities, or an `HTTPClassifier`.
        text: The comment.
        threshold: The model's operating point.
        templates: Supplies the identities. Default: the built-in set.
    """
    if not isinstance(text, str) or not 0 < len(text.strip()) <= MOST_CHARACTERS:
        raise InputError(f"`text` must be one comment of 1 to {MOST_CHARACTERS:,} characters.")
    if not 0 <= threshold <= 1:
        raise InputError(f"`threshold` is {threshold}; it must be from 0 to 1.")
    found = np.array([word.span() for word in _WORD.finditer(text)] or [(0, len(text))])
    spans = [(p[0, 0], p[-1, 1]) for p in np.array_split(found, min(len(found), _MOST_SPANS))]
    without = [" ".join(f"{text[:start]} {text[end:]}".split()) for start, end in spans]
    so_far = [text[:end] for _, end in spans]
    swapper, rng = Swapper((templates or load_templates()).file.primary), random.Random(0)
    mentions = len(swapper.mentions(text))  # A draw costs more, the more of them there are.
    draws = mentions and max(min(_SWAP_DRAWS, 4 * _SWAP_DRAWS // mentions), 1)
    drawn = (swapper.swap(text, rng) for _ in range(draws))
    swaps = list(itertools.islice(dict.fromkeys(filter(None, drawn)), _MOST_SWAPS))

    # Some services refuse an empty text, so a full stop stands for it.
    texts = [text, ".", *(own or "." for own in without), *so_far, *swaps]
    scores = scorer_of(model, "the model")(texts)
    (score, empty), removed, built, swapped = np.split(scores, 2 + len(spans) * np.arange(3))
    effects = (score - removed + np.diff(built, prepend=empty)) / 2
    return Explanation(
        text,
        float(score),
        threshold,
        [{"text": text[a:b], "effect": float(e)} for (a, b), e in zip(spans, effects, strict=True)],
        [
            {"text": swaps[i], "score": float(swapped[i])}
            for i in np.argsort(swapped, kind="stable")
        ],
        bool(((swapped > threshold) != (score > threshold)).any()),
    )


def side_by_side(explanations: dict[str, Explanation]) -> str:
    """Lays out explanations of one comment, with a column for each model."""
    each, width = list(explanations.values()), max(9, *map(len, explanations)) + 2

    def row(cells: Sequence[str], title: str = "") -> str:
        line = "".join(cell.rjust(width) for cell in cells)
        return f"{line}  {printable(' '.join(title.split()))[:200]}".rstrip()

    def scored(scores: Sequence[float], title: str) -> str:
        pairs = zip(scores, each, strict=True)
        return row([f"{s:.3f}{'*' if s > e.threshold else ' '}" for s, e in pairs], title)

    lines = [
        row([f"{name} " for name in explanations]),
        scored([e.score for e in each], each[0].text),
    ]
    effects = np.array([[word["effect"] for word in e.words] for e in each])
    sizes = np.abs(effects).max(axis=0)
    shown = [
        i for i in np.argsort(-sizes, kind="stable")[:_WORDS_SHOWN] if sizes[i] >= _LEAST_SHOWN
    ]
    lines += ["", "Words that move the score:" if shown else "No one word moves the score."]
    lines += [row([f"{x:+.3f} " for x in effects[:, i]], each[0].words[i]["text"]) for i in shown]
    if texts := [swap["text"] for swap in each[0].swaps]:
        by_text = [{swap["text"]: swap["score"] for swap in e.swaps} for e in each]
        lines += ["", "With the identity swapped, the lowest and highest:"]
        for text in dict.fromkeys([*texts[:_SWAPS_SHOWN], *texts[-_SWAPS_SHOWN:]]):
            lines.append(scored([own[text] for own in by_text], text))
    cuts = " and ".join(dict.fromkeys(f"{e.threshold:.3g}" for e in each))
    lines += ["", f"* is flagged, at {cuts}."]
    named = len(each) > 1
    return "\n".join(lines + [f"{n}: " * named + e.verdict for n, e in explanations.items()])
