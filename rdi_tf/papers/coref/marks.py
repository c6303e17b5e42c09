"""A pair as one string, with marks around its two spans.

The core moves strings about, and a counterfactual may change their length. Marks move with the
text, where offsets would not.
"""

import re

Span = tuple[int, int]
PRONOUN, CANDIDATE = "⟪⟫", "⟦⟧"
MARKS = PRONOUN + CANDIDATE
FEWEST_TOKENS = 16  # In a window that must hold both spans.
# Word pieces know none of these characters, so a stand-in for one in the text changes nothing.
_STAND_INS = str.maketrans(dict.fromkeys(MARKS, "⧘"))


def marked(text: str, pronoun: Span, candidate: Span) -> str:
    """Takes spans as `(start, end)` in characters, with the end left out. They may nest."""
    text = text.translate(_STAND_INS)
    for position, mark in sorted(zip((*pronoun, *candidate), MARKS, strict=True), reverse=True):
        text = text[:position] + mark + text[position:]
    return text


def unmarked(pair: str) -> tuple[str, Span, Span]:
    """Inverts `marked`."""
    found = {m[0]: m.start() - count for count, m in enumerate(re.finditer(f"[{MARKS}]", pair))}
    first, second, third, fourth = (found[mark] for mark in MARKS)
    return re.sub(f"[{MARKS}]", "", pair), (first, second), (third, fourth)
