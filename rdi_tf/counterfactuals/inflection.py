"""Tells which forms a word of a real comment may be of, by a template file's `grammar`."""

import re

from rdi_tf.counterfactuals.schema import Grammar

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
        """The forms that the words before it allow. An adjective's ending speaks for itself."""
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
